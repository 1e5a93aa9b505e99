"""What the inliner must know of a function, wherever it is called."""

from __future__ import annotations

from irtool.ir.core import Operation, Region
from irtool.ir.effects import is_effect_free, leaves_stack_memory
from irtool.ir.interfaces import InlinableFunction, ReturnLike
from irtool.ir.traits import ReadsContext, VerifiedTogether
from irtool.ir.types import FloatType, IntegerType
from irtool.ir.unknown import UnknownOp
from irtool.passes.inline.opaque import may_reach_memory
from irtool.rewrite import Declined


class Callee:
    """The facts of a function's present body."""

    def __init__(self, function: InlinableFunction) -> None:
        self.function = function
        ops, blocks = function.body.walk(), function.body.blocks
        self.size = len(ops)
        self.depth = _depth(function.body)
        self.is_straight = len(blocks) == 1 and isinstance(blocks[0].last, ReturnLike)
        self.is_effect_free = all(is_effect_free(op) for block in blocks for op in block)
        self.needs_affine_scope = any(isinstance(op, VerifiedTogether) for op in ops)
        self.uses_stack = leaves_stack_memory(function, may_reach_memory)
        # MLIR cannot lower an `alloca_scope` that holds control flow or returns other types.
        self.fits_scope = (
            self.is_straight
            and self.depth == 1
            and all(
                isinstance(type, IntegerType | FloatType)
                for type in blocks[0].terminator.operand_types
            )
        )
        self.obstacle = _obstacle(function, ops)


def _depth(region: Region) -> int:
    inner = [each for block in region.blocks for op in block for each in op.regions]
    return 1 + max(map(_depth, inner), default=0)


def _obstacle(function: InlinableFunction, ops: list[Operation]) -> Declined | None:
    name = f"@{function.sym_name}"
    if not function.body.blocks:
        return Declined(f"{name} is only declared", function)
    if function.inlining_obstacle:
        return Declined(f"{name} {function.inlining_obstacle}", function)
    if unknown := next(filter(_may_depend_on_its_place, ops), None):
        reason = f"{name} holds '{unknown.name}', which may depend on the function that it is in"
        return Declined(reason, unknown)
    return None


def _may_depend_on_its_place(op: Operation) -> bool:
    return isinstance(op, UnknownOp) or (isinstance(op, ReadsContext) and op.reads_context)
