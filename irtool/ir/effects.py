"""What running an op does besides computing its results."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from irtool.ir.core import Operation, Value
from irtool.ir.fields import EffectKind
from irtool.ir.interfaces import CallLike, LoopLike
from irtool.ir.traits import AllocationScope, Elementwise, NoEffect, RecursiveEffects
from irtool.ir.types import has_open_sizes
from irtool.ir.unknown import UnknownOp

CHANGES = ("write", "free")
"""The effects that others can observe."""
ALLOCATIONS = ("allocate", "allocate stack")


class Effect(NamedTuple):
    """An effect of this `kind` on the memref `value`, or on any memory if that is None.

    The kinds are "read", "write", "allocate", "allocate stack" and "free".
    """

    kind: EffectKind
    value: Value | None
    """The memory affected; None for any. An allocation names its result only if that is new."""


class ComputesEffects(Operation):
    """For an op whose effects depend on more than the `effects=` of its fields can say."""

    def own_effects(self) -> Sequence[Effect] | None:
        """A list of `Effect`, or None if the op may have any effect."""
        raise NotImplementedError


def own_effects(op: Operation) -> Sequence[Effect] | None:
    """The effects of `op` without those of its regions; None if they could be anything."""
    if isinstance(op, ComputesEffects):
        return op.own_effects()
    if fields := op.definition.effect_fields:
        return [Effect(kind, v) for f in fields for v in f.values(op) for kind in f.effects]
    return () if isinstance(op, (NoEffect, RecursiveEffects)) else None


def effects_of(op: Operation) -> Sequence[Effect] | None:
    """All effects of running `op`; None if they could be anything."""
    own = own_effects(op)
    if own is None or not op.regions or not isinstance(op, RecursiveEffects):
        return own
    effects = list(own)
    for region in op.regions:
        for block in region.blocks:
            for inner in block:
                if (inner_effects := effects_of(inner)) is None:
                    return None
                effects += inner_effects
    return effects


def is_effect_free(op: Operation) -> bool:
    effects = effects_of(op)
    return effects is not None and not effects


def is_speculatable(op: Operation) -> bool:
    """Whether running `op` where the program would not have is harmless."""
    return is_effect_free(op) and all(
        isinstance(inner, NoEffect | RecursiveEffects)
        and inner.is_speculatable
        and not _sizes_may_disagree(inner)
        for inner in op.walk()
    )


def _sizes_may_disagree(op: Operation) -> bool:
    return isinstance(op, Elementwise) and sum(has_open_sizes(v.type) for v in {*op.operands}) > 1


def is_opaque(op: Operation) -> bool:
    """Whether `op` is unknown, or a plugin's op that says nothing of its effects."""
    is_built_in = type(op).__module__.startswith("irtool.dialects.")
    return isinstance(op, UnknownOp) or (not is_built_in and own_effects(op) is None)


def leaves_stack_memory(
    scope: Operation, is_suspect: Callable[[Operation], bool] = is_opaque
) -> bool:
    """Whether the ops in `scope` may allocate stack memory that no scope further in frees.

    `is_suspect` picks the ops that may do so without declaring it.
    """
    return any(
        is_suspect(op)
        or any(kind == "allocate stack" for kind, _ in own_effects(op) or ())
        or (not frees_stack(op) and leaves_stack_memory(op, is_suspect))
        for region in scope.regions
        for block in region.blocks
        for op in block
    )


def may_call(op: Operation) -> bool:
    """Whether `op` itself may run a function."""
    return isinstance(op, CallLike) or is_opaque(op)


def frees_stack(op: Operation | None) -> bool:
    """Whether stack memory allocated in `op` is sure to be free again when it ends.

    Loops are allocation scopes too, but MLIR lowers them to branches that free nothing.
    """
    return isinstance(op, AllocationScope) and not isinstance(op, LoopLike)


def is_dead(op: Operation) -> bool:
    """Whether erasing `op` goes unnoticed: it is unused, ends, and at most reads or allocates."""
    return not op.is_used and is_removable(op)


def is_removable(op: Operation) -> bool:
    """Whether `op` would be dead if it had no users."""
    if op.is_terminator or (effects := effects_of(op)) is None:
        return False
    if effects:
        own_memory = {value for kind, value in effects if kind in ALLOCATIONS and value is not None}
        if any(value not in own_memory for kind, value in effects if kind in CHANGES):
            return False
    return not (
        op.regions and any(isinstance(o, RecursiveEffects) and o.may_not_end for o in op.walk())
    )
