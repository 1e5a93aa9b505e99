"""The runner of property tests fails when it should, and generators can be combined."""

from functools import partial

import pytest
from support.generators.loop_nests import Nest
from support.generators.scalars import Expressions
from support.generators.tensor_updates import TensorProgram
from support.generators.writer import Writer
from support.random_programs import check_programs, same_results

CANONICALIZE = partial(same_results, passes="canonicalize", trials=2)


class Sum(Writer):
    def write(self):
        self.function([self.arith("addi", self.operand(), self.constant(0, "i8"))])

    def operand(self):
        return self.argument("i8")


class UnknownSum(Sum):
    def operand(self):
        return self.op('"my.read"() : () -> i8', "i8")


@pytest.mark.parametrize(
    ("generator", "passes", "message"),
    [
        (Sum, "cse", "too few changed"),
        (UnknownSum, "canonicalize", "too few checked"),
        (Sum, "no-such-pass", r"(?s)Sum\(0\) fails: .*the program:.*arith.addi"),
    ],
)
def test_failures(generator, passes, message):
    with pytest.raises(AssertionError, match=message):
        check_programs(
            generator, partial(same_results, passes=passes), count=2, changed=0.1, checked=0.1
        )


def test_the_count_can_be_set(monkeypatch):
    monkeypatch.setenv("IRTOOL_PROGRAMS", "3")
    assert len(check_programs(Sum, CANONICALIZE, count=1, changed=1, checked=1)) == 3


@pytest.mark.parametrize(("host", "types"), [(Nest, ["index", "i8"]), (TensorProgram, ["i32"])])
def test_a_generator_borrows_the_statements_of_another(host, types):
    def combined(seed):
        program = host(seed)
        program.statements += [Expressions(program, types=["i1", *types]).expression] * 15
        return program

    assert any("arith.minui" in combined(seed).text for seed in range(40))
    check_programs(combined, CANONICALIZE, count=6, changed=0.9, checked=0.8)
