// RUN: irtool %s --place-consumer-release --verify-diagnostics | FileCheck %s

!tiles = !ttg.memdesc<2x64x64xf16, #ttg.shared_memory, mutable>
!tile = !ttg.memdesc<64x64xf16, #ttg.shared_memory, mutable>
!bars = !ttg.memdesc<2x1xi64, #ttg.shared_memory, mutable>
!bar = !ttg.memdesc<1xi64, #ttg.shared_memory, mutable>
!token = tensor<2x!nvws.token>
!data = tensor<64x64xf16>

// CHECK-LABEL: @exit_follows_the_mma
tt.func @exit_follows_the_mma(%acc: !tile, %true: i1) {
  %buffer = ttg.local_alloc : () -> !tiles
  %aref = nvws.aref.create %buffer : <[!tiles]>
  %slot, %token = nvws.aref.get.enter %aref : <[!tiles]> -> !tile, !ttg.async.token
  %r = ttg.memdesc_reshape %slot : !tile -> !tile
  nvws.aref.get.exit %aref, %token [#nvws.async_op<tc5mma>] : <[!tiles]>, !ttg.async.token
  // CHECK: tc_gen5_mma
  // CHECK-NEXT: nvws.aref.get.exit
  ttng.tc_gen5_mma %r, %r, %acc, %true, %true {is_async} : !tile, !tile, !tile
  tt.return
}

// CHECK-LABEL: @buffer_taken_by_token
tt.func @buffer_taken_by_token(%acc: !tile, %true: i1) {
  %buffer = ttg.local_alloc : () -> !tiles
  %aref = nvws.aref.create %buffer : <[!tiles]>
  %slot, %token = nvws.aref.get.enter %aref : <[!tiles]> -> !tile, !ttg.async.token
  %r = nvws.aref.buffer %aref, %token : <[!tiles]>, !ttg.async.token -> !tile
  nvws.aref.get.exit %aref, %token [#nvws.async_op<none>] : <[!tiles]>, !ttg.async.token
  // CHECK: local_load
  // CHECK-NEXT: nvws.aref.get.exit
  %l = ttg.local_load %r : !tile -> !data
  tt.return
}

// CHECK-LABEL: @next_slot_is_another
tt.func @next_slot_is_another(%acc: !tile, %true: i1) {
  %buffer = ttg.local_alloc : () -> !tiles
  %aref = nvws.aref.create %buffer : <[!tiles]>
  %slot, %token = nvws.aref.get.enter %aref : <[!tiles]> -> !tile, !ttg.async.token
  // CHECK: nvws.aref.get.enter
  // CHECK-NEXT: nvws.aref.get.enter
  // CHECK-NEXT: nvws.aref.get.exit
  %r, %next = nvws.aref.get.enter %aref : <[!tiles]> -> !tile, !ttg.async.token
  nvws.aref.get.exit %aref, %token [#nvws.async_op<none>] : <[!tiles]>, !ttg.async.token
  ttng.tc_gen5_mma %r, %r, %acc, %true, %true {is_async} : !tile, !tile, !tile
  tt.return
}

// CHECK-LABEL: @exit_ignores_the_mma
tt.func @exit_ignores_the_mma(%acc: !tile, %true: i1) {
  %buffer = ttg.local_alloc : () -> !tiles
  %aref = nvws.aref.create %buffer : <[!tiles]>
  %slot, %token = nvws.aref.get.enter %aref : <[!tiles]> -> !tile, !ttg.async.token
  %r = ttg.memdesc_reshape %slot : !tile -> !tile
  // expected-note @+1 {{see this}}
  ttng.tc_gen5_mma %r, %r, %acc, %true, %true {is_async} : !tile, !tile, !tile
  // expected-warning @+1 {{no safe place}}
  nvws.aref.get.exit %aref, %token [#nvws.async_op<none>] : <[!tiles]>, !ttg.async.token
  tt.return
}

// CHECK-LABEL: @accumulator_is_read
tt.func @accumulator_is_read(%acc: !tile, %i: i32, %true: i1) {
  %buffer = ttg.local_alloc : () -> !tiles
  %aref = nvws.aref.create %buffer : <[!tiles]>
  %slot, %token = nvws.aref.get.enter %aref {ttg.partition = array<i32: 1>} : <[!tiles]> -> !tile, !ttg.async.token
  nvws.aref.get.exit %aref, %token [#nvws.async_op<none>] {ttg.partition = array<i32: 1>} : <[!tiles]>, !ttg.async.token
  // CHECK: tc_gen5_mma
  // CHECK-NEXT: nvws.aref.get.exit
  ttng.tc_gen5_mma %acc, %acc, %slot, %true, %true : !tile, !tile, !tile
  tt.return
}

tt.func @reader_in_another_partition(%acc: !tile, %i: i32, %true: i1) {
  %buffer = ttg.local_alloc : () -> !tiles
  %aref = nvws.aref.create %buffer : <[!tiles]>
  %slot, %token = nvws.aref.get.enter %aref {ttg.partition = array<i32: 1>} : <[!tiles]> -> !tile, !ttg.async.token
  // expected-note @+1 {{see this}}
  %l = ttg.local_load %slot {ttg.partition = array<i32: 2>} : !tile -> !data
  // expected-warning @+1 {{another task reads its buffer, and never releases it}}
  nvws.aref.get.exit %aref, %token [#nvws.async_op<none>] {ttg.partition = array<i32: 1>} : <[!tiles]>, !ttg.async.token
  tt.return
}

tt.func @reader_without_the_aref(%acc: !tile, %i: i32, %true: i1) {
  %buffer = ttg.local_alloc : () -> !tiles
  %aref = nvws.aref.create %buffer : <[!tiles]>
  %slot, %token = nvws.aref.get.enter %aref {ttg.partition = array<i32: 1>} : <[!tiles]> -> !tile, !ttg.async.token
  // expected-warning @+1 {{also read without a 'get.enter'}}
  nvws.aref.get.exit %aref, %token [#nvws.async_op<none>] {ttg.partition = array<i32: 1>} : <[!tiles]>, !ttg.async.token
  %direct = ttg.memdesc_index %buffer[%i] : !tiles -> !tile
  // expected-note @+1 {{see this}}
  %l = ttg.local_load %direct {ttg.partition = array<i32: 1>} : !tile -> !data
  tt.return
}
