"""Sequential loops and conditions."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.dialects.affine.maps import parse_inputs, print_inputs, require_inputs
from irtool.dialects.affine.validity import AffineLoop, RoleCheck, UsesRoles
from irtool.ir.affine import AffineMap, Constant, IntegerSet, Symbol
from irtool.ir.attributes import AffineMapAttr, IntegerAttr, IntegerSetAttr
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.core import Block, Region, Value
from irtool.ir.fields import Attr, Body, Operands, Results
from irtool.ir.interfaces import AffineBound, CounterBounds, CountingLoop, RegionBranch, ReturnLike
from irtool.ir.kinds import AFFINE_MAP, Kind, integer
from irtool.ir.traits import AllocationScope, Pure, RecursiveEffects, Terminator, require_types
from irtool.ir.types import INDEX
from irtool.ir.unknown import ForeignOp
from irtool.syntax.ops.custom import CustomSyntax
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import Argument, OperationState, Use

_INTEGER_SET: Kind[IntegerSet] = Kind(
    "an affine set", lambda a: isinstance(a, IntegerSetAttr), lambda a: a.value, IntegerSetAttr
)
_ONE_SYMBOL = AffineMap(0, 1, [Symbol(0)])


class Yield(Terminator, ReturnLike, Pure, name="affine.yield"):
    """Ends the body of an affine loop or condition, and hands it `values`."""

    values = Operands(ANY_TYPE)

    syntax = "attr-dict ($values^ `:` type($values))?"
    parents = ("affine.for", "affine.if", "affine.parallel")

    def verify(self) -> None:
        parent = self.parent_op
        if parent is not None and not isinstance(parent, ForeignOp):
            require_types(self, "its operands", self.operand_types, parent.result_types)


class For(
    CountingLoop,
    AffineLoop,
    RecursiveEffects,
    AllocationScope,
    UsesRoles,
    CustomSyntax,
    name="affine.for",
):
    """Counts from the greatest result of `lower_map` to below the least of `upper_map`."""

    lower_inputs = Operands(INDEX)
    upper_inputs = Operands(INDEX)
    inits = Operands(ANY_TYPE)
    lower_map = Attr(AFFINE_MAP, key="lowerBoundMap")
    upper_map = Attr(AFFINE_MAP, key="upperBoundMap")
    step = Attr(integer(INDEX, minimum=0))
    finals = Results(ANY_TYPE, like="inits")
    body = Body("one", terminator="affine.yield", implicit=True)

    @property
    def bounds(self) -> Sequence[CounterBounds]:
        lower = AffineBound(self.lower_map, self.lower_inputs)
        return [CounterBounds(lower, AffineBound(self.upper_map, self.upper_inputs), self.step)]

    @classmethod
    def parse(cls, p: OpParser, state: OperationState) -> None:
        arguments = [p.argument(INDEX)]
        p.expect("=")
        lower, state.operands["lower_inputs"] = _parse_bound(p, "max")
        p.expect("to")
        upper, state.operands["upper_inputs"] = _parse_bound(p, "min")
        step = _parse_step(p) if p.accept("step") else 1
        state.attrs.update(
            lowerBoundMap=AffineMapAttr(lower),
            upperBoundMap=AffineMapAttr(upper),
            step=IntegerAttr(step, INDEX),
        )
        types = []
        if p.accept("iter_args"):
            names, state.operands["inits"] = p.assignments()
            p.expect("->")
            types = p.result_types()
            if len(names) != len(types):
                raise state.error("needs one result type for each of its iter_args")
            arguments += map(Argument, names, types)
        state.types.update(inits=types, finals=types)
        state.regions["body"] = [p.region(arguments)]
        state.add_attrs(p.attr_dict())

    def print(self, p: OpPrinter) -> str:
        lower = _print_bound(p, "max", self.lower_map, self.lower_inputs)
        upper = _print_bound(p, "min", self.upper_map, self.upper_inputs)
        text = f" {p.values(self.induction_vars)} = {lower} to {upper}"
        if self.step != 1:
            text += f" step {self.step}"
        if self.results:
            carried = p.assignments(self.iter_args, self.inits)
            text += f" iter_args{carried} -> ({p.types(self.result_types)})"
        text += " " + p.region(self.body, args=False, terminator=bool(self.results))
        return text + p.attr_dict(self, self.definition.property_keys)

    def verify_signature(self) -> None:
        require_inputs(self, "its lower bound", self.lower_map, self.lower_inputs)
        require_inputs(self, "its upper bound", self.upper_map, self.upper_inputs)
        if not (self.lower_map.results and self.upper_map.results):
            raise self.error("needs a result in the map of each bound")

    def verify(self) -> None:
        wanted = (INDEX, *self.result_types)
        require_types(self, "its body's arguments", self.body.entry.arg_types, wanted)

    def verify_roles(self, check: RoleCheck) -> None:
        check.require_inputs(self, self.lower_map, self.lower_inputs)
        check.require_inputs(self, self.upper_map, self.upper_inputs)


def _parse_bound(p: OpParser, keyword: str) -> tuple[AffineMap, list[Use]]:
    has_keyword = p.accept(keyword)
    if p.at_operand():
        return _ONE_SYMBOL, [p.operand()]
    start = p.pos
    attr = p.attribute(INDEX) if p.at_attribute() else None
    if isinstance(attr, IntegerAttr):
        return AffineMap(0, 0, [Constant(attr.signed)]), []
    if not isinstance(attr, AffineMapAttr):
        p.pos = start
        raise p.expected("a bound: an integer, a value or an affine map")
    if len(attr.value.results) > 1 and not has_keyword:
        raise p.error(f"a bound with several results needs '{keyword}' before it", start)
    return attr.value, parse_inputs(p, attr.value)


def _parse_step(p: OpParser) -> int:
    start = p.pos
    step = p.attribute(INDEX)
    if not isinstance(step, IntegerAttr) or step.signed < 0:
        raise p.error("expected a step that is an integer and not negative", start)
    return step.signed


def _print_bound(p: OpPrinter, keyword: str, map: AffineMap, inputs: Sequence[Value]) -> str:
    if map is _ONE_SYMBOL:
        return p.value(inputs[0])
    match map.results:
        case [Constant(value)] if not inputs:
            return str(value)
    prefix = f"{keyword} " if len(map.results) > 1 else ""
    return prefix + p.attribute(AffineMapAttr(map)) + print_inputs(p, map, inputs)


class If(RegionBranch, RecursiveEffects, UsesRoles, CustomSyntax, name="affine.if"):
    """Runs `then_region` if `inputs` lie in the set `condition`, and otherwise `else_region`."""

    condition = Attr(_INTEGER_SET)
    inputs = Operands(INDEX)
    outputs = Results(ANY_TYPE)
    then_region = Body("one", terminator="affine.yield", implicit=True)
    else_region = Body("optional", terminator="affine.yield", implicit=True)

    runs = "one of"

    @classmethod
    def parse(cls, p: OpParser, state: OperationState) -> None:
        start = p.pos
        condition = p.attribute(typed=False)
        if not isinstance(condition, IntegerSetAttr):
            raise p.error("expected an affine set", start)
        state.attrs["condition"] = condition
        state.operands["inputs"] = parse_inputs(p, condition.value)
        state.types["outputs"] = p.arrow_types()
        state.regions["then_region"] = [p.region()]
        if p.accept("else"):
            otherwise = p.region()
            state.regions["else_region"] = [otherwise if otherwise.blocks else Region([Block()])]
        state.add_attrs(p.attr_dict())

    def print(self, p: OpPrinter) -> str:
        text = " " + p.attribute(self.attrs["condition"])
        text += print_inputs(p, self.condition, self.operands) + p.arrow_types(self.result_types)
        text += " " + p.region(self.then_region, terminator=bool(self.results))
        if self.else_region.blocks:
            text += " else " + p.region(self.else_region, terminator=bool(self.results))
        return text + p.attr_dict(self, self.definition.property_keys)

    def verify_signature(self) -> None:
        require_inputs(self, "its condition", self.condition, self.operands)

    def verify(self) -> None:
        if any(block.args for region in self.regions for block in region.blocks):
            raise self.error("takes no block arguments")
        if self.results and not self.else_region.blocks:
            raise self.error("has results, so it needs an 'else' region")

    def verify_roles(self, check: RoleCheck) -> None:
        check.require_inputs(self, self.condition, self.operands)
