// RUN: irtool %s --load-pass-plugin %S/../double.py --double | FileCheck %s

// The pass finds the product among IREE's ops, although its constant lies outside the dispatch.
// CHECK-LABEL: util.func public @main
// CHECK:       ^bb0(%[[X:[a-z0-9_]+]]: f32,
// CHECK-NEXT:    arith.addf %[[X]], %[[X]] : f32
#map = affine_map<(d0) -> (d0)>
util.func public @main(%view: !hal.buffer_view) -> !hal.buffer_view attributes {iree.abi.stub} {
  %cst = arith.constant 2.000000e+00 : f32
  %0 = hal.tensor.import %view "input0" : !hal.buffer_view -> tensor<4xf32>
  %1 = tensor.empty() : tensor<4xf32>
  %2 = flow.dispatch.region -> (tensor<4xf32>) {
    %4 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]}
        ins(%0 : tensor<4xf32>) outs(%1 : tensor<4xf32>) {
    ^bb0(%in: f32, %out: f32):
      %5 = arith.mulf %in, %cst : f32
      linalg.yield %5 : f32
    } -> tensor<4xf32>
    flow.return %4 : tensor<4xf32>
  }
  %3 = hal.tensor.export %2 "output0" : tensor<4xf32> -> !hal.buffer_view
  util.return %3 : !hal.buffer_view
}
