// RUN: irtool --split-input-file --verify-diagnostics %s

func.func @f(%i: i32) {
  // expected-error @below {{needs the values for successor #0 to have the types (f32)}}
  cf.br ^next(%i : i32)
^next(%x: f32):
  return
}

// -----

func.func @f(%b: i1) {
  // expected-error @below {{needs two weights}}
  cf.cond_br %b weights([0, 0]), ^next, ^next
^next:
  return
}

// -----

func.func @f(%b: i1) {
  // expected-error @below {{needs two weights}}
  cf.cond_br %b weights([1]), ^next, ^next
^next:
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{needs 'flag' to be an integer}}
  cf.switch %n : index, [default: ^next]
^next:
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @below {{needs the values for successor #2}}
  cf.switch %i : i32, [default: ^next, 1: ^next, 2: ^next(%i : i32)]
^next:
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @below {{needs as many case values as case blocks}}
  "cf.switch"(%i)[^next] <{case_operand_segments = array<i32>, case_values = dense<1> : vector<1xi32>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> ()
^next:
  return
}
