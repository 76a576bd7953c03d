# The Python package. Its targets need Python 3.11 or later, with venv.

PYTHON ?= python3
VENV   := $(TOOLS)/python

# As in: make python-bench PYTHON_BENCH_FLAGS='assistant.safetensors "dim the hall"'
PYTHON_BENCH_FLAGS ?=

.PHONY: python-tools python-test python-bench

python-tools:
	@cmp -s python/requirements-dev.txt "$(VENV)/installed.txt" || { \
		$(PYTHON) -m venv --clear "$(VENV)" && \
		"$(VENV)/bin/pip" install --quiet --disable-pip-version-check --no-deps --no-compile -r python/requirements-dev.txt && \
		cp python/requirements-dev.txt "$(VENV)/installed.txt"; }

ifeq ($(shell command -v $(PYTHON))$(PURPORT_REQUIRE_TOOLS),)
python-test:
	@echo "skipped: python-test needs $(PYTHON)"
else
python-test: build python-tools
	cd python && "$(VENV)/bin/pytest" -q -rs -p no:cacheprovider
endif

python-bench: build
	PURPORT_BINARY=bin/purport PYTHONPATH=python/src $(PYTHON) python/benchmark.py $(PYTHON_BENCH_FLAGS)
