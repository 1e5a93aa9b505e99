// RUN: irtool --canonicalize="max-iterations=1 max-num-rewrites=1" %s 2>&1 | FileCheck %s --check-prefix=STOPPED
// RUN: not irtool --canonicalize="max-iterations=1 max-num-rewrites=1 test-convergence" %s 2>&1 | FileCheck %s --check-prefix=FAILED
// RUN: irtool --canonicalize="top-down=false max-iterations=-1" %s 2>&1 | FileCheck %s --check-prefix=ALL
// RUN: irtool --canonicalize="disable-patterns=cancel-negations" %s | FileCheck %s --check-prefix=SOME
// RUN: irtool --canonicalize="enable-patterns=fold-idempotent" %s | FileCheck %s --check-prefix=SOME

// STOPPED: warning: 'builtin.module' was still changing
// STOPPED: arith.maximumf
// FAILED: error: 'builtin.module' op was still changing
// ALL-NOT: warning
// ALL: return %arg0
// SOME-COUNT-2: arith.negf
// SOME-NEXT: return
func.func @f(%x: f32) -> f32 {
  %a = arith.negf %x : f32
  %b = arith.negf %a : f32
  %c = arith.maximumf %b, %b : f32
  return %c : f32
}
