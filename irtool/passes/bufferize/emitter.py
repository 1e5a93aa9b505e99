"""Makes the memref ops that all models need."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence

from irtool.analysis.sizes import stated_size
from irtool.dialects import arith, linalg, memref
from irtool.dialects.memref import layouts
from irtool.ir.attributes import Attribute
from irtool.ir.core import Operation, OpT, Value
from irtool.ir.diagnostics import IRError
from irtool.ir.types import INDEX, AnyMemRef, FloatType, IntegerType, MemRefType, RankedType, Type
from irtool.passes.bufferize.analysis.interface import Space
from irtool.passes.bufferize.buffer_types import always_casts, general_type, ranked_type_of, type_of
from irtool.passes.bufferize.options import Options
from irtool.rewrite import Builder, Listener, Remarks
from irtool.transforms.index import Entry, compute
from irtool.transforms.loops import Range, Values, for_nest
from irtool.transforms.slices import Box


class _Spares(Listener):
    """Notes each inserted op as one to erase if it goes unused."""

    def __init__(self, ops: dict[Operation, None]) -> None:
        self._ops = ops

    def inserted(self, op: Operation) -> None:
        self._ops[op] = None


def _holds_numbers(type: Type) -> bool:
    return isinstance(type, MemRefType) and isinstance(type.element, FloatType | IntegerType)


class Emitter:
    """`build` inserts before the op in hand. What is made here is erased if it goes unused."""

    def __init__(self, root: Operation, remarks: Remarks, options: Options) -> None:
        self.build = Builder(root, remarks)
        self.remarks = remarks
        self.alignment = options.buffer_alignment or None
        self._copies_in_loops = options.copy_op == "linalg.copy"
        self._spare: dict[Operation, None] = {}
        self._patterns: dict[object, tuple[Sequence[Type], Mapping[str, Attribute]]] = {}

    def refusal(self, reason: str) -> IRError:
        return self.build.op.error(f"cannot be bufferized: {reason}")

    def insert(self, op: OpT) -> OpT:
        return self.build.insert(op)

    def make(self, op: Operation) -> Value:
        """Insert an op that is worth keeping only for its one result."""
        self._spare[self.build.insert(op)] = None
        return op.results[0]

    def maker(self) -> Builder:
        """A builder for the place before the op in hand, that inserts as `make` does."""
        return Builder(self.build.op, self.remarks, _Spares(self._spare))

    def _make_alike(
        self,
        kind: type[Operation],
        operands: Sequence[Value],
        key: Hashable,
        build: Callable[[], Operation],
    ) -> Value:
        """A faster `make(build())`. Ops of one `key` differ only in `operands`, and are copied."""
        if (pattern := self._patterns.get((kind, key))) is not None:
            return self.make(kind(operands, *pattern))
        op = build()
        self._patterns[kind, key] = op.result_types, op.attrs
        return self.make(op)

    def sweep(self) -> None:
        for op in reversed(self._spare):
            if not op.is_used:
                op.erase()
            elif isinstance(op, memref.Alloc):
                self.remarks.count("allocations")

    def sweep_inside(self, op: Operation) -> None:
        """Erase now what was made for the ops in `op`, and is unused."""
        for inner in reversed(op.walk()):
            if inner in self._spare and not inner.is_used:
                inner.erase()

    def index(self, entry: Entry) -> Value:
        return self.make(arith.Constant.number(entry, INDEX)) if isinstance(entry, int) else entry

    def size(self, buffer: Value, dim: int) -> Entry:
        if (static := ranked_type_of(buffer).shape[dim]) is not None:
            return static
        if isinstance(size := stated_size(buffer, dim), int | Value):
            return size
        return self.make(memref.Dim.build(source=buffer, index=self.index(dim)))

    def sizes(self, buffer: Value) -> list[Entry]:
        if not isinstance(buffer.type, MemRefType):
            raise self.refusal("it needs a new buffer for a tensor of unknown rank")
        return [self.size(buffer, dim) for dim in range(buffer.type.rank)]

    def allocate(self, like: Type, sizes: Sequence[Entry], space: Space) -> Value:
        """A new buffer with the shape and the elements of `like`. `sizes` has all dimensions."""
        if not isinstance(like, RankedType):
            raise self.refusal("it needs a new buffer for a tensor of unknown rank")
        return self._allocate(MemRefType(like.shape, like.element, None, space), sizes)

    def _allocate(self, type: MemRefType, sizes: Sequence[Entry]) -> Value:
        pairs = zip(type.shape, sizes, strict=True)
        dynamic = [self.index(size) for static, size in pairs if static is None]

        def build() -> Operation:
            return memref.Alloc.build(dynamic_sizes=dynamic, result=type, alignment=self.alignment)

        return self._make_alike(memref.Alloc, dynamic, type, build)

    def allocate_like(self, buffer: Value) -> Value:
        if not isinstance(buffer.type, MemRefType):
            return self._allocate_unranked(buffer)
        return self.allocate(buffer.type, self.sizes(buffer), buffer.type.memory_space)

    def _allocate_unranked(self, like: Value) -> Value:
        """A flat buffer, reshaped by a list of the sizes that a loop collects."""
        type, zero, one = type_of(like), self.index(0), self.index(1)
        rank = self.make(memref.Rank.build(source=like))
        sizes = self._allocate(MemRefType([None], INDEX), [rank])

        def note_size(inside: Builder, dims: Values, product: Values) -> Values:
            (size,) = inside.insert(memref.Dim.build(source=like, index=dims[0])).results
            inside.insert(memref.Store.build(value=size, memref=sizes, indices=dims))
            return [arith.index_value(inside, compute(inside, arith.MulI, product[0], size))]

        count = for_nest(self.build, [Range(zero, rank, one)], note_size, [one])
        flat = self._allocate(MemRefType([None], type.element, None, type.memory_space), count)
        return self.make(memref.Reshape.build(source=flat, shape=sizes, result=type))

    def copy(self, source: Value, target: Value) -> None:
        self.remarks.count("copies")
        types = source.type, target.type
        if self._copies_in_loops and all(map(_holds_numbers, types)):
            self.insert(linalg.Copy.build(inputs=[source], inits=[target]))
        else:
            self.insert(memref.Copy.build(source=source, target=target))

    def fill(self, scalar: Value, buffer: Value) -> None:
        self.insert(linalg.Fill.build(inputs=[scalar], inits=[buffer]))

    def duplicate(self, buffer: Value, reason: str) -> Value:
        """A copy with the identity layout. `reason` completes "copied a buffer, because"."""
        self.build.remark(f"copied a buffer, because {reason}")
        new = self.allocate_like(buffer)
        self.copy(buffer, new)
        return new

    def cast(self, buffer: Value, type: AnyMemRef) -> Value:
        """The caller vouches that `type` is true of the buffer."""
        if buffer.type is type:
            return buffer
        return self.make(memref.Cast.build(source=buffer, result=type))

    def cast_shape(self, buffer: Value, like: Type) -> Value:
        """The buffer, with what the type `like` says of its shape."""
        type = type_of(buffer)
        if isinstance(type, MemRefType) and isinstance(like, RankedType):
            return self.cast(buffer, type.with_shape(like.shape))
        return self.cast(buffer, general_type(like, type.memory_space))

    def convert(self, buffer: Value, type: AnyMemRef) -> Value:
        """The buffer as a `type`, or else a copy of it that is one."""
        if always_casts(type_of(buffer), type):
            return self.cast(buffer, type)
        self.build.remark(f"copied a buffer, because {buffer.type} may not fit {type}")
        like = type if isinstance(type, MemRefType) else buffer.type
        if isinstance(buffer.type, MemRefType) or not isinstance(like, MemRefType):
            sizes = self.sizes(buffer)
        else:
            dims = [self.index(dim) for dim in range(like.rank)]
            sizes = [self.make(memref.Dim.build(source=buffer, index=dim)) for dim in dims]
        assert isinstance(like, MemRefType)
        new_type = MemRefType(like.shape, like.element, None, type.memory_space)
        if not always_casts(new_type, type):
            if layouts.symbol_count(like) != 0:
                raise self.refusal(f"no new buffer is certain to have the type {type}")
            new_type = like
        new = self._allocate(new_type, sizes)
        self.copy(buffer, new)
        return self.cast(new, type)

    def subview(self, buffer: Value, box: Box) -> Value:
        def build() -> Operation:
            whole = ranked_type_of(buffer)
            if (type := layouts.subview_type(whole, *box)) is None:
                raise self.refusal(f"{whole} has no strides, so a part of it has no type")
            return memref.Subview.build(source=buffer, result=type, **box.fields)

        entries = (*box.offsets, *box.sizes, *box.strides)
        dynamic = [entry for entry in entries if isinstance(entry, Value)]
        key = buffer.type, entries, tuple(box.dropped_dims)
        return self._make_alike(memref.Subview, [buffer, *dynamic], key, build)
