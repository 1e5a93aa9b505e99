PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
XDSL_VENV := build/xdsl
EXAMPLE := examples/same_pad.mlir

# Without its bytecode, irtool would compile itself at every start.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test lint docs bench fuzz

run: $(VENV)/.installed
	$(BIN)/irtool $(EXAMPLE) --merge-pads --remarks --mlir-elide-resource-strings-if-larger=80

test: $(VENV)/.installed-dev
	$(BIN)/pytest -q -n auto --dist worksteal
	$(BIN)/lit -sv tests/lit

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(VENV)/.installed
	$(BIN)/python tools/reference.py docs

bench: $(VENV)/.installed-dev $(XDSL_VENV)/bin/xdsl-opt
	PATH="$(abspath $(BIN)):$$PATH:$(abspath $(XDSL_VENV))/bin" $(BIN)/python -m benchmarks
	$(BIN)/python -m benchmarks --growth --runs 1
	$(BIN)/python -m benchmarks.compiled
	PATH="$(abspath $(BIN)):$$PATH" $(BIN)/python -m benchmarks.in_place
	$(BIN)/python -m benchmarks.programs
	$(BIN)/python -m benchmarks.tiles
	$(BIN)/python -m benchmarks.interpreter
	PATH="$(abspath $(BIN)):$$PATH" $(BIN)/python -m benchmarks.native

fuzz: $(VENV)/.installed-dev
	$(BIN)/pip install --quiet --disable-pip-version-check atheris
	rm -rf build/fuzz/finds
	$(BIN)/python tools/fuzz_parser.py build/fuzz -max_total_time=1200
	@! ls build/fuzz/finds | grep .

# PoCL 7, which runs SPIR-V. Without it, the tests that need it skip.
POCL := build/pocl
.PHONY: pocl opencl-example

pocl: $(POCL)/etc/OpenCL/vendors/pocl.icd

$(POCL)/etc/OpenCL/vendors/pocl.icd:
	micromamba create --yes --quiet --prefix $(abspath $(POCL)) --channel conda-forge pocl-cpu=7

opencl-example: $(VENV)/.installed-dev pocl
	OCL_ICD_VENDORS=$(abspath $(POCL))/etc/OpenCL/vendors $(BIN)/python examples/opencl_softmax.py

# Outside CI: the first takes about 1 GB for each wheel, the second a Hopper GPU.
TRITON_WHEELS ?= build/triton
TRITON_KERNELS ?= tests/passes/consumer_release/kernels
TRITON_PYTHON ?= python3
RACY := tests/passes/consumer_release/kernels/ws_matmul_reshape.final.3.6.0.ttgir
.PHONY: triton-wheels triton-gpu

triton-wheels: $(VENV)/.installed | $(addprefix $(TRITON_WHEELS)/,3.2.0 3.3.1 3.6.0 3.9.0 fb3.7.4)
	$(BIN)/python tools/triton/accepts.py $(TRITON_WHEELS) $(TRITON_KERNELS)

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

tiles-wheel: $(SHRUNK) | $(TRITON_WHEELS)/3.6.0
	PYTHONPATH=$(TRITON_WHEELS)/3.6.0 $(BIN)/python tools/triton/compiles.py $(SHRUNK)

tiles-gpu: $(SHRUNK)
	$(TRITON_PYTHON) tools/triton/combine.py $(PADDED) build/shrunk

$(SHRUNK): build/shrunk/%: $(VENV)/.installed
	@mkdir -p $(@D)
	$(BIN)/irtool $(PADDED)/$* --shrink-reduction-tiles=max-extent=4 --check-equivalence -o $@

$(TRITON_WHEELS)/%: | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --target $@ setuptools \
		$(if $(filter fb%,$*),fbtriton==$(*:fb%=%),triton==$*)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else \
		"irtool needs Python 3.11 or newer; name one, as in: make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[native]'
	@$(BIN)/python -m compileall -q irtool
	@touch $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@$(BIN)/python -m compileall -q irtool
	@touch $@ $(VENV)/.installed

.PHONY: references
references: $(VENV)/.installed-dev
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[references]'

# xDSL is only a yardstick, so it stays out of irtool's own environment.
$(XDSL_VENV)/bin/xdsl-opt:
	$(PYTHON) -m venv $(XDSL_VENV)
	$(XDSL_VENV)/bin/pip install --quiet --disable-pip-version-check xdsl
