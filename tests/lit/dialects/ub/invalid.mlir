// RUN: irtool --split-input-file --verify-diagnostics %s

func.func @f() {
  // expected-error @below {{needs the attribute 'value' to be #ub.poison}}
  %0 = "ub.poison"() <{value = 1}> : () -> i64
  return
}

// -----

func.func @f() {
  // expected-error @below {{must be the last op of its block}}
  ub.unreachable
  %0 = ub.poison : i1
  return
}
