"""Arithmetic on indices."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from irtool.dialects.affine.maps import parse_inputs, print_inputs, require_inputs
from irtool.dialects.affine.validity import AffineArithmetic, Role, RoleCheck, UsesRoles
from irtool.ir.affine import AffineExpr, Binary, Constant
from irtool.ir.attributes import UNIT, AffineMapAttr, Attribute
from irtool.ir.constraints import Constraint
from irtool.ir.core import Operation
from irtool.ir.field_rules import counted
from irtool.ir.fields import Attr, MixedIndices, Operand, Operands, Result, Results
from irtool.ir.kinds import AFFINE_MAP, BOOL, Kind
from irtool.ir.traits import NoEffect
from irtool.ir.types import INDEX, Type, VectorType
from irtool.ir.variants import Variant
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState

_UNIT_OR_FALSE: Kind[bool] = Kind(
    "a unit attribute or false",
    lambda attr: attr is UNIT or BOOL.accepts(attr),
    lambda attr: attr is UNIT or BOOL.decode(attr),
    lambda value: UNIT if value else BOOL.encode(False),
)


class MapOp(NoEffect):
    """Computes an index from the results of `map` at `inputs`: dimensions first, then symbols."""

    map = Attr(AFFINE_MAP)
    inputs = Operands(INDEX)
    result = Result(INDEX)

    syntax = "custom<application>($map) attr-dict"

    @property
    def is_speculatable(self) -> bool:
        return all(
            isinstance(expr.rhs, Constant) and expr.rhs.value > 0
            for result in self.map.results
            for expr in result.walk()
            if isinstance(expr, Binary) and expr.kind not in ("+", "*")
        )

    @classmethod
    def parse_application(cls, p: OpParser, state: OperationState) -> None:
        start = p.pos
        attr = p.attribute(typed=False)
        if not isinstance(attr, AffineMapAttr):
            raise p.error("expected an affine map", start)
        state.attrs["map"] = attr
        state.operands["inputs"] = parse_inputs(p, attr.value, exact=cls is Apply)

    def print_application(self, p: OpPrinter) -> str:
        return p.attribute(self.attrs["map"]) + print_inputs(p, self.map, self.operands)

    def verify_signature(self) -> None:
        require_inputs(self, "its map", self.map, self.operands)
        if not self.map.results:
            raise self.error("needs a map with a result")


class Apply(MapOp, AffineArithmetic, UsesRoles, name="affine.apply"):
    """The one result of `map` at `inputs`."""

    @property
    def expr(self) -> AffineExpr:
        return self.map.results[0]

    def verify_signature(self) -> None:
        if len(self.map.results) > 1:
            raise self.error(f"needs a map with one result, but it has {len(self.map.results)}")

    def verify_roles(self, check: RoleCheck) -> None:
        # A value that is neither dimension nor symbol may stand anywhere in this op.
        for value in self.operands[self.map.dims :]:
            if check.certain.of(value, self) is Role.DIMENSION:
                check.require(self, [value], Role.SYMBOL)


class Min(MapOp, name="affine.min"):
    """The least result of `map` at `inputs`."""


class Max(MapOp, name="affine.max"):
    """The greatest result of `map` at `inputs`."""


def _require_basis(op: Operation, sizes: int, indices: int) -> None:
    if indices not in (sizes, sizes + 1):
        raise op.error(
            f"has {counted(indices, 'coordinate')} and {counted(sizes, 'size')} in its basis; "
            "only the outermost size may be left out"
        )


class Delinearizing(NoEffect):
    linear_index: Operand[Any] = Operand(INDEX)
    basis = MixedIndices(brackets="()")
    multi_index: Results[Any] = Results(INDEX)

    syntax = "$linear_index `into` $basis attr-dict `:` type($multi_index)"

    @property
    def is_speculatable(self) -> bool:
        return all(isinstance(size, int) for size in self.basis)

    def verify_signature(self) -> None:
        _require_basis(self, len(self.basis), len(self.results))
        if any(isinstance(size, int) and size <= 0 for size in self.basis):
            raise self.error("needs the sizes in its basis to be positive")


class Linearizing(NoEffect):
    multi_index: Operands[Any] = Operands(INDEX)
    basis = MixedIndices(brackets="()")
    disjoint = Attr(_UNIT_OR_FALSE, default=False)
    result: Result[Any] = Result(INDEX)

    syntax = "custom<coordinates>($disjoint) `by` $basis attr-dict `:` type($result)"

    @property
    def is_speculatable(self) -> bool:
        return all(isinstance(size, int) and size > 0 for size in self.basis)

    @classmethod
    def parse_coordinates(cls, p: OpParser, state: OperationState) -> None:
        if p.accept("disjoint"):
            state.attrs["disjoint"] = UNIT
        state.operands["multi_index"] = p.listed("[]", p.operand)

    def print_coordinates(self, p: OpPrinter) -> str:
        return f"{'disjoint ' if self.disjoint else ''}[{p.values(self.multi_index)}]"

    def verify_signature(self) -> None:
        _require_basis(self, len(self.basis), len(self.multi_index))


class DelinearizeIndex(Delinearizing, AffineArithmetic, name="affine.delinearize_index"):
    """The coordinates of position `linear_index` in a row-major array of the shape `basis`."""


class LinearizeIndex(Linearizing, AffineArithmetic, name="affine.linearize_index"):
    """The position of `multi_index` in a row-major array of the shape `basis`.

    `disjoint` promises that each coordinate is within its size.
    """


_INDEX_VECTOR: Constraint[VectorType] = Constraint(
    "a vector of indices", lambda type: isinstance(type, VectorType) and type.element is INDEX
)


class _OnVectors(Variant):
    @classmethod
    def applies(cls, attrs: Mapping[str, Attribute], types: Iterable[Type]) -> bool:
        return any(isinstance(type, VectorType) for type in types)


class DelinearizeVector(_OnVectors, Delinearizing, of=DelinearizeIndex):
    linear_index = Operand(_INDEX_VECTOR)
    multi_index = Results(_INDEX_VECTOR, like="linear_index")

    syntax = "$linear_index `into` $basis attr-dict `:` custom<types>(type($multi_index))"

    @classmethod
    def parse_types(cls, p: OpParser, state: OperationState) -> None:
        types = p.types()
        state.types.update(linear_index=types[:1], multi_index=types)

    def print_types(self, p: OpPrinter) -> str:
        return p.types(self.result_types)


class LinearizeVector(_OnVectors, Linearizing, of=LinearizeIndex):
    multi_index = Operands(_INDEX_VECTOR, like="result")
    result = Result(_INDEX_VECTOR)
