"""linalg.generic: the structured op that spells out its maps, its loops and its body."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import lru_cache

from irtool.dialects.linalg.attributes import ITERATOR_TYPE, ITERATORS, MAPS
from irtool.dialects.linalg.operand_syntax import parse_operands, print_operands
from irtool.dialects.linalg.structured import TENSOR_OR_MEMREF, Structured
from irtool.ir.attributes import ArrayAttr, Attribute, DictAttr, StringAttr
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.core import Block
from irtool.ir.fields import Attr, Operands, OptionalAttr
from irtool.ir.kinds import STRING
from irtool.syntax.ops.custom import CustomSyntax
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState

_LEADING_KEYS = ("doc", "indexing_maps", "iterator_types", "library_call")


class Generic(Structured, CustomSyntax, name="linalg.generic"):
    """Runs `body` at each point of a loop nest, on the elements that `indexing_maps` pick."""

    inputs = Operands(ANY_TYPE)
    inits = Operands(TENSOR_OR_MEMREF)
    indexing_maps = Attr(MAPS)
    iterator_types = Attr(ITERATORS)
    doc = OptionalAttr(STRING)
    library_call = OptionalAttr(STRING)

    prints_by_signature = True

    def argument_hints(self, block: Block) -> Sequence[str]:
        inits = len(self.inits)
        return ["in"] * (len(block.args) - inits) + ["out"] * inits

    @classmethod
    def parse(cls, p: OpParser, state: OperationState) -> None:
        start = p.pos
        leading = p.attribute() if p.at_attribute() else None
        if not isinstance(leading, DictAttr):
            p.pos = start
            raise p.expected("a dictionary with 'indexing_maps' and 'iterator_types'")
        try:
            state.attrs.update(_with_iterator_enums(leading))
        except ValueError as error:
            raise p.error(str(error), start) from None
        parse_operands(p, state)
        if p.accept("attrs"):
            p.expect("=")
            state.add_attrs(p.attr_dict())
        state.regions["body"] = (p.region(),)
        state.types["tensors"] = p.arrow_types()

    def print(self, p: OpPrinter) -> str:
        attrs = self.attrs
        leading = {key: attrs[key] for key in _LEADING_KEYS if key in attrs}
        leading["iterator_types"] = _as_strings(leading["iterator_types"])
        text = p.dictionary(leading) + print_operands(p, self)
        if len(attrs) > len(leading) + 1:
            text += f" attrs = {p.attr_dict(self, _LEADING_KEYS)}"
        return f"{text} {p.region(self.regions[0])}{p.arrow_types(self.result_types)}"


@lru_cache(maxsize=1024)
def _with_iterator_enums(leading: DictAttr) -> Mapping[str, Attribute]:
    """The custom syntax has strings where the op stores enums."""
    iterators = leading.entries.get("iterator_types")
    if not isinstance(iterators, ArrayAttr):
        raise ValueError("'linalg.generic' needs the array 'iterator_types'")
    enums = [ITERATOR_TYPE(i.value) if isinstance(i, StringAttr) else i for i in iterators.items]
    return {**leading.entries, "iterator_types": ArrayAttr(enums)}


@lru_cache(maxsize=1024)
def _as_strings(iterators: Attribute) -> Attribute:
    return ArrayAttr(map(StringAttr, ITERATORS.decode(iterators)))
