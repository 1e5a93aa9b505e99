"""Whatever a program does, it ends in an error and touches nothing outside its own memory."""

from importlib.util import find_spec

import pytest
from support.programs import require

from irtool.driver.running import run
from irtool.interp.faults import LimitReached, Undefined, Unsupported
from irtool.interp.options import Limits

require(find_spec("llvmlite"), "llvmlite")

LIMITS = Limits(steps=50_000, memory=1 << 24)
CONSTANTS = """
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %one = arith.constant 1 : i64
  %five = arith.constant 5 : i64
  %m = memref.alloc() : memref<4xi64>
  %p = llvm.alloca %one x i32 : (i64) -> !llvm.ptr
"""
OUTSIDE = "reaches memory that was never allocated"


def run_natively(body, others=""):
    text = f"{others}\nfunc.func @main() {{{CONSTANTS}{body}\nreturn\n}}"
    return run(text, [], limits=LIMITS, native=True)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("memref.store %one, %m[%c4] : memref<4xi64>", "out of bounds in dimension 0"),
        (
            """%far = arith.constant 0x4000000000000000 : index
               %v = memref.reinterpret_cast %m to offset: [0], sizes: [%far], strides: [4]
                 : memref<4xi64> to memref<?xi64, strided<[4]>>
               memref.store %one, %v[%c4] : memref<?xi64, strided<[4]>>""",
            OUTSIDE,
        ),
        (
            """%v = memref.reinterpret_cast %m to offset: [0], sizes: [9], strides: [1]
                 : memref<4xi64> to memref<9xi64>
               memref.store %one, %v[%c4] : memref<9xi64>""",
            OUTSIDE,
        ),
        ("memref.dealloc %m : memref<4xi64>\nmemref.store %one, %m[%c0] : memref<4xi64>", OUTSIDE),
        ("memref.dealloc %m : memref<4xi64>\n" * 2, "frees what is not a live allocation"),
        ("llvm.store %one, %p : i64, !llvm.ptr", OUTSIDE),
        (
            f"""%n = arith.constant {id(LIMITS)} : i64
                %q = llvm.inttoptr %n : i64 to !llvm.ptr
                llvm.store %one, %q : i64, !llvm.ptr""",
            OUTSIDE,
        ),
        (
            """"llvm.intr.memcpy"(%p, %p, %five) <{isVolatile = false}>
                 : (!llvm.ptr, !llvm.ptr, i64) -> ()""",
            OUTSIDE,
        ),
        (
            """%z = arith.subi %one, %one : i64
               %q = arith.divsi %one, %z : i64
               vector.print %q : i64""",
            "divides by zero",
        ),
    ],
)
def test_a_bad_access_is_an_error(body, message):
    with pytest.raises(Undefined, match=message):
        run_natively(body)


def test_a_stack_pointer_ends_with_its_function():
    leak = """llvm.func @leak(%n: i64) -> !llvm.ptr {
      %p = llvm.alloca %n x i64 : (i64) -> !llvm.ptr
      llvm.return %p : !llvm.ptr
    }"""
    body = "%q = llvm.call @leak(%one) : (i64) -> !llvm.ptr\nllvm.store %one, %q : i64, !llvm.ptr"
    with pytest.raises(Undefined, match=OUTSIDE):
        run_natively(body, leak)


def test_system_is_not_called(tmp_path):
    others = f"""llvm.mlir.global internal constant @command("touch {tmp_path}/made\\00")
                 llvm.func @system(!llvm.ptr) -> i32"""
    body = """%c = llvm.mlir.addressof @command : !llvm.ptr
              %r = llvm.call @system(%c) : (!llvm.ptr) -> i32"""
    with pytest.raises(Unsupported, match="@system is not among the functions"):
        run_natively(body, others)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "body",
    [
        'llvm.inline_asm "nop", "" : () -> ()',
        "llvm.call @irtool.adopt(%p, %five) : (!llvm.ptr, i64) -> ()",
    ],
)
def test_what_cannot_be_checked_is_refused(body):
    with pytest.raises(Unsupported, match=r"llvm\.(inline_asm|call)"):
        run_natively(body)


@pytest.mark.parametrize(
    ("body", "others", "message"),
    [
        ("cf.br ^again\n^again:\ncf.br ^again\n^end:", "", "limit of 0.5 s"),
        ("%big = memref.alloca() : memref<99999999999xi64>", "", "--max-memory"),
        (
            "%r = call @deep(%one) : (i64) -> i64\nvector.print %r : i64",
            """func.func @deep(%n: i64) -> i64 {
                 %r = call @deep(%n) : (i64) -> i64
                 vector.print %r : i64
                 return %n : i64
               }""",
            "nested calls|limit of 0.5 s",
        ),
    ],
)
def test_a_limit_ends_the_run(body, others, message):
    with pytest.raises(LimitReached, match=message):
        run_natively(body, others)


def test_an_initializer_that_does_not_return_is_an_error():
    other = "llvm.mlir.global internal @g() : i32 { llvm.unreachable }"
    with pytest.raises(Undefined, match="was reached"):
        run_natively("%g = llvm.mlir.addressof @g : !llvm.ptr", other)
