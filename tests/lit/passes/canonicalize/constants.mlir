// RUN: irtool --canonicalize %s | FileCheck %s
// RUN: irtool --canonicalize --remarks %s -o /dev/null 2>&1 | FileCheck %s --check-prefix=WHY

// CHECK-LABEL: @shared_and_hoisted
// CHECK-NEXT: %[[ONE:.*]] = arith.constant 1 : i32
// CHECK-NEXT: scf.for
// CHECK-NEXT: "test.use"(%[[ONE]])
// CHECK-NEXT: }
// CHECK-NEXT: return %[[ONE]]
func.func @shared_and_hoisted(%n: index, %m: index) -> i32 {
  scf.for %i = %n to %m step %n {
    %inner = arith.constant 1 : i32
    "test.use"(%inner) : (i32) -> ()
  }
  %outer = arith.constant 1 : i32
  return %outer : i32
}

// CHECK-LABEL: @zeros_differ
// CHECK-NEXT: arith.constant 0.000000e+00
// CHECK-NEXT: arith.constant -0.000000e+00
func.func @zeros_differ() -> (f32, f32) {
  %a = arith.constant 0.0 : f32
  %b = arith.constant -0.0 : f32
  return %a, %b : f32, f32
}

// CHECK-LABEL: @elements
// CHECK-DAG: dense<[-56, 101]> : tensor<2xi8>
// CHECK-DAG: dense<2.000000e+00> : tensor<1000000000xf32>
// CHECK-DAG: dense<[true, false]> : tensor<2xi1>
// CHECK-NEXT: return
func.func @elements() -> (tensor<2xi8>, tensor<1000000000xf32>, tensor<2xi1>) {
  %a = arith.constant dense<[100, 1]> : tensor<2xi8>
  %b = arith.constant dense<100> : tensor<2xi8>
  %sum = arith.addi %a, %b : tensor<2xi8>
  %four = arith.constant dense<4.0> : tensor<1000000000xf32>
  %root = math.sqrt %four : tensor<1000000000xf32>
  %same = arith.cmpi eq, %a, %b : tensor<2xi8>
  return %sum, %root, %same : tensor<2xi8>, tensor<1000000000xf32>, tensor<2xi1>
}

// CHECK-LABEL: @wide_floats
// CHECK-NEXT: arith.constant 0x3FFD5555555555555555555555555555 : f128
func.func @wide_floats() -> f128 {
  %one = arith.constant 1.0 : f128
  %three = arith.constant 3.0 : f128
  %third = arith.divf %one, %three : f128
  return %third : f128
}

// CHECK-LABEL: @undefined
// CHECK: arith.divsi
// CHECK: arith.remui
// CHECK: arith.shli
// CHECK: arith.subi
// CHECK: arith.fptoui
// WHY-COUNT-5: remark: left alone: for these constants it is undefined
func.func @undefined() -> (i8, i8, i8, i8, i8) {
  %least = arith.constant -128 : i8
  %minus = arith.constant -1 : i8
  %zero = arith.constant 0 : i8
  %eight = arith.constant 8 : i8
  %big = arith.constant 256.0 : f32
  %a = arith.divsi %least, %minus : i8
  %b = arith.remui %eight, %zero : i8
  %c = arith.shli %minus, %eight : i8
  %d = arith.subi %least, %eight overflow<nsw> : i8
  %e = arith.fptoui %big : f32 to i8
  return %a, %b, %c, %d, %e : i8, i8, i8, i8, i8
}

// CHECK-LABEL: @foreign_border
// CHECK-NEXT: %[[TWO:.*]] = arith.constant 2 : i32
// CHECK-NEXT: %[[SUM:.*]] = arith.addi %arg0, %[[TWO]]
// CHECK-NEXT: other.region {
// CHECK-NEXT: %[[INNER:.*]] = arith.constant 2 : i32
// CHECK-NEXT: %[[BACK:.*]] = arith.subi %[[SUM]], %[[TWO]]
// CHECK-NEXT: other.use %[[INNER]], %[[BACK]]
func.func @foreign_border(%x: i32) {
  %two = arith.constant 2 : i32
  %unused = arith.constant 7 : i32
  %sum = arith.addi %x, %two : i32
  other.region {
    %dead = arith.muli %unused, %x : i32
    %back = arith.subi %sum, %two : i32
    %one = arith.constant 1 : i32
    %inner = arith.addi %one, %one : i32
    other.use %inner, %back
  }
  return
}
