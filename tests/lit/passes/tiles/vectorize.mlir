// RUN: irtool %s --linalg-vectorize --hoist-accumulators --check-equivalence | FileCheck %s
// RUN: irtool %s --linalg-vectorize --hoist-accumulators --remarks -o /dev/null 2>&1 | FileCheck %s --check-prefix=WHY

// CHECK-LABEL: @integer_sum
// CHECK: vector.multi_reduction <add>, {{.*}} [1] : vector<4x8xi32> to vector<4xi32>
func.func @integer_sum(%a: tensor<4x8xi32>, %b: tensor<4xi32>) -> tensor<4xi32> {
  %0 = linalg.reduce { arith.addi } ins(%a : tensor<4x8xi32>) outs(%b : tensor<4xi32>) dimensions = [1]
  return %0 : tensor<4xi32>
}

// CHECK-LABEL: @float_sum
// CHECK-NEXT: linalg.reduce
// WHY: left alone: reducing floats in another order would change the rounding
func.func @float_sum(%a: tensor<4x8xf32>, %b: tensor<4xf32>) -> tensor<4xf32> {
  %0 = linalg.reduce { arith.addf } ins(%a : tensor<4x8xf32>) outs(%b : tensor<4xf32>) dimensions = [1]
  return %0 : tensor<4xf32>
}

// CHECK-LABEL: @overlap
// CHECK-NEXT: linalg.copy
// WHY: left alone: it may read elements that it has written
func.func @overlap(%a: memref<4xf32>, %b: memref<4xf32>) {
  linalg.copy ins(%a : memref<4xf32>) outs(%b : memref<4xf32>)
  return
}

// CHECK-LABEL: @accumulator
// CHECK: vector.transfer_read
// CHECK-NEXT: scf.for {{.*}} -> (vector<4xf32>)
// CHECK-NEXT: arith.addf
// CHECK-NEXT: scf.yield
// CHECK-NEXT: }
// CHECK-NEXT: vector.transfer_write
// CHECK-NEXT: scf.for
// CHECK-NEXT: vector.transfer_read
// CHECK: scf.for
// CHECK-NEXT: vector.transfer_read
// WHY-DAG: left alone: 'memref.store' may touch the same memory
// WHY-DAG: left alone: the loop may not run
func.func @accumulator(%m: memref<4xf32>, %other: memref<4xf32>, %v: vector<4xf32>, %x: f32, %n: i2) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %end = arith.index_cast %n : i2 to index
  scf.for %i = %c0 to %c8 step %c1 {
    %0 = vector.transfer_read %m[%c0], %x {in_bounds = [true]} : memref<4xf32>, vector<4xf32>
    %1 = arith.addf %0, %v : vector<4xf32>
    vector.transfer_write %1, %m[%c0] {in_bounds = [true]} : vector<4xf32>, memref<4xf32>
  }
  scf.for %i = %c0 to %c8 step %c1 {
    %0 = vector.transfer_read %m[%c0], %x {in_bounds = [true]} : memref<4xf32>, vector<4xf32>
    %1 = arith.addf %0, %v : vector<4xf32>
    vector.transfer_write %1, %m[%c0] {in_bounds = [true]} : vector<4xf32>, memref<4xf32>
    memref.store %x, %other[%c0] : memref<4xf32>
  }
  scf.for %i = %c0 to %end step %c1 {
    %0 = vector.transfer_read %m[%c0], %x {in_bounds = [true]} : memref<4xf32>, vector<4xf32>
    %1 = arith.addf %0, %v : vector<4xf32>
    vector.transfer_write %1, %m[%c0] {in_bounds = [true]} : vector<4xf32>, memref<4xf32>
  }
  return
}
