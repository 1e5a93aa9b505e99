"""A plugin's loops and functions get the general passes from their interfaces alone."""

import subprocess
import sys

import pytest

PLUGIN = """
from irtool.dialects.function_syntax import Function
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.fields import Attr, Body, Operand, Operands, Results
from irtool.ir.interfaces import (
    CallLike, CounterBounds, CountingLoop, InlinableFunction, ReturnLike
)
from irtool.ir.kinds import SYMBOL_REF
from irtool.ir.traits import Pure, RecursiveEffects, Terminator
from irtool.ir.types import INDEX
from irtool.analysis.integers.ranges import Ranges
from irtool.rewrite import Pass

class Repeat(CountingLoop, RecursiveEffects, name="my.repeat"):
    times = Operand(INDEX)
    starts = Operands(ANY_TYPE)
    ends = Results(ANY_TYPE)
    body = Body("one", terminator="my.next")

    @property
    def bounds(self):
        return [CounterBounds(0, self.times, 1)]

class Next(Terminator, ReturnLike, Pure, name="my.next"):
    values = Operands(ANY_TYPE)

class Procedure(Function, InlinableFunction, name="my.procedure"):
    pass

class Invoke(CallLike, name="my.invoke"):
    target = Attr(SYMBOL_REF)
    inputs = Operands(ANY_TYPE)
    outputs = Results(ANY_TYPE)

    @property
    def callee_name(self):
        return self.target

class Counters(Pass, name="counters"):
    def run(self, root, remarks):
        for op in root.walk():
            if isinstance(op, Repeat):
                print("counter", *Ranges().of(op.induction_vars[0]).interval)
"""
LOOP = """func.func @f(%x: i32, %y: i32) -> (i32, i32) {
  %n = arith.constant TIMES : index
  %r:3 = "my.repeat"(%n, %x, %y, %x) ({
  ^body(%i: index, %sum: i32, %same: i32, %unused: i32):
    %square = arith.muli %x, %x : i32
    %step = arith.xori %square, %same : i32
    %more = arith.addi %sum, %step : i32
    %less = arith.subi %unused, %y : i32
    "my.next"(%more, %same, %less) : (i32, i32, i32) -> ()
  }) : (index, i32, i32, i32) -> (i32, i32, i32)
  return %r#0, %r#1 : i32, i32
}"""


@pytest.fixture
def run(tmp_path):
    (tmp_path / "mine.py").write_text(PLUGIN)

    def run(text, *flags):
        command = [sys.executable, "-m", "irtool", f"--load-pass-plugin={tmp_path / 'mine.py'}"]
        done = subprocess.run([*command, *flags], input=text, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def test_a_loop_gets_counter_ranges_code_motion_and_clean_ups(run):
    passes = "--counters", "--canonicalize", "--loop-invariant-code-motion"
    text = run(LOOP.replace("TIMES", "8"), *passes)
    assert "counter 0 7" in text
    before, inside = text.split("my.repeat")
    assert "arith.muli" in before and "arith.xori" in before and "arith.addi" in inside
    assert "arith.subi" not in text and ": (index, i32) -> i32" in inside


@pytest.mark.parametrize("times", [0, 1])
def test_a_loop_that_does_not_repeat_goes(run, times):
    text = run(LOOP.replace("TIMES", str(times)), "--canonicalize")
    assert "my.repeat" not in text and text.count("arith.addi") == times


def test_a_function_is_inlined(run):
    text = """my.procedure private @square(%x: i32) -> i32 {
          %y = arith.muli %x, %x : i32
          "my.next"(%y) : (i32) -> () }
        func.func @f(%x: i32) -> i32 {
          %y = "my.invoke"(%x) <{target = @square}> : (i32) -> i32
          return %y : i32 }"""
    inlined = run(text, "--inline")
    assert "my." not in inlined and "arith.muli" in inlined
