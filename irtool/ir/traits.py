"""Facts about an op that passes and the verifier ask for. An op has one by deriving from it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar, Self

from irtool.ir.attributes import Attribute, IntegerAttr
from irtool.ir.core import Block, Operation, Value
from irtool.ir.types import RankedType, ShapedType, Type
from irtool.ir.unknown import ForeignOp, UnknownOp

Edge = tuple[Block, tuple[Value, ...]]
"""A successor, and the values for its arguments."""


class NoEffect(Operation):
    """Touches no memory and always ends, but may be undefined for some operands."""

    @property
    def is_speculatable(self) -> bool:
        """Whether running it where the program would not have is harmless."""
        return False


class Pure(NoEffect):
    """Has no effect and is defined for all operands."""

    @property
    def is_speculatable(self) -> bool:
        return True


class RecursiveEffects(Operation):
    """Has the effects of the ops in its regions, besides those that it declares."""

    @property
    def is_speculatable(self) -> bool:
        """Whether it ends and is defined for all operands, provided that the ops inside are."""
        return False

    @property
    def may_not_end(self) -> bool:
        """Whether it could run for ever, even if each op inside ends."""
        return False


class ReadsContext(Operation):
    """May take its meaning from attributes of the function or module that it is in."""

    @property
    def reads_context(self) -> bool:
        return True


class NeedsRanks(Operation):
    """Took unranked tensors in older versions of its dialect. With one, it stays foreign."""


class Commutative(Operation):
    """Its operands may come in any order."""


class ConstantLike(Pure):
    """Is pure, and gives the attribute `constant`."""

    @property
    def constant(self) -> Attribute:
        raise NotImplementedError


class HasParent(Operation):
    """May stand only directly inside the ops that `parents` names (any, if it is empty)."""

    parents: ClassVar[Sequence[str]] = ()

    def verify(self) -> None:
        parent = self.parent_op
        if not self.parents or isinstance(parent, ForeignOp):
            return
        if parent is None or parent.name not in self.parents:
            names = " or ".join(f"'{name}'" for name in self.parents)
            raise self.error(f"must be directly inside {names}")


class Terminator(HasParent):
    """Ends a block. If it names any `parents`, it may stand only directly inside those ops."""

    is_terminator = True


class HasEdges(Terminator):
    """A terminator that hands operands to the arguments of its successors."""

    def successor_operands(self, index: int) -> Sequence[Value]:
        raise NotImplementedError

    @property
    def edges(self) -> list[Edge]:
        return [(to, tuple(self.successor_operands(at))) for at, to in enumerate(self.successors)]

    def verify(self) -> None:
        for index, block in enumerate(self.successors):
            given = [value.type for value in self.successor_operands(index)]
            require_types(self, f"the values for successor #{index}", given, block.arg_types)


class Branch(HasEdges):
    """A terminator that hands `successor_operands` to each successor. A pass may redirect it."""

    def with_edges(self, edges: Sequence[Edge]) -> Self:
        """A new op like this one, but for its edges. Their operands come last, in order."""
        own = len(self.operands) - sum(len(values) for _, values in self.edges)
        operands = [*self.operands[:own], *(value for _, values in edges for value in values)]
        op = self.remake(operands, (), (), [block for block, _ in edges])
        op.record_edge_sizes([len(values) for _, values in edges])
        return op

    def record_edge_sizes(self, sizes: Sequence[int]) -> None:
        """Set the attributes that say how many operands each edge has."""


class IsolatedFromAbove(Operation):
    """Its regions use no outer value."""


class PartlyIsolated(Operation):
    """Its regions may use outer values, but no pass should add such a use."""


def may_be_isolated(op: Operation) -> bool:
    """Whether no new use of an outer value may be put in its regions."""
    return isinstance(op, (IsolatedFromAbove, PartlyIsolated, UnknownOp))


class FixedRegions(Operation):
    """Changes what the ops directly inside it mean, so only its own patterns may rewrite them."""


class GraphRegions(Operation):
    """In its regions, a use may come before the definition."""


class NoTerminator(Operation):
    """Its single-block regions need no terminator."""


class AffineScope(Operation):
    """Index values defined directly in its regions are valid affine symbols."""


class VerifiedTogether(Operation):
    """Has a rule that is cheap only if its work is shared among all the ops that have it."""

    @staticmethod
    def verify_together(ops: Sequence[Any]) -> None:
        """Runs once, when all else is verified, on the ops that inherit this same method."""
        raise NotImplementedError


class AllocationScope(Operation):
    """Stack allocations made inside it die when it ends."""


class Elementwise(Operation):
    """Works on each element by itself. A scalar operand stands for all of its elements."""

    def verify_signature(self) -> None:
        operands = [each for each in self.operand_types if isinstance(each, ShapedType)]
        results = [each for each in self.result_types if isinstance(each, ShapedType)]
        if not operands and not results:
            return
        if not operands or len(results) != len(self.results):
            raise self.error("must give shaped results exactly when it has a shaped operand")
        shaped = [*operands, *results]
        if len({type(each) for each in shaped}) > 1 or not shapes_compatible(*shaped):
            raise self.error("needs one kind of container and one shape for its shaped values")


def is_bare(op: Operation) -> bool:
    """Whether `op` has no discardable attribute, such as a hint, that a rewrite would lose."""
    return op.definition.property_keys.issuperset(op.attrs)


def discardable(op: Operation) -> dict[str, Attribute]:
    """The attributes that `op` does not declare."""
    own = op.definition.property_keys
    return {} if is_bare(op) else {key: attr for key, attr in op.attrs.items() if key not in own}


def shapes_compatible(*types: Type) -> bool:
    """Whether all are scalars, or all could have one shape at run time."""
    if any(isinstance(t, ShapedType) != isinstance(types[0], ShapedType) for t in types):
        return False
    ranked = [type for type in types if isinstance(type, RankedType)]
    if len({type.rank for type in ranked}) > 1:
        return False
    if len({getattr(type, "scalable", ()) for type in ranked}) > 1:
        return False
    return all(
        len(set(sizes) - {None}) <= 1 for sizes in zip(*(t.shape for t in ranked), strict=True)
    )


def require_types(op: Operation, what: str, given: Sequence[Type], wanted: Sequence[Type]) -> None:
    """Raise at `op` unless the two lists agree. `what` names the given ones, in the plural."""
    if tuple(given) != tuple(wanted):
        have, want = (", ".join(map(str, types)) for types in (given, wanted))
        raise op.error(f"needs {what} to have the types ({want}), but they have ({have})")


def constant_of(value: Value) -> Attribute | None:
    producer = value.producer
    return producer.constant if isinstance(producer, ConstantLike) else None


def constant_int(value: int | Value) -> int | None:
    """The signed value of an integer constant; also takes an entry of a mixed index list."""
    if isinstance(value, int):
        return value
    attr = constant_of(value)
    return attr.signed if isinstance(attr, IntegerAttr) else None
