"""Running the llvm dialect, and comparing a function with what mlir-opt lowers it to."""

import pytest
from support.programs import run_mlir_opt

from irtool.driver.comparing import compare
from irtool.driver.running import run
from irtool.interp.faults import Undefined, Unsupported
from irtool.interp.options import CheckOptions, Limits

LIBRARY = """
llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @free(!llvm.ptr)
llvm.func @abort()
llvm.func @system(!llvm.ptr) -> i32
llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.mlir.global private constant @format("%3d%% %s %.2f\\0A\\00")
llvm.mlir.global private constant @word("of\\00")
"""


def with_memory(body):
    return f"""{LIBRARY}
    llvm.func @main() -> i32 {{
      %size = llvm.mlir.constant(8 : index) : i64
      %seven = llvm.mlir.constant(7 : i32) : i32
      %p = llvm.call @malloc(%size) : (i64) -> !llvm.ptr
      llvm.store %seven, %p : i32, !llvm.ptr
      {body}
      %r = llvm.load %q : !llvm.ptr -> i32
      llvm.return %r : i32
    }}"""


def moved(bytes):
    return f"%q = llvm.getelementptr %p[{bytes}] : (!llvm.ptr) -> !llvm.ptr, i8\n"


FREE = "llvm.call @free(%p) : (!llvm.ptr) -> ()\n"
FAR = "%far = llvm.mlir.constant({} : i64) : i64\n"


@pytest.mark.parametrize(
    ("body", "result"),
    [
        (moved(0), "7 : i32"),
        (moved(1), "undef : i32"),
        (
            "%n = llvm.ptrtoint %p : !llvm.ptr to i64 %q = llvm.inttoptr %n : i64 to !llvm.ptr",
            "7 : i32",
        ),
        (
            moved(4) + "%b = llvm.mlir.constant(dense<[1, 1, 0, 0]> : vector<4xi8>) : vector<4xi8>"
            " llvm.store %b, %q : vector<4xi8>, !llvm.ptr",
            "257 : i32",
        ),
    ],
)
def test_memory_holds_bytes(body, result):
    assert str(run(with_memory(body)).results[0]) == result


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        (moved(5), "4 bytes at offset 5 of 8"),
        (moved(-1), "offset -1"),
        (FREE + moved(0), "was freed"),
        (moved(4) + FREE.replace("%p", "%q"), "frees a pointer into"),
        ("%q = llvm.mlir.zero : !llvm.ptr", "null"),
        (FAR.format(0x2A50000 << 36) + "%q = llvm.inttoptr %far : i64 to !llvm.ptr", "poison"),
        (
            FAR.format(1 << 36) + "%other = llvm.call @malloc(%size) : (i64) -> !llvm.ptr"
            " %q = llvm.getelementptr %p[%far] : (!llvm.ptr, i64) -> !llvm.ptr, i8",
            "poison",
        ),
        (
            "%q = llvm.mlir.addressof @format : !llvm.ptr llvm.store %seven, %q : i32, !llvm.ptr",
            "read-only",
        ),
        (
            "%mark = llvm.intr.stacksave : !llvm.ptr"
            " %q = llvm.alloca %size x i32 : (i64) -> !llvm.ptr"
            " llvm.intr.stackrestore %mark : !llvm.ptr",
            "out of scope",
        ),
        (moved(0) + "llvm.call @abort() : () -> ()", "aborts"),
    ],
)
def test_undefined_behaviour(body, complaint):
    with pytest.raises(Undefined, match=complaint):
        run(with_memory(body))


def test_other_functions_of_c_are_not_called():
    with pytest.raises(Unsupported, match="@system, which has no body"):
        run(with_memory(moved(0) + "%s = llvm.call @system(%p) : (!llvm.ptr) -> i32"))


def test_printf():
    body = """
      %f = llvm.mlir.addressof @format : !llvm.ptr
      %w = llvm.mlir.addressof @word : !llvm.ptr
      %x = llvm.mlir.constant(0.5 : f64) : f64
      %n = llvm.call @printf(%f, %seven, %w, %x) vararg(!llvm.func<i32 (ptr, ...)>)
        : (!llvm.ptr, i32, !llvm.ptr, f64) -> i32
    """
    assert run(with_memory(moved(0) + body)).printed == "  7% of 0.50\n"


PRINTS = """
memref.global "private" constant @g : memref<2x2xf32> = dense<[[1.0, 2.5], [3.0, 4.0]]>
func.func private @printMemrefF32(memref<*xf32>)
func.func @main() {
  %m = memref.get_global @g : memref<2x2xf32>
  %u = memref.cast %m : memref<2x2xf32> to memref<*xf32>
  call @printMemrefF32(%u) : (memref<*xf32>) -> ()
  %v = arith.constant dense<[1, -2]> : vector<2xi32>
  vector.print %v : vector<2xi32>
  vector.print str "end"
  return
}"""
SCALES = """
func.func @f(%a: memref<?x3xf32>, %s: f32, %n: index) -> (memref<?x3xf32>, index) {
  %c0 = arith.constant 0 : index
  %rows = memref.dim %a, %c0 : memref<?x3xf32>
  %out = memref.alloc(%rows) {alignment = 64} : memref<?x3xf32>
  memref.copy %a, %out : memref<?x3xf32> to memref<?x3xf32>
  affine.for %i = 0 to %rows {
    affine.for %j = 0 to 1 {
      %x = affine.load %out[%i, %j] : memref<?x3xf32>
      %e = math.erf %x : f32
      %y = arith.mulf %e, %s : f32
      affine.store %y, %out[%i, %j] : memref<?x3xf32>
    }
  }
  return %out, %n : memref<?x3xf32>, index
}"""
VECTORS = """
func.func @f(%a: memref<8xi32>, %v: vector<2x4xi32>, %m: vector<4xi1>) -> (vector<4x2xi32>, i32) {
  %c2 = arith.constant 2 : index
  %row = vector.extract %v[1] : vector<4xi32> from vector<2x4xi32>
  %x = vector.maskedload %a[%c2], %m, %row : memref<8xi32>, vector<4xi1>, vector<4xi32>
    into vector<4xi32>
  %y = arith.muli %x, %row : vector<4xi32>
  vector.compressstore %a[%c2], %m, %y : memref<8xi32>, vector<4xi1>, vector<4xi32>
  %sum = vector.reduction <add>, %y : vector<4xi32> into i32
  %t = vector.transpose %v, [1, 0] : vector<2x4xi32> to vector<4x2xi32>
  return %t, %sum : vector<4x2xi32>, i32
}"""
QUICK = CheckOptions(trials=3, limits=Limits(steps=5_000))
BLOCKS = "--convert-vector-to-scf=full-unroll --lower-affine --convert-scf-to-cf"
REST = "--convert-math-to-libm --convert-vector-to-llvm --convert-to-llvm"
WHOLE = f"{BLOCKS} {REST} --reconcile-unrealized-casts"


def lowered(text, flags):
    return run_mlir_opt(text, *flags.split()).stdout


def verdicts(before, after):
    return {f.function: f.verdict for f in compare(before, after, QUICK).findings}


@pytest.mark.parametrize("flags", ["", WHOLE, f"--llvm-request-c-wrappers {WHOLE}"])
def test_the_runner_prints(flags):
    assert run(lowered(PRINTS, flags)).printed == (
        "Unranked Memref base@ = 0x0 rank = 2 offset = 0 sizes = [2, 2] strides = [2, 1] data = \n"
        "[[1,   2.5], \n [3,   4]]\n( 1, -2 )\nend"
    )


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        (SCALES, WHOLE),
        (SCALES, f"--llvm-request-c-wrappers {WHOLE}"),
        (SCALES, "--lower-affine --finalize-memref-to-llvm --convert-arith-to-llvm"),
        (SCALES, f"{BLOCKS} --convert-func-to-llvm --convert-cf-to-llvm"),
        (VECTORS, WHOLE),
        (VECTORS, "--convert-vector-to-llvm"),
        (VECTORS, f"--convert-func-to-llvm=use-bare-ptr-memref-call-conv {WHOLE}"),
    ],
    ids=range(7),
)
def test_a_lowering_is_equal_and_a_wrong_one_is_not(text, flags):
    assert set(verdicts(text, lowered(text, flags)).values()) == {"equal"}
    wrong = lowered(text.replace("arith.mul", "arith.add"), flags)
    assert set(verdicts(text, wrong).values()) == {"different"}


def test_a_global_that_is_not_compared_is_no_ground_for_equal():
    text = """llvm.mlir.global internal @g(0 : i32) : i32
    llvm.func @f(%x: i32) {
      %p = llvm.mlir.addressof @g : !llvm.ptr
      %y = llvm.add %x, %x : i32
      llvm.store %y, %p : i32, !llvm.ptr
      llvm.return
    }"""
    assert verdicts(text, text.replace("llvm.add ", "llvm.mul "))["@f"] == "not checked"
