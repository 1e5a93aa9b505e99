// RUN: irtool --mlir-print-op-generic %s | irtool | FileCheck %s

// CHECK-LABEL: @creation(
// CHECK-NEXT:    %0 = tensor.empty(%arg0) : tensor<?x3xf32>
// CHECK-NEXT:    %splat = tensor.splat %arg1 : tensor<2xf32>
// CHECK-NEXT:    %splat_0 = tensor.splat %arg1[%arg0] {my.tag} : tensor<?xf32>
// CHECK-NEXT:    %from_elements = tensor.from_elements %arg1, %arg1 : tensor<1x2xf32>
// CHECK-NEXT:    %from_elements_1 = tensor.from_elements : tensor<0xf32>
// CHECK-NEXT:    %concat = tensor.concat dim(0) %splat, %splat_0 : (tensor<2xf32>, tensor<?xf32>) -> tensor<7xf32>
// CHECK-NEXT:    %generated = tensor.generate %arg0 {
// CHECK-NEXT:    ^bb0(%arg2: index):
// CHECK-NEXT:      tensor.yield %arg2 : index
// CHECK-NEXT:    } : tensor<?xindex>
// CHECK-NEXT:    %generated_2 = tensor.generate {
// CHECK-NEXT:      tensor.yield %arg1 : f32
// CHECK-NEXT:    } : tensor<f32>
func.func @creation(%n: index, %x: f32) {
  %0 = tensor.empty(%n) : tensor<?x3xf32>
  %1 = tensor.splat %x : tensor<2xf32>
  %2 = tensor.splat %x[%n] {my.tag} : tensor<?xf32>
  %3 = tensor.from_elements %x, %x : tensor<1x2xf32>
  %4 = tensor.from_elements : tensor<0xf32>
  %5 = tensor.concat dim(0) %1, %2 : (tensor<2xf32>, tensor<?xf32>) -> tensor<7xf32>
  %6 = tensor.generate %n {
  ^bb0(%i: index):
    tensor.yield %i : index
  } : tensor<?xindex>
  %7 = tensor.generate {
    tensor.yield %x : f32
  } : tensor<f32>
  return
}

// CHECK-LABEL: @pad_and_crop(
// CHECK-NEXT:    %padded = tensor.pad %arg0 nofold low[-2, %arg1] high[1, 0] {
// CHECK-NEXT:    ^bb0(%arg3: index, %arg4: index):
// CHECK-NEXT:      tensor.yield %arg2 : f32
// CHECK-NEXT:    } {my.tag} : tensor<5x6xf32> to tensor<4x?xf32>
func.func @pad_and_crop(%t: tensor<5x6xf32>, %n: index, %x: f32) {
  %0 = tensor.pad %t nofold low[-2, %n] high[1, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %x : f32
  } {my.tag} : tensor<5x6xf32> to tensor<4x?xf32>
  return
}

// CHECK-LABEL: @elements_and_slices(
// CHECK-NEXT:    %extracted = tensor.extract %arg0[%arg1, %arg1] : tensor<5x6xf32>
// CHECK-NEXT:    %inserted = tensor.insert %extracted into %arg0[%arg1, %arg1] : tensor<5x6xf32>
// CHECK-NEXT:    %extracted_slice = tensor.extract_slice %arg0[4, %arg1] [1, %arg1] [1, -1] : tensor<5x6xf32> to tensor<?xf32>
// CHECK-NEXT:    %inserted_slice = tensor.insert_slice %extracted_slice into %inserted[0, 5] [%arg1, 1] [2, 1] : tensor<?xf32> into tensor<5x6xf32>
// CHECK-NEXT:    %0 = scf.forall (%arg2) in (5) shared_outs(%arg3 = %arg0) -> (tensor<5x6xf32>) {
// CHECK-NEXT:      scf.forall.in_parallel {
// CHECK-NEXT:        tensor.parallel_insert_slice %extracted_slice into %arg3[%arg2, 0] [1, %arg1] [1, 1] : tensor<?xf32> into tensor<5x6xf32>
// CHECK-NEXT:      }
// CHECK-NEXT:    }
func.func @elements_and_slices(%t: tensor<5x6xf32>, %n: index) {
  %0 = tensor.extract %t[%n, %n] : tensor<5x6xf32>
  %1 = tensor.insert %0 into %t[%n, %n] : tensor<5x6xf32>
  %2 = tensor.extract_slice %t[4, %n] [1, %n] [1, -1] : tensor<5x6xf32> to tensor<?xf32>
  %3 = tensor.insert_slice %2 into %1[0, 5] [%n, 1] [2, 1] : tensor<?xf32> into tensor<5x6xf32>
  %4 = scf.forall (%i) in (5) shared_outs(%o = %t) -> tensor<5x6xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %2 into %o[%i, 0] [1, %n] [1, 1] : tensor<?xf32> into tensor<5x6xf32>
    }
  }
  return
}

// CHECK-LABEL: @gather_and_scatter(
// CHECK-NEXT:    %gather = tensor.gather %arg0[%arg1] gather_dims([1]) : (tensor<5x6xf32>, tensor<3x1xi32>) -> tensor<3x5xf32>
// CHECK-NEXT:    %gather_0 = tensor.gather %arg0[%arg1] gather_dims([0]) unique : (tensor<5x6xf32>, tensor<3x1xi32>) -> tensor<3x1x6xf32>
// CHECK-NEXT:    %scatter = tensor.scatter %gather into %arg0[%arg1] scatter_dims([1]) unique : (tensor<3x5xf32>, tensor<5x6xf32>, tensor<3x1xi32>) -> tensor<5x6xf32>
func.func @gather_and_scatter(%t: tensor<5x6xf32>, %at: tensor<3x1xi32>) {
  %0 = tensor.gather %t[%at] gather_dims([1]) : (tensor<5x6xf32>, tensor<3x1xi32>) -> tensor<3x5xf32>
  %1 = tensor.gather %t[%at] gather_dims([0]) unique : (tensor<5x6xf32>, tensor<3x1xi32>) -> tensor<3x1x6xf32>
  %2 = tensor.scatter %0 into %t[%at] scatter_dims([1]) unique : (tensor<3x5xf32>, tensor<5x6xf32>, tensor<3x1xi32>) -> tensor<5x6xf32>
  return
}

// CHECK-LABEL: @shapes(
// CHECK-NEXT:    %rank = tensor.rank %arg0 : tensor<?x6xf32>
// CHECK-NEXT:    %dim = tensor.dim {my.tag} %arg0, %rank : tensor<?x6xf32>
// CHECK-NEXT:    %cast = tensor.cast %arg0 : tensor<?x6xf32> to tensor<*xf32>
// CHECK-NEXT:    %0 = tensor.bitcast %arg0 : tensor<?x6xf32> to tensor<2x6xui32>
// CHECK-NEXT:    %reshape = tensor.reshape %cast(%arg1) : (tensor<*xf32>, tensor<1xindex>) -> tensor<12xf32>
// CHECK-NEXT:    %collapsed = tensor.collapse_shape %arg0 {{\[}}[0, 1]] : tensor<?x6xf32> into tensor<?xf32>
// CHECK-NEXT:    %expanded = tensor.expand_shape %arg0 {{\[}}[0], [1, 2]] output_shape [%dim, 2, 3] : tensor<?x6xf32> into tensor<?x2x3xf32>
// CHECK-NEXT:    %expanded_0 = tensor.expand_shape %arg2 [] output_shape [1, 1] : tensor<f32> into tensor<1x1xf32>
func.func @shapes(%t: tensor<?x6xf32>, %shape: tensor<1xindex>, %one: tensor<f32>) {
  %0 = tensor.rank %t : tensor<?x6xf32>
  %1 = tensor.dim {my.tag} %t, %0 : tensor<?x6xf32>
  %2 = tensor.cast %t : tensor<?x6xf32> to tensor<*xf32>
  %3 = tensor.bitcast %t : tensor<?x6xf32> to tensor<2x6xui32>
  %4 = tensor.reshape %2(%shape) : (tensor<*xf32>, tensor<1xindex>) -> tensor<12xf32>
  %5 = tensor.collapse_shape %t [[0, 1]] : tensor<?x6xf32> into tensor<?xf32>
  %6 = tensor.expand_shape %t [[0], [1, 2]] output_shape [%1, 2, 3] : tensor<?x6xf32> into tensor<?x2x3xf32>
  %7 = tensor.expand_shape %one [] output_shape [1, 1] : tensor<f32> into tensor<1x1xf32>
  return
}
