// RUN: irtool --split-input-file --verify-diagnostics %s

func.func @f() {
  // expected-error @below {{needs a signless integer type}}
  %0 = arith.constant 1 : ui8
  return
}

// -----

func.func @f() {
  // expected-error @below {{expected an integer, a float or elements}}
  %0 = arith.constant "text"
  return
}

// -----

func.func @f() {
  // expected-error @below {{to agree with 'value'}}
  %0 = "arith.constant"() <{value = 1 : i8}> : () -> i16
  return
}

// -----

func.func @f() {
  // expected-error @below {{needs one value for all elements of a scalable vector}}
  %0 = arith.constant dense<[1, 2]> : vector<[2]xi8>
  return
}

// -----

func.func @f(%f: f32) {
  // expected-error @below {{needs 'lhs' to be a signless integer or an index}}
  %0 = arith.addi %f, %f : f32
  return
}

// -----

func.func @f(%i: i32, %j: i64) {
  // expected-error @below {{needs 'rhs' to be i32}}
  %0 = "arith.subi"(%i, %j) : (i32, i64) -> i32
  return
}

// -----

func.func @f(%f: f32) {
  // expected-error @below {{has no case 'quick'}}
  %0 = arith.addf %f, %f fastmath<quick> : f32
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @below {{expected one of eq, ne}}
  %0 = arith.cmpi olt, %i, %i : i32
  return
}

// -----

func.func @f(%t: tensor<4xi32>) {
  // expected-error @below {{needs 'result' to be tensor<4xi1>}}
  %0 = "arith.cmpi"(%t, %t) <{predicate = 0}> : (tensor<4xi32>, tensor<4xi32>) -> i1
  return
}

// -----

func.func @f(%t: tensor<4xi32>) {
  // expected-error @below {{must give shaped results exactly when it has a shaped operand}}
  %0:2 = arith.addui_extended %t, %t : tensor<4xi32>, i1
  return
}

// -----

func.func @f(%tb: tensor<4xi1>, %e: tensor<4xi32, "e">) {
  // expected-error @below {{needs an i1, or one for each element}}
  %0 = arith.select %tb, %e, %e : tensor<4xi1>, tensor<4xi32, "e">
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @below {{needs a result type that is wider than i32}}
  %0 = arith.extsi %i : i32 to i32
  return
}

// -----

func.func @f(%f: f32) {
  // expected-error @below {{needs a result type that is narrower than f32}}
  %0 = arith.truncf %f : f32 to f64
  return
}

// -----

func.func @f(%t: tensor<4xi32>) {
  // expected-error @below {{may change only the element type}}
  %0 = arith.extui %t : tensor<4xi32> to tensor<?xi64>
  return
}

// -----

func.func @f(%f: f32, %tf: tensor<4xf32>) {
  // expected-error @below {{may change only the element type}}
  %0 = arith.scaling_extf %f, %tf : f32, tensor<4xf32> to tensor<4xf64>
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @below {{needs index on one side}}
  %0 = arith.index_cast %i : i32 to i64
  return
}

// -----

func.func @f(%f: f32) {
  // expected-error @below {{needs a result type that is as wide as f32}}
  %0 = arith.bitcast %f : f32 to i64
  return
}
