"""Inputs at and beyond the stated limits get an answer, never a crash."""

from random import Random

import pytest

from irtool.ir.core import Value
from irtool.ir.types import I32
from irtool.ir.unknown import UnregisteredOp


def regions(depth, opener='"my.op"() ({', closer="}) : () -> ()"):
    return f"{opener}\n" * depth + f"{closer}\n" * depth


NESTS = {
    "generic regions": regions,
    "foreign regions": lambda depth: regions(depth, "my.op {", "my.end }"),
    "known regions": lambda depth: regions(depth, "scf.execute_region {", "scf.yield }"),
    "types": lambda depth: f'"my.op"() : () -> {"tuple<" * depth}{">" * depth}',
    "function types": lambda depth: f"func.func private @f({'(' * depth}{') -> ()' * depth})",
    "arrays": lambda depth: f'"my.op"() {{a = {"[" * (depth - 1)}{"]" * (depth - 1)}}} : () -> ()',
    "dictionaries": lambda depth: f'"my.op"() {"{a = " * depth}1{"}" * depth} : () -> ()',
}


@pytest.mark.parametrize("kind", NESTS)
def test_nesting_below_the_limit_is_read_and_read_again(kind, irtool):
    printed = irtool(NESTS[kind](250)).stdout
    assert irtool(printed).stdout == printed


@pytest.mark.parametrize("kind", NESTS)
@pytest.mark.parametrize("depth", [260, 20_000])
def test_deeper_nesting_is_refused(kind, depth, irtool):
    result = irtool(NESTS[kind](depth), check=False)
    assert result.status == 1
    assert "256" in result.stderr.splitlines()[0]


def test_the_printed_module_does_not_count_as_a_level(irtool):
    printed = irtool(regions(256)).stdout
    assert irtool(printed).stdout == printed
    assert irtool(regions(257), check=False).status == 1


@pytest.mark.parametrize("opener", ["(", "[", "{", "<", "a<", "{a = ", '"', "{-#", "^b(", "loc("])
@pytest.mark.parametrize("head", ["", '"my.op"() {a = ', "func.func @f(%x: "])
def test_thousands_of_unclosed_brackets_are_refused(head, opener, irtool):
    result = irtool(head + opener * 5001, check=False)
    assert result.status == 1
    assert result.stderr.startswith("<stdin>:1:")


@pytest.mark.parametrize(("uses", "status"), [(2, 0), (1000, 1)])
def test_many_uses_of_a_bearable_alias_are_refused(uses, status, irtool):
    aliases = "#a0 = [1, 1]\n" + "".join(f"#a{n + 1} = [#a{n}, #a{n}]\n" for n in range(16))
    result = irtool(aliases + '"my.op"() {a = #a16} : () -> ()\n' * uses, check=False)
    assert result.status == status
    assert ("aliases up to here expand" in result.stderr) == bool(status)


def test_a_very_wide_op_gets_its_later_and_folded_values(irtool):
    def use(name):
        values = ", ".join(f"%{name.format(n)}" for n in range(300))
        return f'"my.use"({values}) : ({", ".join(["i32"] * 300)}) -> ()\n'

    constants = "".join(f"%c{n} = arith.constant {n} : i32\n" for n in range(300))
    sums = "".join(
        f"%s{n} = arith.addi %c{n}, %c0 : i32\n%t{n} = arith.muli %s{n}, %c1 : i32\n"
        for n in range(300)
    )
    assert use("c{}_i32") in irtool(use("c{}") + constants).stdout
    folded = irtool(f"func.func @f() {{ {constants}{sums}{use('t{}')} return }}", "--canonicalize")
    assert use("c{}_i32") in folded.stdout


def test_the_operands_of_a_wide_op_follow_each_replacement_and_old_readings_stay():
    pool = [Value(I32) for _ in range(400)]
    op, expected, readings = UnregisteredOp(pool[:300]), tuple(pool[:300]), []
    random = Random(1)
    for _ in range(500):
        old, new = random.sample(pool, 2)
        old.replace_uses(new)
        expected = tuple(new if value is old else value for value in expected)
        readings.append((op.operands, expected))
        if random.random() < 0.05:
            assert op.operands + op.results == expected
    assert all(tuple(operands) == then for operands, then in readings)
    assert {value for value in pool if op in value.users} == set(expected)


def test_a_long_list_of_numbers_is_read_whole_and_its_fault_is_placed(irtool):
    def constant(literal):
        return f"%0 = arith.constant dense<{literal}> : tensor<30000xi32>"

    numbers = list(range(30_000))
    packed = b"".join(number.to_bytes(4, "little") for number in numbers).hex().upper()
    assert packed in irtool(constant(numbers)).stdout
    faulty = constant([*numbers[:-1], 1 << 40])
    column = faulty.index(str(1 << 40)) + 1
    assert irtool(faulty, check=False).stderr.startswith(f"<stdin>:1:{column}: error")
