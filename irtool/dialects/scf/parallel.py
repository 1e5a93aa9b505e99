"""Loops whose iterations may run in any order, or at once."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Self

from irtool.dialects.scf.yielding import require_arguments, typed_arguments
from irtool.ir.attributes import UNIT, OpaqueAttr
from irtool.ir.constraints import ANY_TYPE, RANKED_TENSOR
from irtool.ir.core import Block, Operation, Region, Value
from irtool.ir.effects import ComputesEffects, Effect
from irtool.ir.field_rules import counted
from irtool.ir.fields import (
    Bodies,
    Body,
    Flag,
    MixedIndices,
    Operand,
    Operands,
    OptionalAttr,
    Results,
)
from irtool.ir.interfaces import CounterBounds, LoopLike, ParallelUpdate, RegionBranch
from irtool.ir.kinds import array_of, attribute_of
from irtool.ir.traits import (
    AllocationScope,
    GraphRegions,
    NoTerminator,
    Pure,
    RecursiveEffects,
    Terminator,
    constant_int,
    require_types,
)
from irtool.ir.types import INDEX
from irtool.ir.unknown import ForeignOp
from irtool.syntax.ops.custom import CustomSyntax
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import Argument, OperationState

_RANGE_FIELDS = {"=": "lower_bounds", "to": "upper_bounds", "step": "steps"}


def _parse_counters(p: OpParser) -> list[Argument]:
    return p.listed("()", lambda: p.argument(INDEX))


def _require_rank(op: Operation, *lists: Sequence[object]) -> None:
    if len(set(map(len, lists))) > 1:
        raise op.error("needs equally many lower bounds, upper bounds and steps")


class Parallel(LoopLike, RecursiveEffects, AllocationScope, CustomSyntax, name="scf.parallel"):
    """Runs `body` for each point of a grid, and reduces what it gives, starting from `inits`."""

    lower_bounds = Operands(INDEX)
    upper_bounds = Operands(INDEX)
    steps = Operands(INDEX)
    inits = Operands(ANY_TYPE)
    unsigned = Flag(key="unsignedCmp")
    outputs = Results(ANY_TYPE, like="inits")
    body = Body("one", terminator="scf.reduce", implicit=True)

    @property
    def induction_vars(self) -> Sequence[Value]:
        return self.body.entry.args

    @property
    def bounds(self) -> Sequence[CounterBounds]:
        ranges = zip(self.lower_bounds, self.upper_bounds, self.steps, strict=True)
        return [CounterBounds(*each, self.unsigned) for each in ranges]

    @classmethod
    def parse(cls, p: OpParser, state: OperationState) -> None:
        if p.accept("unsigned"):
            state.attrs["unsignedCmp"] = UNIT
        counters = _parse_counters(p)
        for keyword, field in _RANGE_FIELDS.items():
            p.expect(keyword)
            state.operands[field] = p.listed("()", p.operand)
        if p.accept("init"):
            state.operands["inits"] = p.listed("()", p.operand)
        state.types["inits"] = p.arrow_types()
        state.regions["body"] = [p.region(counters)]
        state.add_attrs(p.attr_dict())

    def print(self, p: OpPrinter) -> str:
        inits = f" init ({p.values(self.inits)})" if self.inits else ""
        return (
            f"{' unsigned' if self.unsigned else ''}"
            f" ({p.values(self.induction_vars)}) = ({p.values(self.lower_bounds)})"
            f" to ({p.values(self.upper_bounds)}) step ({p.values(self.steps)})"
            f"{inits}{p.arrow_types(self.result_types)}"
            f" {p.region(self.body, args=False)}{p.attr_dict(self, ['unsignedCmp'])}"
        )

    def verify_signature(self) -> None:
        _require_rank(self, self.lower_bounds, self.upper_bounds, self.steps)
        if not self.steps:
            raise self.error("needs at least one dimension")

    def verify(self) -> None:
        if any(step is not None and step <= 0 for step in map(constant_int, self.steps)):
            raise self.error("needs its steps to be positive")
        require_arguments(self, self.body, [INDEX] * len(self.steps))
        reduced = self.body.entry.terminator.operand_types
        require_types(self, "the values that it reduces", reduced, self.result_types)


class Reduce(Terminator, RecursiveEffects, name="scf.reduce"):
    """Ends an iteration; each region says how to combine one of `values` with the others'."""

    values = Operands(ANY_TYPE)
    reductions = Bodies("one", terminator="scf.reduce.return")

    syntax = "(`(` $values^ `:` type($values) `)`)? $reductions attr-dict"
    parents = ("scf.parallel",)

    def verify_signature(self) -> None:
        if len(self.regions) != len(self.operands):
            raise self.error(f"needs {counted(len(self.operands), 'region')}, one for each value")

    def verify(self) -> None:
        for type, region in zip(self.operand_types, self.regions, strict=True):
            require_arguments(self, region, [type, type])
            end = region.entry.terminator
            require_types(end, "its operands", end.operand_types, [type])


class ReduceReturn(Terminator, Pure, name="scf.reduce.return"):
    """Ends a reduction, with `value` as the combination of its two arguments."""

    value = Operand(ANY_TYPE)

    syntax = "$value attr-dict `:` type($value)"
    parents = ("scf.reduce",)


class Forall(LoopLike, RecursiveEffects, AllocationScope, CustomSyntax, name="scf.forall"):
    """Runs `body` as a thread for each point of a grid; together they update `shared_outs`."""

    lower_bounds = MixedIndices(key="staticLowerBound")
    upper_bounds = MixedIndices(key="staticUpperBound")
    steps = MixedIndices(key="staticStep")
    shared_outs = Operands(RANKED_TENSOR)
    mapping = OptionalAttr(array_of(attribute_of("a device mapping", OpaqueAttr)))
    outputs = Results(ANY_TYPE, like="shared_outs")
    body = Body("one", terminator="scf.forall.in_parallel", implicit=True)

    @property
    def rank(self) -> int:
        return len(self.steps)

    @property
    def is_normalized(self) -> bool:
        """Whether every dimension counts from 0 by 1."""
        return all(constant_int(bound) == 0 for bound in self.lower_bounds) and all(
            constant_int(step) == 1 for step in self.steps
        )

    @property
    def induction_vars(self) -> Sequence[Value]:
        return self.body.entry.args[: self.rank]

    @property
    def bounds(self) -> Sequence[CounterBounds]:
        return list(map(CounterBounds, self.lower_bounds, self.upper_bounds, self.steps))

    @property
    def initial_values(self) -> Sequence[Value]:
        return self.shared_outs

    @property
    def iter_args(self) -> Sequence[Value]:
        return self.body.entry.args[self.rank :]

    @property
    def in_parallel(self) -> InParallel:
        end = self.body.entry.terminator
        assert isinstance(end, InParallel)
        return end

    @classmethod
    def parse(cls, p: OpParser, state: OperationState) -> None:
        arguments = _parse_counters(p)
        if p.accept("in"):
            state.set_mixed("lower_bounds", [0] * len(arguments))
            state.set_mixed("upper_bounds", p.listed("()", p.mixed_index))
            state.set_mixed("steps", [1] * len(arguments))
        else:
            for keyword, field in _RANGE_FIELDS.items():
                p.expect(keyword)
                state.set_mixed(field, p.listed("()", p.mixed_index))
        if p.accept("shared_outs"):
            names, state.operands["shared_outs"] = p.assignments()
            state.types["shared_outs"] = p.arrow_types()
            arguments += typed_arguments(state, names, state.types["shared_outs"])
        state.regions["body"] = [p.region(arguments)]
        state.add_attrs(p.attr_dict())

    def print(self, p: OpPrinter) -> str:
        text = f" ({p.values(self.induction_vars)})"
        upper = p.mixed(self.upper_bounds, "()")
        if self.is_normalized:
            text += f" in {upper}"
        else:
            lower, steps = p.mixed(self.lower_bounds, "()"), p.mixed(self.steps, "()")
            text += f" = {lower} to {upper} step {steps}"
        if self.results:
            text += f" shared_outs{p.assignments(self.iter_args, self.shared_outs)}"
            text += f" -> ({p.types(self.result_types)})"
        end = self.in_parallel
        shows_end = bool(self.results or end.attrs or end.updates)
        body = p.region(self.body, args=False, terminator=shows_end)
        spelled = ("staticLowerBound", "staticUpperBound", "staticStep")
        return f"{text} {body}{p.attr_dict(self, spelled)}"

    def verify_signature(self) -> None:
        _require_rank(self, self.lower_bounds, self.upper_bounds, self.steps)
        if mapping := self.mapping:
            # A mask says which threads take part, and maps no dimension.
            masks = sum(attr.text.startswith("#gpu.mask") for attr in mapping)
            if masks > 1 or len(mapping) - masks != self.rank:
                wanted = counted(self.rank, "dimension")
                raise self.error(f"needs 'mapping' to map {wanted}, with at most one mask")

    def verify(self) -> None:
        require_arguments(self, self.body, [*[INDEX] * self.rank, *self.result_types])
        shared = set(self.iter_args)
        for update in self.in_parallel.updates:
            if isinstance(update, ParallelUpdate) and update.destination not in shared:
                raise update.error("may update only the shared_outs of its 'scf.forall'")


class InParallel(
    Terminator,
    RegionBranch,
    GraphRegions,
    NoTerminator,
    ComputesEffects,
    name="scf.forall.in_parallel",
):
    """Ends a thread, and holds its updates of the shared tensors."""

    body = Body("one")

    syntax = "$body attr-dict"
    parents = ("scf.forall",)
    runs = "once"

    @classmethod
    def build(cls, **fields: Any) -> Self:
        return super().build(**{"body": Region(), **fields})

    def complete(self) -> None:
        if not self.body.blocks:
            self.body.append(Block())

    @property
    def updates(self) -> Sequence[Operation]:
        return list(self.body.entry)

    def own_effects(self) -> Sequence[Effect] | None:
        return () if all(isinstance(op, ParallelUpdate) for op in self.updates) else None

    def verify(self) -> None:
        require_arguments(self, self.body, ())
        for op in self.updates:
            if not isinstance(op, ParallelUpdate | ForeignOp):
                raise self.error(f"may hold only parallel updates, but holds '{op.name}'")
