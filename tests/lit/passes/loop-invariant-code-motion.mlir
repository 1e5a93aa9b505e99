// RUN: irtool --loop-invariant-code-motion %s | FileCheck %s
// RUN: irtool --loop-invariant-code-motion --remarks %s -o /dev/null 2>&1 | FileCheck %s --check-prefix=WHY

// CHECK-LABEL: @nest
// CHECK-NEXT: arith.constant 3
// CHECK-NEXT: arith.divsi
// CHECK-NEXT: scf.if
// CHECK: affine.for
// CHECK-NEXT: arith.addi
// CHECK-NEXT: scf.for
// CHECK-NEXT: memref.store
func.func @nest(%m: memref<?xindex>, %x: index, %n: index, %c: i1) {
  affine.for %i = 0 to 8 {
    scf.for %j = %x to %n step %n {
      %three = arith.constant 3 : index
      %third = arith.divsi %x, %three : index
      %either = scf.if %c -> index {
        scf.yield %third : index
      } else {
        scf.yield %n : index
      }
      %row = arith.addi %either, %i : index
      memref.store %row, %m[%j] : memref<?xindex>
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
    %captures = scf.if %c -> index {
      scf.yield %i : index
    } else {
      scf.yield %n : index
    }
    other.region {
      %inside = arith.addi %x, %n : index
    }
  }
  return
}
