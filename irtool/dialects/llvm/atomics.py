"""Atomic updates."""

from __future__ import annotations

from irtool.dialects.llvm.families import POINTERS
from irtool.dialects.llvm.types import Struct
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.core import Operation
from irtool.ir.fields import Attr, Flag, Operand, OptionalAttr, Result
from irtool.ir.kinds import STRING, integer, numbered
from irtool.ir.types import I1

_ORDERING = numbered({"monotonic": 2, "acquire": 4, "release": 5, "acq_rel": 6, "seq_cst": 7})
_KINDS = """
    xchg add sub _and nand _or _xor max min umax umin fadd fsub fmax fmin uinc_wrap udec_wrap
    usub_cond usub_sat fmaximum fminimum
"""
_SCOPE = "(`syncscope` `(` $scope^ `)`)?"
_TYPES = "attr-dict `:` type($address) `,` type($value)"


class Atomic(Operation):
    address = Operand(POINTERS)
    scope = OptionalAttr(STRING, key="syncscope")
    alignment = OptionalAttr(integer())
    volatile = Flag(key="volatile_")


class AtomicRMW(Atomic, name="llvm.atomicrmw"):
    """Combines `value` with what is at `address`, in one step, and gives the old value."""

    kind = Attr(numbered(_KINDS.split()), key="bin_op")
    value = Operand(ANY_TYPE)
    ordering = Attr(_ORDERING)
    result = Result(ANY_TYPE, like="value")

    syntax = f"(`volatile` $volatile^)? $kind $address `,` $value {_SCOPE} $ordering {_TYPES}"


class CmpXchg(Atomic, name="llvm.cmpxchg"):
    """Writes `value` if `address` holds `expected`. Gives the old value, and whether it did."""

    expected = Operand(ANY_TYPE, like="value")
    value = Operand(ANY_TYPE)
    ordering = Attr(_ORDERING, key="success_ordering")
    failure_ordering = Attr(_ORDERING)
    weak = Flag()
    result = Result(ANY_TYPE, like="value", via=lambda type: Struct((type, I1)))

    syntax = f"""
        (`weak` $weak^)? (`volatile` $volatile^)? $address `,` $expected `,` $value {_SCOPE}
        $ordering $failure_ordering {_TYPES}
    """
