"""Runs the body of a structured op on vectors, and reads and writes those vectors."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from irtool.dialects import arith, linalg, vector
from irtool.ir.affine import AffineMap, Constant, Dim
from irtool.ir.core import Operation, Value
from irtool.ir.effects import is_effect_free, is_speculatable
from irtool.ir.traits import Elementwise
from irtool.ir.types import (
    RankedType,
    TensorType,
    Type,
    VectorType,
    bit_width,
    element_of,
)
from irtool.rewrite import Builder, Declined
from irtool.transforms.arithmetic import is_plain_number
from irtool.transforms.index import Entries


def body_obstacle(op: linalg.Structured) -> Declined | None:
    """Why the body cannot run on vectors."""
    block = op.body.entry
    if not all(is_plain_number(value.type) for value in block.own_values()):
        return Declined("a value in its body is not a float, an index or a signless integer", op)
    for type in op.operand_types:
        if isinstance(type, RankedType) and bit_width(type.element) not in (8, 16, 32, 64, 128):
            reason = f"a vector packs {type.element} elements more tightly than memory does"
            return Declined(reason, op)
    for inner in block:
        if inner.is_terminator or isinstance(inner, linalg.Index):
            continue
        varies = any(value.block is block for value in inner.operands)
        if inner.regions or not is_effect_free(inner):
            return Declined(f"'{inner.name}' in its body has regions or effects", inner)
        if varies and not isinstance(inner, Elementwise):
            return Declined(f"'{inner.name}' in its body does not take vectors", inner)
    return None


def takes_spare_lanes(op: linalg.Structured) -> bool:
    """Whether the body is harmless in lanes that hold no element."""
    return all(is_speculatable(inner) for inner in op.body.entry)


class Lanes:
    """Computes on vectors of one shape. A value that all lanes share stays a scalar."""

    def __init__(self, shape: Sequence[int], build: Builder) -> None:
        self.shape = tuple(shape)
        self.build = build
        self._spread: dict[Value, Value] = {}

    def type(self, element: Type) -> VectorType:
        return VectorType(self.shape, element)

    def spread(self, value: Value) -> Value:
        """`value` as a vector of this shape."""
        type = self.type(element_of(value.type))
        if value.type is not type and value not in self._spread:
            self._spread[value] = self.build.insert(vector.Broadcast([value], [type])).result
        return self._spread.get(value, value)

    def run(
        self,
        op: linalg.Structured,
        args: Sequence[Value | None],
        index: Callable[[int], Value],
        skipped: Sequence[Operation] = (),
    ) -> dict[Value, Value]:
        """Insert the body of `op`, and return a stand-in for each of its values.

        An argument that is not used may be None. `index` gives the counter of a loop.
        """
        block = op.body.entry
        values: dict[Value, Value] = {
            old: new for old, new in zip(block.args, args, strict=True) if new is not None
        }
        for inner in block:
            if inner.is_terminator or inner in skipped:
                continue
            if isinstance(inner, linalg.Index):
                values[inner.result] = index(inner.dim)
                continue
            operands, types = [values.get(v, v) for v in inner.operands], inner.result_types
            if any(isinstance(value.type, VectorType) for value in operands):
                operands, types = [*map(self.spread, operands)], tuple(map(self.type, types))
            new = self.build.insert(inner.remake(operands, types))
            values.update(zip(inner.results, new.results, strict=True))
        return values

    def yielded(self, op: linalg.Structured, values: dict[Value, Value]) -> list[Value]:
        return [self.spread(values.get(v, v)) for v in op.body.entry.terminator.operands]


def read(
    build: Builder,
    base: Value,
    at: Entries,
    shape: Sequence[int],
    dims: Sequence[int | None],
    in_bounds: bool = True,
) -> Value:
    """A `vector.transfer_read` whose axes run along `dims` of `base`, or repeat where None."""
    element = element_of(base.type)
    op = vector.TransferRead.build(
        base=base,
        padding=build.constant(0, element),
        result=VectorType(tuple(shape), element),
        **_placement(build, at, dims, in_bounds),
    )
    return build.insert(op).result


def write(
    build: Builder,
    value: Value,
    base: Value,
    at: Entries,
    dims: Sequence[int],
    in_bounds: bool = True,
) -> vector.TransferWrite:
    from_tensor = {"result": base.type} if isinstance(base.type, TensorType) else {}
    fields = {**_placement(build, at, dims, in_bounds), **from_tensor}
    return build.insert(vector.TransferWrite.build(value=value, base=base, **fields))


def _placement(
    build: Builder, at: Entries, dims: Sequence[int | None], in_bounds: bool
) -> dict[str, object]:
    axes = [Constant(0) if dim is None else Dim(dim) for dim in dims]
    return {
        "indices": [arith.index_value(build, entry) for entry in at],
        "permutation_map": AffineMap(len(at), 0, axes),
        "in_bounds": [in_bounds] * len(dims),
    }
