"""Dot products and convolutions: named ops where the layout has one, and else a generic."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from irtool.dialects.scalar_ops import signless
from irtool.dialects.stablehlo.arithmetic import Add, Multiply
from irtool.dialects.stablehlo.convolutions import Convolution
from irtool.dialects.stablehlo.inference import other_dims
from irtool.dialects.stablehlo.products import Dot, DotGeneral, Multiplies
from irtool.dialects.stablehlo.windows import Window
from irtool.ir.affine import AffineExpr, Dim
from irtool.ir.core import Value
from irtool.ir.registry import lookup_op
from irtool.ir.types import F32, F64, I1, ComplexType, FloatType, Type
from irtool.transforms.decompositions.stablehlo.code import (
    Code,
    Indices,
    Tensor,
    Values,
    decomposes,
)
from irtool.transforms.decompositions.stablehlo.reductions import under_windows, window_count
from irtool.transforms.decompositions.stablehlo.shapes import reversed_along
from irtool.transforms.index import Entries, Entry
from irtool.transforms.reshapes import collapse, expand

_STILL = Window(1, 0, 0, 1, 1)
# By the batching and the contracting dimensions of both operands, and their ranks.
_PRODUCTS = {
    ((), (), (0,), (0,), 1, 1): "dot",
    ((), (), (1,), (0,), 2, 1): "matvec",
    ((), (), (0,), (0,), 1, 2): "vecmat",
    ((), (), (1,), (0,), 2, 2): "matmul",
    ((0,), (0,), (2,), (1,), 3, 3): "batch_matmul",
}
# By the layouts of the input, which is also that of the output, and of the kernel.
_CONVOLUTIONS = {
    ((0, 2, 1), (2, 1, 0)): "conv_1d_nwc_wcf",
    ((0, 1, 2), (0, 1, 2)): "conv_1d_ncw_fcw",
    ((0, 3, 1, 2), (3, 2, 0, 1)): "conv_2d_nhwc_hwcf",
    ((0, 3, 1, 2), (0, 3, 1, 2)): "conv_2d_nhwc_fhwc",
    ((0, 1, 2, 3), (0, 1, 2, 3)): "conv_2d_nchw_fchw",
    ((0, 4, 1, 2, 3), (4, 3, 0, 1, 2)): "conv_3d_ndhwc_dhwcf",
    ((0, 1, 2, 3, 4), (0, 1, 2, 3, 4)): "conv_3d_ncdhw_fcdhw",
}


def _factors(code: Code, op: Multiplies, *factors: Tensor) -> tuple[Tensor, Tensor, Type]:
    """The operands in the type of the sum. As in XLA, floats are summed in 32 bits at least."""
    *types, working = (value.type.element for value in (op.lhs, op.rhs, op.result))
    if isinstance(working, FloatType):
        working = F64 if F64 in (*types, working) else F32
    lhs, rhs = map(code.all_converted, factors, types, [working] * 2)
    return lhs, rhs, working


def _summed(
    code: Code,
    factors: Sequence[tuple[Tensor, Indices]],
    sizes: Entries,
    reduced: int,
    type: Type,
    name: str | None,
    **attrs: Any,
) -> Tensor:
    init = code.filled(sizes, code.constant(0, signless(type)))
    if any(0 in value.type.shape for value, _ in factors):
        return init
    kind = name and lookup_op(f"linalg.{name}")
    if kind and type is not I1 and not isinstance(type, ComplexType):
        return code.new(kind, inputs=[value for value, _ in factors], inits=[init], **attrs)

    def body(b: Code, x: Value, y: Value, total: Value) -> Values:
        product = b.like(Multiply, [x, y], [type] * 2, type)
        return [b.like(Add, [total, product], [type] * 2, type)]

    return code.generic(factors, [init], body, reduced)[0]


@decomposes(Dot, DotGeneral)
def _dot(code: Code, op: Dot | DotGeneral, *operands: Tensor) -> Tensor:
    lhs, rhs, type = _factors(code, op, *operands)
    numbers, rank = op.dimension_numbers, op.result.type.rank
    sizes: list[Entry] = []
    factors = []
    for value, batch, summed in zip((lhs, rhs), numbers.batching, numbers.contracting, strict=True):
        own = code.sizes(value)
        sizes = sizes or [own[dim] for dim in batch]
        loop = {dim: n for n, dim in enumerate(batch)} | {d: n for n, d in enumerate(summed, rank)}
        for dim in other_dims(len(own), batch, summed):
            loop[dim] = len(sizes)
            sizes.append(own[dim])
        factors.append((value, [Dim(loop[dim]) for dim in range(len(own))]))
    key: Any = (*numbers.batching, *numbers.contracting, lhs.type.rank, rhs.type.rank)
    total = _summed(code, factors, sizes, len(numbers.contracting[0]), type, _PRODUCTS.get(key))
    return code.all_converted(total, type, op.result.type.element)


def _groups_at(rank: int, dim: int) -> list[list[int]]:
    return [[d, d + 1] if d == dim else [d + (d > dim)] for d in range(rank)]


def _split(code: Code, value: Tensor, dim: int, groups: int) -> Tensor:
    sizes = code.sizes(value)
    sizes[dim : dim + 1] = groups, code.steps_in(sizes[dim], groups)
    return expand(code.build, value, _groups_at(value.type.rank, dim), sizes)


def _laid_out(layout: Sequence[int], parts: Sequence[Sequence[Any]]) -> list[Any]:
    """`parts`, which has some entries for each dimension of `layout`, in the tensor's order."""
    return [entry for dim in range(len(layout)) for entry in parts[layout.index(dim)]]


@decomposes(Convolution)
def _convolution(code: Code, op: Convolution, *operands: Tensor) -> Tensor:
    lhs, rhs, type = _factors(code, op, *operands)
    numbers, moves = op.dimension_numbers, op.windows(op.padding)
    zero = code.constant(0, signless(type))
    all_moves = _laid_out(numbers.input, [[move] for move in (_STILL, _STILL, *moves)])
    lhs = under_windows(code, lhs, zero, all_moves)
    flags = zip(numbers.kernel[2:], op.reversal or (), strict=False)
    rhs = reversed_along(code, rhs, [dim for dim, flag in flags if flag])
    batch, _, *rooms = map(code.sizes(lhs).__getitem__, numbers.input)
    outputs, _, *widths = map(code.sizes(rhs).__getitem__, numbers.kernel)
    counts = [window_count(code, *axis) for axis in zip(rooms, widths, moves, strict=True)]

    # With groups, the output features and what is grouped get one more dimension.
    groups = max(op.feature_groups, op.batch_groups)
    features: list[Entry] = [outputs]
    if groups > 1:
        lhs = _split(code, lhs, numbers.input[op.feature_groups > 1], groups)
        rhs = _split(code, rhs, numbers.kernel[0], groups)
        batch = code.steps_in(batch, op.batch_groups)
        features = [groups, code.steps_in(outputs, groups)]
    sizes = _laid_out(numbers.output, [[batch], features, *([count] for count in counts)])

    def loop_of(dim: int) -> AffineExpr:
        return Dim(dim + (groups > 1 and dim > numbers.output[1]))

    sample, first, *across = map(loop_of, numbers.output)
    group, feature = ([first], Dim(numbers.output[1] + 1)) if groups > 1 else ([], first)
    *within, channel = (Dim(len(sizes) + n) for n in range(len(moves) + 1))
    axes = zip(across, within, moves, strict=True)
    places = [[at * move.stride + offset * move.dilation] for at, offset, move in axes]
    outer: list[list[AffineExpr]]
    outer = [[*group, sample], [channel]] if op.batch_groups > 1 else [[sample], [*group, channel]]
    factors = [
        (lhs, _laid_out(numbers.input, outer + places)),
        (rhs, _laid_out(numbers.kernel, [[*group, feature], [channel], *([n] for n in within)])),
    ]
    is_plain = groups == 1 and numbers.input == numbers.output
    layouts: Any = numbers.input, numbers.kernel
    total = _summed(
        code,
        factors,
        sizes,
        len(moves) + 1,
        type,
        _CONVOLUTIONS.get(layouts) if is_plain else None,
        strides=[move.stride for move in moves],
        dilations=[move.dilation for move in moves],
    )
    if groups > 1:
        total = collapse(code.build, total, _groups_at(op.result.type.rank, numbers.output[1]))
    return code.all_converted(total, type, op.result.type.element)
