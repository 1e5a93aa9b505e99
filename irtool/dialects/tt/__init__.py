"""The part of Triton's `tt` dialect that irtool runs and rewrites. Its other ops stay foreign.

Triton's syntax and rules differ between releases, so an op here prints only what it was given,
and is held only to the rules that every release has.
"""

from irtool.dialects.tt import descriptors, layouts
from irtool.dialects.tt.functions import Call, Func, GetNumPrograms, GetProgramId, Return
from irtool.dialects.tt.memory import AddPtr, Load, Store
from irtool.dialects.tt.pointers import Pointer, is_pointer, loaded_type, pointee_of
from irtool.dialects.tt.reductions import Dot, Reduce, ReduceReturn
from irtool.dialects.tt.tiles import (
    Bitcast,
    Broadcast,
    ExpandDims,
    MakeRange,
    PreciseDivF,
    PreciseSqrt,
    Reshape,
    Splat,
    Trans,
)

__all__ = [
    "AddPtr",
    "Bitcast",
    "Broadcast",
    "Call",
    "Dot",
    "ExpandDims",
    "Func",
    "GetNumPrograms",
    "GetProgramId",
    "Load",
    "MakeRange",
    "Pointer",
    "PreciseDivF",
    "PreciseSqrt",
    "Reduce",
    "ReduceReturn",
    "Reshape",
    "Return",
    "Splat",
    "Store",
    "Trans",
    "descriptors",
    "is_pointer",
    "layouts",
    "loaded_type",
    "pointee_of",
]
