"""The scf dialect: loops and conditions whose bodies are regions."""

from irtool.dialects.scf.branching import ExecuteRegion, If, IndexSwitch
from irtool.dialects.scf.loops import Condition, For, While
from irtool.dialects.scf.parallel import Forall, InParallel, Parallel, Reduce, ReduceReturn
from irtool.dialects.scf.yielding import Yield

__all__ = [
    "Condition",
    "ExecuteRegion",
    "For",
    "Forall",
    "If",
    "InParallel",
    "IndexSwitch",
    "Parallel",
    "Reduce",
    "ReduceReturn",
    "While",
    "Yield",
]
