// RUN: irtool %s --shrink-reduction-tiles --check-equivalence --trials=8 -o %t 2>&1 | FileCheck %s --check-prefix=SAME
// RUN: FileCheck %s <%t
// RUN: not grep -E '[<x](32|300)x' %t
// SAME: {{[0-9]+}} equal, 0 different, 0 not checked

// CHECK-LABEL: @identity
// CHECK: linalg.reduce { arith.maximumf } ins(%arg0 : tensor<2x3xf32>)
// CHECK-NEXT: return
func.func @identity(%x: tensor<2x3xf32>, %init: tensor<2xf32>) -> tensor<2xf32> {
  %none = arith.constant 0xFF800000 : f32
  %p = tensor.pad %x low[0, 0] high[0, 29] {
  ^bb0(%i: index, %j: index):
    tensor.yield %none : f32
  } : tensor<2x3xf32> to tensor<2x32xf32>
  %r = linalg.reduce { arith.maximumf } ins(%p : tensor<2x32xf32>) outs(%init : tensor<2xf32>) dimensions = [1]
  return %r : tensor<2xf32>
}

// On a row of NaNs, maxnumf gives the padding.
// CHECK-LABEL: @minus_infinity_beats_nan
// CHECK: linalg.reduce { arith.maxnumf } ins(%arg0
// CHECK: arith.maxnumf %out, %cst
func.func @minus_infinity_beats_nan(%x: tensor<2x3xf32>, %init: tensor<2xf32>) -> tensor<2xf32> {
  %none = arith.constant 0xFF800000 : f32
  %p = tensor.pad %x low[0, 0] high[0, 29] {
  ^bb0(%i: index, %j: index):
    tensor.yield %none : f32
  } : tensor<2x3xf32> to tensor<2x32xf32>
  %r = linalg.reduce { arith.maxnumf } ins(%p : tensor<2x32xf32>) outs(%init : tensor<2xf32>) dimensions = [1]
  return %r : tensor<2xf32>
}

// A sum of -0.0 turns into 0.0 in the padding.
// CHECK-LABEL: @zero_is_no_identity
// CHECK: linalg.reduce { arith.addf } ins(%arg0
// CHECK: arith.addf %out, %cst
func.func @zero_is_no_identity(%x: tensor<2x3xf32>, %init: tensor<2xf32>) -> tensor<2xf32> {
  %zero = arith.constant 0.0 : f32
  %p = tensor.pad %x low[0, 0] high[0, 29] {
  ^bb0(%i: index, %j: index):
    tensor.yield %zero : f32
  } : tensor<2x3xf32> to tensor<2x32xf32>
  %r = linalg.reduce { arith.addf } ins(%p : tensor<2x32xf32>) outs(%init : tensor<2xf32>) dimensions = [1]
  return %r : tensor<2xf32>
}

// CHECK-LABEL: @count_wraps
// CHECK: arith.constant 41 : i8
func.func @count_wraps(%x: tensor<3xi8>, %fill: i8, %init: tensor<i8>) -> tensor<i8> {
  %p = tensor.pad %x low[0] high[297] {
  ^bb0(%i: index):
    tensor.yield %fill : i8
  } : tensor<3xi8> to tensor<300xi8>
  %r = linalg.reduce { arith.addi } ins(%p : tensor<300xi8>) outs(%init : tensor<i8>) dimensions = [0]
  return %r : tensor<i8>
}

// bf16 has no 297, so the tail is added up by doubling.
// CHECK-LABEL: @count_is_no_float
// CHECK-NOT: arith.mulf
// CHECK: return
func.func @count_is_no_float(%x: tensor<3xbf16>, %fill: bf16, %init: tensor<bf16>) -> tensor<bf16> {
  %p = tensor.pad %x low[0] high[297] {
  ^bb0(%i: index):
    tensor.yield %fill : bf16
  } : tensor<3xbf16> to tensor<300xbf16>
  %r = linalg.reduce { arith.addf } ins(%p : tensor<300xbf16>) outs(%init : tensor<bf16>) dimensions = [0]
  return %r : tensor<bf16>
}

// CHECK-LABEL: @matmul
// CHECK: linalg.matmul ins(%arg0, %arg1 : tensor<2x3xi16>, tensor<3x4xi16>)
func.func @matmul(%a: tensor<2x3xi16>, %b: tensor<3x4xi16>, %fill: i16, %c: tensor<2x4xi64>) -> tensor<2x4xi64> {
  %pa = tensor.pad %a low[0, 0] high[0, 29] {
  ^bb0(%i: index, %j: index):
    tensor.yield %fill : i16
  } : tensor<2x3xi16> to tensor<2x32xi16>
  %pb = tensor.pad %b low[0, 0] high[29, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %fill : i16
  } : tensor<3x4xi16> to tensor<32x4xi16>
  %r = linalg.matmul ins(%pa, %pb : tensor<2x32xi16>, tensor<32x4xi16>) outs(%c : tensor<2x4xi64>) -> tensor<2x4xi64>
  return %r : tensor<2x4xi64>
}

// CHECK-LABEL: @two_padded_axes
// CHECK: linalg.reduce {{.*}} ins(%arg0 : tensor<2x3xi16>)
func.func @two_padded_axes(%x: tensor<2x3xi16>, %fill: i16, %init: tensor<i16>) -> tensor<i16> {
  %p = tensor.pad %x low[0, 0] high[30, 29] {
  ^bb0(%i: index, %j: index):
    tensor.yield %fill : i16
  } : tensor<2x3xi16> to tensor<32x32xi16>
  %r = linalg.reduce { arith.addi } ins(%p : tensor<32x32xi16>) outs(%init : tensor<i16>) dimensions = [0, 1]
  return %r : tensor<i16>
}

// CHECK-LABEL: @softmax
// CHECK: linalg.softmax dimension(1) ins(%arg0 : tensor<2x3xf32>)
// CHECK-NEXT: return
func.func @softmax(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %none = arith.constant 0xFF800000 : f32
  %p = tensor.pad %x low[0, 0] high[0, 29] {
  ^bb0(%i: index, %j: index):
    tensor.yield %none : f32
  } : tensor<2x3xf32> to tensor<2x32xf32>
  %e = tensor.empty() : tensor<2x32xf32>
  %s = linalg.softmax dimension(1) ins(%p : tensor<2x32xf32>) outs(%e : tensor<2x32xf32>) -> tensor<2x32xf32>
  %r = tensor.extract_slice %s[0, 0] [2, 3] [1, 1] : tensor<2x32xf32> to tensor<2x3xf32>
  return %r : tensor<2x3xf32>
}

// CHECK-LABEL: @uses_reach_into_the_tail
// CHECK: tensor<3xi8> to tensor<10xi8>
// CHECK: arith.constant 32 : index
func.func @uses_reach_into_the_tail(%x: tensor<3xi8>, %fill: i8) -> (tensor<3xi8>, i8, index) {
  %c0 = arith.constant 0 : index
  %c7 = arith.constant 7 : index
  %p = tensor.pad %x low[0] high[29] {
  ^bb0(%i: index):
    tensor.yield %fill : i8
  } : tensor<3xi8> to tensor<32xi8>
  %part = tensor.extract_slice %p[1] [3] [4] : tensor<32xi8> to tensor<3xi8>
  %one = tensor.extract %p[%c7] : tensor<32xi8>
  %size = tensor.dim %p, %c0 : tensor<32xi8>
  return %part, %one, %size : tensor<3xi8>, i8, index
}

// CHECK-LABEL: @bounded_run_time_extent
// CHECK: tensor<?xi8> to tensor<5xi8>
func.func @bounded_run_time_extent(%all: tensor<8xi8>, %n: index, %fill: i8, %init: tensor<i8>) -> tensor<i8> {
  %c5 = arith.constant 5 : index
  %c32 = arith.constant 32 : index
  %live = arith.minui %n, %c5 : index
  %rest = arith.subi %c32, %live : index
  %x = tensor.extract_slice %all[0] [%live] [1] : tensor<8xi8> to tensor<?xi8>
  %p = tensor.pad %x low[0] high[%rest] {
  ^bb0(%i: index):
    tensor.yield %fill : i8
  } : tensor<?xi8> to tensor<32xi8>
  %r = linalg.reduce { arith.xori } ins(%p : tensor<32xi8>) outs(%init : tensor<i8>) dimensions = [0]
  return %r : tensor<i8>
}

// CHECK-LABEL: @in_a_loop
// CHECK: scf.for
// CHECK: linalg.reduce {{.*}} ins(%{{.*}} : tensor<3xi8>)
func.func @in_a_loop(%x: tensor<3xi8>, %fill: i8, %init: tensor<i8>) -> tensor<i8> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %p = tensor.pad %x low[0] high[29] {
  ^bb0(%i: index):
    tensor.yield %fill : i8
  } : tensor<3xi8> to tensor<32xi8>
  %r = scf.for %i = %c0 to %c3 step %c1 iter_args(%total = %init) -> tensor<i8> {
    %last = tensor.extract %total[] : tensor<i8>
    %all = tensor.splat %last : tensor<32xi8>
    %mixed = arith.xori %p, %all : tensor<32xi8>
    %next = linalg.reduce { arith.addi } ins(%mixed : tensor<32xi8>) outs(%total : tensor<i8>) dimensions = [0]
    scf.yield %next : tensor<i8>
  }
  return %r : tensor<i8>
}

// Off the diagonal, the tail keeps what the init holds.
// CHECK-LABEL: @nest_writes_only_some_elements
func.func @nest_writes_only_some_elements(%x: tensor<2x3xi8>, %init: tensor<2x2xi8>) -> tensor<2x2xi8> {
  %one = arith.constant 1 : i8
  %sevens = arith.constant dense<7> : tensor<2x2x32xi8>
  %p = tensor.pad %x low[0, 0] high[0, 29] {
  ^bb0(%i: index, %j: index):
    tensor.yield %one : i8
  } : tensor<2x3xi8> to tensor<2x32xi8>
  %diagonal = linalg.generic {indexing_maps = [affine_map<(r, s) -> (r, s)>, affine_map<(r, s) -> (r, r, s)>],
                              iterator_types = ["parallel", "parallel"]}
      ins(%p : tensor<2x32xi8>) outs(%sevens : tensor<2x2x32xi8>) {
  ^bb0(%element: i8, %unused: i8):
    linalg.yield %element : i8
  } -> tensor<2x2x32xi8>
  %r = linalg.reduce { arith.addi } ins(%diagonal : tensor<2x2x32xi8>) outs(%init : tensor<2x2xi8>) dimensions = [2]
  return %r : tensor<2x2xi8>
}
