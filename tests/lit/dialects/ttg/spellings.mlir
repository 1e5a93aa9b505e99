// RUN: irtool %s | irtool | FileCheck %s
// RUN: irtool %s --mlir-print-op-generic | FileCheck %s --check-prefix=GENERIC
// RUN: irtool %s --canonicalize --cse | FileCheck %s --check-prefix=CLEAN

!tile = !ttg.memdesc<2x2xf32, #ttg.shared_memory, mutable>
!bar = !ttg.memdesc<1xi64, #ttg.shared_memory, mutable>
!data = tensor<2x2xf32>

// Each op prints in the spelling that it came in.
// CHECK-LABEL: @eras
// CHECK: ttg.async_copy_global_to_local {{.*}} -> <4xf32,
// CHECK: ttg.async_commit_group tokens %
// CHECK: ttg.async_commit_group %
// CHECK: ttng.tc_gen5_mma {{.*}}, %{{.*}}[%{{.*}}] {is_async} : !
// CHECK: ttng.tc_gen5_mma {{.*}} : ({{.*}}) -> ()
// CHECK: triton_nvidia_gpu.init_barrier %{{.*}}, 1 : <1xi64,
// CHECK: mbarrier_arrive %{{.*}} {operandSegmentSizes = array<i32: 1, 0, 0>, trackAsyncOp = false}
// CHECK: ttg.barrier local|global_write
// GENERIC: "ttg.async_copy_global_to_local"
// GENERIC: "ttg.async_commit_group"
// GENERIC: "ttg.async_commit_group"
// GENERIC: "ttng.tc_gen5_mma"
// GENERIC: "ttng.tc_gen5_mma"
// GENERIC: "triton_nvidia_gpu.init_barrier"
// GENERIC: "ttg.barrier"() <{addrSpace = 5 : i32}>
tt.func @eras(%ptrs: tensor<4x!tt.ptr<f32>>, %row: !ttg.memdesc<4xf32, #ttg.shared_memory, mutable>, %t: !tile, %b: !bar, %p: i1,
              %old: !tt.memdesc<1xi64, #triton_gpu.shared_memory, mutable>) {
  %0 = ttg.async_copy_global_to_local %ptrs, %row : tensor<4x!tt.ptr<f32>> -> <4xf32, #ttg.shared_memory, mutable>
  %1 = ttg.async_commit_group tokens %0
  %2 = ttg.async_commit_group %0
  ttng.tc_gen5_mma %t, %t, %t, %p, %p, %b[%p] {is_async} : !tile, !tile, !tile, !bar
  ttng.tc_gen5_mma %t, %t, %t, %p, %p, %b : (!tile, !tile, !tile, i1, i1, !bar) -> ()
  triton_nvidia_gpu.init_barrier %old, 1 : <1xi64, #triton_gpu.shared_memory, mutable>
  ttng.mbarrier_arrive %b {operandSegmentSizes = array<i32: 1, 0, 0>, trackAsyncOp = false} : !bar
  ttg.barrier local|global_write
  tt.return
}

// Loads merge unless a wait parts them, an unused dot still counts, and no value enters a partition.
// CLEAN-LABEL: @effects
// CLEAN: ttg.local_load
// CLEAN-NEXT: ttng.wait_barrier
// CLEAN-NEXT: ttg.local_load
// CLEAN-NEXT: ttng.warp_group_dot
// CLEAN: partition0
// CLEAN-NEXT: arith.constant 0
tt.func @effects(%t: !tile, %b: !bar) {
  %c0 = arith.constant 0 : i32
  %0 = ttg.local_load %t : !tile -> !data
  %1 = ttg.local_load %t : !tile -> !data
  ttng.wait_barrier %b, %c0 : !bar
  %2 = ttg.local_load %t : !tile -> !data
  %3 = ttng.warp_group_dot %0, %t, %1 {isAsync = true} : !data * !tile -> !data
  ttg.local_store %2, %t : !data -> !tile
  ttg.warp_specialize(%b)
  default {
    ttg.warp_yield
  }
  partition0(%own: !bar) num_warps(1) {
    %zero = arith.constant 0 : i32
    ttng.wait_barrier %own, %zero : !bar
    ttg.warp_return
  } : (!bar) -> ()
  tt.return
}
