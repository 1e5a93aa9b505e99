"""What counts as equal, as different, and as not checked."""

import pytest
from support.equivalence import assert_equivalent
from support.numeric_programs import NumericProgram
from support.programs import ROOT

from irtool.api.equivalence import check_passes, compare
from irtool.api.running import as_module
from irtool.dialects import arith
from irtool.interp.options import CheckOptions
from irtool.rewrite.manager import Pipeline
from irtool.rewrite.passes import Pass

BUFFERIZE = "--one-shot-bufferize=bufferize-function-boundaries"


def function(body, type="f32"):
    text = f"func.func @f(%x: $, %y: $, %z: $) -> $ {{ {body} \n return %r : $ }}"
    return "func.func private @log($) -> $\n".replace("$", type) + text.replace("$", type)


def finding(before, after, type="f32", **options):
    (only,) = compare(
        function(before, type), function(after, type), CheckOptions(**options)
    ).findings
    return only


X = "%t = arith.constant true %r = arith.select %t, %x, %x : $"
ZERO = "%k = arith.constant 0.0 : $ "
LEFT = "%s = arith.addf %x, %y F : $ %r = arith.addf %s, %z F : $"
RIGHT = "%s = arith.addf %y, %z F : $ %r = arith.addf %x, %s F : $"
FAST = "fastmath<reassoc>"
LOG = "%a = call @log(%x) : ($) -> $ "
PAIRS = {
    "the sign of zero": (ZERO + "%r = arith.addf %x, %k : $", X, "different"),
    "nsz": (ZERO + "%r = arith.addf %x, %k fastmath<nsz> : $", X, "equal"),
    "NaN": ("%r = arith.subf %x, %x : $", "%r = arith.constant 0.0 : $", "different"),
    "nnan": ("%r = arith.subf %x, %x fastmath<nnan> : $", "%r = arith.constant 0.0 : $", "equal"),
    "any NaN": (
        "%r = arith.constant 0x7FC00000 : $",
        "%r = arith.constant 0xFFC00001 : $",
        "equal",
    ),
    "association": (LEFT.replace("F", ""), RIGHT.replace("F", ""), "different"),
    "reassoc": (LEFT.replace("F", FAST), RIGHT.replace("F", FAST), "equal"),
    "reassoc is no licence": (LEFT.replace("F", FAST), "%r = arith.addf %x, %y : $", "different"),
    "an ulp of exp": (
        "%k = arith.constant 1.0 : $ %r = math.exp %k : $",
        "%r = arith.constant 2.7182820 : $",
        "equal",
    ),
    "more than an ulp": (
        "%k = arith.constant 1.0 : $ %r = math.exp %k : $",
        "%r = arith.constant 2.7183 : $",
        "different",
    ),
    "an ulp beside an unrelated exp": (
        "%e = math.exp %x : $ %r = arith.constant 2.7182817 : $",
        "%r = arith.constant 2.7182820 : $",
        "different",
    ),
    "refined poison": ("%r = ub.poison : $", X, "equal"),
    "new poison": (X, "%r = ub.poison : $", "different"),
    "the same calls": (
        LOG + "%r = arith.addf %a, %y : $",
        LOG + "%r = arith.addf %y, %a : $",
        "equal",
    ),
    "a lost call": (LOG + X, X, "different"),
    "another argument": (LOG + X, LOG.replace("%x", "%y") + X, "different"),
    "an unknown op": ('%r = "other.op"() : () -> $',) * 2 + ("not checked",),
}


@pytest.mark.parametrize("name", PAIRS)
def test_floats(name):
    before, after, verdict = PAIRS[name]
    assert finding(before, after).verdict == verdict


def test_inputs_on_which_the_original_is_undefined_do_not_count():
    divides = "%q = arith.divsi %x, %y : $ " + X
    assert finding(divides, X, "i32").verdict == "equal"
    assert "now 'arith.divsi' op" in finding(X, divides, "i32").detail
    never = finding("%k = arith.constant 0 : $ %r = arith.divsi %x, %k : $", X, "i32")
    assert never.verdict == "not checked" and "no input counted" in never.detail


def test_indices_are_negative_too():
    floors = "%r = affine.apply affine_map<()[s] -> (s floordiv 4)>()[%x]"
    cuts = "%k = arith.constant 4 : $ %r = arith.divsi %x, %k : $"
    assert finding(floors, cuts, "index").inputs["in0"] < 0


def test_the_programs_own_constants_are_tried():
    template = """%k = arith.constant 123456 : $ %c = arith.cmpi P, %x, %k : $
    %r = arith.select %c, %y, %z : $"""
    assert (
        finding(*[template.replace("P", p) for p in ("slt", "sle")], "i32").verdict == "different"
    )


def test_a_tolerance_may_be_asked_for():
    before, after = (f"%r = arith.constant {number} : $" for number in (1.0, 1.001))
    assert finding(before, after, tolerance=1e-3).verdict == "equal"
    assert finding(before, after, tolerance=1e-4).verdict == "different"


MATMUL = """func.func @f(%a: tensor<?x?xf32>, %b: tensor<19x?xf32>, %c: tensor<7x?xf32>)
    -> tensor<7x?xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<?x?xf32>, tensor<19x?xf32>) outs(%c : tensor<7x?xf32>)
      -> tensor<7x?xf32>
  return %r : tensor<7x?xf32> }"""


def test_sizes_are_found_and_a_reduction_may_take_any_order(mlir_opt):
    flags = BUFFERIZE, "--drop-equivalent-buffer-results", "--convert-linalg-to-loops"
    loops = mlir_opt(MATMUL, *flags).stdout
    assert assert_equivalent(MATMUL, loops, trials=5).equal[0].detail == "on 5 inputs"
    wrong = compare(MATMUL, loops.replace("arith.addf", "arith.subf"))
    assert wrong.different[0].detail.startswith("result 0 at [0, 0] was")


def test_written_memory_is_compared():
    text = """memref.global @g : memref<i32> = dense<0>
    func.func @f(%m: memref<2xi32, strided<[?], offset: ?>>, %x: i32, %y: i32) {
      affine.store %x, %m[1] : memref<2xi32, strided<[?], offset: ?>>
      %g = memref.get_global @g : memref<i32>
      memref.store %y, %g[] : memref<i32>
      return }"""
    for old, new, what in (
        ("store %x", "store %y", "argument 0 at [1]"),
        ("store %y", "store %x", "@g"),
    ):
        assert what in compare(text, text.replace(old, new)).different[0].detail


@pytest.mark.parametrize(
    ("case", "flag"),
    [
        ("pad-crop-then-regrow", "--canonicalize"),
        ("index-cast-through-narrow-type", "--canonicalize"),
        ("bufferize-generate-body-repeats", BUFFERIZE),
    ],
)
def test_mlir_opts_miscompiles_show(mlir_opt, case, flag):
    text = (ROOT / "tests/cases" / f"{case}.mlir").read_text()
    assert len(compare(text, mlir_opt(text, flag).stdout).different) == 2


@pytest.mark.parametrize("seed", range(3))
def test_lowering_to_loops_raises_no_alarm(mlir_opt, seed):
    text = NumericProgram(seed).text
    assert_equivalent(text, mlir_opt(text, BUFFERIZE, "--convert-linalg-to-loops", "--cse").stdout)


class SwapOperands(Pass):
    name = "swap-operands"

    def run(self, root, remarks):
        for op in root.walk():
            if isinstance(op, arith.SubI):
                op.set_operands(op.operands[::-1])


CALLEE = """func.func private @inner(%f: () -> (), %x: i32, %y: i32) -> i32 {
  %r = arith.subi %x, %y : i32
  return %r : i32 }
func.func @idle() { return }
func.func @outer(%x: i32, %y: i32) -> i32 {
  %f = func.constant @idle : () -> ()
  %r = call @inner(%f, %x, %y) : (() -> (), i32, i32) -> i32
  return %r : i32 }"""


@pytest.mark.parametrize("step", [SwapOperands(), Pipeline([SwapOperands()], "func.func")])
def test_callers_stand_in_for_a_callee_that_cannot_be_compared(step):
    findings = check_passes(as_module(CALLEE), Pipeline([step])).findings
    assert [(each.function, each.verdict, each.step) for each in findings] == [
        ("@inner", "not checked", "swap-operands"),
        ("@outer", "different", "swap-operands"),
    ]


def test_a_product_that_overflows_in_one_order_only_is_open():
    text = """func.func @f(%t: tensor<4xf16>, %one: tensor<f16>) -> tensor<f16> {
      %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (ORDER)>,
            affine_map<(i) -> ()>], iterator_types = ["reduction"]}
          ins(%t, %t : tensor<4xf16>, tensor<4xf16>) outs(%one : tensor<f16>) {
      ^bb0(%unused: f16, %x: f16, %total: f16):
        %p = arith.mulf %total, %x : f16
        linalg.yield %p : f16 } -> tensor<f16>
      return %r : tensor<f16> }"""
    options = CheckOptions(inputs={"in0": [0.0, 100.0, 100.0, 100.0], "in1": 1.0})
    assert compare(text.replace("ORDER", "i"), text.replace("ORDER", "3 - i"), options).equal
