// RUN: irtool %s --convert-elementwise-to-linalg --check-equivalence | FileCheck %s

// CHECK-LABEL: @compared
// CHECK: tensor.empty(%{{.*}}) : tensor<?xi1>
// CHECK: linalg.generic
// CHECK: arith.cmpf olt, %{{.*}}, %{{.*}} : f32
// CHECK: linalg.generic {{.*}} ins(%{{.*}}, %{{.*}} : tensor<?xf32>, tensor<?xf32>) outs(%{{.*}} : tensor<?xf32>)
// CHECK: arith.select %arg1, %{{.*}}, %{{.*}} : f32
func.func @compared(%x: tensor<?xf32>, %c: i1) -> (tensor<?xi1>, tensor<?xf32>) {
  %0 = arith.cmpf olt, %x, %x : tensor<?xf32>
  %1 = arith.select %c, %x, %x : tensor<?xf32>
  return %0, %1 : tensor<?xi1>, tensor<?xf32>
}

// CHECK-LABEL: @others
// CHECK-NOT: linalg
func.func @others(%x: f32, %v: vector<2xf32>, %u: tensor<*xf32>) {
  %0 = math.exp %x : f32
  %1 = math.exp %v : vector<2xf32>
  %2 = math.exp %u : tensor<*xf32>
  return
}
