PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
XDSL_VENV := build/xdsl
EXAMPLE := examples/same_pad.mlir

# Without its bytecode, irtool would compile itself at every start.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run help test lint docs bench fuzz prove

## Install irtool into .venv, and run it on an example.
run: $(VENV)/.installed
	$(BIN)/irtool $(EXAMPLE) --merge-pads --remarks --mlir-elide-resource-strings-if-larger=80

## List these targets.
help:
	@awk -F: '/^## / { text = substr($$0, 4); next } text { printf "%-16s%s\n", $$1, text; text = "" }' \
		$(firstword $(MAKEFILE_LIST))

## Run all tests.
test: $(VENV)/.installed-dev
	$(BIN)/pytest -q -n auto --dist worksteal
	$(BIN)/lit -sv tests/lit

## Check the style, the types and the layers.
lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

## Write the generated pages of docs/reference.
docs: $(VENV)/.installed
	$(BIN)/python tools/reference.py docs

## Prove the laws of --canonicalize and the rule of --merge-pads.
prove: $(VENV)/.installed
	$(BIN)/python tools/prove_laws.py

## Run the benchmarks.
bench: $(VENV)/.installed-dev $(XDSL_VENV)/bin/xdsl-opt
	PATH="$(abspath $(BIN)):$$PATH:$(abspath $(XDSL_VENV))/bin" $(BIN)/python -m benchmarks
	$(BIN)/python -m benchmarks --growth --runs 1
	$(BIN)/python -m benchmarks.compiled
	PATH="$(abspath $(BIN)):$$PATH" $(BIN)/python -m benchmarks.in_place
	$(BIN)/python -m benchmarks.programs
	$(BIN)/python -m benchmarks.tiles
	$(BIN)/python -m benchmarks.interpreter
	PATH="$(abspath $(BIN)):$$PATH" $(BIN)/python -m benchmarks.native

## Fuzz the parser for 20 minutes.
fuzz: $(VENV)/.installed-dev
	$(BIN)/pip install --quiet --disable-pip-version-check atheris
	rm -rf build/fuzz/finds
	$(BIN)/python tools/fuzz_parser.py build/fuzz -max_total_time=1200
	@! ls build/fuzz/finds | grep .

POCL := build/pocl
.PHONY: pocl opencl-example

## Install PoCL 7, which runs SPIR-V. Without it, the tests that need it skip.
pocl: $(POCL)/etc/OpenCL/vendors/pocl.icd

$(POCL)/etc/OpenCL/vendors/pocl.icd:
	micromamba create --yes --quiet --prefix $(abspath $(POCL)) --channel conda-forge pocl-cpu=7

## Run the OpenCL example on PoCL.
opencl-example: $(VENV)/.installed-dev pocl
	OCL_ICD_VENDORS=$(abspath $(POCL))/etc/OpenCL/vendors $(BIN)/python examples/opencl_softmax.py

.PHONY: triton-wheels

## Check that Triton's releases accept irtool's output. tools/triton/Makefile has the GPU targets.
triton-wheels:
	$(MAKE) -f tools/triton/Makefile wheels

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
## Install JAX and IREE, which some tests compare with.
references: $(VENV)/.installed-dev
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[references]'

# xDSL is only a yardstick, so it stays out of irtool's own environment.
$(XDSL_VENV)/bin/xdsl-opt:
	$(PYTHON) -m venv $(XDSL_VENV)
	$(XDSL_VENV)/bin/pip install --quiet --disable-pip-version-check xdsl
