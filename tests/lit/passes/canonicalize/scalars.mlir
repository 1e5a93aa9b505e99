// RUN: irtool --canonicalize %s | FileCheck %s
// RUN: irtool --canonicalize --remarks %s -o /dev/null 2>&1 | FileCheck %s --check-prefix=WHY

// CHECK-LABEL: @identities
// CHECK-NEXT: %[[ZERO:.*]] = arith.constant 0 : i32
// CHECK-NEXT: return %arg0, %[[ZERO]], %arg0, %[[ZERO]]
func.func @identities(%x: i32, %y: i32) -> (i32, i32, i32, i32) {
  %zero = arith.constant 0 : i32
  %ones = arith.constant -1 : i32
  %a = arith.addi %zero, %x : i32
  %b = arith.muli %x, %zero : i32
  %difference = arith.subi %x, %y : i32
  %c = arith.addi %y, %difference : i32
  %not = arith.xori %x, %ones : i32
  %d = arith.andi %not, %x : i32
  return %a, %b, %c, %d : i32, i32, i32, i32
}

// CHECK-LABEL: @overflow_flags
// CHECK-DAG: arith.addi %arg0, %c20_i8 overflow<nsw> : i8
// CHECK-DAG: arith.addi %arg0, %c-56_i8 : i8
func.func @overflow_flags(%x: i8) -> (i8, i8) {
  %ten = arith.constant 10 : i8
  %hundred = arith.constant 100 : i8
  %a = arith.addi %x, %ten overflow<nsw, nuw> : i8
  %kept = arith.addi %a, %ten overflow<nsw> : i8
  %b = arith.addi %x, %hundred overflow<nsw> : i8
  %dropped = arith.addi %b, %hundred overflow<nsw> : i8
  return %kept, %dropped : i8, i8
}

// CHECK-LABEL: @exact_floats
// CHECK: %[[PLUS:.*]] = arith.addf
// CHECK-NEXT: %[[TIMES:.*]] = arith.mulf
// CHECK-NEXT: %[[MINUS:.*]] = arith.subf
// CHECK-NEXT: %[[MAX:.*]] = arith.maxnumf
// CHECK-NEXT: return %[[PLUS]], %[[TIMES]], %[[MINUS]], %[[MAX]], %arg0
// WHY: left alone: folding its operand 0.0 needs fastmath<nsz>
// WHY: left alone: folding its operand 0.0 needs fastmath<nnan>
func.func @exact_floats(%x: f32) -> (f32, f32, f32, f32, f32) {
  %zero = arith.constant 0.0 : f32
  %least = arith.constant 0xFF800000 : f32
  %a = arith.addf %x, %zero : f32
  %b = arith.mulf %x, %zero fastmath<nsz> : f32
  %c = arith.subf %x, %x : f32
  %d = arith.maxnumf %x, %least : f32
  %e = arith.subf %x, %zero : f32
  return %a, %b, %c, %d, %e : f32, f32, f32, f32, f32
}

// CHECK-LABEL: @fast_floats
// CHECK-NEXT: %[[ZERO:.*]] = arith.constant
// CHECK-NEXT: return %arg0, %[[ZERO]]
func.func @fast_floats(%x: f32) -> (f32, f32) {
  %zero = arith.constant 0.0 : f32
  %a = arith.addf %x, %zero fastmath<nsz> : f32
  %b = arith.mulf %x, %zero fastmath<nnan,nsz> : f32
  return %a, %b : f32, f32
}

// CHECK-LABEL: @casts
// CHECK-NEXT: arith.extui %arg0 : i8 to i64
// CHECK-NEXT: arith.index_cast %arg1 : index to i16
// CHECK-NEXT: arith.index_cast %{{.*}} : i16 to index
// CHECK-NEXT: arith.sitofp %arg2 : i32 to f32
// CHECK-NEXT: arith.truncf %{{.*}} : f32 to bf16
// CHECK-NEXT: return %{{.*}}, %{{.*}}, %{{.*}}, %arg3
func.func @casts(%x: i8, %i: index, %n: i32, %h: f16) -> (i64, index, bf16, f16) {
  %wider = arith.extui %x : i8 to i32
  %widest = arith.extsi %wider : i32 to i64
  %cut = arith.index_cast %i : index to i16
  %lossy = arith.index_cast %cut : i16 to index
  %once = arith.sitofp %n : i32 to f32
  %twice = arith.truncf %once : f32 to bf16
  %double = arith.extf %h : f16 to f64
  %half = arith.truncf %double : f64 to f16
  return %widest, %lossy, %twice, %half : i64, index, bf16, f16
}

// CHECK-LABEL: @comparisons
// CHECK: arith.cmpi sgt, %arg0, %c3_i32
// CHECK-NEXT: arith.cmpi slt, %arg0, %c3_i32
// CHECK-NEXT: arith.cmpf uge, %arg1, %arg2
func.func @comparisons(%n: i32, %x: f32, %y: f32) -> (i1, i1, i1) {
  %three = arith.constant 3 : i32
  %true = arith.constant true
  %limit = arith.constant 2.5 : f32
  %a = arith.cmpi slt, %three, %n : i32
  %real = arith.sitofp %n : i32 to f32
  %b = arith.cmpf olt, %real, %limit : f32
  %less = arith.cmpf olt, %x, %y : f32
  %c = arith.xori %less, %true : i1
  return %a, %b, %c : i1, i1, i1
}

// CHECK-LABEL: @poison
// CHECK-NEXT: %[[POISON:.*]] = ub.poison : i32
// CHECK-NEXT: return %[[POISON]], %arg1
func.func @poison(%c: i1, %x: i32) -> (i32, i32) {
  %poison = ub.poison : i32
  %a = arith.addi %x, %poison : i32
  %b = arith.select %c, %poison, %x : i32
  return %a, %b : i32, i32
}

// CHECK-LABEL: @magnitudes
// CHECK-NEXT: %[[ABS:.*]] = math.absf %arg0
// CHECK-NEXT: %[[FLOOR:.*]] = math.floor %[[ABS]]
// CHECK-NEXT: return %[[FLOOR]]
func.func @magnitudes(%x: f32) -> f32 {
  %a = arith.negf %x : f32
  %b = math.absf %a : f32
  %c = math.floor %b : f32
  %d = math.ceil %c : f32
  return %d : f32
}

// CHECK-LABEL: @calls_and_conversions
// CHECK-NEXT: call @magnitudes(%arg0)
// CHECK-NEXT: builtin.unrealized_conversion_cast %{{.*}} : f32 to i32
func.func @calls_and_conversions(%x: f32) -> i32 {
  %there = builtin.unrealized_conversion_cast %x : f32 to i64
  %back = builtin.unrealized_conversion_cast %there : i64 to f32
  %f = func.constant @magnitudes : (f32) -> f32
  %y = func.call_indirect %f(%back) : (f32) -> f32
  %z = builtin.unrealized_conversion_cast %y : f32 to i32
  return %z : i32
}
