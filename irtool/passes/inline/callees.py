"""What the inliner must know of a function, wherever it is called."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from irtool.dialects.func import Call, Func, Return
from irtool.ir.core import Operation, Region
from irtool.ir.effects import frees_stack, is_effect_free
from irtool.ir.symbols import Symbols
from irtool.ir.traits import ReadsContext, VerifiedTogether
from irtool.ir.types import FloatType, IntegerType
from irtool.ir.unknown import UnknownOp
from irtool.rewrite import Declined


class Callee:
    """The facts of a function's present body."""

    def __init__(self, function: Func) -> None:
        self.function = function
        ops, blocks = function.body.walk(), function.body.blocks
        self.size = len(ops)
        self.depth = _depth(function.body)
        self.is_straight = len(blocks) == 1 and isinstance(blocks[0].last, Return)
        self.is_effect_free = all(is_effect_free(op) for block in blocks for op in block)
        self.needs_affine_scope = any(isinstance(op, VerifiedTogether) for op in ops)
        self.uses_stack = any(
            op.name == "memref.alloca" and next(filter(frees_stack, op.ancestors())) is function
            for op in ops
        )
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


def _obstacle(function: Func, ops: list[Operation]) -> Declined | None:
    name = f"@{function.sym_name}"
    if not function.body.blocks:
        return Declined(f"{name} is only declared", function)
    if function.no_inline:
        return Declined(f"{name} is marked no_inline", function)
    if any("llvm.byval" in attrs.entries for attrs in function.arg_attrs or ()):
        return Declined(f"{name} takes a copy of what an argument points to", function)
    if unknown := next(filter(_may_depend_on_its_place, ops), None):
        reason = f"{name} holds '{unknown.name}', which may depend on the function that it is in"
        return Declined(reason, unknown)
    return None


def _may_depend_on_its_place(op: Operation) -> bool:
    return isinstance(op, UnknownOp) or (isinstance(op, ReadsContext) and op.reads_context)


def recursive_functions(root: Operation, symbols: Symbols) -> set[Operation]:
    """The functions on a cycle of calls, by Kosaraju's two searches."""
    callees: dict[Operation, list[Operation]] = {}
    callers: dict[Operation, list[Operation]] = {}
    for call in root.walk():
        if not isinstance(call, Call):
            continue
        caller, callee = call.enclosing(Func), symbols.lookup(call, call.callee)
        if caller is not None and callee is not None:
            callees.setdefault(caller, []).append(callee)
            callers.setdefault(callee, []).append(caller)
    found = {function for function, called in callees.items() if function in called}
    seen: set[Operation] = set()
    for function in reversed(_postorder(callees, callees, set())):
        if len(component := _postorder([function], callers, seen)) > 1:
            found.update(component)
    return found


def _postorder(
    starts: Iterable[Operation], edges: Mapping[Operation, list[Operation]], seen: set[Operation]
) -> list[Operation]:
    order: list[Operation] = []
    path: list[Operation] = []
    choices = [iter(starts)]
    while choices:
        if (node := next((each for each in choices[-1] if each not in seen), None)) is not None:
            seen.add(node)
            path.append(node)
            choices.append(iter(edges.get(node, ())))
        else:
            choices.pop()
            order += path[-1:]
            del path[-1:]
    return order
