"""Runs a function on terms: holds the values and the memory, and follows control flow."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from typing import Any, Literal

from irtool.dialects.arith.families import fastmath_flags
from irtool.ir.core import Block, Operation, Region, Value
from irtool.ir.op_table import OpTable
from irtool.ir.traits import AllocationScope
from irtool.ir.types import INDEX, ShapedType, Type, bit_width
from irtool.ir.unknown import UnknownOp
from irtool.smt.logic import integers
from irtool.smt.logic.terms import FALSE, TRUE, NoProof, Term, all_of, implies, integer, ite
from irtool.smt.memory import Alive, Buffer, Memref, State
from irtool.smt.proof import Proof
from irtool.smt.values import (
    SIZE_LIMIT,
    Point,
    Scalar,
    Tensor,
    has_type,
    inside,
    select,
)

Rule = Callable[[Any, Any], Any]
"""Takes the encoder and the op. Returns the one result, a list of results, or None."""
RULES: OpTable[Rule] = OpTable("encoding", "irtool.smt.dialects")
encodes = RULES.register

Arm = Callable[["Encoder"], list[Any]]
_MOST_JUMPS = 200


class Encoder:
    """One path through one version. `e[value]` is a `Scalar`, a `Tensor` or a `Memref`.

    A rule may leave out why the original is undefined, but never why the new version is.
    """

    def __init__(
        self,
        proof: Proof,
        state: State,
        lookup: Callable[[str], Operation | None],
        fallback: Callable[[Encoder, Operation, NoProof | None], Any],
        *,
        is_original: bool,
    ) -> None:
        self.proof, self.state, self.lookup = proof, state, lookup
        self.is_original = is_original
        self.values: dict[Any, Any] = {}
        self.globals: dict[str, Memref] = {}
        self.guard = TRUE
        """Whether this path is taken."""
        self.mode: Literal["checking", "repeating", "scouting"] = "checking"
        """A body is "repeating" if its obligations are known. In "scouting" nothing is kept."""
        self.in_kernel = self.in_tile = False
        self.jumps = 0
        self._fallback = fallback

    def __getitem__(self, value: Value) -> Any:
        return self.values[value]

    def all(self, values: Iterable[Value]) -> list[Any]:
        return [self.values[value] for value in values]

    def fork(self, condition: Term = TRUE, regions: Iterable[Region] | None = None) -> Encoder:
        """The path on which `condition` also holds. With `regions`, it can run those later."""
        other = copy(self)
        other.guard = self.guard & condition
        if regions is not None:
            other.values = {v: self.values[v] for region in regions for v in region.captures()}
        return other

    def require(self, condition: Term) -> None:
        """The program is undefined if it gets here and `condition` does not hold."""
        if self.is_original:
            self.assume(condition)
        elif self.mode == "checking" and (claim := implies(self.guard, condition)) is not TRUE:
            self.proof.obligations.append(claim)

    def assume(self, condition: Term) -> None:
        """Inputs that get here count only if `condition` holds."""
        if self.mode != "scouting" and (claim := implies(self.guard, condition)) is not TRUE:
            # The new version gets here only if it has been defined so far.
            earlier = () if self.is_original else self.proof.obligations
            self.proof.assumptions[implies(all_of(earlier), claim)] = None

    def holds(self, condition: Term) -> bool:
        return self.mode == "scouting" or self.proof.holds(implies(self.guard, condition))

    def may_be_exact(self, op: Operation) -> bool:
        """Whether one result will do for an op that allows several.

        For the original it does. But where the new version has such an op too, only a symbol for
        all results can show that they agree.
        """
        return self.is_original and (op.name, fastmath_flags(op)) not in self.proof.licences

    def defined(self, value: Value) -> Term:
        scalar: Scalar = self[value]
        self.require(~scalar.poison)
        return scalar.term

    def condition(self, value: Value) -> Term:
        return integers.truth(self.defined(value))

    def number(self, value: int | Value, signed: bool = True) -> Term:
        """A whole number, from a value or an entry of a mixed index list."""
        if isinstance(value, int):
            return integer(value)
        return integers.as_number(self.defined(value), bit_width(value.type), signed)

    def numbers(self, values: Iterable[int | Value]) -> Point:
        return tuple(map(self.number, values))

    def shape(self, sizes: Sequence[Term], type: Type) -> Point:
        """The shape of a new value, which must fit its type."""
        self.require(all_of(size >= 0 for size in sizes) & has_type(sizes, type))
        if self.is_original:
            self.assume(all_of(size < SIZE_LIMIT for size in sizes if size.known is None))
        stated = getattr(type, "shape", ())
        if len(stated) != len(sizes):
            return tuple(sizes)
        return tuple(a if b is None else integer(b) for a, b in zip(sizes, stated, strict=True))

    def step(self, op: Operation) -> list[Any]:
        self.proof.steps += 1
        if self.proof.steps > self.proof.most_steps:
            raise NoProof("the formula is too large")
        for type in op.result_types:
            if isinstance(type, ShapedType) and isinstance(type.element, ShapedType):
                raise NoProof(f"the type {type} has no encoding")
        rule, state = RULES.get(op), self.state
        try:
            outcome = rule(self, op) if rule else self._fallback(self, op, None)
        except NoProof as failure:
            if rule is None or op.is_terminator:
                raise
            self.state = state
            outcome = self._fallback(self, op, failure)
        return outcome if isinstance(outcome, list) else [] if outcome is None else [outcome]

    def run(self, region: Region, args: Sequence[Any] = ()) -> list[Any]:
        """Returns what the last terminator yields."""
        before = self.state
        results = self.enter(region.entry, args)
        if isinstance(region.parent, AllocationScope):
            new = (key for key in self.state if isinstance(key, Buffer) and key not in before)
            self.state = self.state | {Alive(b): Scalar(FALSE) for b in new if b.owner == "stack"}
        return results

    def run_apart(self, region: Region, args: Sequence[Any], values: dict[Any, Any]) -> list[Any]:
        """Run a callee, or a region that says what an op means. It sees only `values`."""
        inner = self.fork()
        inner.values, inner.jumps = values, self.jumps + 1
        results = inner.run(region, args)
        self.state = inner.state
        return results

    def enter(self, block: Block, args: Sequence[Any]) -> list[Any]:
        """Run a block, and those that it goes on to."""
        if self.jumps > _MOST_JUMPS:
            raise NoProof("a loop of branches or of calls has no encoding")
        self.values.update(zip(block.args, args, strict=True))
        for op in block:
            if op.is_terminator:
                return self.all(op.operands) if only_yields(op) else self.step(op)
            self.values.update(zip(op.results, self.step(op), strict=bool(op.results)))
        return []

    def branch(self, condition: Term, first: Arm, second: Arm) -> list[Any]:
        """Take `first` where `condition` holds, and `second` elsewhere."""
        if condition.op == "constant":
            return first(self) if condition is TRUE else second(self)
        one, other = self.fork(condition), self.fork(~condition)
        one.values = dict(self.values)
        results = zip(first(one), second(other), strict=True)
        merged = [choose(condition, *pair) for pair in results]
        both = [key for key in one.state if key in other.state]
        chosen = {key: choose(condition, one.state[key], other.state[key]) for key in both}
        self.state = one.state | other.state | chosen
        return merged

    def tabulate(
        self,
        shape: Sequence[Term],
        count: int,
        body: Callable[[Encoder, Point], Sequence[Scalar]],
        regions: Iterable[Region] = (),
        *,
        is_total: bool = False,
    ) -> list[Tensor]:
        """`count` tensors, whose elements `body` gives. It `is_total` if it is never undefined."""
        outer, known = self.fork(regions=regions), dict[Point, Sequence[Scalar]]()
        outer.in_tile = True

        def run(point: Point) -> Sequence[Scalar]:
            inner = outer.fork(inside(point, shape))
            inner.values = dict(outer.values)
            with self.proof.deeper():
                known[point] = body(inner, point)
            if inner.state != outer.state:
                raise NoProof("the body of an op on tensors has effects")
            return known[point]

        def tensor(number: int) -> Tensor:
            return Tensor(shape, lambda at: (known[at] if at in known else run(at))[number])

        if not is_total:
            run(self.proof.any_point(shape))
        if outer.mode == "checking":
            outer.mode = "repeating"
        return [tensor(number) for number in range(count)]


def only_yields(op: Operation) -> bool:
    """Whether a terminator does no more than hand on its operands."""
    is_named_so = op.name.rpartition(".")[2] in ("yield", "return")
    return is_named_so and not (op.regions or op.successors or isinstance(op, UnknownOp))


def as_index(number: Term) -> Scalar:
    return Scalar(integers.wrap(number, bit_width(INDEX)))


def choose(condition: Term, a: Any, b: Any) -> Any:
    """The value that is `a` where `condition` holds, and `b` elsewhere."""
    if condition.op == "constant" or a == b:
        return a if condition is TRUE else b
    if isinstance(a, Scalar):
        return select(condition, a, b)
    if len(a.shape) != len(b.shape) or isinstance(a, Memref):
        raise NoProof(
            "a memref may be any of several" if isinstance(a, Memref) else "a rank varies"
        )
    shape = [ite(condition, *sizes) for sizes in zip(a.shape, b.shape, strict=True)]
    return Tensor(shape, lambda at: select(condition, a.at(at), b.at(at)))
