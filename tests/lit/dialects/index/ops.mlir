// Each line is as mlir-opt 22 prints it, and must come back so from either form.
// RUN: grep -v '^//' %s | grep . > %t
// RUN: irtool --mlir-print-local-scope %s | sed -n 's/^  //p' | diff - %t
// RUN: irtool --mlir-print-op-generic %s | irtool --mlir-print-local-scope | sed -n 's/^  //p' | diff - %t

func.func @f(%arg0: index, %arg1: i8) {
  %0 = index.add %arg0, %arg0
  %1 = index.sub %arg0, %arg0
  %2 = index.mul %arg0, %arg0
  %3 = index.divs %arg0, %arg0
  %4 = index.divu %arg0, %arg0
  %5 = index.ceildivs %arg0, %arg0
  %6 = index.ceildivu %arg0, %arg0
  %7 = index.floordivs %arg0, %arg0
  %8 = index.rems %arg0, %arg0
  %9 = index.remu %arg0, %arg0
  %10 = index.maxs %arg0, %arg0
  %11 = index.maxu %arg0, %arg0
  %12 = index.mins %arg0, %arg0
  %13 = index.minu %arg0, %arg0
  %14 = index.shl %arg0, %arg0
  %15 = index.shrs %arg0, %arg0
  %16 = index.shru %arg0, %arg0
  %17 = index.and %arg0, %arg0
  %18 = index.or %arg0, %arg0
  %19 = index.xor %arg0, %arg0
  %20 = index.castu %arg1 : i8 to index
  %21 = index.add %arg0, %arg0 {a}
  %22 = index.cmp eq(%arg0, %arg0) {a}
  %23 = index.casts %arg0 {a} : index to i32
  %idx-3 = index.constant {a} -3
  %true = index.bool.constant {a} true
  %24 = index.sizeof {a}
  return
}
