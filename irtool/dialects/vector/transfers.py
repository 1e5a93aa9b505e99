"""`transfer_read` and `transfer_write`, which move a box that may stick out of its container."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from irtool.dialects.vector.accesses import (
    MEMREF_OR_TENSOR,
    VectorAccess,
    read_element,
    shifted,
    size_of,
    write_element,
)
from irtool.dialects.vector.lanes import arith, offset_of, pack, points, unpack
from irtool.dialects.vector.masks import Maskable
from irtool.dialects.vector.rules import (
    MASK,
    UNIT,
    VECTOR,
    extents,
    require_type,
    row_bits,
    shape_of,
    vector_of,
)
from irtool.ir.affine import AffineMap, Constant, Dim
from irtool.ir.constraints import ANY_TYPE, RANKED_TENSOR
from irtool.ir.core import Value
from irtool.ir.fields import Attr, Operand, Operands, OptionalOperand, OptionalResult, Result
from irtool.ir.interfaces import DestinationStyle
from irtool.ir.kinds import AFFINE_MAP, BOOL, array_of
from irtool.ir.traits import constant_int, require_types
from irtool.ir.types import (
    I1,
    INDEX,
    RankedType,
    TensorType,
    Type,
    VectorType,
    element_of,
)
from irtool.rewrite.builder import Builder
from irtool.syntax.ops.custom import CustomSyntax
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState

_FLAGS = array_of(BOOL)


def minor_identity(base: RankedType, vector: VectorType) -> AffineMap:
    """The default map: the dimensions of the vector run along the last ones of `base`."""
    if not base.rank and vector.shape == (1,) and not isinstance(base.element, VectorType):
        return AffineMap(0, 0, [Constant(0)])
    count = vector.rank - len(shape_of(base.element))
    return AffineMap(base.rank, 0, map(Dim, range(max(base.rank - count, 0), base.rank)))


def _dims_of(map: AffineMap) -> list[int | None]:
    return [expr.position if isinstance(expr, Dim) else None for expr in map.results]


def _mask_axes(map: AffineMap) -> list[int]:
    dims = _dims_of(map)
    return [dims.index(dim) for dim in sorted(dim for dim in dims if dim is not None)]


def _mask_type(vector: VectorType, map: AffineMap) -> VectorType:
    dims = extents(vector)
    return vector_of([dims[axis] for axis in _mask_axes(map) if axis < len(dims)] or [UNIT], I1)


class Transfer(VectorAccess, Maskable, CustomSyntax):
    """Dimension i of the vector runs along the dimension of `base` that `permutation_map` gives.

    An element past the end of a dimension is skipped, unless `in_bounds` promises that there is
    none. So is an element whose bit in `mask` is false.
    """

    permutation_map = Attr(AFFINE_MAP)
    in_bounds = Attr(_FLAGS)
    mask: OptionalOperand[VectorType]

    @property
    def vector_type(self) -> VectorType:
        raise NotImplementedError

    @property
    def dims(self) -> list[int | None]:
        """For each axis of the vector, its dimension of `base`, or None if it only repeats."""
        return _dims_of(self.permutation_map)

    @property
    def mask_axes(self) -> list[int]:
        """The axes of the vector that a mask has. It has them in the order of `base`."""
        return _mask_axes(self.permutation_map)

    @property
    def mask_type(self) -> VectorType:
        return _mask_type(self.vector_type, self.permutation_map)

    @property
    def is_masked(self) -> bool:
        return self.mask is not None or self.masking_op is not None

    @property
    def moves_all_of_base(self) -> bool:
        """Whether it is sure to move each element of `base`."""
        reach = [1] * self.base.type.rank
        for dim, size in zip(self.dims, shape_of(self.vector_type), strict=False):
            if dim is not None:
                reach[dim] = size
        pairs = zip(self.base.type.shape, reach, strict=True)
        return (
            not self.is_masked
            and self.keeps_elements
            and all(constant_int(index) == 0 for index in self.indices)
            and all(size is not None and size <= most for size, most in pairs)
        )

    @property
    def keeps_elements(self) -> bool:
        """Whether the vector is made of whole elements of `base`, and not just of their bits."""
        element, vector = self.base.type.element, self.vector_type
        return element_of(element) is vector.element and (
            extents(vector)[len(self.dims) :] == extents(element)
        )

    @staticmethod
    def _parse_mask_and_types(p: OpParser, state: OperationState) -> tuple[Type, Type]:
        if p.accept(","):
            state.operands["mask"] = [p.operand()]
        state.add_attrs(p.attr_dict())
        first = p.colon_type()
        p.expect(",")
        return first, p.type()

    @staticmethod
    def _finish(state: OperationState, base: Type, vector: Type) -> None:
        """Fill in the types and attributes that the custom syntax leaves out."""
        if not isinstance(base, RankedType) or not isinstance(vector, VectorType):
            raise state.error("needs a vector, and a memref or a ranked tensor")
        map = state.attrs.setdefault(
            "permutation_map", AFFINE_MAP.encode(minor_identity(base, vector))
        )
        if not AFFINE_MAP.accepts(map):
            raise state.error("needs an affine map as its 'permutation_map'")
        flags = [False] * len(AFFINE_MAP.decode(map).results)
        state.attrs.setdefault("in_bounds", _FLAGS.encode(flags))
        state.types["base"] = [base]
        if "mask" in state.operands:
            state.types["mask"] = [_mask_type(vector, AFFINE_MAP.decode(map))]

    def _attributes(self, p: OpPrinter) -> str:
        map, count = self.permutation_map, len(self.dims)
        is_default = self.dims == list(range(map.dims - count, map.dims))
        hidden = ["permutation_map"] * is_default + ["in_bounds"] * (not any(self.in_bounds))
        return (f", {p.value(self.mask)}" if self.mask else "") + p.attr_dict(self, hidden)

    def verify_signature(self) -> None:
        base, vector, map = self.base.type, self.vector_type, self.permutation_map
        if map.symbols or map.dims != base.rank:
            raise self.error(f"needs a map from the {base.rank} dimensions of {base}")
        if len(map.results) != (count := vector.rank - len(shape_of(base.element))):
            raise self.error(f"needs a map with {count} results to give {vector} from {base}")
        picked = [expr for expr in map.results if expr is not Constant(0)]
        if not AffineMap(map.dims, 0, picked).is_projected_permutation:
            raise self.error("needs a map whose results are distinct dimensions, or 0")
        if len(self.in_bounds) != count:
            raise self.error(f"needs {count} flags in 'in_bounds'")
        if (row := row_bits(vector)) and (element := row_bits(base.element)) and row % element:
            raise self.error(f"needs the rows of {vector} to hold whole elements of {base}")
        if self.mask is not None:
            if isinstance(base.element, VectorType):
                raise self.error(f"cannot mask the vectors in {base}")
            require_type(self, "its mask", self.mask.type, self.mask_type)

    @property
    def masks_its_result(self) -> bool:
        return self.mask_axes == list(range(self.vector_type.rank))

    @property
    def can_decompose(self) -> bool:
        return super().can_decompose and self.keeps_elements

    def _elements(
        self, build: Builder, base: Value, indices: Sequence[Value], masks: Sequence[Value | None]
    ) -> Iterator[tuple[list[Value], Value | None]]:
        """For each element of `base` in the vector, its indices and whether it is to be moved."""
        dims, shape = self.dims, shape_of(self.vector_type)
        along: dict[tuple[int, int], Value] = {}
        inside: dict[tuple[int, int], Value] = {}
        for axis, dim in enumerate(dims):
            if dim is None:
                continue
            end = None if self.in_bounds[axis] else size_of(build, base, dim)
            for step in range(shape[axis]):
                index = along[axis, step] = shifted(build, indices[dim], step)
                if end:
                    inside[axis, step] = arith(build, "cmpi", index, end, predicate="slt")
        bits = [unpack(build, mask) for mask in masks if mask]
        axes, mask_shape = self.mask_axes, shape_of(self.mask_type)
        for point in points(shape[: len(dims)]):
            at = list(indices)
            for axis, dim in enumerate(dims):
                if dim is not None:
                    at[dim] = along[axis, point[axis]]
            tests = [inside[place] for place in enumerate(point) if place in inside]
            tests += [mask[offset_of([point[axis] for axis in axes], mask_shape)] for mask in bits]
            condition = tests.pop() if tests else None
            for test in tests:
                condition = condition and arith(build, "andi", condition, test)
            yield at, condition


class TransferRead(Transfer, name="vector.transfer_read"):
    """The box of `base` at `indices`, with `padding` for each element that is skipped."""

    base = Operand(MEMREF_OR_TENSOR)
    indices = Operands(INDEX)
    padding = Operand(ANY_TYPE, like="base", via=element_of)
    mask = OptionalOperand(MASK)
    result = Result(VECTOR)

    access = "read"

    @property
    def vector_type(self) -> VectorType:
        return self.result.type

    @classmethod
    def parse(cls, p: OpParser, state: OperationState) -> None:
        state.operands.update(base=[p.operand()], indices=p.listed("[]", p.operand))
        p.expect(",")
        state.operands["padding"] = [p.operand()]
        base, vector = cls._parse_mask_and_types(p, state)
        state.types["result"] = [vector]
        cls._finish(state, base, vector)

    def print(self, p: OpPrinter) -> str:
        text = f" {p.value(self.base)}[{p.values(self.indices)}], {p.value(self.padding)}"
        return f"{text}{self._attributes(p)} : {p.types([self.base.type, self.result.type])}"

    def decompose_masked(
        self, build: Builder, mask: Value | None, operands: Sequence[Value]
    ) -> Sequence[Value]:
        base, *rest = operands
        indices, (padding, *own_mask) = rest[: len(self.indices)], rest[len(self.indices) :]
        elements: list[Value] = []
        for at, condition in self._elements(build, base, indices, [mask, *own_mask]):
            elements += unpack(build, read_element(build, base, at, condition, padding))
        return [pack(build, elements, self.result.type)]


class TransferWrite(Transfer, DestinationStyle, name="vector.transfer_write"):
    """Writes `value` to the box of `base` at `indices`. For a tensor, it gives the new tensor."""

    value = Operand(VECTOR)
    base = Operand(MEMREF_OR_TENSOR)
    indices = Operands(INDEX)
    mask = OptionalOperand(MASK)
    result = OptionalResult(RANKED_TENSOR)

    access = "write"

    @property
    def vector_type(self) -> VectorType:
        return self.value.type

    @property
    def inits(self) -> Sequence[Value]:
        return (self.base,)

    @classmethod
    def parse(cls, p: OpParser, state: OperationState) -> None:
        state.operands["value"] = [p.operand()]
        p.expect(",")
        state.operands.update(base=[p.operand()], indices=p.listed("[]", p.operand))
        vector, base = cls._parse_mask_and_types(p, state)
        state.types["value"] = [vector]
        cls._finish(state, base, vector)
        state.types["result"] = [base] if isinstance(base, TensorType) else []

    def print(self, p: OpPrinter) -> str:
        text = f" {p.values(self.operands[:2])}[{p.values(self.indices)}]{self._attributes(p)}"
        return f"{text} : {p.types(self.operand_types[:2])}"

    def verify_signature(self) -> None:
        if None in self.dims:
            raise self.error("cannot write a dimension of its vector to one place")
        base = self.base.type
        require_types(self, "its results", self.result_types, [base] * isinstance(base, TensorType))

    def decompose_masked(
        self, build: Builder, mask: Value | None, operands: Sequence[Value]
    ) -> Sequence[Value]:
        value, base, *rest = operands
        indices, own_mask = rest[: len(self.indices)], rest[len(self.indices) :]
        lanes, type = iter(unpack(build, value)), self.base.type.element
        for at, condition in self._elements(build, base, indices, [mask, *own_mask]):
            element = pack(build, [next(lanes) for _ in points(shape_of(type))], type)
            base = write_element(build, base, at, condition, element)
        return [base] * len(self.results)
