// Each line is as mlir-opt 22 prints it, and must come back so from either form.
// RUN: grep -v '^//' %s | grep . > %t
// RUN: irtool --mlir-print-local-scope %s | sed -n 's/^  //p' | diff - %t
// RUN: irtool --mlir-print-op-generic %s | irtool --mlir-print-local-scope | sed -n 's/^  //p' | diff - %t

func.func @f(%arg0: index, %arg1: f32, %arg2: vector<4xf32>, %arg3: vector<2x4xf32>, %arg4: vector<4xi1>, %arg5: vector<2x4xi1>, %arg6: memref<4x4xf32>, %arg7: tensor<4x4xf32>, %arg8: vector<4xi32>, %arg9: vector<f32>, %arg10: vector<[4]xf32>, %arg11: vector<4x4xf32>, %arg12: i32) {
  %0 = vector.extract %arg3[%arg0, 1] {a} : f32 from vector<2x4xf32>
  %1 = vector.insert %arg1, %arg3 [%arg0, 1] {a} : f32 into vector<2x4xf32>
  %2 = vector.broadcast %arg1 {a} : f32 to vector<4xf32>
  %3 = vector.shuffle %arg2, %arg2 [0, -1] {a} : vector<4xf32>, vector<4xf32>
  %4 = vector.fma %arg2, %arg2, %arg2 {a} : vector<4xf32>
  %5:4 = vector.to_elements %arg2 {a} : vector<4xf32>
  %6 = vector.from_elements %arg1, %arg1 {a} : vector<2xf32>
  %7 = vector.interleave %arg2, %arg2 {a} : vector<4xf32> -> vector<8xf32>
  %res1, %res2 = vector.deinterleave %arg2 {a} : vector<4xf32> -> vector<2xf32>
  %8 = vector.reduction <add>, %arg2, %arg1 fastmath<fast> {a} : vector<4xf32> into f32
  %9 = vector.reduction <add>, %arg2 : vector<4xf32> into f32
  %10 = vector.multi_reduction <add>, %arg3, %arg2 {a} [0] : vector<2x4xf32> to vector<4xf32>
  %11 = vector.outerproduct %arg2, %arg2 : vector<4xf32>, vector<4xf32>
  %12 = vector.outerproduct %arg2, %arg2, %arg11 {a, kind = #vector.kind<add>} : vector<4xf32>, vector<4xf32>
  %13 = vector.contract {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>, affine_map<(d0) -> ()>], iterator_types = ["reduction"], kind = #vector.kind<add>} %arg2, %arg2, %arg1 {a, b} : vector<4xf32>, vector<4xf32> into f32
  %14 = vector.extract_strided_slice %arg2 {offsets = [0], sizes = [2], strides = [1]} : vector<4xf32> to vector<2xf32>
  %15 = vector.insert_strided_slice %arg2, %arg3 {offsets = [0, 0], strides = [1]} : vector<4xf32> into vector<2x4xf32>
  %16 = vector.transfer_read %arg6[%arg0, %arg0], %arg1, %arg4 {a} : memref<4x4xf32>, vector<4xf32>
  %17 = vector.transfer_write %arg2, %arg7[%arg0, %arg0], %arg4 {in_bounds = [true], permutation_map = affine_map<(d0, d1) -> (d0)>} : vector<4xf32>, tensor<4x4xf32>
  %18 = vector.load %arg6[%arg0, %arg0] {alignment = 4 : i64, nontemporal = true} : memref<4x4xf32>, vector<4xf32>
  vector.store %arg2, %arg6[%arg0, %arg0] : memref<4x4xf32>, vector<4xf32>
  %19 = vector.maskedload %arg6[%arg0, %arg0], %arg4, %arg2 {alignment = 4 : i64} : memref<4x4xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.maskedstore %arg6[%arg0, %arg0], %arg4, %arg2 {alignment = 4 : i64} : memref<4x4xf32>, vector<4xi1>, vector<4xf32>
  %20 = vector.expandload %arg6[%arg0, %arg0], %arg4, %arg2 {alignment = 4 : i64} : memref<4x4xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.compressstore %arg6[%arg0, %arg0], %arg4, %arg2 {alignment = 4 : i64} : memref<4x4xf32>, vector<4xi1>, vector<4xf32>
  %21 = vector.gather %arg6[%arg0, %arg0] [%arg8], %arg4, %arg2 {alignment = 4 : i64} : memref<4x4xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.scatter %arg6[%arg0, %arg0] [%arg8], %arg4, %arg2 {alignment = 4 : i64} : memref<4x4xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32>
  %22 = vector.scatter %arg7[%arg0, %arg0] [%arg8], %arg4, %arg2 : tensor<4x4xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> -> tensor<4x4xf32>
  %23 = vector.shape_cast %arg2 {a} : vector<4xf32> to vector<2x2xf32>
  %24 = vector.bitcast %arg2 {a} : vector<4xf32> to vector<2xf64>
  %25 = vector.type_cast %arg6 {a} : memref<4x4xf32> to memref<vector<4x4xf32>>
  %26 = vector.constant_mask [2] {a} : vector<4xi1>
  %27 = vector.create_mask %arg0 {a} : vector<4xi1>
  %28 = vector.mask %arg4, %arg2 { vector.transfer_read %arg6[%arg0, %arg0], %arg1 : memref<4x4xf32>, vector<4xf32> } {a} : vector<4xi1> -> vector<4xf32>
  vector.mask %arg4 { vector.transfer_write %arg2, %arg6[%arg0, %arg0] : vector<4xf32>, memref<4x4xf32> } : vector<4xi1>
  vector.mask %arg4 { vector.yield } : vector<4xi1>
  %29 = vector.mask %arg4 { vector.yield %arg2 : vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  %30 = vector.transpose %arg3, [1, 0] {a} : vector<2x4xf32> to vector<4x2xf32>
  vector.print %arg2 : vector<4xf32> {a}
  vector.print %arg1 : f32 punctuation <comma>
  vector.print punctuation <open>
  vector.print str "hi"
  vector.print %arg1 : f32 punctuation <no_punctuation>
  %vscale = vector.vscale {a}
  %31 = vector.step {a} : vector<4xindex>
  %dest, %accumulated_value = vector.scan <add>, %arg2, %arg9 {inclusive = true, reduction_dim = 0 : i64} : vector<4xf32>, vector<f32>
  %32 = vector.scalable.insert %arg2, %arg10[0] {a} : vector<4xf32> into vector<[4]xf32>
  %33 = vector.scalable.extract %arg10[0] {a} : vector<4xf32> from vector<[4]xf32>
  return
}
