"""Sums of products: `dot_general`, and the older ops that are special cases of it."""

from __future__ import annotations

import re
from collections.abc import Sequence

from irtool.dialects.stablehlo.inference import (
    SIGNATURE,
    AnySize,
    ArrayOp,
    Sizes,
    matched,
    other_dims,
    require,
    require_dims,
)
from irtool.ir.attributes import DialectAttr, Enumeration
from irtool.ir.constraints import RANKED_TENSOR
from irtool.ir.fields import Attr, Operand, OptionalAttr, Result
from irtool.ir.kinds import STRING, array_of, case_of
from irtool.ir.types import Type
from irtool.rewrite.regions import picked
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState

PRECISION = Enumeration("stablehlo.precision", ("DEFAULT", "HIGH", "HIGHEST"), angled=False)
_PRECISIONS = array_of(case_of(PRECISION))


class DotDimensions(DialectAttr, name="stablehlo.dot"):
    """The dimensions that a `dot_general` pairs up, and those that it sums over."""

    lhs_batching_dimensions: tuple[int, ...] = ()
    rhs_batching_dimensions: tuple[int, ...] = ()
    lhs_contracting_dimensions: tuple[int, ...] = ()
    rhs_contracting_dimensions: tuple[int, ...] = ()

    syntax = "`<` struct(params) `>`"
    lenient = True
    keeps_aliases = False

    @property
    def batching(self) -> tuple[Sequence[int], Sequence[int]]:
        return self.lhs_batching_dimensions, self.rhs_batching_dimensions

    @property
    def contracting(self) -> tuple[Sequence[int], Sequence[int]]:
        return self.lhs_contracting_dimensions, self.rhs_contracting_dimensions

    def product_shape(self, *operands: Sizes) -> Sizes:
        free = []
        for shape, batch, summed in zip(operands, self.batching, self.contracting, strict=True):
            require_dims("batching or contracting dimension", [*batch, *summed], len(shape))
            free += picked(shape, other_dims(len(shape), batch, summed))
        matched("its contracting sizes", *map(picked, operands, self.contracting))
        return matched("its batch sizes", *map(picked, operands, self.batching)) + free


class DotAlgorithm(DialectAttr, name="stablehlo.dot_algorithm"):
    """The types in which a `dot_general` multiplies and adds."""

    lhs_precision_type: Type
    rhs_precision_type: Type
    accumulation_type: Type
    lhs_component_count: int
    rhs_component_count: int
    num_primitive_operations: int
    allow_imprecise_accumulation: bool

    syntax = "`<` struct(params) `>`"
    lenient = True
    keeps_aliases = False


class Multiplies(ArrayOp):
    lhs = Operand(RANKED_TENSOR)
    rhs = Operand(RANKED_TENSOR)
    precision = OptionalAttr(_PRECISIONS, key="precision_config")
    result = Result(RANKED_TENSOR)

    def verify_signature(self) -> None:
        if len(self.precision or ()) > 2:
            raise self.error("takes at most one precision for each operand")

    @classmethod
    def parse_precision(cls, p: OpParser, state: OperationState) -> None:
        if p.peek() == "," and p.peek(1) == "precision":
            p.expect(",", "precision", "=")
            cases = p.listed("[]", lambda: p.keyword(PRECISION.cases))
            state.add_attrs({"precision_config": _PRECISIONS.encode(cases)})

    def print_precision(self, p: OpPrinter) -> str:
        return "" if self.precision is None else f", precision = [{', '.join(self.precision)}]"


class Dot(Multiplies, name="stablehlo.dot"):
    """The product of two vectors or matrices."""

    syntax = "$lhs `,` $rhs `` custom<precision>($precision)" + SIGNATURE

    @property
    def dimension_numbers(self) -> DotDimensions:
        return DotDimensions((), (), (self.lhs.type.rank - 1,), (0,))

    def infer_shapes(self, lhs: Sizes, rhs: Sizes) -> list[Sizes]:
        require({len(lhs), len(rhs)} <= {1, 2}, "needs vectors or matrices")
        return [self.dimension_numbers.product_shape(lhs, rhs)]


class DotGeneral(Multiplies, name="stablehlo.dot_general"):
    """Sums products over the contracting dimensions.

    The result has the batching dimensions, then the others of `lhs`, then the others of `rhs`.
    """

    dimension_numbers = Attr(DotDimensions, key="dot_dimension_numbers")
    algorithm = OptionalAttr(DotAlgorithm)

    syntax = (
        "$lhs `,` $rhs `,` custom<dims>($dimension_numbers) `` custom<precision>($precision)"
        " (`,` `algorithm` `=` $algorithm^)?" + SIGNATURE
    )

    @classmethod
    def parse_dims(cls, p: OpParser, state: OperationState) -> None:
        def pair() -> list[tuple[int, ...]]:
            p.expect("=")
            left = p.listed("[]", p.integer)
            p.expect("x")
            return [tuple(left), tuple(p.listed("[]", p.integer))]

        batching: list[tuple[int, ...]] = [(), ()]
        if p.accept("batching_dims"):
            batching = pair()
            p.expect(",")
        p.expect("contracting_dims")
        state.add_attrs({"dot_dimension_numbers": DotDimensions(*batching, *pair())})

    def print_dims(self, p: OpPrinter) -> str:
        numbers = self.dimension_numbers
        text = f"contracting_dims = {' x '.join(map(p.mixed, numbers.contracting))}"
        if any(numbers.batching):
            return f"batching_dims = {' x '.join(map(p.mixed, numbers.batching))}, {text}"
        return text

    def infer_shapes(self, lhs: Sizes, rhs: Sizes) -> list[Sizes]:
        if how := self.algorithm:
            counts = how.lhs_component_count, how.rhs_component_count, how.num_primitive_operations
            require(min(counts) > 0, "needs positive counts in its algorithm")
            is_default = set(self.precision or ()) <= {"DEFAULT"}
            require(is_default, "cannot have both an algorithm and a precision")
        return [self.dimension_numbers.product_shape(lhs, rhs)]


class Subscripted(ArrayOp):
    config = Attr(STRING, key="einsum_config")
    result = Result(RANKED_TENSOR)

    @property
    def subscripts(self) -> list[str] | None:
        """The letters of each operand and of the result; None for any other kind of `config`."""
        text = self.config.replace(" ", "")
        return re.split(",|->", text) if re.fullmatch("[a-zA-Z,]*->[a-zA-Z]*", text) else None

    @property
    def is_speculatable(self) -> bool:
        return self.has_static_shapes and self.subscripts is not None

    def infer_shapes(self, *operands: Sizes) -> list[Sizes]:
        if self.subscripts is None:
            return [self.result.type.shape]
        *inputs, output = self.subscripts
        fits = list(map(len, inputs)) == list(map(len, operands))
        require(fits, "needs a letter for each dimension of its operands")
        sizes: dict[str, AnySize] = {}
        for letters, shape in zip(inputs, operands, strict=True):
            for letter, size in zip(letters, shape, strict=True):
                [sizes[letter]] = matched(
                    f"the sizes of {letter}", [sizes.get(letter, size)], [size]
                )
        is_new = len(sizes.keys() & set(output)) != len(output)
        require(not is_new, "needs different letters of its operands for its result")
        return [[sizes[letter] for letter in output]]


class Einsum(Subscripted, name="stablehlo.einsum"):
    """A product of two tensors in Einstein's notation, such as "ab,bc->ac"."""

    lhs = Operand(RANKED_TENSOR)
    rhs = Operand(RANKED_TENSOR)

    syntax = "$lhs `,` $rhs `,` `config` `=` $config" + SIGNATURE


class UnaryEinsum(Subscripted, name="stablehlo.unary_einsum"):
    """An `einsum` of one tensor."""

    source = Operand(RANKED_TENSOR)

    syntax = "$source `,` `config` `=` $config" + SIGNATURE
