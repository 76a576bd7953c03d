# The GPU build and its tests; docs/gpu.md explains them. They need Linux and
# g++, but no card. To use a toolkit of your own: make gpu CUDA=/usr/local/cuda

CUDA_TOOLS := $(TOOLS)/cuda
CUDA       ?= $(CUDA_TOOLS)
GPU_DATA   ?= $(TOOLS)/data
CUDA_DIR   := internal/engine/device/cuda
GPU_BUILD  := build/gpu
GPU_CHECK  := build/gpu-check
STANDIN    := $(GPU_BUILD)/standin
PTX        := $(CUDA_DIR)/kernels/kernels.ptx

CUDA_TARGET = $(CUDA)/targets/$(subst aarch64,sbsa,$(shell uname -m))-linux
GPU_ENV     = CGO_ENABLED=1 CGO_LDFLAGS="-L$(CUDA_TARGET)/lib/stubs" \
	CGO_CFLAGS="-O2 -Wno-deprecated-declarations -I$(CURDIR)/$(CUDA_DIR)/include -I$(CUDA_TARGET)/include"

KERNEL_SOURCES  := $(CUDA_DIR)/arguments.h $(wildcard $(CUDA_DIR)/kernels/*.cu $(CUDA_DIR)/kernels/*.cuh)
STANDIN_HEADERS := $(wildcard $(CUDA_DIR)/standin/*.h)
STANDIN_SOURCES := $(wildcard $(CUDA_DIR)/standin/*.cc)
STANDIN_OBJECTS := $(STANDIN_SOURCES:$(CUDA_DIR)/standin/%.cc=$(STANDIN)/%.o)
STANDIN_FLAGS    = -std=c++17 -O2 -fPIC -fvisibility=hidden -fno-strict-aliasing -fcf-protection=none \
	-Wall -Wextra -Werror -Wno-unknown-pragmas -isystem $(CUDA_TARGET)/include

.PHONY: gpu gpu-ptx gpu-test gpu-test-ptx gpu-test-cuda13 gpu-check lint-gpu cuda-tools cuda-headers

gpu: cuda-headers
	$(GPU_ENV) $(GO) build -tags gpu -o bin/purport-gpu ./cmd/purport

gpu-ptx: $(GPU_BUILD)/kernels.ptx
	cp $< $(PTX)

# The kernels use nothing newer than PTX 8.0, which ptxas verifies. Saying so,
# and dropping a newer hint, lets every CUDA 12 driver load them.
$(GPU_BUILD)/kernels.ptx: $(KERNEL_SOURCES) | cuda-tools
	@mkdir -p $(@D)
	"$(CUDA_TOOLS)/bin/nvcc" -std=c++17 -Werror all-warnings -arch=compute_75 -ptx -o $@ $(CUDA_DIR)/kernels/kernels.cu
	sed -i -e 's/^\.version .*/.version 8.0/' -e '/used_bytes_mask/d' $@

gpu-test-ptx: $(GPU_BUILD)/kernels.ptx
	@cmp -s $< $(PTX) || { echo "$(PTX) does not match its source; run make gpu-ptx" >&2; exit 1; }
	for arch in sm_75 sm_80 sm_90; do \
		"$(CUDA_TOOLS)/bin/ptxas" -arch=$$arch --warn-on-spills --warn-on-local-memory-usage --warning-as-error \
			-o $(GPU_BUILD)/kernels.$$arch.cubin $(PTX) || exit; \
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
	STANDIN_BUILD="$(CXX) $(STANDIN_FLAGS)" $(GO) test -tags gpu -count 1 -timeout 30m $(GPU_TEST_FLAGS) ./$(CUDA_DIR)/emulated

gpu-test-cuda13:
	@scripts/conda-env.sh "$(TOOLS)/cuda13" cuda-version=13.0 cuda-driver-dev cuda-cudart-dev
	$(MAKE) CUDA="$(TOOLS)/cuda13" GPU_BUILD=build/cuda13 build/cuda13/cuda.test

# One folder that a machine with a card can run, with no Go and no network.
gpu-check: gpu $(GPU_BUILD)/cuda.test
	@test -f "$(GPU_DATA)/geo/test.tsv" -a -f "$(GPU_DATA)/atis/test.tsv" || \
		{ echo "no GEO or ATIS in $(GPU_DATA); run purport data fetch geo atis, or set GPU_DATA" >&2; exit 1; }
	@scripts/conda-env.sh "$(TOOLS)/sanitizer" cuda-version=12.9 cuda-sanitizer-api
	rm -rf $(GPU_CHECK)
	for set in geo atis; do \
		install -D -m 644 -t $(GPU_CHECK)/data/$$set "$(GPU_DATA)/$$set/train.tsv" "$(GPU_DATA)/$$set/test.tsv" || exit; \
	done
	cp bench/torch_peer.py scripts/gpu_check.py $(GPU_CHECK)
	install -D -s -t $(GPU_CHECK)/programs bin/purport-gpu $(GPU_BUILD)/cuda.test
	tar -czf $(GPU_CHECK)/programs.tar.gz --exclude docs --exclude include \
		-C $(GPU_CHECK)/programs . -C "$(TOOLS)/sanitizer" compute-sanitizer
	rm -r $(GPU_CHECK)/programs
	@echo "On the machine with the card, run $(GPU_CHECK)/gpu_check.py ($$(du -sm $(GPU_CHECK) | cut -f 1) MiB in all)."

cuda-tools:
	@scripts/conda-env.sh "$(CUDA_TOOLS)" cuda-version=12.9 cuda-nvcc-tools=12.9.86 cuda-nvcc-impl=12.9.86 \
		cuda-driver-dev cuda-cudart-dev

cuda-headers: $(if $(filter $(CUDA_TOOLS),$(CUDA)),cuda-tools)

lint-gpu: lint-tools cuda-headers
	@scripts/conda-env.sh "$(TOOLS)/clang" clang-tools=22.1.0 clang-22=22.1.0
	$(GPU_ENV) $(GO) vet -tags gpu ./internal/engine/device/...
	$(GPU_ENV) "$(LINT)/golangci-lint" run --allow-serial-runners --build-tags gpu ./$(CUDA_DIR)/... ./internal/engine/device/open
	"$(TOOLS)/clang/bin/clang-format" --dry-run --Werror $(KERNEL_SOURCES) $(STANDIN_HEADERS) $(STANDIN_SOURCES)
	"$(TOOLS)/clang/bin/clang-tidy" --quiet $(STANDIN_SOURCES) -- -std=c++17 -isystem $(CUDA_TARGET)/include \
		--gcc-install-dir=$(dir $(shell $(CXX) -print-libgcc-file-name)) --sysroot=/
