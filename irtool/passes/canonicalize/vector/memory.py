"""Loads and stores that need no mask, no offsets or no cast."""

from __future__ import annotations

from irtool.dialects import vector
from irtool.dialects.vector.accesses import VectorAccess
from irtool.dialects.vector.memory import MaskedRead, MaskedWrite, Packed
from irtool.dialects.vector.rules import UNIT, extents
from irtool.ir.attributes import IntegerAttr
from irtool.ir.core import Value
from irtool.ir.elements import DenseElementsAttr
from irtool.ir.traits import constant_int, constant_of
from irtool.ir.types import INDEX, MemRefType, element_of
from irtool.passes.canonicalize.vector.masks import uniform_bit
from irtool.rewrite import Builder, Outcome
from irtool.rewrite.canonical import canonical
from irtool.transforms.editing import before_cast, checked, strip_cast


@canonical
def access_the_source_of_a_cast(op: VectorAccess, build: Builder) -> Outcome:
    """A vector load or store uses the ranked memref behind a cast.

    A read from a tensor skips a cast that only hides sizes.

    Before: load memref.cast(%m)[%i]
    After:  load %m[%i]
    """
    is_memory = isinstance(op.base.type, MemRefType)
    source = before_cast(op.base) if is_memory else strip_cast(op.base)
    if source is op.base or (op.access == "write" and not is_memory):
        return None
    operands = [source if value is op.base else value for value in op.operands]
    return checked(build, op.remake(operands, op.result_types))


@canonical
def skip_masked_off(
    op: MaskedRead | MaskedWrite | vector.Gather | vector.Scatter, build: Builder
) -> Outcome:
    """A masked read whose mask is all false gives its pass-through value.

    A write with such a mask is removed. This includes gathers and scatters.

    Before: maskedload %m[%i], dense<false>, %pass
    After:  %pass
    """
    if uniform_bit(op.mask) is not False:
        return None
    return (
        op.pass_thru if isinstance(op, MaskedRead | vector.Gather) else [op.base] * len(op.results)
    )


@canonical
def drop_true_mask(op: MaskedRead | MaskedWrite, build: Builder) -> Outcome:
    """A masked load or store whose mask is all true becomes a plain one.

    So does an `expandload` or `compressstore` of a vector with one dimension.

    Before: maskedload %m[%i], dense<true>, %pass
    After:  load %m[%i]
    """
    if not uniform_bit(op.mask) or (isinstance(op, Packed) and op.vector_type.rank > 1):
        return None
    place = {"base": op.base, "indices": op.indices, "alignment": op.alignment}
    if isinstance(op, MaskedRead):
        return checked(build, vector.Load.build(result=op.result.type, **place))
    return checked(build, vector.Store.build(value=op.value, **place))


def _counts_up(offsets: Value) -> bool:
    constant = constant_of(offsets)
    if not isinstance(constant, DenseElementsAttr) or constant.type.rank != 1:
        return isinstance(offsets.producer, vector.Step) and element_of(offsets.type) is INDEX
    if constant.is_splat and extents(constant.type) != [UNIT]:
        return False
    numbers = enumerate(constant.elements())
    return all(isinstance(each, IntegerAttr) and each.signed == at for at, each in numbers)


@canonical
def access_adjacent_elements(op: vector.Gather | vector.Scatter, build: Builder) -> Outcome:
    """A gather or scatter with the offsets 0, 1, 2 and so on becomes a masked load or store.

    The last stride of the memref must be 1. If the memref has several dimensions, the access must
    be known to stay within one row.

    Before: gather %m[%i] [dense<[0, 1, 2, 3]>], %mask, %pass
    After:  maskedload %m[%i], %mask, %pass
    """
    base, type = op.base.type, op.vector_type
    layout = base.strides_and_offset() if isinstance(base, MemRefType) else None
    if layout is None or layout[0][-1:] != (1,) or not _counts_up(op.offsets):
        return None
    # Offsets may run on into the next row, but a masked load may not.
    start, end = constant_int(op.indices[-1]), base.shape[-1]
    fits = start is not None and not type.scalable and 0 <= start <= (end or 0) - (type.size or 0)
    if base.rank > 1 and not fits:
        return None
    place = {"base": op.base, "indices": op.indices, "mask": op.mask, "alignment": op.alignment}
    if isinstance(op, vector.Gather):
        return vector.MaskedLoad.build(pass_thru=op.pass_thru, **place)
    return vector.MaskedStore.build(value=op.value, **place)
