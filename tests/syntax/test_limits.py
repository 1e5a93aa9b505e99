"""Inputs at and beyond the stated limits get an answer, never a crash."""

import pytest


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
