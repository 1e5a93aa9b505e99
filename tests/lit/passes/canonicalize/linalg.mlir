// RUN: irtool --canonicalize=test-convergence %s | FileCheck %s

#same = affine_map<(i, j) -> (i, j)>
#swapped = affine_map<(i, j) -> (j, i)>

// CHECK-LABEL: @identity
// CHECK-NEXT: %[[MOVED:.*]] = linalg.generic
// CHECK: return %arg0, %[[MOVED]]
func.func @identity(%t: tensor<2x2xf32>, %init: tensor<2x2xf32>) -> (tensor<2x2xf32>, tensor<2x2xf32>) {
  %a = linalg.generic {indexing_maps = [#swapped, #swapped], iterator_types = ["parallel", "parallel"]} ins(%t : tensor<2x2xf32>) outs(%init : tensor<2x2xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<2x2xf32>
  %b = linalg.generic {indexing_maps = [#same, #swapped], iterator_types = ["parallel", "parallel"]} ins(%t : tensor<2x2xf32>) outs(%init : tensor<2x2xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<2x2xf32>
  return %a, %b : tensor<2x2xf32>, tensor<2x2xf32>
}

// CHECK-LABEL: @copies_of_buffers
// CHECK-NEXT: linalg.copy ins(%arg0 : memref<2xf32>) outs(%arg1 : memref<2xf32>)
// CHECK-NEXT: return
func.func @copies_of_buffers(%a: memref<2xf32>, %b: memref<2xf32>, %c: memref<0xf32>, %d: memref<0xf32>) {
  linalg.copy ins(%a : memref<2xf32>) outs(%a : memref<2xf32>)
  linalg.copy ins(%a : memref<2xf32>) outs(%b : memref<2xf32>)
  linalg.copy ins(%c : memref<0xf32>) outs(%d : memref<0xf32>)
  return
}

// CHECK-LABEL: @casts_go
// CHECK-NEXT: linalg.matmul ins(%arg0, %arg0 : tensor<2x2xf32>, tensor<2x2xf32>) outs(%arg0 : tensor<2x2xf32>)
// CHECK-NEXT: return
func.func @casts_go(%t: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %h = tensor.cast %t : tensor<2x2xf32> to tensor<?x?xf32>
  %p = linalg.matmul ins(%h, %h : tensor<?x?xf32>, tensor<?x?xf32>) outs(%h : tensor<?x?xf32>) -> tensor<?x?xf32>
  %r = tensor.cast %p : tensor<?x?xf32> to tensor<2x2xf32>
  return %r : tensor<2x2xf32>
}

// CHECK-LABEL: @only_an_unread_fill_goes
// CHECK-NEXT: linalg.add ins({{.*}}) outs(%arg0 :
// CHECK-NEXT: linalg.fill
// CHECK-NEXT: linalg.matmul
func.func @only_an_unread_fill_goes(%t: tensor<2x2xf32>, %x: f32) -> tensor<2x2xf32> {
  %unread = linalg.fill ins(%x : f32) outs(%t : tensor<2x2xf32>) -> tensor<2x2xf32>
  %sum = linalg.add ins(%t, %t : tensor<2x2xf32>, tensor<2x2xf32>) outs(%unread : tensor<2x2xf32>) -> tensor<2x2xf32>
  %read = linalg.fill ins(%x : f32) outs(%t : tensor<2x2xf32>) -> tensor<2x2xf32>
  %r = linalg.matmul ins(%sum, %t : tensor<2x2xf32>, tensor<2x2xf32>) outs(%read : tensor<2x2xf32>) -> tensor<2x2xf32>
  return %r : tensor<2x2xf32>
}

// CHECK-LABEL: @transposes_merge
// CHECK-NEXT: linalg.transpose ins(%arg0 : {{.*}} permutation = [2, 1, 0]
// CHECK-NEXT: return
func.func @transposes_merge(%t: tensor<2x3x4xf32>, %a: tensor<3x4x2xf32>, %b: tensor<4x3x2xf32>) -> tensor<4x3x2xf32> {
  %first = linalg.transpose ins(%t : tensor<2x3x4xf32>) outs(%a : tensor<3x4x2xf32>) permutation = [1, 2, 0]
  %r = linalg.transpose ins(%first : tensor<3x4x2xf32>) outs(%b : tensor<4x3x2xf32>) permutation = [1, 0, 2]
  return %r : tensor<4x3x2xf32>
}

// CHECK-LABEL: @padding_is_there_already
// CHECK: %[[FILLED:.*]] = linalg.fill
// CHECK-NEXT: %[[FIRST:.*]] = tensor.insert_slice %arg0 into %[[FILLED]][1] [2] [1]
// CHECK-NEXT: tensor.insert_slice %padded into %[[FIRST]][2] [4] [1]
func.func @padding_is_there_already(%t: tensor<2xf32>, %init: tensor<8xf32>, %x: f32) -> tensor<8xf32> {
  %p = tensor.pad %t low[1] high[1] { ^bb0(%i: index): tensor.yield %x : f32 } : tensor<2xf32> to tensor<4xf32>
  %filled = linalg.fill ins(%x : f32) outs(%init : tensor<8xf32>) -> tensor<8xf32>
  %first = tensor.insert_slice %p into %filled[0] [4] [1] : tensor<4xf32> into tensor<8xf32>
  %overlapping = tensor.insert_slice %p into %first[2] [4] [1] : tensor<4xf32> into tensor<8xf32>
  return %overlapping : tensor<8xf32>
}

// CHECK-LABEL: @unpack_undoes_pack
// CHECK-NEXT: return %arg0
func.func @unpack_undoes_pack(%t: tensor<7xf32>, %tiles: tensor<2x4xf32>, %x: f32) -> tensor<7xf32> {
  %p = linalg.pack %t padding_value(%x : f32) inner_dims_pos = [0] inner_tiles = [4] into %tiles : tensor<7xf32> -> tensor<2x4xf32>
  %r = linalg.unpack %p inner_dims_pos = [0] inner_tiles = [4] into %t : tensor<2x4xf32> -> tensor<7xf32>
  return %r : tensor<7xf32>
}

// CHECK-LABEL: @unpack_may_drop_elements
// CHECK-NEXT: linalg.pack
// CHECK-NEXT: linalg.unpack
func.func @unpack_may_drop_elements(%t: tensor<?xf32>, %tiles: tensor<?x4xf32>, %dest: tensor<?xf32>) -> tensor<?xf32> {
  %p = linalg.pack %t inner_dims_pos = [0] inner_tiles = [4] into %tiles : tensor<?xf32> -> tensor<?x4xf32>
  %r = linalg.unpack %p inner_dims_pos = [0] inner_tiles = [4] into %dest : tensor<?x4xf32> -> tensor<?xf32>
  return %r : tensor<?xf32>
}

// CHECK-LABEL: @each_op_keeps_its_index
// CHECK-NEXT: linalg.map
// CHECK: linalg.index 0
// CHECK-NEXT: linalg.map
// CHECK: linalg.index 0
func.func @each_op_keeps_its_index(%t: tensor<4xindex>) -> tensor<4xindex> {
  %outer = linalg.map outs(%t : tensor<4xindex>) (%unused: index) {
    %i = linalg.index 0 : index
    %inner = linalg.map outs(%t : tensor<4xindex>) (%ignored: index) {
      %j = linalg.index 0 : index
      linalg.yield %j : index
    }
    %element = tensor.extract %inner[%i] : tensor<4xindex>
    linalg.yield %element : index
  }
  return %outer : tensor<4xindex>
}
