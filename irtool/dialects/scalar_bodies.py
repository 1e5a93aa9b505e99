"""Elementwise ops that state their meaning once, as a body of scalar arith and math ops.

The folder, the interpreter, the bufferizer, the lowerings and the passes that move pads all read
that body. Only the ops of arith and math themselves have a rule of their own in each.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, ClassVar, NamedTuple, TypeVar

from irtool.dialects.builtin import UnrealizedConversionCast
from irtool.dialects.scalar_ops import Unsupported, complex_op, signless
from irtool.dialects.scalars import Scalars
from irtool.ir.algebra import Algebraic
from irtool.ir.core import Operation, Region, Value
from irtool.ir.traits import Elementwise, NoEffect
from irtool.ir.types import INDEX, ComplexType, FloatType, IntegerType, Type, bit_width, element_of
from irtool.rewrite.decomposition import returning

T = TypeVar("T")


class HasScalarBody(Elementwise, NoEffect):
    """An elementwise op that states its meaning once, as scalar `arith` and `math` ops.

    From that body the op folds, runs, bufferizes and is converted by `--convert-triton-to-llvm`.
    The cuts of `--shrink-reduction-tiles` can cross it, and so can pads if its elements are
    signless integers or floats. Add `Pure` if the op is defined for all operands.

    Its method `compute(b, *elements)` gets a `Scalars` and one element of each operand, and returns
    one value for each result. It runs once for all ops that agree in their element types and
    declared attributes, so it may read nothing else of the op.
    """

    compute: ClassVar[Callable[..., Value | Sequence[Value]]]
    """`compute(self, b, *elements)` builds one element of each result with the `Scalars` `b`.

    If `b` has no op for the element types, this op has no body for them, and is left alone. To say
    so for other reasons, call `b.refuse`.
    """

    @property
    def scalar_body(self) -> ScalarBody | None:
        found = _body_or_reason(self)
        return found if isinstance(found, ScalarBody) else None

    @property
    def why_no_body(self) -> str:
        """Completes "... op"."""
        return str(_body_or_reason(self))


class ScalarBody(NamedTuple):
    """The ops that compute one element. Many ops share a body, so it must not be changed.

    Its values are signless integers, indices and floats. So an element of type `ui8` is an `i8` in
    it, and a complex element is two floats. Those values are the element's *parts*.
    """

    region: Region
    """One block, from the parts of the operands to those of the results."""
    inputs: tuple[Type, ...]
    outputs: tuple[Type, ...]
    """The element types of the op's operands and results."""

    @property
    def args(self) -> Sequence[Value]:
        return self.region.entry.args

    @property
    def ops(self) -> list[Operation]:
        return list(self.region.entry)[:-1]

    @property
    def results(self) -> Sequence[Value]:
        return self.region.entry.terminator.operands

    @property
    def is_plain(self) -> bool:
        """Whether each element is its own only part."""
        return all(parts_of(type) == [type] for type in (*self.inputs, *self.outputs))

    def grouped(self, results: Iterable[T]) -> Iterator[tuple[Type, list[T]]]:
        """The type and the parts of each result of the op, from something for each of `results`."""
        rest = iter(results)
        return ((type, [next(rest) for _ in parts_of(type)]) for type in self.outputs)

    def inline(
        self, elements: Sequence[Value], insert: Callable[[Operation], object]
    ) -> list[Value]:
        """Copy the body for these elements, which have the types `inputs`."""

        def emit(op: Operation) -> Value:
            insert(op)
            return op.results[0]

        def retyped(value: Value, type: Type) -> Value:
            return value if value.type is type else emit(UnrealizedConversionCast([value], [type]))

        def split(value: Value) -> list[Value]:
            if not isinstance(value.type, ComplexType):
                return [retyped(value, signless(value.type))]
            return [emit(complex_op(name, [value], value.type.element)) for name in ("re", "im")]

        parts = [part for element in elements for part in split(element)]
        copies = dict(zip(self.args, parts, strict=True))
        for op in self.ops:
            insert(new := op.remake([copies[value] for value in op.operands], op.result_types))
            copies.update(zip(op.results, new.results, strict=True))
        return [
            emit(complex_op("create", parts, type)) if parts[1:] else retyped(parts[0], type)
            for type, parts in self.grouped(copies[value] for value in self.results)
        ]


def scalar_body(op: Operation) -> ScalarBody | None:
    return op.scalar_body if isinstance(op, HasScalarBody) else None


def laws_of(op: Operation) -> Algebraic | None:
    """The op that states the laws of `op`: itself, or the one op that its scalar body is."""
    if isinstance(op, Algebraic):
        return op
    body = scalar_body(op) if len(op.operands) == 2 else None
    match body and body.ops:
        case [Algebraic() as only] if body and only.operands == tuple(body.args):
            return only if tuple(only.results) == tuple(body.results) else None
    return None


def on_elements(
    op: Operation, elements: Sequence[Value], insert: Callable[[Operation], object]
) -> Sequence[Value]:
    """Build what an elementwise op does to one element of each operand."""
    if body := scalar_body(op):
        return body.inline(elements, lambda new: insert(new.copy_location(op)))
    insert(new := op.remake(elements, map(element_of, op.result_types)))
    return new.results


def has_scalar_form(op: Operation) -> bool:
    """Whether `on_elements` gives valid ops."""
    if isinstance(op, HasScalarBody):
        return op.scalar_body is not None
    return not op.regions and all(
        field.accepts(element_of(value.type))
        for field in op.definition.values
        for value in field.values(op)
    )


def is_number(type: Type) -> bool:
    if isinstance(type, ComplexType):
        return isinstance(type.element, FloatType)
    return type is INDEX or isinstance(type, IntegerType | FloatType)


def parts_of(type: Type) -> list[Type]:
    return [type.element] * 2 if isinstance(type, ComplexType) else [signless(type)]


class _OnParts(Scalars):
    """Lets a body work on complex and signed elements. Each is a stand-in value for its parts."""

    def __init__(self, inputs: Sequence[Type], outputs: Sequence[Type]) -> None:
        super().__init__([part for type in inputs for part in parts_of(type)])
        self._parts: dict[Value, Sequence[Value]] = {}
        args = iter(self.block.args)
        self.args = [self._element(type, [next(args) for _ in parts_of(type)]) for type in inputs]
        self.result_types = outputs

    def _element(self, type: Type, parts: Sequence[Value]) -> Value:
        if parts[0].type is type:
            return parts[0]
        self._parts[element := Value(type)] = parts
        return element

    def parts(self, value: Value) -> Sequence[Value]:
        return self._parts.get(value, [value])

    def bits(self, value: Value) -> Value:
        return value if isinstance(value.type, ComplexType) else self.parts(value)[0]

    def with_sign(self, value: Value, type: Type) -> Value:
        return self._element(type, [self.bits(value)]) if signless(type) is not type else value

    def real(self, value: Value) -> Value:
        return self.parts(value)[0]

    def imag(self, value: Value) -> Value:
        return self.parts(value)[1]

    def complex(self, real: Value, imag: Value) -> Value:
        return self._element(ComplexType(real.type), [real, imag])

    def _apply_complex(self, function: str, operands: Sequence[Value], type: Type) -> Value:
        if function not in ("add", "sub"):
            raise Unsupported(f"cannot apply '{function}' to {type}")
        pairs = zip(*map(self.parts, operands), strict=True)
        return self.complex(*[self.apply(function, *pair) for pair in pairs])


_BODIES: dict[tuple[Any, ...], ScalarBody | str] = {}


def _body_or_reason(op: HasScalarBody) -> ScalarBody | str:
    inputs = tuple([element_of(value.type) for value in op.operands])
    outputs = tuple([element_of(value.type) for value in op.results])
    attrs = map(op.attrs.get, op.definition.property_keys)
    key = (type(op), inputs, outputs, bit_width(INDEX), *attrs)
    if key not in _BODIES:
        try:
            _BODIES[key] = _build(op, inputs, outputs)
        except Unsupported as reason:
            _BODIES[key] = str(reason)
    return _BODIES[key]


def _build(op: HasScalarBody, inputs: tuple[Type, ...], outputs: tuple[Type, ...]) -> ScalarBody:
    for type in (*inputs, *outputs):
        if not is_number(type):
            raise Unsupported(f"has no scalar body for elements of type {type}")
    b = _OnParts(inputs, outputs)
    given = op.compute(b, *b.args)
    results = [given] if isinstance(given, Value) else given
    if [signless(value.type) for value in results] != [signless(type) for type in outputs]:
        have, want = (", ".join(map(str, each)) for each in ([v.type for v in results], outputs))
        raise op.error(f"has a scalar body that gives ({have}) in place of ({want})")
    parts = [part for value in results for part in b.parts(value)]
    return ScalarBody(returning(b.block, parts), inputs, outputs)
