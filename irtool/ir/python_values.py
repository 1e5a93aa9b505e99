"""Attributes as plain Python values, and back."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from irtool.ir.affine import AffineMap
from irtool.ir.attributes import (
    AffineMapAttr,
    ArrayAttr,
    Attribute,
    DenseArrayAttr,
    DictAttr,
    EnumAttr,
    FloatAttr,
    IntegerAttr,
    StringAttr,
    TypeAttr,
)
from irtool.ir.elements import DenseElementsAttr
from irtool.ir.types import (
    F64,
    I1,
    I64,
    FloatType,
    IndexType,
    IntegerType,
    RankedType,
    TensorType,
    Type,
    VectorType,
    bit_width,
)


def to_python(attribute: Attribute) -> Any:
    """What an attribute holds, as a Python value. Its items are converted too.

    - A number is an `int`, `float` or `bool`, a string a `str`, and a type a `Type`.
    - `[1, "a"]` and `array<i64: 1, 2>` are tuples, and `{a = 1}` is a `dict`.
    - Dense elements are tuples, nested as their shape is.
    - An affine map is an `AffineMap`.
    - A declared enum is the name of its case, or for flags a `frozenset` of names.
    - Any other attribute is returned as it is. One that irtool declares, such as `#stablehlo.dot`,
      has its parameters as fields, and `replace(field=...)` gives a changed copy.
    """
    match attribute:
        case IntegerAttr():
            return bool(attribute.value) if attribute.type is I1 else attribute.value
        case FloatAttr() | StringAttr() | TypeAttr() | AffineMapAttr():
            return attribute.value
        case EnumAttr():
            return attribute.cases if attribute.enumeration.flags else attribute.case
        case ArrayAttr():
            return tuple(map(to_python, attribute.items))
        case DictAttr():
            return {key: to_python(item) for key, item in attribute.pairs}
        case DenseArrayAttr(values, FloatType() as element):
            return tuple([FloatAttr(bits, element).value for bits in values])
        case DenseArrayAttr(values, element):
            return tuple(map(bool, values)) if element is I1 else values
        case DenseElementsAttr():
            return _nested(attribute)
        case Attribute():
            return attribute
    raise TypeError(f"to_python takes an attribute, not {attribute!r}")


def _nested(dense: DenseElementsAttr) -> Any:
    shape = [size or 0 for size in dense.type.shape]
    if dense.is_splat or 0 in shape:
        rows = to_python(dense.element(0)) if dense.is_splat else None
        for size in reversed(shape):
            rows = (rows,) * size  # The rows are shared, so a large splat stays small.
        return rows
    items = list(map(to_python, dense.elements()))
    for size in reversed(shape):
        items = [tuple(items[at : at + size]) for at in range(0, len(items), size)]
    return items[0]


def to_attribute(value: object, type: Type | None = None) -> Attribute:
    """The attribute for a number, string, type, affine map, list or dictionary.

    `type` is that of a number; without it, a number is an i64, an f64 or an i1. With a scalar type,
    a list is an `array<type: ...>`. With a tensor or vector type, nested lists, a NumPy array or
    one number are `dense<...>`.
    """
    if hasattr(value, "tolist"):  # NumPy's arrays and scalars
        value = value.tolist()
    if isinstance(type, TensorType | VectorType) and type.is_static:
        scalars = _flattened(value, type) if _is_list(value) else [value]
        return DenseElementsAttr.of(type, [_number(each, type.element) for each in scalars])
    if type is not None and isinstance(value, list | tuple | range):
        if not isinstance(type, FloatType | IntegerType) or (type.width % 8 and type is not I1):
            raise ValueError(f"there is no array<{type}>")
        numbers = [_number(each, type) for each in value]
        bits = [each.bits if isinstance(each, FloatAttr) else each.value for each in numbers]
        return DenseArrayAttr(bits, type)
    if type is not None:
        return _number(value, type)
    match value:
        case Attribute():
            return value
        case bool() | int() | float():
            natural = F64 if isinstance(value, float) else I1 if isinstance(value, bool) else I64
            return _number(value, natural)
        case str():
            return StringAttr(value)
        case Type():
            return TypeAttr(value)
        case AffineMap():
            return AffineMapAttr(value)
        case Mapping() if all(isinstance(key, str) and key for key in value):
            return DictAttr({key: to_attribute(item) for key, item in value.items()})
        case list() | tuple() | range():
            return ArrayAttr(map(to_attribute, value))
    raise TypeError(f"no attribute stands for {value!r}; parse_attribute makes any")


def _is_list(value: object) -> bool:
    return isinstance(value, list | tuple | range)


def _flattened(value: Any, type: RankedType) -> Sequence[object]:
    rows = [value]
    for size in type.shape:
        if not all(_is_list(row) and len(row) == size for row in rows):
            raise ValueError(f"these lists do not have the shape of {type}")
        rows = [item for row in rows for item in row]
    return rows


def _number(value: object, type: Type) -> IntegerAttr | FloatAttr:
    if isinstance(type, FloatType) and isinstance(value, int | float):
        return FloatAttr.of(value, type)
    if isinstance(type, IntegerType | IndexType) and isinstance(value, int):
        attr = IntegerAttr(value, type)
        is_signless = isinstance(type, IndexType) or not type.sign
        fits = is_signless and -(1 << bit_width(type) >> 1) <= value < 1 << bit_width(type)
        if fits or attr.value == value:
            return attr
    raise ValueError(f"{value!r} is not a value of {type}")
