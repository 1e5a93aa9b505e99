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
    // expected-warning @+1 {{no safe place: the read is asynchronous, and no later wait in this block finishes it}}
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
    // expected-warning @+1 {{no safe place: moving it past 'ttng.wait_barrier_named' could deadlock}}
    nvws.consumer_release %t, %s : !token, i32
    // expected-note @+1 {{see this}}
    ttng.wait_barrier_named %s, %n : i32, i32
    %d = ttng.warp_group_dot %y, %slot, %y : !data * !tile -> !data
    ttg.warp_return
  } : (!tiles, !token, !data, i32, i32, i1, i1) -> ()
  tt.return
}

// CHECK-LABEL: @second_wait_returns_at_once
tt.func @second_wait_returns_at_once(%x: !data, %i: i32, %j: i32, %p: i1, %q: i1) {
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
    scf.if %c {
      nvws.consumer_wait %t, %s, %phase : !token, i32, i1
    } else {
      nvws.consumer_wait %t, %s, %phase : !token, i32, i1
    }
    // expected-warning @+1 {{no safe place}}
    nvws.consumer_release %t, %s : !token, i32
    // expected-note @+1 {{see this}}
    nvws.consumer_wait %t, %s, %phase : !token, i32, i1
    %d = ttng.warp_group_dot %y, %slot, %y : !data * !tile -> !data
    ttg.warp_return
  } : (!tiles, !token, !data, i32, i32, i1, i1) -> ()
  tt.return
}

// CHECK-LABEL: @polling_loop
tt.func @polling_loop(%x: !data, %i: i32, %j: i32, %p: i1, %q: i1) {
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
    // expected-warning @+1 {{moving it past 'tt.atomic_cas' could deadlock}}
    nvws.consumer_release %t, %s : !token, i32
    scf.while : () -> () {
      // expected-note @+1 {{see this}}
      %old = tt.atomic_cas acquire, gpu, %s, %s, %n : (i32, i32, i32) -> i32
      %again = arith.cmpi eq, %old, %n : i32
      scf.condition(%again)
    } do {
      scf.yield
    }
    %d = ttng.warp_group_dot %y, %slot, %y : !data * !tile -> !data
    ttg.warp_return
  } : (!tiles, !token, !data, i32, i32, i1, i1) -> ()
  tt.return
}

// CHECK-LABEL: @unknown_op_with_the_token
tt.func @unknown_op_with_the_token(%x: !data, %i: i32, %j: i32, %p: i1, %q: i1) {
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
    // expected-warning @+1 {{moving it past 'my.poll' could deadlock}}
    nvws.consumer_release %t, %s : !token, i32
    // expected-note @+1 {{see this}}
    my.poll %t : !token
    %d = ttng.warp_group_dot %y, %slot, %y : !data * !tile -> !data
    ttg.warp_return
  } : (!tiles, !token, !data, i32, i32, i1, i1) -> ()
  tt.return
}

// CHECK-LABEL: @producer_needs_the_slot_first
tt.func @producer_needs_the_slot_first(%x: !data) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %true = arith.constant true
  %buffer = ttg.local_alloc : () -> !tiles
  %token = nvws.create_token : !token
  %other = nvws.create_token : !token
  nvws.warp_group
  partition0 num_warps(4) {
    nvws.producer_acquire %token, %c0, %true : !token, i32, i1
    %first = ttg.memdesc_index %buffer[%c0] : !tiles -> !tile
    ttg.local_store %x, %first : !data -> !tile
    nvws.producer_commit %token, %c0 : !token, i32
    nvws.producer_acquire %token, %c0, %true : !token, i32, i1
    %second = ttg.memdesc_index %buffer[%c0] : !tiles -> !tile
    ttg.local_store %x, %second : !data -> !tile
    nvws.producer_commit %token, %c0 : !token, i32
    nvws.producer_commit %other, %c0 : !token, i32
    nvws.warp_group.return
  }
  partition1 num_warps(4) {
    %false = arith.constant false
    nvws.consumer_wait %token, %c0, %false : !token, i32, i1
    %slot = ttg.memdesc_index %buffer[%c0] : !tiles -> !tile
    // expected-warning @+1 {{moving it past 'nvws.consumer_wait' could deadlock}}
    nvws.consumer_release %token, %c0 : !token, i32
    // expected-note @+1 {{see this}}
    nvws.consumer_wait %other, %c0, %false : !token, i32, i1
    %l = ttg.local_load %slot : !tile -> !data
    nvws.consumer_wait %token, %c0, %true : !token, i32, i1
    nvws.consumer_release %token, %c0 : !token, i32
    nvws.warp_group.return
  }
  tt.return
}

// CHECK-LABEL: @producer_has_another_slot
tt.func @producer_has_another_slot(%x: !data) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %true = arith.constant true
  %buffer = ttg.local_alloc : () -> !tiles
  %token = nvws.create_token : !token
  %other = nvws.create_token : !token
  nvws.warp_group
  partition0 num_warps(4) {
    nvws.producer_acquire %token, %c0, %true : !token, i32, i1
    %first = ttg.memdesc_index %buffer[%c0] : !tiles -> !tile
    ttg.local_store %x, %first : !data -> !tile
    nvws.producer_commit %token, %c0 : !token, i32
    nvws.producer_acquire %token, %c1, %true : !token, i32, i1
    %second = ttg.memdesc_index %buffer[%c1] : !tiles -> !tile
    ttg.local_store %x, %second : !data -> !tile
    nvws.producer_commit %token, %c1 : !token, i32
    nvws.producer_commit %other, %c0 : !token, i32
    nvws.warp_group.return
  }
  partition1 num_warps(4) {
    %false = arith.constant false
    nvws.consumer_wait %token, %c0, %false : !token, i32, i1
    %slot = ttg.memdesc_index %buffer[%c0] : !tiles -> !tile
    nvws.consumer_release %token, %c0 : !token, i32
    nvws.consumer_wait %other, %c0, %false : !token, i32, i1
    // CHECK: local_load
    // CHECK-NEXT: nvws.consumer_release
    %l = ttg.local_load %slot : !tile -> !data
    nvws.consumer_wait %token, %c1, %true : !token, i32, i1
    nvws.consumer_release %token, %c1 : !token, i32
    nvws.warp_group.return
  }
  tt.return
}
