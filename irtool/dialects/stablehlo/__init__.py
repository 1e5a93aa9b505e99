"""StableHLO: a module per family of ops. Import an op from the module of its family."""

from irtool.dialects.stablehlo import (  # noqa: F401
    arithmetic,
    bitwise,
    calls,
    comparisons,
    constants,
    control,
    conversions,
    devices,
    functions,
    padding,
    quantization,
    tuples,
)
