"""What the array ops share: the shapes of their results in a run, and their integer operands."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from irtool.dialects.stablehlo.inference import InfersShapes, Violation
from irtool.interp.faults import Undefined, Unsupported
from irtool.interp.machine import Machine
from irtool.interp.values.data import require_fit
from irtool.interp.values.numerics import Array, dtype_of, is_unsigned, unsigned
from irtool.ir.core import Operation, Value
from irtool.ir.types import TensorType, bit_width, element_of


def checked(rule: Callable[..., Any], *args: Any) -> Any:
    """What a shape rule gives for the sizes of this run. The op is undefined if they break it."""
    try:
        return rule(*args)
    except Violation as violation:
        raise Undefined(str(violation)) from None


def reserve_results(m: Machine, op: InfersShapes) -> list[int]:
    """Check the shapes of the operands, and account for the results. Returns the first's shape."""
    shapes = inferred(m, op)
    for result, shape in zip(op.results, shapes, strict=True):
        if None in shape:
            raise Unsupported("has a result whose size its operands do not give")
        m.reserve(shape, dtype_of(element_of(result.type)))
        require_fit(shape, result.type)
    return list(shapes[0])


def inferred(m: Machine, op: InfersShapes) -> Sequence[Any]:
    shapes: Sequence[Any] = m.program.once(_static_shapes, op)
    return shapes or checked(op.infer_shapes, *[data.shape for data in m.all(op.operands)])


def _static_shapes(op: Operation) -> list[Any]:
    is_static = isinstance(op, InfersShapes) and op.has_static_shapes
    return [type.shape for type in op.result_types if is_static and isinstance(type, TensorType)]


def as_numbers(stored: Array, value: Value[Any]) -> Array:
    """The stored integers of `value`, with the sign that its type gives them."""
    element = value.type.element
    return unsigned(stored, bit_width(element)) if is_unsigned(element) else stored


def listed(m: Machine, value: Value[Any]) -> Any:
    """An operand that holds sizes or indices, as Python numbers."""
    return np.asarray(as_numbers(m[value].defined("a size or index"), value)).tolist()
