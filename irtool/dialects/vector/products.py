"""Ops that multiply the elements of two vectors, and add the products to a third."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.dialects.scalar_bodies import HasScalarBody
from irtool.dialects.scalars import Scalars
from irtool.dialects.vector.lanes import arith, offset_of, pack, points, unpack
from irtool.dialects.vector.masks import Maskable
from irtool.dialects.vector.reductions import Combines
from irtool.dialects.vector.rules import (
    FLOAT_VECTOR,
    KIND,
    VECTOR_1D,
    VECTOR_ND,
    Extent,
    combiner,
    extents,
    require_combiner,
    require_type,
    shape_of,
    vector_of,
)
from irtool.ir.affine import Dim
from irtool.ir.attributes import ArrayAttr, DictAttr, Enumeration, StringAttr
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.core import Value
from irtool.ir.fields import Attr, Operand, OptionalOperand, Result
from irtool.ir.kinds import AFFINE_MAP, array_of, case_of, enum_of
from irtool.ir.traits import Pure
from irtool.ir.types import I1, FloatType, IntegerType, Type, VectorType, bit_width, element_of
from irtool.rewrite.builder import Builder
from irtool.syntax.ops.custom import CustomSyntax
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState

ITERATOR_TYPE = Enumeration("vector.iterator_type", ["parallel", "reduction"])
_LEADING_KEYS = ("indexing_maps", "iterator_types", "kind")


class FMA(HasScalarBody, Pure, name="vector.fma"):
    """`lhs * rhs + acc`, rounded once."""

    lhs = Operand(FLOAT_VECTOR)
    rhs = Operand(FLOAT_VECTOR, like="lhs")
    acc = Operand(FLOAT_VECTOR, like="lhs")
    result = Result(FLOAT_VECTOR, like="lhs")

    syntax = "$lhs `,` $rhs `,` $acc attr-dict `:` type($lhs)"

    def compute(self, b: Scalars, lhs: Value, rhs: Value, acc: Value) -> Value:
        return b.fma(lhs, rhs, acc)


def _multiply(build: Builder, lhs: Value, rhs: Value) -> Value:
    return arith(build, str(combiner("mul", lhs.type)), lhs, rhs)


class OuterProduct(Combines, Pure, Maskable, CustomSyntax, name="vector.outerproduct"):
    """Each element of `lhs` times each of `rhs`, which may be a scalar, combined with `acc`.

    The product and a sum of floats are rounded once, as in `vector.fma`.
    """

    kind = Attr(enum_of(KIND), default=KIND("add"))
    lhs = Operand(VECTOR_1D)
    rhs = Operand(ANY_TYPE)
    acc = OptionalOperand(VECTOR_ND, like="result")
    result = Result(VECTOR_ND)

    @staticmethod
    def type_for(lhs: Type, rhs: Type) -> VectorType:
        return vector_of(extents(lhs) + extents(rhs), element_of(lhs))

    @property
    def mask_type(self) -> VectorType:
        return self.result.type.with_element(I1)

    @property
    def masks_its_result(self) -> bool:
        return True

    @property
    def is_fused(self) -> bool:
        is_sum = self.acc is not None and self.kind.case == "add"
        return is_sum and isinstance(self.result.type.element, FloatType)

    @classmethod
    def parse(cls, p: OpParser, state: OperationState) -> None:
        lhs = p.operand()
        p.expect(",")
        state.operands.update(lhs=[lhs], rhs=[p.operand()])
        if p.accept(","):
            state.operands["acc"] = [p.operand()]
        state.add_attrs(p.attr_dict())
        left = p.colon_type()
        p.expect(",")
        right = p.type()
        state.types.update(lhs=[left], rhs=[right], result=[cls.type_for(left, right)])

    def print(self, p: OpPrinter) -> str:
        # Without an accumulator mlir-opt drops every attribute; this drops only `kind`.
        shown = {key: self.attrs[key] for key in sorted(self.attrs) if self.acc or key != "kind"}
        return (
            f" {p.values(self.operands)}{p.dictionary(shown)} : {p.types(self.operand_types[:2])}"
        )

    def verify_signature(self) -> None:
        lhs, rhs = self.lhs.type, self.rhs.type
        if element_of(rhs) is not lhs.element or (isinstance(rhs, VectorType) and rhs.rank != 1):
            raise self.error(f"needs a scalar or a vector of rank 1 to multiply {lhs} by")
        if lhs.scalable and isinstance(rhs, VectorType) and not rhs.scalable:
            raise self.error("needs its second vector to be scalable if its first is")
        require_type(self, "its result", self.result.type, self.type_for(lhs, rhs))
        require_combiner(self, self.kind.case, lhs.element)

    def decompose_masked(
        self, build: Builder, mask: Value | None, operands: Sequence[Value]
    ) -> Sequence[Value]:
        left, right, *acc = (unpack(build, operand) for operand in operands)
        pairs = [(x, y) for x in left for y in right]
        if self.is_fused:
            triples = [(*pair, old) for pair, old in zip(pairs, acc[0], strict=True)]
            new = [build.create("math.fma", *triple).results[0] for triple in triples]
        else:
            new = [_multiply(build, *pair) for pair in pairs]
            if acc:
                new = [self.combine(build, *pair) for pair in zip(acc[0], new, strict=True)]
        if mask and acc:
            choices = zip(unpack(build, mask), new, acc[0], strict=True)
            new = [arith(build, "select", *choice) for choice in choices]
        return [pack(build, new, self.result.type)]


class Contract(Combines, Pure, Maskable, CustomSyntax, name="vector.contract"):
    """At each point of some loops, combines `lhs * rhs` into `acc`, in any order.

    `indexing_maps` pick the three elements. The factors are first extended, with their sign, to the
    element type of `acc`.
    """

    kind = Attr(enum_of(KIND), default=KIND("add"))
    lhs = Operand(VECTOR_ND)
    rhs = Operand(VECTOR_ND)
    acc = Operand(ANY_TYPE, like="result")
    indexing_maps = Attr(array_of(AFFINE_MAP))
    iterator_types = Attr(array_of(case_of(ITERATOR_TYPE)))
    result = Result(ANY_TYPE)

    @property
    def loops_of_operands(self) -> list[list[int]]:
        """For each operand, the loop that runs along each of its dimensions."""
        maps = self.indexing_maps
        return [[dim.position for dim in map.results if isinstance(dim, Dim)] for map in maps]

    @property
    def loop_extents(self) -> list[Extent]:
        known: dict[int, Extent] = {}
        for loops, type in zip(self.loops_of_operands, self.operand_types[:2], strict=False):
            known |= zip(loops, extents(type), strict=True)
        return [known.get(loop, Extent(1)) for loop in range(len(self.iterator_types))]

    @property
    def mask_type(self) -> VectorType:
        return vector_of(self.loop_extents, I1)

    @classmethod
    def parse(cls, p: OpParser, state: OperationState) -> None:
        leading = p.attribute()
        iterators = leading.entries.get("iterator_types") if isinstance(leading, DictAttr) else None
        if not isinstance(leading, DictAttr) or not isinstance(iterators, ArrayAttr):
            raise state.error("needs a dictionary with 'indexing_maps' and 'iterator_types'")
        known = {StringAttr(case): ITERATOR_TYPE(case) for case in ITERATOR_TYPE.cases}
        enums = [
            known.get(item, item) if isinstance(item, StringAttr) else item
            for item in iterators.items
        ]
        state.add_attrs({**leading.entries, "iterator_types": ArrayAttr(enums)})
        for name, separator in (("lhs", ()), ("rhs", ","), ("acc", ",")):
            p.expect(*separator)
            state.operands[name] = [p.operand()]
        state.add_attrs(p.attr_dict())
        for name, separator in (("lhs", ":"), ("rhs", ","), ("result", "into")):
            p.expect(separator)
            state.types[name] = [p.type()]

    def print(self, p: OpPrinter) -> str:
        leading = {key: self.attrs[key] for key in _LEADING_KEYS}
        leading["iterator_types"] = ArrayAttr(map(StringAttr, self.iterator_types))
        text = f"{p.dictionary(leading)} {p.values(self.operands)}{p.attr_dict(self, leading)}"
        return f"{text} : {p.types(self.operand_types[:2])} into {p.type(self.result.type)}"

    def verify_signature(self) -> None:
        maps, count = self.indexing_maps, len(self.iterator_types)
        if self.lhs.type.element is not self.rhs.type.element:
            raise self.error("needs one element type in its two factors")
        if isinstance(element := self.lhs.type.element, IntegerType) and element.sign:
            raise self.error("needs signless integers")
        if len(maps) != 3 or not all(m.dims == count and m.is_projected_permutation for m in maps):
            raise self.error(f"needs three maps that each pick distinct ones of {count} loops")
        for map, type in zip(maps, self.operand_types, strict=True):
            if len(map.results) != len(shape_of(type)):
                raise self.error(f"needs a map with one result for each dimension of {type}")
        left, right, kept = self.loops_of_operands
        if not any(self.iterator_types[loop] == "reduction" for loop in set(left) & set(right)):
            raise self.error("needs a reduction loop that runs along both factors")
        if len({*left, *right}) != count:
            raise self.error("needs each loop to run along one of its factors")
        loops = self.loop_extents
        for dims, type in zip((left, right, kept), self.operand_types, strict=True):
            if shape_of(type) != tuple(loops[loop].size for loop in dims):
                raise self.error(f"needs the sizes of {type} to agree with those of the others")
        shared = set(left) & set(right)
        free = [k for k in range(count) if k not in shared or self.iterator_types[k] == "parallel"]
        if bool(free) != isinstance(self.result.type, VectorType):
            raise self.error("needs a scalar result exactly if it contracts every dimension")
        require_combiner(self, self.kind.case, element_of(self.result.type))

    @property
    def extension(self) -> str | None:
        """The op of arith that makes a factor an element of the result: "" if it is one."""
        given, wanted = self.lhs.type.element, element_of(self.result.type)
        if given is wanted:
            return ""
        if type(given) is not type(wanted) or bit_width(given) >= bit_width(wanted):
            return None
        return "extf" if isinstance(given, FloatType) else "extsi"

    @property
    def can_decompose(self) -> bool:
        return super().can_decompose and self.extension is not None

    def decompose_masked(
        self, build: Builder, mask: Value | None, operands: Sequence[Value]
    ) -> Sequence[Value]:
        left, right = (unpack(build, factor) for factor in operands[:2])
        if name := self.extension:
            types = [element_of(self.result.type)]
            left, right = ([arith(build, name, x, types=types) for x in xs] for xs in (left, right))
        layouts = list(zip(self.loops_of_operands, map(shape_of, self.operand_types), strict=True))
        terms = []
        for point in points(shape_of(self.mask_type)):
            x, y, lane = (offset_of([point[k] for k in loops], shape) for loops, shape in layouts)
            terms.append((lane, _multiply(build, left[x], right[y])))
        return [self.accumulate(build, operands[2], terms, mask)]
