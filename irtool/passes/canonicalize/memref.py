"""These patterns apply to memrefs alone. Those that tensors share are listed above."""

from __future__ import annotations

from itertools import takewhile
from typing import Any

from irtool.analysis.sizes import same_sizes
from irtool.dialects import memref
from irtool.dialects.memref.layouts import with_strides
from irtool.ir.core import Operation, Value
from irtool.ir.effects import frees_stack, leaves_stack_memory, may_call
from irtool.ir.types import INDEX, MemRefType
from irtool.passes.canonicalize import shaped  # noqa: F401 (registers patterns)
from irtool.passes.canonicalize.constants import number
from irtool.rewrite import Builder, Outcome
from irtool.rewrite.canonical import canonical
from irtool.transforms.editing import cast_to, revised, strip_cast
from irtool.transforms.index import with_constants


@canonical
def erase_unread_allocation(op: memref.Allocation, build: Builder) -> Outcome:
    """An allocation that is only stored to and freed is erased, along with those ops.

    An unread `memref.realloc` stays, because its source would otherwise never be freed.

    Before: %m = memref.alloc(); memref.store %v, %m[%i]; memref.dealloc %m
    After:  (nothing)
    """
    memory = op.result
    if not all(_only_writes(user, memory) for user in reversed(memory.users)):
        return None
    for user in list(memory.users):
        build.erase(user)
    build.erase(op)
    return True


def _only_writes(user: Operation, memory: Value) -> bool:
    if isinstance(user, memref.Store):
        return user.value is not memory
    return isinstance(user, memref.Dealloc)


@canonical
def drop_idle_copy(op: memref.Copy, build: Builder) -> Outcome:
    """A copy is erased if its source is its target, or if it copies no elements.

    Before: memref.copy %m, %m
    After:  (nothing)
    """
    is_empty = any(isinstance(type, MemRefType) and 0 in type.shape for type in op.operand_types)
    return () if is_empty or op.source is op.target else None


@canonical
def inline_alloca_scope(op: memref.AllocaScope, build: Builder) -> Outcome:
    """An `alloca_scope` is replaced by its body if it has no stack memory to free.

    The same happens if the function or scope around it ends right after it, unless a call comes
    before it there. That call may recurse, and each frame would then hold the memory. A scope that
    frees memory at the end of a loop's body stays, because a lowered loop frees no stack memory.

    Before: memref.alloca_scope { memref.store %v, %m[%i] }
    After:  memref.store %v, %m[%i]
    """
    parent, following = op.parent_op, op.next
    ends_scope = (
        frees_stack(parent)
        and following is not None
        and following.is_terminator
        and not following.successors
    )
    if leaves_stack_memory(op) and (not ends_scope or _follows_call(op)):
        return None
    end = op.body.entry.terminator
    build.inline(op.body.entry, ())
    values = end.operands
    build.erase(end)
    return values


def _follows_call(op: Operation) -> bool:
    """A call may recurse, and a frame has room for its stack memory from the start."""
    assert op.parent_op is not None
    return any(map(may_call, takewhile(lambda each: each is not op, op.parent_op.walk())))


def _metadata(type: MemRefType) -> list[int | None]:
    """What `type` says of the offset, the sizes and the strides."""
    strides, offset = type.strides_and_offset() or ((None,) * type.rank, None)
    return [offset, *type.shape, *strides]


@canonical
def resolve_metadata(op: memref.ExtractStridedMetadata, build: Builder) -> Outcome:
    """The offset, sizes and strides that a memref's type states replace those that are extracted.

    The op also skips a cast that only hides them.

    Before: %base, %offset, %size, %stride = memref.extract_strided_metadata %m : memref<8xf32>
    After:  %offset = 0; %size = 8; %stride = 1
    """
    changed = False
    for result, known in zip(op.results[1:], _metadata(op.source.type), strict=True):
        if result.users and known is not None and (value := number(build, known, INDEX)):
            build.replace_uses(result, value)
            changed = True
    source = strip_cast(op.source)
    if source is not op.source:
        build.set_operand(op, 0, source)
        return True
    return changed


@canonical
def drop_idle_reinterpretation(op: memref.ReinterpretCast, build: Builder) -> Outcome:
    """A `reinterpret_cast` to the offset, sizes and strides that a memref has is removed.

    A `memref.cast` takes its place if the types differ.

    Before: memref.reinterpret_cast %m to offset: [0], sizes: [8], strides: [1] : memref<8xf32>
    After:  %m
    """
    source: Value[Any] = op.source
    parts = source.producer
    if isinstance(parts, memref.ExtractStridedMetadata):
        source = parts.source
        pairs = zip(_metadata(source.type), parts.results[1:], strict=True)
        actual: list[Any] = [result if known is None else known for known, result in pairs]
    elif isinstance(source.type, MemRefType):
        actual = _metadata(source.type)
    else:
        return None
    if None in actual or not same_sizes(actual, [*op.offsets, *op.sizes, *op.strides]):
        return None
    return cast_to(build, source, op.result.type)


@canonical
def sharpen_reinterpretation(op: memref.ReinterpretCast, build: Builder) -> Outcome:
    """A `reinterpret_cast` makes its constant operands static.

    It also skips another `reinterpret_cast`, or a `subview` whose offsets are all 0.

    Before: memref.reinterpret_cast (memref.reinterpret_cast %m ...) to sizes: [%c8]
    After:  memref.cast(memref.reinterpret_cast %m to sizes: [8])
    """
    source, view = op.operands[0], op.source.producer
    if isinstance(view, memref.ReinterpretCast) or (
        isinstance(view, memref.Subview) and set(view.offsets) <= {0}
    ):
        source = view.operands[0]
    offsets, sizes = with_constants(op.offsets, 0), with_constants(op.sizes, 0)
    strides = with_constants(op.strides)
    if (source, offsets, sizes, strides) == (op.source, op.offsets, op.sizes, op.strides):
        return None
    fields = {"source": source, "offsets": offsets, "sizes": sizes, "strides": strides}
    # MLIR 24 wants each constant to show in the type.
    type, given = op.result.type, (*offsets, *sizes, *strides)
    offset, *known = [
        new if old is None and isinstance(new, int) else old
        for old, new in zip(_metadata(type), given, strict=True)
    ]
    if [offset, *known] != _metadata(type):
        type = with_strides(type, known[: type.rank], known[type.rank :], offset)
    return revised(build, op, result=type, **fields)


@canonical
def merge_transposed_views(op: memref.Transpose, build: Builder) -> Outcome:
    """Two transposes become one, and a transpose that changes nothing is removed.

    Before: memref.transpose(memref.transpose(%m, (i, j) -> (j, i)), (i, j) -> (j, i))
    After:  memref.transpose(%m, (i, j) -> (i, j))
    """
    if op.permutation.is_identity and op.source.type is op.result.type:
        return op.source
    inner = op.source.producer
    if not isinstance(inner, memref.Transpose):
        return None
    permutation = op.permutation.compose(inner.permutation)
    return revised(build, op, source=inner.source, permutation=permutation)


@canonical
def drop_idle_view(op: memref.View, build: Builder) -> Outcome:
    """A `view` at byte 0 that has the static type of its source is replaced by the source.

    Before: memref.view %m[0][] : memref<64xi8> to memref<64xi8>
    After:  %m
    """
    type = op.result.type
    is_idle = op.source.type is type and type.is_static and same_sizes([op.byte_shift], [0])
    return op.source if is_idle else None


@canonical
def drop_repeated_promise(op: memref.AssumeAlignment, build: Builder) -> Outcome:
    """An `assume_alignment` is removed if its operand is one that promises at least as much.

    Before: memref.assume_alignment(memref.assume_alignment(%m, 64), 16)
    After:  memref.assume_alignment(%m, 64)
    """
    inner = op.source.producer
    is_known = isinstance(inner, memref.AssumeAlignment) and inner.alignment >= op.alignment
    return op.source if is_known else None
