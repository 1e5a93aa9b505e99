// RUN: irtool %s --place-consumer-release --verify-diagnostics | FileCheck %s

!tiles = !ttg.memdesc<2x64x64xf16, #ttg.shared_memory, mutable>
!tile = !ttg.memdesc<64x64xf16, #ttg.shared_memory, mutable>
!bars = !ttg.memdesc<2x1xi64, #ttg.shared_memory, mutable>
!bar = !ttg.memdesc<1xi64, #ttg.shared_memory, mutable>
!token = tensor<2x!nvws.token>
!data = tensor<64x64xf16>

// CHECK-LABEL: @never_retired
tt.func @never_retired(%x: !data, %i: i32, %j: i32, %p: i1, %q: i1) {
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
    nvws.consumer_wait %t, %s, %phase : !token, i32, i1
    %slot = ttg.memdesc_index %b[%s] : !tiles -> !tile
    // expected-note @+1 {{see this}}
    %d = ttng.warp_group_dot %y, %slot, %y {isAsync = true} : !data * !tile -> !data
    // CHECK: warp_group_dot
    // CHECK-NEXT: nvws.consumer_release
    // expected-warning @+1 {{no safe place: no wait after it in its block retires the reader}}
    nvws.consumer_release %t, %s : !token, i32
    ttg.warp_return
  } : (!tiles, !token, !data, i32, i32, i1, i1) -> ()
  tt.return
}

// CHECK-LABEL: @release_in_a_loop
tt.func @release_in_a_loop(%x: !data, %i: i32, %j: i32, %p: i1, %q: i1) {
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
    nvws.consumer_wait %t, %s, %phase : !token, i32, i1
    %slot = ttg.memdesc_index %b[%s] : !tiles -> !tile
    // CHECK: scf.for
    // CHECK-NEXT: nvws.consumer_release
    scf.for %k = %s to %n step %n : i32 {
      // expected-warning @+1 {{no safe place: the slot is read outside its block}}
      nvws.consumer_release %t, %s : !token, i32
    }
    // expected-note @+1 {{see this}}
    %d = ttng.warp_group_dot %y, %slot, %y : !data * !tile -> !data
    ttg.warp_return
  } : (!tiles, !token, !data, i32, i32, i1, i1) -> ()
  tt.return
}

// CHECK-LABEL: @named_barrier
tt.func @named_barrier(%x: !data, %i: i32, %j: i32, %p: i1, %q: i1) {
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
    nvws.consumer_wait %t, %s, %phase : !token, i32, i1
    %slot = ttg.memdesc_index %b[%s] : !tiles -> !tile
    // CHECK: nvws.consumer_release
    // CHECK-NEXT: wait_barrier_named
    // expected-warning @+1 {{no safe place: after 'ttng.wait_barrier_named' it could deadlock}}
    nvws.consumer_release %t, %s : !token, i32
    // expected-note @+1 {{see this}}
    ttng.wait_barrier_named %s, %n : i32, i32
    %d = ttng.warp_group_dot %y, %slot, %y : !data * !tile -> !data
    ttg.warp_return
  } : (!tiles, !token, !data, i32, i32, i1, i1) -> ()
  tt.return
}
