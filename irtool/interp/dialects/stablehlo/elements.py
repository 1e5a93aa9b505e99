"""Single elements inside array ops: changing their type, and running a body on many at once."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from irtool.dialects.scalar_bodies import scalar_body
from irtool.interp.control import run_on_elements
from irtool.interp.faults import Unsupported
from irtool.interp.machine import Machine
from irtool.interp.values.data import Data
from irtool.interp.values.numerics import (
    dtype_of,
    integer_to_float,
    is_integer,
    is_unsigned,
    round_to,
    unsigned,
    wrap,
)
from irtool.ir.core import Operation, Region
from irtool.ir.types import I1, ComplexType, Type, bit_width, element_of


def converted(data: Data, source: Type, target: Type) -> Data:
    """Elements in the type that an op computes in. An integer keeps its sign as it widens."""
    if source is target:
        return data
    array, dtype = np.asarray(data.array), dtype_of(target)
    if is_integer(source):
        if is_unsigned(source) or source is I1:
            array = unsigned(array, bit_width(source))
        if is_integer(target):
            array = array != 0 if target is I1 else wrap(array, bit_width(target))
        else:
            real = dtype_of(target.element) if isinstance(target, ComplexType) else dtype
            array = integer_to_float(array, real).astype(dtype)
    elif isinstance(target, ComplexType):
        array = array.astype(dtype)
    elif is_integer(target) or isinstance(source, ComplexType):
        raise Unsupported(f"cannot compute in {target} with elements of type {source}")
    else:
        array = round_to(array, dtype)
    return Data(array, data.undefined)


def run_body(
    m: Machine, body: Region, args: Sequence[Data], *, any_order: bool = False
) -> list[Data]:
    """What `body` gives at each position of `args`, which have one shape.

    With `any_order`, it is one step of a sum or product whose steps may come in any order.
    """
    assert body.parent is not None
    steps = m.program.once(_primitives, body.parent) if any_order else frozenset()
    with m.mode(free_order=steps):
        return run_on_elements(
            m, body, args, [*map(element_of, body.entry.terminator.operand_types)]
        )


def _primitives(op: Operation) -> frozenset[Operation]:
    """The ops that do the arithmetic of the bodies of `op`."""
    bodies = filter(None, map(scalar_body, op.walk()))
    return frozenset([*op.walk(), *(inner for body in bodies for inner in body.ops)])
