"""Prove the scalar laws of --canonicalize at the usual widths, and the rule of --merge-pads.

    python tools/prove_laws.py [TYPE...] [--every N]

Writes each small expression of arith ops on variables and telling constants, and proves what the
pass makes of it. Prints what is refuted or has no proof, and fails if there is any.
"""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import islice, product

import irtool

BUDGET = 4_000_000
INTEGERS = ["i1", "i8", "i16", "i32", "i64", "index"]
FLOATS = ["f16", "bf16", "f32", "f64"]
WIDTHS = {"i1": 1, "i8": 8, "i16": 16, "bf16": 16, "f16": 16, "i32": 32, "f32": 32}
SUMS = [
    f"{op} {{}}, {{}}{flag}"
    for op in ("addi", "subi")
    for flag in ("", " overflow<nsw>", " overflow<nuw>")
]
FAMILIES = [
    SUMS,
    [
        "muli {}, {}",
        "muli {}, {} overflow<nsw>",
        "muli {}, {} overflow<nuw>",
        "divsi {}, {}",
        "divui {}, {}",
    ],
    [f"{op} {{}}, {{}}" for op in ("andi", "ori", "xori")],
    [f"{op} {{}}, {{}}" for op in ("maxsi", "minsi", "maxui", "minui")],
]
"""Ops that have laws in pairs."""
ALONE = "ceildivsi ceildivui floordivsi remsi remui shli shrsi shrui"
ON_FLOATS = "addf subf mulf divf remf maximumf minimumf maxnumf minnumf"
PREDICATES = {
    "cmpi": "eq ne slt sle sgt sge ult ule ugt uge",
    "cmpf": "oeq olt oge one ord ueq ule une uno",
}


def constants(type: str) -> list[str]:
    width = WIDTHS.get(type, 64)
    if type in FLOATS:
        nan = (1 << width - 1) - 1
        infinity = {"f16": 0x7C00, "bf16": 0x7F80, "f32": 0xFF << 23, "f64": 0x7FF << 52}[type]
        return ["0.0", "-0.0", "1.0", hex(nan), hex(infinity), hex(infinity | 1 << width - 1)]
    half = 1 << width - 1
    return ["0", "1"] if width == 1 else ["0", "1", "-1", "6", str(-half), str(half - 1)]


def function(type: str, result: str, *lines: str) -> str:
    """The lines define %t and %r from the variables %x, %y and %p, and the constants %c0..."""
    head = [f"%c{n} = arith.constant {each} : {type}" for n, each in enumerate(constants(type))]
    body = "\n  ".join([*head, *lines, f"return %r : {result}"])
    return f"func.func @main(%x: {type}, %y: {type}, %p: i1) -> {result} {{\n  {body}\n}}"


def casts(source: str) -> Iterator[tuple[str, str]]:
    for target in [*INTEGERS, *FLOATS]:
        grows = WIDTHS.get(target, 64) - WIDTHS.get(source, 64)
        kinds = source in FLOATS, target in FLOATS
        if "index" in (source, target):
            ops = ["index_cast", "index_castui"] * (source != target and not any(kinds))
        elif kinds[0] != kinds[1]:
            ops = ["fptosi"] if kinds[0] else ["sitofp", "uitofp"]
            ops += ["bitcast"] * (not grows)
        elif kinds[0]:
            ops = ["extf"] if grows > 0 else ["truncf"] * (grows < 0)
        else:
            ops = ["extsi", "extui"] if grows > 0 else ["trunci"] * (grows < 0)
        yield from ((op, target) for op in ops)


def expressions(type: str) -> Iterator[str]:
    numbers = [f"%c{n}" for n in range(len(constants(type)))]
    pairs = [("%x", "%x"), *product(["%x"], numbers), *product(numbers, ["%x"])]
    is_float = type in FLOATS
    families = [] if is_float else FAMILIES
    compare = "cmpf" if is_float else "cmpi"
    singles = [f"{op} {{}}, {{}}" for op in (ON_FLOATS if is_float else ALONE).split()]
    for op, pair in product([*singles, *(op for each in families for op in each)], pairs):
        yield function(type, type, f"%r = arith.{op.format(*pair)} : {type}")
    for predicate, (a, b) in product(PREDICATES[compare].split(), [*pairs, ("%x", "%y")]):
        test = f"arith.{compare} {predicate}, {a}, {b} : {type}"
        yield function(type, "i1", f"%r = {test}")
        if b == "%y":
            yield function(type, type, f"%t = {test}", f"%r = arith.select %t, %x, %y : {type}")
            yield function(
                type,
                "i1",
                f"%t = {test}",
                "%k = arith.constant true",
                "%r = arith.xori %t, %k : i1",
            )
    for a, b in [*pairs, *product(numbers[:3], repeat=2)]:
        yield function(type, type, f"%r = arith.select %p, {a}, {b} : {type}")
    seconds = [("%y", "%y"), ("%y", "%x"), (numbers[-1], numbers[len(numbers) // 2])]
    for family in families:
        for inner, outer, (a, b), turned in product(family, family, seconds, (1, -1)):
            first = f"%t = arith.{inner.format('%x', a)} : {type}"
            yield function(
                type, type, first, f"%r = arith.{outer.format(*('%t', b)[::turned])} : {type}"
            )
    for inner, middle in casts(type):
        for outer, result in casts(middle):
            first = f"%t = arith.{inner} %x : {type} to {middle}"
            yield function(type, result, first, f"%r = arith.{outer} %t : {middle} to {result}")


def two_pads(rank: int) -> str:
    """Sizes and amounts are symbolic. Amounts come from unsigned numbers, so they do not crop."""
    type = f"tensor<{'?x' * rank}f32>"
    amounts = [[f"%{side}{axis}" for axis in range(rank)] for side in "abcd"]
    names = [name for side in amounts for name in side]
    lines = [f"{name} = arith.index_castui {name}.in : i32 to index" for name in names]
    counters = ", ".join(f"%i{axis}: index" for axis in range(rank))
    for source, result, low, high in (("%x", "%t", *amounts[:2]), ("%t", "%r", *amounts[2:])):
        lines.append(
            f"{result} = tensor.pad {source} low[{', '.join(low)}] high[{', '.join(high)}] {{"
        )
        lines.append(f"^bb0({counters}): tensor.yield %v : f32 }} : {type} to {type}")
    args = ", ".join(f"{name}.in: i32" for name in names)
    body = "\n  ".join([*lines, f"return %r : {type}"])
    return f"func.func @main(%x: {type}, %v: f32, {args}) -> {type} {{\n  {body}\n}}"


def verdict_on(text: str, step: str) -> str:
    module = irtool.parse(text)
    irtool.run_passes(module, "cse")
    before = irtool.to_text(module)
    irtool.run_passes(module, step)
    if (after := irtool.to_text(module)) == before:
        return "left alone"
    (finding,) = irtool.compare(before, after, trials=0, proof_budget=BUDGET).findings
    if finding.is_proved:
        return "proved"
    if "on which the original is defined" in finding.detail:
        return "without a defined input"
    print(f"{finding}\n{before}{after}", flush=True)
    return "refuted" if finding.verdict == "different" else "without a proof"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("types", nargs="*", default=[*INTEGERS, *FLOATS])
    parser.add_argument("--every", type=int, default=1, help="take only each N-th expression")
    args, has_failed = parser.parse_args(), False
    jobs = {
        type: (islice(expressions(type), 0, None, args.every), "canonicalize")
        for type in args.types
    }
    for name, (texts, step) in {
        **jobs,
        "pads": (map(two_pads, (1, 2, 3, 4)), "merge-pads"),
    }.items():
        counts = Counter(verdict_on(text, step) for text in texts)
        print(
            f"{name}:", ", ".join(f"{n} {what}" for what, n in sorted(counts.items())), flush=True
        )
        has_failed |= not counts.keys().isdisjoint(["refuted", "without a proof"])
    sys.exit(has_failed)


if __name__ == "__main__":
    main()
