"""The parallel loop nest."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from typing import TypeVar

from irtool.dialects.affine.maps import parse_inline, print_inline, read_inline, require_inputs
from irtool.dialects.affine.validity import AffineLoop, RoleCheck, UsesRoles
from irtool.dialects.atomic_kinds import ATOMIC_KIND
from irtool.ir.affine import AffineExpr, AffineMap, Constant, Dim, Symbol
from irtool.ir.attributes import AffineMapAttr, IntegerAttr
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.core import Value
from irtool.ir.elements import DenseElementsAttr
from irtool.ir.field_rules import counted
from irtool.ir.fields import Attr, Body, Operands, Results
from irtool.ir.interfaces import AffineBound, CounterBounds
from irtool.ir.kinds import AFFINE_MAP, Kind, array_of, integer
from irtool.ir.traits import AllocationScope, RecursiveEffects, require_types
from irtool.ir.types import I32, INDEX, FloatType, IntegerType, TensorType, Type
from irtool.syntax.ops.custom import CustomSyntax
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState, Use
from irtool.syntax.scanner import END

T = TypeVar("T")

_REDUCTIONS = array_of(ATOMIC_KIND)
_STEPS = array_of(integer())
_GROUP_SIZES: Kind[Sequence[int]] = Kind(
    "dense i32 elements",
    lambda attr: isinstance(attr, DenseElementsAttr) and attr.type.element is I32,
    lambda attr: [size.value for size in attr.elements()],
    lambda sizes: DenseElementsAttr.of(
        TensorType([len(sizes)], I32), [IntegerAttr(size, I32) for size in sizes]
    ),
)


class Parallel(
    AffineLoop, RecursiveEffects, AllocationScope, UsesRoles, CustomSyntax, name="affine.parallel"
):
    """A nest of loops whose iterations run in any order; `reductions` combine what they yield.

    Each loop takes a group of results from each map: it counts from the greatest of its lower
    bounds to below the least of its upper ones.
    """

    inputs = Operands(INDEX)
    lower_map = Attr(AFFINE_MAP, key="lowerBoundsMap")
    lower_groups = Attr(_GROUP_SIZES, key="lowerBoundsGroups")
    upper_map = Attr(AFFINE_MAP, key="upperBoundsMap")
    upper_groups = Attr(_GROUP_SIZES, key="upperBoundsGroups")
    steps = Attr(_STEPS)
    reductions = Attr(_REDUCTIONS)
    reduced = Results(ANY_TYPE)
    body = Body("one", terminator="affine.yield", implicit=True)

    @property
    def induction_vars(self) -> Sequence[Value]:
        return self.body.entry.args

    @property
    def lower_inputs(self) -> Sequence[Value]:
        return self.operands[: self.lower_map.dims + self.lower_map.symbols]

    @property
    def upper_inputs(self) -> Sequence[Value]:
        return self.operands[self.lower_map.dims + self.lower_map.symbols :]

    @property
    def lower_bounds(self) -> list[Sequence[AffineExpr]]:
        """For each loop, expressions over `lower_inputs`."""
        return _grouped(self.lower_map.results, self.lower_groups)

    @property
    def upper_bounds(self) -> list[Sequence[AffineExpr]]:
        """For each loop, expressions over `upper_inputs`."""
        return _grouped(self.upper_map.results, self.upper_groups)

    @property
    def bounds(self) -> Sequence[CounterBounds]:
        def over(
            map: AffineMap, group: Sequence[AffineExpr], inputs: Sequence[Value]
        ) -> AffineBound:
            return AffineBound(AffineMap(map.dims, map.symbols, group), inputs)

        lower = [over(self.lower_map, group, self.lower_inputs) for group in self.lower_bounds]
        upper = [over(self.upper_map, group, self.upper_inputs) for group in self.upper_bounds]
        return list(map(CounterBounds, lower, upper, self.steps))

    @classmethod
    def parse(cls, p: OpParser, state: OperationState) -> None:
        arguments = p.listed("()", lambda: p.argument(INDEX))
        p.expect("=")
        lower = _parse_bounds(p, state, "lower", "max")
        p.expect("to")
        state.operands["inputs"] = lower + _parse_bounds(p, state, "upper", "min")
        steps = _parse_steps(p) if p.accept("step") else [1] * len(arguments)
        reductions = []
        if p.accept("reduce"):
            p.expect("(")
            reductions = p.separated(lambda: _parse_reduction(p))
            p.expect(")")
        state.attrs.update(steps=_STEPS.encode(steps), reductions=_REDUCTIONS.encode(reductions))
        state.types["reduced"] = p.arrow_types()
        state.regions["body"] = [p.region(arguments)]
        state.add_attrs(p.attr_dict())

    def print(self, p: OpPrinter) -> str:
        lower = _grouped(print_inline(p, self.lower_map, self.lower_inputs), self.lower_groups)
        upper = _grouped(print_inline(p, self.upper_map, self.upper_inputs), self.upper_groups)
        text = f" ({p.values(self.induction_vars)})"
        text += f" = ({_print_bounds('max', lower)}) to ({_print_bounds('min', upper)})"
        if any(step != 1 for step in self.steps):
            text += " step " + p.mixed(self.steps, "()")
        if self.results:
            kinds = ", ".join(f'"{kind}"' for kind in self.reductions)
            text += f" reduce ({kinds}) -> ({p.types(self.result_types)})"
        text += " " + p.region(self.body, args=False, terminator=bool(self.results))
        return text + p.attr_dict(self, self.definition.property_keys)

    def verify_signature(self) -> None:
        self._verify_bounds("lower", self.lower_map, self.lower_inputs)
        self._verify_bounds("upper", self.upper_map, self.upper_inputs)
        if len(self.reductions) != len(self.results):
            raise self.error("needs one reduction for each result")
        for kind, type in zip(self.reductions, self.result_types, strict=True):
            if not _can_reduce(kind, type):
                raise self.error(f"cannot reduce {type} with '{kind}'")

    def _verify_bounds(self, side: str, map: AffineMap, inputs: Sequence[Value]) -> None:
        require_inputs(self, f"its {side} bounds", map, inputs)
        groups = self.attrs[f"{side}BoundsGroups"]
        assert isinstance(groups, DenseElementsAttr)
        if groups.type.size != len(self.steps):
            raise self.error(f"needs {counted(len(self.steps), f'{side} bound')}, one per step")
        sizes = _GROUP_SIZES.decode(groups)
        if any(size < 1 for size in sizes) or sum(sizes) != len(map.results):
            raise self.error(f"needs its {side} bounds divided among its loops, at least one each")

    def verify(self) -> None:
        wanted = [INDEX] * len(self.steps)
        require_types(self, "its body's arguments", self.body.entry.arg_types, wanted)

    def verify_roles(self, check: RoleCheck) -> None:
        check.require_inputs(self, self.lower_map, self.lower_inputs)
        check.require_inputs(self, self.upper_map, self.upper_inputs)


def _can_reduce(kind: str, type: Type) -> bool:
    match kind:
        case "addf" | "mulf" | "maximumf" | "minimumf":
            return isinstance(type, FloatType)
        case "addi" | "muli" | "andi" | "ori":
            return isinstance(type, IntegerType)
        case "maxs" | "mins" | "maxu" | "minu":
            return isinstance(type, IntegerType) and type.sign == kind[-1]
    return kind == "assign"


def _grouped(items: Sequence[T], sizes: Sequence[int]) -> list[Sequence[T]]:
    return [items[start:end] for start, end in pairwise(accumulate(sizes, initial=0))]


def _print_bounds(keyword: str, groups: Sequence[Sequence[str]]) -> str:
    return ", ".join(
        group[0] if len(group) == 1 else f"{keyword}({', '.join(group)})" for group in groups
    )


def _parse_bounds(p: OpParser, state: OperationState, side: str, keyword: str) -> list[Use]:
    """Read `(%i, max(0, %j))` as one map over the operands returned, and its groups."""
    groups = p.listed("()", lambda: _parse_group(p, keyword))
    dims: dict[str, tuple[AffineExpr, Use]] = {}
    symbols: dict[str, tuple[AffineExpr, Use]] = {}

    def share(
        known: dict[str, tuple[AffineExpr, Use]], make: Callable[[int], AffineExpr], use: Use
    ) -> AffineExpr:
        name = p.tokens[use.position].removesuffix("#0")
        return known.setdefault(name, (make(len(known)), use))[0]

    results = []
    for map, uses in groups:
        new_dims = [share(dims, Dim, use) for use in uses[: map.dims]]
        new_symbols = [share(symbols, Symbol, use) for use in uses[map.dims :]]
        results += [expr.substitute(new_dims, new_symbols) for expr in map.results]
    state.attrs[f"{side}BoundsMap"] = AffineMapAttr(AffineMap(len(dims), len(symbols), results))
    state.attrs[f"{side}BoundsGroups"] = _GROUP_SIZES.encode([len(m.results) for m, _ in groups])
    return [use for _, use in (*dims.values(), *symbols.values())]


def _parse_group(p: OpParser, keyword: str) -> tuple[AffineMap, list[Use]]:
    if p.accept(keyword):
        return parse_inline(p, "(")
    start = p.pos
    while p.peek() not in (",", ")", "{", "}", END):
        if p.peek() == "(":
            p.skip_brackets()
        else:
            p.pos += 1
    if p.pos == start:
        raise p.expected("a bound")
    return read_inline(p, start, p.pos)


def _parse_steps(p: OpParser) -> list[int]:
    start = p.pos
    map, _ = parse_inline(p, "(")
    steps = [expr.value for expr in map.results if isinstance(expr, Constant)]
    if len(steps) != len(map.results):
        raise p.error("expected steps that are constants", start)
    return steps


def _parse_reduction(p: OpParser) -> str:
    if p.peek()[:1] != '"':
        raise p.expected('a reduction in quotes, such as "addf"')
    return p.keyword(ATOMIC_KIND.keywords)
