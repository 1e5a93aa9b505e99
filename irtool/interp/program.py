"""What all runs of the same IR share: symbol tables, a plan for each block, and cached facts."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from typing import Any, NamedTuple

from irtool.interp.faults import Unsupported
from irtool.interp.registry import SEMANTICS, Run
from irtool.interp.values.data import MAX_RANK, require_rank
from irtool.ir.attributes import SymbolRefAttr
from irtool.ir.core import Block, Operation, Value
from irtool.ir.symbols import Symbols
from irtool.ir.types import RankedType, ShapedType, TensorType, Type, indices_of_width
from irtool.syntax.data_layout import UNKNOWN_WIDTH, has_one_index_width, index_width


class Step(NamedTuple):
    """An op, the function that runs it, and the values that can be dropped afterwards."""

    op: Operation
    run: Run
    lanewise: bool
    last_uses: list[Value]


class Program:
    """What runs of the same IR can share. The IR must not change meanwhile."""

    def __init__(self, stand_ins: Mapping[Operation, Operation] | None = None) -> None:
        self.stand_ins = stand_ins or {}
        """Functions to run in place of those that the symbol tables hold."""
        self.symbols = Symbols()
        self.plans: dict[Block, list[Step]] = {}
        self.state: dict[object, Any] = {}
        """Caches that last from run to run. Each user of this picks its own key."""
        self._facts: dict[tuple[object, Operation], Any] = {}

    def lookup(self, user: Operation, symbol: str | SymbolRefAttr) -> Operation | None:
        found = self.symbols.lookup(user, symbol)
        return found and self.stand_ins.get(found, found)

    def once(self, derive: Callable[[Any], Any], op: Operation) -> Any:
        """`derive(op)`, computed the first time only."""
        key = (derive, op)
        if key not in self._facts:
            self._facts[key] = derive(op)
        return self._facts[key]

    def plan(self, block: Block) -> list[Step]:
        """Work out the steps of `block`, and keep them in `plans`."""
        steps, seen = [], set()
        for op in reversed(list(block)):
            used = [v for inner in op.walk() for v in inner.operands if v not in seen]
            seen.update(used)
            # A tensor's memory is released after its last use.
            last_uses = [v for v in dict.fromkeys(used) if op.next and _stays_in(v, block)]
            ends = op.is_terminator and not op.successors
            found = SEMANTICS.get(op) or (_yield if ends else _unknown, ends)
            if _highest_rank(op) > MAX_RANK:
                found = _refuse_rank, False
            is_scalar = all(map(is_one_element, op.result_types))
            steps.append(Step(op, found[0], found[1] and is_scalar, last_uses))
        self.plans[block] = steps[::-1]
        return self.plans[block]


def indices_as_in(function: Operation) -> AbstractContextManager[None]:
    """Give `index` the width that it has in `function`, to make inputs and to run it."""
    if (width := index_width(function)) is None:
        raise Unsupported(f"lies in a module that {UNKNOWN_WIDTH}")
    if not has_one_index_width(function):
        raise Unsupported("holds a module whose index has another width")
    return indices_of_width(width)


def is_one_element(type: Type) -> bool:
    """Whether a value is a scalar or a tensor of rank 0. In lanes, either is an array."""
    return not isinstance(type, ShapedType) or (isinstance(type, TensorType) and not type.shape)


def _stays_in(value: Value, block: Block) -> bool:
    is_only_block = block.parent is not None and len(block.parent.blocks) == 1
    return is_only_block and isinstance(value.type, ShapedType) and value.block is block


def _yield(m: Any, op: Operation) -> list[Any]:
    values: list[Any] = m.all(op.operands)
    return values


def _highest_rank(op: Operation) -> int:
    return max((type.rank for type in op.result_types if isinstance(type, RankedType)), default=0)


def _refuse_rank(m: Any, op: Operation) -> None:
    require_rank(_highest_rank(op))


def _unknown(m: Any, op: Operation) -> None:
    raise Unsupported("has no meaning that the interpreter knows")
