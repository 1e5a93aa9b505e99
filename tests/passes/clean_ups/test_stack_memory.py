"""Stack memory must not pile up where it was freed before."""

import pytest
from support.command import run_irtool
from support.llvm import run_with_llvm

from irtool.ir.core import Operation
from irtool.ir.effects import is_opaque

SCRATCH = {
    "memref": """%m = memref.alloca() : memref<4096xi32>
        %at = arith.constant 5 : index
        memref.store %x, %m[%at] : memref<4096xi32>
        %y = memref.load %m[%at] : memref<4096xi32>""",
    "llvm": """%size = arith.constant 4096 : i64
        %p = llvm.alloca %size x i32 : (i64) -> !llvm.ptr
        llvm.store volatile %x, %p : i32, !llvm.ptr
        %y = llvm.load volatile %p : !llvm.ptr -> i32""",
}
STEP = """%done = arith.cmpi eq, %n, %zero : i32
    %r = scf.if %done -> i32 { scf.yield %zero : i32 } else {
      %less = arith.subi %n, %x : i32
      AGAIN
      scf.yield %rest : i32
    }"""
CONSTANTS = "%zero = arith.constant 0 : i32  %x = arith.constant 1 : i32"
CALL = "%v = func.call @same(%x) : (i32) -> i32"
DIRECT = "%rest = func.call @count(%less) : (i32) -> i32"
INDIRECT = "%rest = func.call_indirect %f(%less) : (i32) -> i32"
SUM = "%sum = arith.addi %v, %r : i32  return %sum : i32"
# Each repeats its work about 10,000 times.
REPEATS = {
    "loop": f"""%sum = scf.for %i = %zero to %n step %x iter_args(%r = %x) -> i32 : i32 {{
          WORK  {SUM.replace("return", "scf.yield").replace("%sum", "%next")} }}
        return %sum : i32""",
    "blocks": """cf.br ^again(%x : i32)
        ^again(%r: i32):
          WORK
          %sum = arith.addi %v, %r : i32
          %more = arith.cmpi sle, %sum, %n : i32
          cf.cond_br %more, ^again(%sum : i32), ^end
        ^end:
          return %sum : i32""",
    "direct": f"WORK {STEP.replace('AGAIN', DIRECT)} {SUM}",
    "mutual": f"WORK %r = func.call @step(%n) : (i32) -> i32 {SUM}",
    "mutual, work last": """%r = func.call @step(%n) : (i32) -> i32
        %x1 = arith.addi %r, %x : i32  LAST  return %v : i32""",
    "indirect": f"""WORK %f = func.call @pointer() : () -> ((i32) -> i32)
        {STEP.replace("AGAIN", INDIRECT)} {SUM}""",
}


def program(dialect, repeat, work):
    body = REPEATS[repeat].replace("WORK", work).replace("LAST", work.replace("%x", "%x1"))
    return f"""func.func private @same(%x: i32) -> i32 {{ {SCRATCH[dialect]}
          return %y : i32 }}
        func.func private @pointer() -> ((i32) -> i32) attributes {{no_inline}} {{
          %f = func.constant @count : (i32) -> i32
          return %f : (i32) -> i32 }}
        func.func private @step(%n: i32) -> i32 {{
          {CONSTANTS} {STEP.replace("AGAIN", DIRECT)}
          return %r : i32 }}
        func.func private @count(%n: i32) -> i32 attributes {{no_inline}} {{
          {CONSTANTS} {body} }}
        func.func @main() -> i32 {{
          %n = arith.constant 10000 : i32
          %r = call @count(%n) : (i32) -> i32
          return %r : i32 }}"""


def scoped(dialect):
    return f"""%v = memref.alloca_scope -> i32 {{ {SCRATCH[dialect]}
        memref.alloca_scope.return %y : i32 }}"""


@pytest.mark.parametrize("repeat", REPEATS)
@pytest.mark.parametrize("dialect", SCRATCH)
def test_stack_memory_that_repeats_is_still_freed(dialect, repeat):
    inlined = run_irtool(program(dialect, repeat, CALL), "--inline").stdout
    is_loop = repeat in ("loop", "blocks")
    assert ("memref.alloca_scope" in inlined, "call @same" not in inlined) == (is_loop, is_loop)
    kept = run_irtool(program(dialect, repeat, scoped(dialect)), "--canonicalize").stdout
    assert kept.count("memref.alloca_scope ") == 1


@pytest.mark.parametrize("repeat", ["loop", "direct", "indirect"])
def test_the_inlined_program_runs_under_llvm(repeat):
    inlined = run_irtool(program("llvm", repeat, CALL), "--inline").stdout
    assert run_with_llvm(inlined) == [10001]


@pytest.mark.parametrize(
    ("other", "calls"),
    [
        ("", 0),
        ("func.call @leaf() : () -> ()", 0),
        ("func.call @declared() : () -> ()", 1),
        ("func.call @middle() : () -> ()", 1),
        ("llvm.call @outside() : () -> ()", 1),
        ('"my.op"() : () -> ()', 1),
        ('%t = "my.op"(%x) : (i32) -> tensor<4xf32>', 0),
        ("%t = my.iota : tensor<4xf32>\n %u = my.add %t, %t : tensor<4xf32>\n", 0),
        ('%t = "my.op"(%x) : (i32) -> memref<4xf32>', 1),
        ('%t = "my.op"(%x) {callee = @f} : (i32) -> i32', 1),
        ("%t = my.call @f(%x) : (i32) -> i32\n", 1),
        ("%t = my.address %x : !llvm.ptr\n", 1),
    ],
)
def test_a_call_that_cannot_be_followed_may_call_back(other, calls):
    text = f"""func.func private @same(%x: i32) -> i32 {{ {SCRATCH["llvm"]}
          return %y : i32 }}
        llvm.func @outside()
        func.func private @declared()
        func.func private @leaf() attributes {{no_inline}} {{ return }}
        func.func private @middle() attributes {{no_inline}} {{
          call @declared() : () -> ()
          return }}
        func.func @f(%x: i32) -> i32 {{ {CALL} {other}
          return %v : i32 }}"""
    inlined = run_irtool(text, "--inline=default-pipeline=cse").stdout
    assert inlined.count("call @same") == calls and "alloca_scope" not in inlined


@pytest.mark.parametrize(
    ("inner", "stays"),
    [
        ('"my.op"() : () -> ()', True),
        (f"scf.if %c {{ {SCRATCH['llvm']} }}", True),
        ("func.call @declared() : () -> ()", False),
        ('cf.assert %c, "no"', False),
    ],
)
def test_a_scope_stays_only_if_it_may_free_something(inner, stays):
    text = f"""func.func private @declared()
        func.func @f(%c: i1, %x: i32) {{
          memref.alloca_scope {{ {inner} }}
          call @declared() : () -> ()
          return }}"""
    assert ("alloca_scope" in run_irtool(text, "--canonicalize").stdout) == stays


def test_an_op_of_a_plugin_that_declares_no_effects_may_allocate():
    class Silent(Operation):
        pass

    assert is_opaque(Silent())


def test_no_control_flow_is_inlined_into_a_scope():
    text = f"""func.func private @maybe(%c: i1, %m: memref<i1>) {{
          scf.if %c {{ memref.store %c, %m[] : memref<i1> }}
          return }}
        func.func @f(%c: i1, %x: i32, %to: memref<i1>) {{
          memref.alloca_scope {{ {SCRATCH["llvm"]}
            func.call @maybe(%c, %to) : (i1, memref<i1>) -> () }}
          cf.assert %c, "no"
          return }}"""
    assert "call @maybe" in run_irtool(text, "--inline").stdout
