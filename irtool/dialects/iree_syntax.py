"""What IREE's dialects share: types followed by their dynamic sizes, and tied results."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, Literal

from irtool.ir.attributes import StringAttr
from irtool.ir.constraints import RANKED_TENSOR
from irtool.ir.core import Operation, Region, Value
from irtool.ir.fields import Operand, Operands, OptionalAttr, Result
from irtool.ir.kinds import array_of, integer
from irtool.ir.symbols import VISIBILITIES, Symbol
from irtool.ir.traits import NoEffect
from irtool.ir.types import INDEX, DialectType, TensorType, Type
from irtool.syntax.ops.custom import NeedsGenericForm
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState, Use

UNTIED = -1
_TIES = array_of(integer(INDEX))


class DispatchTensor(DialectType, name="iree_tensor_ext.dispatch.tensor"):
    """How the code of a dispatch sees an operand or a result."""

    access: Literal["readonly", "readwrite", "writeonly"]
    tensor: Type

    syntax = "`<` $access `` `:` `` $tensor `>`"
    lenient = True


def dynamic_count(type: Type) -> int:
    type = type.tensor if isinstance(type, DispatchTensor) else type
    return type.shape.count(None) if isinstance(type, TensorType) else 0


def split_dims(types: Iterable[Type], dims: Iterable[Value]) -> Iterator[list[Value]]:
    """The dynamic sizes of each type, out of one list for all."""
    rest = iter(dims)
    return (list(islice(rest, dynamic_count(type))) for type in types)


def require_dims(op: Operation, types: Iterable[Type], dims: Sequence[Value]) -> None:
    if (count := sum(map(dynamic_count, types))) != len(dims):
        raise op.error(f"needs a value for each of {count} dynamic sizes, but has {len(dims)}")


def parse_dims(p: OpParser, type: Type) -> list[Use]:
    count = dynamic_count(type)
    dims = p.listed("{}", p.operand) if count else []
    if len(dims) != count:
        raise p.error(f"{type} needs a value for each dynamic size", p.pos - 1)
    return dims


def print_dims(p: OpPrinter, dims: Sequence[Value]) -> str:
    return f"{{{p.values(dims)}}}" if dims else ""


def parse_sized(p: OpParser, state: OperationState, field: str) -> None:
    """`type{%size, ...}`, as one more type of `field` and more values of `FIELD_dims`."""
    type, dims = p.type(), f"{field}_dims"
    state.types[field] = [*state.types.get(field, ()), type]
    state.operands[dims] = [*state.operands.get(dims, ()), *parse_dims(p, type)]


def print_sized(p: OpPrinter, values: Sequence[Value], dims: Sequence[Value]) -> str:
    types = [value.type for value in values]
    pairs = zip(types, split_dims(types, dims), strict=True)
    return ", ".join(p.type(type) + print_dims(p, own) for type, own in pairs)


class SizedSource(Operation):
    """Takes a `source` and its dynamic sizes, which `custom<source>()` spells."""

    source: Operand[Any]
    source_dims: Operands[Any]

    @classmethod
    def parse_source(cls, p: OpParser, state: OperationState) -> None:
        parse_sized(p, state, "source")

    def print_source(self, p: OpPrinter) -> str:
        return print_sized(p, [self.source], self.source_dims)

    def verify_signature(self) -> None:
        require_dims(self, [self.source.type], self.source_dims)


class SizedResult(Operation):
    """Takes the dynamic sizes of its `result`, which `custom<result>()` spells."""

    result: Result[Any]
    result_dims: Operands[Any]

    @classmethod
    def parse_result(cls, p: OpParser, state: OperationState) -> None:
        parse_sized(p, state, "result")

    def print_result(self, p: OpPrinter) -> str:
        return print_sized(p, [self.result], self.result_dims)

    def verify_signature(self) -> None:
        require_dims(self, [self.result.type], self.result_dims)


class KeepsTensor(SizedSource, NoEffect):
    """Its result has the contents of `source`."""

    source = Operand(RANKED_TENSOR)
    source_dims = Operands(INDEX)
    result = Result(RANKED_TENSOR, like="source")

    syntax = "$source `:` custom<source>() attr-dict-with-keyword"


class KeepsBits(SizedSource, SizedResult, NoEffect):
    """Its result has the bits of `source`, in row-major order."""

    source = Operand(RANKED_TENSOR)
    source_dims = Operands(INDEX)
    result_dims = Operands(INDEX)
    result = Result(RANKED_TENSOR)

    syntax = "$source `:` custom<source>() `->` custom<result>() attr-dict-with-keyword"


class Tied(Operation):
    """A result may be tied to an argument, whose storage it then takes over."""

    tied_operands = OptionalAttr(_TIES)

    def ties(self, count: int) -> Sequence[int]:
        """For each of the `count` results, the position of its argument, or `UNTIED`."""
        return self.tied_operands or [UNTIED] * count

    def require_ties(self, arguments: int, results: int) -> None:
        ties = self.ties(results)
        if len(ties) != results or not all(UNTIED <= tie < arguments for tie in ties):
            raise self.error("needs an argument or -1 for each result in 'tied_operands'")

    def require_spellable(self, arguments: Sequence[Value]) -> None:
        """A tie is spelled as a value, which means the first argument that has it."""
        if any(t != UNTIED and arguments.index(arguments[t]) != t for t in self.ties(0)):
            raise NeedsGenericForm


def parse_tied(p: OpParser, names: Sequence[int], types: Sequence[Type]) -> tuple[int, Type]:
    """`type`, `%argument` or `%argument as type`. `names` are the positions of the arguments."""
    if not p.at_operand():
        return UNTIED, p.type()
    name, known = p.tokens[p.operand().position], [p.tokens[each] for each in names]
    if name not in known[: len(types)]:
        raise p.error(f"{name} is not among the arguments", p.pos - 1)
    tie = known.index(name)
    return tie, p.type() if p.accept("as") else types[tie]


def print_tied(p: OpPrinter, type: Type, name: str, tied_type: Type) -> str:
    return name if type is tied_type else f"{name} as {p.type(type)}"


def set_ties(state: OperationState, ties: Sequence[int]) -> None:
    if ties:
        state.attrs["tied_operands"] = _TIES.encode(ties)


def one_or_listed(p: OpParser, read: Any) -> list[Any]:
    return p.listed("()", read) if p.peek() == "(" else [read()]


def parse_call_type(p: OpParser, state: OperationState, *, sized: bool) -> None:
    """`(types) -> results`, of the fields `arguments` and `returned`."""
    names = [use.position for use in state.operands["arguments"]]
    dims: tuple[list[Use], list[Use]] = [], []

    def with_dims(type: Type, side: int) -> Type:
        dims[side].extend(parse_dims(p, type) if sized else ())
        return type

    def result() -> tuple[int, Type]:
        tie, type = parse_tied(p, names, inputs)
        return tie, with_dims(type, 1)

    inputs = p.listed("()", lambda: with_dims(p.type(), 0))
    p.expect("->")
    results = one_or_listed(p, result)
    state.types.update(arguments=inputs, returned=[type for _, type in results])
    set_ties(state, [tie for tie, _ in results])
    if sized:
        state.operands.update(argument_dims=dims[0], result_dims=dims[1])


def print_call_type(
    p: OpPrinter,
    op: Tied,
    arguments: Sequence[Value],
    argument_dims: Sequence[Value] = (),
    result_dims: Sequence[Value] = (),
) -> str:
    inputs, types, results = print_sized(p, arguments, argument_dims), op.result_types, []
    for tie, type, dims in zip(
        op.ties(len(types)), types, split_dims(types, result_dims), strict=True
    ):
        if tie == UNTIED:
            text = p.type(type)
        else:
            text = print_tied(p, type, p.value(arguments[tie]), arguments[tie].type)
        results.append(text + print_dims(p, dims))
    listed = ", ".join(results)
    return f"({inputs}) -> {listed if len(results) == 1 else f'({listed})'}"


def parse_symbol(p: OpParser, state: OperationState, keyword: str = "") -> bool:
    """`private KEYWORD @name`. Returns whether the keyword is there."""
    if p.peek() in VISIBILITIES:
        state.attrs["sym_visibility"] = StringAttr(p.keyword())
    has_keyword = bool(keyword) and p.accept(keyword)
    state.attrs["sym_name"] = StringAttr(p.symbol())
    return has_keyword


def print_symbol(p: OpPrinter, op: Symbol, keyword: str = "", name: str = "") -> str:
    words = op.sym_visibility or "public", keyword, p.symbol(name or op.sym_name)
    return "".join(f" {word}" for word in words if word)


def parse_count(p: OpParser, state: OperationState, keyword: str) -> None:
    """An optional `KEYWORD(%workload: index) -> (index, index, index) {...}`, the field `count`."""
    if p.accept(keyword):
        arguments = p.listed("()", p.argument)
        if p.arrow_types() != [INDEX] * 3:
            raise state.error("needs to count workgroups in three dimensions")
        state.regions["count"] = [p.region(arguments)]


def print_count(p: OpPrinter, region: Region, keyword: str) -> str:
    if not region.blocks:
        return ""
    arguments = ", ".join(map(p.argument, region.entry.args))
    return f" {keyword}({arguments}) -> (index, index, index) {p.region(region, args=False)}"
