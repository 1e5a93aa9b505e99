// RUN: irtool --split-input-file --verify-diagnostics %s

// expected-error @below {{has no body, so it cannot be public}}
func.func @declared()

// -----

// expected-error @below {{has an empty body}}
func.func @empty() {}

// -----

// expected-error @below {{needs a dialect prefix on the argument attribute 'plain'}}
func.func private @f(i32 {plain})

// -----

func.func @f(%x: f32) -> i32 {
  // expected-error @below {{needs its operands to have the types (i32), but they have (f32)}}
  return %x : f32
}

// -----

func.func @f() {
  // expected-error @below {{refers to @nowhere, but there is no such function}}
  call @nowhere() : () -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{needs its results to have the types (), but they have (i1)}}
  %0 = call @f() : () -> i1
  return
}

// -----

// expected-error @below {{must be directly inside 'func.func'}}
func.return

// -----

func.func @outer() {
  // expected-error @below {{must be directly inside a symbol table}}
  func.func private @inner()
  return
}
