"""The vector and index dialects: each account of what an op means is held against another."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
from support.generators.vectors import PrintedVectors, Vectors
from support.programs import find_program, run_mlir_opt
from support.random_programs import Outcome, assert_mlir_opt_accepts, check_programs, same_results

import irtool
from irtool.analysis.integers.ranges import Ranges
from irtool.driver.running import as_module, run
from irtool.ir.diagnostics import IRError
from irtool.ir.verifier import verify
from irtool.rewrite import Builder
from irtool.rewrite.decomposition import Decomposable, decompose
from irtool.syntax import print_op

LOWERING = """builtin.module(func.func(lower-vector-mask, lower-vector-multi-reduction,
    test-vector-scan-lowering), convert-vector-to-scf{full-unroll}, lower-affine, convert-scf-to-cf,
    convert-vector-to-llvm, convert-to-llvm, reconcile-unrealized-casts)"""


def printed_by_mlir_runner(text):
    runner = find_program("mlir-runner")
    libraries = sorted(Path(runner).resolve().parents[1].glob("lib/libmlir_c_runner_utils.so*"))
    if not libraries:
        pytest.skip("libmlir_c_runner_utils is not installed")
    lowered = run_mlir_opt(text, f"--pass-pipeline={''.join(LOWERING.split())}").stdout
    command = [runner, "--entry-point-result=void", f"--shared-libs={libraries[0]}"]
    done = subprocess.run(command, input=lowered, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_canonicalizing_keeps_the_results():
    def check(program):
        return same_results(program, "canonicalize{test-convergence},cse", trials=4)

    assert_mlir_opt_accepts(check_programs(Vectors, check, count=50, changed=0.9, checked=0.9))


def test_bufferizing_keeps_the_results():
    def check(program):
        outcome = same_results(program, "one-shot-bufferize{bufferize-function-boundaries}", 3)
        assert "tensor<" not in outcome.after
        return outcome

    assert_mlir_opt_accepts(check_programs(Vectors, check, count=20, changed=0.9, checked=0.9))


def test_each_op_does_what_its_decomposition_does():
    def check(program):
        module = as_module(program.text)
        for op in module.walk():
            if isinstance(op, Decomposable) and op.parent is not None:
                decompose(op, Builder(op))
        verify(module)
        left = {op.name for op in module.walk() if op.name.startswith("vector.")}
        assert left <= {"vector.from_elements", "vector.to_elements", "vector.bitcast"}
        before, after = (run(each, seed=program.seed) for each in (program.text, module))
        assert after.mismatch(before.arrays(), 0) is None
        return Outcome(print_op(module), True, True)

    check_programs(Vectors, check, count=40, changed=1, checked=1)


def test_programs_print_what_they_print_under_mlir_runner():
    functions, calls, expected = [], [], []

    def check(program):
        functions.append(program.text)
        calls.append(f'func.call @main{program.seed}() : () -> ()\nvector.print str "end\\n"')
        expected.append(run(program.text).printed)
        return Outcome(program.text, True, True)

    check_programs(PrintedVectors, check, count=25, changed=1, checked=1)
    text = "\n".join([*functions, "func.func @main() {", *calls, "return }"])
    found = printed_by_mlir_runner(text).split("end\n")
    for function, ours, theirs in zip(functions, expected, found[:-1], strict=True):
        assert ours == theirs, function


def test_index_ops_have_the_ranges_of_their_namesakes():
    module = as_module("""func.func @f(%x: i8) -> index {
      %wide = index.castu %x : i8 to index
      %three = index.constant 3
      %r = index.mul %wide, %three
      return %r : index
    }""")
    assert Ranges().of(module.walk()[-1].operands[0]).interval == (0, 765)


def printing(*lines):
    return "func.func @main() {\n" + "\n".join(lines) + "\nreturn }"


def shown(constant, type, name="%x"):
    return f"{name} = arith.constant {constant} : {type}\nvector.print {name} : {type}"


def test_numbers_are_spelled_as_mlir_runner_spells_them():
    constants = [
        ("dense<[0.1, -0.0, 1.0e20, 1234567.0, 0x7FC00000, 0xFFC00000]>", "vector<6xf32>"),
        ("dense<[[1.0e-5], [0xFFF0000000000000]]>", "vector<2x1xf64>"),
        ("dense<[true, false]>", "vector<2xi1>"),
        ("dense<[-3, 7]>", "vector<2xi4>"),
        ("dense<200>", "vector<2xui8>"),
        ("dense<2.5>", "vector<f32>"),
        ("-1", "index"),
        ("0.333", "f16"),
        ("0.333", "bf16"),
    ]
    lines = [shown(*pair, f"%x{number}") for number, pair in enumerate(constants)]
    marks = [f"vector.print punctuation <{mark}>" for mark in ("open", "comma", "close")]
    text = printing(
        *lines, *marks, 'vector.print str "a%d"', "vector.print %x6 : index punctuation <comma>"
    )
    assert run(text).printed == printed_by_mlir_runner(text)


def sum_of(numbers):
    return printing(
        f"%v = arith.constant dense<{numbers}> : vector<3xf32>",
        "%r = vector.reduction <add>, %v : vector<3xf32> into f32",
        "vector.print %r : f32",
    )


POISON = "%x = ub.poison : i32\nvector.print %x : i32"


@pytest.mark.parametrize(
    ("before", "after", "verdict", "detail"),
    [
        (shown(1, "i32"), shown(1, "i64"), "equal", ""),
        (shown(1, "i32"), 'vector.print str "1\\n"', "equal", ""),
        (shown(1, "i32"), shown(2, "i32"), "different", "line 1 of its output was 1, and is now 2"),
        (shown(-1, "i64"), shown(-1, "index"), "different", "is now 18446744073709551615"),
        (shown(1, "i32"), "", "different", "was '1\\n', and is now missing"),
        (shown("0.0", "f32"), shown("-0.0", "f32"), "different", "was 0, and is now -0"),
        (shown("0x7FC00000", "f32"), shown("0xFFC00000", "f32"), "equal", ""),
        (shown(1, "i32"), POISON, "different", "is now undef"),
        (POISON, shown(1, "i32"), "not checked", "only poison"),
    ],
)
def test_what_is_printed_is_compared(before, after, verdict, detail):
    (finding,) = irtool.compare(*(as_module(printing(each)) for each in (before, after))).findings
    assert (finding.verdict, detail in finding.detail) == (verdict, True), finding


def test_a_printed_sum_may_round_in_any_order_but_not_stray():
    def verdict(numbers):
        versions = sum_of([1000.0, 0.01, -1000.0]), sum_of(numbers)
        return irtool.compare(*map(as_module, versions)).findings[0].verdict

    assert verdict([1000.0, -1000.0, 0.01]) == "equal"
    assert verdict([1000.0, -1000.0, 0.5]) == "different"


def test_a_memref_of_vectors_is_an_array_with_their_dimensions_last():
    text = """func.func @f(%a: memref<?xvector<2xi32>>, %b: memref<2xi32>, %pad: vector<2xi32>)
        -> vector<3x2xi32> {
      %c0 = index.constant 0
      %c1 = index.constant 1
      %cast = vector.type_cast %b : memref<2xi32> to memref<vector<2xi32>>
      %row = memref.load %cast[] : memref<vector<2xi32>>
      %rest = memref.subview %a[1][2][1]
        : memref<?xvector<2xi32>> to memref<2xvector<2xi32>, strided<[1], offset: 1>>
      vector.store %row, %rest[%c1]
        : memref<2xvector<2xi32>, strided<[1], offset: 1>>, vector<2xi32>
      %r = vector.transfer_read %a[%c1], %pad : memref<?xvector<2xi32>>, vector<3x2xi32>
      return %r : vector<3x2xi32>
    }"""
    done = run(text, [np.arange(6).reshape(3, 2), np.array([8, 9]), np.array([-1, -2])])
    assert done.results[0].array.tolist() == [[2, 3], [8, 9], [-1, -2]]
    assert done.memory[0].array.tolist() == [[0, 1], [2, 3], [8, 9]]


@pytest.mark.parametrize(
    ("op", "message"),
    [
        ("vector.vscale", "the length of a scalable vector is not known"),
        ("vector.step : vector<[4]xindex>", "whose size is not known"),
        ("vector.load %m[%i] : memref<4xi32>, vector<2xi32>", "out of bounds: index 4"),
        (
            "vector.transfer_read %m[%i], %p {in_bounds = [true]} : memref<4xi32>, vector<2xi32>",
            "out of bounds: index 4",
        ),
    ],
)
def test_an_op_that_cannot_run_says_why(op, message):
    start = "%m = memref.alloca() : memref<4xi32>", "%i = index.constant 3", shown(7, "i32", "%p")
    with pytest.raises(IRError, match=message) as caught:
        run(printing(*start, f"%r = {op}"))
    assert caught.value.printed == "7\n"
