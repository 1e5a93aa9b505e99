// RUN: irtool --split-input-file --verify-diagnostics %s

// expected-error @below {{tensor<4xi32>}}
%0 = tt.make_range {start = 0 : i32, end = 4 : i32} : tensor<8xi32>

// -----

tt.func @f(%x: tensor<2xf32>) {
  // expected-error @below {{can grow only dimensions of size 1}}
  %0 = tt.broadcast %x : tensor<2xf32> -> tensor<4xf32>
  tt.return
}

// -----

tt.func @f(%x: tensor<2xf32>) {
  // expected-error @below {{with a 1 at position 0}}
  %0 = tt.expand_dims %x {axis = 0 : i32} : tensor<2xf32> -> tensor<2x1xf32>
  tt.return
}

// -----

tt.func @f(%x: tensor<2x2xf32>) {
  // expected-error @below {{list each of the 2 dimensions once}}
  %0 = tt.trans %x {order = array<i32: 1, 1>} : tensor<2x2xf32> -> tensor<2x2xf32>
  tt.return
}

// -----

tt.func @f(%x: tensor<2xf32>) {
  // expected-error @below {{cannot reduce axis 1 of a tensor of rank 1}}
  %0 = "tt.reduce"(%x) <{axis = 1 : i32}> ({
  ^bb0(%a: f32, %b: f32):
    tt.reduce.return %a : f32
  }) : (tensor<2xf32>) -> f32
  tt.return
}

// -----

tt.func @f(%x: tensor<2x4xf32>) {
  // expected-error @below {{MxK, KxN and MxN}}
  %0 = tt.dot %x, %x, %x : tensor<2x4xf32> * tensor<2x4xf32> -> tensor<2x4xf32>
  tt.return
}

// -----

tt.func @f(%x: f32) {
  // expected-error @below {{its operands}}
  tt.call @f() : () -> ()
  tt.return
}
