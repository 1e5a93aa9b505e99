"""The laws of arithmetic, on families of nested ops, run on many values at once."""

from itertools import product

import pytest
from support.equivalence import assert_equivalent
from support.generators.scalars import DIVISIONS, FLOAT_PREDICATES, INT_OPS, INT_PREDICATES, SHIFTS

from irtool.driver.running import as_module
from irtool.ir.cloning import clone
from irtool.passes.canonicalize import Canonicalize
from irtool.rewrite import Remarks

LANES = 256
RESIZES = ["i1", "i8", "i32", "i64", "i70", "index"]
FLOATS = ["f8E5M2", "f8E4M3FN", "f16", "bf16", "f32", "f64"]


class Nests:
    """One function that returns many small expressions of two arguments per type."""

    def __init__(self):
        self.arguments, self.lines, self.results = {}, [], []

    def argument(self, name, type):
        self.arguments[f"%{name}_{type}"] = tensor(type)
        return f"%{name}_{type}"

    def op(self, text):
        self.lines.append(f"%{len(self.lines)} = arith.{text}")
        return f"%{len(self.lines) - 1}"

    def constant(self, literal, type):
        return self.op(f"constant dense<{literal}> : {tensor(type)}")

    def cast(self, name, value, source, target):
        return self.op(f"{name} {value} : {tensor(source)} to {tensor(target)}")

    def keep(self, value, type):
        self.results.append((value, tensor(type)))

    def check(self):
        values, types = (", ".join(column) for column in zip(*self.results, strict=True))
        arguments = ", ".join(f"{name}: {type}" for name, type in self.arguments.items())
        body = "\n".join([*self.lines, f"return {values} : {types}"])
        before = as_module(f"func.func @main({arguments}) -> ({types}) {{\n{body}\n}}")
        after = clone(before)
        remarks = Remarks()
        Canonicalize(test_convergence=True).run(after, remarks)
        assert remarks.counts.keys() - {"share constant", "dead ops erased"}
        assert_equivalent(before, after, trials=3)


def tensor(type):
    return f"tensor<{LANES}x{type}>"


def integer_casts(source, target):
    if "index" in (source, target):
        return ["index_cast", "index_castui"] * (source != target)
    growth = int(target[1:]) - int(source[1:])
    return ["extsi", "extui"] if growth > 0 else ["trunci"] * (growth < 0)


@pytest.mark.parametrize("type", ["i1", "i3"])
def test_integer_ops_with_constants(type):
    nests, spelled = Nests(), tensor(type)
    x = nests.argument("x", type)
    literals = [0, 1] if type == "i1" else range(-4, 4)
    constants = {literal: nests.constant(literal, type) for literal in literals}
    for literal, c in constants.items():
        is_safe_divisor = type != "i1" and literal not in (0, -1)
        for name in (*dict.fromkeys(INT_OPS), *SHIFTS, *DIVISIONS * is_safe_divisor):
            nests.keep(nests.op(f"{name} {x}, {c} : {spelled}"), type)
        for predicate, operands in product(INT_PREDICATES, (f"{x}, {c}", f"{c}, {x}")):
            nests.keep(nests.op(f"cmpi {predicate}, {operands} : {spelled}"), "i1")
    pairs = [*product(["addi", "subi"], repeat=2), *((name, name) for name in INT_OPS[4:])]
    for (inner, outer), c, d in product(pairs, *[list(constants.values())[::-3]] * 2):
        flags = " overflow<nsw, nuw>" if inner in ("addi", "muli") else ""
        for operands in (f"{x}, {c}", f"{c}, {x}"):
            first = nests.op(f"{inner} {operands}{flags} : {spelled}")
            nests.keep(nests.op(f"{outer} {first}, {d}{flags} : {spelled}"), type)
            nests.keep(nests.op(f"{outer} {d}, {first} : {spelled}"), type)
    nests.check()


def test_integer_ops_with_repeated_operands():
    nests, spelled = Nests(), tensor("i3")
    x, y, ones = nests.argument("x", "i3"), nests.argument("y", "i3"), nests.constant(-1, "i3")
    pairs = [*product(["addi", "subi", "muli"], repeat=2), *((name, name) for name in INT_OPS[5:])]
    pairs += [("xori", name) for name in ("addi", "andi", "ori")]
    for (inner, outer), second, other in product(pairs, (x, y, ones), (x, y)):
        first = nests.op(f"{inner} {x}, {second} : {spelled}")
        nests.keep(nests.op(f"{outer} {first}, {other} : {spelled}"), "i3")
        nests.keep(nests.op(f"{outer} {other}, {first} : {spelled}"), "i3")
    nests.check()


def test_two_integer_casts():
    nests = Nests()
    for source, middle, target in product(RESIZES, repeat=3):
        for inner, outer in product(integer_casts(source, middle), integer_casts(middle, target)):
            first = nests.cast(inner, nests.argument("x", source), source, middle)
            nests.keep(nests.cast(outer, first, middle, target), target)
    nests.check()


def test_two_float_casts():
    nests, widths = Nests(), dict(zip(FLOATS, [8, 8, 16, 16, 32, 64], strict=True))

    def convert(value, source, target):
        name = "extf" if widths[target] > widths[source] else "truncf"
        return nests.cast(name, value, source, target)

    for middle, target in product(FLOATS, repeat=2):
        if widths[middle] == widths[target]:
            continue
        for source in (each for each in FLOATS if widths[each] != widths[middle]):
            first = convert(nests.argument("x", source), source, middle)
            nests.keep(convert(first, middle, target), target)
        for source, name in product(["i8", "i16", "i32"], ["sitofp", "uitofp"]):
            first = nests.cast(name, nests.argument("x", source), source, middle)
            nests.keep(convert(first, middle, target), target)
    nests.check()


def test_ops_on_extended_integers():
    nests, wide = Nests(), tensor("i8")
    x, y, three = nests.argument("x", "i3"), nests.argument("y", "i3"), nests.constant(3, "i8")
    for left, right in product(["extsi", "extui"], repeat=2):
        for name in ("andi", "ori", "xori", *(f"cmpi {each}," for each in INT_PREDICATES)):
            a, b = nests.cast(left, x, "i3", "i8"), nests.cast(right, y, "i3", "i8")
            nests.keep(nests.op(f"{name} {a}, {b} : {wide}"), "i1" if "," in name else "i8")
        high = nests.op(f"shrui {nests.op(f'muli {a}, {b} : {wide}')}, {three} : {wide}")
        nests.keep(nests.cast("trunci", high, "i8", "i3"), "i3")
        for name in ("sitofp", "uitofp"):
            nests.keep(nests.cast(name, a, "i8", "f32"), "f32")
    nests.check()


def test_float_comparisons():
    nests, spelled = Nests(), tensor("f16")
    x, y, true = nests.argument("x", "f16"), nests.argument("y", "f16"), nests.constant(1, "i1")
    numbers = [
        nests.cast(name, nests.argument("n", type), type, "f16")
        for name, type in product(["sitofp", "uitofp"], ["i3", "i32"])
    ]
    literals = ["-4.5", "-0.0", "2.5", "3.0", "2048.0", "0x7C00", "0x7E00"]
    constants = [nests.constant(literal, "f16") for literal in literals]
    for predicate in FLOAT_PREDICATES:
        test = nests.op(f"cmpf {predicate}, {x}, {y} : {spelled}")
        nests.keep(nests.op(f"xori {test}, {true} : {tensor('i1')}"), "i1")
        for a, b in product(numbers, constants):
            nests.keep(nests.op(f"cmpf {predicate}, {a}, {b} : {spelled}"), "i1")
    nests.check()
