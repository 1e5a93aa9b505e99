"""Whole programs: our models, then a small one for each family of ops and each fault."""

import numpy as np
import pytest
from support.programs import ROOT

from irtool.driver.arrays import load_arrays
from irtool.driver.running import run
from irtool.interp.options import Limits
from irtool.interp.registry import SEMANTICS
from irtool.ir.diagnostics import IRError
from irtool.ir.registry import dialects, ops_of
from irtool.ir.symbols import HasVisibility

MODELS = [p for p in sorted((ROOT / "tests/models").glob("*.npz")) if "stablehlo" not in p.name]
PRELUDE = "\n".join(f"%c{n} = arith.constant {n} : index" for n in range(5)) + (
    """
    %true = arith.constant true
    %seven = arith.constant 7 : i32
    %t = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
    %m = memref.alloc() : memref<2x3xi32>
    bufferization.materialize_in_destination %t in writable %m
        : (tensor<2x3xi32>, memref<2x3xi32>) -> ()
    """
)


def program(body, type="i32"):
    return f"""memref.global constant @table : memref<2xi32> = dense<[8, 9]>
    func.func private @elsewhere()
    func.func @main() -> ({type}) {{ {PRELUDE} {body} \n return %r : {type} }}"""


@pytest.mark.parametrize("path", MODELS, ids=lambda path: path.stem)
def test_models(path):
    arrays = load_arrays(str(path))
    result = run(path.with_suffix(".mlir").read_text(), arrays).results[0]
    np.testing.assert_allclose(result.array, arrays["out0"], atol=1e-4, rtol=0)


def test_every_core_op_has_a_meaning():
    classes = [op for name, d in dialects.items() if d.complete for op in ops_of(name).values()]
    runnable = [op for op in classes if not op.is_terminator and not issubclass(op, HasVisibility)]
    missing = {op.name for op in runnable if SEMANTICS.get(op) is None}
    transforms = {f"linalg.winograd_{part}_transform" for part in ("filter", "input", "output")}
    # scf.forall runs the insertion; MLIR does not say which matrices the transforms use.
    assert missing == {"tensor.parallel_insert_slice", *transforms}


VALUES = [
    (
        """%e = tensor.empty() : tensor<2xi32>
        %r = tensor.insert %seven into %e[%c1] : tensor<2xi32>""",
        "dense<[undef, 7]> : tensor<2xi32>",
    ),
    (
        "%p = ub.poison : i32 %r = arith.select %true, %seven, %p : i32",
        "7 : i32",
    ),
    (
        """%r = tensor.pad %t low[-1, 1] high[1, -2] { ^bb0(%i: index, %j: index):
          %s = arith.addi %i, %j : index %x = arith.index_cast %s : index to i32
          tensor.yield %x : i32 } : tensor<2x3xi32> to tensor<2x2xi32>""",
        "dense<[[0, 4], [1, 2]]> : tensor<2x2xi32>",
    ),
    (
        """%i = arith.constant dense<[[2], [0]]> : tensor<2x1xindex>
        %g = tensor.gather %t[%i] gather_dims([1])
            : (tensor<2x3xi32>, tensor<2x1xindex>) -> tensor<2x2xi32>
        %j = arith.constant dense<[[0], [1]]> : tensor<2x1xindex>
        %r = tensor.scatter %g into %t[%j] scatter_dims([1]) unique
            : (tensor<2x2xi32>, tensor<2x3xi32>, tensor<2x1xindex>) -> tensor<2x3xi32>""",
        "dense<[[3, 1, 3], [6, 4, 6]]> : tensor<2x3xi32>",
    ),
    (
        """%r = scf.forall (%i) in (2) shared_outs(%o = %t) -> tensor<2x3xi32> {
          %j = arith.subi %c1, %i : index
          %row = tensor.extract_slice %t[%j, 0] [1, 2] [1, 2] : tensor<2x3xi32> to tensor<2xi32>
          scf.forall.in_parallel {
            tensor.parallel_insert_slice %row into %o[%i, 0] [1, 2] [1, 1]
                : tensor<2xi32> into tensor<2x3xi32> } }""",
        "dense<[[4, 6, 3], [1, 3, 6]]> : tensor<2x3xi32>",
    ),
    (
        """%r = scf.parallel (%i, %j) = (%c0, %c1) to (%c2, %c3) step (%c1, %c1)
            init(%seven) -> i32 {
          %x = memref.load %m[%i, %j] : memref<2x3xi32>
          scf.reduce(%x : i32) { ^bb0(%a: i32, %b: i32):
            %s = arith.addi %a, %b : i32 scf.reduce.return %s : i32 } }""",
        "23 : i32",
    ),
    (
        """%r = scf.while (%x = %c1) : (index) -> index {
          %go = arith.cmpi ult, %x, %c4 : index scf.condition(%go) %x : index
        } do { ^bb0(%y: index): %z = arith.muli %y, %c3 : index scf.yield %z : index }""",
        "9 : index",
    ),
    (
        """cf.switch %seven : i32, [default: ^end(%c0 : index), 7: ^end(%c4 : index)]
        ^end(%r: index):""",
        "4 : index",
    ),
    (
        """%r = affine.parallel (%i) = (0) to (3) reduce ("muli") -> i32 {
          %x = affine.if affine_set<(i) : (i - 1 >= 0)>(%i) -> i32 {
            %y = affine.load %m[1, %i] : memref<2x3xi32> affine.yield %y : i32
          } else { affine.yield %seven : i32 }
          affine.yield %x : i32 }""",
        "210 : i32",
    ),
    (
        """%n = arith.constant -7 : index
        %d:2 = affine.delinearize_index %n into (4) : index, index
        %r = affine.linearize_index [%d#1, %d#0] by (10) : index""",
        "8 : index",
    ),
    ("%q, %r = affine.delinearize_index %c4 into (2, 2) : index, index", "0 : index"),
    (
        "%x = arith.constant 0x7F800000 : f32 %r = arith.truncf %x : f32 to f4E2M1FN",
        "undef : f4E2M1FN",
    ),
    (
        "%r = affine.vector_load %m[1, 1] : memref<2x3xi32>, vector<2xi32>",
        "dense<[5, 6]> : vector<2xi32>",
    ),
    (
        """%v = memref.subview %m[0, 1] [2, 1] [1, 1]
            : memref<2x3xi32> to memref<2xi32, strided<[3], offset: 1>>
        %old = memref.atomic_rmw muli %seven, %v[%c1]
            : (i32, memref<2xi32, strided<[3], offset: 1>>) -> i32
        %f = memref.collapse_shape %m [[0, 1]] : memref<2x3xi32> into memref<6xi32>
        %r = bufferization.to_tensor %f : memref<6xi32> to tensor<6xi32>""",
        "dense<[1, 2, 3, 4, 35, 6]> : tensor<6xi32>",
    ),
    (
        """%bytes = memref.alloca() : memref<8xi8>
        %word = memref.view %bytes[%c4][] : memref<8xi8> to memref<i32>
        memref.store %seven, %word[] : memref<i32>
        %halves = memref.view %bytes[%c2][] : memref<8xi8> to memref<3xi16>
        %r = bufferization.to_tensor %halves : memref<3xi16> to tensor<3xi16>""",
        "dense<[undef, 7, 0]> : tensor<3xi16>",
    ),
    (
        """%g = memref.get_global @table : memref<2xi32>
        %h = bufferization.clone %g : memref<2xi32> to memref<2xi32>
        %b = memref.realloc %h : memref<2xi32> to memref<3xi32>
        %r = bufferization.to_tensor %b : memref<3xi32> to tensor<3xi32>""",
        "dense<[8, 9, undef]> : tensor<3xi32>",
    ),
    (
        "%r = arith.constant sparse<[[1, 0]], [2.5]> : tensor<2x1xbf16>",
        "dense<[[0.000000e+00], [2.500000e+00]]> : tensor<2x1xbf16>",
    ),
]


@pytest.mark.parametrize(("body", "expected"), VALUES)
def test_values(body, expected):
    assert str(run(program(body, expected.rpartition(" : ")[2])).results[0]) == expected


LOAD = "%r = memref.load %m[%c0, %c0] : memref<2x3xi32>"
FAULTS = [
    ("%r = tensor.extract %t[%c0, %c3] : tensor<2x3xi32>", "'tensor.extract' op is out of bounds"),
    ("%r = memref.load %m[%c2, %c0] : memref<2x3xi32>", "index 2 in dimension 0 of size 2"),
    (f"memref.dealloc %m : memref<2x3xi32> {LOAD}", "'memref.load' op uses memory that was freed"),
    (
        f"bufferization.dealloc (%m : memref<2x3xi32>) if (%true) {LOAD}",
        "uses memory that was freed",
    ),
    (
        f"%p = ub.poison : i1 scf.if %p {{}} {LOAD}",
        "'scf.if' op has a poison or uninitialized value as its condition",
    ),
    (
        """%s = memref.alloca_scope -> memref<i32> {
          %a = memref.alloca() : memref<i32> memref.alloca_scope.return %a : memref<i32> }
        %r = memref.load %s[] : memref<i32>""",
        "went out of scope",
    ),
    (
        f"""%g = memref.get_global @table : memref<2xi32>
        memref.store %seven, %g[%c0] : memref<2xi32> {LOAD}""",
        "writes to read-only memory",
    ),
    (
        """%v = memref.reinterpret_cast %m to offset: [0], sizes: [9], strides: [1]
            : memref<2x3xi32> to memref<9xi32>
        %i = arith.constant 6 : index
        %r = memref.load %v[%i] : memref<9xi32>""",
        "reaches outside its allocation",
    ),
    (
        f"scf.for %i = %c0 to %c1 step %c4 {{ func.call @elsewhere() : () -> () }} {LOAD}",
        "has no body",
    ),
    (
        f"""%n = arith.constant -2 : index
        %q = affine.apply affine_map<()[s] -> (7 floordiv s)>()[%n] {LOAD}""",
        "needs a positive number on the right of 'floordiv'",
    ),
    ('%r = "other.op"() : () -> i32', "'other.op' op has no meaning"),
    (f"cf.br ^again ^again: cf.br ^again ^never: {LOAD}", "limit of 50,000 steps"),
    ("%r = call @main() : () -> i32", "limit of 50,000 steps|room for nested calls"),
    (f"%big = memref.alloc() : memref<100000x100000xi32> {LOAD}", "limit of 64 MiB"),
]


@pytest.mark.parametrize(("body", "message"), FAULTS)
def test_faults(body, message):
    with pytest.raises(IRError, match=rf"<text>:\d+:\d+: error: .*({message})"):
        run(program(body), limits=Limits(steps=50_000, memory=64 << 20))


def test_memory_counts_only_what_is_alive():
    type = "tensor<100000xi32>"
    chain = " ".join(f"%x{n + 1} = arith.addi %x{n}, %x{n} : {type}" for n in range(20))
    body = f"%x0 = tensor.splat %seven : {type} {chain} %r = tensor.extract %x20[%c0] : {type}"
    assert run(program(body), limits=Limits(memory=2 << 20)).results[0].array == 7 << 20
    with pytest.raises(IRError, match="--max-memory"):
        run(program(body), limits=Limits(memory=1 << 19))


NARROW_READS = {
    "an element": """%x = memref.load %view[%i] : memref<4xT>
        %wide = arith.extsi %x : T to i32""",
    "a row": """%pad = arith.constant 0 : T
        %row = vector.transfer_read %view[%c0], %pad : memref<4xT>, vector<4xT>
        %all = arith.extsi %row : vector<4xT> to vector<4xi32>
        %wide = vector.extract %all[1] : i32 from vector<4xi32>""",
    "a copy of a view": """%copy = memref.alloc() : memref<2x2xT>
        %square = memref.expand_shape %view [[0, 1]] output_shape [2, 2]
          : memref<4xT> into memref<2x2xT>
        memref.copy %square, %copy : memref<2x2xT> to memref<2x2xT>
        %x = memref.load %copy[%c1, %c1] : memref<2x2xT>
        %wide = arith.extsi %x : T to i32""",
}


@pytest.mark.parametrize("read", NARROW_READS)
@pytest.mark.parametrize(("type", "each"), [("i4", -2), ("i12", -0x1E2), ("i24", 0x1E1E1E)])
def test_a_view_of_bytes_drops_the_spare_bits_of_an_integer(read, type, each):
    """The loop is long enough to be compiled."""
    body = f"""%bytes = arith.constant dense<30> : vector<16xi8>
      %memory = memref.alloc() : memref<16xi8>
      vector.store %bytes, %memory[%c0] : memref<16xi8>, vector<16xi8>
      %view = memref.view %memory[%c0][] : memref<16xi8> to memref<4xT>
      %r = affine.for %trip = 0 to 500 iter_args(%sum = %seven) -> i32 {{
        %i = arith.remui %trip, %c4 : index
        {NARROW_READS[read]}
        %next = arith.addi %sum, %wide : i32
        affine.yield %next : i32 }}"""
    assert run(program(body.replace("T", type))).results[0].array == 7 + 500 * each
