"""A range holds for every input, wrap-around included, and is tight where pads need it."""

import itertools
import math
import operator
import random

import pytest

from irtool.analysis.integers.ranges import Ranges
from irtool.ir.source import Source
from irtool.ir.types import INDEX
from irtool.rewrite import Remarks, pattern, rewrite
from irtool.rewrite.isolation import isolated
from irtool.syntax import parse

MOST = 2**63 - 1


def interval(ranges, value):
    return tuple(ranges.of(value).interval)


def ranges_of(body, arguments="%t: tensor<?x7xf32>, %x: index", ask=interval):
    """The interval of each named integer, as seen by an op that uses it."""
    text = f"func.func @f({arguments}) {{\n{body}\nreturn\n}}"
    ranges, module = Ranges(), parse(Source("f.mlir", text), allow_unregistered=True)
    with isolated(module):
        return {
            value.name: ask(ranges, value)
            for op in module.walk()
            if op.name == "test.use"
            for value in op.operands
        }


PRELUDE = "".join(f"%c{n} = arith.constant {n} : index\n" for n in (0, 1, 3, 4, -4))
PRELUDE += "%n = tensor.dim %t, %c0 : tensor<?x7xf32>\n"
USE = '\n"test.use"(%r) : (index) -> ()\n'
ROUND_UP = "%m = arith.muli %q, %c4 : index\n%r = arith.subi %m, %n : index"
PLUS_3 = "%s = arith.addi %n, %c3 : index\n"


@pytest.mark.parametrize(
    ("body", "wanted"),
    [
        ("%r = tensor.dim %t, %c1 : tensor<?x7xf32>" + USE, (7, 7)),
        (
            "%s = tensor.extract_slice %t[0, 0] [1, %c3] [1, 1] : tensor<?x7xf32> to tensor<?xf32>"
            "\n%r = tensor.dim %s, %c0 : tensor<?xf32>" + USE,
            (3, 3),
        ),
        ("%r = arith.addi %n, %c1 : index" + USE, (-MOST - 1, MOST)),
        (PLUS_3 + "%r = arith.subi %s, %n : index" + USE, (3, 3)),
        (PLUS_3 + "%q = arith.floordivsi %s, %c4 : index\n" + ROUND_UP + USE, (0, 3)),
        (PLUS_3 + "%q = arith.divsi %s, %c4 : index\n" + ROUND_UP + USE, (0, 6)),
        ("%q = arith.ceildivsi %n, %c4 : index\n" + ROUND_UP + USE, (0, 3)),
        (PLUS_3 + "%m = arith.andi %s, %c-4 : index\n%r = arith.subi %m, %n : index" + USE, (0, 3)),
        ("%r = affine.apply affine_map<()[s] -> (s ceildiv 8 * 8 - s)>()[%x]" + USE, (0, 7)),
        ("%r = affine.min affine_map<()[s] -> (s, 5)>()[%n]" + USE, (0, 5)),
        ("%r = affine.max affine_map<()[s] -> (s, 5)>()[%x]" + USE, (5, MOST)),
        (
            "%b = arith.cmpi slt, %x, %c0 : index\n%r = arith.select %b, %c0, %x : index" + USE,
            (0, MOST),
        ),
        ("scf.for %r = %c1 to %c4 step %c1 {" + USE + "}", (1, 3)),
        (
            "scf.parallel (%i, %r) = (%c0, %c1) to (%c1, %n) step (%c1, %c1) {" + USE + "}",
            (1, MOST - 1),
        ),
        ("scf.for %r = %c0 to %n step %c4 {" + USE + "}", (0, MOST - 3)),
        ("affine.parallel (%r) = (3) to (12) step (3) {" + USE + "}", (3, 9)),
        ("scf.forall (%r) in (6) {" + USE + "}", (0, 5)),
        ("affine.for %r = 2 to min affine_map<()[s] -> (s, 9)>()[%n] {" + USE + "}", (2, 8)),
        (
            '"test.region"() ({\n%r = arith.addi %c1, %c1 : index' + USE + "}) : () -> ()",
            (-MOST - 1, MOST),
        ),
        (
            '"test.graph"() ({\n%r = arith.addi %r, %r : index' + USE + "}) : () -> ()",
            (-MOST - 1, MOST),
        ),
    ],
)
def test_known_ranges(body, wanted):
    assert ranges_of(PRELUDE + body) == {"%r": wanted}


@pytest.mark.parametrize(
    ("body", "wanted"),
    [
        ("%r = arith.muli %x, %c4 : index" + USE, 4),
        ("%r = arith.muli %x, %c3 : index" + USE, 1),
        ("%s = arith.remui %x, %c4 : index\n%r = arith.muli %s, %c3 : index" + USE, 3),
        ("%s = arith.muli %x, %c4 : index\n%r = arith.maxsi %s, %c0 : index" + USE, 4),
        ("scf.for %r = %c0 to %x step %c3 {" + USE + "}", 3),
        ("scf.for %r = %c1 to %x step %c3 {" + USE + "}", 1),
        ("affine.for %r = affine_map<()[s] -> (s * 6)>()[%x] to 99 step 9 {" + USE + "}", 3),
    ],
)
def test_known_divisors(body, wanted):
    assert ranges_of(PRELUDE + body, ask=Ranges.divisor) == {"%r": wanted}


def test_a_rewrite_leaves_no_stale_range():
    text = f"""func.func @f(%t: tensor<?x7xf32>, %x: index) -> index {{ {PRELUDE}
        %a = arith.remui %x, %c4 : index
        %b = arith.addi %a, %c1 : index
        return %b : index }}"""
    seen = []

    @pattern("func.return")
    def narrow(op, build):
        seen.append(interval(Ranges.shared(), op.operands[0]))
        if len(seen) == 1:
            remainder = op.operands[0].producer.operands[0].producer
            build.set_operand(remainder, 1, build.before(remainder).constant(2, INDEX))
        return len(seen) == 1

    rewrite(parse(Source("f.mlir", text)), [narrow], Remarks(), max_iterations=1)
    assert seen == [(1, 4), (1, 2)]


def test_a_long_chain_needs_no_recursion():
    chain = "".join(f"%v{n + 1} = arith.addi %v{n}, %c1 : index\n" for n in range(3000))
    body = f"{PRELUDE}%v0 = arith.minui %x, %c1 : index\n{chain}" + USE.replace("%r", "%v3000")
    assert ranges_of(body) == {"%v3000": (3000, 3001)}


def signed(value, width):
    return (value + (1 << width - 1)) % (1 << width) - (1 << width - 1)


def toward_zero(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


SIGNED = {
    "addi": operator.add,
    "subi": operator.sub,
    "muli": operator.mul,
    "divsi": toward_zero,
    "floordivsi": operator.floordiv,
    "ceildivsi": lambda a, b: -(-a // b),
    "remsi": lambda a, b: a - b * toward_zero(a, b),
    "minsi": min,
    "maxsi": max,
    "andi": operator.and_,
    "ori": operator.or_,
    "xori": operator.xor,
    "shli": operator.lshift,
    "shrsi": operator.rshift,
}
UNSIGNED = {
    "divui": operator.floordiv,
    "ceildivui": SIGNED["ceildivsi"],
    "remui": operator.mod,
    "minui": min,
    "maxui": max,
    "shrui": operator.rshift,
}
TESTS = {"slt": operator.lt, "sle": operator.le, "sgt": operator.gt, "sge": operator.ge}


class Program:
    """Random arithmetic on two i4 arguments, with each value for all 256 inputs."""

    def __init__(self, seed):
        self.random, self.lines = random.Random(seed), []
        xs, ys = zip(*itertools.product(range(-8, 8), repeat=2), strict=True)
        self.values = {"%x": (4, xs), "%y": (4, ys)}
        for _ in range(14):
            a = self.random.choice(list(self.values)[-self.random.choice([2, 9]) :])
            self.random.choice([self.binary] * 5 + [self.select, self.resize])(a)

    def add(self, text, width, numbers):
        name = f"%v{len(self.lines)}"
        self.lines += [f"{name} = arith.{text}", f'"test.use"({name}) : (i{width}) -> ()']
        self.values[name] = width, [signed(number, width) for number in numbers]
        return name

    def partner(self, width):
        if self.random.random() < 0.5:
            return self.random.choice([n for n, (w, _) in self.values.items() if w == width])
        number = self.random.choice([-4, -1, 0, 1, 2, 2, 3, 4, 4, 7])
        return self.add(f"constant {number} : i{width}", width, [number] * 256)

    def binary(self, a):
        width, left = self.values[a]
        b = self.partner(width)
        right = self.values[b][1]
        name = self.random.choice([*SIGNED, *UNSIGNED, *["addi", "subi", "muli", "floordivsi"] * 4])
        if name.startswith("sh") and not all(0 <= amount < width for amount in right):
            return
        if ("div" in name or "rem" in name) and {0, -1} & set(right):
            return
        if name in UNSIGNED:
            left, right = ([n % (1 << width) for n in side] for side in (left, right))
        self.add(f"{name} {a}, {b} : i{width}", width, map((SIGNED | UNSIGNED)[name], left, right))

    def select(self, a):
        width = self.values[a][0]
        b, test = self.partner(width), self.random.choice(list(TESTS))
        c, d = self.random.choices([a, b, self.partner(width)], k=2)
        self.lines.append(
            f"{(flag := f'%b{len(self.lines)}')} = arith.cmpi {test}, {a}, {b} : i{width}"
        )
        rows = zip(*(self.values[name][1] for name in (a, b, c, d)), strict=True)
        numbers = [r if TESTS[test](p, q) else s for p, q, r, s in rows]
        self.add(f"select {flag}, {c}, {d} : i{width}", width, numbers)

    def resize(self, a):
        width, numbers = self.values[a]
        if width == 6:
            self.add(f"trunci {a} : i6 to i4", 4, numbers)
        elif self.random.random() < 0.7:
            self.add(f"extsi {a} : i4 to i6", 6, numbers)
        else:
            self.add(f"extui {a} : i4 to i6", 6, [number % 16 for number in numbers])


def test_divisors_hold_for_all_inputs_of_random_programs():
    for seed in range(150):
        program = Program(seed)
        found = ranges_of("\n".join(program.lines), "%x: i4, %y: i4", Ranges.divisor)
        for name, divisor in found.items():
            numbers = program.values[name][1]
            assert math.gcd(divisor, *numbers) == divisor, (name, program.lines)


def test_ranges_hold_for_all_inputs_of_random_programs():
    for seed in range(300):
        program = Program(seed)
        for name, (low, high) in ranges_of("\n".join(program.lines), "%x: i4, %y: i4").items():
            numbers = program.values[name][1]
            assert low <= min(numbers) <= max(numbers) <= high, (name, program.lines)
