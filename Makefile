# `build` and `test` need only Go and make. The other targets say what they
# need; tools from conda-forge are installed on first use, with micromamba.

GO    ?= go
TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/purport
LINT  := $(TOOLS)/lint/bin
PEER  := $(TOOLS)/peer/bin

# The linter caches findings with their absolute paths, so checkouts must not share its cache.
export GOLANGCI_LINT_CACHE := $(CURDIR)/build/lint-cache

# Flags for `purport bench speed`, as in: make bench BENCH_FLAGS="--data DIR"
BENCH_FLAGS ?=
RACE_PACKAGES ?= ./...
PLATFORMS   ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64 linux/amd64-gpu
RELEASE     ?= 95bdfa7
DATA        ?= ../shared/data
VERSION     ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)

.PHONY: build test race test-arm64 generate bench dist install-test compatibility
.PHONY: lint lint-go lint-python lint-shell lint-tools peer-tools

build:
	$(GO) build -o bin/ ./cmd/purport

test:
	$(GO) test ./...

# Needs a C compiler.
race:
	$(GO) test -race -short $(RACE_PACKAGES)

# Needs Debian's qemu-user.
test-arm64:
	GOARCH=arm64 $(GO) test -exec qemu-aarch64 ./internal/engine/kernel/...

generate:
	$(GO) generate ./...

bench: build peer-tools
	"$(PEER)/python" -m pip install --quiet --root-user-action ignore onnxruntime==1.32.0
	bin/purport bench speed --python "$(PEER)/python" $(BENCH_FLAGS)

# Needs zip and Python. The GPU build needs Linux on amd64; elsewhere, leave it out of PLATFORMS.
dist: python-tools $(if $(filter %-gpu,$(PLATFORMS)),cuda-headers)
	$(GPU_ENV) GO="$(GO)" PYTHON="$(VENV)/bin/python" scripts/dist.sh "$(VERSION)" $(PLATFORMS)

# Installs the last commit from a clone, a module proxy and an archive, and runs each.
install-test:
	scripts/install-test.sh

# Compares the API and the parses with those of the last release.
compatibility:
	scripts/compatibility.sh "$(RELEASE)" "$(DATA)"

lint: lint-go lint-python lint-shell

lint-go: lint-tools
	$(GO) vet ./...
	"$(LINT)/golangci-lint" run --allow-serial-runners ./...

PYTHON_FILES = $(shell git ls-files '*.py')
lint-python: peer-tools python-tools
	"$(PEER)/ruff" check $(PYTHON_FILES)
	"$(PEER)/ruff" format --check $(PYTHON_FILES)
	"$(PEER)/mypy" --strict $(filter-out python/%,$(PYTHON_FILES))
	"$(PEER)/mypy" --strict --python-executable "$(VENV)/bin/python" $(filter-out python/tests/%,$(filter python/%,$(PYTHON_FILES)))

# Needs shellcheck.
lint-shell:
	shellcheck -x .ci/run $(shell git ls-files '*.sh' '*.sbatch')

lint-tools:
	@scripts/conda-env.sh "$(TOOLS)/lint" golangci-lint=2.12.2

# The OpenBLAS build of PyTorch is the faster one on AMD processors.
peer-tools:
	@scripts/conda-env.sh "$(TOOLS)/peer" python=3.11 'pytorch=2.10.0=cpu_generic*' \
		'libblas=*=*openblas' numpy=2.4.6 safetensors=0.8.0 ruff=0.16.9 mypy=2.3.0 \
		sentence-transformers=5.3.0 transformers=4.57.6 scikit-learn=1.9.1

-include make/*.mk
