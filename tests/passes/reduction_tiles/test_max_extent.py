"""A `max-extent` that the program itself contradicts is an error."""

import pytest

KERNEL = """tt.func public @sum(%in: !tt.ptr<f32>, %out: !tt.ptr<f32>, %m: i32) {{
  %c0 = arith.constant 0 : i32
  %c4 = arith.constant 4 : i32
  %minus = arith.constant -1 : i32
  {n}
  %s = tt.make_range {{start = 0 : i32, end = 64 : i32}} : tensor<64xi32>
  %starts = tt.splat %in : !tt.ptr<f32> -> tensor<64x!tt.ptr<f32>>
  %from = tt.addptr %starts, %s : tensor<64x!tt.ptr<f32>>, tensor<64xi32>
  %limit = tt.splat %n : i32 -> tensor<64xi32>
  %live = arith.cmpi {predicate}, %s, %limit : tensor<64xi32>
  %x = tt.load %from, %live : tensor<64x!tt.ptr<f32>>
  %sum = "tt.reduce"(%x) <{{axis = 0 : i32}}> ({{
  ^bb0(%a: f32, %b: f32):
    %c = arith.addf %a, %b : f32
    tt.reduce.return %c : f32
  }}) : (tensor<64xf32>) -> f32
  tt.store %out, %sum : !tt.ptr<f32>
  tt.return
}}"""


def assuming(predicate):
    return f"""%n = arith.addi %m, %c0 : i32
      %holds = arith.cmpi {predicate}, %n, %c4 : i32
      llvm.intr.assume %holds : i1"""


def shrink(irtool, n, predicate, extent, **options):
    text = KERNEL.format(n=n, predicate=predicate)
    return irtool(text, f"--shrink-reduction-tiles=max-extent={extent}", **options)


@pytest.mark.parametrize(
    ("n", "predicate"),
    [
        ("%n = arith.maxsi %m, %c4 : i32", "slt"),
        ("%n = arith.constant 10 : i32", "slt"),
        ("%n = arith.muli %c4, %c4 : i32", "slt"),
        ("%n = arith.minsi %m, %minus : i32", "ult"),
        (assuming("sge"), "slt"),
        (assuming("eq"), "sle"),
        (assuming("uge"), "ult"),
    ],
)
def test_a_false_promise_is_an_error(irtool, n, predicate):
    assert "always above the max-extent of 3" in shrink(irtool, n, predicate, 3, check=False).stderr


@pytest.mark.parametrize(
    ("n", "extent"),
    [("%n = arith.maxsi %m, %c4 : i32", 4), (assuming("sge"), 4), (assuming("uge"), 3)],
)
def test_a_promise_that_may_hold_is_obeyed(irtool, n, extent):
    assert "tensor<4xf32>" in shrink(irtool, n, "slt", extent).stdout


def test_a_constant_tensor_is_used_as_it_is(irtool):
    text = KERNEL.format(n="", predicate="slt")
    text = text.replace("tt.splat %n : i32 ->", "arith.constant dense<10> :")
    assert "tensor<16xf32>" in irtool(text, "--shrink-reduction-tiles=max-extent=3").stdout
