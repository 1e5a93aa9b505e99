"""Copies that run while the program goes on."""

from __future__ import annotations

from typing import NamedTuple

from irtool.dialects.memref.accesses import MemRefAccess
from irtool.ir.constraints import ANY_TYPE, RANKED_MEMREF
from irtool.ir.core import Value
from irtool.ir.fields import Operand, Operands
from irtool.ir.types import INDEX, MemRefType, Type
from irtool.syntax.ops.custom import CustomSyntax
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState, Use


class Endpoint(NamedTuple):
    memref: Value
    indices: tuple[Value, ...]


class Transfer(NamedTuple):
    source: Endpoint
    target: Endpoint
    element_count: Value
    tag: Endpoint
    striding: tuple[Value, ...]
    """Nothing, or the stride and the number of elements per stride."""


class DmaStart(CustomSyntax, name="memref.dma_start"):
    """Starts to copy elements between two memrefs; an element of a third tags the transfer."""

    values = Operands(ANY_TYPE)

    @property
    def transfer(self) -> Transfer:
        """The operands by role. Only the ranks of the memrefs say where each group ends."""
        source, rest = self._split_place("source", self.values)
        target, rest = self._split_place("target", rest)
        tag, striding = self._split_place("tag", rest[1:])
        return Transfer(source, target, rest[0], tag, striding)

    def _split_place(
        self, role: str, values: tuple[Value, ...]
    ) -> tuple[Endpoint, tuple[Value, ...]]:
        type = values[0].type if values else None
        if not isinstance(type, MemRefType) or len(values) <= type.rank:
            raise self.error(f"needs a {role} memref, with an index for each dimension")
        return Endpoint(values[0], values[1 : type.rank + 1]), values[type.rank + 1 :]

    @classmethod
    def parse(cls, p: OpParser, state: OperationState) -> None:
        uses: list[Use] = []
        memref_positions = []

        def read_place() -> None:
            memref_positions.append(len(uses))
            uses.extend([p.operand(), *p.listed("[]", p.operand)])

        read_place()
        p.expect(",")
        read_place()
        p.expect(",")
        uses.append(p.operand())
        p.expect(",")
        read_place()
        while p.accept(","):
            uses.append(p.operand())
        state.add_attrs(p.attr_dict())
        types: list[Type] = [INDEX] * len(uses)
        for separator, position in zip(":,,", memref_positions, strict=True):
            p.expect(separator)
            types[position] = p.type()
        state.operands["values"], state.types["values"] = uses, types

    def print(self, p: OpPrinter) -> str:
        def place(at: Endpoint) -> str:
            return f"{p.value(at.memref)}[{p.values(at.indices)}]"

        source, target, count, tag, striding = self.transfer
        parts = [place(source), place(target), p.value(count), place(tag), *map(p.value, striding)]
        attrs = p.attr_dict(self)
        types = p.types(at.memref.type for at in (source, target, tag))
        return f" {', '.join(parts)}{attrs} : {types}"

    def verify_signature(self) -> None:
        source, target, count, tag, striding = self.transfer
        if len(striding) not in (0, 2):
            raise self.error("takes after its tag nothing, or a stride and the elements per stride")
        for value in (*source.indices, *target.indices, count, *tag.indices, *striding):
            if value.type is not INDEX:
                raise self.error(f"needs indices and counts of type index, not {value.type}")


class DmaWait(MemRefAccess, name="memref.dma_wait"):
    """Waits for the transfer of `count` elements that this element of `memref` tags."""

    memref = Operand(RANKED_MEMREF)
    indices = Operands(INDEX)
    count = Operand(INDEX)

    syntax = "$memref `[` $indices `]` `,` $count attr-dict `:` type($memref)"
