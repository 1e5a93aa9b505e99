"""The llvm dialect's arithmetic runs and folds through its scalar bodies."""

import numpy as np
import pytest

import irtool

POISON = None


@pytest.mark.parametrize(
    ("op", "type", "a", "b", "result_type", "expected"),
    [
        ("add %a, %b : i8", "i8", 100, 100, "i8", -56),
        ("add %a, %b overflow<nsw> : i8", "i8", 100, 100, "i8", POISON),
        ("sub %a, %b overflow<nuw> : i8", "i8", 1, 2, "i8", POISON),
        ("add %a, %b : i1", "i1", 1, 1, "i1", False),
        ("mul %a, %b : i8", "i8", -3, 5, "i8", -15),
        ("sdiv %a, %b : i8", "i8", -7, 2, "i8", -3),
        ("udiv %a, %b : i8", "i8", -7, 2, "i8", 124),
        ("sdiv exact %a, %b : i8", "i8", 7, 2, "i8", POISON),
        ("srem %a, %b : i8", "i8", -7, 4, "i8", -3),
        ("urem %a, %b : i8", "i8", -7, 4, "i8", 1),
        ("shl %a, %b : i8", "i8", 1, 8, "i8", POISON),
        ("ashr %a, %b : i8", "i8", -8, 1, "i8", -4),
        ("lshr %a, %b : i8", "i8", -8, 1, "i8", 124),
        ("and %a, %b : i8", "i8", 6, 3, "i8", 2),
        ("xor %a, %b : i8", "i8", 6, 3, "i8", 5),
        ("or disjoint %a, %b : i8", "i8", 4, 3, "i8", 7),
        ("or disjoint %a, %b : i8", "i8", 6, 3, "i8", POISON),
        ('icmp "ult" %a, %b : i8', "i8", -1, 3, "i1", False),
        ('fcmp "_true" %a, %b : f32', "f32", 1.0, 3.0, "i1", True),
        ("fsub %a, %b : f32", "f32", 1.0, 3.0, "f32", -2),
        ("frem %a, %b : f32", "f32", -7.0, 4.0, "f32", -3),
        (
            "fdiv %a, %b {fastmathFlags = #llvm.fastmath<ninf>} : f32",
            "f32",
            1.0,
            0.0,
            "f32",
            POISON,
        ),
        ("fneg %a : f32", "f32", 1.0, 0.0, "f32", -1),
        ("select %a, %b, %a : i1, i1", "i1", 1, 0, "i1", False),
        ("zext %a : i8 to i32", "i8", -1, 0, "i32", 255),
        ("zext nneg %a : i8 to i32", "i8", -1, 0, "i32", POISON),
        ("sext %a : i8 to i32", "i8", -1, 0, "i32", -1),
        ("trunc %a : i32 to i8", "i32", 257, 0, "i8", 1),
        ("uitofp %a : i8 to f32", "i8", -1, 0, "f32", 255),
        ("fptosi %a : f32 to i8", "f32", 200.0, 0.0, "i8", POISON),
        ("fptoui %a : f32 to i8", "f32", 200.0, 0.0, "i8", -56),
        ("fpext %a : f32 to f64", "f32", 1.5, 0.0, "f64", 1.5),
    ],
)
def test_runs_and_folds(op, type, a, b, result_type, expected):
    module = irtool.parse(f"""func.func @f() -> {result_type} {{
      %a = llvm.mlir.constant({a} : {type}) : {type}
      %b = llvm.mlir.constant({b} : {type}) : {type}
      %r = llvm.{op}
      return %r : {result_type}
    }}""")
    for _ in "before", "after":
        (result,) = irtool.evaluate(module)
        assert np.ma.is_masked(result) if expected is POISON else result.tolist() == expected
        irtool.run_passes(module, "canonicalize")
    names = {inner.name for inner in module.walk()[2:-1]}
    assert (names == {"llvm.mlir.constant"}) == (expected is not POISON)


def test_a_constant_has_the_type_of_its_result():
    module = irtool.parse("""func.func @f() -> (i64, f32) {
      %a = llvm.mlir.constant(100 : i8) : i64
      %b = llvm.add %a, %a : i64
      %c = llvm.mlir.constant(1065353216 : index) : i32
      %d = llvm.bitcast %c : i32 to f32
      return %b, %d : i64, f32
    }""")
    irtool.run_passes(module, "canonicalize")
    assert "llvm.mlir.constant(200 : i64) : i64" in irtool.to_text(module)
    assert irtool.evaluate(module) == [200, 1.0]


def test_a_branch_is_not_taken_for_a_return():
    text = """func.func @f(%x: i32, %is_reached: i1) -> i32 {
      llvm.cond_br %is_reached, ^double(%x : i32), ^never
    ^double(%y: i32):
      %z = llvm.add %y, %y : i32
      llvm.br ^end(%z : i32)
    ^end(%r: i32):
      return %r : i32
    ^never:
      llvm.unreachable
    }"""
    assert irtool.evaluate(text, np.int32(4), True) == [8]
    with pytest.raises(irtool.IRError, match="was reached"):
        irtool.evaluate(text, np.int32(4), False)
