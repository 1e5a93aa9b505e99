// RUN: irtool --split-input-file --verify-diagnostics %s

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{an indexing map per operand}}
  linalg.generic {indexing_maps = [], iterator_types = ["parallel"]} outs(%v : tensor<4xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  } -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{cannot have symbols}}
  linalg.generic {indexing_maps = [affine_map<(i)[s] -> (i)>], iterator_types = ["parallel"]} outs(%v : tensor<4xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  } -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{has 2 loops, but indexing map #0 takes 1 dimension}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel", "parallel"]} outs(%v : tensor<4xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  } -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{has no case 'window'}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["window"]} outs(%v : tensor<4xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  } -> tensor<4xf32>
  return
}

// -----

func.func @f(%m: tensor<4x4xf32>) {
  // expected-error @below {{needs operand #0 to have rank 1}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%m : tensor<4x4xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  } -> tensor<4x4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{has no size for loop d0}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i * 2)>], iterator_types = ["parallel"]} outs(%v : tensor<4xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  } -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %w: tensor<5xf32>) {
  // expected-error @below {{runs loop d0 5 times, but finds size 4}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%w : tensor<5xf32>) outs(%v : tensor<4xf32>) {
  ^bb0(%y: f32, %x: f32):
    linalg.yield %x : f32
  } -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %w: tensor<5xf32>) {
  // expected-error @below {{reaches index 5, but finds size 5}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i + 2)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%w : tensor<5xf32>) outs(%v : tensor<4xf32>) {
  ^bb0(%y: f32, %x: f32):
    linalg.yield %x : f32
  } -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %w: tensor<5xf32>) {
  // expected-error @below {{reaches index -1}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (2 - i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%w : tensor<5xf32>) outs(%v : tensor<4xf32>) {
  ^bb0(%y: f32, %x: f32):
    linalg.yield %x : f32
  } -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %b: memref<4xf32>) {
  // expected-error @below {{either tensors or memrefs}}
  linalg.copy ins(%b : memref<4xf32>) outs(%v : tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{needs its results to have the types}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%v : tensor<4xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{the arguments of its body}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%v : tensor<4xf32>) {
  ^bb0(%y: f32, %x: f32):
    linalg.yield %x : f32
  } -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%v : tensor<4xf32>) {
  ^bb0(%x: f32):
    // expected-error @below {{needs its operands to have the types (f32)}}
    linalg.yield
  } -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%v : tensor<4xf32>) {
  ^bb0(%x: f32):
    // expected-error @below {{asks for loop 1}}
    %n = linalg.index 1 : index
    linalg.yield %x : f32
  } -> tensor<4xf32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{must be directly inside a structured op}}
  linalg.index 0 : index
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %w: tensor<5xf32>) {
  // expected-error @below {{needs operands of one shape}}
  linalg.map { math.exp } ins(%w : tensor<5xf32>) outs(%v : tensor<4xf32>)
  return
}

// -----

func.func @f(%m: tensor<4x4xf32>, %z: tensor<f32>) {
  // expected-error @below {{in rising order}}
  linalg.reduce { arith.addf } ins(%m : tensor<4x4xf32>) outs(%z : tensor<f32>) dimensions = [1, 0]
  return
}

// -----

func.func @f(%m: tensor<4x4xf32>, %w: tensor<5xf32>) {
  // expected-error @below {{needs its init to be tensor<4xf32>}}
  linalg.reduce { arith.addf } ins(%m : tensor<4x4xf32>) outs(%w : tensor<5xf32>) dimensions = [1]
  return
}

// -----

func.func @f(%m: tensor<4x4xf32>) {
  // expected-error @below {{list each of 2 dimensions once}}
  linalg.transpose ins(%m : tensor<4x4xf32>) outs(%m : tensor<4x4xf32>) permutation = [1, 1]
  return
}

// -----

func.func @f(%q: tensor<3x2xf32>) {
  // expected-error @below {{in dimension 0 of operand #1}}
  linalg.transpose ins(%q : tensor<3x2xf32>) outs(%q : tensor<3x2xf32>) permutation = [1, 0]
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %m: tensor<4x4xf32>) {
  // expected-error @below {{distinct dimensions}}
  linalg.broadcast ins(%v : tensor<4xf32>) outs(%m : tensor<4x4xf32>) dimensions = [2]
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{needs 2 inputs and one init}}
  linalg.add ins(%v : tensor<4xf32>) outs(%v : tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%i: tensor<4xi32>) {
  // expected-error @below {{cannot apply 'exp' to i32}}
  linalg.exp ins(%i : tensor<4xi32>) outs(%i : tensor<4xi32>) -> tensor<4xi32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %i: tensor<4xi32>) {
  // expected-error @below {{cannot apply 'add' to f32 and i32}}
  linalg.add ins(%v, %i : tensor<4xf32>, tensor<4xi32>) outs(%v : tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%i: tensor<4xi32>, %s: f32) {
  // expected-error @below {{computes f32, but its init holds i32}}
  linalg.fill ins(%s : f32) outs(%i : tensor<4xi32>) -> tensor<4xi32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %z: tensor<f32>) {
  // expected-error @below {{needs a value of type f32}}
  linalg.fill ins(%z : tensor<f32>) outs(%v : tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %m: tensor<4x4xf32>) {
  // expected-error @below {{cannot index operand #0 by (m)}}
  linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (m)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>] ins(%v, %m : tensor<4xf32>, tensor<4x4xf32>) outs(%m : tensor<4x4xf32>) -> tensor<4x4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %m: tensor<4x4xf32>, %z: tensor<f32>) {
  // expected-error @below {{uses loop d1 for one input only}}
  linalg.contract indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>, affine_map<(i, j) -> ()>] ins(%m, %v : tensor<4x4xf32>, tensor<4xf32>) outs(%z : tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{needs a loop that indexes both inputs}}
  linalg.contract indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> (i)>] ins(%v, %v : tensor<4xf32>, tensor<4xf32>) outs(%v : tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %z: tensor<f32>) {
  // expected-error @below {{adds the product of its inputs}}
  "linalg.dot"(%v, %v, %z) <{operandSegmentSizes = array<i32: 2, 1>}> ({
  ^bb0(%x: f32, %y: f32, %sum: f32):
    linalg.yield %x : f32
  }) : (tensor<4xf32>, tensor<4xf32>, tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %w: tensor<5xf32>) {
  // expected-error @below {{reaches index 6, but finds size 5}}
  linalg.conv_1d ins(%w, %v : tensor<5xf32>, tensor<4xf32>) outs(%v : tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %t: tensor<2x4x4xf32>) {
  // expected-error @below {{needs the attribute 'strides' to be a dense tensor<1xi64>}}
  linalg.pooling_nwc_sum {strides = dense<1> : tensor<2xi64>} ins(%t, %v : tensor<2x4x4xf32>, tensor<4xf32>) outs(%t : tensor<2x4x4xf32>) -> tensor<2x4x4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %t: tensor<2x4x4xf32>) {
  // expected-error @below {{a stride or a dilation of zero}}
  linalg.pooling_nwc_sum {strides = dense<0> : tensor<1xi64>} ins(%t, %v : tensor<2x4x4xf32>, tensor<4xf32>) outs(%t : tensor<2x4x4xf32>) -> tensor<2x4x4xf32>
  return
}

// -----

func.func @f(%w: tensor<5xf32>, %q: tensor<3x2xf32>) {
  // expected-error @below {{needs a padding value}}
  linalg.pack %w inner_dims_pos = [0] inner_tiles = [2] into %q : tensor<5xf32> -> tensor<3x2xf32>
  return
}

// -----

func.func @f(%w: tensor<5xf32>, %p: tensor<2x2xf32>) {
  // expected-error @below {{needs the packed tensor to fit tensor<3x2xf32>}}
  linalg.unpack %p inner_dims_pos = [0] inner_tiles = [2] into %w : tensor<2x2xf32> -> tensor<5xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %p: tensor<2x2xf32>) {
  // expected-error @below {{'inner_dims_pos' to be distinct dimensions}}
  linalg.pack %v inner_dims_pos = [1] inner_tiles = [2] into %p : tensor<4xf32> -> tensor<2x2xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %p: tensor<2x2xf32>) {
  // expected-error @below {{tile sizes to be positive}}
  linalg.pack %v inner_dims_pos = [0] inner_tiles = [0] into %p : tensor<4xf32> -> tensor<2x2xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{needs 'dimension' to be a dimension}}
  linalg.softmax dimension(1) ins(%v : tensor<4xf32>) outs(%v : tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %i: tensor<4xi32>) {
  // expected-error @below {{needs one element type}}
  linalg.softmax dimension(0) ins(%v : tensor<4xf32>) outs(%i : tensor<4xi32>) -> tensor<4xi32>
  return
}

// -----

func.func @f(%k: tensor<2x3x2x5xf32>) {
  // expected-error @below {{needs a filter of 3x3, 3x1 or 1x3}}
  linalg.winograd_filter_transform fmr(F_2_3) ins(%k : tensor<2x3x2x5xf32>) outs(%k : tensor<2x3x2x5xf32>) -> tensor<2x3x2x5xf32>
  return
}
