# What needs a Triton wheel or a GPU, and so stays out of CI. Run it from the root of the checkout:
#     make -f tools/triton/Makefile TARGET

include Makefile
.DEFAULT_GOAL := help

TRITON_WHEELS ?= build/triton
TRITON_KERNELS ?= tests/passes/consumer_release/kernels
TRITON_PYTHON ?= python3
RACY := tests/passes/consumer_release/kernels/ws_matmul_reshape.final.3.6.0.ttgir
.PHONY: wheels triton-gpu

## Check that Triton's releases accept irtool's output. Each wheel takes about 1 GB.
wheels: $(VENV)/.installed | $(addprefix $(TRITON_WHEELS)/,3.2.0 3.3.1 3.6.0 3.9.0 fb3.7.4)
	$(BIN)/python tools/triton/accepts.py $(TRITON_WHEELS) $(TRITON_KERNELS)

## Show a race in a matmul on a Hopper GPU, and that irtool mends it.
triton-gpu: $(VENV)/.installed
	@mkdir -p build
	$(BIN)/irtool $(RACY) --place-consumer-release --verify-consumer-release -o build/placed.ttgir
	! $(TRITON_PYTHON) tools/triton/race.py $(RACY)
	$(TRITON_PYTHON) tools/triton/race.py build/placed.ttgir $(subst .final.,.final-fixed.,$(RACY))
	rm -rf build/kernels
	IRTOOL=$(BIN)/irtool tools/triton/override.sh build/kernels $(TRITON_PYTHON) tools/triton/matmul.py

PADDED := tests/passes/reduction_tiles/kernels
SHRUNK := $(patsubst $(PADDED)/%,build/shrunk/%,$(wildcard $(PADDED)/combine_?of64.*))
.PHONY: tiles-wheel tiles-gpu $(SHRUNK)

## Compile the shrunk reduction kernels with Triton 3.6.0, without a GPU.
tiles-wheel: $(SHRUNK) | $(TRITON_WHEELS)/3.6.0
	PYTHONPATH=$(TRITON_WHEELS)/3.6.0 $(BIN)/python tools/triton/compiles.py $(SHRUNK)

## Compare and time the shrunk reduction kernels on a GPU.
tiles-gpu: $(SHRUNK)
	$(TRITON_PYTHON) tools/triton/combine.py $(PADDED) build/shrunk

$(SHRUNK): build/shrunk/%: $(VENV)/.installed
	@mkdir -p $(@D)
	$(BIN)/irtool $(PADDED)/$* --shrink-reduction-tiles=max-extent=4 --check-equivalence -o $@

$(TRITON_WHEELS)/%: | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --target $@ setuptools \
		$(if $(filter fb%,$*),fbtriton==$(*:fb%=%),triton==$*)
