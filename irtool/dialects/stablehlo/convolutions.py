"""Convolutions, and the layouts of their operands."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from irtool.dialects.shaped.rules import of_rank
from irtool.dialects.stablehlo.inference import (
    INDICES,
    SIGNATURE,
    AnySize,
    Sizes,
    TakesSizes,
    matched,
    require,
    require_count,
)
from irtool.dialects.stablehlo.products import Multiplies
from irtool.dialects.stablehlo.windows import EDGES, Edges, Window, windows
from irtool.ir.attributes import ArrayAttr, Attribute, DialectAttr, IntegerAttr
from irtool.ir.fields import Attr, Operand, OptionalAttr
from irtool.ir.kinds import I64_ARRAY, integer, integers
from irtool.ir.sizes import Formula
from irtool.ir.types import I1
from irtool.rewrite.regions import picked
from irtool.syntax.attrs.bodies import BodyPrinter, BodyReader
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState

Layout = tuple[int, ...]
_LETTERS = ("bf", "oi", "bf")
_RAW_KEYS = (
    ("input_batch_dimension", "input_feature_dimension", "input_spatial_dimensions"),
    (
        "kernel_output_feature_dimension",
        "kernel_input_feature_dimension",
        "kernel_spatial_dimensions",
    ),
    ("output_batch_dimension", "output_feature_dimension", "output_spatial_dimensions"),
)
_WINDOW_FIELDS = {
    "stride": "strides",
    "pad": "padding",
    "lhs_dilate": "lhs_dilation",
    "rhs_dilate": "rhs_dilation",
    "reverse": "reversal",
}


def _read_layouts(p: BodyReader | OpParser) -> list[Layout]:
    """`[b, 0, f]x[0, i, o]->[b, 0, f]`"""
    layouts = []
    for before, letters in zip(((), ("x",), ("->",)), _LETTERS, strict=True):
        p.expect(*before)
        labels = p.listed("[]", lambda: str(p.integer()) if p.peek().isdigit() else p.keyword())
        wanted = [*letters, *map(str, range(len(labels) - 2))]
        if sorted(labels) != sorted(wanted):
            raise p.error(f"this layout needs each of {', '.join(wanted)} once")
        layouts.append(tuple(map(labels.index, wanted)))
    return layouts


def _read_raw_layouts(p: BodyReader) -> list[Layout]:
    def entry() -> tuple[str, list[int]]:
        key = p.keyword([key for keys in _RAW_KEYS for key in keys])
        p.expect("=")
        return key, p.listed("[]", p.integer) if key.endswith("s") else [p.integer()]

    given = dict(p.separated(entry))
    layouts = [
        (*given.get(first, [0]), *given.get(second, [0]), *given.get(spatial, []))
        for first, second, spatial in _RAW_KEYS
    ]
    if any(sorted(layout) != list(range(len(layout))) for layout in layouts):
        raise p.error("a layout needs each of its dimensions once")
    return layouts


class ConvDimensions(DialectAttr, name="stablehlo.conv"):
    """Where each tensor of a convolution has its dimensions.

    `input` and `output` list the batch, the feature and then the spatial ones. `kernel` lists the
    output feature, the input feature and the spatial ones.
    """

    input: tuple[int, ...]
    kernel: tuple[int, ...]
    output: tuple[int, ...]

    syntax = "`<` custom<layouts>($input, $kernel, $output) `>`"
    lenient = True
    keeps_aliases = False

    @staticmethod
    def parse_layouts(p: BodyReader) -> list[Layout]:
        return _read_raw_layouts(p) if p.accept("raw") else _read_layouts(p)

    def print_layouts(self, p: BodyPrinter | OpPrinter) -> str:
        texts = []
        for layout, letters in zip((self.input, self.kernel, self.output), _LETTERS, strict=True):
            labels = dict(zip(layout, [*letters, *map(str, range(len(layout)))], strict=False))
            texts.append(", ".join(labels[dim] for dim in sorted(labels)))
        return "[{}]x[{}]->[{}]".format(*texts)


class Convolves(Multiplies):
    strides = OptionalAttr(I64_ARRAY, key="window_strides")
    lhs_dilation = OptionalAttr(I64_ARRAY)
    rhs_dilation = OptionalAttr(I64_ARRAY)
    reversal = OptionalAttr(integers(I1), key="window_reversal")
    dimension_numbers = Attr(ConvDimensions)
    feature_groups = Attr(integer(minimum=1), key="feature_group_count")
    batch_groups = Attr(integer(minimum=1), key="batch_group_count")

    def windows(self, edges: Edges | None) -> list[Window]:
        rank = self.lhs.type.rank - 2
        return windows(rank, self.strides, edges, self.lhs_dilation, self.rhs_dilation)

    def convolved_shape(self, lhs: Sizes, rhs: Sizes, edges: Edges | None) -> list[AnySize]:
        numbers = self.dimension_numbers
        for what in (rhs, numbers.input, numbers.kernel, numbers.output):
            require_count("dimensions in its kernel and in each layout", what, len(lhs))
        batch, features, *sizes = picked(lhs, numbers.input)
        outputs, inputs, *widths = picked(rhs, numbers.kernel)
        groups = self.feature_groups, self.batch_groups
        require(min(groups) == 1, "cannot have both feature groups and batch groups")
        _share("output features", outputs, max(groups))
        per_group = _share("input features", features, self.feature_groups)
        matched("the input features of a group and of its kernel", [per_group], [inputs])
        require_count("reversal flags", self.reversal or sizes, len(sizes))
        counts = map(Window.positions, self.windows(edges), sizes, widths)
        shape = [_share("batch size", batch, self.batch_groups), outputs, *counts]
        return [shape[numbers.output.index(dim)] for dim in range(len(shape))]


def _share(what: str, size: AnySize, groups: int) -> AnySize:
    if isinstance(size, int):
        require(size % groups == 0, f"cannot split its {what} ({size}) into {groups} groups")
        return size // groups
    return size if groups == 1 or size is None else Formula("floordiv", (size, groups))


def _numbers(attr: Attribute, state: OperationState, *, pairs: bool = False) -> list[Any]:
    """An entry of a window, which reads as an array attribute."""
    if isinstance(attr, ArrayAttr):
        if pairs and all(isinstance(i, ArrayAttr) and len(i.items) == 2 for i in attr.items):
            return [_numbers(item, state) for item in attr.items]
        numbers = [item.signed for item in attr.items if isinstance(item, IntegerAttr)]
        if not pairs and len(numbers) == len(attr.items):
            return numbers
    raise state.error(f"needs a list of {'pairs' if pairs else 'numbers'} in its window")


class Convolution(Convolves, name="stablehlo.convolution"):
    """The dot product of the kernel `rhs` with each window of `lhs`, which is padded with zeros."""

    padding = OptionalAttr(EDGES)

    syntax = (
        "`(` $lhs `,` $rhs `)` `dim_numbers` `=` custom<layouts>($dimension_numbers) `,` `window`"
        " `=` custom<window>($strides, $padding, $lhs_dilation, $rhs_dilation, $reversal)"
        + SIGNATURE
    )

    @classmethod
    def parse_layouts(cls, p: OpParser, state: OperationState) -> None:
        state.add_attrs({"dimension_numbers": ConvDimensions(*_read_layouts(p))})

    def print_layouts(self, p: OpPrinter) -> str:
        return self.dimension_numbers.print_layouts(p)

    @classmethod
    def parse_window(cls, p: OpParser, state: OperationState) -> None:
        for word, entry in p.attr_dict().items():
            if word not in _WINDOW_FIELDS:
                raise state.error(f"has no '{word}' in its window")
            field = cls.definition.fields[_WINDOW_FIELDS[word]]
            assert isinstance(field, OptionalAttr)
            values: Sequence[Any] = _numbers(entry, state, pairs=word == "pad")
            if word == "reverse":
                values = [int(bool(flag)) for flag in values]
            state.add_attrs({field.key: field.kind.encode(values)})

    def print_window(self, p: OpPrinter) -> str:
        entries = []
        for word, name in _WINDOW_FIELDS.items():
            if (values := getattr(self, name)) is not None:
                show: Any = {"pad": p.mixed, "reverse": lambda flag: str(bool(flag)).lower()}
                entries.append(f"{word} = [{', '.join(map(show.get(word, str), values))}]")
        return f"{{{', '.join(entries)}}}"

    def infer_shapes(self, lhs: Sizes, rhs: Sizes) -> list[Sizes]:
        return [self.convolved_shape(lhs, rhs, self.padding)]


class DynamicConv(TakesSizes, Convolves, name="stablehlo.dynamic_conv"):
    """A `convolution` whose padding is an operand."""

    padding = Operand(of_rank(INDICES, 2))

    def infer_shapes(self, lhs: Sizes, rhs: Sizes, padding: Sizes) -> list[Sizes]:
        shape = self.convolved_shape(lhs, rhs, None)
        matched("its padding and its spatial dimensions", padding, [len(shape) - 2, 2])
        spatial = self.dimension_numbers.output[2:]
        return [[None if dim in spatial else size for dim, size in enumerate(shape)]]
