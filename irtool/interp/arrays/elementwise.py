"""Ops on single elements: one whole-array kernel serves scalars, tensors, vectors and bodies."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, Literal, NamedTuple, TypeVar

import numpy as np

from irtool.dialects import arith, tt
from irtool.dialects.arith.families import fastmath_flags
from irtool.interp.faults import Unsupported
from irtool.interp.machine import Machine
from irtool.interp.program import is_one_element
from irtool.interp.registry import semantics
from irtool.interp.values.data import Data, require_fit, require_shape
from irtool.interp.values.numerics import Array, dtype_of
from irtool.ir.core import Operation, Value
from irtool.ir.op_table import OpTable
from irtool.ir.registry import lookup_op
from irtool.ir.traits import Commutative
from irtool.ir.types import (
    AnyMemRef,
    FloatType,
    ShapedType,
    Type,
    bit_width,
    element_of,
)

Kernel = Callable[..., Any]
"""Takes the machine, the op and an array per operand. Returns an array, a `Data` where it makes
poison, or a list of those for several results."""
KernelT = TypeVar("KernelT", bound=Kernel)

Rounding = Literal["sum", "product"]
"""How the error of a step grows when steps are reordered: with its operands, or with its result."""

_LOOSE_ROUNDING = frozenset(["reassoc", "contract", "arcp", "afn"])


class _Entry(NamedTuple):
    kernel: Kernel
    rounding: Rounding | None
    divides: bool


KERNELS: OpTable[_Entry] = OpTable("kernel", "irtool.interp.dialects")


def elementwise(
    *classes: type[Operation], rounding: Rounding | None = None, divides: bool = False
) -> Callable[[KernelT], KernelT]:
    """Registers a kernel. It need not handle undefined operands or `fastmath` flags.

    With `rounding`, fastmath flags and a free order of reduction may move the result a little.
    If the op `divides`, an undefined second operand is undefined behaviour, unless it
    `may_be_masked`.
    """

    def register(kernel: KernelT) -> KernelT:
        KERNELS.add(classes, _Entry(kernel, rounding, divides), kernel)
        semantics(*classes, lanewise=True)(_run)
        return kernel

    return register


def operand_width(op: Operation) -> int:
    return bit_width(element_of(op.operands[0].type))


def result_width(op: Operation) -> int:
    return bit_width(element_of(op.results[0].type))


def _prepare(op: Operation) -> tuple[_Entry, frozenset[str]]:
    entry = KERNELS.get(op)
    assert entry is not None
    for type in op.result_types:
        dtype_of(element_of(type))
        if isinstance(type, AnyMemRef):
            raise Unsupported("has no meaning on memrefs")
    return entry, fastmath_flags(op)


def common_shape(m: Machine, op: Operation) -> tuple[int, ...] | None:
    """The shape that the shaped operands and results must all have; None if there are none."""
    type = op.results[0].type
    if not isinstance(type, ShapedType) or (m.in_lanes and is_one_element(type)):
        return None
    shapes: list[tuple[int, ...]] = [
        m[value].shape for value in op.operands if isinstance(value.type, ShapedType)
    ]
    for shape in shapes[1:]:
        require_shape(shape, shapes[0], "each operand")
    for result in op.results:
        require_fit(shapes[0], result.type)
    return shapes[0]


def _run(m: Machine, op: Operation) -> Any:
    if isinstance(op.results[0].type, ShapedType):
        m.program.once(_prepare, op)
        common_shape(m, op)
    return apply(m, op, m.all(op.operands))


def apply(m: Machine, op: Operation, operands: Sequence[Data]) -> Any:
    """What `op` gives for these operands, which broadcast: a `Data`, or a list of them."""
    (kernel, rounding, divides), flags = m.program.once(_prepare, op)
    arrays = [operand.array for operand in operands]
    marks = [operand.undefined for operand in operands if operand.undefined is not None]
    if arrays[0].ndim or arrays[-1].ndim:
        m.reserve(np.broadcast(*arrays).shape, arrays[0].dtype)
    if divides and not may_be_masked(m, op):
        operands[1].defined("its divisor")
    if marks and isinstance(op, arith.AndI | arith.OrI) and may_be_masked(m, op):
        marks = _undecided(op, operands, marks)
    if "nsz" in flags:
        arrays = [
            m.nondeterminism.either_zero(a) if _is_float(op, n) else a for n, a in enumerate(arrays)
        ]
    outcome = kernel(m, op, *arrays)
    if not marks and not flags and op not in m.in_free_order and not isinstance(outcome, list):
        return outcome if isinstance(outcome, Data) else Data(outcome)
    results = []
    for each in outcome if isinstance(outcome, list) else [outcome]:
        result = each if isinstance(each, Data) else Data(each)
        loose = _loosened(m, op, flags, rounding, arrays, result.array)
        results.append(Data.marked(loose.array, loose.undefined, result.undefined, *marks))
    return results if isinstance(outcome, list) else results[0]


def is_in_kernel(op: Operation) -> bool:
    return op.enclosing(tt.Func) is not None


def may_be_masked(m: Machine, op: Operation) -> bool:
    """Whether `op` works on the tiles of a Triton kernel, of which a mask may discard elements."""
    is_on_tiles = m.in_lanes or isinstance(op.results[0].type, ShapedType)
    return is_on_tiles and m.program.once(is_in_kernel, op)


def _undecided(op: Operation, operands: Sequence[Data], marks: list[Array]) -> list[Array]:
    """In `mask & (x > 0)`, a false `mask` discards what a masked load left open in `x`."""
    if operands[0].array.dtype != bool:
        return marks
    one, other = ((each.array == isinstance(op, arith.OrI)) & ~each.mask for each in operands)
    return [mark & ~(one | other) for mark in marks]


@cache
def scalar_op(name: str, given: tuple[Type, ...], results: tuple[Type, ...]) -> Operation:
    """An op outside any program, for `apply`."""
    kind = lookup_op(name)
    assert kind is not None
    return kind([Value(type) for type in given], results)


def compute(
    m: Machine,
    name: str,
    types: Type | Sequence[Type],
    *operands: Data,
    to: Type | Sequence[Type] | None = None,
) -> Any:
    """Run the primitive `name` on elements of `types`. By default, `to` is the first type."""
    given = (types,) * len(operands) if isinstance(types, Type) else tuple(types)
    results = given[:1] if to is None else (to,) if isinstance(to, Type) else tuple(to)
    return apply(m, scalar_op(name, given, results), operands)


def _is_float(op: Operation, operand: int) -> bool:
    return isinstance(element_of(op.operands[operand].type), FloatType)


def _loosened(
    m: Machine,
    op: Operation,
    flags: frozenset[str],
    rounding: Rounding | None,
    operands: list[Array],
    result: Array,
) -> Data:
    floats = [operand for number, operand in enumerate(operands) if _is_float(op, number)]
    gives_float = isinstance(element_of(op.results[0].type), FloatType)
    seen = [*floats, result] if gives_float else floats
    marks = [np.isnan(each) for each in seen if "nnan" in flags]
    marks += [np.isinf(each) for each in seen if "ninf" in flags]
    if rounding and (flags & _LOOSE_ROUNDING or op in m.in_free_order):
        moved = m.nondeterminism.reordered(
            result, floats, is_sum=rounding == "sum", is_product=isinstance(op, Commutative)
        )
        result, marks = moved.array, [*marks, moved.undefined]
    if gives_float and "nsz" in flags:
        result = m.nondeterminism.either_zero(result)
    return Data.marked(result, *marks)
