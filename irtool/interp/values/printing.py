"""Values as text."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from irtool.interp.values.constants import attribute_of
from irtool.interp.values.data import Data
from irtool.interp.values.numerics import Array, holds_floats
from irtool.ir.types import ComplexType, ShapedType, TensorType, Type, VectorType, element_of

_UNDEFINED = "undef"


def spell(data: Data, type: Type) -> str:
    """As an MLIR attribute. MLIR has none for undefined elements; those read `undef`."""
    if data.undefined is None and not isinstance(type, ComplexType):
        return str(attribute_of(data.array, type))
    element = element_of(type)
    if not isinstance(type, ShapedType):
        return f"{spell_element(data, element)} : {type}"
    shaped = type if isinstance(type, VectorType) else TensorType(data.shape, element)
    return f"dense<{_UNDEFINED if data.mask.all() else _nested(data, element)}> : {shaped}"


def _nested(data: Data, element: Type) -> str:
    if not data.shape:
        return spell_element(data, element)
    return _listed(_nested(data[row], element) for row in range(data.shape[0]))


def _listed(items: Iterable[object]) -> str:
    return f"[{', '.join(map(str, items))}]"


def spell_element(data: Data, element: Type) -> str:
    if data.undefined is not None:
        return _UNDEFINED
    if isinstance(element, ComplexType):
        parts = (data.array.real, data.array.imag)
        return f"({', '.join(spell_element(Data(part), element.element) for part in parts)})"
    return str(attribute_of(data.array, element)).partition(" : ")[0]


def first_difference(
    expected: Data, found: Data, wrong: Array, element: Type
) -> tuple[str, str, str]:
    """Where the first wrong element is, and its two values."""
    index = tuple(map(int, np.unravel_index(np.argmax(wrong), expected.shape)))
    where = f" at {_listed(index)}" if index else ""
    return where, _readable(expected[index], element), _readable(found[index], element)


def _readable(data: Data, element: Type) -> str:
    if data.undefined is not None:
        return "undefined"
    return str(data.array[()]) if holds_floats(data.array) else spell_element(data, element)
