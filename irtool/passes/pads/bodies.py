"""What an elementwise op gives where its operands hold their padding values."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import product

from irtool.analysis.constants.scalars import Scalar
from irtool.dialects import arith
from irtool.dialects.scalar_bodies import laws_of
from irtool.ir.algebra import is_nan
from irtool.ir.attributes import Attribute, FloatAttr, IntegerAttr
from irtool.ir.core import Operation, Value
from irtool.ir.traits import ConstantLike, NoEffect
from irtool.ir.types import element_of
from irtool.passes.pads.fills import Fill
from irtool.rewrite import Declined
from irtool.transforms.analyses import Analyses

_APPROXIMATING = frozenset(("afn", "arcp"))


class Body:
    """Scalar ops, or one op on tensors that is read as a scalar op. `result` is what they give."""

    def __init__(
        self, known: Analyses, owner: Operation, ops: Sequence[Operation], result: Value
    ) -> None:
        self._known = known
        self._owner = owner
        self.ops = ops
        self._result = result

    def possible(self, args: Mapping[Value, Fill | None]) -> list[Fill] | Declined:
        """Results that the op is allowed to give: under `nsz`, a zero may have either sign."""
        has_choice = any("nsz" in arith.fastmath_flags(op) for op in self.ops)
        found: dict[object, Fill] = {}
        for zero in (None, 0.0, -0.0) if has_choice else (None,):
            result = self._run(args, zero, is_strict=False)
            if isinstance(result, Declined):
                return result
            found.setdefault(result.identity, result)
        return list(found.values())

    def certain(self, args: Mapping[Value, Fill | None]) -> Fill | Declined:
        """The result that the op must give, whatever its flags allow."""
        return self._run(args, None, is_strict=True)

    def _run(
        self, args: Mapping[Value, Fill | None], zero: float | None, is_strict: bool
    ) -> Fill | Declined:
        values = dict(args)

        def read(value: Value) -> Fill | None:
            return values[value] if value in values else Fill.of(value)

        for op in self.ops:
            operands = [read(value) for value in op.operands]
            results = _apply(op, operands, zero, is_strict)
            if results is None and not (never_traps(op) or _has_safe_divisor(op, operands)):
                at = op if op.parent_op else self._owner
                return Declined(f"'{op.name}' could trap on the padding value", at)
            values.update(zip(op.results, results or [None] * len(op.results), strict=True))
        result = read(self._result)
        return result or Declined("the op's result in the padding is not known")


def never_traps(op: Operation) -> bool:
    return isinstance(op, NoEffect) and op.is_speculatable


def _apply(
    op: Operation, operands: Sequence[Fill | None], zero: float | None, is_strict: bool
) -> Sequence[Fill | None] | None:
    if isinstance(op, ConstantLike):
        return [Fill(op, op.constant)]
    constants = [operand and operand.constant for operand in operands]
    if isinstance(op, arith.Select):
        condition, (_, first, second) = constants[0], operands
        if isinstance(condition, IntegerAttr):
            return [first if condition.value else second]
        return [first if first and second and first.same_bits(second) else None]
    flags = arith.fastmath_flags(op)
    known = [constant for constant in constants if constant is not None]
    is_known = len(known) == len(operands)
    results = _evaluate(op, known) if is_known else _absorbed(op, constants, is_strict)
    if results is None:
        return None
    if is_strict and (
        flags & _APPROXIMATING or ("nsz" in flags and _sign_matters(op, known, results))
    ):
        return [None] * len(results)
    if "nsz" in flags and zero is not None:
        results = [_with_sign(result, zero) for result in results]
    return [Fill(None, result) for result in results]


def _evaluate(op: Operation, scalars: Sequence[Attribute]) -> Sequence[Attribute] | None:
    from irtool.analysis.constants.evaluation import (
        evaluate_scalars,  # slow to load, and seldom needed
    )

    return evaluate_scalars(op, scalars)


def _absorbed(
    op: Operation, constants: Sequence[Attribute | None], is_strict: bool
) -> Sequence[Attribute] | None:
    """The operand that is the result bit for bit, whatever the other one is."""
    laws = laws_of(op)
    # Under a flag, the operand that is not known could make the result poison.
    if laws is None or (is_strict and laws.fastmath_flags):
        return None
    type = element_of(op.results[0].type)
    for at, constant in enumerate(constants):
        if not isinstance(constant, Scalar) or constant.type is not type or is_nan(constant):
            continue
        element = laws.find(laws.absorbing, at, constant)
        if element and not element.is_partial and not laws.missing_flags(element):
            return [constant]
    return None


def _has_safe_divisor(op: Operation, operands: Sequence[Fill | None]) -> bool:
    divisor = operands[1].constant if isinstance(op, arith.Division) and operands[1] else None
    return isinstance(divisor, IntegerAttr) and divisor.signed > 0


def _sign_matters(op: Operation, known: Sequence[Attribute], results: Sequence[Attribute]) -> bool:
    if any(map(_is_zero, results)):
        return True
    choices = [(_with_sign(each, 0.0), _with_sign(each, -0.0)) for each in known]
    outcomes = {_evaluate(op, each) for each in product(*choices)}
    return len(outcomes) > 1


def _is_zero(constant: Attribute) -> bool:
    return isinstance(constant, FloatAttr) and constant.value == 0


def _with_sign(constant: Attribute, zero: float) -> Attribute:
    if isinstance(constant, FloatAttr) and constant.value == 0:
        return FloatAttr.of(zero, constant.type)
    return constant
