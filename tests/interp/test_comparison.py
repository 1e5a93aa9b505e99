"""What counts as equal, as different, and as not checked."""

import pytest
from support.equivalence import assert_equivalent, check_passes
from support.generators.numerics import NumericProgram
from support.programs import ROOT
from support.random_programs import Outcome, check_programs

from irtool.dialects import arith
from irtool.driver.comparing import compare
from irtool.driver.running import as_module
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
    "new reassoc": (LEFT.replace("F", ""), RIGHT.replace("F", FAST), "different"),
    "new nsz": (X, ZERO + "%r = arith.addf %x, %k fastmath<nsz> : $", "different"),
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
    "only poison": ("%r = ub.poison : $", X, "not checked"),
    "refined poison": (
        "%p = ub.poison : $ %c = arith.cmpf olt, %x, %y : $ %r = arith.select %c, %x, %p : $",
        X,
        "equal",
    ),
    "new poison": (X, "%r = ub.poison : $", "different"),
    "the same calls": (
        LOG + "%r = arith.addf %a, %y : $",
        LOG + "%r = arith.addf %y, %a : $",
        "equal",
    ),
    "a lost call": (LOG + X, X, "different"),
    "another argument": (LOG + X, LOG.replace("%x", "%y") + X, "different"),
    "an unknown op": ('%r = "other.op"() : () -> $', X, "not checked"),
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
    assert assert_equivalent(MATMUL, loops, trials=5).equal[0].detail.count("largest error") == 1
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


def test_lowering_to_loops_raises_no_alarm(mlir_opt):
    def check(program):
        after = mlir_opt(program.text, BUFFERIZE, "--convert-linalg-to-loops", "--cse").stdout
        return Outcome(after, "scf.for" in after, bool(assert_equivalent(program.text, after)))

    check_programs(NumericProgram, check, count=3, changed=1, checked=1)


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
    findings = check_passes(as_module(CALLEE), Pipeline([step]), CheckOptions()).findings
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


def edit(text, old, new):
    assert old in text
    return compare(text, text.replace(old, new)).findings[-1]


LOOPS = """func.func @f(%m: memref<4xi32>, %x: i32, %n: index) {
  %c0 = arith.constant 0 : index %c1 = arith.constant 1 : index
  %trips = arith.constant TRIPS : index %at = arith.constant AT : index
  scf.for %i = %c0 to %n step %c1 { scf.for %j = %c0 to %trips step %c1 {
    %v = arith.addi %x, %x : i32
    memref.store %v, %m[%at] : memref<4xi32> } }
  return }"""


@pytest.mark.parametrize(
    ("trips", "at", "verdict"),
    [("2", "0", "different"), ("100000000", "0", "different"), ("2", "4", "not checked")],
)
def test_inputs_that_skip_a_loop_do_not_vouch_for_it(trips, at, verdict):
    text = LOOPS.replace("TRIPS", trips).replace("AT", at)
    assert edit(text, "addi", "muli").verdict == verdict


def test_empty_tensors_alone_show_nothing():
    text = """func.func @f(%t: tensor<?xi32>) -> tensor<?xi32> {
      %c0 = arith.constant 0 : index %n = tensor.dim %t, %c0 : tensor<?xi32>
      %s = tensor.extract_slice %t[%n] [%n] [1] : tensor<?xi32> to tensor<?xi32>
      %r = arith.addi %s, %s : tensor<?xi32>
      return %r : tensor<?xi32> }"""
    assert edit(text, "addi", "muli").detail.startswith("only inputs with empty results counted")


def test_a_version_that_takes_fewer_sizes_is_not_equal():
    text = "func.func @f(%t: tensor<?xi32>) -> tensor<?xi32> { return %t : tensor<?xi32> }"
    assert edit(text, "?", "4").detail.endswith("now takes only tensor<4xi32>")
    assert compare(text.replace("?", "4"), text).equal


def test_a_verdict_says_what_it_rests_on():
    assert "only poison" in finding(*PAIRS["only poison"][:2]).detail
    assert "not bit for bit" in finding(*PAIRS["reassoc"][:2]).detail


@pytest.mark.parametrize(
    ("visibility", "writer", "verdict"),
    [
        ("", "", "different"),
        ('"private"', "affine.store %x, %g[] : memref<i32>", "different"),
        ('"private"', "", "equal"),
    ],
)
def test_a_global_need_not_hold_its_initial_value(visibility, writer, verdict):
    get = "%g = memref.get_global @g : memref<i32>"
    text = f"""memref.global {visibility} @g : memref<i32> = dense<0>
    func.func @set(%x: i32) {{ {get} {writer} return }}
    func.func @get() -> i32 {{ {get} %r = memref.load %g[] : memref<i32> return %r : i32 }}"""
    assert edit(text, "memref.load %g[] : memref<i32>", "arith.constant 0 : i32").verdict == verdict


def test_rounding_does_not_hide_the_last_term_of_a_long_narrow_sum():
    template = """func.func @f(%a: tensor<1024xbf16>, %c: tensor<bf16>) -> tensor<bf16> {
      %s = tensor.extract_slice %a[0] [N] [1] : tensor<1024xbf16> to tensor<Nxbf16>
      %r = linalg.dot ins(%s, %s : tensor<Nxbf16>, tensor<Nxbf16>) outs(%c : tensor<bf16>)
          -> tensor<bf16>
      return %r : tensor<bf16> }"""
    assert compare(template.replace("N", "1024"), template.replace("N", "1023")).different


def test_what_mlir_leaves_loose_in_index_arithmetic_raises_no_alarm():
    apply = "%r = affine.apply affine_map<()[a, b, c] -> (SUM)>()[%x, %y, %z]"
    sums = (apply.replace("SUM", each) for each in ("(a - b) * c", "a * c - b * c"))
    options = {"inputs": {"in0": 1 << 62, "in1": 1 << 62, "in2": 4}}
    assert finding(*sums, "index", **options).verdict == "equal"
    split = "%r, %s = affine.delinearize_index %x into (BASIS) : index, index"
    free, bounded = split.replace("BASIS", "8"), split.replace("BASIS", "3, 8")
    assert finding(free, bounded, "index").verdict == "equal"
    assert finding(bounded, free, "index").verdict == "equal"


@pytest.mark.parametrize(
    "write",
    [
        "memref.store %x, %g[%c0] : memref<2xi32>",
        "affine.store %x, %g[0] : memref<2xi32>",
        "%old = memref.atomic_rmw addi %x, %g[%c0] : (i32, memref<2xi32>) -> i32",
        "%old = memref.generic_atomic_rmw %g[%c0] : memref<2xi32>"
        " { ^bb0(%y: i32): memref.atomic_yield %x : i32 }",
        "linalg.fill ins(%x : i32) outs(%g : memref<2xi32>)",
        "%v = memref.cast %g : memref<2xi32> to memref<?xi32>"
        " memref.store %x, %v[%c0] : memref<?xi32>",
    ],
)
def test_a_private_global_need_not_hold_its_first_value(write):
    template = f"""memref.global "private" @g : memref<2xi32> = dense<0>
    func.func @f(%x: i32) -> i32 {{
      %c0 = arith.constant 0 : index
      %g = memref.get_global @g : memref<2xi32>
      %r = READ
      {write}
      return %r : i32 }}"""
    reads = "memref.load %g[%c0] : memref<2xi32>", "arith.constant 0 : i32"
    assert compare(*(template.replace("READ", read) for read in reads)).different
