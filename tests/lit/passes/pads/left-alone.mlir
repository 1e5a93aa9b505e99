// RUN: irtool %s --merge-pads --remarks --verify-diagnostics > %t.after
// RUN: irtool %s > %t.before
// RUN: diff %t.before %t.after

func.func @signed_zeros(%t: tensor<4xf32>) -> tensor<6xf32> {
  %zero = arith.constant 0.0 : f32
  %minus = arith.constant -0.0 : f32
  // expected-note @below {{see this}}
  %a = tensor.pad %t low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %minus : f32
  } : tensor<4xf32> to tensor<5xf32>
  // expected-remark @below {{the padding values differ: -0.000000e+00 : f32 and 0.000000e+00 : f32}}
  %b = tensor.pad %a low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %zero : f32
  } : tensor<5xf32> to tensor<6xf32>
  return %b : tensor<6xf32>
}

func.func @unknown_value(%t: tensor<4xf32>, %fill: f32) -> tensor<6xf32> {
  %zero = arith.constant 0.0 : f32
  // expected-note @below {{see this}}
  %a = tensor.pad %t low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %fill : f32
  } : tensor<4xf32> to tensor<5xf32>
  // expected-remark @below {{the padding values may differ}}
  %b = tensor.pad %a low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %zero : f32
  } : tensor<5xf32> to tensor<6xf32>
  return %b : tensor<6xf32>
}

func.func @nofold(%t: tensor<4xf32>) -> tensor<6xf32> {
  %zero = arith.constant 0.0 : f32
  // expected-note @below {{see this}}
  %a = tensor.pad %t nofold low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %zero : f32
  } : tensor<4xf32> to tensor<5xf32>
  // expected-remark @below {{a pad is marked nofold}}
  %b = tensor.pad %a low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %zero : f32
  } : tensor<5xf32> to tensor<6xf32>
  return %b : tensor<6xf32>
}

func.func @position(%t: tensor<4xf32>) -> tensor<6xf32> {
  %zero = arith.constant 0.0 : f32
  // expected-note @below {{see this}}
  %a = tensor.pad %t low[1] high[0] {
  ^bb0(%i: index):
    %x = tensor.extract %t[%i] : tensor<4xf32>
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<5xf32>
  // expected-remark @below {{depends on the position}}
  %b = tensor.pad %a low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %zero : f32
  } : tensor<5xf32> to tensor<6xf32>
  return %b : tensor<6xf32>
}

func.func @effects(%t: tensor<4xf32>, %m: memref<f32>) -> tensor<6xf32> {
  %zero = arith.constant 0.0 : f32
  // expected-note @below {{see this}}
  %a = tensor.pad %t low[1] high[0] {
  ^bb0(%i: index):
    memref.store %zero, %m[] : memref<f32>
    tensor.yield %zero : f32
  } : tensor<4xf32> to tensor<5xf32>
  // expected-remark @below {{may have effects}}
  %b = tensor.pad %a low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %zero : f32
  } : tensor<5xf32> to tensor<6xf32>
  return %b : tensor<6xf32>
}

func.func @stride(%t: tensor<4xf32>) -> tensor<3xf32> {
  %zero = arith.constant 0.0 : f32
  // expected-note @below {{see this}}
  %a = tensor.pad %t low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %zero : f32
  } : tensor<4xf32> to tensor<5xf32>
  // expected-remark @below {{a slice has a stride}}
  %b = tensor.extract_slice %a[0] [3] [2] : tensor<5xf32> to tensor<3xf32>
  return %b : tensor<3xf32>
}

func.func @encoding(%t: tensor<4xf32>) -> tensor<6xf32, "tag"> {
  %zero = arith.constant 0.0 : f32
  // expected-note @below {{see this}}
  %a = tensor.pad %t low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %zero : f32
  } : tensor<4xf32> to tensor<5xf32>
  // expected-remark @below {{the encoding changes}}
  %b = tensor.pad %a low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %zero : f32
  } : tensor<5xf32> to tensor<6xf32, "tag">
  return %b : tensor<6xf32, "tag">
}

func.func @out_of_bounds(%t: tensor<4xf32>) -> tensor<3xf32> {
  %zero = arith.constant 0.0 : f32
  %c9 = arith.constant 9 : index
  // expected-note @below {{see this}}
  %a = tensor.pad %t low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %zero : f32
  } : tensor<4xf32> to tensor<5xf32>
  // expected-remark @below {{a slice is out of bounds}}
  %b = tensor.extract_slice %a[%c9] [3] [1] : tensor<5xf32> to tensor<3xf32>
  return %b : tensor<3xf32>
}

func.func @kept_alive(%t: tensor<4xf32>) -> (tensor<5xf32>, tensor<6xf32>) {
  %zero = arith.constant 0.0 : f32
  %a = tensor.pad %t low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %zero : f32
  } : tensor<4xf32> to tensor<5xf32>
  // expected-remark @below {{kept alive by 'func.return'}}
  %b = tensor.pad %a low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %zero : f32
  } : tensor<5xf32> to tensor<6xf32>
  // expected-note @below {{see this}}
  return %a, %b : tensor<5xf32>, tensor<6xf32>
}

// No pad is in this run, and nested slices mean something to bufferization.
func.func @only_slices(%t: tensor<4xf32>) -> tensor<2xf32> {
  %a = tensor.extract_slice %t[1] [3] [1] : tensor<4xf32> to tensor<3xf32>
  %b = tensor.extract_slice %a[1] [2] [1] : tensor<3xf32> to tensor<2xf32>
  return %b : tensor<2xf32>
}
