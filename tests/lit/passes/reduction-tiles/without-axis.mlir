// RUN: irtool %s --shrink-reduction-tiles --check-equivalence --trials=4 2>%t | FileCheck %s
// RUN: FileCheck %s --check-prefix=SAME <%t
// SAME: 2 equal, 0 different, 0 not checked

// CHECK-LABEL: @row
// CHECK-NOT: 32x
// CHECK: tt.load {{.*}} : tensor<4x!tt.ptr<i32>>
tt.func public @row(%in: !tt.ptr<i32>) -> i32 {
  %s = tt.make_range {start = 0 : i32, end = 32 : i32} : tensor<32xi32>
  %0 = tt.splat %in : !tt.ptr<i32> -> tensor<32x!tt.ptr<i32>>
  %from = tt.addptr %0, %s : tensor<32x!tt.ptr<i32>>, tensor<32xi32>
  %three = arith.constant dense<3> : tensor<32xi32>
  %live = arith.cmpi slt, %s, %three : tensor<32xi32>
  %x = tt.load %from, %live, %three : tensor<32x!tt.ptr<i32>>
  %row = tt.reshape %x allow_reorder : tensor<32xi32> -> tensor<32xi32>
  %sum = "tt.reduce"(%row) <{axis = 0 : i32}> ({
  ^bb0(%a: i32, %b: i32):
    %c = arith.addi %a, %b : i32
    tt.reduce.return %c : i32
  }) : (tensor<32xi32>) -> i32
  tt.return %sum : i32
}

// The 56 threes that are cut off are added at once.
// CHECK-LABEL: @matrix
// CHECK: tensor<2x4xi32> -> tensor<8xi32>
// CHECK: arith.constant 168 : i32
tt.func public @matrix(%in: !tt.ptr<i32>) -> i32 {
  %s = tt.make_range {start = 0 : i32, end = 32 : i32} : tensor<32xi32>
  %0 = tt.splat %in : !tt.ptr<i32> -> tensor<32x!tt.ptr<i32>>
  %from = tt.addptr %0, %s : tensor<32x!tt.ptr<i32>>, tensor<32xi32>
  %three = arith.constant dense<3> : tensor<32xi32>
  %live = arith.cmpi slt, %s, %three : tensor<32xi32>
  %x = tt.load %from, %live, %three : tensor<32x!tt.ptr<i32>>
  %1 = tt.expand_dims %x {axis = 0 : i32} : tensor<32xi32> -> tensor<1x32xi32>
  %2 = tt.broadcast %1 : tensor<1x32xi32> -> tensor<2x32xi32>
  %row = tt.reshape %2 allow_reorder : tensor<2x32xi32> -> tensor<64xi32>
  %sum = "tt.reduce"(%row) <{axis = 0 : i32}> ({
  ^bb0(%a: i32, %b: i32):
    %c = arith.addi %a, %b : i32
    tt.reduce.return %c : i32
  }) : (tensor<64xi32>) -> i32
  tt.return %sum : i32
}

// With another user, the order of the row matters.
// CHECK-LABEL: @escapes
// CHECK: tensor<2x32xi32> -> tensor<64xi32>
tt.func public @escapes(%in: !tt.ptr<i32>) -> (i32, tensor<64xi32>) {
  %s = tt.make_range {start = 0 : i32, end = 32 : i32} : tensor<32xi32>
  %0 = tt.splat %in : !tt.ptr<i32> -> tensor<32x!tt.ptr<i32>>
  %from = tt.addptr %0, %s : tensor<32x!tt.ptr<i32>>, tensor<32xi32>
  %three = arith.constant dense<3> : tensor<32xi32>
  %live = arith.cmpi slt, %s, %three : tensor<32xi32>
  %x = tt.load %from, %live, %three : tensor<32x!tt.ptr<i32>>
  %1 = tt.expand_dims %x {axis = 0 : i32} : tensor<32xi32> -> tensor<1x32xi32>
  %2 = tt.broadcast %1 : tensor<1x32xi32> -> tensor<2x32xi32>
  %row = tt.reshape %2 allow_reorder : tensor<2x32xi32> -> tensor<64xi32>
  %sum = "tt.reduce"(%row) <{axis = 0 : i32}> ({
  ^bb0(%a: i32, %b: i32):
    %c = arith.addi %a, %b : i32
    tt.reduce.return %c : i32
  }) : (tensor<64xi32>) -> i32
  tt.return %sum, %row : i32, tensor<64xi32>
}
