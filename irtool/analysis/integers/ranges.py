"""The range of each integer and index value, worked out on demand."""

from __future__ import annotations

from collections.abc import Callable, Container
from functools import cache

from irtool.analysis.integers.arithmetic import Integers, Known, exactly, size_range, somewhere_in
from irtool.analysis.integers.linear import Interval
from irtool.dialects import arith, tensor
from irtool.dialects.shaped.access import DimQuery
from irtool.ir.core import Operation, Value
from irtool.ir.interfaces import LoopLike
from irtool.ir.traits import constant_int
from irtool.ir.types import INDEX, IntegerType, RankedType, Type, bit_width

_Rule = Callable[[Integers, Known, Known], Known]

_of_width = cache(Integers)
_MAX_WIDTH = 128

_RULES: dict[type[Operation], _Rule] = {
    arith.AddI: Integers.add,
    arith.SubI: Integers.subtract,
    arith.MulI: Integers.multiply,
    arith.DivSI: Integers.divide,
    arith.FloorDivSI: Integers.floor_divide,
    arith.CeilDivSI: Integers.ceil_divide,
    arith.RemSI: Integers.remainder,
    arith.RemUI: Integers.modulo,
    arith.MinSI: Integers.minimum,
    arith.MaxSI: Integers.maximum,
    arith.MinUI: Integers.unsigned_minimum,
    arith.AndI: Integers.bitwise_and,
    arith.OrI: Integers.bitwise_or,
    arith.XOrI: Integers.bitwise_or,
    arith.ShLI: Integers.shift_left,
    arith.ShRSI: Integers.shift_right,
}
# These agree with a signed operation as long as no operand has its top bit set.
_UNSIGNED_RULES: dict[type[Operation], _Rule] = {
    arith.DivUI: Integers.floor_divide,
    arith.CeilDivUI: Integers.ceil_divide,
    arith.MaxUI: Integers.maximum,
    arith.ShRUI: Integers.shift_right,
}
# By name, so that a program without these dialects does not load them.
_AFFINE_OPS = ("affine.apply", "affine.min", "affine.max")
_COUNTING_LOOPS = ("affine.for", "scf.for", "scf.forall", "scf.parallel")
_Resizing = arith.IndexConversion | arith.ExtSI | arith.ExtUI | arith.TruncI
_FOLLOWED = {*_RULES, *_UNSIGNED_RULES}


class Ranges:
    """Sound under wrap-around. A rewrite that keeps each value's meaning keeps this valid."""

    def __init__(self, sizes: Container[Value] = ()) -> None:
        """The caller vouches that the index values in `sizes` are never negative."""
        self._vouched = sizes
        self._known: dict[Value, Known] = {}
        self._sizes: dict[tuple[Value, int], Known] = {}

    def of(self, value: Value) -> Known:
        """What is known of the integer `value`."""
        known, pending = self._known, [value]
        waiting: set[Value] = set()
        while pending:
            if (top := pending[-1]) in known:
                pending.pop()
            elif missing := [each for each in self._inputs(top) if each not in known]:
                if top in waiting:  # It depends on itself, as it may in a graph region.
                    known[top] = _integers(top.type).unknown()
                waiting.add(top)
                pending += missing
            else:
                found = self._compute(top)
                if top in self._vouched:
                    found = found._replace(interval=found.interval.meet(size_range()))
                known[top] = found
        return known[value]

    def size(self, shaped: Value, dim: int) -> Known:
        """The size of one dimension of a ranked tensor or memref."""
        seen: set[Value] = set()
        while isinstance(shaped.type, RankedType) and dim < shaped.type.rank:
            if (size := shaped.type.shape[dim]) is not None:
                return exactly(size)
            op = shaped.producer
            if isinstance(op, tensor.ExtractSlice) and (size := self._cut_to(op, dim)) is not None:
                return exactly(size)
            if not isinstance(op, tensor.Cast) or shaped in seen:
                break
            seen.add(shaped)
            shaped = op.source
        if (shaped, dim) not in self._sizes:
            self._sizes[shaped, dim] = somewhere_in(size_range())
        return self._sizes[shaped, dim]

    def _cut_to(self, op: tensor.ExtractSlice, dim: int) -> int | None:
        """A size that is a constant, although the slice's type does not show it."""
        dropped = op.dropped_dims
        size = [each for at, each in enumerate(op.sizes) if at not in dropped][dim]
        number = constant_int(size)
        return number if number is not None and number >= 0 else None

    def _inputs(self, value: Value) -> list[Value]:
        """What `_compute` will ask about, so that it never has to recurse."""
        op = value.producer
        users: list[Operation] = []
        if op is None:
            users = [loop] if (loop := _loop_of(value)) else []
        elif isinstance(op, arith.Select):
            users = [op, test] if (test := self._test_of(op)) else [op]
        elif type(op) in _FOLLOWED or op.name in _AFFINE_OPS or isinstance(op, _Resizing):
            users = [op]
        return [each for user in users for each in user.operands if _is_tracked(each.type)]

    def _compute(self, value: Value) -> Known:
        integers, op = _integers(value.type), value.producer
        if (constant := constant_int(value)) is not None:
            return exactly(constant)
        if op is None:
            if (loop := _loop_of(value)) is None:
                return integers.unknown()
            from irtool.analysis.integers.index_ranges import counter_range

            return counter_range(self.of, loop, value) or integers.unknown()
        if isinstance(op, DimQuery):
            dim = op.dimension
            return (
                somewhere_in(size_range())
                if dim is None
                else integers.wrap(*self.size(op.source, dim))
            )
        if not all(_is_tracked(each.type) for each in (value, *op.operands)):
            return integers.unknown()
        if isinstance(op, arith.Select):
            return self._selected(op)
        if op.name in _AFFINE_OPS:
            from irtool.analysis.integers.index_ranges import affine_range

            return affine_range(self.of, op)
        if isinstance(op, _Resizing):
            (source,) = op.operands
            signed = not isinstance(op, arith.ExtUI | arith.IndexCastUI)
            return integers.resize(self.of(source), _integers(source.type), signed=signed)
        if rule := _RULES.get(type(op)) or _UNSIGNED_RULES.get(type(op)):
            a, b = (self.of(operand) for operand in op.operands)
            if type(op) in _RULES or min(a.interval.low, b.interval.low) >= 0:
                return rule(integers, a, b)
        return integers.unknown()

    def _test_of(self, select: arith.Select) -> arith.CmpI | None:
        condition = select.operands[0]
        test = condition.producer
        if not isinstance(test, arith.CmpI):
            return None
        return test if _is_tracked(test.lhs.type) else None

    def _selected(self, select: arith.Select) -> Known:
        """Each choice is narrowed by what the comparison says where it is taken."""
        _, chosen, other = select.operands
        first, second = self.of(chosen), self.of(other)
        spans = [first.interval, second.interval]
        test = self._test_of(select)
        if test is not None and test.predicate in ("slt", "sle", "sgt", "sge"):
            small, big = test.operands if test.predicate[1] == "l" else test.operands[::-1]
            gap = int(test.predicate[2] == "t")
            left, right = self.of(small).interval, self.of(big).interval
            if left.high + gap <= right.low or left.low + gap > right.high:
                return first if left.high + gap <= right.low else second
            if_true = {
                small: Interval(left.low, right.high - gap),
                big: Interval(left.low + gap, right.high),
            }
            if_false = {
                small: Interval(right.low + 1 - gap, left.high),
                big: Interval(right.low, left.high - 1 + gap),
            }
            spans[0] = spans[0].meet(if_true.get(chosen, spans[0]))
            spans[1] = spans[1].meet(if_false.get(other, spans[1]))
        return somewhere_in(Interval.around(*spans[0], *spans[1]))


def _loop_of(value: Value) -> Operation | None:
    loop = value.block.parent_op if value.block else None
    if isinstance(loop, LoopLike) and loop.name in _COUNTING_LOOPS:
        return loop if value in loop.induction_vars else None
    return None


def _is_tracked(type: Type) -> bool:
    return type is INDEX or (isinstance(type, IntegerType) and 0 < type.width <= _MAX_WIDTH)


def _integers(type: Type) -> Integers:
    return _of_width(bit_width(type))
