"""Each constant is kept once, as far out as it may go. This cannot be turned off."""

from __future__ import annotations

from irtool.dialects import arith
from irtool.ir.core import Block, Operation, Value
from irtool.ir.traits import ConstantLike, may_be_isolated
from irtool.ir.types import RankedType, ShapedType, Type
from irtool.rewrite import Builder


def number(build: Builder, value: float, type: Type) -> Value | None:
    """A new scalar or splat constant; None if the shape of `type` is not static."""
    if isinstance(type, ShapedType) and not (isinstance(type, RankedType) and type.is_static):
        return None
    return build.insert(arith.Constant.number(value, type)).result


class ConstantPool:
    def __init__(self, root: Operation) -> None:
        self._root = root
        self._shared: dict[tuple[object, ...], Operation] = {}

    def share_constant(self, op: ConstantLike, build: Builder) -> bool:
        """Equal constants become one.

        It stands at the start of the nearest isolated or foreign region.

        Before: %a = arith.constant 1
                scf.if %c { %b = arith.constant 1; use(%a, %b) }
        After:  %a = arith.constant 1
                scf.if %c { use(%a, %a) }
        """
        outermost = self._outermost(op)
        assert outermost.parent is not None and outermost.parent.parent is not None
        home = outermost.parent.parent.entry
        key = self._key(op, home)
        shared = self._shared.get(key)
        if shared is None or shared.parent is not home:
            self._shared[key] = op
            prev = op.prev
            if op.parent is home and (prev is None or self._is_shared(prev, home)):
                return False
            build.at_start(home).move(op)
            return True
        if shared is op:
            return False
        if outermost.parent is home and not shared.is_before(outermost):
            build.at_start(home).move(shared)
        build.replace(op, shared.results)
        return True

    def _outermost(self, op: Operation) -> Operation:
        for parent in op.ancestors():
            if parent is self._root or may_be_isolated(parent):
                break
            op = parent
        return op

    def _is_shared(self, op: Operation, home: Block) -> bool:
        return isinstance(op, ConstantLike) and self._shared.get(self._key(op, home)) is op

    @staticmethod
    def _key(op: ConstantLike, home: Block) -> tuple[object, ...]:
        return home, type(op), op.constant, op.results[0].type
