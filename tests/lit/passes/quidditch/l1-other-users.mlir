// RUN: irtool %s --quidditch-lower-l1-allocations --remarks -o %t 2>&1 | FileCheck %s --check-prefix=WHY
// RUN: FileCheck %s <%t

!tile = memref<4xf32, #quidditch_snitch.l1_encoding>

func.func private @elsewhere()

// CHECK-LABEL: @calls_a_declaration
// CHECK-NEXT: memref.alloca
// WHY: left alone: its function calls another that may use the same bytes of L1
func.func @calls_a_declaration() {
  %m = memref.alloca() : !tile
  call @elsewhere() : () -> ()
  return
}

// CHECK-LABEL: @given_l1
// CHECK-NEXT: memref.alloca
// WHY: left alone: an outside caller passes L1 memory
func.func @given_l1(%given: !tile) {
  %m = memref.alloca() : !tile
  return
}

// CHECK-LABEL: @unfenced
// CHECK: memref.alloc
// CHECK: memref.view
// WHY: left alone: a microkernel may still be using it when it is allocated again
func.func @unfenced(%n: index) {
  scf.for %i = %n to %n step %n {
    %m = memref.alloc() : !tile
    quidditch_snitch.memref.microkernel(%m) : !tile {
    ^bb0(%a: !tile):
    }
  }
  scf.for %i = %n to %n step %n {
    %m = memref.alloc() : !tile
    scf.for %j = %n to %n step %n {
      quidditch_snitch.memref.microkernel(%m) : !tile {
      ^bb0(%a: !tile):
      }
    }
    quidditch_snitch.microkernel_fence
  }
  return
}
