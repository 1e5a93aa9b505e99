"""Faults that need particular inputs are found, and code that no input reached is not "equal"."""

import re

import pytest

from irtool.driver.comparing import compare
from irtool.interp.options import CheckOptions


def versions(text):
    """`[[old|new]]` marks what differs."""
    return [re.sub(r"\[\[(.*?)\|(.*?)\]\]", rf"\{side}", text, flags=re.S) for side in (1, 2)]


def finding_for(text, **options):
    (finding,) = compare(*versions(text), CheckOptions(**options)).findings
    return finding


def constants(type, *numbers):
    return "\n".join(f"%c{number} = arith.constant {number} : {type}" for number in numbers)


def guarded(arguments, condition, change="[[addi|subi]]", numbers=()):
    """The change lies behind `%if`. The memref keeps the function from running in lanes."""
    return f"""func.func @f(%m: memref<i32>, %v: i32, {arguments}) {{
      {constants("i32", *numbers)}
      {condition}
      scf.if %if {{
        %r = arith.{change} %v, %v : i32
        memref.store %r, %m[] : memref<i32>
      }}
      return
    }}"""


def kernel(arguments, body):
    return f"""tt.func public @f(%out: !tt.ptr<i32>, {arguments}) {{
      {body}
      tt.store %out, %r : !tt.ptr<i32>
      tt.return
    }}"""


def matmul(type, depth, change):
    a, b, c = (f"tensor<{shape}x{type}>" for shape in (f"2x{depth}", f"{depth}x2", "2x2"))
    return f"""func.func @f(%a: {a}, %b: {b}, %c: {c}) -> {c} {{
      %zero = arith.constant 0.0 : {type}
      %i = arith.constant 1 : index
      %k = arith.constant 777 : index
      %lost = tensor.insert %zero into %a[%i, %k] : {a}
      %r = linalg.matmul ins({change}, %b : {a}, {b}) outs(%c : {c}) -> {c}
      return %r : {c}
    }}"""


def long_sum(start):
    return f"""func.func @f(%t: tensor<96xbf16>) -> bf16 {{
      {constants("index", 0, 1, 95, 96)}
      %zero = arith.constant 0.0 : bf16
      %r = scf.for %i = {start} to %c96 step %c1 iter_args(%s = %zero) -> bf16 {{
        %j = [[arith.addi %c0, %i|arith.subi %c95, %i]] : index
        %x = tensor.extract %t[%j] : tensor<96xbf16>
        %n = arith.addf %s, %x fastmath<reassoc> : bf16
        scf.yield %n : bf16
      }}
      return %r : bf16
    }}"""


HASHED = """%square = arith.muli %x, %x : i32
  %mixed = arith.xori %square, %x : i32
  %cube = arith.muli %mixed, %square : i32
  %if = arith.cmpi eq, %cube, %c123456789 : i32"""

DIFFERENT = {
    "a value behind arithmetic": guarded(
        "%x: i32",
        """%p = arith.muli %x, %c7 : i32
        %s = arith.addi %p, %c13 : i32
        %if = arith.cmpi eq, %s, %c1000003 : i32""",
        numbers=(7, 13, 1000003),
    ),
    "three conditions at once": guarded(
        "%x: i32, %y: i32, %z: i32",
        """%a = arith.cmpi sgt, %x, %c900000 : i32
        %s = arith.addi %x, %c77 : i32
        %b = arith.cmpi eq, %y, %s : i32
        %c = arith.cmpi eq, %z, %c4242 : i32
        %ab = arith.andi %a, %b : i1
        %if = arith.andi %ab, %c : i1""",
        numbers=(900000, 77, 4242),
    ),
    "a narrow window of floats": guarded(
        "%x: f32",
        """%low = arith.constant 1000.0 : f32
        %high = arith.constant 1000.1 : f32
        %y = arith.addf %x, %x : f32
        %a = arith.cmpf ogt, %y, %low : f32
        %b = arith.cmpf olt, %y, %high : f32
        %if = arith.andi %a, %b : i1""",
    ),
    "a value in memory": guarded(
        "%p: memref<i32>",
        """%x = memref.load %p[] : memref<i32>
        %s = arith.subi %x, %c5000 : i32
        %if = arith.cmpi eq, %s, %c70000 : i32""",
        numbers=(5000, 70000),
    ),
    "a boundary": guarded(
        "%x: i32",
        """%p = arith.addi %x, %c5000 : i32
        %if = arith.cmpi [[slt|sle]], %p, %c70000 : i32""",
        "addi",
        (5000, 70000),
    ),
    "a large size": guarded(
        "%t: tensor<?xi8>",
        """%zero = arith.constant 0 : index
        %n = tensor.dim %t, %zero : tensor<?xi8>
        %q = affine.apply affine_map<()[n] -> (n floordiv 20000)>()[%n]
        %if = arith.cmpi ugt, %q, %zero : index""",
    ),
    "a second trip over a tensor": f"""func.func @f(%t: tensor<?xi8>) -> i8 {{
      {constants("index", 0, 50000)}
      %zero = arith.constant 0 : i8
      %n = tensor.dim %t, %c0 : tensor<?xi8>
      %r = scf.for %i = %c0 to %n step %c50000 iter_args(%s = %zero) -> i8 {{
        %x = tensor.extract %t[%i] : tensor<?xi8>
        %sum = arith.addi %s, %x : i8
        scf.yield [[%sum|%x]] : i8
      }}
      return %r : i8
    }}""",
    "a high rank": f"""func.func @f(%t: tensor<*xi8>) -> index {{
      {constants("index", 4)}
      %rank = tensor.rank %t : tensor<*xi8>
      %r = arith.minui %rank, [[%rank|%c4]] : index
      return %r : index
    }}""",
    "an affine condition": """func.func @f(%m: memref<index>, %x: index, %y: index) {
      affine.if affine_set<()[x, y] : (x * 3 - 30003 == 0, y - x - 500 >= 0)>()[%x, %y] {
        memref.store [[%x|%y]], %m[] : memref<index>
      }
      return
    }""",
    "an assumption": kernel(
        "%n: i32, %k: i32",
        f"""{constants("i32", 3, 700000, 900000)}
        %s = arith.muli %n, %c3 : i32
        %a = arith.cmpi eq, %s, %c900000 : i32
        llvm.intr.assume %a : i1
        %b = arith.cmpi sgt, %k, %c700000 : i32
        llvm.intr.assume %b : i1
        %r = arith.[[addi|subi]] %n, %k : i32""",
    ),
    "a negative multiple": kernel(
        "%n: i32 {tt.divisibility = 16 : i32}",
        "%c = arith.constant 32 : i32\n%r = arith.[[divsi|floordivsi]] %n, %c : i32",
    ),
    "a large kernel scalar": kernel(
        "%n: i32",
        """%h = arith.trunci %n : i32 to i24
        %w = arith.extsi %h : i24 to i32
        %r = arith.maxsi [[%n, %n|%w, %w]] : i32""",
    ),
    "a late program": f"""tt.func public @f(%out: !tt.ptr<i32>) {{
      {constants("i32", 0, 100)}
      %id = tt.get_program_id y : i32
      %late = arith.cmpi eq, %id, %c100 : i32
      scf.if %late {{
        tt.store %out, [[%c0|%id]] : !tt.ptr<i32>
      }}
      tt.return
    }}""",
    "one byte of a kernel": kernel(
        "%x: i8",
        f"""{constants("i8", 1, 5, 71)}
        %p = arith.muli %x, %c5 : i8
        %s = arith.addi %p, %c71 : i8
        %m = arith.minui [[%s|%c1]], %c1 : i8
        %r = arith.extui %m : i8 to i32""",
    ),
    "one program": kernel(
        "%n: i32",
        f"""{constants("i32", 2)}
        %count = tt.get_num_programs x : i32
        %r = arith.maxsi %count, [[%count|%c2]] : i32""",
    ),
    "a tie in a tensor": """func.func @f(%x: tensor<2xf64>) -> tensor<2xf16> {
      %s = arith.truncf %x : tensor<2xf64> to tensor<2xf32>
      %r = arith.truncf [[%s : tensor<2xf32>|%x : tensor<2xf64>]] to tensor<2xf16>
      return %r : tensor<2xf16>
    }""",
    "an integer tie": """func.func @f(%x: i64) -> f32 {
      %d = arith.sitofp %x : i64 to f64
      %r = [[arith.sitofp %x : i64|arith.truncf %d : f64]] to f32
      return %r : f32
    }""",
    "just under a half": """func.func @f(%x: f32) -> f32 {
      %half = arith.constant 0.5 : f32
      %a = math.absf %x : f32
      %b = arith.minimumf %a, %half : f32
      %s = arith.addf %b, %half : f32
      %r = [[math.round %b|math.floor %s]] : f32
      return %r : f32
    }""",
    "one pair of bytes, beside a division by zero": f"""func.func @f(%x: i8, %y: i8) -> i8 {{
      %q = arith.divui %y, %x : i8
      %a = arith.extui %x : i8 to i32
      %b = arith.extui %y : i8 to i32
      {constants("i32", 256, 31, 40503)}
      %high = arith.muli %a, %c256 : i32
      %both = arith.ori %high, %b : i32
      %square = arith.muli %both, %both : i32
      %k = arith.muli %c40503, %c40503 : i32
      %d = arith.xori %square, %k : i32
      %zeros = math.ctlz %d : i32
      %byte = arith.trunci %zeros : i32 to i8
      %five = arith.constant 5 : i8
      %one = arith.shrui %byte, %five : i8
      %r = arith.[[addi|subi]] %q, %one : i8
      return %r : i8
    }}""",
    "edge values in three arguments": """func.func @f(%x: i64, %y: i64, %z: i64) -> i64 {
      %min = arith.constant -9223372036854775808 : i64
      %a = arith.xori %x, %min : i64
      %b = arith.addi %y, %z : i64
      %one = arith.constant 1 : i64
      %c = arith.xori %z, %one : i64
      %ab = arith.ori %a, %b : i64
      %all = arith.ori %ab, %c : i64
      %r = arith.minui [[%all|%one]], %one : i64
      return %r : i64
    }""",
    "one term of a bf16 matmul": matmul("bf16", 2048, "[[%a|%lost]]"),
}


@pytest.mark.parametrize("name", DIFFERENT)
def test_a_rare_fault_is_found_and_replays(name):
    finding = finding_for(DIFFERENT[name])
    assert finding.verdict == "different", finding
    assert finding_for(DIFFERENT[name], inputs=finding.inputs).verdict == "different"


def test_a_term_lost_from_a_loop_gets_no_tolerance():
    finding = finding_for(long_sum("[[%c0|%c1]]"), trials=1)
    assert finding.verdict == "different" and set(finding.inputs["in0"]) <= {0, 1, 2}


def test_a_changed_op_that_no_input_reached_is_named():
    finding = finding_for(guarded("%x: i32", HASHED, numbers=[123456789]), trials=8)
    assert finding.verdict == "not checked"
    assert re.search(r"reached the changed 'arith.addi' of the original .*:8:\d+\)", finding.detail)


def test_a_loop_that_never_repeated_is_named():
    text = f"""func.func @f(%x: i32, %m: memref<i32>) {{
      {constants("i32", 0, 1, 2, 123456789)}
      {HASHED}
      %n = arith.select %if, %c2, %c1 : i32
      scf.for %i = %c0 to %n step %c1 : i32 {{ memref.store [[%i|%c0]], %m[] : memref<i32> }}
      return
    }}"""
    finding = finding_for(text, trials=8)
    assert (
        finding.verdict == "not checked" and "second trip through the 'scf.for'" in finding.detail
    )


EQUAL = {
    "unreached code that did not change": guarded(
        "%x: i32", HASHED + "[[|\n%dead = arith.addi %x, %v : i32]]", "addi", [123456789]
    ),
    "a constant condition": guarded("%x: i32", "%if = arith.constant false"),
    "a condition that ranges decide": guarded(
        "%x: i32",
        "%low = arith.andi %x, %c7 : i32\n%if = arith.cmpi sgt, %low, %c7 : i32",
        numbers=[7],
    ),
    "a branch that only aborts": f"""func.func @f(%x: i32) -> i32 {{
      {constants("i32", 123456789)}
      {HASHED}
      cf.cond_br %if, ^bad, ^good
    ^bad:
      %false = arith.constant false
      cf.assert %false, "[[one|two]]"
      cf.br ^good
    ^good:
      return %x : i32
    }}""",
    "a branch back that is never taken": """func.func @f(%x: i1) {
      %false = arith.constant false
      cf.cond_br %x, [[^again, ^end|^end, ^again]]
    ^again:
      cf.cond_br %false, ^again, ^end
    ^end:
      return
    }""",
    "a loop over a remainder": f"""func.func @f(%x: index, %m: memref<index>) {{
      {constants("index", 0, 4)}
      %n = arith.remui %x, %c4 : index
      scf.for %i = %c0 to %n step %c4 {{ memref.store [[%i|%c0]], %m[] : memref<index> }}
      return
    }}""",
    "a promised multiple": kernel(
        "%n: i32 {tt.divisibility = 16 : i32}",
        "%c = arith.constant 16 : i32\n%r = arith.[[divsi|floordivsi]] %n, %c : i32",
    ),
    "an assumed sign": kernel(
        "%n: i32",
        f"""{constants("i32", 0, 2)}
        %a = arith.cmpi sge, %n, %c0 : i32
        llvm.intr.assume %a : i1
        %r = arith.[[divsi|divui]] %n, %c2 : i32""",
    ),
}


@pytest.mark.parametrize("name", EQUAL)
def test_what_cannot_run_or_was_promised_raises_no_doubt(name):
    finding = finding_for(EQUAL[name], trials=16)
    assert finding.verdict == "equal", finding


def test_a_small_function_gets_every_input():
    text = """func.func @f(%x: i8, %y: i8) -> i8 {
      %less = arith.cmpi ult, %x, %y : i8
      cf.cond_br %less, ^small, ^large
    ^small:
      %r = arith.[[remui|minui]] %x, %y : i8
      return %r : i8
    ^large:
      %q = arith.divui %x, %y : i8
      return %q : i8
    }"""
    assert finding_for(text).detail == "on every input"


def test_a_tolerance_comes_with_the_largest_error():
    finding = finding_for(long_sum("%c0"), trials=8)
    assert finding.verdict == "equal"
    assert 1e-3 < float(re.search(r"the largest error was ([\d.e-]+)", finding.detail)[1]) < 1
