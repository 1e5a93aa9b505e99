"""Each elementwise op, on awkward values, on PoCL against irtool-run."""

import re
from itertools import product

import ml_dtypes
import numpy as np
from support.opencl import Launch, assert_as_interpreted, compiled, on_pocl

FLOATS = {"f16": np.float16, "bf16": ml_dtypes.bfloat16, "f32": np.float32, "f64": np.float64}
INTEGERS = {"i1": np.bool_, "i8": np.int8, "i16": np.int16, "i32": np.int32, "i64": np.int64}
DTYPES = FLOATS | INTEGERS
VALUES = 16
PAIRS = VALUES * VALUES


def width(type):
    return int(type.lstrip("bfi"))


def awkward(type):
    if type in FLOATS:
        info = ml_dtypes.finfo(FLOATS[type])
        limits = [info.max, info.smallest_normal, info.smallest_subnormal, 1 + 3 * info.eps]
        plain = [0.0, -0.0, np.nan, np.inf, -np.inf, 1, -1, 2.5, -0.5, 1.00390625, 0.3, -77.7]
        return np.array(limits + plain, FLOATS[type])
    top = 1 << width(type) - 1
    plain = [0, 1, -1, 2, -2, 3, 5, 7, -7, 100, -100, 2049, (1 << 24) + 1]
    return np.array([-top, top - 1, top // 3, *plain]).astype(INTEGERS[type])


def near_bf16_ties(type):
    """Numbers that rounding to f32 would move onto a tie between two bf16s, and some limits."""
    scale = 1 << (22 if type == "i32" else 40)
    near = [
        sign * (tie * scale + off) for sign, tie, off in product((1, -1), (257, 259), (-1, 0, 1))
    ]
    if type == "f64":
        return np.array([*near, 1e39, -1e-60, 2.0**-134 * (1 + 2.0**-40), 2.0**-134])
    return np.array([*near, 0, -1, -256 * scale, 512 * scale - 1], INTEGERS[type])


def to_bf16(type):
    ops = ["truncf"] if type == "f64" else ["sitofp", "uitofp"]
    return ((f"%r = arith.{op} %a : T to R", "bf16") for op in ops)


def on_floats(type):
    exact = "addf subf mulf divf remf maximumf minimumf maxnumf minnumf"
    yield from ((f"%r = arith.{op} %a, %b : T", type) for op in exact.split())
    unary = "absf ceil floor trunc round roundeven"
    yield from ((f"%r = math.{op} %a : T", type) for op in unary.split())
    yield from ((f"%r = {op} %a : T", type) for op in ("arith.negf", "tt.precise_sqrt"))
    yield "%r = tt.precise_divf %a, %b : T", type
    yield "%d = arith.negf %one : T\n%r = math.clampf %b to [%d, %one] : T", type
    yield "%c = arith.maxnumf %b, %one : T\n%r = math.copysign %a, %c : T", type
    if width(type) > 16:
        yield "%r = math.fma %a, %b, %a : T", type
    predicates = "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true"
    yield from ((f"%r = arith.cmpf {each}, %a, %b : T", "i1") for each in predicates.split())
    yield from ((f"%r = math.is{op} %a : T", "i1") for op in ("nan", "inf", "finite", "normal"))
    for op, target in product(("fptosi", "fptoui"), INTEGERS):
        yield f"%r = arith.{op} %a : T to R", target
    for target in FLOATS:
        if width(target) != width(type):
            yield (
                f"%r = arith.{'ext' if width(target) > width(type) else 'trunc'}f %a : T to R",
                target,
            )
    yield "%r = tt.bitcast %a : T -> R", f"i{width(type)}"


def approximations(type):
    unary = "sqrt rsqrt cbrt exp exp2 expm1 log log2 log10 log1p erf erfc sin cos tan"
    unary += " asin acos atan sinh cosh tanh asinh acosh atanh"
    yield from ((f"%r = math.{op} %a : T", type) for op in unary.split())
    yield from ((f"%r = math.{op} %a, %b : T", type) for op in ("powf", "atan2"))
    yield from ((f"{results} = math.sincos %a : T", type) for results in ("%r, %c", "%c, %r"))
    powers = f"tensor<{PAIRS}xi32>"
    yield f"%c = arith.constant dense<-3> : {powers}\n%r = math.fpowi %a, %c : T, {powers}", type


def on_integers(type):
    total = "addi subi muli andi ori xori shli shrsi shrui maxsi minsi maxui minui"
    yield from ((f"%r = arith.{op} %a, %b : T", type) for op in total.split())
    nonzero = "%c = arith.ori %b, %one : T\n"
    yield from (
        (f"{nonzero}%r = arith.{op} %a, %c : T", type) for op in ("divui", "remui", "ceildivui")
    )
    if type != "i1":
        odd = f"{nonzero}%d = arith.ori %a, %one : T\n"
        signed = ("divsi", "remsi", "ceildivsi", "floordivsi")
        yield from ((f"{odd}%r = arith.{op} %d, %c : T", type) for op in signed)
        yield from ((f"%r = math.{op} %a : T", type) for op in ("ctlz", "cttz", "ctpop"))
    yield "%r = math.absi %a : T", type
    for sign, results in product("su", ("%r, %c", "%c, %r")):
        yield f"{results} = arith.mul{sign}i_extended %a, %b : T", type
    yield "%c, %r = arith.addui_extended %a, %b : T, R", "i1"
    predicates = "eq ne slt sle sgt sge ult ule ugt uge"
    yield from ((f"%r = arith.cmpi {each}, %a, %b : T", "i1") for each in predicates.split())
    for target in INTEGERS:
        ops = ["extsi", "extui"] * (width(target) > width(type))
        for op in ops + ["trunci"] * (width(target) < width(type)):
            yield f"%r = arith.{op} %a : T to R", target
    for op in ("index_cast", "index_castui"):
        index = f"tensor<{PAIRS}xindex>"
        yield f"%c = arith.{op} %a : T to {index}\n%r = arith.{op} %c : {index} to R", "i64"
    for op, target in product(("sitofp", "uitofp"), FLOATS):
        yield f"%r = arith.{op} %a : T to R", target


def sweep(name, type, cases, values=awkward):
    """A kernel with one output for each result type, in which each case fills a row."""

    def tile(element):
        return f"tensor<{PAIRS}x{element}>"

    def address(label, base, element, row):
        pointer = f"!tt.ptr<{element}>"
        span = f"start = {row * PAIRS} : i32, end = {(row + 1) * PAIRS} : i32"
        return (
            f"%{label}_at = tt.make_range {{{span}}} : {tile('i32')}\n"
            f"%{label}_base = tt.splat {base} : {pointer} -> {tile(pointer)}\n"
            f"%{label}_to = tt.addptr %{label}_base, %{label}_at : {tile(pointer)}, {tile('i32')}\n"
        )

    cases = list(cases)
    outputs = ", ".join(f"%{each}: !tt.ptr<{each}>" for each in DTYPES)
    one = "1.0" if type in FLOATS else "true" if type == "i1" else "1"
    text = f"tt.func public @{name}(%in: !tt.ptr<{type}>, {outputs}) {{\n"
    text += f"%one = arith.constant dense<{one}> : {tile(type)}\n"
    for row, operand in enumerate("ab"):
        text += address(operand, "%in", type, row)
        text += f"%{operand} = tt.load %{operand}_to : {tile(f'!tt.ptr<{type}>')}\n"
    for row, (lines, result) in enumerate(cases):
        lines = lines.replace("T", tile(type)).replace("R", tile(result))
        lines += f"\n{address('r', f'%{result}', result, row)}"
        lines += f"tt.store %r_to, %r : {tile(f'!tt.ptr<{result}>')}\n"
        text += re.sub(r"%([rcd])(?![a-z0-9])", rf"%\g<1>{row}", lines)
    operands = np.array(list(product(values(type), repeat=2)), DTYPES[type]).T.copy()
    blanks = [np.zeros((len(cases), PAIRS), dtype) for dtype in DTYPES.values()]
    return text + "tt.return\n}\n", Launch(name, [operands, *blanks])


def test_basic_ops_are_exact_and_the_others_close():
    kernels = [(*sweep(f"on_{type}", type, on_integers(type)), 0) for type in ("i1", "i8", "i64")]
    kernels += [(*sweep(f"on_{type}", type, on_floats(type)), 0) for type in FLOATS]
    for type in ("i32", "i64", "f64"):
        kernels.append((*sweep(f"ties_{type}", type, to_bf16(type), near_bf16_ties), 0))
    kernels.append((*sweep("near_f32", "f32", approximations("f32")), 2e-6))
    texts, launches, _ = zip(*kernels, strict=True)
    flag = f"--convert-triton-to-llvm=num-warps={PAIRS // 32}"
    [(_, results)] = on_pocl([compiled("".join(texts), launches, flag)])
    for (text, launch, tolerance), arrays in zip(kernels, results, strict=True):
        assert_as_interpreted(text, launch, arrays, tolerance)
