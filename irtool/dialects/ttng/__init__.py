"""Triton's dialect for Hopper and Blackwell. Its ops for clusters of programs stay foreign."""

from irtool.dialects.ttng import tokens
from irtool.dialects.ttng.barriers import (
    ArriveBarrier,
    AsyncCopyMbarrierArrive,
    BarrierExpect,
    FenceAsyncShared,
    InitBarrier,
    InvalBarrier,
    MbarrierArrive,
    WaitBarrier,
)
from irtool.dialects.ttng.dots import (
    AnyMma,
    TcGen5Commit,
    TcGen5Mma,
    WarpGroupDot,
    WarpGroupDotWait,
)
from irtool.dialects.ttng.tensor_memory import (
    TmemAlloc,
    TmemLoad,
    TmemStore,
    TmemSubslice,
    TmemWait,
)
from irtool.dialects.ttng.tma import (
    ReinterpretTensorDescriptor,
    TensorDescToTmaPtr,
    TmaGather,
    TmaLoad,
    TmaReduce,
    TmaScatter,
    TmaStore,
    TmaStoreTokenWait,
    TmaStoreWait,
)
from irtool.dialects.ttng.warp_groups import GetAsyncTaskId, GetCanonicalWarpId, SetsRegisters

__all__ = [
    "AnyMma",
    "ArriveBarrier",
    "AsyncCopyMbarrierArrive",
    "BarrierExpect",
    "FenceAsyncShared",
    "GetAsyncTaskId",
    "GetCanonicalWarpId",
    "InitBarrier",
    "InvalBarrier",
    "MbarrierArrive",
    "ReinterpretTensorDescriptor",
    "SetsRegisters",
    "TcGen5Commit",
    "TcGen5Mma",
    "TensorDescToTmaPtr",
    "TmaGather",
    "TmaLoad",
    "TmaReduce",
    "TmaScatter",
    "TmaStore",
    "TmaStoreTokenWait",
    "TmaStoreWait",
    "TmemAlloc",
    "TmemLoad",
    "TmemStore",
    "TmemSubslice",
    "TmemWait",
    "WaitBarrier",
    "WarpGroupDot",
    "WarpGroupDotWait",
    "tokens",
]
