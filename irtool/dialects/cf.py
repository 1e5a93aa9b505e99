"""The cf dialect: branches between blocks."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import accumulate

from irtool.ir.attributes import Attribute, IntegerAttr
from irtool.ir.constraints import ANY_INTEGER, ANY_TYPE
from irtool.ir.core import Operation, Value
from irtool.ir.definition import SEGMENTS
from irtool.ir.elements import DenseElementsAttr
from irtool.ir.fields import Attr, Operand, Operands, OptionalAttr, Successor, Successors
from irtool.ir.kinds import I32_ARRAY, STRING, attribute_of
from irtool.ir.traits import Branch, Pure
from irtool.ir.types import I1, IntegerType, Type, VectorType
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState, Use
from irtool.syntax.versions import NEWEST


class Assert(Operation, name="cf.assert"):
    """Stops the program with `message` unless `condition` holds."""

    condition = Operand(I1)
    message = Attr(STRING, key="msg")

    syntax = "$condition `,` $message attr-dict"


class Br(Branch, Pure, name="cf.br"):
    """Jumps to `dest`."""

    dest_operands = Operands(ANY_TYPE)
    dest = Successor()

    syntax = "$dest (`(` $dest_operands^ `:` type($dest_operands) `)`)? attr-dict"

    def successor_operands(self, index: int) -> Sequence[Value]:
        return self.operands


class CondBr(Branch, Pure, name="cf.cond_br"):
    """Jumps to `true_dest` if `condition` holds, and else to `false_dest`."""

    condition = Operand(I1)
    true_operands = Operands(ANY_TYPE)
    false_operands = Operands(ANY_TYPE)
    branch_weights = OptionalAttr(I32_ARRAY)
    true_dest = Successor()
    false_dest = Successor()

    syntax = """
        $condition (`weights` `(` $branch_weights^ `)`)? `,`
        $true_dest (`(` $true_operands^ `:` type($true_operands) `)`)? `,`
        $false_dest (`(` $false_operands^ `:` type($false_operands) `)`)? attr-dict
    """

    def successor_operands(self, index: int) -> Sequence[Value]:
        return self.false_operands if index else self.true_operands

    def record_edge_sizes(self, sizes: Sequence[int]) -> None:
        self.set_attr(SEGMENTS, I32_ARRAY.encode([1, *sizes]))

    def verify_signature(self) -> None:
        weights = self.branch_weights
        if weights and (len(weights) != 2 or not any(weights)):
            raise self.error("needs two weights, one per successor, that are not both zero")


_INTEGER_ELEMENTS = attribute_of(
    "dense integers", DenseElementsAttr, lambda attr: isinstance(attr.type.element, IntegerType)
)


@lru_cache(maxsize=16)
def _starts(sizes: Attribute) -> Sequence[int]:
    return list(accumulate(I32_ARRAY.decode(sizes), initial=0))


def _parse_label(p: OpParser, type: IntegerType) -> Attribute:
    if type.width < 64:
        return IntegerAttr(p.integer(), type)
    start = p.pos
    label = p.attribute(type)
    if not isinstance(label, IntegerAttr) or label.type is not type:
        raise p.error("expected an integer", start)
    return label


def _label(case: IntegerAttr, p: OpPrinter) -> int:
    # MLIR 22 prints every label as unsigned, but reads none from 2^63 on.
    return case.unsigned if p.version < NEWEST and case.unsigned < 1 << 63 else case.value


def _parse_target(p: OpParser, state: OperationState) -> tuple[list[Use], list[Type]]:
    state.successors.append(p.successor())
    if not p.accept("("):
        return [], []
    uses = p.operands()
    p.expect(":")
    types = p.types()
    if len(uses) != len(types):
        raise p.error("expected one type for each value")
    p.expect(")")
    return uses, types


class HasCases(Operation):
    """The fields of a switch."""

    flag = Operand(ANY_INTEGER)
    default_operands = Operands(ANY_TYPE)
    case_operands = Operands(ANY_TYPE)
    case_values = OptionalAttr(_INTEGER_ELEMENTS)
    case_operand_segments = Attr(I32_ARRAY)
    default_dest = Successor()
    case_dests = Successors()

    @property
    def cases(self) -> Sequence[IntegerAttr]:
        """The value that selects each of `case_dests`."""
        elements = self.case_values.elements() if self.case_values else ()
        return [element for element in elements if isinstance(element, IntegerAttr)]

    def successor_operands(self, index: int) -> Sequence[Value]:
        if index == 0:
            return self.default_operands
        starts = _starts(self.attrs["case_operand_segments"])
        base = len(self.operands) - starts[-1]
        return self.operands[base + starts[index - 1] : base + starts[index]]

    @classmethod
    def parse_default(cls, p: OpParser, state: OperationState) -> None:
        state.operands["default_operands"], state.types["default_operands"] = _parse_target(
            p, state
        )

    @classmethod
    def parse_labelled(
        cls,
        p: OpParser,
        state: OperationState,
        label: Callable[[IntegerType], Attribute],
        *,
        has_cases: bool,
    ) -> None:
        [flag_type] = state.types["flag"]
        if not isinstance(flag_type, IntegerType):
            raise state.error(f"needs 'flag' to be an integer, but it is {flag_type}")
        values: list[Attribute] = []
        targets = []
        while p.accept(",") if values else has_cases:
            values.append(label(flag_type))
            p.expect(":")
            targets.append(_parse_target(p, state))
        state.operands["case_operands"] = [use for uses, _ in targets for use in uses]
        state.types["case_operands"] = [type for _, types in targets for type in types]
        state.attrs["case_operand_segments"] = I32_ARRAY.encode([len(uses) for uses, _ in targets])
        if values:
            vector = VectorType([len(values)], flag_type)
            state.attrs["case_values"] = DenseElementsAttr.of(vector, values)

    def target(self, p: OpPrinter, index: int) -> str:
        values = self.successor_operands(index)
        passed = f"({p.values_and_types(values)})" if values else ""
        return p.successor(self.successors[index]) + passed

    def verify_signature(self) -> None:
        values, sizes, count = self.case_values, self.case_operand_segments, len(self.case_dests)
        if (
            len(sizes) != count
            or min(sizes, default=0) < 0
            or sum(sizes) != len(self.case_operands)
        ):
            raise self.error("needs 'case_operand_segments' to count the operands of each case")
        if (values.type.size if values else 0) != count:
            raise self.error(f"needs as many case values as case blocks, which is {count}")
        if values and values.type.element is not self.flag.type:
            raise self.error(f"needs its case values to be of the flag's type, {self.flag.type}")


class Switch(HasCases, Branch, Pure, name="cf.switch"):
    """Jumps to the block of the first case that equals `flag`, or else to `default_dest`."""

    syntax = r"""
        $flag `:` type($flag) `,` `[` `\n` custom<cases>($case_values, $case_operand_segments) `]`
        attr-dict
    """

    def record_edge_sizes(self, sizes: Sequence[int]) -> None:
        self.set_attr(SEGMENTS, I32_ARRAY.encode([1, sizes[0], sum(sizes[1:])]))
        self.set_attr("case_operand_segments", I32_ARRAY.encode(sizes[1:]))

    @classmethod
    def parse_cases(cls, p: OpParser, state: OperationState) -> None:
        p.expect("default", ":")
        cls.parse_default(p, state)
        cls.parse_labelled(p, state, partial(_parse_label, p), has_cases=p.accept(","))

    def print_cases(self, p: OpPrinter) -> str:
        labels = ["default", *[_label(case, p) for case in self.cases]]
        lines = [f"  {label}: {self.target(p, index)}" for index, label in enumerate(labels)]
        return f",{p.newline}".join(lines) + (p.newline if self.case_values else "")
