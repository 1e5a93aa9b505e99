llvm.func @families(%x: f32, %n: i32, %v: vector<4xf32>, %i: vector<4xi32>, %m: vector<4xi1>, %p: !llvm.ptr, %b: i8, %c: i1) {
  %0 = "llvm.intr.sqrt"(%x) : (f32) -> f32
  %1 = "llvm.intr.ceil"(%x) : (f32) -> f32
  %2 = "llvm.intr.floor"(%x) : (f32) -> f32
  %3 = "llvm.intr.trunc"(%x) : (f32) -> f32
  %4 = "llvm.intr.round"(%x) : (f32) -> f32
  %5 = "llvm.intr.roundeven"(%x) : (f32) -> f32
  %6 = "llvm.intr.exp"(%x) : (f32) -> f32
  %7 = "llvm.intr.exp2"(%x) : (f32) -> f32
  %8 = "llvm.intr.log"(%x) : (f32) -> f32
  %9 = "llvm.intr.log2"(%x) : (f32) -> f32
  %10 = "llvm.intr.log10"(%x) : (f32) -> f32
  %11 = "llvm.intr.sin"(%x) : (f32) -> f32
  %12 = "llvm.intr.cos"(%x) : (f32) -> f32
  %13 = "llvm.intr.tan"(%x) : (f32) -> f32
  %14 = "llvm.intr.asin"(%x) : (f32) -> f32
  %15 = "llvm.intr.acos"(%x) : (f32) -> f32
  %16 = "llvm.intr.atan"(%x) : (f32) -> f32
  %17 = "llvm.intr.sinh"(%x) : (f32) -> f32
  %18 = "llvm.intr.cosh"(%x) : (f32) -> f32
  %19 = "llvm.intr.tanh"(%x) : (f32) -> f32
  %20 = "llvm.intr.copysign"(%x, %x) : (f32, f32) -> f32
  %21 = "llvm.intr.pow"(%x, %x) : (f32, f32) -> f32
  %22 = "llvm.intr.atan2"(%x, %x) : (f32, f32) -> f32
  %23 = "llvm.intr.maximum"(%x, %x) : (f32, f32) -> f32
  %24 = "llvm.intr.minimum"(%x, %x) : (f32, f32) -> f32
  %25 = "llvm.intr.maxnum"(%x, %x) : (f32, f32) -> f32
  %26 = "llvm.intr.minnum"(%x, %x) : (f32, f32) -> f32
  %27 = "llvm.intr.fma"(%x, %x, %x) : (f32, f32, f32) -> f32
  %28 = "llvm.intr.smin"(%n, %n) : (i32, i32) -> i32
  %29 = "llvm.intr.umax"(%n, %n) : (i32, i32) -> i32
  %30 = "llvm.intr.umin"(%n, %n) : (i32, i32) -> i32
  %31 = "llvm.intr.ctlz"(%n) <{is_zero_poison = false}> : (i32) -> i32
  %32 = "llvm.intr.cttz"(%n) <{is_zero_poison = false}> : (i32) -> i32
  %33 = "llvm.intr.ctpop"(%n) : (i32) -> i32
  %34 = "llvm.intr.vector.reduce.mul"(%i) : (vector<4xi32>) -> i32
  %35 = "llvm.intr.vector.reduce.and"(%i) : (vector<4xi32>) -> i32
  %36 = "llvm.intr.vector.reduce.or"(%i) : (vector<4xi32>) -> i32
  %37 = "llvm.intr.vector.reduce.xor"(%i) : (vector<4xi32>) -> i32
  %38 = "llvm.intr.vector.reduce.smax"(%i) : (vector<4xi32>) -> i32
  %39 = "llvm.intr.vector.reduce.smin"(%i) : (vector<4xi32>) -> i32
  %40 = "llvm.intr.vector.reduce.umax"(%i) : (vector<4xi32>) -> i32
  %41 = "llvm.intr.vector.reduce.umin"(%i) : (vector<4xi32>) -> i32
  %42 = "llvm.intr.vector.reduce.fmin"(%v) : (vector<4xf32>) -> f32
  %43 = "llvm.intr.vector.reduce.fmaximum"(%v) : (vector<4xf32>) -> f32
  %44 = "llvm.intr.vector.reduce.fminimum"(%v) : (vector<4xf32>) -> f32
  %45 = "llvm.intr.vector.reduce.fmul"(%x, %v) : (f32, vector<4xf32>) -> f32
  %46 = "llvm.intr.vp.reduce.mul"(%n, %i, %m, %n) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
  %47 = "llvm.intr.vp.reduce.and"(%n, %i, %m, %n) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
  %48 = "llvm.intr.vp.reduce.or"(%n, %i, %m, %n) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
  %49 = "llvm.intr.vp.reduce.xor"(%n, %i, %m, %n) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
  %50 = "llvm.intr.vp.reduce.smax"(%n, %i, %m, %n) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
  %51 = "llvm.intr.vp.reduce.smin"(%n, %i, %m, %n) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
  %52 = "llvm.intr.vp.reduce.umax"(%n, %i, %m, %n) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
  %53 = "llvm.intr.vp.reduce.umin"(%n, %i, %m, %n) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
  %54 = "llvm.intr.vp.reduce.fadd"(%x, %v, %m, %n) : (f32, vector<4xf32>, vector<4xi1>, i32) -> f32
  %55 = "llvm.intr.vp.reduce.fmul"(%x, %v, %m, %n) : (f32, vector<4xf32>, vector<4xi1>, i32) -> f32
  %56 = "llvm.intr.vp.reduce.fmax"(%x, %v, %m, %n) : (f32, vector<4xf32>, vector<4xi1>, i32) -> f32
  %57 = "llvm.intr.vp.reduce.fmin"(%x, %v, %m, %n) : (f32, vector<4xf32>, vector<4xi1>, i32) -> f32
  "llvm.intr.memmove"(%p, %p, %n) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i32) -> ()
  "llvm.intr.memset"(%p, %b, %n) <{isVolatile = false}> : (!llvm.ptr, i8, i32) -> ()
  llvm.intr.assume %c : i1
  llvm.return
}
