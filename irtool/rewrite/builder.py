"""Makes and edits IR at an insertion point, and tells a listener of each change."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from irtool.ir.cloning import clone
from irtool.ir.core import Block, Operation, OpT, Region, Value
from irtool.ir.types import Type
from irtool.rewrite.remarks import Remarks


class Listener:
    """Hears of each change made through a builder."""

    def inserted(self, op: Operation) -> None:
        """`op` is new, as is all inside it."""

    def modified(self, op: Operation) -> None:
        """The operands, attributes, types or place of `op` changed."""

    def released(self, values: Iterable[Value]) -> None:
        """Each of `values` lost a user."""

    def replaced(self, op: Operation, values: Sequence[Value]) -> None:
        """`values` are about to take the place of the results of `op`."""

    def erased(self, ops: Sequence[Operation]) -> None:
        """`ops` are gone: an erased op, and all that were inside it."""


NOBODY = Listener()
_SILENCE = Remarks()


class Builder:
    """Makes and edits ops. `Builder(op)` inserts before `op`, whose location new ops inherit.

    `before`, `after`, `at_start` and `at_end` give a builder for another place, and leave this one
    as it is. An insertion point stays valid when the op that it was given by is erased.
    """

    __slots__ = ("_anchor", "_block", "_followers", "listener", "op", "remarks")

    def __init__(
        self, op: Operation, remarks: Remarks = _SILENCE, listener: Listener = NOBODY
    ) -> None:
        self.op = op
        self.remarks = remarks
        self.listener = listener
        self._block = op.parent
        self._anchor: Operation | None = op
        self._followers: dict[Operation, Operation | None] = {}
        """For each erased op, the one that came next. Related builders share this."""

    def before(self, op: Operation) -> Builder:
        return self._at(op.parent, op)

    def after(self, op: Operation) -> Builder:
        return self._at(op.parent, op.next)

    def at_start(self, block: Block) -> Builder:
        return self._at(block, block.first)

    def at_end(self, block: Block) -> Builder:
        return self._at(block, None)

    def on_behalf_of(self, op: Operation) -> Builder:
        """Like `before`, with `op` in hand: new ops and remarks get its location."""
        other = self.before(op)
        other.op = op
        return other

    def _at(self, block: Block | None, anchor: Operation | None) -> Builder:
        other = Builder(self.op, self.remarks, self.listener)
        other._block, other._anchor, other._followers = block, anchor, self._followers
        return other

    @property
    def block(self) -> Block:
        """The block that new ops go into."""
        while self._anchor is not None and self._anchor in self._followers:
            self._anchor = self._followers[self._anchor]
        block = self._block if self._anchor is None else self._anchor.parent
        assert block is not None, "the insertion point is in no block"
        return block

    def insert(self, op: OpT) -> OpT:
        """Put a new op at the insertion point, after those inserted before it."""
        block = self.block
        block.insert(op, before=self._anchor)
        for new in op.walk():
            if new.origin is None and new.loc is None:
                new.copy_location(self.op)
        self.listener.inserted(op)
        return op

    def create(
        self,
        name: str,
        /,
        *operands: Value | Operation,
        types: Sequence[Type] | None = None,
        regions: Sequence[Region] = (),
        successors: Sequence[Block] = (),
        **attributes: object,
    ) -> Operation:
        """Insert a new op, and return it. `--mlir-print-op-generic` shows what an op takes.

        An op with one result can stand for an operand. `types` are those of the results, and can be
        left out where they follow from the operands. An attribute is an `Attribute`, or a Python
        value as in `predicate="slt"` or `iterator_types=["parallel"]`. An op that irtool does not
        declare prints in generic form.
        """
        from irtool.rewrite.by_name import create_op

        return self.insert(create_op(name, operands, types, regions, successors, attributes))

    def constant(self, number: float, type: Type) -> Value:
        """Insert an `arith.constant` of `type` that is `number`, or has it in each element."""
        from irtool.rewrite.by_name import create_constant

        return self.insert(create_constant(number, type)).results[0]

    def clone(self, op: OpT, values: dict[Value, Value] | None = None) -> OpT:
        """Insert a deep copy of `op`. `values` swaps its operands, and learns its results."""
        return self.insert(clone(op, values))

    def move(self, op: Operation) -> None:
        """Bring an existing op to the insertion point."""
        block = self.block
        if op is self._anchor:
            self._anchor, self._block = op.next, block
        block.insert(op.detach(), before=self._anchor)
        self.listener.modified(op)

    def inline(self, block: Block, args: Sequence[Value]) -> None:
        """Bring all ops of `block` to the insertion point, with `args` for its arguments."""
        for old, new in zip(block.args, args, strict=True):
            self.replace_uses(old, new)
        for op in block:
            self.move(op)

    def replace(self, op: Operation, new: Value | Sequence[Value] | Operation) -> None:
        """Give the users of `op` other values, and erase it. A detached `new` op is inserted."""
        if isinstance(new, Operation):
            if new.parent is None:
                self.before(op).insert(new)
            new = new.results
        values = (new,) if isinstance(new, Value) else new
        self.listener.replaced(op, values)
        for old, value in zip(op.results, values, strict=True):
            if len(values) == 1 and _can_inherit_name(value, op):
                value.name = old.name
            self.replace_uses(old, value)
        self.erase(op)

    def replace_uses(
        self, old: Value, new: Value, where: Callable[[Operation], bool] | None = None
    ) -> None:
        """Make the users of `old` use `new`."""
        users = list(old.users if where is None else filter(where, old.users))
        if users and new is not old:
            old.replace_uses(new, where and set(users).__contains__)
            for user in users:
                self.listener.modified(user)
            self.listener.released((old,))

    def set_operands(self, op: Operation, operands: Sequence[Value]) -> None:
        previous = op.operands
        op.set_operands(operands)
        self.listener.modified(op)
        self.listener.released([value for value in previous if op not in value.users])

    def set_operand(self, op: Operation, index: int, value: Value) -> None:
        """Make `value` operand number `index` of `op`."""
        self.set_operands(op, (*op.operands[:index], value, *op.operands[index + 1 :]))

    def modified(self, op: Operation) -> None:
        """Say that `op` was changed in place, other than through this builder."""
        self.listener.modified(op)

    def erase(self, op: Operation) -> None:
        """Remove `op` and all inside it."""
        self._followers[op] = op.next
        gone, listener = op.erase(), self.listener
        listener.erased(gone)
        for inner in gone:
            listener.released(inner.operands)

    def remark(self, message: str, see: Operation | Value | None = None) -> None:
        """Tell the user, at the op in hand, what was done to it."""
        self.remarks.remark(self.op, message, see)


def _can_inherit_name(value: Value, replaced: Operation) -> bool:
    producer = value.producer
    if value.name is not None or producer is None:
        return False
    return len(producer.results) == 1 and producer.parent is replaced.parent
