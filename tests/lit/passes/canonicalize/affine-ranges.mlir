// RUN: irtool %s --canonicalize | FileCheck %s

// CHECK-LABEL: @small_remainder
// CHECK: %[[R:.*]] = arith.remui
// CHECK-NEXT: return %[[R]]
func.func @small_remainder(%n: index) -> index {
  %c4 = arith.constant 4 : index
  %r = arith.remui %n, %c4 : index
  %m = affine.min affine_map<()[s] -> (s, 8)>()[%r]
  return %m : index
}

// The sum may wrap around, and so be less than 1.
// CHECK-LABEL: @may_wrap
// CHECK: affine.max
func.func @may_wrap(%t: tensor<?xf32>) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %t, %c0 : tensor<?xf32>
  %s = arith.addi %n, %c1 : index
  %m = affine.max affine_map<()[s] -> (s, 1)>()[%s]
  return %m : index
}

// Each tile of 4 fits into 16, but the last one does not fit into 14.
// CHECK-LABEL: @tiles
// CHECK: %[[REST:.*]] = affine.min
// CHECK-NEXT: call @use(%c4, %[[REST]])
func.func @tiles() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c16 = arith.constant 16 : index
  scf.for %i = %c0 to %c16 step %c4 {
    %full = affine.min affine_map<(i) -> (4, 16 - i)>(%i)
    %rest = affine.min affine_map<(i) -> (4, 14 - i)>(%i)
    func.call @use(%full, %rest) : (index, index) -> ()
  }
  return
}
func.func private @use(index, index)
