// RUN: irtool --canonicalize --cse --check-equivalence --allow-unchecked %s | FileCheck %s

// CHECK-LABEL: @one_op_for_a_chain
// CHECK-NEXT: %[[ROW:.*]] = vector.extract %arg0[1] : vector<3xi32> from vector<2x3xi32>
// CHECK-NEXT: return %[[ROW]]
func.func @one_op_for_a_chain(%v: vector<2x3xi32>) -> vector<3xi32> {
  %0 = vector.transpose %v, [1, 0] : vector<2x3xi32> to vector<3x2xi32>
  %1 = vector.shape_cast %0 : vector<3x2xi32> to vector<6xi32>
  %2 = vector.shuffle %1, %1 [1, 3, 11] : vector<6xi32>, vector<6xi32>
  return %2 : vector<3xi32>
}

// Only a scalable dimension that is all true or all false has a constant mask.
// CHECK-LABEL: @masks
// CHECK: vector.constant_mask [3, 2] : vector<4x2xi1>
// CHECK-NEXT: vector.create_mask %{{.*}} : vector<[4]xi1>
func.func @masks() -> (vector<4x2xi1>, vector<[4]xi1>) {
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %0 = vector.create_mask %c3, %c4 : vector<4x2xi1>
  %1 = vector.create_mask %c4 : vector<[4]xi1>
  return %0, %1 : vector<4x2xi1>, vector<[4]xi1>
}

// A masked read has padding where its source has elements.
// CHECK-LABEL: @copies
// CHECK: %[[PADDED:.*]] = vector.transfer_write
// CHECK-NEXT: return %arg0, %[[PADDED]]
func.func @copies(%x: tensor<4xi32>, %y: tensor<4xi32>, %m: vector<4xi1>, %p: i32) -> (tensor<4xi32>, tensor<4xi32>) {
  %c0 = arith.constant 0 : index
  %all = vector.transfer_read %x[%c0], %p : tensor<4xi32>, vector<4xi32>
  %0 = vector.transfer_write %all, %y[%c0] : vector<4xi32>, tensor<4xi32>
  %some = vector.transfer_read %x[%c0], %p, %m : tensor<4xi32>, vector<4xi32>
  %1 = vector.transfer_write %some, %y[%c0] : vector<4xi32>, tensor<4xi32>
  return %0, %1 : tensor<4xi32>, tensor<4xi32>
}

// The op under a mask is neither folded nor shared with one that has no mask.
// CHECK-LABEL: @masked
// CHECK-NEXT: vector.reduction
// CHECK-NEXT: vector.mask %arg1 { vector.reduction <add>, %arg0
// CHECK-NEXT: vector.mask %arg3 { vector.reduction <add>, %arg2
func.func @masked(%v: vector<4xi32>, %m: vector<4xi1>, %one: vector<1xi32>, %bit: vector<1xi1>) -> (i32, i32, i32) {
  %0 = vector.reduction <add>, %v : vector<4xi32> into i32
  %1 = vector.mask %m { vector.reduction <add>, %v : vector<4xi32> into i32 } : vector<4xi1> -> i32
  %2 = vector.mask %bit { vector.reduction <add>, %one : vector<1xi32> into i32 } : vector<1xi1> -> i32
  return %0, %1, %2 : i32, i32, i32
}

// CHECK-LABEL: @nothing_to_reduce
// CHECK-NEXT: arith.mulf %arg1, %arg0
func.func @nothing_to_reduce(%v: vector<2xf32>, %acc: vector<2xf32>) -> vector<2xf32> {
  %0 = vector.multi_reduction <mul>, %v, %acc [] : vector<2xf32> to vector<2xf32>
  return %0 : vector<2xf32>
}

// A difference may wrap, so only its being zero says something of its operands.
// CHECK-LABEL: @index
// CHECK-DAG: index.add %arg0, %idx6
// CHECK-DAG: index.cmp eq(%arg0, %arg1)
// CHECK-DAG: index.cmp slt(%{{[0-9]+}}, %idx0)
func.func @index(%x: index, %y: index) -> (index, i1, i1) {
  %zero = index.constant 0
  %three = index.constant 3
  %0 = index.add %three, %x
  %1 = index.add %0, %three
  %2 = index.sub %x, %y
  %3 = index.cmp eq(%2, %zero)
  %4 = index.cmp slt(%2, %zero)
  return %1, %3, %4 : index, i1, i1
}
