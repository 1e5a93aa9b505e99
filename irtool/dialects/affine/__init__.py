"""The affine dialect: index arithmetic, loops and memory accesses that affine maps describe."""

from irtool.dialects.affine.control import For, If, Yield
from irtool.dialects.affine.dma import DmaStart, DmaWait
from irtool.dialects.affine.indexing import (
    Apply,
    DelinearizeIndex,
    Delinearizing,
    LinearizeIndex,
    Linearizing,
    Max,
    Min,
)
from irtool.dialects.affine.memory import Load, Prefetch, Store, VectorLoad, VectorStore
from irtool.dialects.affine.parallel import Parallel

__all__ = [
    "Apply",
    "DelinearizeIndex",
    "Delinearizing",
    "DmaStart",
    "DmaWait",
    "For",
    "If",
    "LinearizeIndex",
    "Linearizing",
    "Load",
    "Max",
    "Min",
    "Parallel",
    "Prefetch",
    "Store",
    "VectorLoad",
    "VectorStore",
    "Yield",
]
