"""Pairs that differ, although a careless encoding gives both versions the same symbols."""

import pytest

import irtool

# Each has a function, and what stands for HOLE in the original and in the new version.
PAIRS = {
    "a loop inside the loop that it would match": (
        """func.func @f(%m: memref<8xi32>, %k: i64) {
          %c0 = arith.constant 0 : index
          %c1 = arith.constant 1 : index
          %c8 = arith.constant 8 : index
          %rare = arith.constant 987654321 : i64
          %is_rare = arith.cmpi eq, %k, %rare : i64
          %zero = arith.constant 0 : i32
          scf.for %i = %c0 to %c8 step %c1 {
            HOLE
            memref.store %zero, %m[%i] : memref<8xi32> }
          return }""",
        "",
        """scf.for %j = %c0 to %c8 step %c1 {
          %d = arith.subi %i, %j : index
          scf.if %is_rare { %v = memref.load %m[%d] : memref<8xi32> } }""",
    ),
    "two buffers that hold the same": (
        """func.func @f(%k: i64) -> i1 {
          %a = memref.alloca() : memref<2xi32>
          %b = memref.alloca() : memref<2xi32>
          %p = memref.extract_aligned_pointer_as_index %a : memref<2xi32> -> index
          %q = memref.extract_aligned_pointer_as_index %b : memref<2xi32> -> index
          %r = memref.extract_aligned_pointer_as_index HOLE : memref<2xi32> -> index
          %is_same = arith.cmpi eq, %p, %r : index
          %rare = arith.constant 987654321 : i64
          %is_rare = arith.cmpi eq, %k, %rare : i64
          %both = arith.andi %is_same, %is_rare : i1
          return %both : i1 }""",
        "%a",
        "%b",
    ),
    "a body that reads the global that its op writes": (
        """memref.global @g : memref<2xi32> = dense<[1, 2]>
        func.func @f() {
          %g = memref.get_global @g : memref<2xi32>
          %c0 = arith.constant 0 : index
          %early = memref.load %g[%c0] : memref<2xi32>
          linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
              outs(%g : memref<2xi32>) {
          ^bb0(%old: i32):
            %h = memref.get_global @g : memref<2xi32>
            %late = memref.load %h[%c0] : memref<2xi32>
            %new = arith.addi HOLE, %old : i32
            linalg.yield %new : i32 }
          return }""",
        "%early",
        "%late",
    ),
    "two NaNs, seen as bits": (
        """func.func @f(%k: i64) -> i32 {
          %nan = arith.constant HOLE : f32
          %bits = arith.bitcast %nan : f32 to i32
          return %bits : i32 }""",
        "0x7FC00000",
        "0xFFC00001",
    ),
    "a reduction whose loop is called parallel": (
        """func.func @f(%t: tensor<?xi32>, %s: tensor<i32>) -> tensor<i32> {
          %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>],
              iterator_types = ["HOLE"]} ins(%t : tensor<?xi32>) outs(%s : tensor<i32>) {
          ^bb0(%x: i32, %sum: i32):
            %new = arith.addi %x, %sum : i32
            linalg.yield %new : i32 } -> tensor<i32>
          return %r : tensor<i32> }""",
        "reduction",
        "parallel",
    ),
    "an affine expression that overflows only in the new version": (
        """func.func @f(%x: index) -> index {
          %big = affine.apply affine_map<(d) -> (d * HOLE)>(%x)
          %r = affine.apply affine_map<(d) -> (d floordiv HOLE)>(%big)
          return %r : index }""",
        "1",
        "4294967296",
    ),
    "a memref of memrefs": (
        """func.func @f(%a: memref<2xi32>, %i: index) -> i32 {
          %c0 = arith.constant 0 : index
          %all = memref.alloca() : memref<2xmemref<2xi32>>
          memref.store %a, %all[%c0] : memref<2xmemref<2xi32>>
          %one = memref.load %all[%i] : memref<2xmemref<2xi32>>
          %c1 = arith.constant 1 : index
          %v = memref.load %one[HOLE] : memref<2xi32>
          return %v : i32 }""",
        "%c0",
        "%c1",
    ),
}


@pytest.mark.parametrize("name", PAIRS)
def test_it_is_not_proved(name):
    text, *fillings = PAIRS[name]
    versions = [text.replace("HOLE", each) for each in fillings]
    (finding,) = irtool.compare(*versions, entry="f", trials=0, proof_budget=300_000).findings
    assert not finding.is_proved


OVERFLOWING = {
    "nothing": "",
    "apply": "%o = affine.apply affine_map<(d) -> (d * 4294967296)>(%x)",
    "min": "%o = affine.min affine_map<(d) -> (d * 4294967296, 7)>(%x)",
    "if": "affine.if affine_set<(d) : (d * 4294967296 + 1 >= 0)>(%x) {}",
    "for": "affine.for %i = 0 to min affine_map<()[s] -> (s * 4294967296, 1)>()[%x] {}",
}


@pytest.mark.parametrize("trials", [0, 64])
@pytest.mark.parametrize(
    ("old", "new"),
    [*(("nothing", each) for each in OVERFLOWING), ("apply", "apply"), ("min", "min")],
)
def test_an_unused_affine_overflow_hides_no_input(old, new, trials):
    text = """func.func @f(%x: index) -> index {{
      {}
      %low = arith.index_cast %x : index to i32
      %narrow = arith.index_cast %low : i32 to index
      return {} : index }}"""
    versions = text.format(OVERFLOWING[old], "%x"), text.format(OVERFLOWING[new], "%narrow")
    assert irtool.compare(*versions, trials=trials).different


def test_regrouping_an_affine_expression_is_no_difference():
    text = """func.func @f(%x: index, %y: index) -> index {{
      %r = affine.min affine_map<(x, y) -> ({}, 7)>(%x, %y)
      return %r : index }}"""
    (finding,) = irtool.compare(text.format("(x - y) * 4"), text.format("x * 4 - y * 4")).findings
    assert finding.verdict == "equal" and not finding.is_proved


def test_a_divisor_that_overflows_is_undefined_in_one_map_or_two():
    text = """func.func @f(%x: index, %n: index) -> index {{
      %m = affine.apply affine_map<()[n] -> (n * 3)>()[%n]
      %r = affine.apply affine_map<(x)[n, m] -> (x mod {})>(%x)[%n, %m]
      return %r : index }}"""
    assert irtool.compare(text.format("m"), text.format("(n * 3)"))


def test_a_zero_divisor_is_undefined_even_if_the_dividend_is_poison():
    text = """func.func @f(%n: index) -> index {{
      %x = ub.poison : index
      %r = affine.apply affine_map<(x)[n] -> (x {} n)>(%x)[%n]
      return %n : index }}"""
    (finding,) = irtool.compare(text.format("+"), text.format("mod"), trials=0).findings
    assert finding.verdict == "different"
