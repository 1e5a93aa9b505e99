"""Ops that combine the elements of a vector along some of its dimensions."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from irtool.dialects.arith.families import HasFastMath
from irtool.dialects.vector.lanes import arith, offset_of, pack, points, unpack
from irtool.dialects.vector.masks import Maskable
from irtool.dialects.vector.rules import (
    KIND,
    VECTOR,
    VECTOR_ND,
    combiner,
    extents,
    in_angles,
    is_scalable,
    require_combiner,
    require_type,
    shape_of,
    vector_of,
    vector_or_scalar,
)
from irtool.ir.algebra import Algebraic
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.core import Operation, Value
from irtool.ir.fields import Attr, Operand, OptionalOperand, Result
from irtool.ir.kinds import BOOL, I64_ARRAY, integer
from irtool.ir.registry import lookup_op
from irtool.ir.traits import Pure
from irtool.ir.types import I1, Type, VectorType, element_of
from irtool.rewrite.builder import Builder
from irtool.rewrite.decomposition import Decomposable


class Combines(Operation):
    """Joins elements with the operation that `kind` names."""

    kind = Attr(in_angles(KIND))

    def combine(self, build: Builder, total: Value, term: Value) -> Value:
        """One step, on scalars or on vectors."""
        name = combiner(self.kind.case, element_of(total.type))
        flags = {"fastmath": self.fastmath} if isinstance(self, HasFastMath) else {}
        return arith(build, str(name), total, term, **(flags if str(name)[-1] == "f" else {}))

    def accumulate(
        self, build: Builder, start: Value, terms: Iterable[tuple[int, Value]], mask: Value | None
    ) -> Value:
        """Combine each term, in order, into the lane of `start` that comes with it."""
        totals = list(unpack(build, start))
        bits = unpack(build, mask) if mask else None
        for number, (lane, term) in enumerate(terms):
            new = self.combine(build, totals[lane], term)
            totals[lane] = arith(build, "select", bits[number], new, totals[lane]) if bits else new
        return pack(build, totals, start.type)

    def neutral(self, build: Builder, element: Type) -> Value:
        """The scalar that changes nothing when it is combined with another."""
        laws = lookup_op(f"arith.{combiner(self.kind.case, element)}")
        assert laws is not None and issubclass(laws, Algebraic)
        value = next(each for each in laws.identity if not each.needs).of(element)
        return build.create("arith.constant", value=value).results[0]


class Reduction(Combines, HasFastMath, Pure, Maskable, name="vector.reduction"):
    """Combines `acc`, if there is one, and the elements of `source`, in that order."""

    source = Operand(VECTOR)
    acc = OptionalOperand(ANY_TYPE, like="result")
    result = Result(ANY_TYPE, like="source", via=element_of)

    syntax = (
        "$kind `,` $source (`,` $acc^)? angled(`fastmath`, $fastmath) attr-dict"
        " `:` type($source) `into` type($result)"
    )

    @property
    def mask_type(self) -> VectorType:
        return self.source.type.with_element(I1)

    def verify_signature(self) -> None:
        if self.source.type.rank > 1:
            raise self.error(f"needs a vector of rank 0 or 1, but has {self.source.type}")
        require_combiner(self, self.kind.case, self.result.type)

    def decompose_masked(
        self, build: Builder, mask: Value | None, operands: Sequence[Value]
    ) -> Sequence[Value]:
        terms = [*operands[1:], *unpack(build, operands[0])]
        if mask and not self.acc:
            terms.insert(0, self.neutral(build, self.result.type))
        return [self.accumulate(build, terms[0], [(0, term) for term in terms[1:]], mask)]


class MultiReduction(Combines, Pure, Maskable, name="vector.multi_reduction"):
    """Combines `acc` and the elements of `source` along `reduction_dims`, in any order."""

    source = Operand(VECTOR_ND)
    acc = Operand(ANY_TYPE, like="result")
    reduction_dims = Attr(I64_ARRAY)
    result = Result(ANY_TYPE)

    syntax = (
        "$kind `,` $source `,` $acc attr-dict $reduction_dims `:` type($source) `to` type($result)"
    )

    @property
    def mask_type(self) -> VectorType:
        return self.source.type.with_element(I1)

    @property
    def kept_dims(self) -> list[int]:
        return [dim for dim in range(self.source.type.rank) if dim not in self.reduction_dims]

    def verify_signature(self) -> None:
        source = self.source.type
        kept = [extents(source)[dim] for dim in self.kept_dims]
        require_type(self, "its result", self.result.type, vector_or_scalar(kept, source.element))

    @property
    def has_combiner(self) -> bool:
        """As in MLIR, the verifier lets a kind pass that the elements do not have."""
        return combiner(self.kind.case, self.source.type.element) is not None

    @property
    def can_decompose(self) -> bool:
        return super().can_decompose and self.has_combiner

    def decompose_masked(
        self, build: Builder, mask: Value | None, operands: Sequence[Value]
    ) -> Sequence[Value]:
        kept, shape = self.kept_dims, shape_of(self.result.type)
        every = points(shape_of(self.source.type))
        lanes = [offset_of([point[dim] for dim in kept], shape) for point in every]
        terms = zip(lanes, unpack(build, operands[0]), strict=True)
        return [self.accumulate(build, operands[1], terms, mask)]


class Scan(Combines, Pure, Decomposable, name="vector.scan"):
    """The running totals along `reduction_dim`, and the last of them.

    An `inclusive` total takes in the element at its own place. The others start from
    `initial_value`, and stop before that element.
    """

    source = Operand(VECTOR_ND)
    initial_value = Operand(VECTOR)
    reduction_dim = Attr(integer(minimum=0))
    inclusive = Attr(BOOL)
    dest = Result(VECTOR_ND, like="source", hint="dest")
    accumulated_value = Result(VECTOR, like="initial_value", hint="accumulated_value")

    syntax = (
        "$kind `,` $source `,` $initial_value attr-dict `:` type($source) `,` type($initial_value)"
    )

    def verify_signature(self) -> None:
        source, dims = self.source.type, extents(self.source.type)
        if self.reduction_dim >= source.rank:
            raise self.error(f"needs a dimension that {source} has")
        del dims[self.reduction_dim]
        wanted = vector_of(dims, source.element)
        require_type(self, "its initial value", self.initial_value.type, wanted)
        require_combiner(self, self.kind.case, source.element)

    def decompose(self, build: Builder, source: Value, initial: Value) -> Sequence[Value] | None:
        if is_scalable(self):
            return None
        shape, dim = shape_of(source.type), self.reduction_dim
        elements, last = unpack(build, source), list(unpack(build, initial))
        back = offset_of([0] * dim + [1], shape)
        totals = []
        for lane, point in enumerate(points(shape)):
            row = offset_of(point[:dim] + point[dim + 1 :], shape_of(initial.type))
            if point[dim]:
                term = elements[lane if self.inclusive else lane - back]
                last[row] = self.combine(build, last[row], term)
            elif self.inclusive:
                last[row] = elements[lane]
            totals.append(last[row])
        return [pack(build, totals, source.type), pack(build, last, initial.type)]
