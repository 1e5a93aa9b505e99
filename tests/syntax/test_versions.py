"""MLIR 22, 23 and 24: what is read, which one is printed, and what one of them cannot say."""

import numpy as np
import pytest
from support.command import run_irtool
from support.programs import run_iree_opt, run_mlir_opt

import irtool

ARGUMENTS = """%f: f32, %h: f16, %i: i8, %n: index, %m: memref<8xf32>, %p: memref<2x4xf32>,
  %t: tensor<8xf32>, %s: tensor<2xf8E8M0FNU>, %z: tensor<f32>, %v: vector<4xindex>"""
ON_TENSORS = "ins(%t : tensor<8xf32>) outs(%t : tensor<8xf32>) -> tensor<8xf32>"
TILES = "inner_dims_pos = [0] inner_tiles = [4] into"
SCALED = ", ".join(f"affine_map<(k) -> ({i})>" for i in ("k", "k floordiv 4", "k", "", ""))

RESPELLED = [
    "%0 = memref.alloc() alignment = 64 {a.b} : memref<8xf32>",
    "%0 = memref.alloca() alignment = 64 : memref<8xf32>",
    "%0 = memref.realloc %m alignment = 8 : memref<8xf32> to memref<9xf32>",
    "%0 = memref.load %m[%n] alignment(16) nontemporal(true) : memref<8xf32>",
    "memref.store %f, %m[%n] nontemporal(true) : memref<8xf32>",
    'builtin.module { memref.global "private" @g : memref<2xf32> = dense<1.0> alignment = 64 }',
    'builtin.module <sym_visibility = "private"> attributes {a.b} {}',
    "call @g() <no_inline> : () -> ()",
    "call @g() <arg_attrs = [], no_inline> {a.b} : () -> ()",
    "%0 = constant @g : () -> ()\n call_indirect %0() res_attrs = [] : () -> ()",
    "%0 = bufferization.alloc_tensor() <{memory_space = 1 : i64}> : tensor<4xf32>",
    "%0 = vector.load %m[%n] alignment = 8 nontemporal = true : memref<8xf32>, vector<4xf32>",
    "%0 = vector.constant_mask [2] : vector<4xi1>\n%1 = ub.poison : vector<4xf32>\n"
    "vector.scatter %m[%n] [%v], %0, %1 alignment = 8"
    " : memref<8xf32>, vector<4xindex>, vector<4xi1>, vector<4xf32>",
    "%0 = vector.extract_strided_slice %v offsets = [1], sizes = [2], strides = [1]"
    " : vector<4xindex> to vector<2xindex>",
    "%0 = vector.insert_strided_slice %v, %v offsets = [0], strides = [1]"
    " : vector<4xindex> into vector<4xindex>",
    f"%0 = linalg.elementwise <exp> {ON_TENSORS}",
]
NEW = [
    "%0 = arith.addf %f, %f upward fastmath<nnan> : f32",
    "%0 = math.fma %f, %f, %f to_nearest_even : f32",
    "%0 = arith.extui %i nneg : i8 to i32",
    "%0 = arith.uitofp %i nneg : i8 to f32",
    "%0 = arith.index_castui %i nneg : i8 to index",
    "%0 = arith.flush_denormals %f : f32",
    "%0 = arith.convertf %h downward : f16 to bf16",
    "%0 = arith.minimumnumf %f, %f : f32",
    "%0:2 = arith.subui_extended %i, %i : i8, i1",
    "%0 = memref.load %m[%n] invariant(true) : memref<8xf32>",
    "%0:2 = affine.delinearize_index %v into (2, %n) : vector<4xindex>, vector<4xindex>",
    "%0 = affine.linearize_index [%v, %v] by (2, 3) : vector<4xindex>",
    "scf.parallel unsigned (%a) = (%n) to (%n) step (%n) {}",
    f"linalg.pack %m {TILES} %p : memref<8xf32> -> memref<2x4xf32>",
    f"linalg.unpack %p {TILES} %m : memref<2x4xf32> -> memref<8xf32>",
    f"%0 = linalg.elementwise <log1p> {ON_TENSORS}",
    "%0 = linalg.map { arith.addf {roundingmode = 2 : i32} }"
    " ins(%t, %t : tensor<8xf32>, tensor<8xf32>) outs(%t : tensor<8xf32>)",
    f"%0 = linalg.scaled_contract indexing_maps = [{SCALED}]"
    " ins(%t, %s, %t, %z : tensor<8xf32>, tensor<2xf8E8M0FNU>, tensor<8xf32>, tensor<f32>)"
    " outs(%z : tensor<f32>) -> tensor<f32>",
    "%0 = arith.constant dense<[0.0, 1.0, 0x01, 0xFE, 0xFF]> : tensor<5xf8E5M3FNU>",
    "builtin.module { func.func private @t(token) }",
]
SPLIT = "--split-input-file"


def program(*lines):
    return "\n// -----\n".join(
        f"func.func private @g()\nfunc.func @f({ARGUMENTS}) {{\n{line}\nreturn\n}}"
        for line in lines
    )


def test_prints_what_mlir_24_prints():
    text = program(*RESPELLED, *NEW)
    printed = run_iree_opt(text, SPLIT)
    assert run_irtool(text, SPLIT).stdout == printed
    generic = run_iree_opt(text, SPLIT, "--mlir-print-op-generic")
    assert run_irtool(generic, SPLIT, "--mlir-version=24").stdout == printed
    ours = run_irtool(text, SPLIT, "--mlir-print-op-generic", "--verify-roundtrip").stdout
    assert run_iree_opt(ours, SPLIT) == printed


def test_respelling_for_22_and_back_loses_nothing():
    text = program(*RESPELLED)
    older = run_irtool(text, SPLIT, "--mlir-version=22").stdout
    assert run_mlir_opt(older, SPLIT).stdout == older == run_irtool(older, SPLIT).stdout
    assert run_irtool(older, SPLIT, "--mlir-version=24").stdout == run_irtool(text, SPLIT).stdout


@pytest.mark.parametrize("line", NEW)
def test_what_22_lacks_is_an_error(line):
    run_irtool(program(line))
    done = run_irtool(program(line), "--mlir-version=22", check=False)
    assert (done.status, done.stdout) == (1, "")
    assert done.stderr.startswith("<stdin>:4:")
    assert "cannot be printed for MLIR 22" in done.stderr


def test_what_24_lacks_is_an_error():
    line = """%0 = memref.reinterpret_cast %m to offset: [0], sizes: [4], strides: [1]
      : memref<8xf32> to memref<?xf32>"""
    done = run_irtool(program(line), "--mlir-version=24", check=False)
    assert "cannot be printed for MLIR 24" in done.stderr


def test_removed_ops_become_elementwise():
    line = (
        "%0 = linalg.max ins(%t, %f : tensor<8xf32>, f32) outs(%t : tensor<8xf32>) -> tensor<8xf32>"
    )
    for flags in ([], ["--mlir-print-op-generic"]):
        printed = run_irtool(program(line), "--mlir-version=24", *flags).stdout
        assert "%0 = linalg.elementwise <max_signed> indexing_maps" in run_iree_opt(printed)


MASK = np.tri(12, dtype=bool)
BYTES = MASK.tobytes().hex().upper()
BITS = np.packbits(MASK, bitorder="little").tobytes().hex().upper()


def mask(digits, type="tensor<12x12xi1>"):
    return f"""func.func @mask() -> {type} {{
      %0 = arith.constant dense<"0x{digits}"> : {type}
      return %0 : {type}
    }}"""


@pytest.mark.parametrize("digits", [BYTES, BITS], ids=["bytes", "bits"])
def test_booleans_in_hex(digits):
    module = irtool.parse(mask(digits))
    assert (irtool.evaluate(module)[0] == MASK).all()
    assert f'"0x{digits}"' in irtool.to_text(module)
    assert f'"0x{BITS}"' in irtool.to_text(module, mlir_version=22)
    assert f'"0x{BYTES}"' in irtool.to_text(module, mlir_version=24)


def test_one_byte_of_booleans():
    assert "dense<true>" in run_irtool(mask("01", "tensor<9xi1>")).stdout
    short = mask("01", "tensor<2xi1>")
    assert "dense<[true, false]>" in run_irtool(short).stdout
    assert "packed bits in MLIR 22" in run_irtool(short + program(NEW[0]), check=False).stderr


NEWER, OLDER = "alignment = 64 : memref", "{alignment = 64 : i64} : memref"


@pytest.mark.parametrize(
    ("line", "spelling"),
    [
        ("my.op", OLDER),
        (NEW[0], NEWER),
        ("%0 = util.optimization_barrier %f : f32", NEWER),
        (f'%0 = my.constant dense<"0x{BYTES}"> : tensor<12x12xi1>', NEWER),
        (f'%0 = util.unfoldable_constant dense<"0x{BITS}"> : tensor<12x12xi1>', OLDER),
        (NEW[0] + "\n%1 = memref.alloc() {alignment = 8} : memref<2xf32>", OLDER),
    ],
    ids=["plain", "new op", "IREE", "foreign bytes", "older IREE", "MLIR 23"],
)
def test_added_ops_follow_the_input(line, spelling):
    allocates = "%new = tensor.from_elements %f : tensor<1xf32>\nmy.use %new : tensor<1xf32>"
    text = program(f"{line}\n{allocates}")
    assert spelling in run_irtool(text, "--one-shot-bufferize=allow-unknown-ops").stdout


def test_to_text_knows_two_versions():
    with pytest.raises(ValueError, match="22 or 24"):
        irtool.to_text(irtool.parse(""), mlir_version=25)


@pytest.mark.parametrize("op", ["arith.future %f : f32", '"arith.future"(%f) : (f32) -> f32'])
def test_unknown_core_op(op):
    text = program(f"%0 = {op}")
    assert "--allow-unregistered-dialect lets it through" in run_irtool(text, check=False).stderr
    assert "arith.future" in run_irtool(text, "--allow-unregistered-dialect").stdout
