// RUN: irtool --mlir-print-op-generic %s | irtool | FileCheck %s

// CHECK-LABEL: @constants(
// CHECK-NEXT:   %true = arith.constant true
// CHECK-NEXT:   %c-1_i8 = arith.constant -1 : i8
// CHECK-NEXT:   %c7 = arith.constant {my.note} 7 : index
// CHECK-NEXT:   %c18446744073709551617_i128 = arith.constant 18446744073709551617 : i128
// CHECK-NEXT:   %cst = arith.constant -0.000000e+00 : f32
// CHECK-NEXT:   %cst_0 = arith.constant dense<[1, 2]> : tensor<2xui8>
// CHECK-NEXT:   %cst_1 = arith.constant dense<1.500000e+00> : vector<[2]xf16>
func.func @constants() {
  %0 = arith.constant true
  %1 = arith.constant 255 : i8
  %2 = arith.constant {my.note} 7 : index
  %3 = arith.constant 18446744073709551617 : i128
  %4 = arith.constant -0.0 : f32
  %5 = arith.constant dense<[1, 2]> : tensor<2xui8>
  %6 = arith.constant dense<1.5> : vector<[2]xf16>
  return
}

// CHECK-LABEL: @integers(
// CHECK-NEXT:   %0 = arith.addi %arg0, %arg0 : i32
// CHECK-NEXT:   %1 = arith.subi %arg0, %arg0 : i32
// CHECK-NEXT:   %2 = arith.muli %arg0, %arg0 : i32
// CHECK-NEXT:   %3 = arith.divsi %arg0, %arg0 : i32
// CHECK-NEXT:   %4 = arith.divui %arg0, %arg0 : i32
// CHECK-NEXT:   %5 = arith.ceildivsi %arg0, %arg0 : i32
// CHECK-NEXT:   %6 = arith.ceildivui %arg0, %arg0 : i32
// CHECK-NEXT:   %7 = arith.floordivsi %arg0, %arg0 : i32
// CHECK-NEXT:   %8 = arith.remsi %arg0, %arg0 : i32
// CHECK-NEXT:   %9 = arith.remui %arg0, %arg0 : i32
// CHECK-NEXT:   %10 = arith.andi %arg0, %arg0 : i32
// CHECK-NEXT:   %11 = arith.ori %arg0, %arg0 : i32
// CHECK-NEXT:   %12 = arith.xori %arg0, %arg0 : i32
// CHECK-NEXT:   %13 = arith.shli %arg0, %arg0 : i32
// CHECK-NEXT:   %14 = arith.shrsi %arg0, %arg0 : i32
// CHECK-NEXT:   %15 = arith.shrui %arg0, %arg0 : i32
// CHECK-NEXT:   %16 = arith.maxsi %arg0, %arg0 : i32
// CHECK-NEXT:   %17 = arith.maxui %arg0, %arg0 : i32
// CHECK-NEXT:   %18 = arith.minsi %arg0, %arg0 : i32
// CHECK-NEXT:   %19 = arith.minui %arg0, %arg0 : i32
// CHECK-NEXT:   %sum, %overflow = arith.addui_extended %arg2, %arg2 : tensor<4xi32>, tensor<4xi1>
// CHECK-NEXT:   %low, %high = arith.mulsi_extended %arg1, %arg1 : index
// CHECK-NEXT:   %low_0, %high_1 = arith.mului_extended %arg0, %arg0 : i32
func.func @integers(%i: i32, %n: index, %t: tensor<4xi32>) {
  %addi = arith.addi %i, %i : i32
  %subi = arith.subi %i, %i : i32
  %muli = arith.muli %i, %i : i32
  %divsi = arith.divsi %i, %i : i32
  %divui = arith.divui %i, %i : i32
  %ceildivsi = arith.ceildivsi %i, %i : i32
  %ceildivui = arith.ceildivui %i, %i : i32
  %floordivsi = arith.floordivsi %i, %i : i32
  %remsi = arith.remsi %i, %i : i32
  %remui = arith.remui %i, %i : i32
  %andi = arith.andi %i, %i : i32
  %ori = arith.ori %i, %i : i32
  %xori = arith.xori %i, %i : i32
  %shli = arith.shli %i, %i : i32
  %shrsi = arith.shrsi %i, %i : i32
  %shrui = arith.shrui %i, %i : i32
  %maxsi = arith.maxsi %i, %i : i32
  %maxui = arith.maxui %i, %i : i32
  %minsi = arith.minsi %i, %i : i32
  %minui = arith.minui %i, %i : i32
  %0:2 = arith.addui_extended %t, %t : tensor<4xi32>, tensor<4xi1>
  %1:2 = arith.mulsi_extended %n, %n : index
  %2:2 = arith.mului_extended %i, %i : i32
  return
}

// CHECK-LABEL: @floats(
// CHECK-NEXT:   %0 = arith.negf %arg1 : vector<[4]xf16>
// CHECK-NEXT:   %1 = arith.addf %arg0, %arg0 : f32
// CHECK-NEXT:   %2 = arith.subf %arg0, %arg0 : f32
// CHECK-NEXT:   %3 = arith.mulf %arg0, %arg0 : f32
// CHECK-NEXT:   %4 = arith.divf %arg0, %arg0 : f32
// CHECK-NEXT:   %5 = arith.remf %arg0, %arg0 : f32
// CHECK-NEXT:   %6 = arith.maximumf %arg0, %arg0 : f32
// CHECK-NEXT:   %7 = arith.minimumf %arg0, %arg0 : f32
// CHECK-NEXT:   %8 = arith.maxnumf %arg0, %arg0 : f32
// CHECK-NEXT:   %9 = arith.minnumf %arg0, %arg0 : f32
func.func @floats(%f: f32, %v: vector<[4]xf16>) {
  %negf = arith.negf %v : vector<[4]xf16>
  %addf = arith.addf %f, %f : f32
  %subf = arith.subf %f, %f : f32
  %mulf = arith.mulf %f, %f : f32
  %divf = arith.divf %f, %f : f32
  %remf = arith.remf %f, %f : f32
  %maximumf = arith.maximumf %f, %f : f32
  %minimumf = arith.minimumf %f, %f : f32
  %maxnumf = arith.maxnumf %f, %f : f32
  %minnumf = arith.minnumf %f, %f : f32
  return
}

// CHECK-LABEL: @flags(
// CHECK-NEXT:   %0 = arith.addi %arg0, %arg0 overflow<nsw, nuw> : i32
// CHECK-NEXT:   %1 = arith.shli %arg0, %arg0 : i32
// CHECK-NEXT:   %2 = arith.divsi %arg0, %arg0 exact {my.note} : i32
// CHECK-NEXT:   %3 = arith.addf %arg1, %arg1 fastmath<nnan,ninf> : f32
// CHECK-NEXT:   %4 = arith.mulf %arg1, %arg1 fastmath<fast> : f32
// CHECK-NEXT:   %5 = arith.extf %arg1 fastmath<none> : f32 to f64
// CHECK-NEXT:   %6 = arith.truncf %arg1 toward_zero fastmath<nsz> : f32 to bf16
// CHECK-NEXT:   %7 = arith.trunci %arg0 overflow<nsw> : i32 to i8
func.func @flags(%i: i32, %f: f32) {
  %0 = arith.addi %i, %i overflow<nuw,nsw> : i32
  %1 = arith.shli %i, %i overflow<none> : i32
  %2 = arith.divsi %i, %i exact {my.note} : i32
  %3 = arith.addf %f, %f fastmath<ninf,nnan> : f32
  %4 = arith.mulf %f, %f fastmath<reassoc,nnan,ninf,nsz,arcp,contract,afn> : f32
  %5 = arith.extf %f fastmath<none> : f32 to f64
  %6 = arith.truncf %f toward_zero fastmath<nsz> : f32 to bf16
  %7 = arith.trunci %i overflow<nsw> : i32 to i8
  return
}

// CHECK-LABEL: @comparisons(
// CHECK-NEXT:   %0 = arith.cmpi ult, %arg5, %arg5 : tensor<4xi32, "e">
// CHECK-NEXT:   %1 = arith.cmpf uno, %arg1, %arg1 fastmath<ninf> : f32
// CHECK-NEXT:   %2 = arith.select %arg0, %arg4, %arg4 : memref<4xi32>
// CHECK-NEXT:   %3 = arith.select %arg0, %arg2, %arg2 : tensor<4xi32>
// CHECK-NEXT:   %4 = arith.select %arg3, %arg2, %arg2 : tensor<4xi1>, tensor<4xi32>
func.func @comparisons(%b: i1, %f: f32, %t: tensor<4xi32>, %tb: tensor<4xi1>, %m: memref<4xi32>, %e: tensor<4xi32, "e">) {
  %0 = arith.cmpi "ult", %e, %e : tensor<4xi32, "e">
  %1 = arith.cmpf uno, %f, %f fastmath<ninf> : f32
  %2 = arith.select %b, %m, %m : memref<4xi32>
  %3 = arith.select %b, %t, %t : i1, tensor<4xi32>
  %4 = arith.select %tb, %t, %t : tensor<4xi1>, tensor<4xi32>
  return
}

// CHECK-LABEL: @casts(
// CHECK-NEXT:   %0 = arith.extsi %arg0 : i1 to i32
// CHECK-NEXT:   %1 = arith.extui %arg4 : tensor<4xi32> to tensor<4xi64>
// CHECK-NEXT:   %2 = arith.sitofp %arg1 : i32 to f16
// CHECK-NEXT:   %3 = arith.uitofp %arg1 : i32 to f64
// CHECK-NEXT:   %4 = arith.fptosi %arg6 : vector<[4]xf16> to vector<[4]xi8>
// CHECK-NEXT:   %5 = arith.fptoui %arg3 : f32 to i1
// CHECK-NEXT:   %6 = arith.index_cast %arg7 : memref<4xi32> to memref<?xindex>
// CHECK-NEXT:   %7 = arith.index_castui %arg2 : index to i8
// CHECK-NEXT:   %8 = arith.bitcast %arg3 : f32 to i32
// CHECK-NEXT:   %9 = arith.scaling_extf %arg5, %arg3 : tensor<4xf32>, f32 to tensor<4xf64>
// CHECK-NEXT:   %10 = arith.scaling_truncf %arg3, %arg3 upward : f32, f32 to f4E2M1FN
func.func @casts(%b: i1, %i: i32, %n: index, %f: f32, %t: tensor<4xi32>, %tf: tensor<4xf32>, %v: vector<[4]xf16>, %m: memref<4xi32>) {
  %0 = arith.extsi %b : i1 to i32
  %1 = arith.extui %t : tensor<4xi32> to tensor<4xi64>
  %2 = arith.sitofp %i : i32 to f16
  %3 = arith.uitofp %i : i32 to f64
  %4 = arith.fptosi %v : vector<[4]xf16> to vector<[4]xi8>
  %5 = arith.fptoui %f : f32 to i1
  %6 = arith.index_cast %m : memref<4xi32> to memref<?xindex>
  %7 = arith.index_castui %n : index to i8
  %8 = arith.bitcast %f : f32 to i32
  %9 = arith.scaling_extf %tf, %f : tensor<4xf32>, f32 to tensor<4xf64>
  %10 = arith.scaling_truncf %f, %f upward : f32, f32 to f4E2M1FN
  return
}
