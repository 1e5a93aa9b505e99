// RUN: irtool --split-input-file --verify-diagnostics %s

// expected-error @below {{needs a dialect prefix on its attribute 'plain'}}
module attributes {plain} {}

// -----

// expected-note @below {{the first definition}}
func.func private @f()
// expected-error @below {{defines the symbol @f a second time}}
func.func private @f()

// -----

func.func @f(%x: i32, %flag: i1) -> i32 {
  cf.cond_br %flag, ^double, ^done
^double:
  // expected-note @below {{defined here}}
  %doubled = arith.addi %x, %x : i32
  cf.br ^done
^done:
  // expected-error @below {{does not dominate its use}}
  return %doubled : i32
}

// -----

func.func @f() {
  // expected-error @below {{does not dominate its use}}
  %a = arith.negf %b : f32
  // expected-note @below {{defined here}}
  %b = arith.negf %a : f32
  return
}

// -----

// expected-note @below {{defined here}}
%outer = arith.constant 1 : i32
func.func @f() -> i32 {
  // expected-error @below {{which is isolated from above}}
  return %outer : i32
}

// -----

func.func @f() {
  // expected-error @below {{ends a block, but is not a terminator}}
  %0 = arith.constant 1 : i32
}

// -----

func.func @f() {
  // expected-error @below {{must be the last op of its block}}
  return
  return
}

// -----

// expected-error @below {{has an empty block}}
func.func @f(%x: i32) {
}

// -----

func.func @f() {
^entry:
  // expected-error @below {{branches to the entry block}}
  cf.br ^entry
}

// -----

func.func @f() {
  // expected-error @below {{no block ^nowhere is defined}}
  cf.br ^nowhere
}

// -----

func.func @f() {
  return
^twice:
  return
// expected-error @below {{the block ^twice is defined a second time}}
^twice:
  return
}

// -----

func.func @f(%x: i32) {
  // expected-error @below {{%x is defined a second time}}
  %x = arith.constant 1 : i32
  return
}

// -----

%x = arith.constant 1.0 : f32
// expected-error @below {{%x has no result #1}}
%y = arith.negf %x#1 : f32

// -----

// expected-error @below {{has 1 result, but names are given for 2}}
%a, %b = arith.constant 1 : i32

// -----

// expected-error @below {{needs 2 operands, but has 0}}
%a = "arith.addi"() : () -> i32

// -----

// expected-error @below {{has 0 operands, but 1 operand type}}
"my.op"() : (i32) -> ()

// -----

func.func @f(%flag: i1) {
  scf.if %flag {
    // expected-error @below {{did you mean 'func.call'?}}
    call @f(%flag) : (i1) -> ()
  }
  return
}

// -----

// expected-error @below {{this '{' is never closed}}
module {
  module {
  }

// -----

module {
}
// expected-error @below {{this '}' closes nothing}}
}

// -----

// expected-error @below {{this string is never closed}}
"my.op"() {name = "open} : () -> ()
