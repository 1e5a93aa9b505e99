"""The tasks of Triton 3.2 and 3.3, which all run one function and branch on their number."""

from __future__ import annotations

from irtool.dialects.ttg.eras import since_3_2
from irtool.dialects.ttg.memory import INT32
from irtool.dialects.ttg.protocol import Participant, TaskId
from irtool.ir.fields import Attr, Result
from irtool.ir.types import I32


class _Number(TaskId):
    result = Result(I32)

    syntax = "attr-dict `:` type($result)"


@since_3_2()
class GetAsyncTaskId(_Number, name="ttng.get_async_task_id"):
    """The number of this group of warps."""


@since_3_2()
class GetCanonicalWarpId(_Number, name="ttng.get_canonical_warp_id"):
    """The number of this warp within its program."""


class SetsRegisters(Participant):
    count = Attr(INT32, key="regCount")

    syntax = "$count attr-dict"


@since_3_2()
class RegAlloc(SetsRegisters, name="ttng.reg_alloc"):
    """Raises the number of registers that each thread of this group has."""


@since_3_2()
class RegDealloc(SetsRegisters, name="ttng.reg_dealloc"):
    """Lowers the number of registers that each thread of this group has."""
