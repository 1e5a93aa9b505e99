"""IEEE floats. There is one NaN, as any NaN stands for any other."""

from __future__ import annotations

import struct

from irtool.ir.types import BF16, F16, F32, F64, FloatType, Type
from irtool.smt.logic.integers import bits_of_width
from irtool.smt.logic.terms import BOOL, NoProof, Sort, Term, apply, in_order, symbol

SORTS: dict[Type, Sort] = {
    F16: Sort("float", (5, 11)),
    BF16: Sort("float", (8, 8)),
    F32: Sort("float", (8, 24)),
    F64: Sort("float", (11, 53)),
}
COMMUTATIVE = ("fp.add RNE", "fp.mul RNE")
COSTLY = (*COMMUTATIVE, "fp.sub RNE", "fp.div RNE", "fp.fma RNE", "fp.sqrt RNE")


def sort_of(type: Type) -> Sort:
    if type not in SORTS:
        raise NoProof(f"arithmetic on {type} has no encoding")
    return SORTS[type]


def constant(bits: int, type: FloatType) -> Term:
    if type not in SORTS:
        return symbol(("float", bits), Sort("opaque", type))
    sort = SORTS[type]
    exponent, precision = sort.detail
    infinity, magnitudes = (1 << exponent) - 1 << precision - 1, (1 << exponent + precision - 1) - 1
    if bits & magnitudes > infinity:
        # NaNs are equal, but a bitcast or a copysign tells them apart, so each is its own term.
        return from_bits(apply("constant", bits_of_width(type.width), value=bits), type)
    return apply("constant", sort, value=bits)


def double(number: float) -> Term:
    return constant(int.from_bytes(struct.pack(">d", number)), F64)


def _identity(op: str, sort: Sort) -> int | None:
    """The bits of the second operand with which `op` gives its first."""
    exponent, precision = sort.detail
    one, minus_zero = (1 << exponent - 1) - 1 << precision - 1, 1 << exponent + precision - 1
    return {"fp.mul RNE": one, "fp.div RNE": one, "fp.add RNE": minus_zero, "fp.sub RNE": 0}.get(op)


def compute(op: str, *operands: Term) -> Term:
    if (identity := _identity(op, operands[0].sort)) is not None:
        for a, b in (operands, operands[::-1]) if op in COMMUTATIVE else (operands,):
            if b.known == identity:
                return a
    return apply(op, operands[0].sort, *(in_order(operands) if op in COMMUTATIVE else operands))


def test(op: str, *operands: Term) -> Term:
    return apply(f"fp.{op}", BOOL, *operands)


def is_nan(a: Term) -> Term:
    return test("isNaN", a)


def convert(a: Term, type: Type, mode: str = "RNE", signed: bool = True) -> Term:
    """A float, or bits that are an integer, rounded to `type`."""
    sort = sort_of(type)
    op = "(_ to_fp{} {} {}) {}".format("" if signed else "_unsigned", *sort.detail, mode)
    return a if a.sort == sort else apply(op, sort, a)


def from_bits(bits: Term, type: Type) -> Term:
    sort = sort_of(type)
    return apply("(_ to_fp {} {})".format(*sort.detail), sort, bits)


def bits_behind(a: Term) -> Term | None:
    """What `from_bits` made this of, if it did."""
    return a.args[0] if a.op.startswith("(_ to_fp ") and a.op.endswith(")") else None


def to_bits(a: Term) -> Term:
    """Only for what is not a NaN."""
    return apply("fp.to_ieee_bv", bits_of_width(sum(a.sort.detail)), a)


def negated(a: Term) -> Term:
    return a.args[0] if a.op == "fp.neg" else compute("fp.neg", a)
