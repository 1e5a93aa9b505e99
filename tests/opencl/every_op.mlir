llvm.func spir_funccc @declared(i32 {llvm.noundef}, !llvm.ptr<3> {llvm.align = 4 : i64, llvm.noalias}) -> (i64 {llvm.noundef}) attributes {convergent, no_unwind, will_return}
llvm.func @"needs \22quotes\22"()

llvm.func internal spir_funccc @integers(%a: i32 {tt.divisibility = 16 : i32}, %b: i32) -> i1 attributes {noinline = false, passthrough = ["noinline"]} {
  %0 = llvm.add %a, %b overflow<nsw, nuw> {my.note} : i32
  %1 = llvm.sub %0, %b : i32
  %2 = llvm.mul %1, %b overflow<nsw> : i32
  %3 = llvm.shl %2, %b overflow<nuw> : i32
  %4 = llvm.sdiv exact %3, %b : i32
  %5 = llvm.udiv %4, %b : i32
  %6 = llvm.ashr exact %5, %b : i32
  %7 = llvm.lshr %6, %b : i32
  %8 = llvm.srem %7, %b : i32
  %9 = llvm.urem %8, %b : i32
  %10 = llvm.and %9, %b : i32
  %11 = llvm.or disjoint %10, %b : i32
  %12 = llvm.xor %11, %b : i32
  %13 = llvm.trunc %12 overflow<nsw> : i32 to i8
  %14 = llvm.zext nneg %13 : i8 to i16
  %15 = llvm.sext %14 : i16 to i32
  %16 = llvm.icmp "ule" %15, %a : i32
  llvm.return %16 : i1
}

llvm.func private @floats(%x: f32, %h: f16, %b: bf16) -> f64 {
  %tenth = llvm.mlir.constant(0.1 : f32) : f32
  %nan = llvm.mlir.constant(0xFFC00123 : f32) : f32
  %half = llvm.mlir.constant(-0.5 : f16) : f16
  %brain = llvm.mlir.constant(3.0 : bf16) : bf16
  %0 = llvm.fadd %x, %tenth {fastmathFlags = #llvm.fastmath<nnan, ninf>} : f32
  %1 = llvm.fsub %0, %nan {fastmathFlags = #llvm.fastmath<fast>} : f32
  %2 = llvm.fmul %h, %half : f16
  %3 = llvm.fdiv %b, %brain : bf16
  %4 = llvm.frem %1, %x : f32
  %5 = llvm.fneg %4 : f32
  %6 = llvm.fcmp "_true" %5, %x : f32
  %7 = llvm.select %6, %5, %x : i1, f32
  %8 = llvm.fptosi %7 : f32 to i32
  %9 = llvm.uitofp nneg %8 : i32 to f32
  %10 = llvm.fptrunc %9 : f32 to f16
  %11 = llvm.fptoui %10 : f16 to i32
  %12 = llvm.sitofp %11 : i32 to f32
  %13 = llvm.bitcast %12 : f32 to i32
  %14 = llvm.fpext %12 : f32 to f64
  llvm.return %14 : f64
}

llvm.func @folded(%p: !llvm.ptr) -> !llvm.struct<(i32, array<2 x f32>)> {
  %seven = llvm.mlir.constant(7 : index) : i32
  %minus = llvm.mlir.constant(-2 : i8) : i32
  %zero = llvm.mlir.zero : i32
  %product = llvm.mul %seven, %minus : i32
  %less = llvm.icmp "ult" %product, %seven : i32
  %chosen = llvm.select %less, %zero, %product : i1, i32
  %number = llvm.sitofp %chosen : i32 to f32
  %bits = llvm.bitcast %number : f32 to i32
  %bad = llvm.sdiv %seven, %zero : i32
  %worse = llvm.add %bad, %seven : i32
  llvm.store %worse, %p : i32, !llvm.ptr
  %0 = llvm.mlir.poison : !llvm.struct<(i32, array<2 x f32>)>
  %1 = llvm.insertvalue %bits, %0[0] : !llvm.struct<(i32, array<2 x f32>)>
  %2 = llvm.insertvalue %number, %1[1, 1] : !llvm.struct<(i32, array<2 x f32>)>
  %3 = llvm.extractvalue %2[1, 1] : !llvm.struct<(i32, array<2 x f32>)>
  llvm.store %3, %p : f32, !llvm.ptr
  llvm.return %2 : !llvm.struct<(i32, array<2 x f32>)>
}

llvm.func spir_kernelcc @"a kernel"(%p: !llvm.ptr<1>, %local: !llvm.ptr<3>, %n: i32) attributes {intel_reqd_sub_group_size = 16 : i32, reqd_work_group_size = array<i32: 64, 1, 1>, triton_gen.opencl_kernels} {
  %one = llvm.mlir.constant(1 : i32) : i32
  %null = llvm.mlir.zero : !llvm.ptr<1>
  %own = llvm.alloca %one x f32 {alignment = 8 : i64} : (i32) -> !llvm.ptr
  %0 = llvm.getelementptr inbounds|nuw %p[%n, 1, %n] : (!llvm.ptr<1>, i32, i32) -> !llvm.ptr<1>, !llvm.struct<(i8, array<4 x f32>)>
  %1 = llvm.load volatile %0 {alignment = 4 : i64} : !llvm.ptr<1> -> f32
  llvm.store volatile %1, %own : f32, !llvm.ptr
  %same = llvm.bitcast %local : !llvm.ptr<3> to !llvm.ptr<3>
  %2 = llvm.addrspacecast %same : !llvm.ptr<3> to !llvm.ptr<4>
  %3 = llvm.ptrtoint %2 : !llvm.ptr<4> to i64
  %4 = llvm.inttoptr %3 : i64 to !llvm.ptr<1>
  %5 = llvm.mlir.undef : !llvm.struct<(ptr<1>)>
  %6 = llvm.insertvalue %4, %5[0] : !llvm.struct<(ptr<1>)>
  %7 = llvm.extractvalue %6[0] : !llvm.struct<(ptr<1>)>
  %is_null = llvm.icmp "eq" %7, %null : !llvm.ptr<1>
  llvm.cond_br %is_null, ^twice(%n : i32), ^twice(%one : i32)
^twice(%m: i32):
  %8 = llvm.call spir_funccc @declared(%m, %local) {convergent} : (i32, !llvm.ptr<3>) -> i64
  llvm.call @"needs \22quotes\22"() : () -> ()
  llvm.br ^done
^never:
  llvm.unreachable
^done:
  llvm.return
}

llvm.func spir_funccc @atomics(%p: !llvm.ptr<1>, %x: i32) -> i32 {
  %0 = llvm.atomicrmw _xor %p, %x syncscope("device") monotonic : !llvm.ptr<1>, i32
  %1 = llvm.atomicrmw volatile umax %p, %0 seq_cst {alignment = 4 : i64} : !llvm.ptr<1>, i32
  %2 = llvm.cmpxchg weak volatile %p, %0, %1 syncscope("device") acq_rel acquire : !llvm.ptr<1>, i32
  %3 = llvm.extractvalue %2[0] : !llvm.struct<(i32, i1)>
  llvm.return %3 : i32
}
