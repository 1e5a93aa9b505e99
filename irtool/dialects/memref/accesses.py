"""Ops that read and write memory."""

from __future__ import annotations

from irtool.dialects.atomic_kinds import ATOMIC_KIND
from irtool.dialects.memref.rules import Aligned
from irtool.dialects.prefetching import PrefetchHints
from irtool.dialects.shaped.access import ElementAccess
from irtool.dialects.shaped.rules import holding, require_compatible
from irtool.ir.constraints import ANY_FLOAT, ANY_MEMREF, ANY_TYPE, RANKED_MEMREF, SIGNLESS
from irtool.ir.core import Operation, Value
from irtool.ir.effects import is_effect_free
from irtool.ir.fields import Attr, Body, Operand, Operands, Result
from irtool.ir.kinds import BOOL
from irtool.ir.traits import Pure, Terminator, require_types
from irtool.ir.types import INDEX, MemRefType, element_of
from irtool.ir.unknown import ForeignOp

_OF_NUMBERS = holding(RANKED_MEMREF, SIGNLESS | ANY_FLOAT)
_OPERAND_OF_KIND = {
    **dict.fromkeys(("addf", "maximumf", "minimumf", "mulf"), ANY_FLOAT),
    **dict.fromkeys(
        ("addi", "andi", "maxs", "maxu", "mins", "minu", "muli", "ori", "xori"), SIGNLESS
    ),
}


class MemRefAccess(ElementAccess):
    memref: Operand[MemRefType]

    @property
    def container(self) -> Value[MemRefType]:
        return self.memref


class Load(MemRefAccess, Aligned, name="memref.load"):
    """Reads the element of `memref` at `indices`."""

    memref = Operand(RANKED_MEMREF, effects=["read"])
    indices = Operands(INDEX)
    nontemporal = Attr(BOOL, default=False, stored=False)
    invariant = Attr(BOOL, default=False, stored=False)
    result = Result(ANY_TYPE, like="memref", via=element_of)

    syntax = "$memref `[` $indices `]` attr-dict `:` type($memref)"


class Store(MemRefAccess, Aligned, name="memref.store"):
    """Writes `value` to the element of `memref` at `indices`."""

    value = Operand(ANY_TYPE, like="memref", via=element_of)
    memref = Operand(RANKED_MEMREF, effects=["write"])
    indices = Operands(INDEX)
    nontemporal = Attr(BOOL, default=False, stored=False)

    syntax = "$value `,` $memref `[` $indices `]` attr-dict `:` type($memref)"


class Copy(Operation, name="memref.copy"):
    """Copies the elements of `source` to `target`, whose layout may differ."""

    source = Operand(ANY_MEMREF, effects=["read"])
    target = Operand(ANY_MEMREF, effects=["write"])

    syntax = "$source `,` $target attr-dict `:` type($source) `to` type($target)"

    def verify_signature(self) -> None:
        require_compatible(self, self.source.type, self.target.type)


class Prefetch(MemRefAccess, PrefetchHints, name="memref.prefetch"):
    """Hints that an element is needed soon; `locality` goes from 0 (once) to 3 (keep it cached)."""

    # It changes nothing, but counts as a write so that it is not erased as unused.
    memref = Operand(RANKED_MEMREF, effects=["write"])
    indices = Operands(INDEX)

    syntax = (
        "$memref `[` $indices `]` `,` custom<hints>($is_write, $locality, $is_data_cache)"
        " attr-dict `:` type($memref)"
    )


class AtomicRMW(MemRefAccess, name="memref.atomic_rmw"):
    """Combines `value` into an element in one indivisible step, and gives the old element."""

    kind = Attr(ATOMIC_KIND)
    value = Operand(ANY_TYPE, like="memref", via=element_of)
    memref = Operand(_OF_NUMBERS, effects=["read", "write"])
    indices = Operands(INDEX)
    result = Result(ANY_TYPE, like="value")

    syntax = (
        "$kind $value `,` $memref `[` $indices `]` attr-dict"
        " `:` `(` type($value) `,` type($memref) `)` `->` type($result)"
    )

    def verify_signature(self) -> None:
        wanted = _OPERAND_OF_KIND.get(self.kind, ANY_TYPE)
        if not wanted.accepts(self.value.type):
            raise self.error(f"needs {wanted.summary} for '{self.kind}', not {self.value.type}")


class GenericAtomicRMW(Operation, name="memref.generic_atomic_rmw"):
    """Replaces an element with what `body` makes of it, in one indivisible step."""

    memref = Operand(_OF_NUMBERS, effects=["read", "write"])
    indices = Operands(INDEX)
    body = Body("one", terminator="memref.atomic_yield")
    result = Result(ANY_TYPE, like="memref", via=element_of)

    syntax = "$memref `[` $indices `]` `:` type($memref) $body attr-dict"

    def verify(self) -> None:
        require_types(self, "its body's arguments", self.body.entry.arg_types, self.result_types)
        for op in self.body.walk():
            if not (op.regions or isinstance(op, ForeignOp) or is_effect_free(op)):
                raise op.error(f"may have side effects, so it cannot be inside '{self.name}'")


class AtomicYield(Terminator, Pure, name="memref.atomic_yield"):
    """Gives the new element of a `memref.generic_atomic_rmw`."""

    value = Operand(ANY_TYPE)

    syntax = "$value attr-dict `:` type($value)"
    parents = ("memref.generic_atomic_rmw",)

    def verify(self) -> None:
        if isinstance(parent := self.parent_op, GenericAtomicRMW):
            require_types(self, "its operands", self.operand_types, parent.result_types)
