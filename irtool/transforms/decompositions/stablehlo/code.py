"""The builder that the decompositions use. Its integers are signless, as arith needs."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from typing import Any, TypeVar

from irtool.dialects import arith, linalg, tensor
from irtool.dialects.linalg.indexing import iterators_writing
from irtool.dialects.scalar_bodies import HasScalarBody, scalar_body
from irtool.dialects.scalar_ops import Unsupported, is_unsigned, signless
from irtool.dialects.scalars import Scalars
from irtool.dialects.stablehlo.conversions import Convert
from irtool.dialects.stablehlo.inference import InfersShapes
from irtool.dialects.stablehlo.types import is_plain_tensor
from irtool.ir.affine import AffineExpr, AffineMap, Dim
from irtool.ir.core import Block, Operation, Region, Value
from irtool.ir.effects import is_speculatable
from irtool.ir.elements import DenseElementsAttr
from irtool.ir.traits import constant_of
from irtool.ir.types import I64, INDEX, AnyTensor, ComplexType, TensorType, Type, bit_width
from irtool.rewrite import Builder
from irtool.rewrite.decomposition import DECOMPOSITIONS
from irtool.transforms.index import Entries, Entry, compute, sizes_of
from irtool.transforms.reshapes import empty

Tensor = Value[Any]
Values = Sequence[Value[Any]]
Indices = Sequence[AffineExpr]
Rule = TypeVar("Rule", bound=Callable[..., Value[Any] | Values])

_FAR = 1 << 62
"""An index that is outside any tensor, and to which a size can still be added."""


def decomposes(*kinds: Any) -> Callable[[Rule], Rule]:
    """Decorates `rule(code, op, *operands)`, which may `refuse`.

    It gets signless operands, and its results get the signs and static sizes of the op's.
    """

    def register(rule: Rule) -> Rule:
        @wraps(rule)
        def decompose(op: Operation, build: Builder, *operands: Value) -> Values | None:
            code, types = Code(build), op.result_types
            tensors = [t for t in (*op.operand_types, *types) if isinstance(t, AnyTensor)]
            if not all(map(is_plain_tensor, tensors)):
                return None
            given: Value | Values
            try:
                if isinstance(op, InfersShapes) and all(_is_empty(v) for v in op.results):
                    given = [build.insert(tensor.Empty.build(result=t)).result for t in types]
                else:
                    given = rule(code, op, *map(code.signless, operands))
            except Unsupported:
                return None
            return list(map(code.retyped, [given] if isinstance(given, Value) else given, types))

        DECOMPOSITIONS.add(kinds, decompose)
        return rule

    return register


def _is_empty(value: Tensor) -> bool:
    return bool(value.type.size == 0 and value.type.is_static)


def loops(count: int, first: int = 0) -> list[AffineExpr]:
    return [Dim(first + n) for n in range(count)]


def without_sign(type: Type) -> Type:
    return type.with_element(signless(type.element)) if isinstance(type, TensorType) else type


class Code(Scalars):
    """Inserts ops on scalars, indices and tensors with `build`."""

    def __init__(self, build: Builder) -> None:
        super().__init__(())
        self.build = build

    def insert(self, op: Operation) -> Values:
        return self.build.insert(op).results

    def new(self, kind: type[Operation], **fields: Any) -> Value[Any]:
        return self.insert(kind.build(**fields))[0]

    def signless(self, value: Value) -> Tensor:
        return self.retyped(value, without_sign(value.type))

    def retyped(self, value: Value[Any], type: Type) -> Tensor:
        """`value` with the sign and the static sizes of `type`."""
        if not isinstance(type, TensorType):
            return value
        if value.type.element is not type.element:
            value = self.new(
                tensor.Bitcast, source=value, result=value.type.with_element(type.element)
            )
        return value if value.type is type else self.new(tensor.Cast, source=value, result=type)

    def index(self, entry: Entry) -> Value:
        return arith.index_value(self.build, entry)

    def plus(self, a: Entry, b: Entry) -> Entry:
        return compute(self.build, arith.AddI, a, b)

    def minus(self, a: Entry, b: Entry) -> Entry:
        return compute(self.build, arith.SubI, a, b)

    def times(self, a: Entry, b: Entry) -> Entry:
        return compute(self.build, arith.MulI, a, b)

    def least(self, a: Entry, b: Entry) -> Entry:
        return compute(self.build, arith.MinSI, a, b)

    def most(self, a: Entry, b: Entry) -> Entry:
        return compute(self.build, arith.MaxSI, a, b)

    def steps_in(self, length: Entry, step: Entry) -> Entry:
        """How many multiples of the positive `step` there are from 0 up to below `length`."""
        length = self.most(length, 0)
        if isinstance(length, int) and isinstance(step, int):
            return -(-length // step)
        return length if step == 1 else compute(self.build, arith.CeilDivSI, length, step)

    def clamped(self, index: Entry, last: Entry) -> Entry:
        return self.least(self.most(index, 0), last)

    def is_below(self, indices: Entries, sizes: Entries) -> Value:
        """Whether each index is at least 0, and less than its size."""
        holds = None
        for index, size in zip(indices, sizes, strict=True):
            one = self.cmpi(self.index(index), self.index(size), predicate="ult")
            holds = self.andi(holds, one) if holds else one
        return holds or self.compare("eq", self.index(0), 0)

    def read_index(self, source: Tensor, at: Entries, original: Tensor) -> Value:
        """An element of `source`, which stands for `original`, as an index."""
        number, type = self.extract(source, at), original.type.element
        if type is INDEX:
            return number
        if not is_unsigned(type):
            return self.index_cast(number, to=INDEX)
        if bit_width(type) >= 64:
            number = self.minui(number, _FAR)
        return self.index_castui(number, to=INDEX)

    def read_list(self, source: Tensor, original: Tensor) -> list[Entry]:
        return [self.read_index(source, [n], original) for n in range(source.type.shape[0])]

    def number(self, index: Entry, type: Type) -> Value:
        return self.converted(self.index_cast(self.index(index), to=I64), I64, type)

    def sizes(self, value: Tensor) -> list[Entry]:
        return sizes_of(self.build, value)

    def extract(self, source: Tensor, at: Entries = ()) -> Value:
        return self.new(tensor.Extract, tensor=source, indices=[*map(self.index, at)])

    def wrapped(self, scalar: Value) -> Tensor:
        return self.new(tensor.FromElements, elements=[scalar], result=TensorType((), scalar.type))

    def empty(self, sizes: Entries, element: Type) -> Tensor:
        return empty(self.build, sizes, signless(element))

    def filled(self, sizes: Entries, scalar: Value) -> Tensor:
        return self.new(linalg.Fill, inputs=[scalar], inits=[self.empty(sizes, scalar.type)])

    def generic(
        self,
        inputs: Sequence[tuple[Tensor, Indices]],
        inits: Values,
        body: Callable[..., Values],
        reduced: int = 0,
    ) -> Values:
        """Loops over the dimensions of `inits`, and then `reduced` more. `body(code, *elements)`
        gets an element of each input, by its indices, and one of each init."""
        rank = inits[0].type.rank
        indices = [each for _, each in inputs] + [loops(rank)] * len(inits)
        maps = [AffineMap(rank + reduced, 0, each) for each in indices]
        operands = [value for value, _ in inputs]
        block = Block([value.type.element for value in (*operands, *inits)])
        inside = Code(self.build.at_end(block))
        inside.insert(linalg.Yield.build(values=body(inside, *block.args)))
        op = linalg.Generic.build(
            inputs=operands,
            inits=inits,
            indexing_maps=maps,
            iterator_types=iterators_writing(maps[-1]),
            body=Region([block]),
        )
        return self.insert(op)

    def position(self, dims: Iterable[int]) -> list[Value]:
        """In the body of a `generic`, the counters of these loops."""
        return [self.new(linalg.Index, dim=dim) for dim in dims]

    def generate(
        self, sizes: Entries, element: Type, body: Callable[[Code, list[Value]], Value]
    ) -> Tensor:
        """A tensor of what `body(code, position)` gives."""
        init, dims = self.empty(sizes, element), range(len(sizes))
        return self.generic([], [init], lambda b, _: [body(b, b.position(dims))])[0]

    def on_elements(self, op: Operation, elements: Values) -> Values:
        if (body := scalar_body(op)) is None:
            self.refuse("has no scalar body")
        body = body._replace(outputs=tuple(map(signless, body.outputs)))
        return body.inline(elements, self.insert)

    def like(
        self,
        kind: type[HasScalarBody],
        elements: Values,
        types: Sequence[Type],
        result: Type,
        **attrs: Any,
    ) -> Value:
        """What an elementwise op of `kind` does to `elements`, which have the signs of `types`."""
        operands = [Value(TensorType((), type)) for type in types]
        return self.on_elements(kind(operands, [TensorType((), result)], attrs), elements)[0]

    def converted(self, element: Value, source: Type, target: Type) -> Value:
        return element if source is target else self.like(Convert, [element], [source], target)

    def all_converted(self, value: Tensor, source: Type, target: Type) -> Tensor:
        if source is target:
            return value
        init = self.empty(self.sizes(value), target)
        return self.generic(
            [(value, loops(value.type.rank))],
            [init],
            lambda b, x, _: [b.converted(x, source, target)],
        )[0]

    def require_speculatable(self, *bodies: Region) -> None:
        """For bodies that will also run on elements whose results are then dropped."""
        if not all(is_speculatable(op) for body in bodies for op in body.entry):
            self.refuse("has a body that may have an effect or be undefined")

    def run(self, body: Region, elements: Values) -> Values:
        """What `body`, which works on tensors of rank 0, gives for these elements."""
        scalars: dict[Value, Value] = dict(zip(body.entry.args, elements, strict=True))
        tensors: dict[Value, Value] = {}

        def scalar(value: Value) -> Value:
            if value not in scalars:
                attr = constant_of(value)
                if isinstance(attr, DenseElementsAttr) and _is_arith(attr.type.element):
                    scalars[value] = self.insert(arith.Constant.of(attr.element(0)))[0]
                else:
                    scalars[value] = self.extract(self.signless(tensors.get(value, value)))
            return scalars[value]

        for op in list(body.entry)[:-1]:
            if scalar_body(op) and all(getattr(t, "rank", None) == 0 for t in op.operand_types):
                results = self.on_elements(op, [*map(scalar, op.operands)])
                scalars.update(zip(op.results, results, strict=True))
                continue
            for value in op.all_operands():
                if value in scalars and value not in tensors:
                    tensors[value] = self.retyped(self.wrapped(scalars[value]), value.type)
            self.build.clone(op, tensors)
        return [*map(scalar, body.entry.terminator.operands)]


def _is_arith(type: Type) -> bool:
    return signless(type) is type and not isinstance(type, ComplexType)
