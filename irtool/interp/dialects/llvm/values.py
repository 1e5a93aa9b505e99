"""Constants, structs and arrays, and the arithmetic that has no scalar body."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from irtool.dialects import llvm
from irtool.dialects.llvm.globals import string_bytes
from irtool.interp.arrays.bits import regrouped
from irtool.interp.arrays.elementwise import compute
from irtool.interp.bodies import run_decomposition, run_scalar_body
from irtool.interp.dialects.arith import RELATIONS
from irtool.interp.faults import Unsupported
from irtool.interp.machine import Machine
from irtool.interp.registry import semantics
from irtool.interp.storage import Aggregate, filled, number_type
from irtool.interp.values.constants import blank, data_of, static_shape
from irtool.interp.values.data import Data, choose
from irtool.interp.values.numerics import Array, dtype_of, float_info, is_integer, round_to, wrap
from irtool.ir.attributes import ArrayAttr, Attribute, FloatAttr, IntegerAttr, StringAttr
from irtool.ir.core import Operation
from irtool.ir.types import I1, FloatType, Type, bit_width, element_of
from irtool.rewrite.decomposition import decomposition


def leaves(type: Type) -> tuple[list[int], Type]:
    """The lengths of nested arrays, and what the innermost holds."""
    lengths = []
    while isinstance(type, llvm.types.Array):
        lengths.append(type.length)
        type = type.element
    return lengths, type


def elements_of(value: Attribute, type: Type) -> Data:
    """The numbers of a constant whose type is a number, a vector, or arrays of those."""
    lengths, leaf = leaves(type)
    shape, element = (*lengths, *static_shape(leaf)), element_of(leaf)
    if isinstance(value, StringAttr):
        data = Data(np.frombuffer(string_bytes(value), np.int8))
    elif isinstance(value, IntegerAttr) and is_integer(element):
        data = Data(wrap(np.asarray(value.value, object), bit_width(element)))
    elif isinstance(value, FloatAttr) and isinstance(element, FloatType):
        data = Data(round_to(np.asarray(data_of(value).array), dtype_of(element)))
    else:
        data = data_of(value)
    if data.array.dtype != dtype_of(element) or data.array.size != np.prod(shape, dtype=object):
        raise Unsupported(f"has a value that does not fit the type {type}")
    data = data.reshaped(shape)
    return data if shape or data.array.dtype == object else Data(data.array[()])


def constant_of(m: Machine, value: Attribute, type: Type) -> Any:
    if isinstance(type, Aggregate) and isinstance(value, ArrayAttr):
        count = type.length if isinstance(type, llvm.types.Array) else len(type.members or ())
        if count != len(value.items):
            raise Unsupported(f"has a value that does not fit the type {type}")
        pairs = zip(value.items, llvm.types.members_of(type), strict=True)
        return tuple([constant_of(m, *pair) for pair in pairs])

    def nested(data: Data, depth: int) -> Any:
        m.spend(1)
        return tuple([nested(data[n], depth - 1) for n in range(data.shape[0])]) if depth else data

    return nested(elements_of(value, type), len(leaves(type)[0]))


def _number(op: llvm.Constant) -> Data:
    return elements_of(op.value, op.result.type)


@semantics(llvm.Constant, lanewise=True)
def _constant(m: Machine, op: llvm.Constant) -> Any:
    if isinstance(op.result.type, Aggregate):
        return constant_of(m, op.value, op.result.type)
    data: Data = m.program.once(_number, op)
    if data.shape:
        m.reserve(data.shape, data.array.dtype)
    return data


def zero(type: Type) -> Data:
    shape, dtype = static_shape(type), dtype_of(element_of(type))
    return Data(np.zeros(shape, dtype) if shape or dtype.hasobject else dtype.type(0))


@semantics(llvm.Undef, llvm.Poison, llvm.Zero, lanewise=True)
def _filled(m: Machine, op: Operation) -> Any:
    key = _filled, op.name, op.results[0].type
    if key not in m.state:
        m.state[key] = filled(m, op.results[0].type, zero if isinstance(op, llvm.Zero) else blank)
    return m.state[key]


@semantics(llvm.Freeze, lanewise=True)
def _freeze(m: Machine, op: llvm.Freeze) -> Any:
    def frozen(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(frozen, value))
        if value.undefined is None:
            return value
        # Any value will do, so perturbed runs take turns with 0 and -1.
        turn = m.nondeterminism.perturbation if m.nondeterminism.use() else None
        other = np.asarray(-((turn or 0) % 2)).astype(value.array.dtype)
        return Data(np.where(value.undefined, other, value.array))

    return frozen(m[op.value])


def position_of(op: llvm.InsertValue | llvm.ExtractValue) -> Sequence[int]:
    member = llvm.types.member_type(op.container.type, op.position)
    if not op.position or member is None:
        raise Unsupported("needs the position of a member")
    return op.position


@semantics(llvm.ExtractValue, lanewise=True)
def _extract(m: Machine, op: llvm.ExtractValue) -> Any:
    value = m[op.container]
    for index in m.program.once(position_of, op):
        value = value[index]
    return value


def inserted(container: tuple[Any, ...], position: Sequence[int], value: Any) -> tuple[Any, ...]:
    at, *rest = position
    member = inserted(container[at], rest, value) if rest else value
    return (*container[:at], member, *container[at + 1 :])


@semantics(llvm.InsertValue, lanewise=True)
def _insert(m: Machine, op: llvm.InsertValue) -> Any:
    return inserted(m[op.container], m.program.once(position_of, op), m[op.value])


def holds_pointers(type: Type) -> bool:
    return isinstance(element_of(type), llvm.types.Pointer)


@semantics(llvm.ICmp, lanewise=True)
def _compare(m: Machine, op: llvm.ICmp) -> Any:
    if not holds_pointers(op.lhs.type):
        return run_scalar_body(m, op)
    a, b = m.all(op.operands)
    read = np.uint64 if op.predicate[0] == "u" else np.int64
    holds = RELATIONS[op.predicate[-2:]](a.array.astype(read), b.array.astype(read))
    return Data.marked(holds, a.undefined, b.undefined)


@semantics(llvm.Select, lanewise=True)
def _select(m: Machine, op: llvm.Select) -> Any:
    type = op.result.type
    if not (isinstance(type, Aggregate) or holds_pointers(type)):
        return run_scalar_body(m, op)
    condition, *values = m.all(op.operands)

    def chosen(a: Any, b: Any) -> Any:
        if isinstance(a, tuple):
            return tuple(map(chosen, a, b))
        data = choose(condition.array, a, b)
        return Data.marked(data.array, data.undefined, condition.undefined)

    return chosen(*values)


@semantics(llvm.Bitcast)
def _bitcast(m: Machine, op: llvm.Bitcast) -> Any:
    old, new, data = op.source.type, op.result.type, m[op.source]
    if old is new:
        return data
    if m.program.once(decomposition, op):
        return run_decomposition(m, op)
    return regrouped(m, data, number_type(old), static_shape(new), number_type(new))


@semantics(llvm.PowI, lanewise=True)
def _integer_power(m: Machine, op: llvm.PowI) -> Any:
    base, power = m.all(op.operands)
    types = [element_of(type) for type in op.operand_types]
    return compute(m, "math.fpowi", types, base, power)


@semantics(llvm.SinCos, lanewise=True)
def _sine_and_cosine(m: Machine, op: llvm.SinCos) -> tuple[Data, ...]:
    element = element_of(op.operand.type)
    return tuple(compute(m, name, element, m[op.operand]) for name in ("math.sin", "math.cos"))


@semantics(llvm.UAddWithOverflow, lanewise=True)
def _add_with_carry(m: Machine, op: llvm.UAddWithOverflow) -> tuple[Data, ...]:
    element, operands = element_of(op.lhs.type), m.all(op.operands)
    return tuple(compute(m, "arith.addui_extended", element, *operands, to=[element, I1]))


@semantics(llvm.IsFPClass, lanewise=True)
def _is_of_class(m: Machine, op: llvm.IsFPClass) -> Data:
    data = m[op.operand]
    if op.bit & 3 in (1, 2):
        raise Unsupported("tells one kind of NaN from another")
    size, smallest = np.abs(data.array), float_info(data.array.dtype).smallest_normal
    # The bits from 2 on: -inf, -normal, -subnormal, -0, +0, +subnormal, +normal, +inf.
    step: Array = (size > 0).astype(int) + (size >= smallest) + np.isinf(size)
    place = np.where(np.isnan(size), 0, np.where(np.signbit(data.array), 5 - step, 6 + step))
    return Data.marked(op.bit >> place & 1 == 1, data.undefined)
