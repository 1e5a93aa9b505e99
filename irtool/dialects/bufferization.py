"""The bufferization dialect: the border between tensors and the memory that holds them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from irtool.dialects.shaped.rules import (
    mixed_shape,
    require_compatible,
    require_dynamic_sizes,
    require_same_element,
)
from irtool.ir.constraints import ANY_MEMREF, ANY_TENSOR, SIGNLESS, Constraint
from irtool.ir.core import Operation, Value
from irtool.ir.effects import ComputesEffects, Effect
from irtool.ir.fields import (
    Flag,
    Operand,
    Operands,
    OptionalAttr,
    OptionalOperand,
    OptionalResult,
    Result,
    Results,
)
from irtool.ir.interfaces import DestinationStyle
from irtool.ir.kinds import ANY_ATTR
from irtool.ir.sizes import HasResultSizes, KeepsShape, Size, extents
from irtool.ir.traits import require_types
from irtool.ir.types import I1, INDEX, DialectType, OpaqueType, RankedType, ShapedType, Type

_FOREIGN: Constraint[Type] = Constraint(
    "another dialect's type", lambda t: isinstance(t, OpaqueType | DialectType)
)


class AllocTensor(HasResultSizes, name="bufferization.alloc_tensor"):
    """A tensor that gets a buffer of its own: a copy of `copy`, or else undefined."""

    dynamic_sizes = Operands(INDEX)
    copy = OptionalOperand(ANY_TENSOR, like="result")
    size_hint = OptionalOperand(INDEX)
    memory_space = OptionalAttr(ANY_ATTR)
    result = Result(ANY_TENSOR)

    syntax = (
        "`(` $dynamic_sizes `)` (`copy` `(` $copy^ `)`)? (`size_hint` `` `=` `` $size_hint^)?"
        " attr-dict `:` type($result)"
    )

    def verify_signature(self) -> None:
        type = self.result.type
        if self.copy is None and isinstance(type, RankedType):
            require_dynamic_sizes(self, self.dynamic_sizes, type)
        elif self.dynamic_sizes:
            raise self.error("takes no sizes beside a tensor to copy, or for an unranked one")

    def result_sizes(self, result: Value[Any]) -> Sequence[Size]:
        if self.copy is not None:
            return extents(self.copy)
        return mixed_shape(result.type, self.dynamic_sizes)


class DeallocTensor(Operation, name="bufferization.dealloc_tensor"):
    """Frees the buffer of `tensor`."""

    tensor = Operand(ANY_TENSOR)

    syntax = "$tensor attr-dict `:` type($tensor)"


class _Conversion(KeepsShape):
    def verify_signature(self) -> None:
        source, result = self.operands[0].type, self.results[0].type
        if not isinstance(source, ShapedType) or not isinstance(result, ShapedType):
            return
        require_same_element(self, source, result)
        if len({t.shape if isinstance(t, RankedType) else None for t in (source, result)}) > 1:
            raise self.error(f"needs one shape in {source} and {result}")


class ToBuffer(_Conversion, ComputesEffects, name="bufferization.to_buffer"):
    """The buffer that holds `tensor`; `read_only` promises that nothing writes to it."""

    tensor = Operand(ANY_TENSOR | _FOREIGN)
    read_only = Flag()
    result = Result(ANY_MEMREF | _FOREIGN)

    syntax = "$tensor (`read_only` $read_only^)? attr-dict `:` type($tensor) `to` type($result)"

    def own_effects(self) -> Sequence[Effect]:
        # The result may be a copy, or the memory that the tensor already lives in.
        read = Effect("read", None)
        return [read] if self.read_only else [Effect("allocate", None), read]


class ToTensor(_Conversion, name="bufferization.to_tensor"):
    """What `buffer` holds now; `restrict` promises that no other tensor comes from that memory."""

    buffer = Operand(ANY_MEMREF | _FOREIGN, effects=["read"])
    restrict = Flag()
    writable = Flag()
    result = Result(ANY_TENSOR | _FOREIGN)

    syntax = (
        "$buffer (`restrict` $restrict^)? (`writable` $writable^)? attr-dict"
        " `:` type($buffer) `to` type($result)"
    )


class MaterializeInDestination(
    DestinationStyle, ComputesEffects, name="bufferization.materialize_in_destination"
):
    """Makes `source` end up in the memref `dest`, or in the buffer of the tensor `dest`."""

    source = Operand(ANY_TENSOR)
    dest = Operand(ANY_TENSOR | ANY_MEMREF)
    restrict = Flag()
    writable = Flag()
    result = OptionalResult(ANY_TENSOR)

    syntax = (
        "$source `in` (`restrict` $restrict^)? (`writable` $writable^)? $dest attr-dict"
        " `:` functional-type(operands, results)"
    )

    @property
    def inits(self) -> Sequence[Value]:
        return (self.dest,)

    def own_effects(self) -> Sequence[Effect]:
        return () if self.results else (Effect("write", self.dest),)

    def verify_signature(self) -> None:
        source, dest = self.source.type, self.dest.type
        require_compatible(self, source, dest)
        if isinstance(source, RankedType) != isinstance(dest, RankedType):
            raise self.error(f"needs a rank in both {source} and {dest}, or in neither")
        is_memref = ANY_MEMREF.accepts(dest)
        require_types(self, "its results", self.result_types, [] if is_memref else [dest])
        if is_memref and not self.writable:
            raise self.error("needs 'writable' before a memref destination")
        if not is_memref and (self.restrict or self.writable):
            raise self.error("takes 'restrict' and 'writable' only before a memref destination")


class Clone(KeepsShape, name="bufferization.clone"):
    """A new buffer with the elements of `source`; writing to either afterwards is undefined."""

    source = Operand(ANY_MEMREF, effects=["read"])
    result = Result(ANY_MEMREF, effects=["allocate", "write"])

    syntax = "$source attr-dict `:` type($source) `to` type($result)"


class Dealloc(Operation, name="bufferization.dealloc"):
    """Frees once each of `memrefs` whose condition holds, unless one of `retained` aliases it."""

    memrefs = Operands(ANY_MEMREF)
    conditions = Operands(I1)
    retained = Operands(ANY_MEMREF)
    updated_conditions = Results(SIGNLESS, like="retained", via=lambda _: I1)

    syntax = (
        "(` ` `(` $memrefs^ `:` type($memrefs) `)` `if` ` ` `(` $conditions `)`)?"
        " (`retain` ` ` `(` $retained^ `:` type($retained) `)`)? attr-dict"
    )

    def verify_signature(self) -> None:
        if len(self.memrefs) != len(self.conditions):
            raise self.error("needs one condition for each memref")
