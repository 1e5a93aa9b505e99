// RUN: irtool %s --linalg-generalize-named-ops --linalg-fuse-elementwise-ops --check-equivalence | FileCheck %s
// RUN: irtool %s --linalg-generalize-named-ops --linalg-fuse-elementwise-ops=multi-use | FileCheck %s --check-prefix=MULTI
// RUN: irtool %s --linalg-generalize-named-ops --linalg-fuse-elementwise-ops --remarks 2>&1 >/dev/null | FileCheck %s --check-prefix=WHY

!row = tensor<2xf32>
!square = tensor<2x2xf32>
!flat = tensor<4xf32>

// CHECK-LABEL: @diamond_with_a_splat
// CHECK: linalg.generic {{.*}} ins(%arg0 : tensor<2xf32>)
// CHECK: %[[E:.*]] = math.exp
// CHECK-NEXT: %[[S:.*]] = arith.subf %[[E]], %cst
// CHECK-NEXT: arith.divf %[[S]], %[[E]]
// CHECK-NOT: linalg.generic
func.func @diamond_with_a_splat(%x: !row) -> !row {
  %two = arith.constant dense<2.0> : !row
  %e = linalg.exp ins(%x : !row) outs(%x : !row) -> !row
  %s = linalg.sub ins(%e, %two : !row, !row) outs(%e : !row) -> !row
  %q = linalg.div ins(%s, %e : !row, !row) outs(%s : !row) -> !row
  return %q : !row
}

// CHECK-LABEL: @through_a_reshape
// CHECK: math.exp
// CHECK-NEXT: arith.negf
// CHECK: tensor.collapse_shape
func.func @through_a_reshape(%x: !square, %y: !flat) -> !flat {
  %e = linalg.exp ins(%x : !square) outs(%x : !square) -> !square
  %f = tensor.collapse_shape %e [[0, 1]] : !square into !flat
  %n = linalg.negf ins(%f : !flat) outs(%y : !flat) -> !flat
  return %n : !flat
}

// WHY: left alone: its user would compute each element several times
// CHECK-LABEL: @not_across_a_broadcast
// CHECK: math.exp
// CHECK-NEXT: linalg.yield
// CHECK: linalg.generic {{.*}} : tensor<2xf32>, tensor<2x2xf32>)
// CHECK-NOT: linalg.generic
func.func @not_across_a_broadcast(%x: !row, %y: !square) -> !square {
  %e = linalg.exp ins(%x : !row) outs(%x : !row) -> !row
  %b = linalg.broadcast ins(%e : !row) outs(%y : !square) dimensions = [0]
  %s = linalg.sub ins(%b, %y : !square, !square) outs(%y : !square) -> !square
  return %s : !square
}

// WHY: left alone: its user is a contraction
// CHECK-LABEL: @not_into_a_contraction
// CHECK-COUNT-2: linalg.generic
func.func @not_into_a_contraction(%x: !square, %y: !square) -> !square {
  %t = linalg.transpose ins(%x : !square) outs(%y : !square) permutation = [1, 0]
  %p = linalg.matmul ins(%x, %t : !square, !square) outs(%y : !square) -> !square
  return %p : !square
}

// WHY: left alone: it has other users
// CHECK-LABEL: @other_users
// CHECK-COUNT-2: linalg.generic
// MULTI-LABEL: @other_users
// MULTI: %[[R:.*]]:2 = linalg.generic
// MULTI: return %[[R]]#1, %[[R]]#0
func.func @other_users(%x: !row) -> (!row, !row) {
  %e = linalg.exp ins(%x : !row) outs(%x : !row) -> !row
  %n = linalg.negf ins(%e : !row) outs(%x : !row) -> !row
  return %e, %n : !row, !row
}

// CHECK-LABEL: @transposed_constant
// CHECK-NEXT: arith.constant dense<{{.}}[1, 4], [2, 5], [3, 6]]>
func.func @transposed_constant(%y: tensor<3x2xi16>) -> tensor<3x2xi16> {
  %c = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi16>
  %t = linalg.transpose ins(%c : tensor<2x3xi16>) outs(%y : tensor<3x2xi16>) permutation = [1, 0]
  return %t : tensor<3x2xi16>
}
