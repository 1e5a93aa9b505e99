// RUN: irtool %s --place-consumer-release --verify-consumer-release --verify-diagnostics | FileCheck %s

!tiles = !ttg.memdesc<2x64x64xf16, #ttg.shared_memory, mutable>
!tile = !ttg.memdesc<64x64xf16, #ttg.shared_memory, mutable>
!bars = !ttg.memdesc<2x1xi64, #ttg.shared_memory, mutable>
!bar = !ttg.memdesc<1xi64, #ttg.shared_memory, mutable>
!token = tensor<2x!nvws.token>
!data = tensor<64x64xf16>

// CHECK-LABEL: @arrive_before_the_wait
tt.func @arrive_before_the_wait(%desc: !tt.ptr<i8>, %x: !data, %n: i32) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %true = arith.constant true
  %slot = ttg.local_alloc : () -> !tile
  %full = ttg.local_alloc : () -> !bar
  %empty = ttg.local_alloc : () -> !bar
  ttng.init_barrier %empty, 1 : !bar
  %task = ttng.get_async_task_id : i32
  %produces = arith.cmpi eq, %task, %c0 : i32
  scf.if %produces {
    scf.for %k = %c0 to %n step %c1 : i32 {
      %odd = arith.andi %k, %c1 : i32
      %phase = arith.xori %odd, %c1 : i32
      ttng.wait_barrier %empty, %phase : !bar
      ttng.async_tma_copy_global_to_local %desc[%k] %slot, %full, %true : !tt.ptr<i8>, !bar -> !tile
    }
  } else {
    scf.for %k = %c0 to %n step %c1 : i32 {
      %phase = arith.andi %k, %c1 : i32
      ttng.arrive_barrier %empty, 1 : !bar
      ttng.wait_barrier %full, %phase : !bar
      // CHECK: local_load
      // CHECK-NEXT: ttng.arrive_barrier
      %l = ttg.local_load %slot : !tile -> !data
    }
  }
  tt.return
}

// CHECK-LABEL: @consumer_opens_the_slot
tt.func @consumer_opens_the_slot(%desc: !tt.ptr<i8>, %x: !data, %n: i32) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %true = arith.constant true
  %slot = ttg.local_alloc : () -> !tile
  %full = ttg.local_alloc : () -> !bar
  %empty = ttg.local_alloc : () -> !bar
  ttng.init_barrier %empty, 1 : !bar
  %task = ttng.get_async_task_id : i32
  %produces = arith.cmpi eq, %task, %c0 : i32
  scf.if %produces {
    scf.for %k = %c0 to %n step %c1 : i32 {
      %odd = arith.andi %k, %c1 : i32
      %phase = arith.xori %odd, %c0 : i32
      ttng.wait_barrier %empty, %phase : !bar
      ttng.async_tma_copy_global_to_local %desc[%k] %slot, %full, %true : !tt.ptr<i8>, !bar -> !tile
    }
  } else {
    scf.for %k = %c0 to %n step %c1 : i32 {
      %phase = arith.andi %k, %c1 : i32
      // CHECK: ttng.arrive_barrier
      // CHECK-NEXT: ttng.wait_barrier
      ttng.arrive_barrier %empty, 1 : !bar
      ttng.wait_barrier %full, %phase : !bar
      %l = ttg.local_load %slot : !tile -> !data
    }
  }
  tt.return
}

// CHECK-LABEL: @two_arrivals_free_the_slot
tt.func @two_arrivals_free_the_slot(%desc: !tt.ptr<i8>, %x: !data, %n: i32) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %true = arith.constant true
  %slot = ttg.local_alloc : () -> !tile
  %full = ttg.local_alloc : () -> !bar
  %empty = ttg.local_alloc : () -> !bar
  ttng.init_barrier %empty, 2 : !bar
  %task = ttng.get_async_task_id : i32
  %produces = arith.cmpi eq, %task, %c0 : i32
  scf.if %produces {
    scf.for %k = %c0 to %n step %c1 : i32 {
      %odd = arith.andi %k, %c1 : i32
      %phase = arith.xori %odd, %c1 : i32
      ttng.wait_barrier %empty, %phase : !bar
      ttng.async_tma_copy_global_to_local %desc[%k] %slot, %full, %true : !tt.ptr<i8>, !bar -> !tile
    }
  } else {
    scf.for %k = %c0 to %n step %c1 : i32 {
      %phase = arith.andi %k, %c1 : i32
      ttng.wait_barrier %full, %phase : !bar
      // CHECK: ttng.arrive_barrier
      // CHECK-NEXT: local_load
      // CHECK-NEXT: ttng.arrive_barrier
      ttng.arrive_barrier %empty, 1 : !bar
      %l = ttg.local_load %slot : !tile -> !data
      ttng.arrive_barrier %empty, 1 : !bar
    }
  }
  tt.return
}

// CHECK-LABEL: @skipped_mma_signals_nothing
tt.func @skipped_mma_signals_nothing(%desc: !tt.ptr<i8>, %acc: !tile, %n: i32, %p: i1) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %true = arith.constant true
  %slot = ttg.local_alloc : () -> !tile
  %full = ttg.local_alloc : () -> !bar
  %empty = ttg.local_alloc : () -> !bar
  %task = ttng.get_async_task_id : i32
  %produces = arith.cmpi eq, %task, %c0 : i32
  scf.if %produces {
    ttng.wait_barrier %empty, %c1 : !bar
    ttng.async_tma_copy_global_to_local %desc[%n] %slot, %full, %true : !tt.ptr<i8>, !bar -> !tile
  } else {
    ttng.wait_barrier %full, %c0 : !bar
    ttng.tc_gen5_mma %slot, %slot, %acc, %true, %p, %empty[%true] {is_async} : !tile, !tile, !tile, !bar
    scf.if %p {
    } else {
      %l = ttg.local_load %slot : !tile -> !data
      ttng.arrive_barrier %empty, 1 : !bar
    }
  }
  tt.return
}

// CHECK-LABEL: @accumulator_is_announced_by_its_commit
tt.func @accumulator_is_announced_by_its_commit(%a: !tile, %n: i32, %p: i1) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %true = arith.constant true
  %sum = ttng.tmem_alloc : () -> !tile
  %sum_full = ttg.local_alloc : () -> !bar
  %sum_empty = ttg.local_alloc : () -> !bar
  %score = ttng.tmem_alloc : () -> !tile
  %score_full = ttg.local_alloc : () -> !bar
  %task = ttng.get_async_task_id : i32
  %produces = arith.cmpi eq, %task, %c0 : i32
  scf.if %produces {
    scf.for %k = %c0 to %n step %c1 : i32 {
      %odd = arith.andi %k, %c1 : i32
      %phase = arith.xori %odd, %c1 : i32
      ttng.wait_barrier %sum_empty, %phase : !bar
      ttng.tc_gen5_mma %a, %a, %sum, %true, %true {is_async} : !tile, !tile, !tile
      ttng.tc_gen5_mma %a, %a, %score, %true, %p, %score_full[%true] {is_async} : !tile, !tile, !tile, !bar
      ttng.tc_gen5_commit %sum_full : !bar
    }
  } else {
    scf.for %k = %c0 to %n step %c1 : i32 {
      %phase = arith.andi %k, %c1 : i32
      ttng.wait_barrier %score_full, %phase, %p : !bar
      ttng.wait_barrier %sum_full, %phase : !bar
      %l = ttng.tmem_load %sum : !tile -> !data
      ttng.arrive_barrier %sum_empty, 1 : !bar
    }
  }
  tt.return
}
