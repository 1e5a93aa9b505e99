// RUN: irtool %s --mlir-print-op-generic | irtool | FileCheck %s
// RUN: irtool %s -O2 --check-equivalence -o /dev/null 2>&1 | FileCheck %s --check-prefix=O2

// CHECK: sdy.manual_computation(%arg0) in_shardings=[<@m, [{"x"}]>] out_shardings=[<@m, [{}]>] manual_axes={"x"} (%arg1: tensor<2xf32>) {
// CHECK: sdy.return %1 : tensor<2xf32>
// CHECK-NEXT: } {note} : (tensor<8xf32>) -> tensor<2xf32>
// O2: check-equivalence: {{[1-9]}} equal, 0 different, 0 not checked
sdy.mesh @m = <["x"=4]>
func.func @main(%a: tensor<8xf32>) -> tensor<2xf32> {
  %0 = sdy.manual_computation(%a) in_shardings=[<@m, [{"x"}]>] out_shardings=[<@m, [{}]>] manual_axes={"x"} (%part: tensor<2xf32>) {
    %1 = "stablehlo.all_reduce"(%part) <{channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>, replica_groups = dense<[[0, 1, 2, 3]]> : tensor<1x4xi64>, use_global_device_ids}> ({
    ^bb0(%x: tensor<f32>, %y: tensor<f32>):
      %2 = stablehlo.add %x, %y : tensor<f32>
      stablehlo.return %2 : tensor<f32>
    }) : (tensor<2xf32>) -> tensor<2xf32>
    sdy.return %1 : tensor<2xf32>
  } {note} : (tensor<8xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
