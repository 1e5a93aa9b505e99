"""Fourier transforms, and ops on triangular matrices."""

from __future__ import annotations

from irtool.dialects.shaped.rules import holding
from irtool.dialects.stablehlo.inference import (
    SIGNATURE,
    ArrayOp,
    Sizes,
    matched,
    require,
    require_one_element,
)
from irtool.dialects.stablehlo.syntax import CompactTypes
from irtool.ir.attributes import Enumeration
from irtool.ir.constraints import RANKED_TENSOR, Constraint
from irtool.ir.fields import Attr, Operand, Result
from irtool.ir.kinds import BOOL, I64_ARRAY, case_of
from irtool.ir.types import F32, F64, ComplexType, IntegerType

FFT_TYPE = Enumeration("stablehlo.fft_type", ("FFT", "IFFT", "RFFT", "IRFFT"), angled=False)
TRANSPOSE = Enumeration(
    "stablehlo.transpose", ("NO_TRANSPOSE", "TRANSPOSE", "ADJOINT"), angled=False
)
_INEXACT = holding(
    RANKED_TENSOR,
    Constraint("a float or a complex number", lambda type: not isinstance(type, IntegerType)),
)


class Fft(ArrayOp, name="stablehlo.fft"):
    """The Fourier transform, or its inverse, of the last dimensions, whose sizes are `lengths`.

    RFFT takes real numbers and gives half of the last dimension. IRFFT undoes that.
    """

    source = Operand(_INEXACT)
    kind = Attr(case_of(FFT_TYPE), key="fft_type")
    lengths = Attr(I64_ARRAY, key="fft_length")
    result = Result(_INEXACT)

    syntax = "$source `,` `type` `=` $kind `,` `length` `=` $lengths" + SIGNATURE

    def infer_shapes(self, source: Sizes) -> list[Sizes]:
        full = list(self.lengths)
        require(1 <= len(full) <= min(3, len(source)), "needs 1 to 3 lengths, within its rank")
        require(min(full) >= 0, "cannot have a negative length")
        if self.kind in ("FFT", "IFFT"):
            return [source]
        half = [*full[:-1], full[-1] and full[-1] // 2 + 1]
        takes, gives = (full, half) if self.kind == "RFFT" else (half, full)
        matched("its last sizes and its lengths", source[-len(full) :], takes)
        return [[*source[: -len(full)], *gives]]

    def verify_signature(self) -> None:
        allowed = [
            (
                real if self.kind == "RFFT" else ComplexType(real),
                real if self.kind == "IRFFT" else ComplexType(real),
            )
            for real in (F32, F64)
        ]
        source, result = self.source.type.element, self.result.type.element
        if (source, result) not in allowed:
            raise self.error(f"cannot take {source} to {result} by {self.kind}")


def _require_square(matrices: Sizes) -> None:
    require(len(matrices) >= 2, "needs a matrix, or a batch of them")
    matched("the rows and columns of its matrix", matrices[-2:-1], matrices[-1:])


class Cholesky(ArrayOp, CompactTypes, name="stablehlo.cholesky"):
    """The `lower` or upper Cholesky factor of each matrix, from that same triangle of it.

    The other triangle is zero. A matrix that is not positive definite gives NaNs.
    """

    source = Operand(_INEXACT)
    lower = Attr(BOOL, default=False, stored=False)
    result = Result(_INEXACT)

    syntax = "$source (`,` `lower` `=` $lower^)? attr-dict `:` custom<types>()"

    def infer_shapes(self, source: Sizes) -> list[Sizes]:
        _require_square(source)
        return [source]

    def verify_signature(self) -> None:
        require_one_element(self, self.source, self.result)


class TriangularSolve(ArrayOp, name="stablehlo.triangular_solve"):
    """The `x` of `a @ x = b`, or of `x @ a = b` without `left_side`, for a triangular `a`."""

    a = Operand(_INEXACT)
    b = Operand(_INEXACT)
    left_side = Attr(BOOL)
    lower = Attr(BOOL)
    unit_diagonal = Attr(BOOL)
    transpose_a = Attr(case_of(TRANSPOSE))
    result = Result(_INEXACT)

    def infer_shapes(self, a: Sizes, b: Sizes) -> list[Sizes]:
        _require_square(a)
        require(len(a) == len(b), "needs operands of one rank")
        matched("the sizes of its operands", a[:-1], [*b[:-2], b[-2 if self.left_side else -1]])
        return [b]

    def verify_signature(self) -> None:
        require_one_element(self, self.a, self.b, self.result)
