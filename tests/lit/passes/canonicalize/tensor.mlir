// RUN: irtool --canonicalize=test-convergence %s | FileCheck %s

// CHECK-LABEL: @sizes_come_from_operands
// CHECK: %[[WIDTH:.*]] = tensor.dim %arg0, %c1
// CHECK-NEXT: return %arg1, %[[WIDTH]], %c2
func.func @sizes_come_from_operands(%t: tensor<?x?xf32>, %n: index, %x: f32) -> (index, index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %row = tensor.extract_slice %t[0, 0] [1, %n] [1, 1] : tensor<?x?xf32> to tensor<?xf32>
  %a = tensor.dim %row, %c0 : tensor<?xf32>
  %changed = tensor.insert %x into %t[%n, %n] : tensor<?x?xf32>
  %b = tensor.dim %changed, %c1 : tensor<?x?xf32>
  %c = tensor.rank %t : tensor<?x?xf32>
  return %a, %b, %c : index, index, index
}

// CHECK-LABEL: @undefined_constants_stay
// CHECK: tensor.empty(%c-1)
// CHECK-NEXT: tensor.extract_slice %arg0[%c9] [2] [1]
// CHECK-NEXT: tensor.dim %arg0, %c9
// CHECK-NEXT: tensor.extract %{{.*}}[%c-1]
func.func @undefined_constants_stay(%t: tensor<4xf32>) -> (tensor<?xf32>, tensor<2xf32>, index, i32) {
  %negative = arith.constant -1 : index
  %far = arith.constant 9 : index
  %table = arith.constant dense<[1, 2]> : tensor<2xi32>
  %a = tensor.empty(%negative) : tensor<?xf32>
  %b = tensor.extract_slice %t[%far] [2] [1] : tensor<4xf32> to tensor<2xf32>
  %c = tensor.dim %t, %far : tensor<4xf32>
  %d = tensor.extract %table[%negative] : tensor<2xi32>
  return %a, %b, %c, %d : tensor<?xf32>, tensor<2xf32>, index, i32
}

// CHECK-LABEL: @same_dimension_is_dropped
// CHECK-NEXT: tensor.extract_slice %arg0[0, 0, 1] [1, 3, 1] [1, 1, 1] : tensor<2x3x2xf32> to tensor<3x1xf32>
// CHECK-NEXT: tensor.cast %{{.*}} : tensor<3x1xf32> to tensor<3x?xf32>
func.func @same_dimension_is_dropped(%t: tensor<2x3x2xf32>) -> tensor<3x?xf32> {
  %c1 = arith.constant 1 : index
  %hidden = tensor.cast %t : tensor<2x3x2xf32> to tensor<?x?x?xf32>
  %s = tensor.extract_slice %hidden[0, 0, %c1] [1, 3, %c1] [1, 1, 1] : tensor<?x?x?xf32> to tensor<3x?xf32>
  return %s : tensor<3x?xf32>
}

// CHECK-LABEL: @slices
// CHECK-NEXT: %[[MERGED:.*]] = tensor.extract_slice %arg0[3] [2] [4]
// CHECK-NEXT: %[[REVERSED:.*]] = tensor.extract_slice %arg0[7] [8] [-1]
// CHECK-NEXT: return %[[MERGED]], %[[REVERSED]], %arg0, %arg1
func.func @slices(%t: tensor<8xf32>, %p: tensor<2xf32>, %i: index) -> (tensor<2xf32>, tensor<8xf32>, tensor<8xf32>, tensor<2xf32>) {
  %odd = tensor.extract_slice %t[1] [4] [2] : tensor<8xf32> to tensor<4xf32>
  %a = tensor.extract_slice %odd[1] [2] [2] : tensor<4xf32> to tensor<2xf32>
  %b = tensor.extract_slice %t[7] [8] [-1] : tensor<8xf32> to tensor<8xf32>
  %part = tensor.extract_slice %t[%i] [2] [1] : tensor<8xf32> to tensor<2xf32>
  %c = tensor.insert_slice %part into %t[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
  %written = tensor.insert_slice %p into %t[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
  %d = tensor.extract_slice %written[%i] [2] [1] : tensor<8xf32> to tensor<2xf32>
  return %a, %b, %c, %d : tensor<2xf32>, tensor<8xf32>, tensor<8xf32>, tensor<2xf32>
}

// CHECK-LABEL: @regroupings_merge
// CHECK-NEXT: tensor.collapse_shape %arg0 {{\[}}[0, 1], [2]] : tensor<2x3x?xf32> into tensor<6x?xf32>
// CHECK-NEXT: return
func.func @regroupings_merge(%t: tensor<2x3x?xf32>, %n: index) -> tensor<6x?xf32> {
  %flat = tensor.collapse_shape %t [[0, 1, 2]] : tensor<2x3x?xf32> into tensor<?xf32>
  %r = tensor.expand_shape %flat [[0, 1]] output_shape [6, %n] : tensor<?xf32> into tensor<6x?xf32>
  return %r : tensor<6x?xf32>
}

// CHECK-LABEL: @two_unknown_sizes_may_differ
// CHECK-NEXT: tensor.collapse_shape
// CHECK-NEXT: tensor.expand_shape
func.func @two_unknown_sizes_may_differ(%t: tensor<?x?xf32>, %m: index, %n: index) -> tensor<?x?xf32> {
  %flat = tensor.collapse_shape %t [[0, 1]] : tensor<?x?xf32> into tensor<?xf32>
  %r = tensor.expand_shape %flat [[0, 1]] output_shape [%m, %n] : tensor<?xf32> into tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}

// CHECK-LABEL: @pads_merge
// CHECK-NEXT: tensor.pad %arg0 low[3] high[1]
// CHECK-NOT: tensor.pad
func.func @pads_merge(%t: tensor<4xf32>, %x: f32) -> tensor<8xf32> {
  %a = tensor.pad %t low[1] high[1] { ^bb0(%i: index): tensor.yield %x : f32 } : tensor<4xf32> to tensor<6xf32>
  %b = tensor.pad %a low[2] high[0] { ^bb0(%i: index): tensor.yield %x : f32 } : tensor<6xf32> to tensor<8xf32>
  return %b : tensor<8xf32>
}

// CHECK-LABEL: @pads_stay
// CHECK: low[%arg1] high[0]
// CHECK: low[1] high[0]
// CHECK: low[2] high[0]
// CHECK: low[%arg1] high[%arg2]
// CHECK: nofold low[0] high[0]
// CHECK: tensor<4xf32> to tensor<4xi32>
func.func @pads_stay(%t: tensor<4xf32>, %m: index, %n: index, %k: i32) -> (tensor<?xf32>, tensor<4xf32>, tensor<4xi32>) {
  %zero = arith.constant 0.0 : f32
  %minus = arith.constant -0.0 : f32
  %may_crop = tensor.pad %t low[%m] high[0] { ^bb0(%i: index): tensor.yield %zero : f32 } : tensor<4xf32> to tensor<?xf32>
  %grown = tensor.pad %may_crop low[1] high[0] { ^bb0(%i: index): tensor.yield %zero : f32 } : tensor<?xf32> to tensor<?xf32>
  %other_sign = tensor.pad %grown low[2] high[0] { ^bb0(%i: index): tensor.yield %minus : f32 } : tensor<?xf32> to tensor<?xf32>
  %may_shift = tensor.pad %t low[%m] high[%n] { ^bb0(%i: index): tensor.yield %zero : f32 } : tensor<4xf32> to tensor<4xf32>
  %kept = tensor.pad %may_shift nofold low[0] high[0] { ^bb0(%i: index): tensor.yield %zero : f32 } : tensor<4xf32> to tensor<4xf32>
  %nonsense = tensor.pad %t low[0] high[0] { ^bb0(%i: index): tensor.yield %k : i32 } : tensor<4xf32> to tensor<4xi32>
  return %other_sign, %kept, %nonsense : tensor<?xf32>, tensor<4xf32>, tensor<4xi32>
}

// CHECK-LABEL: @known_elements
// CHECK-NEXT: %[[THREE:.*]] = arith.constant 3 : index
// CHECK-NEXT: %[[SQUARE:.*]] = arith.muli %arg0, %arg0
// CHECK-NEXT: return %[[THREE]], %[[SQUARE]], %arg0
func.func @known_elements(%i: index) -> (index, index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %table = arith.constant dense<[1, 2, 3, 4]> : tensor<4xindex>
  %square = tensor.expand_shape %table [[0, 1]] output_shape [2, 2] : tensor<4xindex> into tensor<2x2xindex>
  %a = tensor.extract %square[%c1, %c0] : tensor<2x2xindex>
  %squares = tensor.generate {
  ^bb0(%j: index):
    %product = arith.muli %j, %j : index
    tensor.yield %product : index
  } : tensor<9xindex>
  %b = tensor.extract %squares[%i] : tensor<9xindex>
  %listed = tensor.from_elements %c0, %i : tensor<2xindex>
  %c = tensor.extract %listed[%c1] : tensor<2xindex>
  return %a, %b, %c : index, index, index
}

// CHECK-LABEL: @generated_from_memory
// CHECK: tensor.generate
// CHECK: memref.store
// CHECK-NEXT: tensor.extract
func.func @generated_from_memory(%m: memref<4xf32>, %i: index, %x: f32) -> f32 {
  %t = tensor.generate {
  ^bb0(%j: index):
    %element = memref.load %m[%j] : memref<4xf32>
    tensor.yield %element : f32
  } : tensor<4xf32>
  memref.store %x, %m[%i] : memref<4xf32>
  %r = tensor.extract %t[%i] : tensor<4xf32>
  return %r : f32
}

// CHECK-LABEL: @cast_in_a_branch_proves_nothing_outside
// CHECK-NEXT: tensor.extract_slice %arg0[0] [%arg1] [1]
func.func @cast_in_a_branch_proves_nothing_outside(%t: tensor<8xf32>, %n: index, %c: i1) {
  %s = tensor.extract_slice %t[0] [%n] [1] : tensor<8xf32> to tensor<?xf32>
  scf.if %c {
    %four = tensor.cast %s : tensor<?xf32> to tensor<4xf32>
    foreign.use %four : tensor<4xf32>
  }
  return
}

// CHECK-LABEL: @foreign_border
// CHECK: foreign.region
// CHECK: tensor.dim
func.func @foreign_border(%n: index) {
  %t = tensor.empty(%n) : tensor<?xf32>
  foreign.region {
    %c0 = arith.constant 0 : index
    %size = tensor.dim %t, %c0 : tensor<?xf32>
    foreign.use %size : index
  }
  return
}

// CHECK-LABEL: @encodings_differ
// CHECK-NOT: tensor.cast
// CHECK: tensor.insert_slice
// CHECK: tensor.pad
// CHECK-NOT: tensor.cast
func.func @encodings_differ(%a: tensor<4xf32, "packed">, %b: tensor<4xf32>) -> (tensor<4xf32>, tensor<6xf32, "packed">) {
  %whole = tensor.insert_slice %a into %b[0] [4] [1] : tensor<4xf32, "packed"> into tensor<4xf32>
  %ones = arith.constant dense<1.0> : tensor<4xf32>
  %one = arith.constant 1.0 : f32
  %more = tensor.pad %ones low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %one : f32
  } : tensor<4xf32> to tensor<6xf32, "packed">
  return %whole, %more : tensor<4xf32>, tensor<6xf32, "packed">
}
