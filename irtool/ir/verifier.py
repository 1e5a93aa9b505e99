"""Checks that IR is well formed: each op's own rules, terminators, dominance and symbols."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from irtool.ir.core import Block, BlockArgument, Operation, Region, Value, signature_of
from irtool.ir.diagnostics import IRError
from irtool.ir.dominance import DominatorTree
from irtool.ir.field_rules import check_layout, check_regions, check_types
from irtool.ir.symbols import Symbols, SymbolUser
from irtool.ir.traits import GraphRegions, IsolatedFromAbove, NoTerminator, VerifiedTogether
from irtool.ir.unknown import UnknownOp

Rule = Callable[[Any], None]


def verify(root: Operation) -> None:
    """Raise an IRError at the first fault in `root`.

    References to symbols are checked only from the outermost op, where every table is at hand:
    reading a module's table anew for each of its functions would take quadratic time.
    """
    verifier = _Verifier(() if isinstance(root, IsolatedFromAbove) else _outer_values(root))
    verifier.check_op(root)
    symbols = Symbols()
    for user in verifier.symbol_users if root.parent is None else ():
        user.verify_symbols(symbols)
    for rule, ops in verifier.batches.items():
        rule(ops)


def _outer_values(op: Operation) -> list[Value]:
    """The values from outside `op` that are used in it. Only the op around it can judge those."""
    blocks = {None, *(block for each in op.walk() for r in each.regions for block in r.blocks)}
    used = [value for value in op.all_operands() if value.producer is not op]
    return [value for value in used if value.block not in blocks]


class _Verifier:
    def __init__(self, visible: Iterable[Value]) -> None:
        self.symbol_users: list[SymbolUser] = []
        self.batches: dict[Callable[[list[Operation]], None], list[Operation]] = {}
        self._rules: dict[tuple[object, ...], list[Rule]] = {}
        self._visible: set[Value] = set(visible)

    def check_op(self, op: Operation) -> None:
        signature = signature_of(op)
        rules = self._rules.get(signature)
        if rules is None:
            rules = self._rules[signature] = self._check_signature(op)
        for rule in rules:
            rule(op)

    def _check_signature(self, op: Operation) -> list[Rule]:
        """Returns what is left to check on each op that has this signature."""
        if isinstance(op, UnknownOp):
            return [self._show_captures, self._check_regions]
        check_layout(op)
        check_types(op)
        for rule in op.definition.signature_rules:
            rule(op)
        rules: list[Rule] = [check_regions, self._check_regions] if op.regions else []
        rules += op.definition.rules
        if isinstance(op, SymbolUser):
            rules.append(self.symbol_users.append)
        if isinstance(op, VerifiedTogether):
            rules.append(self.batches.setdefault(op.verify_together, []).append)
        return rules

    def _show_captures(self, op: Operation) -> None:
        self._visible.update(capture.stand_in for capture in op.captured)

    def _check_regions(self, op: Operation) -> None:
        outer = self._visible
        kind: type = type(op)
        is_isolated, needs_terminator, is_graph = _region_traits(kind)
        if is_isolated:
            self._visible = set()
        for region in op.regions:
            if len(region.blocks) > 1:
                self._check_control_flow(op, region)
            elif region.blocks:
                block = region.blocks[0]
                _check_end(op, block, needs_terminator)
                if is_graph:
                    self._visible.update(block.own_values())
                self._visible.difference_update(self._check_block(block))
        self._visible = outer

    def _check_control_flow(self, op: Operation, region: Region) -> None:
        for block in region.blocks:
            _check_end(op, block, needed=True)
        tree = DominatorTree(region)
        dominators: list[tuple[Block, list[Value]]] = []
        for block in tree.preorder:
            while dominators and not tree.dominates(dominators[-1][0], block):
                self._visible.difference_update(dominators.pop()[1])
            dominators.append((block, self._check_block(block)))
        # A block that never runs may use any value of the region.
        everything = [value for block in region.blocks for value in block.own_values()]
        self._visible.update(everything)
        for block in region.blocks:
            if block not in tree.children:
                self._check_block(block)
        self._visible.difference_update(everything)

    def _check_block(self, block: Block) -> list[Value]:
        """Check the ops in order, and return the values that became visible."""
        visible = self._visible
        defined: list[Value] = list(block.args)
        visible.update(defined)
        op = block.first
        while op is not None:
            if not visible.issuperset(op.operands):
                raise _invisible_operand(op, visible)
            following = op.next
            if following is not None and (op.is_terminator or op.successors):
                raise op.error("must be the last op of its block")
            self.check_op(op)
            for result in op.results:
                visible.add(result)
                defined.append(result)
            op = following
        return defined


@cache
def _region_traits(kind: type) -> tuple[bool, bool, bool]:
    """Whether its regions are isolated, need terminators, and may use a value before it is made."""
    return (
        issubclass(kind, IsolatedFromAbove),
        not issubclass(kind, NoTerminator | UnknownOp),
        issubclass(kind, GraphRegions | UnknownOp),
    )


def _check_end(parent: Operation, block: Block, needed: bool) -> None:
    last = block.last
    if last is None:
        if needed:
            raise parent.error("has an empty block, which needs at least a terminator")
        return
    if needed and not last.is_terminator and not isinstance(last, UnknownOp):
        raise last.error("ends a block, but is not a terminator")
    for successor in last.successors:
        if successor.parent is None or successor.parent is not block.parent:
            raise last.error("branches to a block of another region")
        if successor is successor.parent.entry:
            raise last.error("branches to the entry block of its region")


def _invisible_operand(op: Operation, visible: set[Value]) -> IRError:
    index, value = next((i, v) for i, v in enumerate(op.operands) if v not in visible)
    name = value.name or f"operand #{index}"
    definition = value if isinstance(value, BlockArgument) else value.producer
    if definition is None or value.block is None:
        return op.error(f"uses {name}, whose definition was erased")
    border = op.enclosing(IsolatedFromAbove)
    if border is not None and not any(region.defines(value) for region in border.regions):
        error = op.error(f"uses {name} from outside '{border.name}', which is isolated from above")
    else:
        error = IRError(f"the definition of {name} does not dominate its use", op.origin)
    return error.note("defined here", definition.origin)
