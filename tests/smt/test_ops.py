"""The encoding of each op, held against the interpreter on seeded inputs."""

# ruff: noqa: E501

from zlib import crc32

import numpy as np
import pytest
from support.encodings import assert_encoding_agrees

from irtool import parse_type
from irtool.check.compare.sampling import Sampler

STYLES = ["edges"] * 7 + ["small"] * 3 + ["plain", "wide"]
INTEGERS = ["i1", "i3", "i8", "i64", "index"]
FLOATS = ["f16", "bf16", "f32", "f64"]


def check(line, inputs, results, ways):
    """`line` is an op on %0, %1 and so on."""
    args = ", ".join(f"%{n}: {type}" for n, type in enumerate(inputs))
    names, types = ", ".join(f"%r{n}" for n in range(len(results))), ", ".join(results)
    text = f"func.func @main({args}) -> ({types}) {{ {names} = {line}\n return {names} : {types} }}"
    for way in ways:
        sampler = Sampler(crc32(f"{text}{way}".encode()), ())
        arrays = [[np.asarray(sampler.array(s, (), parse_type(t))) for t in inputs] for s in STYLES]
        assert_encoding_agrees(text, arrays, way)


def check_integers(line, arity, results=("T",)):
    for type in INTEGERS:
        types = [each.replace("T", type) for each in results]
        check(line.replace("T", type), [type] * arity, types, [None, "all", "none"])


@pytest.mark.parametrize(
    "op",
    [
        "addi",
        "subi",
        "muli",
        "divsi",
        "divui",
        "ceildivsi",
        "ceildivui",
        "floordivsi",
        "remsi",
        "remui",
        "andi",
        "ori",
        "xori",
        "shli",
        "shrsi",
        "shrui",
        "maxsi",
        "maxui",
        "minsi",
        "minui",
    ],
)
def test_integer_arithmetic(op):
    check_integers(f"arith.{op} %0, %1 : T", 2)


@pytest.mark.parametrize(
    ("op", "flag"),
    [(op, f"overflow<{f}>") for op in ("addi", "subi", "muli", "shli") for f in ("nsw", "nuw")]
    + [(op, "exact") for op in ("divsi", "divui", "shrsi", "shrui")],
)
def test_flags_make_poison(op, flag):
    check_integers(f"arith.{op} %0, %1 {flag} : T", 2)


@pytest.mark.parametrize(
    "predicate", ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]
)
def test_integer_comparisons(predicate):
    check_integers(f"arith.cmpi {predicate}, %0, %1 : T", 2, ["i1"])


@pytest.mark.parametrize("op", ["absi", "ctpop", "ctlz", "cttz"])
def test_integer_functions(op):
    check_integers(f"math.{op} %0 : T", 1)


def test_two_results():
    check_integers("arith.addui_extended %0, %1 : T, i1", 2, ["T", "i1"])
    check_integers("arith.mulsi_extended %0, %1 : T", 2, ["T", "T"])
    check_integers("arith.mului_extended %0, %1 : T", 2, ["T", "T"])


@pytest.mark.parametrize(
    "op",
    [
        *[f"arith.{op} %0, %1" for op in ["addf", "subf", "mulf", "divf", "maximumf", "minimumf"]],
        *[
            f"math.{op} %0"
            for op in ["absf", "ceil", "floor", "trunc", "round", "roundeven", "sqrt"]
        ],
        *["arith.negf %0", "math.fma %0, %1, %2", "arith.addf %0, %1 fastmath<nnan,ninf>"],
    ],
)
def test_float_arithmetic(op):
    for type in FLOATS:
        check(f"{op} : {type}", [type] * op.count("%"), [type], [None])


@pytest.mark.parametrize("test", ["isnan", "isinf", "isfinite", "isnormal"])
def test_float_classes(test):
    for type in FLOATS:
        check(f"math.{test} %0 : {type}", [type], ["i1"], [None])


@pytest.mark.parametrize(
    "predicate",
    [
        "false",
        "oeq",
        "ogt",
        "oge",
        "olt",
        "ole",
        "one",
        "ord",
        "ueq",
        "ugt",
        "uge",
        "ult",
        "ule",
        "une",
        "uno",
        "true",
    ],
)
def test_float_comparisons(predicate):
    for type in FLOATS:
        check(f"arith.cmpf {predicate}, %0, %1 : {type}", [type] * 2, ["i1"], [None])


CASTS = {
    "extsi %0": "i1>i8 i8>i64",
    "extui %0": "i1>i8 i8>i64",
    "trunci %0": "i8>i1 i64>i32",
    "trunci %0 overflow<nsw>": "i8>i3 i8>i1",
    "trunci %0 overflow<nuw>": "i8>i3 i8>i1",
    "index_cast %0": "i8>index index>i8 i64>index",
    "index_castui %0": "i8>index index>i8 i1>index",
    "sitofp %0": "i1>f32 i8>bf16 i32>f16 i64>f32 i64>f64",
    "uitofp %0": "i1>f32 i8>bf16 i32>f16 i64>f32 i64>f64",
    "fptosi %0": "f32>i1 f16>i8 f16>i32 f32>i32 f64>i64",
    "fptoui %0": "f32>i1 f16>i8 f16>i32 f32>i32 f64>i64",
    "extf %0": "f16>f32 bf16>f32 f32>f64",
    "truncf %0": "f32>f16 f32>bf16 f64>f32 f64>f16",
    "truncf %0 downward": "f32>f16",
    "truncf %0 upward": "f32>f16",
    "truncf %0 toward_zero": "f32>f16",
    "truncf %0 to_nearest_away": "f32>f16",
    "bitcast %0": "i16>f16 i16>bf16 i32>f32 i64>f64",
}


@pytest.mark.parametrize("op", CASTS)
def test_casts(op):
    for source, target in (each.split(">") for each in CASTS[op].split()):
        check(f"arith.{op} : {source} to {target}", [source], [target], [None, "all", "none"])


# Each has a tensor %t and the numbers %a, %b and %c, and gives %r.
T, DYNAMIC = "tensor<3x4xi8>", "tensor<?x?xi8>"
STRIDED = "memref<?x?xi8, strided<[?, ?], offset: ?>>"
IN_MEMORY = f"%m = memref.alloc() : memref<3x4xi8>\n %s = bufferization.to_buffer %t : {T} to memref<3x4xi8>\n memref.copy %s, %m : memref<3x4xi8> to memref<3x4xi8>\n"
READ_BACK = f"\n%r = bufferization.to_tensor %m : memref<3x4xi8> to {T}"
PROGRAMS = {
    "pad": (
        f"""%r = tensor.pad %t low[%a, 1] high[%b, %c] {{
        ^bb0(%i: index, %j: index): %v = arith.index_cast %j : index to i8
        tensor.yield %v : i8 }} : {T} to {DYNAMIC}""",
        DYNAMIC,
    ),
    "extract_slice": (
        f"%r = tensor.extract_slice %t[%a, 1] [2, %b] [1, %c] : {T} to tensor<2x?xi8>",
        "tensor<2x?xi8>",
    ),
    "insert_slice": (
        f"""%p = arith.constant dense<[7, 9]> : tensor<2xi8>
        %r = tensor.insert_slice %p into %t[%a, %b] [1, 2] [1, 2] : tensor<2xi8> into {T}""",
        T,
    ),
    "insert": (
        f"%v = tensor.extract %t[%a, %b] : {T}\n %r = tensor.insert %v into %t[%c, %a] : {T}",
        T,
    ),
    "concat": (
        f"""%p = tensor.empty(%a) : tensor<3x?xi8>
        %r = tensor.concat dim(1) %p, %t, %t : (tensor<3x?xi8>, {T}, {T}) -> tensor<3x?xi8>""",
        "tensor<3x?xi8>",
    ),
    "reshapes": (
        f"""%d = tensor.cast %t : {T} to {DYNAMIC}
        %f = tensor.collapse_shape %d [[0, 1]] : {DYNAMIC} into tensor<?xi8>
        %r = tensor.expand_shape %f [[0, 1]] output_shape [6, %a] : tensor<?xi8> into tensor<6x?xi8>""",
        "tensor<6x?xi8>",
    ),
    "tiles": (
        """%x = tensor.extract_slice %t[0, 0] [2, 4] [1, 1] : tensor<3x4xi8> to tensor<2x4xi8>
        %y = tt.reshape %x : tensor<2x4xi8> -> tensor<4x2xi8>
        %wide = arith.extsi %y : tensor<4x2xi8> to tensor<4x2xi32>
        %lanes = tt.make_range {start = 3 : i32, end = 7 : i32} : tensor<4xi32>
        %column = tt.expand_dims %lanes {axis = 1 : i32} : tensor<4xi32> -> tensor<4x1xi32>
        %rows = tt.broadcast %column : tensor<4x1xi32> -> tensor<4x2xi32>
        %n = arith.index_cast %a : index to i32
        %all = tt.splat %n : i32 -> tensor<4x2xi32>
        %p = arith.muli %wide, %rows : tensor<4x2xi32>
        %r = arith.addi %p, %all : tensor<4x2xi32>""",
        "tensor<4x2xi32>",
    ),
    "dim": (f"%r = tensor.dim %t, %a : {T}", "index"),
    "convolution": (
        f"""%w = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi8>
        %z = arith.constant 5 : i8
        %o = tensor.splat %z[%a, %b] : {DYNAMIC}
        %r = linalg.conv_2d ins(%t, %w : {T}, tensor<2x2xi8>) outs(%o : {DYNAMIC}) -> {DYNAMIC}""",
        DYNAMIC,
    ),
    "subview": (
        f"""{IN_MEMORY} %v = memref.subview %m[%a, 0] [%b, %c] [1, 2] : memref<3x4xi8> to memref<?x?xi8, strided<[4, 2], offset: ?>>
        %w = memref.cast %v : memref<?x?xi8, strided<[4, 2], offset: ?>> to {STRIDED}
        %z = arith.constant 5 : i8
        linalg.fill ins(%z : i8) outs(%w : {STRIDED}) {READ_BACK}""",
        T,
    ),
    "store": (
        f"""{IN_MEMORY} %f = memref.collapse_shape %m [[0, 1]] : memref<3x4xi8> into memref<12xi8>
        %v = affine.load %f[symbol(%a) * 5 + 1] : memref<12xi8>
        memref.store %v, %m[%b, %c] : memref<3x4xi8> {READ_BACK}""",
        T,
    ),
    "for": (
        """%r = scf.for %i = %a to %b step %c iter_args(%x = %b) -> index {
        %y = arith.muli %x, %i : index
        scf.yield %y : index }""",
        "index",
    ),
    "affine": (
        "%r = affine.min affine_map<()[a, b, c] -> (a floordiv 2 + b mod c, (a - 5) ceildiv c * 3)>()[%a, %b, %c]",
        "index",
    ),
    "linearize": ("%r = affine.linearize_index disjoint [%a, %b] by (2, %c) : index", "index"),
    "delinearize": ("%q, %r = affine.delinearize_index %a into (%b) : index, index", "index"),
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_ops_on_tensors_and_memory(name):
    body, result = PROGRAMS[name]
    args = f"%t: {T}, %a: index, %b: index, %c: index"
    text = f"func.func @main({args}) -> {result} {{ {body}\n return %r : {result} }}"
    random = np.random.default_rng(crc32(name.encode()))
    inputs = [
        [
            random.integers(-9, 9, (3, 4), np.int8),
            *map(np.asarray, random.choice([-1, 0, 1, 1, 2, 2, 3], 3)),
        ]
        for _ in range(24)
    ]
    assert assert_encoding_agrees(text, inputs, None)


@pytest.mark.parametrize(
    "op", ["divsi", "remsi", "floordivsi", "ceildivui", "muli", "subi", "maxui"]
)
def test_whole_numbers_that_meet_bits(op):
    first = f"scf.execute_region -> i8 {{ %n = arith.{op} %0, %1 : i8\n %b = arith.xori %n, %1 : i8"
    line = f"{first}\n %i = arith.index_cast %b : i8 to index\n %s = affine.apply affine_map<(d) -> (d floordiv 3)>(%i)\n %r = arith.index_cast %s : index to i8\n scf.yield %r : i8 }}"
    check(line, ["i8", "i8"], ["i8"], ["all"])
