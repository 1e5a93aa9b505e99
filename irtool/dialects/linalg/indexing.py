"""How a structured op's indexing maps tie its loops to the shapes of its operands."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from irtool.dialects.linalg.attributes import PARALLEL, REDUCTION
from irtool.ir.affine import AffineExpr, AffineMap, Constant, Dim
from irtool.ir.core import Operation
from irtool.ir.field_rules import counted
from irtool.ir.types import MemRefType, Shape, TensorType, Type


def shape_of(type: Type) -> Shape:
    """The shape that the loops index. A vector counts as one element, so it has none."""
    return type.shape if isinstance(type, (TensorType, MemRefType)) else ()


def scalar_types(types: Iterable[Type]) -> list[Type]:
    """What the body sees of operands of these types."""
    return [t.element if isinstance(t, (TensorType, MemRefType)) else t for t in types]


def projection(loop_count: int, loops: Iterable[int]) -> AffineMap:
    return AffineMap(loop_count, 0, map(Dim, loops))


def iterators_writing(init_map: AffineMap) -> Sequence[str]:
    """A loop is parallel if it indexes the init, and otherwise reduces into it."""
    return tuple(
        PARALLEL if Dim(loop) in init_map.results else REDUCTION for loop in range(init_map.dims)
    )


def loop_sources(maps: Sequence[AffineMap]) -> dict[int, tuple[int, int]]:
    """For each loop, the first operand and dimension that it indexes all by itself."""
    sources: dict[int, tuple[int, int]] = {}
    for operand, indexing in enumerate(maps):
        for dimension, index in enumerate(indexing.results):
            if isinstance(index, Dim):
                sources.setdefault(index.position, (operand, dimension))
    return sources


def check_maps(
    op: Operation, maps: Sequence[AffineMap], loop_count: int, types: Sequence[Type]
) -> None:
    """Check that the maps fit operands of `types`, and stay in bounds where loops are static."""
    shapes = [shape_of(type) for type in types]
    if len(maps) != len(shapes):
        raise op.error(f"needs an indexing map per operand: {len(shapes)}, not {len(maps)}")
    for number, (indexing, shape) in enumerate(zip(maps, shapes, strict=True)):
        if indexing.symbols:
            raise op.error(f"cannot have symbols in indexing map #{number}")
        if indexing.dims != loop_count:
            raise op.error(
                f"has {counted(loop_count, 'loop')}, but indexing map #{number} takes "
                f"{counted(indexing.dims, 'dimension')}"
            )
        if len(indexing.results) != len(shape):
            raise op.error(
                f"needs operand #{number} to have rank {len(indexing.results)}, "
                f"but it has rank {len(shape)}"
            )
    sources = loop_sources(maps)
    last = []
    for loop in range(loop_count):
        if loop not in sources:
            raise op.error(f"has no size for loop d{loop}: it indexes no dimension by itself")
        operand, dimension = sources[loop]
        if (size := shapes[operand][dimension]) is not None:
            last.append(Constant(size - 1))
    if len(last) == loop_count:
        for number, (indexing, shape) in enumerate(zip(maps, shapes, strict=True)):
            for dimension, (index, size) in enumerate(zip(indexing.results, shape, strict=True)):
                if size and (problem := _bounds_problem(index, last, size)):
                    raise op.error(f"{problem} in dimension {dimension} of operand #{number}")


def _bounds_problem(index: AffineExpr, last: Sequence[Constant], size: int) -> str | None:
    """Looks, as MLIR does, only at the first iteration and the last."""
    if isinstance(index, Dim):
        count = last[index.position].value + 1
        if count != size:
            return f"runs loop d{index.position} {count} times, but finds size {size}"
        return None
    for point in ([Constant(0)] * len(last), last):
        reached = index.substitute(point)
        if not isinstance(reached, Constant):
            return "has an index that overflows, or divides by zero,"
        if not 0 <= reached.value < size:
            return f"reaches index {reached.value}, but finds size {size}"
    return None
