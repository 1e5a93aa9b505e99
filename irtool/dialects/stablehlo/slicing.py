"""Ops that cut a box out of a tensor, put one in, or join tensors."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.dialects.shaped.rules import of_rank
from irtool.dialects.stablehlo.inference import (
    INDEX_LIST,
    INDICES,
    SIGNATURE,
    Rearranges,
    Sizes,
    TakesSizes,
    known,
    matched,
    require,
    require_count,
    require_dims,
    require_lists,
    require_one_element,
    spelled,
)
from irtool.dialects.stablehlo.shapes import Copies
from irtool.ir.constraints import RANKED_TENSOR
from irtool.ir.core import Value
from irtool.ir.fields import Attr, Operand, Operands, Result
from irtool.ir.kinds import I64_ARRAY, integer
from irtool.ir.sizes import sum_of
from irtool.ir.uniform import MayBeUniform
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState, Use

_START = of_rank(INDICES, 0)


def sliced(
    source: Sizes, starts: Sequence[int], limits: Sequence[int], strides: Sequence[int]
) -> list[int]:
    for what, given in (("starts", starts), ("limits", limits), ("strides", strides)):
        require_count(what, given, len(source))
    shape = []
    for size, start, limit, stride in zip(map(known, source), starts, limits, strides, strict=True):
        require(stride > 0, f"needs positive strides, but has {stride}")
        fits = 0 <= start <= limit and (size is None or limit <= size)
        require(fits, f"cannot take {start}:{limit} from a dimension of {spelled(source)}")
        shape.append(-((start - limit) // stride))
    return shape


def require_box(sizes: Sizes, source: Sizes) -> None:
    require_count("sizes in its slice", sizes, len(source))
    for size, limit in zip(map(known, sizes), map(known, source), strict=True):
        fits = size is None or (size >= 0 and (limit is None or size <= limit))
        require(fits, f"cannot fit a slice of {spelled(sizes)} into {spelled(source)}")


def _operands_and_comma(p: OpParser) -> list[Use]:
    uses = []
    while p.at_operand():
        uses.append(p.operand())
        p.expect(",")
    return uses


class Slice(Copies, name="stablehlo.slice"):
    """The elements from `starts` up to `limits`, in steps of `strides`."""

    starts = Attr(I64_ARRAY, key="start_indices")
    limits = Attr(I64_ARRAY, key="limit_indices")
    strides = Attr(I64_ARRAY)

    syntax = "$source custom<ranges>($starts, $limits, $strides)" + SIGNATURE

    @classmethod
    def parse_ranges(cls, p: OpParser, state: OperationState) -> None:
        def one() -> tuple[int, int, int]:
            start = p.integer()
            p.expect(":")
            return start, p.integer(), p.integer() if p.accept(":") else 1

        ranges = p.listed("[]", one)
        for place, key in enumerate(("start_indices", "limit_indices", "strides")):
            state.add_attrs({key: I64_ARRAY.encode([each[place] for each in ranges])})

    def print_ranges(self, p: OpPrinter) -> str:
        ranges = zip(self.starts, self.limits, self.strides, strict=False)
        texts = [f"{start}:{limit}" + f":{step}" * (step != 1) for start, limit, step in ranges]
        return f"[{', '.join(texts)}]"

    def infer_shapes(self, source: Sizes) -> list[Sizes]:
        return [sliced(source, self.starts, self.limits, self.strides)]


class RealDynamicSlice(TakesSizes, Copies, name="stablehlo.real_dynamic_slice"):
    """A `slice` whose starts, limits and strides are operands."""

    starts = Operand(INDEX_LIST)
    limits = Operand(INDEX_LIST)
    strides = Operand(INDEX_LIST)

    syntax = "$source `,` $starts `,` $limits `,` $strides" + SIGNATURE

    def infer_shapes(self, source: Sizes, *lists: Sizes) -> list[Sizes]:
        require_lists("starts, limits and strides", len(source), *lists)
        return [[None] * len(source)]


class DynamicSlice(Copies, name="stablehlo.dynamic_slice"):
    """A box of `sizes` at `starts`, which are clamped so that it lies inside `source`."""

    starts = Operands(_START)
    sizes = Attr(I64_ARRAY, key="slice_sizes")

    syntax = "$source `` custom<starts>($starts) `sizes` `=` $sizes" + SIGNATURE

    @classmethod
    def parse_starts(cls, p: OpParser, state: OperationState) -> None:
        p.expect(",")
        # Without any starts, jaxlib prints two commas, though it reads only one.
        state.operands["starts"] = () if p.accept(",") else _operands_and_comma(p)

    def print_starts(self, p: OpPrinter) -> str:
        return "".join(f", {p.value(start)}" for start in self.starts) + ","

    def infer_shapes(self, source: Sizes, *starts: Sizes) -> list[Sizes]:
        require_count("start indices", starts, len(source))
        require_box(self.sizes, source)
        return [self.sizes]

    def verify_signature(self) -> None:
        if self.starts:
            require_one_element(self, *self.starts)


class DynamicUpdateSlice(Rearranges, name="stablehlo.dynamic_update_slice"):
    """`source` with `update` written at `starts`, which are clamped so that it lies inside."""

    source = Operand(RANKED_TENSOR)
    update = Operand(RANKED_TENSOR)
    starts = Operands(_START)
    result = Result(RANKED_TENSOR)

    syntax = "$source `,` $update (`,` $starts^)?" + SIGNATURE

    def infer_shapes(self, source: Sizes, update: Sizes, *starts: Sizes) -> list[Sizes]:
        require_count("start indices", starts, len(source))
        require_box(update, source)
        return [source]

    def verify_signature(self) -> None:
        require_one_element(self, self.source, self.update)
        if self.starts:
            require_one_element(self, *self.starts)


class Concatenate(Rearranges, MayBeUniform, name="stablehlo.concatenate"):
    """The `inputs`, one after the other along `dimension`."""

    inputs = Operands(RANKED_TENSOR)
    dimension = Attr(integer())
    result = Result(RANKED_TENSOR)

    syntax = "custom<inputs>($inputs) `dim` `=` $dimension" + SIGNATURE

    @classmethod
    def parse_inputs(cls, p: OpParser, state: OperationState) -> None:
        state.operands["inputs"] = _operands_and_comma(p)

    def print_inputs(self, p: OpPrinter) -> str:
        return p.values(self.inputs) + ","

    def uniform_element(self) -> Value | None:
        return self.inputs[0] if len(set(self.inputs)) == 1 else None

    def infer_shapes(self, *inputs: Sizes) -> list[Sizes]:
        require(inputs, "needs at least 1 operand")
        dim = self.dimension
        for shape in inputs:
            require_dims("dimension", [dim], len(shape))
        joined = matched("the other sizes", *[[*s[:dim], None, *s[dim + 1 :]] for s in inputs])
        joined[dim] = sum_of(size for shape in inputs if (size := shape[dim]) is not None)
        return [joined]

    def verify_signature(self) -> None:
        require_one_element(self, *self.inputs)
