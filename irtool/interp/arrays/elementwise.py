"""Ops on single elements: one whole-array kernel serves scalars, tensors, vectors and bodies."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np

from irtool.dialects import arith, math
from irtool.dialects.arith.families import fastmath_flags
from irtool.interp.faults import Unsupported
from irtool.interp.machine import Machine
from irtool.interp.registry import semantics
from irtool.interp.values.data import Data, require_fit, require_shape
from irtool.interp.values.numerics import Array, dtype_of
from irtool.ir.core import Operation
from irtool.ir.op_table import OpTable
from irtool.ir.types import (
    AnyMemRef,
    FloatType,
    ShapedType,
    bit_width,
    element_of,
)

Kernel = Callable[..., Any]
"""Takes the machine, the op and an array per operand. Returns an array, a `Data` where it makes
poison, or a list of those for several results."""
KernelT = TypeVar("KernelT", bound=Kernel)

SUMS = (arith.AddF, arith.SubF)
_ROUNDING = (*SUMS, arith.MulF, arith.DivF, arith.RemF, arith.TruncF, math.Fma, math.Sqrt)
_LOOSE_ROUNDING = frozenset(["reassoc", "contract", "arcp", "afn"])

KERNELS: OpTable[Kernel] = OpTable("kernel", "irtool.interp.dialects")


def elementwise(*classes: type[Operation]) -> Callable[[KernelT], KernelT]:
    """Registers a kernel. An undefined operand gives an undefined result; fastmath is seen to."""

    def register(kernel: KernelT) -> KernelT:
        KERNELS.add(classes, kernel)
        semantics(*classes, lanewise=True)(_run)
        return kernel

    return register


def operand_width(op: Operation) -> int:
    return bit_width(element_of(op.operands[0].type))


def result_width(op: Operation) -> int:
    return bit_width(element_of(op.results[0].type))


class _Prepared(NamedTuple):
    kernel: Kernel
    flags: frozenset[str]
    is_shaped: bool
    divides: bool


def _prepare(op: Operation) -> _Prepared:
    kernel = KERNELS.get(op)
    assert kernel is not None
    for type in op.result_types:
        dtype_of(element_of(type))
        if isinstance(type, AnyMemRef):
            raise Unsupported("has no meaning on memrefs")
    is_shaped = isinstance(op.results[0].type, ShapedType)
    divides = isinstance(op, arith.Division)
    return _Prepared(kernel, fastmath_flags(op), is_shaped, divides)


def _run(m: Machine, op: Operation) -> Any:
    operands = m.all(op.operands)
    if m.program.once(_prepare, op).is_shaped:
        shapes = [m[value].shape for value in op.operands if isinstance(value.type, ShapedType)]
        for shape in shapes[1:]:
            require_shape(shape, shapes[0], "each operand")
        require_fit(shapes[0], op.results[0].type)
    return apply(m, op, operands)


def apply(m: Machine, op: Operation, operands: Sequence[Data]) -> Any:
    """What `op` gives for these operands, which broadcast: a `Data`, or a list of them."""
    kernel, flags, _, divides = m.program.once(_prepare, op)
    arrays = [operand.array for operand in operands]
    marks = [operand.undefined for operand in operands if operand.undefined is not None]
    if arrays[0].ndim or arrays[-1].ndim:
        m.reserve(np.broadcast(*arrays).shape, arrays[0].dtype)
    if divides:
        operands[1].defined("its divisor")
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
        loose = _loosened(m, op, flags, arrays, result.array)
        results.append(Data.marked(loose.array, loose.undefined, result.undefined, *marks))
    return results if isinstance(outcome, list) else results[0]


def _is_float(op: Operation, operand: int) -> bool:
    return isinstance(element_of(op.operands[operand].type), FloatType)


def _loosened(
    m: Machine, op: Operation, flags: frozenset[str], operands: list[Array], result: Array
) -> Data:
    floats = [operand for number, operand in enumerate(operands) if _is_float(op, number)]
    gives_float = isinstance(element_of(op.results[0].type), FloatType)
    seen = [*floats, result] if gives_float else floats
    marks = [np.isnan(each) for each in seen if "nnan" in flags]
    marks += [np.isinf(each) for each in seen if "ninf" in flags]
    if isinstance(op, _ROUNDING) and (flags & _LOOSE_ROUNDING or op in m.in_free_order):
        moved = m.nondeterminism.reordered(result, floats, is_sum=isinstance(op, (*SUMS, math.Fma)))
        result, marks = moved.array, [*marks, moved.undefined]
    if gives_float and "nsz" in flags:
        result = m.nondeterminism.either_zero(result)
    return Data.marked(result, *marks)
