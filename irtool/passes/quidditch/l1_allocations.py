"""`--quidditch-lower-l1-allocations`."""

from __future__ import annotations

from typing import NamedTuple, TypeGuard

from irtool.analysis.cores import Cores, core_count
from irtool.dialects import arith, memref
from irtool.dialects.quidditch_snitch import L1, ComputeCoreIndex, L1MemoryView
from irtool.ir.affine import Dim
from irtool.ir.cloning import clone
from irtool.ir.core import Operation, Value
from irtool.ir.diagnostics import IRError
from irtool.ir.symbols import FunctionLike
from irtool.ir.traits import IsolatedFromAbove
from irtool.ir.types import (
    I8,
    ComplexType,
    FloatType,
    IndexType,
    IntegerType,
    MemRefType,
    Type,
    bit_width,
)
from irtool.passes.quidditch.l1_types import drop_l1_from_types, fixed_types, without_l1
from irtool.passes.quidditch.lifetimes import Escapes, overlapping_runs, own_frees
from irtool.rewrite import Builder, Declined, Pass, Remarks, option
from irtool.transforms.index import apply


class _Layout(NamedTuple):
    """All in elements, except `element_bytes`."""

    sizes: list[int]
    strides: list[int]
    offset: int
    element_bytes: int

    @property
    def extent(self) -> int:
        steps = zip(self.sizes, self.strides, strict=True)
        last = self.offset + sum((size - 1) * stride for size, stride in steps)
        return 0 if 0 in self.sizes else last + 1


class _Slot(NamedTuple):
    """The bytes from `start` to `end`. With a `core` index, each core has `stride` of them."""

    op: memref.Allocation
    layout: _Layout
    start: int
    end: int
    core: ComputeCoreIndex | None
    stride: int


class LowerL1Allocations(Pass, name="quidditch-lower-l1-allocations"):
    """Give each allocation in L1 a fixed place there.

    Each `memref.alloc` and `memref.alloca` in L1 becomes a view of `l1_memory_view`, and the L1
    memory space is removed from all types. Each function's allocations are laid out from byte 0, in
    the order of the text, and no byte is used twice. An allocation inside a loop that was dealt out
    to the cores gets one place for each core. It is an error if they do not fit.

    The pass assumes that a running function owns the first `l1-memory-bytes` of L1. Foreign ops and
    globals must not use those bytes.

    # What it leaves alone

    An allocation stays, behind a `memref.memory_space_cast`, in these cases:

    - Its sizes and strides are not constants, or its elements are vectors or memrefs.
    - It may outlive its loop iteration, or it is on the heap and may outlive its function.
    - A microkernel that uses it is not fenced before the iteration ends.
    - It is inside an `scf.forall`, an `scf.parallel` or a `pipeline`, whose iterations may overlap.
    - Its function calls one that uses L1 or has no body, may run on several cores at once, or has
      an `l1_memory_view` already.
    - Its function, or a caller of it, is public and takes a buffer in L1.
    """

    follows_into_unknown_ops = (Type,)

    l1_memory_bytes: int = option(112_640, "How many bytes of L1 a function may use.")
    _cores: Cores | None = None

    def run(self, root: Operation, remarks: Remarks) -> None:
        if not 0 <= self.l1_memory_bytes < 1 << 62:
            raise IRError("'l1-memory-bytes' must be a number of bytes", root.origin)
        cores = self._cores = Cores.around(root, self._cores)
        obstacles = _Obstacles(cores)
        groups: dict[Operation | None, list[memref.Allocation]] = {}
        for op in filter(_allocates_in_l1, root.walk()):
            groups.setdefault(op.enclosing(FunctionLike), []).append(op)
        plans, unplaced = [], set[Operation]()
        for function, ops in groups.items():
            shared = obstacles.other_user(function)
            misses = {op: miss for op in ops if (miss := shared or obstacles.of(op))}
            for op, miss in misses.items():
                remarks.declined(op, miss)
            unplaced.update(misses)
            plans.append(self._arrange([op for op in ops if op not in misses], cores))
        fixed = fixed_types(root, unplaced)
        for slots in plans:
            views: dict[Operation, Value] = {}
            for slot in slots:
                _place(slot, self._view_for(slot.op, views), Builder(slot.op, remarks))
            remarks.count("bytes of L1", slots[-1].end if slots else 0)
        drop_l1_from_types(root, fixed)

    def _arrange(self, ops: list[memref.Allocation], cores: Cores) -> list[_Slot]:
        slots, end = [], 0
        for op in ops:
            layout, index = _layout_of(op.result.type), cores.index_around(op)
            assert layout is not None
            alignment = max(op.alignment or 1, layout.element_bytes)
            size = layout.extent * layout.element_bytes
            start, stride = _rounded_up(end, alignment), _rounded_up(size, alignment)
            end = start + size + (stride * (core_count(index) - 1) if index else 0)
            slots.append(_Slot(op, layout, start, end, index, stride))
        for slot in slots:
            if slot.end > self.l1_memory_bytes:
                whose = f" for {core_count(slot.core)} cores" if slot.core else ""
                raise slot.op.error(
                    f"does not fit into L1: it takes {slot.end - slot.start} bytes{whose}; the "
                    f"function needs {end} in all, and 'l1-memory-bytes' is {self.l1_memory_bytes}"
                )
        return slots

    def _view_for(self, op: Operation, views: dict[Operation, Value]) -> Value:
        scope = op.enclosing(IsolatedFromAbove)
        assert scope is not None
        if scope not in views:
            view = L1MemoryView.build(result=MemRefType([self.l1_memory_bytes], I8))
            views[scope] = Builder(scope).at_start(scope.regions[0].entry).insert(view).result
        return views[scope]


def _allocates_in_l1(op: Operation) -> TypeGuard[memref.Allocation]:
    return isinstance(op, memref.Allocation) and op.result.type.memory_space is L1


def _is_declaration(op: Operation) -> bool:
    """Such a function may be compiled elsewhere, with L1 laid out from the first byte too."""
    return isinstance(op, FunctionLike) and not any(region.blocks for region in op.regions)


def _given_l1(op: Operation) -> Operation | None:
    if not (isinstance(op, FunctionLike) and op.is_public):
        return None
    return op if any(without_l1(type) is not type for type in op.signature.inputs) else None


def _rounded_up(number: int, multiple: int) -> int:
    return -(-number // multiple) * multiple


class _Obstacles:
    def __init__(self, cores: Cores) -> None:
        self._views, calls = cores.views, cores.calls
        self._escapes = Escapes()
        self._hidden_cause = cores.hidden_causes()
        self._call_of_user = calls.downward(
            lambda op: isinstance(op, L1MemoryView) or _allocates_in_l1(op) or _is_declaration(op)
        )
        self._caller_given_l1 = calls.upward(lambda call: _given_l1(calls.function_of(call)))
        self._overlapping_caller = calls.upward(overlapping_runs)
        self._view_of_caller = calls.upward(lambda call: cores.views.get(calls.function_of(call)))

    def other_user(self, function: Operation | None) -> Declined | None:
        """Each function is laid out from the first byte on, so only one at a time may use L1."""
        if function is None:
            return Declined("it is not inside a function that irtool knows")
        if view := self._views.get(function):
            return Declined("its function already places buffers in L1", see=view)
        if call := self._call_of_user(function):
            return Declined(
                "its function calls another that may use the same bytes of L1", see=call
            )
        if given := _given_l1(function) or self._caller_given_l1(function):
            return Declined("an outside caller passes L1 memory, which may lie anywhere", see=given)
        if outer := self._overlapping_caller(function):
            return Declined("its function may run several times at once", see=outer)
        if view := self._view_of_caller(function):
            return Declined("a caller of its function already places buffers in L1", see=view)
        return None

    def of(self, op: memref.Allocation) -> Declined | None:
        if _layout_of(op.result.type) is None:
            return Declined("it needs scalar elements, and constant sizes and strides")
        if outer := overlapping_runs(op):
            reason = f"the iterations of '{outer.name}' may overlap, and would share it"
            return Declined(reason, see=outer)
        if cause := self._hidden_cause(op):
            return Declined("several cores may run it, and would share it", see=cause)
        return self._escapes.of(op)


def _layout_of(type: MemRefType) -> _Layout | None:
    layout, element = type.strides_and_offset(), type.element
    if layout is None or not isinstance(element, IntegerType | IndexType | FloatType | ComplexType):
        return None
    sizes, strides = (
        [n for n in each if n is not None and n >= 0] for each in (type.shape, layout[0])
    )
    if layout[1] is None or layout[1] < 0 or not len(sizes) == len(strides) == type.rank:
        return None
    element_bytes = 1 << max((bit_width(element) - 1).bit_length() - 3, 0)
    return _Layout(sizes, strides, layout[1], element_bytes)


def _place(slot: _Slot, memory: Value, build: Builder) -> None:
    op, layout, type = slot.op, slot.layout, slot.op.result.type
    core = 0 if slot.core is None else build.insert(clone(slot.core)).results[0]
    shift = apply(build, Dim(0) * slot.stride + slot.start, [core])
    flat = memref.View.build(
        source=memory,
        byte_shift=arith.index_value(build, shift),
        result=MemRefType([layout.extent], type.element),
    )
    shaped = memref.ReinterpretCast.build(
        source=build.insert(flat).result,
        offsets=[layout.offset],
        sizes=layout.sizes,
        strides=layout.strides,
        result=without_l1(type),
    )
    for free in own_frees(op):
        free.erase()
    build.replace(op, shaped)
