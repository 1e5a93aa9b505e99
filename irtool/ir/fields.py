"""The fields that an op class declares. Each is also the accessor of what it declares."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Literal, TypeVar

from irtool.ir.constraints import Constraint, constraint_of
from irtool.ir.kinds import I64_ARRAY, PRESENCE, Kind, kind_of
from irtool.ir.types import INDEX, IndexType, Type

if TYPE_CHECKING:
    from irtool.ir.attributes import Attribute
    from irtool.ir.core import Block, Operation, Region, Value

T = TypeVar("T", bound=Type)
P = TypeVar("P")

Arity = Literal["one", "optional", "many"]
EffectKind = Literal["read", "write", "allocate", "allocate stack", "free"]

DYNAMIC = -(1 << 63)
"""Stands in a static index list where an operand gives the index."""


class Field:
    name: str

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name


class ValueField(Field, Generic[T]):
    """Operands or results.

    `allowed` is a type, a class of types or a constraint. With `like`, the type is that of the
    named field (an operand, a result or a typed attribute), passed through `via` if given: the
    verifier checks that, and the parser and `build` infer it. `effects` is what the op does to this
    memory. `hint` is the name that a result prints with.
    """

    arity: ClassVar[Arity] = "one"
    is_result: ClassVar[bool] = False

    def __init__(
        self,
        allowed: T | type[T] | Constraint[T],
        *,
        like: str | None = None,
        via: Callable[[Any], Type] | None = None,
        effects: Sequence[EffectKind] = (),
        hint: str | None = None,
    ) -> None:
        if isinstance(allowed, type):
            allowed = constraint_of(allowed)
        self.allowed: T | Constraint[T] = allowed
        self.like = like
        self.via = via
        self.effects = effects
        self.hint = hint

    def accepts(self, type: Type) -> bool:
        allowed = self.allowed
        return allowed.accepts(type) if isinstance(allowed, Constraint) else type is allowed

    def values(self, op: Operation) -> tuple[Value[Any], ...]:
        if self.is_result:
            return op.results[op.definition.results.span(self.name, len(op.results), op)]
        return op.operands[op.definition.operands.span(self.name, len(op.operands), op)]


class Operand(ValueField[T]):
    """One operand. With `like`, it has the type of that other field.

    It allows a type, a class of types such as `TensorType` or `Type`, or a `Constraint`.
    `effects=["read", "write"]` says what the op does to a memref; `Effect` lists the kinds.
    """

    def __get__(self, op: Operation, owner: type) -> Value[T]:
        place = op.definition.fixed_places.get(self.name)
        if place is None:
            return self.values(op)[0]
        value: Value[Any] = (op.results if self.is_result else op.operands)[place]
        return value


class OptionalOperand(ValueField[T]):
    """An operand as for `Operand`, or None."""

    arity = "optional"

    def __get__(self, op: Operation, owner: type) -> Value[T] | None:
        return next(iter(self.values(op)), None)


class Operands(ValueField[T]):
    """Any number of operands, each as for `Operand`."""

    arity = "many"

    def __get__(self, op: Operation, owner: type) -> tuple[Value[T], ...]:
        return self.values(op)


class Result(Operand[T]):
    """One result. The arguments mean what they do for `Operand`."""

    is_result = True


class OptionalResult(OptionalOperand[T]):
    """A result as for `Result`, or None."""

    is_result = True


class Results(Operands[T]):
    """Any number of results, each as for `Result`."""

    is_result = True


class AttrField(Field, Generic[P]):
    """A property. `key` is its name in the IR, where that differs from the field's."""

    required: bool = True
    default: Attribute | None = None
    stores_default: bool = False

    def __init__(self, kind: Kind[P] | type[P], *, key: str = "") -> None:
        self.kind = kind_of(kind)
        self.key = key

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name
        self.key = self.key or name

    def encode(self, value: P | None) -> Attribute | None:
        return None if value is None else self.kind.encode(value)


class Attr(AttrField[P]):
    """An attribute that always has a value. `key` is its name in the IR, if not the field's.

    Custom syntax leaves out the `default`. The generic form shows it, unless `stored` is false. The
    `kind` says how the attribute is stored and read:

    - `int`, `float`, `bool` and `str` are stored as an i64, an f64, an i1 and a string.
    - `tuple[int, ...]` is stored as `array<i64: ...>`, and a tuple of another kind as `[...]`.
    - `AffineMap`, or a class of types, is stored as an attribute that holds one.
    - A class of attributes allows any attribute of that class, which is read as it is.
    - The functions `integer`, `integers`, `case_of`, `enum_of` and `numbered` make further kinds.
    """

    def __init__(
        self,
        kind: Kind[P] | type[P],
        *,
        key: str = "",
        default: P | None = None,
        stored: bool = True,
    ) -> None:
        super().__init__(kind, key=key)
        self.default = self.encode(default)
        self.required = default is None
        self.stores_default = stored and default is not None

    def __get__(self, op: Operation, owner: type) -> P:
        return self.kind.decode(op.attrs.get(self.key, self.default))


class OptionalAttr(AttrField[P]):
    """An attribute as for `Attr`, or None."""

    required = False

    def __get__(self, op: Operation, owner: type) -> P | None:
        attr = op.attrs.get(self.key)
        return None if attr is None else self.kind.decode(attr)


class Flag(AttrField[bool]):
    """A unit attribute, read as whether it is there."""

    required = False

    def __init__(self, *, key: str = "") -> None:
        super().__init__(PRESENCE, key=key)

    def encode(self, value: bool | None) -> Attribute | None:
        return super().encode(value or None)

    def __get__(self, op: Operation, owner: type) -> bool:
        return self.key in op.attrs


class MixedIndices(ValueField[IndexType]):
    """A list of constants and index values, such as `[4, %n]`.

    It is stored as operands and the array `static_<name>`. Custom syntax spells it in `brackets`.
    """

    arity = "many"

    def __init__(self, *, key: str = "", brackets: str = "[]") -> None:
        super().__init__(INDEX)
        self.static = Attr(I64_ARRAY, key=key)
        self.brackets = brackets

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name
        self.static.__set_name__(owner, f"static_{name}")

    def __get__(self, op: Operation, owner: type) -> tuple[int | Value, ...]:
        return self.mixed(op)

    def constants(self, op: Operation) -> Sequence[int]:
        return I64_ARRAY.decode(op.attrs[self.static.key])

    def mixed(self, op: Operation) -> tuple[int | Value, ...]:
        constants = self.constants(op)
        if DYNAMIC not in constants:
            return tuple(constants)
        values = iter(self.values(op))
        return tuple([next(values) if entry == DYNAMIC else entry for entry in constants])


class RegionField(Field):
    """A region of any number of blocks, or (`blocks`) of exactly one or at most one.

    Its blocks must end in the op named `terminator`, if given. An `implicit` terminator is added
    where the input or the builder leaves it out, and is not printed while it has no operands.
    """

    arity: ClassVar[Arity] = "one"

    def __init__(
        self, blocks: Arity = "many", *, terminator: str | None = None, implicit: bool = False
    ) -> None:
        self.blocks = blocks
        self.terminator = terminator
        self.implicit = implicit

    def regions(self, op: Operation) -> tuple[Region, ...]:
        regions, layout = op.regions, op.definition.regions
        if len(layout.fields) == 1 == len(regions):
            return regions
        return regions[layout.span(self.name, len(regions), op)]


class Body(RegionField):
    """A region, whose `blocks` are "many", "one", or an "optional" one.

    They must end in the op named `terminator`, which the text may leave out if it is `implicit`.
    """

    def __get__(self, op: Operation, owner: type) -> Region:
        return self.regions(op)[0]


class Bodies(RegionField):
    """Any number of regions, each as for `Body`."""

    arity = "many"

    def __get__(self, op: Operation, owner: type) -> tuple[Region, ...]:
        return self.regions(op)


class SuccessorField(Field):
    arity: ClassVar[Arity] = "one"

    def blocks(self, op: Operation) -> tuple[Block, ...]:
        return op.successors[op.definition.successors.span(self.name, len(op.successors), op)]


class Successor(SuccessorField):
    """One block that the op may branch to."""

    def __get__(self, op: Operation, owner: type) -> Block:
        return self.blocks(op)[0]


class Successors(SuccessorField):
    """Any number of blocks that the op may branch to."""

    arity = "many"

    def __get__(self, op: Operation, owner: type) -> tuple[Block, ...]:
        return self.blocks(op)
