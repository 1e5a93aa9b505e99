// RUN: irtool %s --place-consumer-release --verify-diagnostics | FileCheck %s

!tiles = !ttg.memdesc<2x64x64xf16, #ttg.shared_memory, mutable>
!tile = !ttg.memdesc<64x64xf16, #ttg.shared_memory, mutable>
!bars = !ttg.memdesc<2x1xi64, #ttg.shared_memory, mutable>
!bar = !ttg.memdesc<1xi64, #ttg.shared_memory, mutable>
!token = tensor<2x!nvws.token>
!data = tensor<64x64xf16>

// CHECK-LABEL: @moved_and_still_in_doubt
tt.func @moved_and_still_in_doubt(%x: !data, %i: i32, %j: i32, %p: i1, %q: i1) {
  %buffer = ttg.local_alloc : () -> !tiles
  %token = nvws.create_token {numBuffers = 2 : i32} : !token
  ttg.warp_specialize(%buffer, %token, %x, %i, %j, %p, %q)
  default {
    nvws.producer_acquire %token, %i, %p : !token, i32, i1
    %to = ttg.memdesc_index %buffer[%i] : !tiles -> !tile
    ttg.local_store %x, %to : !data -> !tile
    nvws.producer_commit %token, %i : !token, i32
    ttg.warp_yield
  }
  partition0(%b: !tiles, %t: !token, %y: !data, %s: i32, %n: i32, %phase: i1, %c: i1) num_warps(4) {
    %slot = ttg.memdesc_index %b[%s] : !tiles -> !tile
    nvws.consumer_wait %t, %s, %phase : !token, i32, i1
    // expected-note @+1 {{see this}}
    my.peek %t : !token
    // expected-warning @+1 {{not known what 'my.peek' does with it}}
    nvws.consumer_release %t, %s : !token, i32
    // CHECK: warp_group_dot
    // CHECK-NEXT: nvws.consumer_release
    %d = ttng.warp_group_dot %y, %slot, %y : !data * !tile -> !data
    ttg.warp_return
  } : (!tiles, !token, !data, i32, i32, i1, i1) -> ()
  tt.return
}

// CHECK-LABEL: @one_phase_for_all_iterations
tt.func @one_phase_for_all_iterations(%x: !data, %i: i32, %j: i32, %p: i1, %q: i1) {
  %buffer = ttg.local_alloc : () -> !tiles
  %token = nvws.create_token {numBuffers = 2 : i32} : !token
  ttg.warp_specialize(%buffer, %token, %x, %i, %j, %p, %q)
  default {
    nvws.producer_acquire %token, %i, %p : !token, i32, i1
    %to = ttg.memdesc_index %buffer[%i] : !tiles -> !tile
    ttg.local_store %x, %to : !data -> !tile
    nvws.producer_commit %token, %i : !token, i32
    ttg.warp_yield
  }
  partition0(%b: !tiles, %t: !token, %y: !data, %s: i32, %n: i32, %phase: i1, %c: i1) num_warps(4) {
    %slot = ttg.memdesc_index %b[%s] : !tiles -> !tile
    scf.for %k = %s to %n step %n : i32 {
      // expected-note @+1 {{see this}}
      nvws.consumer_wait %t, %s, %phase : !token, i32, i1
      %d = ttng.warp_group_dot %y, %slot, %y : !data * !tile -> !data
      // expected-warning @+1 {{the same phase in every iteration}}
      nvws.consumer_release %t, %s : !token, i32
    }
    ttg.warp_return
  } : (!tiles, !token, !data, i32, i32, i1, i1) -> ()
  tt.return
}

// CHECK-LABEL: @scheduled_into_an_earlier_stage
tt.func @scheduled_into_an_earlier_stage(%x: !data, %i: i32, %j: i32, %p: i1, %q: i1) {
  %buffer = ttg.local_alloc : () -> !tiles
  %token = nvws.create_token {numBuffers = 2 : i32} : !token
  ttg.warp_specialize(%buffer, %token, %x, %i, %j, %p, %q)
  default {
    nvws.producer_acquire %token, %i, %p : !token, i32, i1
    %to = ttg.memdesc_index %buffer[%i] : !tiles -> !tile
    ttg.local_store %x, %to : !data -> !tile
    nvws.producer_commit %token, %i : !token, i32
    ttg.warp_yield
  }
  partition0(%b: !tiles, %t: !token, %y: !data, %s: i32, %n: i32, %phase: i1, %c: i1) num_warps(4) {
    %slot = ttg.memdesc_index %b[%s] : !tiles -> !tile
    nvws.consumer_wait %t, %s, %phase : !token, i32, i1
    // expected-note @+1 {{see this}}
    %l = ttg.local_load %slot {loop.cluster = 0 : i32, loop.stage = 1 : i32} : !tile -> !data
    // expected-warning @+1 {{schedule it before a reader}}
    nvws.consumer_release %t, %s {loop.cluster = 1 : i32, loop.stage = 0 : i32} : !token, i32
    ttg.warp_return
  } : (!tiles, !token, !data, i32, i32, i1, i1) -> ()
  tt.return
}

// CHECK-LABEL: @channels_in_one_allocation
tt.func @channels_in_one_allocation(%x: !data, %i: i32, %j: i32, %p: i1, %q: i1) {
  %buffer = ttg.local_alloc : () -> !tiles
  %token = nvws.create_token {numBuffers = 2 : i32} : !token
  ttg.warp_specialize(%buffer, %token, %x, %i, %j, %p, %q)
  default {
    nvws.producer_acquire %token, %i, %p : !token, i32, i1
    %to = ttg.memdesc_index %buffer[%i] : !tiles -> !tile
    ttg.local_store %x, %to : !data -> !tile
    nvws.producer_commit %token, %i : !token, i32
    ttg.warp_yield
  }
  partition0(%b: !tiles, %t: !token, %y: !data, %s: i32, %n: i32, %phase: i1, %c: i1) num_warps(4) {
    %slot = ttg.memdesc_index %b[%s] : !tiles -> !tile
    nvws.consumer_wait %t, %s, %phase : !token, i32, i1
    %l = ttng.tmem_load %slot : !tile -> !data
    // expected-warning @+1 {{several tasks write parts of its buffer}}
    nvws.consumer_release %t, %s : !token, i32
    %part = ttng.tmem_subslice %slot {N = 32 : i32} : !tile -> !tile
    ttng.tmem_store %y, %part, %c : !data -> !tile
    // expected-note @+1 {{see this}}
    %m = ttng.tmem_load %part : !tile -> !data
    ttg.warp_return
  } : (!tiles, !token, !data, i32, i32, i1, i1) -> ()
  tt.return
}
