"""The passes on structured ops keep the results of unusual ones too."""

from functools import partial

import pytest
from support.equivalence import assert_equivalent
from support.generators.irregular import IrregularOps
from support.random_programs import assert_mlir_opt_accepts, check_programs, same_results

import irtool
from irtool.syntax import print_op

REGISTERS = "linalg-tile-registers{vector-bits=128 vector-registers=8 cache-bytes=16 min-points=0}"
FUSE = "linalg-fuse-elementwise-ops{multi-use}"


@pytest.mark.parametrize(
    ("passes", "first"),
    [
        ("linalg-fold-unit-extent-dims", 0),
        (FUSE, 100),
        ("linalg-tile{tile-sizes=2,0,1 fuse-producers remainder=peel}", 200),
        ("linalg-vectorize", 300),
        (REGISTERS, 400),
    ],
)
def test_random_ops(passes, first):
    check = partial(same_results, passes=passes, trials=1)
    assert_mlir_opt_accepts(
        check_programs(IrregularOps, check, count=15, changed=0.3, checked=0.9, first=first)
    )


def after(text, passes):
    """The printed result of `passes`, which must read back as a program that does the same."""
    module = irtool.parse(text)
    irtool.run_passes(module, passes)
    assert_equivalent(text, printed := print_op(module), trials=2)
    return printed


def generic(maps, kinds, inputs, inits, body):
    """Operands map their names to types. The body calls its arguments %a, %b and so on."""
    loops = ", ".join("ij"[: len(kinds)])
    maps = ", ".join(f"affine_map<({loops}) -> ({each})>" for each in maps)
    kinds = ", ".join('"parallel"' if kind == "p" else '"reduction"' for kind in kinds)
    ins, outs = (f"{', '.join(each)} : {', '.join(each.values())}" for each in (inputs, inits))
    args = ", ".join(f"%{name}: i32" for name in "abcd"[: len(inputs) + len(inits)])
    return f"""linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}}
        ins({ins}) outs({outs}) {{ ^bb0({args}): {body} }} -> ({", ".join(inits.values())})"""


ROW, SCALAR, ANY = "tensor<40xi32>", "tensor<i32>", "tensor<?xi32>"
SQUARE = "%n = arith.muli %a, %a : i32 linalg.yield %n : i32"
COPY = "linalg.yield %a : i32"


def test_a_running_total_is_not_computed_tile_by_tile():
    step = "%n = arith.addi %a, %b : i32 linalg.yield %n, %n : i32, i32"
    text = f"""func.func @f(%x: {ROW}, %s: {SCALAR}) -> {ROW} {{
        %sums:2 = {generic(["i", "", "i"], "r", {"%x": ROW}, {"%s": SCALAR, "%x": ROW}, step)}
        %y = {generic(["i", "i"], "p", {"%sums#1": ROW}, {"%x": ROW}, SQUARE)}
        return %y : {ROW} }}"""
    assert after(text, "linalg-tile{tile-sizes=16 fuse-producers}").count("scf.for") == 2


@pytest.mark.parametrize("body", [COPY, SQUARE], ids=["copy", "square"])
def test_the_first_column_of_windows_is_shorter_than_their_source(body):
    windows = "tensor<?x3xi32>"
    text = f"""func.func @f(%long: tensor<7xi32>, %w: tensor<5x3xi32>, %out: tensor<5xi32>)
        -> {ANY} {{
        %x = tensor.cast %long : tensor<7xi32> to {ANY}
        %e = tensor.cast %w : tensor<5x3xi32> to {windows}
        %o = tensor.cast %out : tensor<5xi32> to {ANY}
        %all = {generic(["i + j", "i, j"], "pp", {"%x": ANY}, {"%e": windows}, body)}
        %y = {generic(["i, 0", "i"], "p", {"%all": windows}, {"%o": ANY}, SQUARE)}
        return %y : {ANY} }}"""
    assert after(text, FUSE).count("linalg.generic") == 2


def test_a_chain_keeps_an_init_that_is_handed_on():
    total = "%n = arith.addi %a, %b : i32 linalg.yield %n : i32"
    text = f"""func.func @f(%x: {ROW}, %s: {ROW}) -> {ROW} {{
        %same = {generic(["i", "i"], "p", {"%x": ROW}, {"%s": ROW}, "linalg.yield %b : i32")}
        %sum = {generic(["i", "i"], "p", {"%x": ROW}, {"%same": ROW}, total)}
        %y = {generic(["i", "i"], "p", {"%sum": ROW}, {"%x": ROW}, SQUARE)}
        return %y : {ROW} }}"""
    assert "scf.for" in after(text, "linalg-tile-chains{cache-bytes=16}")


def test_each_tile_of_random_numbers_knows_its_place():
    text = """func.func @f(%seed: i32, %out: tensor<4x4xf32>) -> tensor<4x4xf32> {
        %low = arith.constant 0.0 : f64
        %high = arith.constant 1.0 : f64
        %r = linalg.fill_rng_2d ins(%low, %high, %seed : f64, f64, i32)
            outs(%out : tensor<4x4xf32>) -> tensor<4x4xf32>
        return %r : tensor<4x4xf32> }"""
    assert "scf.for" in after(text, "linalg-tile{tile-sizes=2,2}")


def test_an_offset_is_not_sliced_where_a_loop_may_be_empty():
    type = "tensor<4x?xi32>"
    text = f"""func.func @f(%x: tensor<4x0xi32>) -> {type} {{
        %o = tensor.cast %x : tensor<4x0xi32> to {type}
        %y = {generic(["i, j + 1", "i, j"], "pp", {"%o": type}, {"%o": type}, SQUARE)}
        return %y : {type} }}"""
    assert "scf.for" not in after(text, "linalg-tile{tile-sizes=2,0}")


@pytest.mark.parametrize("element", ["ui8", "si32", "i1", "i4", "i24", "complex<f32>"])
def test_elements_that_no_vector_holds(element):
    type = f"tensor<5x5x{element}>"
    text = f"""func.func @f(%x: {type}) -> {type} {{
        %r = linalg.transpose ins(%x : {type}) outs(%x : {type}) permutation = [1, 0]
        return %r : {type} }}"""
    assert "vector" not in after(text, f"{REGISTERS},linalg-vectorize")
    assert "scf.for" in after(text, "linalg-tile{tile-sizes=2,2 remainder=pad}")


def test_an_empty_tensor_gets_its_unit_dimension_back():
    text = """func.func @f(%x: tensor<0x1xi32>, %fill: i32) -> tensor<0x1xi32> {
        %r = tensor.pad %x nofold low[0, 0] high[0, 0] {
        ^bb0(%i: index, %j: index): tensor.yield %fill : i32
        } : tensor<0x1xi32> to tensor<0x1xi32>
        return %r : tensor<0x1xi32> }"""
    assert "insert_slice" in after(text, "linalg-fold-unit-extent-dims{use-rank-reducing-slices}")
