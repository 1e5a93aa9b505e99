"""The ops that stand for several loop nests: softmax and the Winograd transforms."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.dialects.linalg.structured import TENSOR_OR_MEMREF, UpdatesInits
from irtool.ir.constraints import ANY_SHAPED, RANKED_TENSOR, Constraint
from irtool.ir.core import Value
from irtool.ir.effects import ComputesEffects, Effect
from irtool.ir.fields import Attr, Operand, Result, Results
from irtool.ir.kinds import integer, numbered
from irtool.ir.traits import shapes_compatible
from irtool.ir.types import (
    I32,
    MemRefType,
    RankedType,
    Shape,
    TensorType,
    element_of,
)

_OPERANDS = "`ins` `(` $input `:` type($input) `)` `outs` `(` $output `:` type($output) `)`"


class _Aggregate(UpdatesInits):
    """Has an input and an init, of one element type."""

    @property
    def inits(self) -> Sequence[Value]:
        return self.operands[1:]

    def verify_signature(self) -> None:
        source, target = map(element_of, self.operand_types)
        if source is not target:
            raise self.error(f"needs one element type, but has {source} and {target}")


class Softmax(_Aggregate, ComputesEffects, name="linalg.softmax"):
    """Divides the exponential of each element by the sum of those along `dimension`."""

    input = Operand(ANY_SHAPED)
    output = Operand(TENSOR_OR_MEMREF)
    dimension = Attr(integer())
    tensors = Results(RANKED_TENSOR)

    syntax = f"attr-dict `dimension` `(` $dimension `)` {_OPERANDS} (`->` type($tensors)^)?"

    def own_effects(self) -> Sequence[Effect]:
        accesses = [
            Effect("read", self.input),
            Effect("read", self.output),
            Effect("write", self.output),
        ]
        return [each for each in accesses if each.value and isinstance(each.value.type, MemRefType)]

    def verify_signature(self) -> None:
        source, target = self.operand_types
        if not isinstance(source, RankedType):
            raise self.error("needs a ranked input")
        if not shapes_compatible(source, target):
            raise self.error(f"needs operands of one shape, but has {source} and {target}")
        if not 0 <= self.dimension < source.rank:
            raise self.error(f"needs 'dimension' to be a dimension of {source}")


def _tensor_of_rank(rank: int) -> Constraint[TensorType]:
    return Constraint(
        f"a tensor of rank {rank}", lambda t: isinstance(t, TensorType) and t.rank == rank
    )


class _Winograd(_Aggregate):
    """A step of the convolution F(m, r), which makes m outputs at once from a filter of size r.

    A height or width of one is left as it is.
    """

    fmr = Attr(numbered(["F_2_3", "F_4_3", "F_2_5"], I32))

    syntax = f"attr-dict `fmr` `(` $fmr `)` {_OPERANDS} `->` type($result)"

    def output_shape(self, m: int, r: int) -> Shape:
        raise NotImplementedError

    def verify_signature(self) -> None:
        _, m, r = self.fmr.split("_")
        given = self.operands[1].type
        assert isinstance(given, TensorType)
        wanted = given.with_shape(self.output_shape(int(m), int(r)))
        if not shapes_compatible(wanted, given):
            raise self.error(f"needs its output to fit {wanted}, but it is {given}")


class WinogradFilterTransform(_Winograd, name="linalg.winograd_filter_transform"):
    """Takes an FHWC filter into the Winograd domain."""

    input = Operand(_tensor_of_rank(4))
    output = Operand(_tensor_of_rank(4))
    result = Result(_tensor_of_rank(4))

    def output_shape(self, m: int, r: int) -> Shape:
        filters, *window, channels = self.input.type.shape
        if r not in window or not set(window) <= {1, r}:
            raise self.error(f"needs a filter of {r}x{r}, {r}x1 or 1x{r}")
        return *(m + r - 1 if size == r else 1 for size in window), channels, filters


class WinogradInputTransform(_Winograd, name="linalg.winograd_input_transform"):
    """Cuts an NHWC image into overlapping tiles, and takes each into the Winograd domain."""

    input = Operand(_tensor_of_rank(4))
    output = Operand(_tensor_of_rank(6))
    result = Result(_tensor_of_rank(6))

    def output_shape(self, m: int, r: int) -> Shape:
        batch, *image, channels = self.input.type.shape
        tile: list[int | None] = []
        counts: list[int | None] = []
        for size, given in zip(image, self.output.type.shape, strict=False):
            is_kept = given == 1 and size is not None
            tile.append(1 if is_kept else m + r - 1)
            counts.append(size if is_kept or size is None else max(size - r + 1, 0) // m)
        return *tile, *counts, batch, channels


class WinogradOutputTransform(_Winograd, name="linalg.winograd_output_transform"):
    """Takes tiles back from the Winograd domain, and joins them into an NHWF image."""

    input = Operand(_tensor_of_rank(6))
    output = Operand(_tensor_of_rank(4))
    result = Result(_tensor_of_rank(4))

    def output_shape(self, m: int, r: int) -> Shape:
        shape = self.input.type.shape
        image: list[int | None] = []
        for size, count in zip(shape[:2], shape[2:4], strict=True):
            if size is None or count is None:
                image.append(None)
            elif size in (1, m + r - 1):
                image.append(count if size == 1 else count * m)
            else:
                raise self.error(f"needs tiles of size {m + r - 1} or 1, but has {size}")
        return shape[4], *image, shape[5]
