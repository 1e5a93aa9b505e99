// RUN: irtool %s --verify-consumer-release --verify-diagnostics

!tiles = !ttg.memdesc<2x64x64xf16, #ttg.shared_memory, mutable>
!tile = !ttg.memdesc<64x64xf16, #ttg.shared_memory, mutable>
!bars = !ttg.memdesc<2x1xi64, #ttg.shared_memory, mutable>
!bar = !ttg.memdesc<1xi64, #ttg.shared_memory, mutable>
!token = tensor<2x!nvws.token>
!data = tensor<64x64xf16>

tt.func @chain_of_views(%x: !data, %i: i32, %j: i32, %p: i1, %q: i1) {
  // expected-note @+1 {{belongs to this buffer}}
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
    // expected-note @+1 {{is a view}}
    %slot = ttg.memdesc_index %b[%s] : !tiles -> !tile
    // expected-note @+1 {{is a view}}
    %r = ttg.memdesc_reshape %slot : !tile -> !tile
    // expected-error @+1 {{releases a slot before 'ttng.warp_group_dot' has read it}}
    nvws.consumer_release %t, %s : !token, i32
    // expected-note @+1 {{is a view}}
    %u = "ttg.memdesc_trans"(%r) <{order = array<i32: 1, 0>}> : (!tile) -> !tile
    // expected-note @+1 {{reads the slot here}}
    %d = ttng.warp_group_dot %y, %u, %y : !data * !tile -> !data
    ttg.warp_return
  } : (!tiles, !token, !data, i32, i32, i1, i1) -> ()
  tt.return
}

tt.func @unknown_users(%x: !data, %i: i32, %j: i32, %p: i1, %q: i1) {
  // expected-note @+1 {{belongs to this buffer}}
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
    // expected-note @+1 {{is a view}}
    %slot = ttg.memdesc_index %b[%s] : !tiles -> !tile
    // expected-note @+1 {{its result may alias the slot}}
    %a = my.view %slot : !tile
    // expected-error @+1 {{before 'my.use' has read it}}
    nvws.consumer_release %t, %s : !token, i32
    // expected-note @+1 {{counts as a reader}}
    "my.use"(%a) : (!tile) -> ()
    ttg.warp_return
  } : (!tiles, !token, !data, i32, i32, i1, i1) -> ()
  tt.return
}

tt.func @pending_dot(%x: !data, %i: i32, %j: i32, %p: i1, %q: i1) {
  // expected-note @+1 {{belongs to this buffer}}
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
    // expected-note @+1 {{is a view}}
    %slot = ttg.memdesc_index %b[%s] : !tiles -> !tile
    // expected-note @+1 {{may go on reading until a wait for it}}
    %d = "ttng.warp_group_dot"(%y, %slot, %y) <{isAsync = true}> : (!data, !tile, !data) -> !data
    %w = "ttng.warp_group_dot_wait"(%d) <{pendings = 1 : i32}> : (!data) -> !data
    // expected-error @+1 {{may still be reading it}}
    nvws.consumer_release %t, %s : !token, i32
    ttg.warp_return
  } : (!tiles, !token, !data, i32, i32, i1, i1) -> ()
  tt.return
}

tt.func @wait_forwards_the_slot(%x: !data, %i: i32, %j: i32, %p: i1, %q: i1) {
  // expected-note @+1 {{belongs to this buffer}}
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
    // expected-note @+1 {{is a view}}
    %slot = ttg.memdesc_index %b[%s] : !tiles -> !tile
    // expected-note @+1 {{passes the slot on}}
    %w:2 = ttng.warp_group_dot_wait %y, %slot {pendings = 0 : i32} : !data, !tile
    // expected-error @+1 {{releases a slot}}
    nvws.consumer_release %t, %s : !token, i32
    // expected-note @+1 {{reads the slot here}}
    %d = ttng.warp_group_dot %y, %w#1, %y : !data * !tile -> !data
    ttg.warp_return
  } : (!tiles, !token, !data, i32, i32, i1, i1) -> ()
  tt.return
}

tt.func @same_phase_wins_nothing_back(%x: !data, %i: i32, %j: i32, %p: i1, %q: i1) {
  // expected-note @+1 {{belongs to this buffer}}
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
    // expected-note @+1 {{is a view}}
    %slot = ttg.memdesc_index %b[%s] : !tiles -> !tile
    // expected-error @+1 {{releases a slot}}
    nvws.consumer_release %t, %s : !token, i32
    nvws.consumer_wait %t, %s, %phase : !token, i32, i1
    // expected-note @+1 {{reads the slot here}}
    %d = ttng.warp_group_dot %y, %slot, %y : !data * !tile -> !data
    ttg.warp_return
  } : (!tiles, !token, !data, i32, i32, i1, i1) -> ()
  tt.return
}

tt.func @no_acquire(%x: !data, %i: i32, %j: i32, %p: i1, %q: i1) {
  %buffer = ttg.local_alloc : () -> !tiles
  %token = nvws.create_token {numBuffers = 2 : i32} : !token
  ttg.warp_specialize(%buffer, %token, %x, %i, %j, %p, %q)
  default {
    %to = ttg.memdesc_index %buffer[%i] : !tiles -> !tile
    ttg.local_store %x, %to : !data -> !tile
    ttg.warp_yield
  }
  partition0(%b: !tiles, %t: !token, %y: !data, %s: i32, %n: i32, %phase: i1, %c: i1) num_warps(4) {
    nvws.consumer_wait %t, %s, %phase : !token, i32, i1
    %slot = ttg.memdesc_index %b[%s] : !tiles -> !tile
    // expected-warning @+1 {{no producer acquires it}}
    nvws.consumer_release %t, %s : !token, i32
    %d = ttng.warp_group_dot %y, %slot, %y : !data * !tile -> !data
    ttg.warp_return
  } : (!tiles, !token, !data, i32, i32, i1, i1) -> ()
  tt.return
}

tt.func @token_escapes(%x: !data, %i: i32, %j: i32, %p: i1, %q: i1) {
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
    // expected-note @+1 {{see this}}
    my.use %t : !token
    // expected-warning @+1 {{not known what 'my.use' does with it}}
    nvws.consumer_release %t, %s : !token, i32
    ttg.warp_return
  } : (!tiles, !token, !data, i32, i32, i1, i1) -> ()
  tt.return
}

tt.func @unknown_region(%x: !data, %i: i32, %j: i32, %p: i1, %q: i1) {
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
    // expected-note @+1 {{see this}}
    my.repeat {
      // expected-warning @+1 {{not known how 'my.repeat' runs its regions}}
      nvws.consumer_release %t, %s : !token, i32
    }
    ttg.warp_return
  } : (!tiles, !token, !data, i32, i32, i1, i1) -> ()
  tt.return
}
