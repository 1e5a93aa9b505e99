// RUN: irtool --loop-invariant-code-motion %s | FileCheck %s
// RUN: irtool --loop-invariant-code-motion --remarks %s -o /dev/null 2>&1 | FileCheck %s --check-prefix=WHY

// CHECK-LABEL: @nest
// CHECK-NEXT: arith.constant 3
// CHECK-NEXT: arith.divsi
// CHECK-NEXT: linalg.fill
// CHECK-NEXT: affine.for
// CHECK-NEXT: arith.addi
// CHECK-NEXT: scf.for
// CHECK-NEXT: tensor.extract
// CHECK-NEXT: memref.store
func.func @nest(%m: memref<?xindex>, %x: index, %n: index, %t: tensor<8xindex>) {
  affine.for %i = 0 to 8 {
    scf.for %j = %x to %n step %n {
      %three = arith.constant 3 : index
      %third = arith.divsi %x, %three : index
      %full = linalg.fill ins(%third : index) outs(%t : tensor<8xindex>) -> tensor<8xindex>
      %row = arith.addi %third, %i : index
      %element = tensor.extract %full[%row] : tensor<8xindex>
      memref.store %element, %m[%j] : memref<?xindex>
    }
  }
  return
}

// CHECK-LABEL: @must_stay
// CHECK-NEXT: scf.for
// WHY: remark: left alone: it is not known to be defined for all operands
// WHY: remark: left alone: it may read memory
// WHY: remark: left alone: it may allocate memory
// WHY: remark: left alone: 'other.value' may have any effect
func.func @must_stay(%m: memref<index>, %x: index, %n: index, %c: i1) {
  scf.for %i = %x to %n step %n {
    %quotient = arith.divui %x, %n : index
    %loaded = memref.load %m[] : memref<index>
    %buffer = memref.alloc() : memref<index>
    %foreign = other.value %x : index
    %may_branch_on_poison = scf.if %c -> index {
      scf.yield %x : index
    } else {
      scf.yield %n : index
    }
    other.region {
      %inside = arith.addi %x, %n : index
    }
  }
  return
}

// A `linalg.index` uses nothing, and yet belongs to its op.
// CHECK-LABEL: @indices_stay_in_their_op
// CHECK-NEXT: scf.for
// CHECK-NEXT: linalg.map
// CHECK: linalg.index 0
func.func @indices_stay_in_their_op(%t: tensor<4xindex>, %n: index) -> tensor<4xindex> {
  %r = scf.for %i = %n to %n step %n iter_args(%x = %t) -> tensor<4xindex> {
    %y = linalg.map outs(%x : tensor<4xindex>) (%unused: index) {
      %j = linalg.index 0 : index
      linalg.yield %j : index
    }
    scf.yield %y : tensor<4xindex>
  }
  return %r : tensor<4xindex>
}

// CHECK-LABEL: @sizes_may_disagree
// CHECK-NEXT: arith.mulf %arg0, %arg0
// CHECK-NEXT: affine.for
// CHECK-NEXT: arith.addf
func.func @sizes_may_disagree(%a: tensor<?xf32>, %b: tensor<?xf32>, %n: index) {
  affine.for %i = 0 to %n {
    %square = arith.mulf %a, %a : tensor<?xf32>
    %sum = arith.addf %a, %b : tensor<?xf32>
  }
  return
}

// CHECK-LABEL: @divisor_from_outside_a_foreign_op
// CHECK: foreign.region
// CHECK-NEXT: arith.muli
// CHECK-NEXT: affine.for
// CHECK-NEXT: arith.divsi
func.func @divisor_from_outside_a_foreign_op(%x: i32) {
  %three = arith.constant 3 : i32
  foreign.region %three {
    affine.for %i = 0 to 0 {
      %product = arith.muli %x, %three : i32
      %quotient = arith.divsi %x, %three : i32
    }
  }
  return
}
