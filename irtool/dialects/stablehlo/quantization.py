"""Conversions to and from quantized types. They are kept, but cannot run."""

from __future__ import annotations

from irtool.dialects.scalar_bodies import is_number
from irtool.dialects.stablehlo.syntax import CompactTypes
from irtool.ir.constraints import ANY_TENSOR
from irtool.ir.core import Value
from irtool.ir.fields import Operand, Result
from irtool.ir.traits import Pure, shapes_compatible
from irtool.ir.types import element_of


class Quantization(CompactTypes, Pure):
    operand = Operand(ANY_TENSOR)
    result = Result(ANY_TENSOR)

    syntax = "$operand attr-dict `:` custom<types>()"

    def require_quantized(self, value: Value, what: str) -> None:
        if is_number(element_of(value.type)):
            raise self.error(f"needs {what} of a quantized type")

    def verify_signature(self) -> None:
        if not shapes_compatible(self.operand.type, self.result.type):
            raise self.error("needs the shape of its operand for its result")


class UniformQuantize(Quantization, name="stablehlo.uniform_quantize"):
    """Converts floats or quantized numbers to a quantized type."""

    def verify_signature(self) -> None:
        self.require_quantized(self.result, "a result")


class UniformDequantize(Quantization, name="stablehlo.uniform_dequantize"):
    """The floats that quantized numbers stand for."""

    def verify_signature(self) -> None:
        self.require_quantized(self.operand, "an operand")
