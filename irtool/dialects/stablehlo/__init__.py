"""StableHLO: a module per family of ops. Import an op from the module of its family."""

from irtool.dialects.stablehlo import arithmetic, constants, padding  # noqa: F401
