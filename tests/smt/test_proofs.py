"""What is proved, and above all what is not. Testing is off, so it cannot cover for the prover."""

from functools import partial

import pytest
from support.work import calls_in

import irtool

M, T = "memref<8xi32>", "tensor<?xf32>"


def function(signature, body, results):
    types = signature.rpartition("->")[2].strip(" ()") if results else ""
    ending = f"return {results} : {types}" if results else "return"
    return f"func.func private @f(i32) -> i32\nfunc.func @main{signature} {{\n{body}\n{ending}\n}}"


def case(signature, body, right, wrong, results="%r"):
    """`right` and `wrong` each replace some text of `body`."""
    edits = [body.replace(*edit) for edit in (right, *wrong)]
    assert body not in edits
    return [function(signature, each, results) for each in (body, *edits)]


def reduction(step):
    return f"""%r = linalg.reduce ins(%t : {T}) outs(%s : tensor<f32>) dimensions = [0]
        (%x: f32, %sum: f32) {{ %y = {step} : f32
        linalg.yield %y : f32 }}"""


CASES = {
    "poison": case(
        "(%x: i32, %y: i32) -> i32",
        "%r = arith.addi %x, %y overflow<nsw> : i32",
        (" overflow<nsw>", ""),
        [("nsw", "nuw"), ("nsw", "nsw, nuw")],
    ),
    "undefined behaviour": case(
        "(%x: i32, %y: i32) -> i32",
        "%q = arith.divsi %x, %y : i32\n%r = arith.addi %x, %y : i32",
        ("divsi", "divui"),
        [("divsi %x, %y", "divsi %y, %x")],
    ),
    "a product that is divided again": case(
        "(%x: index, %y: index) -> index",
        "%p = arith.muli %x, %y overflow<nsw> : index\n%r = arith.divsi %p, %y : index",
        ("divsi %p, %y", "andi %x, %x"),
        [("divsi %p, %y", "andi %y, %y"), ("divsi", "divui")],
    ),
    "fastmath": case(
        "(%x: f32, %y: f32) -> f32",
        "%r = arith.addf %x, %y fastmath<contract> : f32",
        (" fastmath<contract>", ""),
        [("contract", flag) for flag in ("nsz", "reassoc", "nnan", "contract,ninf")],
    ),
    "the sign of a zero": case(
        "(%x: f32, %y: f32) -> f32",
        "%r = arith.maximumf %x, %y : f32",
        ("%x, %y", "%y, %x"),
        [("maximumf", "maxnumf")],
    ),
    "the bits of a NaN": case(
        "(%x: i32) -> i32",
        "%f = arith.bitcast %x : i32 to f32\n%r = arith.bitcast %f : f32 to i32",
        (
            "%f = arith.bitcast %x : i32 to f32\n%r = arith.bitcast %f : f32 to",
            "%r = arith.ori %x, %x :",
        ),
        [("bitcast %f", "fptosi %f")],
    ),
    "a reduction": case(
        f"(%t: {T}, %s: tensor<f32>) -> tensor<f32>",
        reduction("arith.addf %x, %sum"),
        ("addf %x, %sum", "addf %sum, %x"),
        [("addf %x, %sum", "addf %x, %x"), ("addf", "subf")],
    ),
    "a loop": case(
        f"(%m: {M}, %n: index, %k: i32) -> i32",
        f"""%0 = arith.constant 0 : index
        %1 = arith.constant 1 : index
        %9 = arith.constant 9 : index
        %r = scf.for %i = %0 to %n step %1 iter_args(%s = %k) -> i32 {{
          %j = arith.minsi %i, %n : index
          %x = memref.load %m[%0] : {M}
          %c = arith.index_cast %j : index to i32
          %y = arith.addi %x, %c : i32
          memref.store %y, %m[%1] : {M}
          %t = arith.xori %s, %y : i32
          scf.yield %t : i32 }}""",
        ("index_cast %j", "index_cast %i"),
        [("minsi %i, %n", "minsi %i, %9"), ("= %0 to", "= %1 to"), ("%y, %m[%1]", "%y, %m[%0]")],
    ),
    "a loop without a counter": case(
        "(%x: i32, %y: i32) -> i32",
        """%r = scf.while (%a = %x) : (i32) -> i32 {
          %c = arith.cmpi slt, %a, %y : i32
          scf.condition(%c) %a : i32 } do {
        ^bb0(%b: i32):
          %1 = arith.constant 1 : i32
          %d = arith.addi %b, %1 : i32
          scf.yield %d : i32 }""",
        ("slt, %a, %y", "sgt, %y, %a"),
        [("slt", "sle"), ("constant 1", "constant 2")],
    ),
    "arguments that overlap": case(
        f"(%a: {M}, %b: {M}, %i: index, %k: i32) -> i32",
        f"""%x = memref.load %a[%i] : {M}
        memref.store %k, %b[%i] : {M}
        %y = memref.load %a[%i] : {M}
        %z = memref.load %b[%i] : {M}
        %r = arith.addi %y, %z : i32""",
        ("%y, %z", "%y, %k"),
        [("%y, %z", "%x, %z")],
    ),
    "a stride that may be zero": case(
        "(%a: memref<2xi32, strided<[?]>>, %k: i32) -> i32",
        """%x = affine.load %a[0] : memref<2xi32, strided<[?]>>
        affine.store %k, %a[1] : memref<2xi32, strided<[?]>>
        %y = affine.load %a[0] : memref<2xi32, strided<[?]>>
        %r = arith.addi %y, %k : i32""",
        ("%y, %k", "%k, %y"),
        [("%y, %k", "%x, %k")],
    ),
    "freed memory": case(
        "(%k: i32) -> i32",
        f"""%m = memref.alloc() : {M}
        affine.store %k, %m[1] : {M}
        %r = affine.load %m[1] : {M}
        memref.dealloc %m : {M}""",
        ("[1]", "[2]"),
        [
            ("load %m[1]", "load %m[2]"),
            ("memref.dealloc", "//"),
            ("affine.store", f"memref.dealloc %m : {M}\naffine.store"),
        ],
    ),
    "effects": case(
        "(%x: i32, %y: i32) -> i32",
        """%s = arith.addi %x, %y : i32
        vector.print %s : i32
        %r = call @f(%s) : (i32) -> i32
        vector.print %x : i32""",
        ("%x, %y", "%y, %x"),
        [("print %s", "print %y"), ("@f(%s)", "@f(%x)"), ("vector.print %x", "//")],
    ),
    "a race": case(
        f"(%m: {M}, %k: i32)",
        f"""%j = arith.addi %k, %k : i32
        affine.for %i = 0 to 7 {{
          %x = affine.load %m[%i] : {M}
          affine.store %x, %m[%i + 1] : {M} }}""",
        ("addi", "subi"),
        [("for %i = 0 to 7", "parallel (%i) = (0) to (7)")],
        results="",
    ),
    "a crop": case(
        f"(%t: {T}, %v: f32) -> {T}",
        f"""%p = tensor.pad %t low[1] high[2] {{ ^bb0(%i: index): tensor.yield %v : f32 }} : {T} to {T}
        %r = tensor.pad %p low[3] high[-1] {{ ^bb0(%i: index): tensor.yield %v : f32 }} : {T} to {T}""",  # noqa: E501
        ("%p low[3] high[-1]", "%t low[4] high[1]"),
        [("%p low[3] high[-1]", "%t low[3] high[2]")],
    ),
}


def finding(before, after, **options):
    options = {"trials": 0, "proof_budget": 300_000} | options
    return irtool.compare(before, after, entry="main", **options).findings[0]


@pytest.mark.parametrize("name", CASES)
def test_the_right_rewrite_is_proved_and_no_wrong_one(name):
    original, right, *wrong = CASES[name]
    assert str(finding(original, right)) == "@main: equal: proved for all inputs"
    for each in wrong:
        assert finding(original, each).verdict != "equal", each


@pytest.mark.parametrize("name", CASES)
def test_no_wrong_rewrite_is_proved_as_a_long_function(name, monkeypatch):
    monkeypatch.setattr("irtool.check.prove.proving._MANY_OPS", 0)
    original, _, *wrong = CASES[name]
    assert all(finding(original, each).verdict != "equal" for each in wrong)


def test_the_work_for_a_long_function_grows_linearly(monkeypatch):
    """Each layer joins its input to a product, and a slice drops the input again."""
    monkeypatch.setattr("irtool.check.prove.proving._MANY_OPS", 0)
    row, both = "tensor<32xf32>", "tensor<64xf32>"

    def layers(count, is_sliced):
        lines = [f"func.func @main(%x0: {row}, %w: tensor<32x32xf32>) -> {row} {{"]
        for n in range(count):
            lines += [
                f"%{'p' if is_sliced else 'x'}{n + 1} = linalg.matvec"
                f" ins(%w, %x{n} : tensor<32x32xf32>, {row}) outs(%x0 : {row}) -> {row}"
            ]
            lines += is_sliced * [
                f"%j{n} = tensor.concat dim(0) %p{n + 1}, %x{n} : ({row}, {row}) -> {both}",
                f"%x{n + 1} = tensor.extract_slice %j{n}[0] [32] [1] : {both} to {row}",
            ]
        return "\n".join([*lines, f"return %x{count} : {row} }}"])

    def work(count):
        versions = layers(count, True), layers(count, False)
        calls, found = calls_in(partial(finding, proof_budget=None), *versions)
        assert found.is_proved
        return calls

    work(1)  # Loads the prover.
    assert work(200) <= 12 * work(20)


def test_a_fault_after_many_trips_holds_only_up_to_a_bound():
    original, _, late, *_ = CASES["a loop"]
    assert (
        "no proof: it holds up to 4 trips"
        in finding(original, late, proof_budget=None, prove=True).detail
    )


def test_a_promise_that_nothing_overlaps_is_used():
    original, _, reused = CASES["arguments that overlap"]
    assert finding(original, reused, no_alias=True).is_proved


def test_an_original_that_is_never_defined_is_not_proved():
    body = "%0 = arith.constant 0 : i32\n%r = arith.divui %x, %0 : i32"
    versions = [function("(%x: i32) -> i32", body, result) for result in ("%r", "%x")]
    assert finding(*versions).detail.endswith("no input was found on which the original is defined")


def test_an_unknown_op_stands_in_the_way():
    versions = [text.replace("return", '"my.op"() : () -> ()\nreturn') for text in CASES["poison"]]
    assert finding(*versions[:2]).detail.endswith("no proof: 'my.op' is an unknown op")


def test_a_counterexample_replays():
    body = """%k = arith.constant 7 : index
        %n = tensor.dim %t, %i : tensor<?xf32>
        %m = arith.muli %n, %k : index
        %w = arith.constant 86415 : index
        %r = arith.cmpi eq, %m, %w : index"""
    versions = [body, "%r = arith.constant false"]
    found = finding(*[function(f"(%t: {T}, %i: index) -> i1", each, "%r") for each in versions])
    assert found.verdict == "different" and found.inputs["in0"].shape == (12345,)


def test_asking_for_a_proof_makes_testing_too_little():
    versions = CASES["poison"][:2]
    assert irtool.compare(*versions, proof_budget=0)
    assert not irtool.compare(*versions, proof_budget=0, prove=True)
    assert irtool.compare(*versions, prove=True).summary().endswith("; 1 proved")
