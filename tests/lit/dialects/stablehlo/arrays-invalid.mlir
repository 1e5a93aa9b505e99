// RUN: irtool --split-input-file --verify-diagnostics %s

func.func @f() {
  // expected-error @below {{has 2 as dimension, which a tensor of rank 2 lacks}}
  %0 = stablehlo.iota dim = 2 : tensor<2x3xf32>
  return
}

// -----

func.func @f(%i: tensor<2xi64>) {
  // expected-error @below {{needs 1 sizes, but has [2]}}
  %0 = stablehlo.dynamic_iota %i, dim = 0 : (tensor<2xi64>) -> tensor<3xf32>
  return
}

// -----

func.func @f(%v: tensor<3xf32>) {
  // expected-error @below {{cannot broadcast a size of 3 to 2}}
  %0 = stablehlo.broadcast_in_dim %v, dims = [0] : (tensor<3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%q: tensor<3x3xf32>) {
  // expected-error @below {{has a repeated dimension}}
  %0 = stablehlo.broadcast_in_dim %q, dims = [1, 1] : (tensor<3x3xf32>) -> tensor<3x3xf32>
  return
}

// -----

func.func @f(%v: tensor<3xf32>) {
  // expected-error @below {{static or bounded shape}}
  %0 = stablehlo.broadcast_in_dim %v, dims = [1] : (tensor<3xf32>) -> tensor<?x3xf32>
  return
}

// -----

func.func @f(%a: tensor<2x3xf32>) {
  // expected-error @below {{cannot reshape [2, 3] to [5]}}
  %0 = stablehlo.reshape %a : (tensor<2x3xf32>) -> tensor<5xf32>
  return
}

// -----

func.func @f(%a: tensor<2x3xf32>) {
  // expected-error @below {{needs one element type}}
  %0 = stablehlo.reshape %a : (tensor<2x3xf32>) -> tensor<6xi32>
  return
}

// -----

func.func @f(%a: tensor<2x3xf32>) {
  // expected-error @below {{gives the shape [3, 2]}}
  %0 = stablehlo.transpose %a, dims = [1, 0] : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%v: tensor<3xf32>) {
  // expected-error @below {{cannot take 1:4}}
  %0 = stablehlo.slice %v [1:4] : (tensor<3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @f(%v: tensor<3xf32>) {
  // expected-error @below {{positive strides}}
  %0 = stablehlo.slice %v [0:3:0] : (tensor<3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @f(%v: tensor<3xf32>, %n: tensor<i32>) {
  // expected-error @below {{cannot fit a slice of [4] into [3]}}
  %0 = stablehlo.dynamic_slice %v, %n, sizes = [4] : (tensor<3xf32>, tensor<i32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%a: tensor<2x3xf32>, %n: tensor<i32>) {
  // expected-error @below {{needs 2 start indices, but has 1}}
  %0 = stablehlo.dynamic_update_slice %a, %a, %n : (tensor<2x3xf32>, tensor<2x3xf32>, tensor<i32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%a: tensor<2x3xf32>, %q: tensor<3x3xf32>) {
  // expected-error @below {{needs the other sizes to agree}}
  %0 = stablehlo.concatenate %a, %q, dim = 1 : (tensor<2x3xf32>, tensor<3x3xf32>) -> tensor<2x6xf32>
  return
}

// -----

func.func @f(%a: tensor<2x3xf32>) {
  // expected-error @below {{has -1 as dimension}}
  %0 = stablehlo.get_dimension_size %a, dim = -1 : (tensor<2x3xf32>) -> tensor<i32>
  return
}

// -----

func.func @f(%a: tensor<2x3xf32>, %j: tensor<4x1xi32>) {
  // expected-error @below {{slice has size 2}}
  %0 = "stablehlo.gather"(%a, %j) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 2, 3>}> : (tensor<2x3xf32>, tensor<4x1xi32>) -> tensor<4x3xf32>
  return
}

// -----

func.func @f(%a: tensor<2x3xf32>, %j: tensor<4x1xi32>) {
  // expected-error @below {{needs 2 parts in each index}}
  %0 = "stablehlo.gather"(%a, %j) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0, 1], index_vector_dim = 1>, slice_sizes = array<i64: 1, 3>}> : (tensor<2x3xf32>, tensor<4x1xi32>) -> tensor<4x3xf32>
  return
}

// -----

func.func @f(%a: tensor<2x3xf32>, %j: tensor<4x1xi32>) {
  // expected-error @below {{needs its batch sizes to agree}}
  %0 = "stablehlo.gather"(%a, %j) <{dimension_numbers = #stablehlo.gather<collapsed_slice_dims = [1], operand_batching_dims = [0], start_indices_batching_dims = [0], start_index_map = [1], index_vector_dim = 1>, slice_sizes = array<i64: 1, 1>}> : (tensor<2x3xf32>, tensor<4x1xi32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%a: tensor<2x3xf32>, %j: tensor<4x1xi32>, %u: tensor<4x3xf32>) {
  // expected-error @below {{cannot fit a slice of [3] into [2]}}
  %0 = "stablehlo.scatter"(%a, %j, %u) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [1], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> ({
  ^bb0(%x: tensor<f32>, %y: tensor<f32>):
    %r = stablehlo.add %x, %y : tensor<f32>
    stablehlo.return %r : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<4x1xi32>, tensor<4x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%a: tensor<2x3xf32>, %j: tensor<4x1xi32>, %q: tensor<3x3xf32>) {
  // expected-error @below {{needs its updates and indices to agree}}
  %0 = "stablehlo.scatter"(%a, %j, %q) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> ({
  ^bb0(%x: tensor<f32>, %y: tensor<f32>):
    %r = stablehlo.add %x, %y : tensor<f32>
    stablehlo.return %r : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<4x1xi32>, tensor<3x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%a: tensor<2x3xf32>, %j: tensor<4x1xi32>, %u: tensor<4x3xf32>) {
  // expected-error @below {{the arguments of its body}}
  %0 = "stablehlo.scatter"(%a, %j, %u) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> ({
  ^bb0(%x: tensor<i32>, %y: tensor<i32>):
    %r = stablehlo.add %x, %y : tensor<i32>
    stablehlo.return %r : tensor<i32>
  }) : (tensor<2x3xf32>, tensor<4x1xi32>, tensor<4x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%a: tensor<2x3xf32>, %s: tensor<f32>) {
  // expected-error @below {{gives the shape [3]}}
  %0 = stablehlo.reduce(%a init: %s) applies stablehlo.add across dimensions = [0] : (tensor<2x3xf32>, tensor<f32>) -> tensor<2xf32>
  return
}

// -----

func.func @f(%a: tensor<2x3xf32>, %s: tensor<f32>) {
  // expected-error @below {{cannot combine elements}}
  %0 = "stablehlo.reduce"(%a, %s) <{dimensions = array<i64: 0>}> ({
  ^bb0(%x: tensor<i32>, %y: tensor<i32>):
    %r = stablehlo.add %x, %y : tensor<i32>
    stablehlo.return %r : tensor<i32>
  }) : (tensor<2x3xf32>, tensor<f32>) -> tensor<3xi32>
  return
}

// -----

func.func @f(%v: tensor<3xf32>, %s: tensor<f32>) {
  // expected-error @below {{positive window sizes}}
  %0 = "stablehlo.reduce_window"(%v, %s) <{window_dimensions = array<i64: 0>}> ({
  ^bb0(%x: tensor<f32>, %y: tensor<f32>):
    %r = stablehlo.add %x, %y : tensor<f32>
    stablehlo.return %r : tensor<f32>
  }) : (tensor<3xf32>, tensor<f32>) -> tensor<3xf32>
  return
}

// -----

func.func @f(%v: tensor<3xf32>, %s: tensor<f32>) {
  // expected-error @below {{needs its source and windows to agree}}
  %0 = "stablehlo.select_and_scatter"(%v, %v, %s) <{window_dimensions = array<i64: 2>}> ({
  ^bb0(%x: tensor<f32>, %y: tensor<f32>):
    %r = stablehlo.compare GE, %x, %y : (tensor<f32>, tensor<f32>) -> tensor<i1>
    stablehlo.return %r : tensor<i1>
  }, {
  ^bb0(%x: tensor<f32>, %y: tensor<f32>):
    %r = stablehlo.add %x, %y : tensor<f32>
    stablehlo.return %r : tensor<f32>
  }) : (tensor<3xf32>, tensor<3xf32>, tensor<f32>) -> tensor<3xf32>
  return
}

// -----

func.func @f(%v: tensor<3xf32>) {
  // expected-error @below {{the results of its body}}
  %0 = "stablehlo.sort"(%v) ({
  ^bb0(%x: tensor<f32>, %y: tensor<f32>):
    %r = stablehlo.add %x, %y : tensor<f32>
    stablehlo.return %r : tensor<f32>
  }) : (tensor<3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @f(%v: tensor<3xf32>) {
  // expected-error @below {{cannot sort dimension 1}}
  %0 = "stablehlo.sort"(%v) <{dimension = 1 : i64}> ({
  ^bb0(%x: tensor<f32>, %y: tensor<f32>):
    %r = stablehlo.compare GE, %x, %y : (tensor<f32>, tensor<f32>) -> tensor<i1>
    stablehlo.return %r : tensor<i1>
  }) : (tensor<3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @f(%a: tensor<2x3xf32>) {
  // expected-error @below {{all dimensions, in order}}
  %0 = "stablehlo.map"(%a, %a) <{dimensions = array<i64: 1, 0>}> ({
  ^bb0(%x: tensor<f32>, %y: tensor<f32>):
    %r = stablehlo.add %x, %y : tensor<f32>
    stablehlo.return %r : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%a: tensor<2x3xf32>, %q: tensor<3x3xf32>) {
  // expected-error @below {{needs its contracting sizes to agree}}
  %0 = stablehlo.dot_general %a, %q, contracting_dims = [0] x [0] : (tensor<2x3xf32>, tensor<3x3xf32>) -> tensor<3x3xf32>
  return
}

// -----

func.func @f(%c: tensor<1x4x4xf32>, %k: tensor<2x4x6xf32>) {
  // expected-error @below {{needs vectors or matrices}}
  %0 = stablehlo.dot %c, %k : (tensor<1x4x4xf32>, tensor<2x4x6xf32>) -> tensor<3x3xf32>
  return
}

// -----

func.func @f(%a: tensor<2x3xf32>, %q: tensor<3x3xf32>) {
  // expected-error @below {{needs the sizes of a to agree}}
  %0 = stablehlo.einsum %a, %q, config = "ab,ac->bc" : (tensor<2x3xf32>, tensor<3x3xf32>) -> tensor<3x3xf32>
  return
}

// -----

func.func @f(%c: tensor<1x4x4xf32>, %k: tensor<2x4x6xf32>) {
  // expected-error @below {{gives the shape [1, 2, 6]}}
  %0 = stablehlo.convolution(%c, %k) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {stride = [2]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x4x4xf32>, tensor<2x4x6xf32>) -> tensor<1x3x6xf32>
  return
}

// -----

func.func @f(%c: tensor<1x4x4xf32>, %k: tensor<2x4x6xf32>) {
  // expected-error @below {{cannot split its output features (6) into 4 groups}}
  %0 = stablehlo.convolution(%c, %k) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {} {batch_group_count = 1 : i64, feature_group_count = 4 : i64} : (tensor<1x4x4xf32>, tensor<2x4x6xf32>) -> tensor<1x3x6xf32>
  return
}

// -----

func.func @f(%c: tensor<1x4x4xf32>, %k: tensor<2x4x6xf32>) {
  // expected-error @below {{the input features of a group}}
  %0 = stablehlo.convolution(%c, %k) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {} {batch_group_count = 1 : i64, feature_group_count = 2 : i64} : (tensor<1x4x4xf32>, tensor<2x4x6xf32>) -> tensor<1x3x6xf32>
  return
}

// -----

func.func @f(%c: tensor<1x4x4xf32>, %k: tensor<2x4x6xf32>) {
  // expected-error @below {{needs 1 window dilations}}
  %0 = stablehlo.convolution(%c, %k) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {rhs_dilate = [1, 1]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x4x4xf32>, tensor<2x4x6xf32>) -> tensor<1x3x6xf32>
  return
}

// -----

func.func @f(%v: tensor<3xf32>) {
  // expected-error @below {{cannot take f32 to f32 by RFFT}}
  %0 = stablehlo.fft %v, type = RFFT, length = [3] : (tensor<3xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @f(%a: tensor<2x3xf32>) {
  // expected-error @below {{the rows and columns of its matrix}}
  %0 = stablehlo.cholesky %a : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%q: tensor<3x3xf32>, %a: tensor<2x3xf32>) {
  // expected-error @below {{the sizes of its operands}}
  %0 = "stablehlo.triangular_solve"(%q, %a) <{left_side = true, lower = true, transpose_a = #stablehlo<transpose ADJOINT>, unit_diagonal = false}> : (tensor<3x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%a: tensor<2x3xf32>, %v: tensor<3xf32>) {
  // expected-error @below {{its numbers of features}}
  %0 = "stablehlo.batch_norm_inference"(%a, %v, %v, %v, %v) <{epsilon = 1.0 : f32, feature_index = 0 : i64}> : (tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  return
}
