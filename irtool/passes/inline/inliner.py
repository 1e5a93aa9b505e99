"""Copies callees into their callers, from the callers down, so that each op is copied once."""

from __future__ import annotations

from collections import defaultdict

from irtool.dialects import cf
from irtool.ir.cloning import Cloner
from irtool.ir.core import Block, Operation, Region
from irtool.ir.diagnostics import IRError
from irtool.ir.effects import frees_stack
from irtool.ir.interfaces import CallLike, InlinableFunction, ReturnLike, runs_at_most_once, runs_of
from irtool.ir.symbols import FunctionLike, Symbols, SymbolTable
from irtool.ir.traits import AffineScope, GraphRegions
from irtool.ir.unknown import UnknownOp
from irtool.passes.inline.callees import Callee
from irtool.passes.inline.recursion import Recursion, callee_of
from irtool.rewrite import Builder, Declined, Remarks
from irtool.rewrite.regions import takes_blocks
from irtool.syntax.cursor import MAX_NESTING
from irtool.syntax.data_layout import index_width

# The printed form nests a little deeper than its regions do.
_MAX_DEPTH = MAX_NESTING - 16


class Inliner:
    def __init__(
        self, root: Operation, remarks: Remarks, budget: int, threshold: int | None
    ) -> None:
        self.budget = budget
        """How many more ops may be copied."""
        self.misses: dict[Operation, Declined] = {}
        self._remarks = remarks
        self._threshold = threshold
        self._symbols = Symbols()
        self._recursion = Recursion(root, self._symbols)
        self._callees: dict[Operation, Callee] = {}
        self._new_blocks: dict[Block, list[Block]] = defaultdict(list)
        """For a block that was split, the blocks that are to follow it, last first."""

    def inline_calls(self, caller: Operation) -> None:
        """Inline the calls in `caller`, and those that this brings in."""
        if isinstance(caller, SymbolTable):
            return
        ops = caller.walk()
        # The last call first: splitting its block then moves only the ops up to the next call.
        calls = [op for op in ops if isinstance(op, CallLike)]
        while calls:
            call = calls.pop()
            function = callee_of(call, self._symbols)
            if not isinstance(function, InlinableFunction):
                continue
            if function not in self._callees:
                self._callees[function] = Callee(function)
            callee = self._callees[function]
            outcome = self._obstacle(call, callee, len(ops)) or self._inline(call, callee)
            if isinstance(outcome, Declined):
                self.misses[call] = outcome
            else:
                calls += outcome
                self.budget -= callee.size
                self._remarks.count("calls inlined")
        self._place_new_blocks()
        self._callees.pop(caller, None)

    def _obstacle(self, call: CallLike, callee: Callee, caller_size: int) -> Declined | None:
        function, parent = callee.function, call.parent_op
        name = f"@{function.sym_name}"
        assert parent is not None
        if call.inlining_obstacle:
            return Declined(f"the call {call.inlining_obstacle}")
        if callee.obstacle:
            return callee.obstacle
        if (width := index_width(call)) is None or width != index_width(function):
            return Declined(f"index may have another width in {name} than here", function)
        if function in self._recursion.certain:
            return Declined(f"{name} is recursive", function)
        if self._threshold is not None and 100 * callee.size > self._threshold * caller_size:
            return Declined(f"{name} is larger than inlining-threshold allows", function)
        if callee.size > self.budget:
            return Declined("inlining has already made the program very large")
        if callee.depth + sum(1 for _ in call.ancestors()) > _MAX_DEPTH:
            return Declined("regions would nest too deeply to be read again")
        if isinstance(parent, UnknownOp | GraphRegions) and not callee.is_effect_free:
            return Declined(f"{name} has effects, and '{parent.name}' may not keep their order")
        # A scope is no help here: LLVM may make room for its memory in the caller's frame.
        if callee.uses_stack and call.enclosing(FunctionLike) in self._recursion.possible:
            return Declined(f"the stack memory of {name} could pile up in a recursion", function)
        if callee.uses_stack and not callee.fits_scope and _may_repeat(call):
            return Declined(f"the stack memory of {name} could pile up in a loop", function)
        if callee.depth > 1 and frees_stack(parent) and runs_of(parent) == "once":
            return Declined(f"{name} has regions, which MLIR cannot lower in '{parent.name}'")
        if callee.is_straight:
            return None
        if not takes_blocks(call):
            return Declined(f"{name} branches, and '{parent.name}' may hold only one block")
        if callee.needs_affine_scope and not isinstance(parent, AffineScope):
            return Declined(f"the affine ops of {name} need the top level of a function", function)
        return None

    def _inline(self, call: CallLike, callee: Callee) -> list[CallLike] | Declined:
        """Returns the calls in the copy."""
        body = Cloner().region(callee.function.body)
        for arg, value in zip(body.entry.args, call.call_arguments, strict=True):
            arg.replace_uses(value)
        body.entry.args.clear()
        copies = body.walk()
        if not callee.is_straight:
            self._insert_blocks(call, body)
            return [op for op in copies if isinstance(op, CallLike)]
        end = body.entry.terminator
        assert isinstance(end, ReturnLike)
        results, added = end.handed_on, list(body.entry)[:-1]
        end.erase()
        if callee.uses_stack and _may_repeat(call):
            from irtool.dialects.memref import AllocaScope, AllocaScopeReturn

            body.entry.insert(AllocaScopeReturn(results).copy_location(end))
            scope = AllocaScope.build(body=body, returned=call.result_types).copy_location(call)
            results, added = scope.results, [scope]
        for op in added:
            op.move_before(call)
        is_at_risk = callee.needs_affine_scope and not _runs_once(call)
        if is_at_risk and (misfit := _misplaced_affine_op(copies)):
            for op in added:
                op.erase()
            return Declined(
                "an operand of an affine op would no longer be a valid dimension or symbol", misfit
            )
        Builder(call).replace(call, results)
        return [op for op in copies if isinstance(op, CallLike)]

    def _insert_blocks(self, call: CallLike, body: Region) -> None:
        head = call.parent
        assert head is not None
        tail = Block(call.result_types)
        while call.next is not None:
            tail.insert(call.next.detach())
        for block in body.blocks:
            if isinstance(end := block.last, ReturnLike):
                block.insert(cf.Br(end.handed_on, successors=[tail]).copy_location(end))
                end.erase()
        for op in body.entry:
            head.insert(op.detach())
        for block in (tail, *body.blocks[:0:-1]):
            block.parent, block.name = head.parent, None
            self._new_blocks[head].append(block)
        Builder(call).replace(call, tail.args)

    def _place_new_blocks(self) -> None:
        for region in {block.parent for block in self._new_blocks if block.parent}:
            pending, region.blocks = region.blocks[::-1], []
            while pending:
                region.blocks.append(block := pending.pop())
                pending += self._new_blocks.pop(block, ())


def _runs_once(call: CallLike) -> bool:
    """Whether each run of the calling function reaches `call` at most once."""
    parent = call.parent_op
    return isinstance(parent, FunctionLike) and call.parent is parent.body.entry


def _may_repeat(op: Operation) -> bool:
    """Whether `op` could run again before the stack memory that it takes is freed."""
    for parent in op.ancestors():
        if not any(op.parent is region.entry for region in parent.regions if region.blocks):
            return True
        if frees_stack(parent) or not runs_at_most_once(parent):
            return not frees_stack(parent)
        op = parent
    return True


def _misplaced_affine_op(ops: list[Operation]) -> Operation | None:
    from irtool.dialects.affine.validity import RoleCheck, UsesRoles

    check = RoleCheck()
    check.possible = check.certain
    for op in ops:
        if isinstance(op, UsesRoles):
            try:
                op.verify_roles(check)
            except IRError:
                return op
    return None
