// RUN: irtool %s --split-input-file --verify-diagnostics

func.func @f(%p: tensor<i1>) {
  // expected-error @below {{does not take elements of type i1}}
  %0 = stablehlo.subtract %p, %p : tensor<i1>
  return
}

// -----

func.func @f(%a: tensor<2xf32>) {
  // expected-error @below {{does not take elements of type f32}}
  %0 = stablehlo.and %a, %a : tensor<2xf32>
  return
}

// -----

func.func @f(%a: tensor<2xf32>) {
  // expected-error @below {{needs its result to have elements of type f32}}
  %0 = stablehlo.abs %a : (tensor<2xf32>) -> tensor<2xi32>
  return
}

// -----

func.func @f(%a: tensor<2xf32>, %i: tensor<2xi32>) {
  // expected-error @below {{needs its operands to have elements of type f32}}
  %0 = stablehlo.compare LT, %a, %i : (tensor<2xf32>, tensor<2xi32>) -> tensor<2xi1>
  return
}

// -----

func.func @f(%a: tensor<2xf32>) {
  // expected-error @below {{needs its predicate to have elements of type i1}}
  %0 = stablehlo.select %a, %a, %a : tensor<2xf32>, tensor<2xf32>
  return
}

// -----

func.func @f(%a: tensor<2xf32>, %s: tensor<f32>) {
  // expected-error @below {{needs the shape of its result}}
  %0 = stablehlo.clamp %a, %s, %s : (tensor<2xf32>, tensor<f32>, tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @f(%a: tensor<2xf32>) {
  // expected-error @below {{cannot hold the bits}}
  %0 = stablehlo.bitcast_convert %a : (tensor<2xf32>) -> tensor<2x2xi8>
  return
}

// -----

func.func @f(%a: tensor<2xf32>) {
  // expected-error @below {{at least 1}}
  %0 = stablehlo.reduce_precision %a, format = e0m2 : tensor<2xf32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{to agree with 'value'}}
  %0 = "stablehlo.constant"() {value = dense<1> : tensor<2xi32>} : () -> tensor<2xf32>
  return
}

// -----

func.func @f(%a: tensor<2xf32>) {
  // expected-error @below {{needs a result of a quantized type}}
  %0 = stablehlo.uniform_quantize %a : tensor<2xf32>
  return
}

// -----

func.func @f(%a: tensor<2xf32>) {
  // expected-error @below {{the values that its region returns}}
  %0 = stablehlo.while(%x = %a) : tensor<2xf32> cond { stablehlo.return %x : tensor<2xf32> } do { stablehlo.return %x : tensor<2xf32> }
  return
}

// -----

func.func @f(%p: tensor<i1>) {
  // expected-error @below {{needs its operands to have the types}}
  "stablehlo.case"(%p) ({ stablehlo.return }) : (tensor<i1>) -> ()
  return
}

// -----

func.func @f(%a: tensor<2xf32>) {
  // expected-error @below {{there is no such function}}
  %0 = stablehlo.composite "a.b" %a {decomposition = @g} : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @f(%a: tensor<2xf32>, %s: tensor<f32>) {
  // expected-error @below {{cannot broadcast}}
  %0 = chlo.broadcast_add %a, %s : (tensor<2xf32>, tensor<f32>) -> tensor<3xf32>
  return
}

// -----

func.func @f(%a: tensor<2xf32>, %i: tensor<2xi32>) {
  // expected-error @below {{needs its operands to have elements of type f32}}
  %0 = chlo.broadcast_add %a, %i : (tensor<2xf32>, tensor<2xi32>) -> tensor<2xf32>
  return
}

// -----

func.func @f(%a: tensor<2xf32>) {
  // expected-error @below {{at least 3 elements}}
  %0:2 = chlo.top_k(%a, k = 3) : tensor<2xf32> -> (tensor<3xf32>, tensor<3xi32>)
  return
}

// -----

func.func @f() {
  // expected-error @below {{two numbers of type f32}}
  %0 = complex.constant [1.0, 2.0] : complex<f32>
  return
}
