"""Takes the regions out of an op, to run in its place or to become those of another."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from irtool.ir.attributes import ArrayAttr
from irtool.ir.core import Block, Operation, Value
from irtool.ir.effects import is_effect_free, is_removable
from irtool.ir.traits import GraphRegions
from irtool.ir.unknown import UnknownOp
from irtool.rewrite import Builder, Declined

T = TypeVar("T")


def picked(items: Sequence[T], kept: Iterable[int]) -> list[T]:
    return [items[at] for at in kept]


def is_outer(value: Value, op: Operation) -> bool:
    """Whether `value`, which a terminator of `op` uses, is defined before `op`."""
    return value.block is not None and value.block.parent_op is not op


def forward(build: Builder, pairs: Iterable[tuple[Value, Value]]) -> bool:
    """Give the users of each first value the second. Returns whether there were any."""
    changed = False
    for old, new in pairs:
        if old.users and old is not new:
            build.replace_uses(old, new)
            changed = True
    return changed


def order_at_risk(op: Operation, block: Block) -> Declined | None:
    """Why the ops of `block` cannot stand in the place of `op`, if so."""
    parent = op.parent_op
    if not isinstance(parent, UnknownOp | GraphRegions):
        return None
    if sum(not is_effect_free(inner) for inner in block) < 2:
        return None
    return Declined(f"its body has several effects, and '{parent.name}' may not keep their order")


def numbering_at_risk(op: Operation, count: int, part: str = "result") -> Declined | None:
    """Why `op` must keep its `count` results or dimensions in their places, if so."""
    for name, attr in op.attrs.items():
        has_one_each = isinstance(attr, ArrayAttr) and len(attr.items) == count > 0
        if has_one_each and name not in op.definition.property_keys:
            return Declined(f"its attribute '{name}' may have an entry for each {part}")
    return None


def takes_blocks(op: Operation) -> bool:
    """Whether the region that holds `op` may have several blocks."""
    parent, region = op.parent_op, op.parent and op.parent.parent
    if parent is None or isinstance(parent, UnknownOp):
        return False
    fields = parent.definition.regions.fields
    return any(field.blocks == "many" and region in field.regions(parent) for field in fields)


def run_in_place(build: Builder, block: Block, args: Sequence[Value] = ()) -> Sequence[Value]:
    """Bring the ops of `block` to the insertion point. Returns what its terminator was given."""
    end = block.terminator
    build.inline(block, args)
    values = end.operands
    build.erase(end)
    return values


def take_over(build: Builder, old: Operation, new: Operation, kept: Iterable[int]) -> bool:
    """Replace `old` with `new`, which gets its blocks and stands for the results numbered."""
    build.insert(new)
    for source, target in zip(old.regions, new.regions, strict=True):
        for block in source.take_blocks().blocks:
            target.append(block)
    forward(build, zip(picked(old.results, kept), new.results, strict=True))
    build.erase(old)
    return True


def keep_args(block: Block, kept: Iterable[int], start: int = 0) -> None:
    """Of the arguments from `start` on, keep those numbered."""
    block.erase_args(set(range(start, len(block.args))).difference(start + at for at in kept))


class Needs:
    """What `roots` and the effects in the regions of `loop` depend on, over any iterations.

    `feeds` gives, for a block argument, the value that a terminator hands to it.
    """

    def __init__(
        self, loop: Operation, roots: Iterable[Value], feeds: Mapping[Value, Value]
    ) -> None:
        ops = [op for region in loop.regions for op in region.entry if not op.is_terminator]
        self._idle = {op: None for op in ops if is_removable(op)}
        self._values: set[Value] = set()
        pending = [
            *roots,
            *(value for op in ops if op not in self._idle for value in op.all_operands()),
        ]
        while pending:
            if (value := pending.pop()) in self._values:
                continue
            self._values.add(value)
            if value in feeds:
                pending.append(feeds[value])
            elif (producer := value.producer) is not None and producer in self._idle:
                del self._idle[producer]
                pending += producer.all_operands()

    def __contains__(self, value: Value) -> bool:
        return value in self._values

    def erase_others(self, build: Builder) -> None:
        for op in reversed(self._idle):
            build.erase(op)
