"""The builtin types. Calling a class returns the one instance with those fields."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import prod
from typing import TYPE_CHECKING, Literal, Self

from irtool.ir.declared import Declared
from irtool.ir.floats import FORMATS, FloatFormat
from irtool.ir.interning import Interned

if TYPE_CHECKING:
    from irtool.ir.attributes import Attribute

Sign = Literal["", "s", "u"]
Shape = tuple[int | None, ...]
"""A tuple of sizes. None stands for `?`, a size known only at run time."""
StridesAndOffset = tuple[tuple[int | None, ...], int | None]


class Type(Interned):
    """A type. Types are immutable, equal ones are one object, and `str` gives the text."""

    __slots__ = ()


class IntegerType(Type):
    """An integer type of `width` bits. Its `sign` is "", "s" or "u"."""

    __slots__ = __match_args__ = ("width", "sign")
    width: int
    sign: Sign

    def __new__(cls, width: int, sign: Sign = "") -> Self:
        return cls._intern(width, sign)


class IndexType(Type):
    """The type `index`."""

    __slots__ = ()

    def __new__(cls) -> Self:
        return cls._intern()


class FloatType(Type):
    """A float type with a `name` such as "f32", and a `width` in bits."""

    __slots__ = ("format", "name", "width")
    __match_args__ = ("name",)
    name: str
    format: FloatFormat
    width: int

    def __new__(cls, name: str) -> Self:
        return cls._intern(name)

    def _derived(self) -> dict[str, object]:
        return {"format": FORMATS[self.name], "width": FORMATS[self.name].width}


class TokenType(Type):
    """An opaque handle that ties ops together."""

    __slots__ = ()

    def __new__(cls) -> Self:
        return cls._intern()


class NoneType(Type):
    __slots__ = ()

    def __new__(cls) -> Self:
        return cls._intern()


class ComplexType(Type):
    __slots__ = __match_args__ = ("element",)
    element: Type

    def __new__(cls, element: Type) -> Self:
        return cls._intern(element)


class TupleType(Type):
    __slots__ = __match_args__ = ("types",)
    types: tuple[Type, ...]

    def __new__(cls, types: Iterable[Type]) -> Self:
        return cls._intern(tuple(types))


class FunctionType(Type):
    """The type of a function from `inputs` to `results`."""

    __slots__ = __match_args__ = ("inputs", "results")
    inputs: tuple[Type, ...]
    results: tuple[Type, ...]

    def __new__(cls, inputs: Iterable[Type], results: Iterable[Type]) -> Self:
        return cls._intern(tuple(inputs), tuple(results))


class OpaqueType(Type):
    """A type of an unknown dialect: `text` is `!tt.ptr<f32>`, evenly spaced and free of aliases.

    A NUL in the text stands for the next of `references`, which text could not stand in for.
    """

    __slots__ = __match_args__ = ("text", "references")
    text: str
    references: tuple[Type | Attribute, ...]

    def __new__(cls, text: str, references: Iterable[Type | Attribute] = ()) -> Self:
        return cls._intern(text, tuple(references))


class DialectType(Declared, Type):
    """A type that a dialect declares, written `!name` and then as its `syntax` says.

    A subclass with a `name` declares one, and has fields as a dataclass does. Calling it gives the
    one instance with those fields. The annotation of a field decides its text:

    - `int`, `float`, `bool` and `str` are written `-1`, `0.5`, `true` and `"text"`.
    - `Literal["a", "b"]` is one of those keywords.
    - `Shape` is `4x?`, or `4x?x` if a field comes right after it.
    - `Type`, `Attribute` or a subclass is one of that class, or an alias for it. A declared class
      is written as just its `<...>`, unless `syntax` says `qualified($field)`.
    - `tuple[X, ...]` has commas between its items. In a `struct` or another tuple, it is in `[]`.
    - `X | Y` is whichever the first token fits. `None` can only be a default.

    The class may also define these:

    - `verify(self)` raises `ValueError` if the fields that were read do not go together.
    - `normalized(self)` returns the instance that stands for this one, where other fields mean the
      same.
    - With `lenient = True`, text that does not fit is carried through unread, and is no error. This
      suits a dialect whose versions differ.
    - With `default_dialect = "my"`, the types of that dialect are written without `!my.` inside
      this one.
    - With `keeps_aliases = False`, it is written out and not by the alias that the input gave it,
      unless something else in the file keeps the aliases.
    """

    sigil = "!"


class ShapedType(Type):
    """The base of tensor, memref and vector types, ranked or not. It has an `element` type."""

    __slots__ = ("element",)
    element: Type

    def with_element(self, element: Type) -> Self:
        return self._with("element", element)

    def _with(self, field: str, value: object) -> Self:
        names = self.__match_args__
        return type(self)(*[value if name == field else getattr(self, name) for name in names])


class RankedType(ShapedType):
    __slots__ = ("is_static", "rank", "shape")
    shape: Shape
    rank: int
    is_static: bool

    def _derived(self) -> dict[str, object]:
        return {"rank": len(self.shape), "is_static": None not in self.shape}

    @property
    def size(self) -> int | None:
        """The number of elements, if the shape is static."""
        return prod(size or 0 for size in self.shape) if self.is_static else None

    def with_shape(self, shape: Iterable[int | None]) -> Self:
        return self._with("shape", shape)


class TensorType(RankedType):
    """A tensor of `element`. Its `shape` has `rank` sizes, with None for `?`."""

    __slots__ = ("encoding",)
    __match_args__ = ("shape", "element", "encoding")
    encoding: Attribute | None

    def __new__(
        cls, shape: Iterable[int | None], element: Type, encoding: Attribute | None = None
    ) -> Self:
        return cls._intern(tuple(shape), element, encoding)

    def with_shape(self, shape: Iterable[int | None]) -> Self:
        return self._intern(tuple(shape), self.element, self.encoding)


class UnrankedTensorType(ShapedType):
    __slots__ = ()
    __match_args__ = ("element",)

    def __new__(cls, element: Type) -> Self:
        return cls._intern(element)


class VectorType(RankedType):
    """A vector of `element`. Its `shape` has `rank` sizes.

    `scalable` has a flag per dimension, or is empty when no dimension is scalable.
    """

    __slots__ = ("scalable",)
    __match_args__ = ("shape", "element", "scalable")
    scalable: tuple[bool, ...]

    def __new__(
        cls, shape: Iterable[int | None], element: Type, scalable: Iterable[bool] = ()
    ) -> Self:
        flags = tuple(map(bool, scalable))
        return cls._intern(tuple(shape), element, flags if any(flags) else ())


class MemRefType(RankedType):
    """A memref of `element`. Its `shape` has `rank` sizes, with None for `?`.

    The identity layout and the default memory space are both None.
    """

    __slots__ = ("layout", "memory_space")
    __match_args__ = ("shape", "element", "layout", "memory_space")
    layout: Attribute | None
    memory_space: Attribute | None

    def __new__(
        cls,
        shape: Iterable[int | None],
        element: Type,
        layout: Attribute | None = None,
        memory_space: Attribute | None = None,
    ) -> Self:
        if layout is not None and layout.is_identity_layout:
            layout = None
        return cls._intern(tuple(shape), element, layout, _unless_default(memory_space))

    def strides_and_offset(self) -> StridesAndOffset | None:
        """The layout as strides and an offset, or None if it has no such form."""
        if self.layout is not None:
            return self.layout.as_strided_layout()
        strides: list[int | None] = []
        stride: int | None = 1
        for size in reversed(self.shape):
            strides.append(stride)
            # As in MLIR, the strides outside an empty dimension count as unknown.
            stride = stride * size if stride and size else None
        return tuple(reversed(strides)), 0


class UnrankedMemRefType(ShapedType):
    __slots__ = ("memory_space",)
    __match_args__ = ("element", "memory_space")
    memory_space: Attribute | None

    def __new__(cls, element: Type, memory_space: Attribute | None = None) -> Self:
        return cls._intern(element, _unless_default(memory_space))


def _unless_default(memory_space: Attribute | None) -> Attribute | None:
    return None if memory_space is None or memory_space.is_default_memory_space else memory_space


INDEX = IndexType()
I1, I8, I16, I32, I64 = (IntegerType(width) for width in (1, 8, 16, 32, 64))
F16, BF16, F32, F64 = (FloatType(name) for name in ("f16", "bf16", "f32", "f64"))
NONE = NoneType()


AnyTensor = TensorType | UnrankedTensorType
AnyMemRef = MemRefType | UnrankedMemRefType


def has_open_sizes(type: Type) -> bool:
    """Whether two tensors of `type` may differ in shape, which elementwise ops do not allow."""
    return isinstance(type, UnrankedTensorType) or (
        isinstance(type, TensorType) and not type.is_static
    )


def element_of(type: Type) -> Type:
    """The element type of a shaped type; any other type itself."""
    return type.element if isinstance(type, ShapedType) else type


DEFAULT_INDEX_WIDTH = 64
"""The bits of an index without a data layout. Attributes store one in as many under any layout."""
_index_width = ContextVar("index_width", default=DEFAULT_INDEX_WIDTH)


@contextmanager
def indices_of_width(width: int) -> Iterator[None]:
    """Make `bit_width(INDEX)` this for a while: a type does not know the module that it is in."""
    token = _index_width.set(width)
    try:
        yield
    finally:
        _index_width.reset(token)


def bit_width(type: Type) -> int:
    """The width of an integer, float or complex type, or of an index in the code at hand."""
    if isinstance(type, (IntegerType, FloatType)):
        return type.width
    if type is INDEX:
        return _index_width.get()
    if isinstance(type, ComplexType):
        return 2 * bit_width(type.element)
    raise TypeError(f"{type} has no bit width")
