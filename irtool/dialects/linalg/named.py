"""The bases of the structured ops whose name implies their body."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from types import new_class
from typing import Any, ClassVar, Self

from irtool.dialects.linalg.attributes import MAPS, TYPE_FN
from irtool.dialects.linalg.indexing import iterators_writing, scalar_types
from irtool.dialects.linalg.operand_syntax import parse_operands, print_operands
from irtool.dialects.linalg.structured import TENSOR_OR_MEMREF, Structured, Yield
from irtool.dialects.scalar_ops import Unsupported
from irtool.dialects.scalars import Scalars
from irtool.ir.attributes import Attribute
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.core import Region, Value
from irtool.ir.field_rules import check_layout, counted
from irtool.ir.fields import Operands, OptionalAttr
from irtool.ir.kinds import case_of
from irtool.syntax.ops.custom import CustomSyntax
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState

MAPS_MEMO = "linalg.memoized_indexing_maps"
"""Where mlir-opt keeps the maps that an op's name implies. Only the generic form shows it."""


class ImplicitBody(Structured, CustomSyntax):
    """Has one init. The parser and `build` make its body from `compute`."""

    prints_by_signature = True

    @classmethod
    def build(cls, **fields: Any) -> Self:
        return super().build(**{"body": Region(), **fields})

    def compute(self, body: Scalars) -> Value:
        """The new element of the init, from `body.args`."""
        raise NotImplementedError

    def check_arity(self) -> None:
        """Check what `compute` relies on."""
        if len(self.operands) != 2:
            raise self.error("needs one input and one init")

    def complete(self) -> None:
        if self.regions[0].blocks:
            return
        self.check_arity()
        body = Scalars(scalar_types(self.operand_types), self.origin)
        try:
            element = self.compute(body)
        except Unsupported as error:
            raise self.error(str(error)) from None
        if element.type is not (wanted := body.args[-1].type):
            raise self.error(f"computes {element.type}, but its init holds {wanted}")
        body.insert(Yield([element]))
        self.regions[0].append(body.block)


class Named(ImplicitBody):
    """Written `{attributes} ins(...) outs(...) -> types`."""

    inputs = Operands(ANY_TYPE)
    inits = Operands(TENSOR_OR_MEMREF)

    spelled: ClassVar[Collection[str]] = (MAPS_MEMO,)
    """The attributes that stay out of the dictionary."""

    @property
    def input_count(self) -> int:
        raise NotImplementedError

    @property
    def iterator_types(self) -> Sequence[str]:
        return iterators_writing(self.indexing_maps[-1])

    def check_arity(self) -> None:
        check_layout(self)
        if len(self.inputs) != self.input_count or len(self.inits) != 1:
            raise self.error(f"needs {counted(self.input_count, 'input')} and one init")

    def check_own_shapes(self) -> None:
        self.check_arity()

    @classmethod
    def parse(cls, p: OpParser, state: OperationState) -> None:
        parse_operands(p, state)
        state.add_attrs(p.attr_dict())
        state.types["tensors"] = p.arrow_types()

    def print(self, p: OpPrinter) -> str:
        text = p.attr_dict(self, self.spelled) + print_operands(p, self)
        return text + p.arrow_types(self.result_types)


class RemembersMaps(Named):
    def complete(self) -> None:
        super().complete()
        self.set_attr(MAPS_MEMO, MAPS.encode(self.indexing_maps))

    def verify_signature(self) -> None:
        # mlir-opt would follow a stale copy, and so give the op another meaning than we do.
        if self.attrs.get(MAPS_MEMO) not in (None, MAPS.encode(self.indexing_maps)):
            raise self.error(f"has maps in '{MAPS_MEMO}' that are not its own; remove them")


class Casting(Named):
    """Converts its inputs to the init's element type: as signed, unless `cast` says otherwise."""

    cast = OptionalAttr(case_of(TYPE_FN))

    @property
    def casts_unsigned(self) -> bool:
        return self.cast == "cast_unsigned"


def parse_maps(p: OpParser) -> Attribute | None:
    """An optional `indexing_maps = [...]`."""
    if not p.accept("indexing_maps"):
        return None
    p.expect("=")
    start = p.pos
    maps = p.attribute()
    if not MAPS.accepts(maps):
        raise p.error(f"'indexing_maps' must be {MAPS.summary}", start)
    return maps


def declare(name: str, base: type[Named], summary: str, **members: object) -> None:
    """Declare the op that a row of a table stands for."""
    namespace = {"__doc__": summary, "__module__": base.__module__, **members}
    class_name = name.title().replace("_", "")
    new_class(class_name, (base,), {"name": f"linalg.{name}"}, lambda ns: ns.update(namespace))
