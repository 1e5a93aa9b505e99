"""StableHLO's ops as those of linalg, tensor, scf and arith."""

from irtool.transforms.decompositions.stablehlo import (  # noqa: F401
    control,
    elementwise,
    indexing,
    products,
    reductions,
    shapes,
    sorting,
)
