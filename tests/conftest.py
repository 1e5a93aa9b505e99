"""Fixtures for all tests. The same functions can be imported from `support`."""

import pytest
from hypothesis import settings
from support import find_program, run_irtool, run_mlir_opt

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def irtool():
    """`irtool(text, *flags, check=True)` runs in process; it gives status, stdout and stderr."""
    return run_irtool


@pytest.fixture(scope="session")
def mlir_opt():
    """Like `irtool`, for mlir-opt 22."""
    find_program("mlir-opt")
    return run_mlir_opt


@pytest.fixture(scope="session")
def llvm_tool():
    """`llvm_tool("mlir-runner")` is that program's path."""
    return find_program


@pytest.fixture
def toy_passes(monkeypatch):
    """Makes `--stamp`, `--idle`, `--drop-returns` and `--crash` known for one test."""
    from support.toy_passes import register

    register(monkeypatch)


@pytest.fixture
def plugin_entries():
    """What one test adds to the op tables is gone after it."""
    from irtool.ir.op_table import OpTable

    before = {
        table: ({key: list(each) for key, each in table._plugins.items()}, dict(table._authors))
        for table in OpTable.tables
    }
    yield
    for table in OpTable.tables:
        table._plugins, authors = before.get(table, ({}, {}))
        table._authors = {key: name for key, name in table._authors.items() if key[1]} | authors
        table._found.clear()
        table._has_module.clear()
