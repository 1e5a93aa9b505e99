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
