// RUN: irtool --split-input-file --verify-diagnostics %s

func.func @f(%i: i32) {
  // expected-error @below {{needs 'operand' to be a float}}
  %0 = math.exp %i : i32
  return
}

// -----

func.func @f(%f: f32) {
  // expected-error @below {{needs 'operand' to be a signless integer}}
  %0 = math.ctpop %f : f32
  return
}

// -----

func.func @f(%i: i32, %tf: tensor<4xf32>) {
  // expected-error @below {{needs one shape for its base and its exponent}}
  %0 = math.fpowi %tf, %i : tensor<4xf32>, i32
  return
}

// -----

func.func @f(%tf: tensor<4xf32>) {
  // expected-error @below {{needs 'result' to be tensor<4xi1>}}
  %0 = "math.isinf"(%tf) : (tensor<4xf32>) -> i1
  return
}
