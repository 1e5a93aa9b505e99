"""Ops that pick a box of elements by offsets, sizes and strides, and may drop unit dimensions."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.dialects.shaped.rules import (
    require_per_dimension,
    require_same_element,
    spell,
    static_shape,
)
from irtool.ir.core import Operation, Value
from irtool.ir.fields import MixedIndices
from irtool.ir.types import RankedType, Shape


def find_dropped(
    sizes: Shape, full: Sequence[object], reduced: Sequence[object]
) -> tuple[int, ...] | None:
    """The dimensions of size 1 without which `full` is `reduced`; None if there are no such.

    Each list has an entry per dimension. Given a choice, the outer dimensions go.
    """
    unmatched, dropped = list(reduced), []
    for dim in reversed(range(len(sizes))):
        if unmatched and unmatched[-1] == full[dim]:
            unmatched.pop()
        elif sizes[dim] == 1:
            dropped.append(dim)
        else:
            return None
    return None if unmatched else tuple(reversed(dropped))


class Strided(Operation):
    """Has offsets, sizes and strides, each entry a constant or a value."""

    offsets: MixedIndices
    sizes: MixedIndices
    strides: MixedIndices

    def verify_signature(self) -> None:
        for what, entries in (("offsets", self.offsets), ("sizes", self.sizes)):
            if any(isinstance(entry, int) and entry < 0 for entry in entries):
                raise self.error(f"cannot have negative {what}: {spell(static_shape(entries))}")


class Slice(Strided):
    """Element i of the part is element `offset + i * stride` of the whole, per dimension."""

    @property
    def whole_type(self) -> RankedType:
        raise NotImplementedError

    @property
    def part_type(self) -> RankedType:
        raise NotImplementedError

    @property
    def dropped_dims(self) -> tuple[int, ...]:
        """The dimensions of the whole that the part's type leaves out, in ascending order."""
        sizes = static_shape(self.sizes)
        dropped = find_dropped(sizes, sizes, self.part_type.shape)
        assert dropped is not None, "a verified slice has the shape of its sizes"
        return dropped

    @property
    def part_sizes(self) -> list[int | Value]:
        """The sizes of the dimensions that the part's type has."""
        dropped = self.dropped_dims
        return [size for dim, size in enumerate(self.sizes) if dim not in dropped]

    @property
    def is_in_bounds(self) -> bool:
        """Whether the op's own constants prove that all of the part exists."""
        return all(
            extent is not None
            and offset is not None
            and size is not None
            and stride is not None
            and offset + (size - 1) * stride >= 0
            for extent, offset, size, stride in self._static_dimensions()
        )

    def _static_dimensions(self) -> list[Shape]:
        lists = map(static_shape, (self.offsets, self.sizes, self.strides))
        return list(zip(self.whole_type.shape, *lists, strict=True))

    def verify_signature(self) -> None:
        whole, part, sizes = self.whole_type, self.part_type, static_shape(self.sizes)
        require_per_dimension(self, "offsets", self.offsets, whole)
        require_per_dimension(self, "sizes", sizes, whole)
        require_per_dimension(self, "strides", self.strides, whole)
        require_same_element(self, whole, part)
        if find_dropped(sizes, sizes, part.shape) is None:
            raise self.error(
                f"needs the slice's type to have the shape {spell(sizes)}, "
                f"of which only ones may be left out, but it is {part}"
            )
        for dim, (extent, offset, size, stride) in enumerate(self._static_dimensions()):
            if extent is None or offset is None:
                continue
            last = offset if size is None or stride is None else offset + (size - 1) * stride
            if (reach := max(offset, last)) >= extent:
                raise self.error(
                    f"reaches index {reach} in dimension {dim} of {whole}, which is out of bounds"
                )
