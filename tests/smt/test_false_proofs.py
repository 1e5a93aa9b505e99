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
