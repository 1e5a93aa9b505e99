"""The ops that slide a window over their first input: convolutions and pooling."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from irtool.dialects.linalg.formulas import ByFormula, maps_of, multiply_accumulate, window_loops
from irtool.dialects.linalg.named import declare
from irtool.dialects.scalars import Scalars
from irtool.ir.affine import AffineMap
from irtool.ir.attributes import Attribute, IntegerAttr
from irtool.ir.core import Value
from irtool.ir.elements import DenseElementsAttr
from irtool.ir.fields import OptionalAttr
from irtool.ir.kinds import Kind
from irtool.ir.types import I64, TensorType


def _steps(count: int) -> Kind[Sequence[int]]:
    """A number for each dimension of the window."""

    def accepts(attr: Attribute) -> bool:
        if not isinstance(attr, DenseElementsAttr):
            return False
        return attr.type.shape == (count,) and attr.type.element is I64

    def encode(steps: Sequence[int]) -> Attribute:
        return DenseElementsAttr.of(TensorType([count], I64), [IntegerAttr(s, I64) for s in steps])

    return Kind(
        f"a dense tensor<{count}xi64> or vector<{count}xi64>",
        accepts,
        lambda attr: tuple(step.value for step in attr.elements()),
        encode,
    )


class Windowed(ByFormula):
    """Position i of the window at position p is element `p * stride + i * dilation`."""

    slides_windows = True
    strides: Sequence[int] | None = None
    dilations: Sequence[int] | None = None

    @property
    def steps(self) -> tuple[Sequence[int], Sequence[int]]:
        """The strides and the dilations, which are ones unless given."""
        ones = (1,) * len(window_loops(self.formula))
        return self.strides or ones, self.dilations or ones

    @property
    def indexing_maps(self) -> Sequence[AffineMap]:
        return maps_of(self.formula, *self.steps)

    def check_own_shapes(self) -> None:
        super().check_own_shapes()
        if any(0 in steps for steps in self.steps):
            raise self.error("cannot have a stride or a dilation of zero")


class Convolution(Windowed):
    """Its inputs are an image, a filter and, if it is quantized, the zero point of each."""

    def compute(self, body: Scalars) -> Value:
        return multiply_accumulate(body)


class Pooling(Windowed):
    """Combines each window by `function`. The second input gives only the window's shape."""

    function: ClassVar[str]

    def compute(self, body: Scalars) -> Value:
        element, _, total = body.args
        unsigned = self.function.endswith("_unsigned")
        return body.apply(self.function, total, body.cast(element, total.type, unsigned))


_PLAIN_CONVOLUTIONS = {
    "conv_1d": "wW: w, W -> w",
    "conv_2d": "hwHW: hw, HW -> hw",
    "conv_3d": "dhwDHW: dhw, DHW -> dhw",
}
# n: batch, g: group, c: input channel, f: output channel, m: channel multiplier.
_CONVOLUTIONS = {
    "conv_1d_nwc_wcf": "nwfWc: nwc, Wcf -> nwf",
    "conv_1d_ncw_fcw": "nfwcW: ncw, fcW -> nfw",
    "conv_2d_nhwc_hwcf": "nhwfHWc: nhwc, HWcf -> nhwf",
    "conv_2d_nhwc_fhwc": "nhwfHWc: nhwc, fHWc -> nhwf",
    "conv_2d_nchw_fchw": "nfhwcHW: nchw, fcHW -> nfhw",
    "conv_2d_ngchw_fgchw": "ngfhwcHW: ngchw, fgcHW -> ngfhw",
    "conv_2d_ngchw_gfchw": "ngfhwcHW: ngchw, gfcHW -> ngfhw",
    "conv_2d_nhwgc_gfhwc": "nhwgfHWc: nhwgc, gfHWc -> nhwgf",
    "conv_3d_ndhwc_dhwcf": "ndhwfDHWc: ndhwc, DHWcf -> ndhwf",
    "conv_3d_ncdhw_fcdhw": "nfdhwcDHW: ncdhw, fcDHW -> nfdhw",
    "depthwise_conv_1d_nwc_wc": "nwcW: nwc, Wc -> nwc",
    "depthwise_conv_1d_ncw_cw": "nwcW: ncw, cW -> ncw",
    "depthwise_conv_1d_nwc_wcm": "nwcmW: nwc, Wcm -> nwcm",
    "depthwise_conv_2d_nhwc_hwc": "nhwcHW: nhwc, HWc -> nhwc",
    "depthwise_conv_2d_nchw_chw": "nhwcHW: nchw, cHW -> nchw",
    "depthwise_conv_2d_nhwc_hwcm": "nhwcmHW: nhwc, HWcm -> nhwcm",
    "depthwise_conv_3d_ndhwc_dhwc": "ndhwDHWc: ndhwc, DHWc -> ndhwc",
    "depthwise_conv_3d_ncdhw_cdhw": "ndhwDHWc: ncdhw, cDHW -> ncdhw",
    "depthwise_conv_3d_ndhwc_dhwcm": "ndhwmDHWc: ndhwc, DHWcm -> ndhwcm",
}
_ALSO_QUANTIZED = (
    "conv_2d_nhwc_hwcf",
    "conv_2d_nhwc_fhwc",
    "conv_2d_nchw_fchw",
    "conv_2d_ngchw_gfchw",
    "conv_2d_nhwgc_gfhwc",
    "conv_3d_ndhwc_dhwcf",
    "depthwise_conv_2d_nhwc_hwc",
    "depthwise_conv_2d_nhwc_hwcm",
)
_POOLINGS = {
    "nwc": ("nwcW: nwc, W -> nwc", "sum max min max_unsigned min_unsigned"),
    "ncw": ("ncwW: ncw, W -> ncw", "sum max"),
    "nhwc": ("nhwcHW: nhwc, HW -> nhwc", "sum max min max_unsigned min_unsigned"),
    "nchw": ("nchwHW: nchw, HW -> nchw", "sum max"),
    "ndhwc": ("ndhwcDHW: ndhwc, DHW -> ndhwc", "sum max min"),
}
_POOLING_FUNCTIONS = {"sum": "add", "max": "max_signed", "min": "min_signed"}


def _declare(name: str, base: type[Windowed], what: str, formula: str, **members: object) -> None:
    if name not in _PLAIN_CONVOLUTIONS:
        steps = _steps(len(window_loops(formula)))
        members |= {"strides": OptionalAttr(steps), "dilations": OptionalAttr(steps)}
    layouts = formula.partition(": ")[2].replace(", , ", " ").lower()
    declare(name, base, f"{what}, laid out as `{layouts}`.", formula=formula, **members)


for _name, _formula in (_PLAIN_CONVOLUTIONS | _CONVOLUTIONS).items():
    _what = "Adds the convolution of an image and a filter"
    _declare(_name, Convolution, f"{_what} to the init", _formula)
    if _name in _ALSO_QUANTIZED:
        _formula = _formula.replace(" ->", ", , ->")
        _declare(f"{_name}_q", Convolution, f"{_what}, less zero points, to the init", _formula)

for _layout, (_formula, _combiners) in _POOLINGS.items():
    for _combiner in _combiners.split():
        _what = f"Combines each window of an image into the init by `{_combiner}`"
        _function = _POOLING_FUNCTIONS.get(_combiner, _combiner)
        _declare(f"pooling_{_layout}_{_combiner}", Pooling, _what, _formula, function=_function)
