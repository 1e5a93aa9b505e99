// RUN: irtool --split-input-file --verify-diagnostics %s

func.func @near_miss(%x: f32) {
  // expected-error @below {{did you mean 'arith.addf'?}}
  %0 = airth.addf %x, %x : f32
  return
}

// -----

func.func @core_dialects_are_complete(%x: f32) {
  // expected-error @below {{the arith dialect has no op 'arith.adddf'; did you mean 'arith.addf'?}}
  %0 = arith.adddf %x, %x : f32
  return
}

// -----

func.func @one_type_per_value() {
  %x = my.make
  %0 = arith.negf %x : f32
  // expected-error @below {{%x is used as i32, but its type is f32}}
  %1 = arith.addi %x, %x : i32
  return
}

// -----

// expected-error @below {{the value %missing is never defined}}
my.use %missing

// -----

// expected-error @below {{this '[' is never closed}}
my.use [1, 2

// -----

// expected-error @below {{cannot tell whether 'my.loop' defines %later}}
my.loop %later {
  my.end
}
%later = arith.constant 1 : index

// -----

// expected-error @below {{too many}}
%r:99999999999 = my.make

// -----

// expected-error @below {{',' cannot follow the name of an op}}
my.use , 2

// -----

// expected-error @below {{expected more of this op after '='}}
my.use size =

// -----

func.func @wrapped(%x: f32) {
  // expected-error @below {{cannot tell whether 'arith.negf' is part of the op before it}}
  %0 = my.wrap arith.negf %x : f32
  return
}

// -----

// expected-error @below {{cannot tell whether 'my.call_func' defines %7}}
my.call_func @f(%7 : i32)
%7 = my.make

// -----

func.func @no_declaration(%x: f32) {
  // expected-error @below {{the value %typo is never defined}}
  my.call @f(%typo : f32)
  return
}
