// RUN: irtool %s --place-consumer-release --verify-consumer-release --verify-diagnostics | FileCheck %s

!tiles = !ttg.memdesc<2x64x64xf16, #ttg.shared_memory, mutable>
!tile = !ttg.memdesc<64x64xf16, #ttg.shared_memory, mutable>
!bars = !ttg.memdesc<2x1xi64, #ttg.shared_memory, mutable>
!bar = !ttg.memdesc<1xi64, #ttg.shared_memory, mutable>
!token = tensor<2x!nvws.token>
!data = tensor<64x64xf16>

// CHECK-LABEL: @last_of_several_readers
tt.func @last_of_several_readers(%x: !data, %i: i32, %j: i32, %p: i1, %q: i1) {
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
    nvws.consumer_release %t, %s : !token, i32
    %r = ttg.memdesc_reshape %slot : !tile -> !tile
    %l = ttg.local_load %r : !tile -> !data
    // CHECK: warp_group_dot
    // CHECK-NEXT: nvws.consumer_release
    // CHECK-NEXT: tt.print
    %d = ttng.warp_group_dot %y, %r, %y : !data * !tile -> !data
    tt.print "done" : %d : !data
    ttg.warp_return
  } : (!tiles, !token, !data, i32, i32, i1, i1) -> ()
  tt.return
}

// CHECK-LABEL: @load_ends_the_chain
tt.func @load_ends_the_chain(%x: !data, %i: i32, %j: i32, %p: i1, %q: i1) {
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
    nvws.consumer_release %t, %s : !token, i32
    // CHECK: ttg.local_load
    // CHECK-NEXT: nvws.consumer_release
    %l = ttg.local_load %slot : !tile -> !data
    %copy = ttg.local_alloc %l : (!data) -> !tile
    %d = ttng.warp_group_dot %y, %copy, %y : !data * !tile -> !data
    ttg.warp_return
  } : (!tiles, !token, !data, i32, i32, i1, i1) -> ()
  tt.return
}

// CHECK-LABEL: @reader_in_a_loop
tt.func @reader_in_a_loop(%x: !data, %i: i32, %j: i32, %p: i1, %q: i1) {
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
    nvws.consumer_release %t, %s : !token, i32
    // CHECK: warp_group_dot
    // CHECK-NEXT: }
    // CHECK-NEXT: nvws.consumer_release
    scf.for %k = %s to %n step %n : i32 {
      %d = ttng.warp_group_dot %y, %slot, %y : !data * !tile -> !data
    }
    ttg.warp_return
  } : (!tiles, !token, !data, i32, i32, i1, i1) -> ()
  tt.return
}

// CHECK-LABEL: @retiring_wait
tt.func @retiring_wait(%x: !data, %i: i32, %j: i32, %p: i1, %q: i1) {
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
    %d = ttng.warp_group_dot %y, %slot, %y {isAsync = true} : !data * !tile -> !data
    nvws.consumer_release %t, %s : !token, i32
    %e = ttng.warp_group_dot %y, %y, %y {isAsync = true} : !data * !data -> !data
    %w = ttng.warp_group_dot_wait %d {pendings = 2 : i32} : !data
    // CHECK: pendings = 1
    // CHECK-NEXT: nvws.consumer_release
    %v = ttng.warp_group_dot_wait %w {pendings = 1 : i32} : !data
    %u = ttng.warp_group_dot_wait %e {pendings = 0 : i32} : !data
    ttg.warp_return
  } : (!tiles, !token, !data, i32, i32, i1, i1) -> ()
  tt.return
}

// CHECK-LABEL: @asynchronous_store
tt.func @asynchronous_store(%x: !data, %i: i32, %j: i32, %p: i1, %q: i1) {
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
    nvws.consumer_release %t, %s : !token, i32
    ttng.async_tma_copy_local_to_global %y[%s, %s] %slot : !data, !tile
    // CHECK: async_tma_store_wait
    // CHECK-NEXT: nvws.consumer_release
    ttng.async_tma_store_wait {pendings = 0 : i32}
    ttg.warp_return
  } : (!tiles, !token, !data, i32, i32, i1, i1) -> ()
  tt.return
}

// CHECK-LABEL: @guard_moves_with_its_release
tt.func @guard_moves_with_its_release(%x: !data, %i: i32, %j: i32, %p: i1, %q: i1) {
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
    scf.if %c {
      nvws.consumer_release %t, %s : !token, i32
    }
    // CHECK: warp_group_dot
    // CHECK-NEXT: scf.if
    // CHECK-NEXT: nvws.consumer_release
    %d = ttng.warp_group_dot %y, %slot, %y : !data * !tile -> !data
    ttg.warp_return
  } : (!tiles, !token, !data, i32, i32, i1, i1) -> ()
  tt.return
}

// CHECK-LABEL: @late_release_stays
tt.func @late_release_stays(%x: !data, %i: i32, %j: i32, %p: i1, %q: i1) {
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
    %d = ttng.warp_group_dot %y, %slot, %y : !data * !tile -> !data
    // CHECK: tt.print
    // CHECK-NEXT: nvws.consumer_release
    tt.print "done" : %d : !data
    nvws.consumer_release %t, %s : !token, i32
    ttg.warp_return
  } : (!tiles, !token, !data, i32, i32, i1, i1) -> ()
  tt.return
}

// CHECK-LABEL: @other_branch_reads
tt.func @other_branch_reads(%x: !data, %i: i32, %j: i32, %p: i1, %q: i1) {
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
    // CHECK: scf.if
    // CHECK-NEXT: nvws.consumer_release
    scf.if %c {
      nvws.consumer_release %t, %s : !token, i32
    } else {
      %d = ttng.warp_group_dot %y, %slot, %y : !data * !tile -> !data
      nvws.consumer_release %t, %s : !token, i32
    }
    ttg.warp_return
  } : (!tiles, !token, !data, i32, i32, i1, i1) -> ()
  tt.return
}

// CHECK-LABEL: @unknown_user_gives_an_address
tt.func @unknown_user_gives_an_address(%x: !data, %i: i32, %j: i32, %p: i1, %q: i1) {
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
    %address = "my.address"(%slot) : (!tile) -> memref<64xf16>
    nvws.consumer_release %t, %s : !token, i32
    // CHECK: my.use
    // CHECK-NEXT: nvws.consumer_release
    "my.use"(%address) : (memref<64xf16>) -> ()
    ttg.warp_return
  } : (!tiles, !token, !data, i32, i32, i1, i1) -> ()
  tt.return
}

// CHECK-LABEL: @pure_assembly_does_not_block
tt.func @pure_assembly_does_not_block(%x: !data, %i: i32, %j: i32, %p: i1, %q: i1) {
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
    nvws.consumer_release %t, %s : !token, i32
    %a = tt.elementwise_inline_asm "mov.b32 $0, $1;" {constraints = "=r,r", packed_element = 1 : i32, pure = true} %s : i32 -> i32
    // CHECK: warp_group_dot
    // CHECK-NEXT: nvws.consumer_release
    %d = ttng.warp_group_dot %y, %slot, %y : !data * !tile -> !data
    ttg.warp_return
  } : (!tiles, !token, !data, i32, i32, i1, i1) -> ()
  tt.return
}
