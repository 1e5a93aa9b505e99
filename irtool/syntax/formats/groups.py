"""The pieces of an assembly format that hold other pieces."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.ir.attributes import UNIT
from irtool.ir.core import Operation
from irtool.ir.fields import Flag
from irtool.syntax.formats.elements import AttrValue, Element, Literal, RegionList, Whitespace
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState
from irtool.syntax.versions import NEWEST


class Chain(Element):
    def __init__(self, elements: Sequence[Element]) -> None:
        self.elements = elements
        self.prints_by_signature = all(element.prints_by_signature for element in elements)

    def parse(self, p: OpParser, state: OperationState) -> None:
        for element in self.elements:
            element.parse(p, state)

    def print(self, p: OpPrinter, op: Operation) -> str:
        return "".join([element.space + element.print(p, op) for element in self.elements])

    def is_present(self, op: Operation) -> bool:
        fields = (e for e in self.elements if not isinstance(e, Literal | Whitespace))
        return any(element.is_present(op) for element in fields)


class Custom(Element):
    prints_by_signature = False

    def __init__(self, op_class: type[Operation], name: str, spelled: Sequence[Element]) -> None:
        self._parse = getattr(op_class, f"parse_{name}")
        self._print = getattr(op_class, f"print_{name}")
        self._spelled = Chain(spelled)

    def parse(self, p: OpParser, state: OperationState) -> None:
        self._parse(p, state)

    def print(self, p: OpPrinter, op: Operation) -> str:
        return str(self._print(op, p))

    def is_present(self, op: Operation) -> bool:
        return self._spelled.is_present(op)


class Choice(Element):
    """Prints some of its `chains`."""

    def __init__(self, chains: Sequence[Chain]) -> None:
        self.chains = chains
        # Whether a region is empty is no part of an op's signature.
        self.prints_by_signature = all(
            element.prints_by_signature and not isinstance(element, RegionList)
            for chain in chains
            for element in chain.elements
        )

    def is_present(self, op: Operation) -> bool:
        return any(chain.is_present(op) for chain in self.chains)


class Newer(Choice):
    """A clause that only the newest version of MLIR has."""

    def parse(self, p: OpParser, state: OperationState) -> None:
        start = p.pos
        self.chains[0].parse(p, state)
        if p.pos > start:
            p.evidence.needs(NEWEST)

    def print(self, p: OpPrinter, op: Operation) -> str:
        return self.chains[0].print(p, op)


class OptionalGroup(Choice):
    def __init__(self, then: Chain, otherwise: Chain, anchor: Element) -> None:
        super().__init__([then, otherwise])
        self._first = next(e for e in then.elements if not isinstance(e, Whitespace))
        self._anchor = anchor
        self._when_absent, self._when_present = (
            (otherwise, then) if anchor in then.elements else (then, otherwise)
        )
        if type(self._first).comes_next is Element.comes_next:
            raise ValueError("an optional group must start with a literal, a field or a type")
        if type(anchor).is_present is Element.is_present:
            raise ValueError("the anchor of an optional group must spell a field")
        if isinstance(anchor, AttrValue):
            anchor.must_come = True

    def parse(self, p: OpParser, state: OperationState) -> None:
        self.chains[not self._first.comes_next(p)].parse(p, state)

    def print(self, p: OpPrinter, op: Operation) -> str:
        chain = self._when_present if self._anchor.is_present(op) else self._when_absent
        return chain.print(p, op) if chain.elements else ""


class Clauses(Choice):
    """An `oilist`. Each chain starts with its keyword."""

    def __init__(self, chains: Sequence[Chain]) -> None:
        super().__init__(chains)
        for chain in chains:
            fields = [e for e in chain.elements if not isinstance(e, Literal | Whitespace)]
            if not fields or any(type(e).is_present is Element.is_present for e in fields):
                raise ValueError("a clause of an oilist holds literals, and fields or their types")
            if len(fields) == 1 and isinstance(fields[0], AttrValue):
                fields[0].must_come = True

    def parse(self, p: OpParser, state: OperationState) -> None:
        seen = []
        while chain := next((c for c in self.chains if c.elements[0].comes_next(p)), None):
            if chain in seen:
                raise p.error(f"the clause '{p.peek()}' is given twice")
            seen.append(chain)
            chain.parse(p, state)

    def print(self, p: OpPrinter, op: Operation) -> str:
        return "".join([chain.print(p, op) for chain in self.chains if chain.is_present(op)])


class Struct(Element):
    """`key = value, ...`, without the attributes that are absent or at their default.

    A flag is its key alone.
    """

    def __init__(self, values: Sequence[AttrValue]) -> None:
        self._values = {value.field.key: value for value in values}
        self._flags = {value.field.key for value in values if isinstance(value.field, Flag)}
        self._required = [value.field.key for value in values if value.field.required]
        for value in values:
            value.must_come = True

    def parse(self, p: OpParser, state: OperationState) -> None:
        seen = set()
        more = bool(self._required) or self.comes_next(p)
        while more:
            key = p.keyword(self._values)
            seen.add(key)
            if key in self._flags:
                state.add_attrs({key: UNIT})
            else:
                p.expect("=")
                self._values[key].parse(p, state)
            # Any other comma belongs to what follows the struct.
            more = p.peek() == "," and p.peek(1) in self._values and p.accept(",")
        for key in self._required:
            if key not in seen:
                raise p.expected(f"', {key} = ...'")

    def print(self, p: OpPrinter, op: Operation) -> str:
        present = [(key, value) for key, value in self._values.items() if value.is_present(op)]
        return ", ".join(
            [
                key if key in self._flags else f"{key} = {value.print(p, op)}"
                for key, value in present
            ]
        )

    def comes_next(self, p: OpParser) -> bool:
        return p.peek() in self._values and (p.peek(1) == "=" or p.peek() in self._flags)

    def is_present(self, op: Operation) -> bool:
        return any(value.is_present(op) for value in self._values.values())
