// RUN: irtool %s --inline --cse --canonicalize --symbol-dce | FileCheck %s

// What only an attribute or a dispatch names is still used.
// CHECK:     util.global private @device
// CHECK-NOT: @unused
// CHECK:     flow.executable private @ex
// CHECK:       flow.executable.export public @run
// CHECK:       func.func @run
// CHECK:         iree_tensor_ext.dispatch.tensor.store
module attributes {stream.affinity.default = #hal.device.affinity<@device>} {
  util.global private @device = #hal.device.alias<"local"> : !hal.device
  util.global private @unused = 1 : i32
  util.global private mutable @count = 1 : i32
  flow.executable private @ex {
    flow.executable.export public @run
    builtin.module {
      func.func @run(%out: !iree_tensor_ext.dispatch.tensor<writeonly:tensor<i32>>) {
        %0 = arith.constant dense<1> : tensor<i32>
        iree_tensor_ext.dispatch.tensor.store %0, %out, offsets = [], sizes = [], strides = [] : tensor<i32> -> !iree_tensor_ext.dispatch.tensor<writeonly:tensor<i32>>
        return
      }
    }
  }

  // CHECK-LABEL: @loads
  // CHECK-NEXT:    util.global.load
  // CHECK-NEXT:    util.global.store
  // CHECK-NEXT:    util.global.load
  util.func public @loads(%x: i32) -> (i32, i32, tensor<i32>) {
    %0 = util.global.load @count : i32
    util.global.store %x, @count : i32
    %1 = util.global.load @count : i32
    %2 = flow.dispatch @ex::@run() : () -> tensor<i32>
    util.return %0, %1, %2 : i32, i32, tensor<i32>
  }

  // CHECK-LABEL: @barrier
  // CHECK:         %[[HIDDEN:.*]] = util.optimization_barrier
  // CHECK-NOT:     flow.tensor.splat
  // CHECK:         arith.muli %[[HIDDEN]], %[[HIDDEN]]
  util.func public @barrier() -> i32 {
    %one = arith.constant 1 : i32
    %0 = util.optimization_barrier %one : i32
    %dead = flow.tensor.splat %0 : tensor<4xi32>
    %1 = arith.muli %0, %0 : i32
    util.return %1 : i32
  }

  // The region that counts workgroups keeps its own constants.
  // CHECK-LABEL: @count_region
  // CHECK:         count() -> (index, index, index) {
  // CHECK-NEXT:      arith.constant 1 : index
  util.func public @count_region(%t: tensor<4xf32>) -> (tensor<4xf32>, index) {
    %outer = arith.constant 1 : index
    %0 = flow.dispatch.region -> (tensor<4xf32>) {
      flow.return %t : tensor<4xf32>
    } count() -> (index, index, index) {
      %one = arith.constant 1 : index
      flow.return %one, %one, %one : index, index, index
    }
    util.return %0, %outer : tensor<4xf32>, index
  }

  // Once both arguments are one value, only the generic form can say which one is tied.
  // CHECK-LABEL: @ties
  // CHECK:         "util.call"{{.*}}tied_operands = [1 : index]
  util.func public @ties(%x: i32) -> tensor<4xi32> {
    %0 = flow.tensor.splat %x : tensor<4xi32>
    %1 = flow.tensor.splat %x : tensor<4xi32>
    %2 = util.call @external(%0, %1) : (tensor<4xi32>, tensor<4xi32>) -> %1
    util.return %2 : tensor<4xi32>
  }
  util.func private @external(%a: tensor<4xi32>, %b: tensor<4xi32>) -> %b
}
