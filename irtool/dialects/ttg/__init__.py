"""Triton's GPU dialect: shared memory, asynchronous copies and partitions. Other ops stay foreign.

As in `tt`, an op is held only to the rules that every release has.
"""

from irtool.dialects.ttg.copies import AsyncCommitGroup, AsyncCopyGlobalToLocal, AsyncWait
from irtool.dialects.ttg.memory import (
    ConvertLayout,
    GlobalScratchAlloc,
    LocalAlloc,
    LocalDealloc,
    LocalGather,
    LocalLoad,
    LocalStore,
)
from irtool.dialects.ttg.partitions import Barrier, LocalBarrier, Partitions, WarpSpecialize
from irtool.dialects.ttg.views import (
    MemDescDynamicSubslice,
    MemDescIndex,
    MemDescReinterpret,
    MemDescReshape,
    MemDescSubslice,
    MemDescSubview,
    MemDescTrans,
)

__all__ = [
    "AsyncCommitGroup",
    "AsyncCopyGlobalToLocal",
    "AsyncWait",
    "Barrier",
    "ConvertLayout",
    "GlobalScratchAlloc",
    "LocalAlloc",
    "LocalBarrier",
    "LocalDealloc",
    "LocalGather",
    "LocalLoad",
    "LocalStore",
    "MemDescDynamicSubslice",
    "MemDescIndex",
    "MemDescReinterpret",
    "MemDescReshape",
    "MemDescSubslice",
    "MemDescSubview",
    "MemDescTrans",
    "Partitions",
    "WarpSpecialize",
]
