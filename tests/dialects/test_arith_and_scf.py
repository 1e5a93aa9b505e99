"""What passes ask of arith and scf ops: builders, effects and the parts of a loop."""

import pytest

from irtool.dialects import arith, scf
from irtool.ir.core import Block, Operation, Region
from irtool.ir.effects import is_effect_free
from irtool.ir.types import F32, I8, INDEX, TensorType
from irtool.ir.verifier import verify


@pytest.mark.parametrize(
    ("number", "type", "text"),
    [
        (200, I8, "-56 : i8"),
        (-0.0, F32, "-0.000000e+00 : f32"),
        (3, TensorType([2], INDEX), "dense<3> : tensor<2xindex>"),
    ],
)
def test_a_constant_is_built_from_a_number(number, type, text):
    constant = arith.Constant.number(number, type)
    verify(constant)
    assert (str(constant.value), constant.result.type) == (text, type)


@pytest.mark.parametrize("type", [I8, TensorType([2], I8)], ids=["scalar", "splat"])
@pytest.mark.parametrize(
    ("op_class", "safe_divisors"),
    [
        *[(op, [-1, 2]) for op in (arith.DivUI, arith.CeilDivUI, arith.RemUI)],
        *[(op, [2]) for op in (arith.DivSI, arith.CeilDivSI, arith.FloorDivSI, arith.RemSI)],
    ],
)
def test_a_division_is_speculatable_only_by_a_safe_constant(op_class, safe_divisors, type):
    [unknown] = Block([type]).args

    def is_safe(divisor):
        return op_class.build(lhs=unknown, rhs=divisor).is_speculatable

    assert not is_safe(unknown)
    assert [
        n for n in (-1, 0, 2) if is_safe(arith.Constant.number(n, type).result)
    ] == safe_divisors


def test_a_counted_loop_names_its_carried_values():
    bound, start = Block([INDEX, F32]).args
    body = Block([INDEX, F32])
    negated = body.insert(arith.NegF.build(operand=body.args[1])).result
    body.insert(scf.Yield.build(values=[negated]))
    loop = scf.For.build(
        lower_bound=bound, upper_bound=bound, step=bound, inits=[start], body=Region([body])
    )
    assert [*loop.induction_vars, *loop.iter_args] == body.args
    assert [*loop.initial_values, *loop.yielded_values] == [start, negated]
    assert loop.result_types == (F32,)


def test_threads_have_the_effects_of_an_update_that_is_not_understood():
    loop = scf.Forall.build(
        lower_bounds=[0], upper_bounds=[4], steps=[1], body=Region([Block([INDEX])])
    )
    verify(loop)
    assert is_effect_free(loop)
    loop.in_parallel.body.entry.insert(Operation())
    assert not is_effect_free(loop)
