"""Asynchronous copies into shared memory, which are waited for in groups."""

from __future__ import annotations

from typing import ClassVar

from irtool.dialects.tt.memory import CACHE_HINTS, HasCacheHints
from irtool.dialects.tt.pointers import loaded_type, with_element
from irtool.dialects.ttg.eras import TOKEN, since_3_2
from irtool.dialects.ttg.memory import INT32
from irtool.dialects.ttg.protocol import Access, Participant, Retires
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.fields import Attr, Operand, Operands, OptionalAttr, OptionalOperand, Result
from irtool.ir.kinds import ANY_ATTR, BOOL
from irtool.ir.types import I1, Type


class UsesCache(HasCacheHints):
    """Has hints for the cache of global memory, which change no result."""

    cache_policy = OptionalAttr(ANY_ATTR, key="cachePolicy")
    is_volatile = OptionalAttr(BOOL, key="isVolatile")


def _loaded(pointers: Type) -> Type:
    return loaded_type(pointers) or pointers


@since_3_2(dest="!tt.memdesc")
class AsyncCopyGlobalToLocal(Access, UsesCache, name="ttg.async_copy_global_to_local"):
    """Starts to load through `source` into `dest`. Where `mask` is false, it writes zeros."""

    source = Operand(ANY_TYPE)
    dest = Operand(ANY_TYPE, effects=["write"])
    mask = OptionalOperand(ANY_TYPE, like="source", via=lambda type: with_element(type, I1))
    other = OptionalOperand(ANY_TYPE, like="source", via=_loaded)
    contiguity = OptionalAttr(INT32)
    token = Result(TOKEN)

    queue = "copy"
    bare_types: ClassVar = {"dest": "!ttg.memdesc"}
    syntax = f"""$source `,` $dest (`mask` $mask^)? (`other` $other^)? {CACHE_HINTS}
        attr-dict `:` type($source) `->` type($dest)"""


@since_3_2()
class AsyncCommitGroup(Participant, name="ttg.async_commit_group"):
    """Makes a group of the copies that were started since the last one."""

    copies = Operands(TOKEN)
    token = Result(TOKEN)

    syntax = "(`tokens` $copies^)? attr-dict"
    older_syntax = ("$copies attr-dict",)


@since_3_2()
class AsyncWait(Retires, name="ttg.async_wait"):
    """Waits for all groups of copies but the last `num`. Its tokens play no part in that."""

    groups = Operands(TOKEN)
    num = Attr(INT32)
    token = Result(TOKEN)

    queue = "copy"
    syntax = "($groups^)? attr-dict"

    @property
    def left_pending(self) -> int:
        return self.num
