"""One run: it holds the values, follows control flow, and counts steps and memory."""

from __future__ import annotations

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from math import prod
from typing import Any, NamedTuple, Protocol, TypeVar
from weakref import WeakSet

import numpy as np

from irtool.interp.faults import STEP_LIMIT, Divergent, Fault, LimitReached, Unsupported
from irtool.interp.nondeterminism import Nondeterminism
from irtool.interp.options import Limits, Progress
from irtool.interp.program import Program, Step, is_one_element
from irtool.interp.races.tasks import Tasks
from irtool.interp.registry import Run
from irtool.interp.values.data import Data, require_rank, require_sizes
from irtool.interp.values.memory import Allocation, Buffer, Owner, reach, row_major
from irtool.interp.values.numerics import Array, DType, dtype_of
from irtool.ir.core import Block, Operation, Region, Value
from irtool.ir.symbols import FunctionLike
from irtool.ir.traits import AllocationScope, NoEffect
from irtool.ir.types import (
    INDEX,
    RankedType,
    Type,
    bit_width,
)
from irtool.syntax.data_layout import index_width

ELEMENTS_PER_STEP = 512
_STEPS_PER_ARRAY = 4
_STEPS_PER_REPORT = 20_000
_PYTHON_FRAMES = 20_000

T = TypeVar("T")

CompiledLoop = Callable[["Machine", Any, Sequence[Any]], Any]
"""Takes the machine, the place to start at, and the values that the loop carries."""


class Jump(NamedTuple):
    """What a branch returns."""

    block: Block
    args: list[Any]
    code: CompiledLoop | None = None


class ExternalStubs(Protocol):
    """Stands in for what a module only declares."""

    def call(self, m: Machine, function: FunctionLike, args: Sequence[Any]) -> list[Any]: ...

    def contents(self, m: Machine, name: str, type: RankedType) -> Data: ...


Observer = Callable[["Machine", Operation], None]
"""Sees each op just before it runs."""


class LoopObserver(ABC):
    """An observer that does not keep loops from being compiled.

    In a compiled loop it sees only the ops that steer control. It sees each at least once for each
    value of its conditions, and a backward branch at least twice.
    """

    @abstractmethod
    def __call__(self, m: Machine, op: Operation) -> None: ...

    @abstractmethod
    def compared(self, op: Operation, gap: float) -> None:
        """`gap` is a comparison's left side minus its right. Only ever smaller gaps are told."""

    @abstractmethod
    def repeats(self, loop: Operation) -> None:
        """A loop takes a second trip."""


def steps_for_array(elements: int) -> int:
    return _STEPS_PER_ARRAY + elements // ELEMENTS_PER_STEP


class Machine:
    """One run. `m[value]` is a `Data`, a `Buffer`, or whatever a dialect makes of its own type."""

    def __init__(
        self,
        program: Program,
        limits: Limits,
        *,
        nondeterminism: Nondeterminism | None = None,
        stubs: ExternalStubs | None = None,
        progress: Progress | None = None,
    ) -> None:
        self.program = program
        self.limits = limits
        self.nondeterminism = nondeterminism or Nondeterminism()
        self.stubs = stubs
        self.steps = 0
        self.entered: set[Block] = set()
        self.values: dict[Value, Any] = {}
        self.globals: dict[Operation, Buffer] = {}
        self.state: dict[object, Any] = {}
        """For dialects that keep something for the length of a run, under a key of their own."""
        self.tasks = Tasks()
        self.in_lanes = False
        """Whether a body is running for many points at once."""
        self.forgives_affine_overflow = False
        """Whether affine expressions go on in whole numbers where a part overflows an index."""
        self.in_free_order: frozenset[Operation] = frozenset()
        """The ops of the current reduction, which may take its terms in any order."""
        self.dispatch: Callable[[Machine, Operation, Run], Any] | None = None
        """If set, it runs each op. A dialect uses it to skip ops or to repeat them per core."""
        self.observer: Observer | None = None
        self.at_exit: list[Callable[[], None]] = []
        """Called when a function that was started from outside has returned."""
        self._progress = progress
        self._next_check = 0
        self._callers: list[dict[Value, Any]] = []
        self._stack: list[Allocation] = []
        self._allocations: WeakSet[Allocation] = WeakSet()
        self._bytes = 0

    def __getitem__(self, value: Value) -> Any:
        return self.values[value]

    @property
    def call_depth(self) -> int:
        return len(self._callers)

    def kept(self, key: object, make: Callable[[], T]) -> T:
        """What `state` holds under `key`. It is made on first use."""
        if key not in self.state:
            self.state[key] = make()
        found: T = self.state[key]
        return found

    def all(self, values: Iterable[Value]) -> list[Any]:
        known = self.values
        return [known[value] for value in values]

    def indices(self, values: Iterable[Value]) -> list[Array]:
        """Python ints, or arrays in a body that runs for many points."""
        arrays = [self.values[value].defined("an index") for value in values]
        return [each.astype(np.int64, copy=False) if each.ndim else int(each) for each in arrays]

    def number(self, value: int | Value, role: str = "an index or size") -> int:
        """One signed number, from a value or an entry of a mixed index list."""
        if isinstance(value, int):
            return value
        array = self.values[value].defined(role)
        if not array.ndim:
            return int(array)
        if not array.size or np.any(array != array.flat[0]):
            raise Divergent
        return int(array.flat[0])

    def numbers(self, values: Iterable[int | Value]) -> list[int]:
        return [self.number(value) for value in values]

    def shape(self, type: RankedType, dynamic_sizes: Iterable[Value]) -> list[int]:
        sizes = iter(self.numbers(dynamic_sizes))
        return [next(sizes) if size is None else size for size in type.shape]

    def start(self, function: FunctionLike, args: Sequence[Any]) -> list[Any]:
        """Call a function from outside."""
        depth = sys.getrecursionlimit()
        sys.setrecursionlimit(max(depth, _PYTHON_FRAMES))
        try:
            with np.errstate(all="ignore"), self.running(function):
                results = self.call(function, args)
                for finish in self.at_exit:
                    finish()
                return results
        finally:
            sys.setrecursionlimit(depth)

    def call(self, function: FunctionLike, args: Sequence[Any]) -> list[Any]:
        if not function.body.blocks:
            if self.in_lanes:
                raise Divergent
            if self.stubs is None:
                raise Unsupported(f"needs @{function.sym_name}, which has no body")
            return self.stubs.call(self, function, args)
        if self.program.once(index_width, function) != bit_width(INDEX):
            raise Unsupported(f"needs @{function.sym_name}, whose index has another width")
        self._callers.append(self.values)
        self.values = {}
        try:
            return self.run(function.body, args)
        finally:
            self.values = self._callers.pop()

    def run(self, region: Region, args: Sequence[Any] = ()) -> list[Any]:
        """Run a region; returns what its last terminator yields."""
        mark = len(self._stack)
        outcome: Any = Jump(region.entry, list(args))
        while isinstance(outcome, Jump):
            block = outcome.block
            if outcome.code:
                outcome = outcome.code(self, block, outcome.args)
                continue
            self.entered.add(block)
            self.values.update(zip(block.args, outcome.args, strict=True))
            outcome = self.run_steps(self.program.plans.get(block) or self.program.plan(block))
        if len(self._stack) > mark and isinstance(region.parent, AllocationScope):
            self.unwind(mark)
        return outcome if isinstance(outcome, list) else []

    @property
    def stack_height(self) -> int:
        return len(self._stack)

    def unwind(self, height: int) -> None:
        """Release what was allocated on the stack since it had this height."""
        while len(self._stack) > height:
            self._stack.pop().release("went out of scope")

    def run_for(self, op: Operation, region: Region, args: Sequence[Any]) -> list[Any]:
        """Run a region that is not part of the program, but says what `op` means."""
        self._callers.append(self.values)
        self.values = {}
        try:
            return self.run(region, args)
        except Fault as fault:
            fault.op = None
            fault.blame(op)
            raise
        finally:
            self.values = self._callers.pop()

    def run_ops(self, block: Block, ops: frozenset[Operation]) -> None:
        """Run only these ops of a block."""
        self.entered.add(block)
        plan = self.program.plans.get(block) or self.program.plan(block)
        self.run_steps([step for step in plan if step.op in ops])

    def run_steps(self, steps: list[Step]) -> Any:
        values, outcome = self.values, None
        tasks, outer = self.tasks, self.tasks.op
        self.steps += len(steps)
        for op, run, lanewise, last_uses in steps:
            tasks.op = op
            try:
                if self.steps >= self._next_check:
                    self.spend(0)
                if self.observer:
                    self.observer(self, op)
                if self.in_lanes and not lanewise and not self._is_uniform(op):
                    raise Divergent
                outcome = self.dispatch(self, op, run) if self.dispatch else run(self, op)
            except Fault as fault:
                fault.blame(op)
                raise
            except (RecursionError, MemoryError) as error:
                what = "memory" if isinstance(error, MemoryError) else "room for nested calls"
                limit = LimitReached(f"ran out of {what}")
                limit.blame(op)
                raise limit from None
            if op.results:
                if isinstance(outcome, list):
                    values.update(zip(op.results, outcome, strict=True))
                else:
                    values[op.results[0]] = outcome
            for value in last_uses:
                values.pop(value, None)
        tasks.op = outer
        return outcome

    def _is_uniform(self, op: Operation) -> bool:
        """Whether the op does the same at every point of a body, so that once is enough."""
        if op.regions or not isinstance(op, NoEffect):
            return False
        scalars = self.all(v for v in op.operands if is_one_element(v.type))
        return not any(isinstance(each, Data) and each.shape for each in scalars)

    @contextmanager
    def mode(
        self, *, lanes: bool | None = None, free_order: frozenset[Operation] | None = None
    ) -> Iterator[None]:
        """Set `in_lanes` or `in_free_order` for a while."""
        saved = self.in_lanes, self.in_free_order
        self.in_lanes = self.in_lanes if lanes is None else lanes
        self.in_free_order = self.in_free_order if free_order is None else free_order
        try:
            yield
        finally:
            self.in_lanes, self.in_free_order = saved

    @contextmanager
    def running(self, op: Operation) -> Iterator[None]:
        """Blame `op` for faults, where another op does its work."""
        outer, self.tasks.op = self.tasks.op, op
        try:
            yield
        except Fault as fault:
            fault.blame(op)
            raise
        finally:
            self.tasks.op = outer

    @contextmanager
    def set_aside(self, values: dict[Value, Any]) -> Iterator[None]:
        """Use other `values` and an empty stack for a while, as another task does."""
        tasks = self.tasks
        saved = self.values, self._callers, self._stack, tasks.current, tasks.op
        self.values, self._callers, self._stack = values, [], []
        try:
            yield
        finally:
            self.values, self._callers, self._stack, tasks.current, tasks.op = saved

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps >= self._next_check:
            self.foresee(0)
            self._next_check = min(self.steps + _STEPS_PER_REPORT, self.limits.steps + 1)
            if self._progress:
                self._progress(f"{self.steps:,} steps")

    @property
    def steps_to_next_check(self) -> int:
        return self._next_check - self.steps

    def foresee(self, steps: int) -> None:
        """Stop now if this many more steps, which are sure to come, are too many."""
        if self.steps + steps > self.limits.steps:
            raise LimitReached(f"goes past the limit of {self.limits.steps:,} {STEP_LIMIT}")

    def reserve(self, shape: Sequence[int], dtype: DType) -> None:
        """Account for an array that is about to be made."""
        require_sizes(shape)
        require_rank(len(shape))
        # NumPy refuses huge dimensions even beside an empty one.
        count = prod([size or 1 for size in shape])
        needed = count * dtype.itemsize
        if self._bytes + needed > self.limits.memory:
            self._bytes = self._bytes_in_use()
            if self._bytes + needed > self.limits.memory:
                limit = self.limits.memory_text
                raise LimitReached(f"goes past the limit of {limit} (--max-memory)")
        self._bytes += needed
        self.spend(steps_for_array(count))

    def _bytes_in_use(self) -> int:
        arrays = [allocation.elements for allocation in self._allocations]
        for frame in (*self._callers, self.values):
            arrays += [value.array for value in frame.values() if isinstance(value, Data)]
        owners = [each.base if isinstance(each.base, np.ndarray) else each for each in arrays]
        return sum({id(owner): owner.nbytes for owner in owners}.values())

    def allocate(
        self,
        shape: Sequence[int],
        element: Type,
        owner: Owner,
        strides: Sequence[int] | None = None,
        offset: int = 0,
    ) -> Buffer:
        """A memref of new, uninitialized memory."""
        dtype = dtype_of(element)
        self.reserve(shape, dtype)
        strides = row_major(shape) if strides is None else strides
        low, high = (0, -1) if 0 in shape else reach(shape, strides, offset)
        if low < 0:
            raise Unsupported("needs a layout that reaches before the start of its memory")
        self.reserve([max(high + 1 - prod(shape), 0)], dtype)
        allocation = Allocation(high + 1, dtype, owner, self.tasks)
        self._allocations.add(allocation)
        if owner == "stack":
            self._stack.append(allocation)
        return Buffer(allocation, dtype, shape, strides, offset)
