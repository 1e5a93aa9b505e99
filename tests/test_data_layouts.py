"""A module's data layout holds in the passes, in the interpreter and in what is exported."""

import re
import subprocess
from functools import partial

import numpy as np
import pytest
from support.command import run_irtool
from support.equivalence import assert_equivalent, checked_passes
from support.generators.loop_nests import Nest
from support.generators.scalars import Expressions
from support.programs import find_program, run_mlir_opt
from support.random_programs import check_programs, same_results

from irtool.driver.comparing import compare
from irtool.driver.running import run
from irtool.ir.diagnostics import IRError

MINUS_ONE = """func.func @main() -> i64 {
  %x = arith.constant -1 : i32
  %i = arith.index_castui %x : i32 to index
  %w = arith.index_cast %i : index to i64
  return %w : i64
}"""


def spec(entries):
    return f"dlti.dl_spec = #dlti.dl_spec<{entries}>"


def module(attrs, body=""):
    return f"module attributes {{{attrs}}} {{\n{body}\n}}\n"


def narrow(body, bits=32):
    return module(spec(f"index = {bits}"), body)


def constants(text, *flags):
    printed = run_irtool(text, *flags or ["--canonicalize"]).stdout
    return [int(number) for number in re.findall(r"arith.constant (-?\d+)", printed)]


@pytest.mark.parametrize(
    "text",
    [
        narrow(MINUS_ONE, "0x20 : ui8"),
        narrow(module(spec('"dlti.endianness" = "big"'), MINUS_ONE)),
        narrow(narrow(MINUS_ONE), 64),
        module(spec('"a,>" = [1, 2], #dlti.dl_entry<index, 32 : i32>'), MINUS_ONE),
        module("any.name = #dlti<dl_spec<#dlti<dl_entry<index, 32>>>>", MINUS_ONE),
        "!i = index\n#n = 32\n#e = #dlti.dl_entry<!i, #n>\n#s = #dlti.dl_spec<#e>\n"
        + module("dlti.dl_spec = #s", MINUS_ONE),
        f"#s = #dlti.dl_spec<index = 32>\ngpu.module @g attributes {{a.b = #s}} {{{MINUS_ONE}}}",
        f"!i = index\n#n = 32\ngpu.module @g attributes {{{spec('!i = #n')}}} {{{MINUS_ONE}}}",
        f"my.module attributes {{{spec('index = // 64>' + chr(10) + '32')}}} {{{MINUS_ONE}}}",
        f'"my.module"() <{{{spec("index = 32")}}}> ({{{MINUS_ONE}}}) : () -> ()',
    ],
    ids=lambda text: "",
)
def test_each_spelling_holds_in_folds_and_runs(text):
    assert constants(text) == constants(text, "--inline") == [-1]
    assert run(text).results[0].array == -1


def test_each_nested_module_has_its_own_width():
    text = module("", MINUS_ONE + narrow(MINUS_ONE + narrow(MINUS_ONE, 64)))
    assert constants(text) == constants(text, "--inline") == [2**32 - 1, -1, 2**32 - 1]
    checked_passes(text, "builtin.module(canonicalize)")


def test_a_nested_pipeline_sees_the_layout_around_it():
    pipeline = "--pass-pipeline=builtin.module(func.func(canonicalize))"
    assert constants(narrow(MINUS_ONE), pipeline) == [-1]


@pytest.mark.parametrize(
    "attrs",
    [spec("index = 128"), spec('index = "32"'), spec("index"), "dlti.dl_spec = #my.layout<32>"],
)
def test_a_width_that_cannot_be_read_is_not_guessed(attrs):
    text = module(attrs, MINUS_ONE)
    done = run_irtool(text, "--canonicalize", check=False)
    assert done.status == 3
    assert run_irtool(text, "--canonicalize", "--allow-unchecked").stdout == done.stdout
    assert "index_castui" in done.stdout
    assert "warning: 'canonicalize' skips" in done.stderr
    with pytest.raises(IRError, match="data layout"):
        run(text)


def test_a_call_across_widths_is_neither_inlined_nor_run():
    caller = "func.func @outer() -> i64 { %r = func.call @main() : () -> i64  return %r : i64 }"
    text = f"{MINUS_ONE}\nmy.module attributes {{{spec('index = 32')}}} {{\n{caller}\n}}"
    assert "call @main" in run_irtool(text, "--inline").stdout
    assert "call @main" not in run_irtool(text.replace("= 32", "= 64"), "--inline").stdout
    with pytest.raises(IRError, match="another width"):
        run(text, entry="outer")


def test_the_same_text_under_another_width_is_not_equal():
    assert compare(narrow(MINUS_ONE), MINUS_ONE).not_checked


def test_inputs_have_the_width():
    body = """func.func @main(%i: index) -> i1 {
      %c = arith.constant 32767 : index
      %r = arith.cmpi slt, %i, %c : index
      return %r : i1
    }"""
    assert_equivalent(narrow(body, 16), narrow(body.replace("slt", "ne"), 16), trials=64)
    assert compare(narrow(body, 16), narrow(body.replace("slt", "sle"), 16)).different
    with pytest.raises(IRError, match="does not fit"):
        run(narrow(body), [np.int64(2**32)])


def test_results_print_and_match_as_signed_numbers():
    body = """func.func @main() -> tensor<2xindex> {
      %c = arith.constant dense<[2147483647, 4294967296]> : tensor<2xindex>
      %r = arith.addi %c, %c : tensor<2xindex>
      return %r : tensor<2xindex>
    }"""
    assert "dense<[-2, 0]>" in run_irtool(narrow(body), "--canonicalize").stdout
    done = run(narrow(body))
    assert "[-2, 0]" in str(done.results[0])
    assert done.mismatch({"out0": np.array([-2, 0])}, 0) is None


@pytest.mark.parametrize(("bits", "result"), [(32, 0), (64, 1)])
def test_trip_counts(bits, result):
    body = """func.func @main() -> index {
      %zero = arith.constant 0 : index
      %one = arith.constant 1 : index
      %big = arith.constant 4294967295 : index
      %r = scf.for %i = %zero to %big step %one iter_args(%x = %zero) -> index {
        scf.yield %one : index
      }
      return %r : index
    }"""
    assert constants(narrow(body, bits)) == [result]


@pytest.mark.parametrize(("bits", "moves"), [(32, False), (64, True)])
def test_a_divisor_that_wraps_to_zero_stays_in_its_loop(bits, moves):
    body = """func.func @main(%n: index, %m: memref<index>) {
      %big = arith.constant 4294967296 : index
      affine.for %i = 0 to %n {
        %q = arith.divui %n, %big : index
        memref.store %q, %m[] : memref<index>
      }
      return
    }"""
    printed = run_irtool(narrow(body, bits), "--loop-invariant-code-motion").stdout
    assert (printed.index("divui") < printed.index("affine.for")) == moves


@pytest.mark.parametrize(("bits", "crops"), [(32, True), (64, False)])
def test_an_amount_that_may_be_negative_at_this_width_may_crop(bits, crops):
    body = """func.func @main(%t: tensor<4xf32>, %x: i32) -> tensor<?xf32> {
      %zero = arith.constant 0.0 : f32
      %n = arith.index_castui %x : i32 to index
      %a = tensor.pad %t low[%n] high[0] {
      ^bb0(%i: index):
        tensor.yield %zero : f32
      } : tensor<4xf32> to tensor<?xf32>
      %b = tensor.pad %a low[1] high[0] {
      ^bb0(%i: index):
        tensor.yield %zero : f32
      } : tensor<?xf32> to tensor<?xf32>
      return %b : tensor<?xf32>
    }"""
    assert ("extract_slice" in run_irtool(narrow(body, bits), "--merge-pads").stdout) == crops


def test_a_pass_that_needs_a_module_says_why_it_got_a_function():
    flag = "--one-shot-bufferize=bufferize-function-boundaries"
    done = run_irtool(MINUS_ONE + narrow(MINUS_ONE), flag, check=False)
    assert done.status == 1
    assert "indices of several widths" in done.stderr


class NarrowExpressions(Expressions):
    def literal(self, type, literal=None):
        if type == "index" and literal is None:
            literal = self.random.choice([0, 1, -1, 3, 31, 2**31, 2**31 - 1, 2**32 - 1, 2**32 + 2])
        return super().literal(type, literal)


def expressions(seed):
    return NarrowExpressions(seed, types=["i1", "i16", "i32", "i64", "index"], lanes=seed % 2 * 3)


@pytest.mark.parametrize("generator", [expressions, Nest])
def test_random_folds_agree_with_the_interpreter(generator):
    def narrowed(seed):
        program = generator(seed)
        program.text = narrow(program.text, (32, 32, 16)[seed % 3])
        return program

    check = partial(same_results, passes="canonicalize")
    check_programs(narrowed, check, count=12, changed=0.9, checked=0.8)


def test_random_folds_and_runs_agree_with_llvm():
    random, lines = np.random.default_rng(0), ["%sum0 = arith.constant 0 : i64"]
    names = ["addi", "muli", "divui", "divsi", "remui", "maxui", "minsi", "xori"]
    for n in range(48):
        a, b = random.integers(2, 2**32 - 1, 2)
        lines += [
            f"%a{n} = arith.constant {a} : i64  %b{n} = arith.constant {b} : i64",
            f"%i{n} = arith.index_cast %a{n} : i64 to index",
            f"%j{n} = arith.index_castui %b{n} : i64 to index",
            f"%k{n} = arith.{names[n % 8]} %i{n}, %j{n} : index",
            f"%w{n} = arith.index_cast{random.choice(['', 'ui'])} %k{n} : index to i64",
            f"%sum{n + 1} = arith.addi %sum{n}, %w{n} : i64",
        ]
    text = narrow("\n".join(["func.func @main() -> i64 {", *lines, "return %sum48 : i64 }"]))
    lowered = run_mlir_opt(text, "--convert-to-llvm=dynamic", "--reconcile-unrealized-casts").stdout
    command = [find_program("mlir-runner"), "--entry-point-result=i64"]
    lowered = re.sub("^module.*", "module {", lowered)
    done = subprocess.run(command, input=lowered, capture_output=True, text=True, check=True)
    assert [int(done.stdout)] == constants(text) == [run(text).results[0].array]


@pytest.mark.parametrize(
    "attrs",
    [
        spec('index = 32, f80 = dense<[32, 128]> : vector<2xi64>, "dlti.endianness" = "big"'),
        spec("!llvm.ptr<7> = dense<[64, 32, 64]> : vector<3xi64>, i8 = dense<8> : vector<2xi64>"),
        spec('"dlti.stack_alignment" = 128, "dlti.alloca_memory_space" = 5 : ui32'),
        spec('"dlti.mangling_mode" = "e", "dlti.legal_int_widths" = array<i32: 8, 16>'),
        spec('"dlti.global_memory_space" = 0 : ui32'),
        'llvm.data_layout = "E", llvm.target_triple = "mips", '
        + spec('"dlti.endianness" = "little"'),
    ],
)
def test_the_target_is_written_as_mlir_translate_does(attrs):
    command = [find_program("mlir-translate"), "--mlir-to-llvmir"]
    theirs = subprocess.run(
        command, input=module(attrs), capture_output=True, text=True, check=True
    )
    ours = run_irtool(module(attrs), "--emit=llvm").stdout
    assert re.findall("target .*", ours) == re.findall("target .*", theirs.stdout)


KERNEL = "tt.func public @k() { tt.return }"


@pytest.mark.parametrize(
    ("attrs", "flag", "words"),
    [
        (spec('"my.key" = 1'), "--emit=llvm", "LLVM cannot hold"),
        (spec("index"), "--emit=llvm", "cannot read"),
        (spec('"dlti.endianness" = "big"'), "--emit=spirv", "'E' in its data layout"),
        ('llvm.data_layout = "e-p:32:32"', "--emit=spirv", "'p:32:32' in its data layout"),
        ('llvm.target_triple = "spir"', "--emit=spirv", "not for 64-bit SPIR-V"),
        (spec("index = 32"), "--convert-triton-to-llvm", "index of 64 bits"),
        ('llvm.data_layout = "E"', "--convert-triton-to-llvm", "'E' in its data layout"),
    ],
)
def test_a_target_that_cannot_be_kept_is_refused(attrs, flag, words):
    done = run_irtool(module(attrs, KERNEL if "triton" in flag else ""), flag, check=False)
    assert done.status == 1
    assert words in done.stderr


def test_a_layout_that_spirv_keeps_is_taken():
    entries = "index = 64, i32 = dense<32> : vector<2xi64>, !llvm.ptr = dense<64> : vector<4xi64>"
    done = run_irtool(module(spec(entries), KERNEL), "--convert-triton-to-llvm", "--emit=llvm")
    assert 'target datalayout = "e-i64:64-' in done.stdout
