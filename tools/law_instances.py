"""Small functions on which the scalar laws of --canonicalize, or --merge-pads, may fire."""

import re
from collections.abc import Iterator
from itertools import product
from string import Template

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

# Laws that need more ops. A template is the type of %r, and then lines. `{a|b}` stands for either,
# $T for the type, $N for its width, and $W for the integer of twice that width.
_RELATIONS = "{" + PREDICATES["cmpi"].replace(" ", "|") + "}"
SELECT_TEMPLATES = [
    "$T; %t = arith.select %p, %x, %y : $T; %r = arith.select %p, {%t, %c0|%c0, %t} : $T",
    "$T; %k = arith.constant true; %t = arith.xori %p, %k : i1; %r = arith.select %t, %x, %y : $T",
    "$T; %k = arith.constant {true|false}; %r = arith.select %k, %x, %y : $T",
    "$T; %t = ub.poison : $T; %r = arith.select %p, {%t, %x|%x, %t} : $T",
]
INTEGER_TEMPLATES = [
    "$T; %k = arith.constant -1 : $T; %t = arith.xori %x, %k : $T; "
    "%r = arith.{addi|andi|ori|xori} {%x, %t|%t, %x} : $T",
    "$T; %k = arith.constant -1 : $T; %t = arith.muli %y, %k : $T; "
    "%r = arith.addi {%x, %t|%t, %x} : $T",
    "$T; %t = arith.subi %c1, %x : $T; %r = arith.{addi %t, %c1|subi %c1, %t|subi %t, %c1} : $T",
    "$T; %t = arith.muli %x, %y {overflow<nsw>|overflow<nuw>} : $T; "
    "%r = arith.{ceildivsi|ceildivui|floordivsi} %t, %y : $T",
    "$T; {%r, %t|%t, %r} = arith.{mulsi|mului}_extended %x, {%y|%c0|%c1} : $T",
    "$T; %r, %t = arith.addui_extended %x, {%y|%c0} : $T, i1",
    "i1; %t, %r = arith.addui_extended %x, %c0 : $T, i1",
    "$T; %t = math.absi %x : $T; %r = math.absi %t : $T",
    "$T; %t = ub.poison : $T; %r = arith.{addi|muli|andi|ori|shli|maxsi} %x, %t : $T",
]
EXTENSION_TEMPLATES = [
    f"{result}; %a = arith.{cast} %x : $T to $W; %b = arith.{cast} %y : $T to $W; {rest}"
    for cast in ("extsi", "extui")
    for result, rest in [
        ("$W", "%r = arith.{andi|ori|xori} %a, %b : $W"),
        ("i1", f"%r = arith.cmpi {_RELATIONS}, %a, %b : $W"),
        ("i1", "%k = arith.constant 0 : $W; %r = arith.cmpi ne, %a, %k : $W"),
        (
            "$T",
            "%k = arith.constant $N : $W; %m = arith.muli %a, %b : $W; "
            "%t = arith.shrui %m, %k : $W; %r = arith.trunci %t : $W to $T",
        ),
    ]
]
EXTENSION_TEMPLATES += [
    "i1; %t = arith.{sitofp|uitofp} %x : $T to f32; %k = arith.constant {2.5|-3.0|300.0} : f32; "
    "%r = arith.cmpf {oeq|olt|oge|une|ule|ugt|ord}, %t, %k : f32"
]
INDEX_TEMPLATES = [
    f"index; %t = index.{op} %x, %c3; %r = index.{op} %t, {{%c3|%c5}}"
    for op in ("add", "mul", "and", "or", "xor", "maxs", "maxu", "mins", "minu")
]
INDEX_TEMPLATES += [
    "index; %r = index.{add|sub|mul|divs|divu|and|or|xor|shl|shrs|maxs|minu} %x, {%x|%c0|%c1}",
    f"i1; %t = index.sub %x, %y; %r = index.cmp {_RELATIONS}({{%x, %x|%t, %c0|%c0, %t}})",
]
_ROUNDINGS = "math.{ceil|floor|trunc|round|roundeven}"
FLOAT_TEMPLATES = [
    "$T; %t = arith.negf %x : $T; %r = arith.negf %t : $T",
    "$T; %a = arith.negf %x : $T; %b = arith.negf %y : $T; %r = arith.{mulf|divf} %a, %b : $T",
    f"$T; %t = {_ROUNDINGS} %x : $T; %r = {_ROUNDINGS} %t : $T",
    "$T; %t = {arith.negf %x|math.absf %x|math.copysign %x, %y} : $T; "
    "%r = math.{absf %t|copysign %t, %c1} : $T",
    "$T; %t = ub.poison : $T; %r = arith.{addf|mulf|maximumf} %x, %t : $T",
]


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


def _one_or_two_ops(type: str) -> Iterator[str]:
    """Each op on variables and constants, and each pair of ops that belong together."""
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


def _from_templates(type: str) -> Iterator[str]:
    templates = FLOAT_TEMPLATES if type in FLOATS else INTEGER_TEMPLATES
    templates = [*templates, *INDEX_TEMPLATES * (type == "index")]
    if type.removeprefix("i").isdigit():
        templates += EXTENSION_TEMPLATES
    for template in [*templates, *SELECT_TEMPLATES]:
        parts = re.split(r"[{}]", template)
        for chosen in product(*[part.split("|") for part in parts]):
            width = WIDTHS.get(type, 64)
            text = Template("".join(chosen)).substitute(T=type, N=width, W=f"i{2 * width}")
            yield function(type, *text.split("; "))


def expressions(type: str) -> Iterator[str]:
    yield from _one_or_two_ops(type)
    yield from _from_templates(type)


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
