// RUN: irtool %s --split-input-file --verify-diagnostics --convert-triton-to-llvm

// expected-error @below {{is a kernel, so it cannot return a value}}
tt.func public @k(%n: i32) -> i32 {
  tt.return %n : i32
}

// -----

// expected-error @below {{the host cannot pass a tensor<4xf32>}}
tt.func public @k(%t: tensor<4xf32>) {
  tt.return
}

// -----

// expected-error @below {{is recursive}}
tt.func private @f() {
  tt.call @f() : () -> ()
  tt.return
}

// -----

// expected-error @below {{needs num-warps to be a power of two}}
module attributes {"ttg.num-warps" = 3 : i32} {
  tt.func private @f()
}

// -----

// expected-error @below {{has the name of a library function}}
tt.func public @_Z12get_group_idj() {
  %0 = tt.get_program_id x : i32
  tt.return
}

// -----

tt.func public @k(%p: !tt.ptr<f32>) {
  %0 = arith.constant dense<1.0> : tensor<16x16xf32>
  // expected-error @below {{'tt.print' op cannot be converted}}
  tt.print "x" {hex = false, isSigned = array<i32: 0>} : %0 : tensor<16x16xf32>
  tt.return
}

// -----

tt.func public @k(%p: !tt.ptr<f32>, %x: f32) {
  // expected-error @below {{it cannot apply 'xor' to f32}}
  %0 = tt.atomic_rmw xor, relaxed, gpu, %p, %x : (!tt.ptr<f32>, f32) -> f32
  tt.return
}

// -----

tt.func public @k(%x: f32) {
  // expected-error @below {{calls '__nv_j0f', a function that irtool does not know}}
  %0 = tt.extern_elementwise %x {libname = "", libpath = "", pure = true, symbol = "__nv_j0f"} : (f32) -> f32
  tt.return
}

// -----

tt.func public @k(%p: !tt.ptr<f32>) {
  // expected-error @below {{are not all powers of two}}
  %0 = arith.constant dense<0> : tensor<3xi32>
  tt.return
}

// -----

tt.func public @k(%p: !tt.ptr<f32>) {
  // expected-error @below {{raise num-warps}}
  %0 = arith.constant dense<0> : tensor<1024x1024xi32>
  tt.return
}

// -----

tt.func public @k(%x: f32) {
  // expected-error @below {{irtool has no LLVM type for f8E3M4}}
  %0 = arith.truncf %x : f32 to f8E3M4
  tt.return
}

// -----

tt.func public @k(%x: f32) {
  // expected-error @below {{rounds neither to nearest even nor toward zero}}
  %0 = arith.truncf %x upward : f32 to f16
  tt.return
}

// -----

// expected-error @below {{has the name of a function that the conversion adds}}
tt.func private @__masked_store_i32_p1(%p: !tt.ptr<i32>, %x: i32) {
  tt.store %p, %x : !tt.ptr<i32>
  tt.return
}

// -----

tt.func public @k(%x: f16) {
  // expected-error @below {{would round twice}}
  %0 = math.fma %x, %x, %x : f16
  tt.return
}

// -----

tt.func public @other() {
  tt.return
}
tt.func public @k(%p: !tt.ptr<f32>) {
  // expected-error @below {{only the host can start a kernel}}
  tt.call @other() : () -> ()
  tt.return
}

// -----

tt.func public @k(%p: !tt.ptr<f32>) {
  %0 = arith.constant dense<1.0> : tensor<4xf32>
  // expected-error @below {{its body uses memory}}
  %1 = "tt.reduce"(%0) <{axis = 0 : i32}> ({
  ^bb0(%a: f32, %b: f32):
    %c = tt.load %p : !tt.ptr<f32>
    tt.reduce.return %c : f32
  }) : (tensor<4xf32>) -> f32
  tt.return
}
