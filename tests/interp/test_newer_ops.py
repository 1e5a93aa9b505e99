"""The ops of MLIR 23 and 24 give known results, when run and when folded."""

import random

import numpy as np
import pytest

import irtool

INF, F32_MAX = np.inf, float(np.finfo(np.float32).max)


def applied(op, operands, type, result=None):
    """A function that applies `op` to constants."""
    lines = [
        f"%{name} = arith.constant {n} : {type}" for name, n in zip("abc", operands, strict=False)
    ]
    result = result or type
    body = "\n".join([*lines, f"%r = {op}" if "=" not in op else op, f"return %r : {result}"])
    return irtool.parse(f"func.func @f() -> {result} {{\n{body}\n}}")


def run_and_folded(module):
    ran = irtool.evaluate(module)[0]
    irtool.run_passes(module, "canonicalize")
    return ran, irtool.evaluate(module)[0]


@pytest.mark.parametrize(
    ("op", "operands", "type", "want"),
    [
        ("arith.addf %a, %b upward", ["1.0", "1.0e-30"], "f32", 1 + 2**-23),
        ("arith.addf %a, %b upward", ["1.0", "1.0e-300"], "f64", 1 + 2**-52),
        ("arith.subf %a, %b toward_zero", ["1.0", "1.0e-30"], "f32", 1 - 2**-24),
        ("arith.addf %a, %b to_nearest_away", ["2048.0", "1.0"], "f16", 2050),
        ("arith.addf %a, %b to_nearest_even", ["2048.0", "1.0"], "f16", 2048),
        ("arith.addf %a, %b downward", ["0.0", "-0.0"], "f32", -0.0),
        ("arith.addf %a, %b downward", ["0.0", "0.0"], "f32", 0.0),
        ("arith.subf %a, %b downward", ["3.0", "3.0"], "f32", -0.0),
        ("arith.subf %a, %b upward", ["3.0", "3.0"], "f32", 0.0),
        ("arith.mulf %a, %b downward", ["0.0", "3.0"], "f32", 0.0),
        ("arith.mulf %a, %b toward_zero", ["1.0e30", "1.0e30"], "f32", F32_MAX),
        ("arith.mulf %a, %b upward", ["1.0e300", "1.0e300"], "f64", INF),
        ("arith.mulf %a, %b upward", ["1.0e-300", "1.0e-300"], "f64", 5e-324),
        ("arith.divf %a, %b downward", ["1.0", "3.0"], "f32", 11184810 * 2**-25),
        ("arith.divf %a, %b downward", ["-1.0", "0.0"], "f32", -INF),
        ("math.fma %a, %b, %c upward", ["1.0e-20", "1.0e-20", "1.0"], "f32", 1 + 2**-23),
        ("math.fma %a, %b, %c downward", ["2.0", "3.0", "-6.0"], "f32", -0.0),
        ("arith.maximumnumf %a, %b", ["-0.0", "0.0"], "f32", 0.0),
        ("arith.minimumnumf %a, %b", ["0.0", "-0.0"], "f32", -0.0),
        ("arith.minimumnumf %a, %b", ["0x7FC00000", "2.0"], "f32", 2.0),
        ("arith.flush_denormals %a", ["-1.0e-40"], "f32", -0.0),
        ("arith.flush_denormals %a", ["0x0400"], "f16", 2**-14),
    ],
)
def test_floats(op, operands, type, want):
    for got in run_and_folded(applied(f"{op} : {type}", operands, type)):
        assert repr(float(got)) == repr(float(want))


def test_folder_and_interpreter_round_alike():
    choose = random.Random(0)
    for _ in range(60):
        type, width = choose.choice([("f16", 16), ("bf16", 16), ("f32", 32), ("f64", 64)])
        name = choose.choice(["addf", "subf", "mulf", "divf"])
        mode = choose.choice(["upward", "downward", "toward_zero", "to_nearest_away"])
        operands = [hex(choose.getrandbits(width)) for _ in "ab"]
        module = applied(f"arith.{name} %a, %b {mode} : {type}", operands, type)
        ran, folded = run_and_folded(module)
        assert repr(float(ran)) == repr(float(folded)), (name, mode, operands)


def test_conversion_and_borrow():
    module = applied("arith.convertf %a upward : f16 to bf16", ["257.0"], "f16", "bf16")
    assert list(map(float, run_and_folded(module))) == [258, 258]
    for results, type, want in (("%r, %s", "i8", 2), ("%s, %r", "i1", True)):
        module = applied(f"{results} = arith.subui_extended %a, %b : i8, i1", [1, -1], "i8", type)
        assert list(run_and_folded(module)) == [want, want]
        assert "subui_extended" not in irtool.to_text(module)


@pytest.mark.parametrize(("op", "type"), [("extui", "i32"), ("uitofp", "f32")])
def test_broken_nneg_is_poison(op, type):
    for number in (-1, 1):
        module = applied(f"arith.{op} %a nneg : i8 to {type}", [number], "i8", type)
        assert np.ma.is_masked(irtool.evaluate(module)[0]) == (number < 0)


def test_relayout_of_memrefs_is_not_erased():
    module = irtool.parse("""
    func.func @f(%a: memref<6xi32>, %b: memref<2x4xi32>, %c: memref<5xi32>) {
      %pad = arith.constant 9 : i32
      linalg.pack %a padding_value(%pad : i32) inner_dims_pos = [0] inner_tiles = [4]
        into %b : memref<6xi32> -> memref<2x4xi32>
      linalg.unpack %b inner_dims_pos = [0] inner_tiles = [4]
        into %c : memref<2x4xi32> -> memref<5xi32>
      return
    }""")
    irtool.run_passes(module, "canonicalize,cse")
    packed, plain = np.zeros((2, 4), np.int32), np.zeros(5, np.int32)
    irtool.evaluate(module, np.arange(6, dtype=np.int32), packed, plain)
    assert (packed.tolist(), plain.tolist()) == ([[0, 1, 2, 3], [4, 5, 9, 9]], [0, 1, 2, 3, 4])


def test_coordinates_of_vectors():
    module = irtool.parse("""!v = vector<2xindex>
    func.func @f() -> (!v, !v) {
      %i = arith.constant dense<[5, 1]> : !v
      %0:2 = affine.delinearize_index %i into (2, 3) : !v, !v
      %1 = affine.linearize_index [%0#1, %0#0] by (3, 2) : !v
      return %0#0, %1 : !v, !v
    }""")
    irtool.run_passes(module, "canonicalize")
    assert [each.tolist() for each in irtool.evaluate(module)] == [[1, 0], [5, 2]]


def test_unsigned_parallel_loop():
    module = irtool.parse("""func.func @f() -> index {
      %one = arith.constant 1 : index
      %low = arith.constant 9223372036854775806 : index
      %high = arith.constant -9223372036854775807 : index
      %r = scf.parallel unsigned (%i) = (%low) to (%high) step (%one) init (%one) -> index {
        scf.reduce(%one : index) {
        ^bb0(%a: index, %b: index):
          %sum = arith.addi %a, %b : index
          scf.reduce.return %sum : index
        }
      }
      return %r : index
    }""")
    assert list(run_and_folded(module)) == [4, 4]


def test_scaled_contraction_on_tensors_and_buffers():
    maps = ", ".join(f"affine_map<(k) -> ({i})>" for i in ("k", "k floordiv 2", "k", "", ""))
    module = irtool.parse(f"""func.func @f(%a: tensor<4xf16>, %z: tensor<f32>) -> tensor<f32> {{
      %s = arith.constant dense<[2.0, 4.0]> : tensor<2xf8E8M0FNU>
      %r = linalg.scaled_contract indexing_maps = [{maps}]
        ins(%a, %s, %a, %z : tensor<4xf16>, tensor<2xf8E8M0FNU>, tensor<4xf16>, tensor<f32>)
        outs(%z : tensor<f32>) -> tensor<f32>
      return %r : tensor<f32>
    }}""")
    for passes in ("cse", "one-shot-bufferize{bufferize-function-boundaries}"):
        irtool.run_passes(module, passes)
        got = irtool.evaluate(module, np.arange(1, 5, dtype=np.float16), np.array(3, np.float32))
        assert got[0] == 3 + 3 * (2 * (1 + 4) + 4 * (9 + 16))
