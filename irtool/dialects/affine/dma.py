"""Transfers between memrefs that run in the background."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from irtool.dialects.affine.maps import parse_inline, print_access
from irtool.dialects.affine.validity import Role, RoleCheck, UsesRoles
from irtool.ir.affine import AffineMap
from irtool.ir.attributes import AffineMapAttr
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.core import Value
from irtool.ir.field_rules import counted
from irtool.ir.fields import Operands
from irtool.ir.kinds import AFFINE_MAP
from irtool.ir.traits import require_types
from irtool.ir.types import INDEX, MemRefType, Type
from irtool.syntax.ops.custom import CustomSyntax
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState, Use


class Address(NamedTuple):
    memref: Value
    map: AffineMap
    indices: Sequence[Value]


class Dma(UsesRoles, CustomSyntax):
    """`%a[%i], %b[%j], %count : types`. The operands are each memref and its indices, then counts.

    As in MLIR, the maps are plain attributes, not properties.
    """

    arguments = Operands(ANY_TYPE)

    map_keys: ClassVar[Sequence[str]]
    allowed_counts: ClassVar[Sequence[int]]

    @property
    def addresses(self) -> list[Address]:
        addresses, start = [], 0
        for key in self.map_keys:
            map = AFFINE_MAP.decode(self.attrs[key])
            end = start + 1 + map.dims + map.symbols
            addresses.append(Address(self.operands[start], map, self.operands[start + 1 : end]))
            start = end
        return addresses

    @property
    def counts(self) -> Sequence[Value]:
        """The number of elements, then any stride and the elements per stride."""
        return self.operands[self._address_operands() :]

    def _address_operands(self) -> int:
        maps = [AFFINE_MAP.decode(self.attrs[key]) for key in self.map_keys]
        return sum(1 + map.dims + map.symbols for map in maps)

    @classmethod
    def parse(cls, p: OpParser, state: OperationState) -> None:
        addresses: list[list[Use]] = []
        for key in cls.map_keys:
            memref = p.operand()
            map, indices = parse_inline(p)
            state.attrs[key] = AffineMapAttr(map)
            addresses.append([memref, *indices])
            p.expect(",")
        counts = [p.operand()]
        if cls is DmaStart and p.accept(","):
            counts += p.operands()
        p.expect(":")
        memref_types = p.types()
        if len(memref_types) != len(addresses):
            raise state.error(f"needs {counted(len(addresses), 'type')}, one per memref")
        types: list[Type] = []
        for type, uses in zip(memref_types, addresses, strict=True):
            types += [type, *[INDEX] * (len(uses) - 1)]
        state.operands["arguments"] = [use for uses in (*addresses, counts) for use in uses]
        state.types["arguments"] = types + [INDEX] * len(counts)

    def print(self, p: OpPrinter) -> str:
        addresses = self.addresses
        text = ", ".join(print_access(p, *address) for address in addresses)
        types = p.types(address.memref.type for address in addresses)
        return f" {text}, {p.values(self.counts)} : {types}"

    def verify_signature(self) -> None:
        for key in self.map_keys:
            if not isinstance(self.attrs.get(key), AffineMapAttr):
                raise self.error(f"needs the attribute '{key}', an affine map")
        if len(self.operands) - self._address_operands() not in self.allowed_counts:
            allowed = " or ".join(map(str, self.allowed_counts))
            raise self.error(f"needs its memrefs, their indices, and {allowed} more operands")
        for memref, _, _ in self.addresses:
            if not isinstance(memref.type, MemRefType):
                raise self.error(f"needs ranked memrefs, but is given {memref.type}")
        require_types(self, "its counts", [v.type for v in self.counts], [INDEX] * len(self.counts))

    def verify_roles(self, check: RoleCheck) -> None:
        for address in self.addresses:
            check.require(self, address.indices, Role.DIMENSION)


class DmaStart(Dma, name="affine.dma_start"):
    """Starts to copy from the first memref to the second; the third is the transfer's tag."""

    map_keys = ("src_map", "dst_map", "tag_map")
    allowed_counts = (1, 3)


class DmaWait(Dma, name="affine.dma_wait"):
    """Waits until the transfer with this tag has ended."""

    map_keys = ("tag_map",)
    allowed_counts = (1,)
