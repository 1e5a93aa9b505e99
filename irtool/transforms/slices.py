"""Boxes: the elements that a slice, a subview or a tile picks."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from irtool.analysis.sizes import same_size, same_sizes
from irtool.dialects import arith, tensor
from irtool.dialects.shaped.rules import static_shape
from irtool.dialects.shaped.slices import Slice
from irtool.ir.attributes import Attribute
from irtool.ir.core import Operation, Region, Value
from irtool.ir.definition import Definition
from irtool.ir.sizes import extents
from irtool.ir.traits import NoEffect, constant_int
from irtool.ir.types import INDEX, MemRefType, Shape, TensorType, Type
from irtool.rewrite import Builder
from irtool.transforms.index import Entries, Entry, IndexBuilder, compute, fold, with_constants
from irtool.transforms.padding import Axis

_ANY = Value(INDEX)


class Box(NamedTuple):
    """In each dimension, `size` elements that start at `offset` and are `stride` apart.

    A question is answered with True only on proof, so False may mean "unknown".
    """

    offsets: Entries
    sizes: Entries
    strides: Entries
    dropped_dims: Sequence[int] = ()
    """The dimensions of size 1 that the part's type leaves out, in ascending order."""

    @classmethod
    def of(cls, op: Slice) -> Box:
        is_reduced = op.part_type.rank != op.whole_type.rank
        return cls(op.offsets, op.sizes, op.strides, op.dropped_dims if is_reduced else ())

    @classmethod
    def at(cls, offsets: Entries, sizes: Entries, dropped_dims: Sequence[int] = ()) -> Box:
        """The box without gaps: all its strides are 1."""
        return cls(offsets, sizes, (1,) * len(sizes), dropped_dims)

    @classmethod
    def whole(cls, sizes: Entries) -> Box:
        return cls.at((0,) * len(sizes), sizes)

    @classmethod
    def kept_by_pad(
        cls, op: tensor.Pad, source_sizes: Entries, index: IndexBuilder
    ) -> tuple[Box, Box]:
        """The elements that `op` does not crop: where they lie in its source, and in its result.

        Both boxes are in bounds, and may be empty. Their arithmetic goes before `op`.
        """
        axes: list[Entries] = []
        for extent, low, high, size in zip(
            source_sizes, op.low, op.high, op.result.type.shape, strict=True
        ):
            if index.never_negative(low) and index.never_negative(high):
                axes.append((0, low, extent))
                continue
            whole, before = Axis(index.of(extent)), index.of(low)
            after = index.of(high) if size is None else size - whole.size - before
            axis = whole.padded(*whole.tamed(before, after, index, op), index, op)
            span = axis.span(whole.size, index, op)
            axes.append(index.entries((span.offset, span.low, span.kept), op))
        skipped, offsets, kept = ([axis[n] for axis in axes] for n in range(3))
        return cls.at(skipped, kept), cls.at(offsets, kept)

    @property
    def axes(self) -> Iterator[tuple[Entry, Entry, Entry]]:
        """The offset, size and stride of each dimension."""
        return zip(self.offsets, self.sizes, self.strides, strict=True)

    @property
    def fields(self) -> dict[str, Entries]:
        """The index lists, as keywords for building a slice op."""
        return {"offsets": self.offsets, "sizes": self.sizes, "strides": self.strides}

    @property
    def kept_dims(self) -> list[int]:
        return [dim for dim in range(len(self.sizes)) if dim not in self.dropped_dims]

    @property
    def shape(self) -> Shape:
        """That of the part's type."""
        sizes = [self.sizes[dim] for dim in self.kept_dims] if self.dropped_dims else self.sizes
        return static_shape(sizes)

    @property
    def key(self) -> Hashable:
        """Boxes of one key pick the same elements, in the same arrangement."""
        entries = (*self.offsets, *self.sizes, *self.strides)
        return *[each if type(each) is int else _key(each) for each in entries], tuple(
            self.dropped_dims
        )

    @property
    def may_repeat(self) -> bool:
        """Whether a stride of 0 may pick one element several times."""
        return any(constant_int(size) != 1 and not constant_int(by) for _, size, by in self.axes)

    def with_constants(self) -> Box:
        """With a number for each constant that a slice op can hold as one."""
        strides = zip(with_constants(self.strides), self.strides, strict=True)
        return self._replace(
            offsets=with_constants(self.offsets, 0),
            sizes=with_constants(self.sizes, 0),
            strides=tuple([stride or given for stride, given in strides]),  # no layout has a 0
        )

    def same_as(self, other: Box) -> bool:
        """Whether both pick the same elements, and their types can say the same of them."""
        is_alike = static_shape(self.sizes) == static_shape(other.sizes)
        return is_alike and all(map(same_sizes, self[:3], other[:3]))

    def covers(self, whole: Value) -> bool:
        """Whether element i of the box is element i of `whole`, and there are no others."""
        return all(
            offset == 0 and (stride == 1 or (size == 1 and not isinstance(whole.type, MemRefType)))
            for offset, size, stride in self.axes
        ) and same_sizes(self.sizes, extents(whole))

    def contains(self, other: Box) -> bool:
        """Whether this picks each element that `other` does. Both are boxes of one value."""
        for mine, theirs in zip(self.axes, other.axes, strict=True):
            outer, inner = _picked(*mine), _picked(*theirs)
            if outer is None or inner is None:
                if not all(map(same_size, mine, theirs)):
                    return False
            elif not all(place in outer for place in (*inner[:2], *inner[-1:])):
                return False
        return True

    def is_disjoint(self, other: Box) -> bool:
        """Whether one ends before the other starts, in some dimension of the value they share."""
        for mine, theirs in zip(self.axes, other.axes, strict=False):
            a, b = _picked(*mine), _picked(*theirs)
            if a is not None and b is not None and (not a or not b or a[-1] < b[0] or b[-1] < a[0]):
                return True
        return False

    def compose(self, part: Box, build: Builder | None = None) -> Box | None:
        """`part`, which is a box of the elements of this one, as a box of the whole.

        Without `build`, this is None where that takes arithmetic at run time.
        """

        def combine(kind: type[Operation], a: Entry, b: Entry | None) -> Entry | None:
            if b is None:
                return None
            return fold(kind, a, b) if build is None else compute(build, kind, a, b)

        kept = self.kept_dims
        offsets, sizes, strides = list(self.offsets), list(self.sizes), list(self.strides)
        for dim, (offset, size, stride) in zip(kept, part.axes, strict=True):
            start = combine(arith.AddI, offsets[dim], combine(arith.MulI, offset, strides[dim]))
            step = combine(arith.MulI, stride, strides[dim])
            if start is None or step is None:
                return None
            offsets[dim], sizes[dim], strides[dim] = start, size, step
        dropped = {*self.dropped_dims, *(kept[dim] for dim in part.dropped_dims)}
        return Box(offsets, sizes, strides, tuple(sorted(dropped)))

    def extract(
        self, source: Value[TensorType], build: Builder, type: Type | None = None
    ) -> tensor.ExtractSlice:
        """Insert a slice of `source`. Only a part with another encoding needs its `type` given."""
        offsets = self._valid_offsets(source, build)
        operands, attrs = spell_lists(tensor.ExtractSlice, offsets, self.sizes, self.strides)
        type = type or source.type.with_shape(self.shape)
        return build.insert(tensor.ExtractSlice((source, *operands), (type,), attrs))

    def insert(self, part: Value, dest: Value, build: Builder) -> tensor.InsertSlice:
        """Insert the op that gives `dest` with `part` in this box."""
        fields = {**self.fields, "offsets": self._valid_offsets(dest, build)}
        return build.insert(tensor.InsertSlice.build(source=part, dest=dest, **fields))

    def _valid_offsets(self, whole: Value[Any], build: Builder) -> Entries:
        """As a number, even the offset of an empty slice must lie inside the tensor."""
        return [
            arith.index_value(build, offset)
            if extent is not None and isinstance(offset, int) and offset >= extent
            else offset
            for offset, extent in zip(self.offsets, whole.type.shape, strict=True)
        ]


def _picked(*axis: Entry) -> range | None:
    """The positions in one dimension, if constants give them in ascending order."""
    offset, size, stride = map(constant_int, axis)
    if offset is None or size is None or stride is None or stride <= 0:
        return None
    return range(offset, offset + size * stride, stride)


def _key(entry: Entry) -> Hashable:
    """Equal for two indices that are certain to be equal."""
    if (number := constant_int(entry)) is not None or isinstance(entry, int):
        return number
    op = entry.producer
    if isinstance(op, NoEffect) and not op.regions:
        return op.name, frozenset(op.attrs.items()), op.operands, entry.index
    return entry


def spell_lists(
    kind: type[Operation], *lists: Entries
) -> tuple[Sequence[Value], Mapping[str, Attribute]]:
    """The operands and attributes for the index lists of a `tensor.extract_slice` or a pad."""
    values = [entry for entries in lists for entry in entries if not isinstance(entry, int)]
    if values:
        lists = tuple([_ANY if entry in values else entry for entry in each] for each in lists)
    return values, _spelled(kind.definition, *map(tuple, lists))


@lru_cache(maxsize=4096)
def _spelled(kind: Definition, *lists: Entries) -> Mapping[str, Attribute]:
    # `build` would take a fifth of the time to merge pads, and a model has few distinct lists.
    names = [field.name for field in kind.operands.fields]
    given = dict(zip(names, (_ANY, *lists), strict=True))
    bodies = {field.name: Region() for field in kind.regions.fields}
    return kind.arrange({**given, **bodies, "result": _ANY.type})[2]
