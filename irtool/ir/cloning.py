"""Deep copies of ops and regions."""

from __future__ import annotations

from typing import overload

from irtool.ir.core import Block, Operation, OpT, Region, Value
from irtool.ir.unknown import CapturedValue


class Cloner:
    """Copies IR. `values` maps originals to stand-ins: preset by the caller, or copied so far."""

    def __init__(self, values: dict[Value, Value] | None = None) -> None:
        self.values = {} if values is None else values
        self.blocks: dict[Block, Block] = {}

    def op(self, op: OpT) -> OpT:
        copies: list[tuple[Operation, Operation]] = []
        copy = self._copy_op(op, copies)
        self._connect(copies)
        return copy

    def region(self, region: Region) -> Region:
        copies: list[tuple[Operation, Operation]] = []
        copy = self._copy_region(region, copies)
        self._connect(copies)
        return copy

    def _connect(self, copies: list[tuple[Operation, Operation]]) -> None:
        # Last, because a use may come before its definition in the text.
        for op, copy in copies:
            copy.set_operands([self.values.get(value, value) for value in op.operands])
            copy.successors = tuple(self.blocks.get(block, block) for block in op.successors)

    def _copy_op(self, op: OpT, copies: list[tuple[Operation, Operation]]) -> OpT:
        regions = [self._copy_region(region, copies) for region in op.regions]
        copy = op.remake((), op.result_types, regions)
        for old, new in zip(op.results, copy.results, strict=True):
            new.name = old.name
            self.values[old] = new
        for capture in op.captured:
            entry = self.blocks[capture.stand_in.owner]
            stand_in = self.values[capture.stand_in] = CapturedValue(capture.operands[0], entry)
            stand_in.capture.namesake = capture.namesake
            copies.append((capture, stand_in.capture))
        copies.append((op, copy))
        return copy

    def _copy_region(self, region: Region, copies: list[tuple[Operation, Operation]]) -> Region:
        copy = Region()
        for block in region.blocks:
            new_block = self.blocks[block] = copy.append(Block(block.arg_types))
            new_block.name = block.name
            for old, new in zip(block.args, new_block.args, strict=True):
                new.name, new.origin, new.loc = old.name, old.origin, old.loc
                self.values[old] = new
            for op in block:
                new_block.insert(self._copy_op(op, copies))
        return copy


@overload
def clone(original: OpT, values: dict[Value, Value] | None = None) -> OpT: ...
@overload
def clone(original: Region, values: dict[Value, Value] | None = None) -> Region: ...
def clone(
    original: Operation | Region, values: dict[Value, Value] | None = None
) -> Operation | Region:
    """A deep copy of an op or a region, which belongs nowhere yet.

    The copy uses `values[v]` in place of each `v` in the dictionary `values`, and adds to it the
    copies of the values that it defines. A region has one owner, so give `Builder.create` a clone
    of another op's region.
    """
    cloner = Cloner(values)
    return cloner.region(original) if isinstance(original, Region) else cloner.op(original)
