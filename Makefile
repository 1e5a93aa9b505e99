PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
XDSL_VENV := build/xdsl
EXAMPLE := examples/same_pad.mlir

# Without its bytecode, irtool would compile itself at every start.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test lint bench fuzz

run: $(VENV)/.installed
	$(BIN)/irtool $(EXAMPLE) --merge-pads --remarks --mlir-elide-elementsattrs-if-larger=16

test: $(VENV)/.installed-dev
	$(BIN)/pytest -q -n auto --dist worksteal
	$(BIN)/lit -sv tests/lit

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.installed-dev $(XDSL_VENV)/bin/xdsl-opt
	PATH="$(abspath $(BIN)):$$PATH:$(abspath $(XDSL_VENV))/bin" $(BIN)/python -m benchmarks

fuzz: $(VENV)/.installed-dev
	$(BIN)/pip install --quiet --disable-pip-version-check atheris
	rm -rf build/fuzz/finds
	$(BIN)/python tools/fuzz_parser.py build/fuzz -max_total_time=1200
	@! ls build/fuzz/finds | grep .

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else \
		"irtool needs Python 3.11 or newer; name one, as in: make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@$(BIN)/python -m compileall -q irtool
	@touch $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@$(BIN)/python -m compileall -q irtool
	@touch $@ $(VENV)/.installed

# xDSL is only a yardstick, so it stays out of irtool's own environment.
$(XDSL_VENV)/bin/xdsl-opt:
	$(PYTHON) -m venv $(XDSL_VENV)
	$(XDSL_VENV)/bin/pip install --quiet --disable-pip-version-check xdsl
