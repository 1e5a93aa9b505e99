module {
  util.global private mutable @count <inlining_policy = #util.inline.never> {a.b} = 1 : i32
  util.global private @table : tensor<4xf32>
  util.global public @wide = 3 : i64
  util.initializer attributes {a.b} {
    %0 = flow.tensor.constant dense<1.000000e+00> : tensor<4xf32>
    util.global.store %0, @table : tensor<4xf32>
    util.return
  }
  util.func private @declared(%arg0: i32) -> (i32 {a.b})
  util.func private @tied(%arg0: tensor<4xf32>, %arg1: tensor<4xi32>) -> (%arg0, %arg1 as tensor<4xf32>, i32) {
    %count = util.global.load @count : i32
    %table = util.global.load immutable @table : tensor<4xf32>
    %0:3 = util.call @tied(%arg0, %arg1) : (tensor<4xf32>, tensor<4xi32>) -> (%arg0, %arg1 as tensor<4xf32>, i32)
    util.return %arg0, %table, %count : tensor<4xf32>, tensor<4xf32>, i32
  }
  util.func public @abi(%arg0: !hal.buffer_view, %arg1: !hal.buffer, %arg2: !hal.fence, %arg3: index) -> !hal.buffer_view {
    %0 = hal.buffer_view.dim<%arg0 : !hal.buffer_view>[0] : index
    %1:2 = util.assume.int 
        %0<umin = 1, umax = 100, udiv = 2>, 
        %arg3[<umin = 1>, <udiv = 4>]
      : index, index
    %2 = util.assume.int %arg3[<umin = 1>, <udiv = 4>] : index
    %3 = hal.tensor.import %arg0 "input0" : !hal.buffer_view -> tensor<?xf32>{%0}
    %4 = hal.tensor.import wait(%arg2) => %arg0 : !hal.buffer_view -> tensor<4xui32> as tensor<4xi32>
    %5 = hal.tensor.alias %3 : tensor<?xf32>{%0} to %arg1 : !hal.buffer
    %6:2 = hal.tensor.barrier join(%5, %4 : tensor<?xf32>, tensor<4xi32>) => %arg2 : !hal.fence
    %7:2 = util.optimization_barrier %0, %4 : index, tensor<4xi32>
    %8 = hal.tensor.export %4 : tensor<4xui32> as tensor<4xi32> -> !hal.buffer_view
    %9 = hal.tensor.export %5 "output0" : tensor<?xf32>{%0} -> !hal.buffer_view
    %10 = util.unfoldable_constant 1 : i32
    util.return %9 : !hal.buffer_view
  }
  util.func public @tensors(%arg0: tensor<?x4xf32>, %arg1: index, %arg2: f32, %arg3: tensor<f32>) {
    %0 = flow.tensor.reshape %arg0 : tensor<?x4xf32>{%arg1} -> tensor<4x?xf32>{%arg1}
    %1 = flow.tensor.bitcast %arg0 : tensor<?x4xf32>{%arg1} -> tensor<?x8xi16>{%arg1}
    %2 = flow.tensor.empty : tensor<?xf32>{%arg1}
    %3 = flow.tensor.splat %arg2 : tensor<?xf32>{%arg1}
    %4 = flow.tensor.clone %arg0 : tensor<?x4xf32>{%arg1}
    %5 = flow.tensor.slice %arg0[%arg1, %arg1 for %arg1, %arg1] : tensor<?x4xf32>{%arg1} -> tensor<1x4xf32>
    %6 = flow.tensor.update %5, %arg0[%arg1, %arg1] : tensor<1x4xf32> -> %arg0 as tensor<?x4xf32>{%arg1}
    %7 = flow.tensor.load %arg0[%arg1, %arg1] : tensor<?x4xf32>{%arg1}
    %8 = flow.tensor.store %arg2, %arg0[%arg1, %arg1] : tensor<?x4xf32>{%arg1}
    %9 = flow.tensor.load %arg3 : tensor<f32>
    %10 = flow.tensor.tie_shape %arg0 : tensor<?x4xf32>{%arg1}
    %11 = flow.tensor.alloca : tensor<?xf32>{%arg1}
    %12 = flow.tensor.dynamic_constant dense<1.000000e+00> : tensor<2xf32> -> tensor<?xf32>
    %13 = iree_tensor_ext.compute_barrier.start %arg0 : tensor<?x4xf32>{%arg1} -> tensor<?x4xf32>
    %14 = iree_tensor_ext.bitcast %arg0 : tensor<?x4xf32>{%arg1} -> tensor<?x8xi16>{%arg1}
    util.return
  }
  flow.executable private @ex {
    flow.executable.export public @copy workgroups(%arg0: index) -> (index, index, index) {
      %x, %y, %z = iree_tensor_ext.dispatch.workgroup_count_from_slice(%arg0)
      flow.return %x, %y, %z : index, index, index
    }
    flow.executable.export public @copy as("other") 
    builtin.module {
      func.func @copy(%arg0: !iree_tensor_ext.dispatch.tensor<readwrite:tensor<?xf32>>, %arg1: index) {
        %0 = iree_tensor_ext.dispatch.workload.ordinal %arg1, 0 : index
        %1 = flow.dispatch.tie_shape %arg0 : !iree_tensor_ext.dispatch.tensor<readwrite:tensor<?xf32>>{%0}
        %2 = iree_tensor_ext.dispatch.tensor.load %1, offsets = [1], sizes = [%0], strides = [1] : !iree_tensor_ext.dispatch.tensor<readwrite:tensor<?xf32>>{%0} -> tensor<?xf32>
        iree_tensor_ext.dispatch.tensor.store %2, %1, offsets = [0], sizes = [%0], strides = [1] : tensor<?xf32> -> !iree_tensor_ext.dispatch.tensor<readwrite:tensor<?xf32>>{%0}
        return
      }
    }
  }
  util.func public @dispatches(%arg0: tensor<?xf32>, %arg1: index) {
    %0 = flow.dispatch @ex::@copy[%arg1](%arg0, %arg1) {a.b} : (tensor<?xf32>{%arg1}, index) -> %arg0{%arg1}
    %1 = flow.dispatch.region[%arg1] -> (tensor<?xf32>{%arg1}) attributes {a.b} {
      flow.return %arg0 : tensor<?xf32>
    } count(%arg2: index) -> (index, index, index) {
      %x, %y, %z = iree_tensor_ext.dispatch.workgroup_count_from_slice(%arg2)
      flow.return %x, %y, %z : index, index, index
    }
    %2:2 = flow.dispatch.workgroups[%arg1](%arg0, %arg1) : (tensor<?xf32>{%arg1}, index) -> (%arg0{%arg1}, tensor<?xi32>{%arg1}) attributes {a.b} =
        (%arg2: !iree_tensor_ext.dispatch.tensor<readwrite:tensor<?xf32>>, %arg3: index, %arg4: !iree_tensor_ext.dispatch.tensor<writeonly:tensor<?xi32>>) {
      flow.return
    } count(%arg2: index) -> (index, index, index) {
      %x, %y, %z = iree_tensor_ext.dispatch.workgroup_count_from_slice(%arg2)
      %result_x, %result_y, %result_z = iree_tensor_ext.dispatch.workgroup_count_split_reduction_modifier workgroups(%x, %y, %z) workload(%arg2)
      flow.return %result_x, %result_y, %result_z : index, index, index
    }
    util.return
  }
  util.func public @ext(%arg0: tensor<4xf32>, %arg1: tensor<4xi32>, %arg2: tensor<f32>, %arg3: tensor<i32>) {
    %0 = iree_linalg_ext.sort {a.b} dimension(0) is_stable(true) ins(%arg0 : tensor<4xf32>) outs(%arg0 : tensor<4xf32>) {
    ^bb0(%arg4: f32, %arg5: f32):
      %5 = arith.cmpf olt, %arg4, %arg5 : f32
      iree_linalg_ext.yield %5 : i1
    } -> tensor<4xf32>
    %1:2 = iree_linalg_ext.scan {a.b} dimension(0) inclusive(true) ins(%arg0 : tensor<4xf32>) outs(%arg0, %arg2 : tensor<4xf32>, tensor<f32>) {
    ^bb0(%arg4: f32, %arg5: f32):
      iree_linalg_ext.yield %arg4 : f32
    } -> tensor<4xf32>, tensor<f32>
    %2 = iree_linalg_ext.scatter {a.b} dimension_map = [0] unique_indices(true) ins(%arg0, %arg1 : tensor<4xf32>, tensor<4xi32>) outs(%arg0 : tensor<4xf32>) {
    ^bb0(%arg4: f32, %arg5: f32):
      iree_linalg_ext.yield %arg4 : f32
    } -> tensor<4xf32>
    %3:2 = iree_linalg_ext.topk {a.b} dimension(0) ins(%arg0, %arg1 : tensor<4xf32>, tensor<4xi32>) outs(%arg0, %arg1 : tensor<4xf32>, tensor<4xi32>) {
    ^bb0(%arg4: f32, %arg5: f32):
      %5 = arith.cmpf ogt, %arg4, %arg5 : f32
      iree_linalg_ext.yield %5 : i1
    } -> tensor<4xf32>, tensor<4xi32>
    %4 = iree_linalg_ext.gather {a.b} dimension_map = [0] ins(%arg0, %arg1 : tensor<4xf32>, tensor<4xi32>) outs(%arg0 : tensor<4xf32>) -> tensor<4xf32>
    util.return
  }
}

