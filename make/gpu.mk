# The GPU build and its tests; docs/gpu.md explains them. They need Linux and
# g++, but no card. To use a toolkit of your own: make gpu CUDA=/usr/local/cuda

CUDA_TOOLS := $(TOOLS)/cuda
CUDA       ?= $(CUDA_TOOLS)
GPU_DATA   ?= $(TOOLS)/data
CUDA_DIR   := internal/engine/device/cuda
GPU_BUILD  := build/gpu
GPU_CHECK  := build/gpu-check
STANDIN    := $(GPU_BUILD)/standin

# The files of PTX, and the compute capabilities that each is assembled for, oldest first.
MODULES       := kernels tensor
CARDS_kernels := 75 80 90
CARDS_tensor  := 80 90

# With the toolkit from conda-forge come the headers and libraries of an old glibc,
# so that what is built here starts on RHEL 8 and Debian 10. They must precede the
# system's, which gorgonia.org/cu names.
OLDEST_GLIBC := 2.28
OWN_TOOLKIT   = $(filter-out $(CUDA_TOOLS),$(CUDA))
SYSROOT      := $(TOOLS)/sysroot/$(shell uname -m)-conda-linux-gnu/sysroot
SYSROOT_FLAGS = $(if $(OWN_TOOLKIT),,--sysroot=$(SYSROOT) -B$(SYSROOT)/usr/lib64 -L$(SYSROOT)/usr/lib64 -idirafter /usr/include)

CUDA_TARGET = $(CUDA)/targets/$(subst aarch64,sbsa,$(shell uname -m))-linux
GPU_ENV     = OLDEST_GLIBC=$(OLDEST_GLIBC) CGO_ENABLED=1 CGO_LDFLAGS="$(SYSROOT_FLAGS) -L$(CUDA_TARGET)/lib/stubs" \
	CGO_CFLAGS="$(SYSROOT_FLAGS) -O2 -Wno-deprecated-declarations -I$(CURDIR)/$(CUDA_DIR)/include -I$(CUDA_TARGET)/include"

KERNEL_SOURCES  := $(CUDA_DIR)/arguments.h $(wildcard $(CUDA_DIR)/kernels/*.cu $(CUDA_DIR)/kernels/*.cuh)
STANDIN_HEADERS := $(wildcard $(CUDA_DIR)/standin/*.h)
STANDIN_SOURCES := $(wildcard $(CUDA_DIR)/standin/*.cc)
STANDIN_OBJECTS := $(STANDIN_SOURCES:$(CUDA_DIR)/standin/%.cc=$(STANDIN)/%.o)
STANDIN_FLAGS    = -std=c++17 -O2 -fPIC -fvisibility=hidden -fno-strict-aliasing -fcf-protection=none \
	-Wall -Wextra -Werror -Wno-unknown-pragmas -isystem $(CUDA_TARGET)/include

.PHONY: gpu gpu-ptx gpu-test gpu-test-ptx $(MODULES:%=gpu-test-%-ptx) gpu-test-cuda13 gpu-check lint-gpu
.PHONY: cuda-tools cuda-headers old-glibc

gpu: cuda-headers
	$(GPU_ENV) $(GO) build -tags gpu -o bin/purport-gpu ./cmd/purport

gpu-ptx: $(MODULES:%=$(GPU_BUILD)/%.ptx)
	cp $^ $(CUDA_DIR)/kernels

# The kernels use nothing newer than PTX 8.0, which ptxas verifies. Saying so,
# and dropping a newer hint, lets every CUDA 12 driver load them.
$(GPU_BUILD)/%.ptx: $(KERNEL_SOURCES) | cuda-tools
	@mkdir -p $(@D)
	"$(CUDA_TOOLS)/bin/nvcc" -std=c++17 -Werror all-warnings -arch=compute_$(firstword $(CARDS_$*)) -ptx -o $@ $(CUDA_DIR)/kernels/$*.cu
	sed -i -e 's/^\.version .*/.version 8.0/' -e '/used_bytes_mask/d' $@

gpu-test-ptx: $(MODULES:%=gpu-test-%-ptx)

$(MODULES:%=gpu-test-%-ptx): gpu-test-%-ptx: $(GPU_BUILD)/%.ptx
	@cmp -s $< $(CUDA_DIR)/kernels/$*.ptx || { echo "$*.ptx does not match its source; run make gpu-ptx" >&2; exit 1; }
	for card in $(CARDS_$*); do \
		"$(CUDA_TOOLS)/bin/ptxas" -arch=sm_$$card --warn-on-spills --warn-on-local-memory-usage --warning-as-error \
			-o $(GPU_BUILD)/$*.sm_$$card.cubin $< || exit; \
	done

$(STANDIN)/kernels.o: $(KERNEL_SOURCES)
$(STANDIN)/%.o: $(CUDA_DIR)/standin/%.cc $(STANDIN_HEADERS) | cuda-headers
	@mkdir -p $(@D)
	$(CXX) $(STANDIN_FLAGS) -c -o $@ $<

# Binding lazily would take more stack than a fiber has.
$(STANDIN)/libcuda.so.1: $(STANDIN_OBJECTS)
	$(CXX) -shared -Wl,-z,now -o $@ $^

$(GPU_BUILD)/cuda.test: cuda-headers
	$(GPU_ENV) $(GO) test -tags gpu -c -o $@ ./$(CUDA_DIR)

gpu-test: gpu-test-ptx gpu $(GPU_BUILD)/cuda.test $(STANDIN)/libcuda.so.1
	$(if $(OWN_TOOLKIT),,scripts/glibc-check.sh $(OLDEST_GLIBC) bin/purport-gpu)
	STANDIN_BUILD="$(CXX) $(STANDIN_FLAGS)" $(GO) test -tags gpu -count 1 -timeout 30m $(GPU_TEST_FLAGS) ./$(CUDA_DIR)/emulated

gpu-test-cuda13:
	@scripts/conda-env.sh "$(TOOLS)/cuda13" cuda-version=13.0 cuda-driver-dev cuda-cudart-dev
	$(MAKE) CUDA="$(TOOLS)/cuda13" GPU_BUILD=build/cuda13 build/cuda13/cuda.test

# One folder that a machine with a card can run, with no Go and no network. Where
# there is a card it is run at once, as in: make gpu-check GPU_CHECK_FLAGS="--python PATH"
gpu-check: gpu $(GPU_BUILD)/cuda.test
	@test -f "$(GPU_DATA)/geo/test.tsv" -a -f "$(GPU_DATA)/atis/test.tsv" || \
		{ echo "no GEO or ATIS in $(GPU_DATA); run purport data fetch geo atis, or set GPU_DATA" >&2; exit 1; }
	@scripts/conda-env.sh "$(TOOLS)/sanitizer" cuda-version=12.9 cuda-sanitizer-api
	rm -rf $(GPU_CHECK)
	for set in geo atis; do \
		install -D -m 644 -t $(GPU_CHECK)/data/$$set "$(GPU_DATA)/$$set/train.tsv" "$(GPU_DATA)/$$set/test.tsv" || exit; \
	done
	cp bench/torch_peer.py bench/tuning_peer.py scripts/gpu_check.py scripts/invented_encoder.py $(GPU_CHECK)
	install -D -s -t $(GPU_CHECK)/programs bin/purport-gpu $(GPU_BUILD)/cuda.test
	tar -czf $(GPU_CHECK)/programs.tar.gz --exclude docs --exclude include \
		-C $(GPU_CHECK)/programs . -C "$(TOOLS)/sanitizer" compute-sanitizer
	rm -r $(GPU_CHECK)/programs
	@echo "On the machine with the card, run $(GPU_CHECK)/gpu_check.py ($$(du -sm $(GPU_CHECK) | cut -f 1) MiB in all)."
	@if nvidia-smi -L >/dev/null 2>&1; then $(GPU_CHECK)/gpu_check.py $(GPU_CHECK_FLAGS); fi

cuda-tools:
	@scripts/conda-env.sh "$(CUDA_TOOLS)" cuda-version=12.9 cuda-nvcc-tools=12.9.86 cuda-nvcc-impl=12.9.86 \
		cuda-driver-dev cuda-cudart-dev

old-glibc:
	@scripts/conda-env.sh "$(TOOLS)/sysroot" sysroot_linux-$(subst x86_,,$(shell uname -m))=$(OLDEST_GLIBC)

cuda-headers: $(if $(OWN_TOOLKIT),,cuda-tools old-glibc)

lint-gpu: lint-tools cuda-headers
	@scripts/conda-env.sh "$(TOOLS)/clang" clang-tools=22.1.0 clang-22=22.1.0
	$(GPU_ENV) $(GO) vet -tags gpu ./internal/engine/device/...
	$(GPU_ENV) "$(LINT)/golangci-lint" run --allow-serial-runners --build-tags gpu ./$(CUDA_DIR)/... ./internal/engine/device/open
	"$(TOOLS)/clang/bin/clang-format" --dry-run --Werror $(KERNEL_SOURCES) $(STANDIN_HEADERS) $(STANDIN_SOURCES)
	printf '%s\n' $(STANDIN_SOURCES) | xargs -P 2 -I FILE "$(TOOLS)/clang/bin/clang-tidy" --quiet FILE -- \
		-std=c++17 -isystem $(CUDA_TARGET)/include --gcc-install-dir=$(dir $(shell $(CXX) -print-libgcc-file-name)) --sysroot=/
