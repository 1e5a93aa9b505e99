// RUN: irtool --mlir-print-op-generic %s | irtool | FileCheck %s

!r0 = memref<i32>
!r1 = memref<?xi32>
!r2 = memref<?x?xi32>
!r3 = memref<?x?x?xi32>
!r4 = memref<?x?x?x?xi32>
!r5 = memref<?x?x?x?x?xi32>
!r6 = memref<?x?x?x?x?x?xi32>
!f = memref<?x?xf32>

// CHECK-LABEL: @named(
func.func @named(%r0: !r0, %r1: !r1, %r2: !r2, %r3: !r3, %r4: !r4, %r5: !r5, %r6: !r6, %f: !f, %s: i32, %c: i1, %d: f64) {
  // CHECK-NEXT: linalg.copy ins(
  linalg.copy ins(%r2 : !r2) outs(%f : !f)
  // CHECK-NEXT: linalg.exp ins(
  linalg.exp ins(%f : !f) outs(%f : !f)
  // CHECK-NEXT: linalg.log ins(
  linalg.log ins(%f : !f) outs(%f : !f)
  // CHECK-NEXT: linalg.abs ins(
  linalg.abs ins(%f : !f) outs(%f : !f)
  // CHECK-NEXT: linalg.ceil ins(
  linalg.ceil ins(%f : !f) outs(%f : !f)
  // CHECK-NEXT: linalg.floor ins(
  linalg.floor ins(%f : !f) outs(%f : !f)
  // CHECK-NEXT: linalg.negf ins(
  linalg.negf ins(%f : !f) outs(%f : !f)
  // CHECK-NEXT: linalg.reciprocal ins(
  linalg.reciprocal ins(%f : !f) outs(%f : !f)
  // CHECK-NEXT: linalg.round ins(
  linalg.round ins(%f : !f) outs(%f : !f)
  // CHECK-NEXT: linalg.sqrt ins(
  linalg.sqrt ins(%f : !f) outs(%f : !f)
  // CHECK-NEXT: linalg.rsqrt ins(
  linalg.rsqrt ins(%f : !f) outs(%f : !f)
  // CHECK-NEXT: linalg.square ins(
  linalg.square ins(%f : !f) outs(%f : !f)
  // CHECK-NEXT: linalg.tanh ins(
  linalg.tanh ins(%f : !f) outs(%f : !f)
  // CHECK-NEXT: linalg.erf ins(
  linalg.erf ins(%f : !f) outs(%f : !f)
  // CHECK-NEXT: linalg.add ins(
  linalg.add ins(%r2, %r2 : !r2, !r2) outs(%r2 : !r2)
  // CHECK-NEXT: linalg.sub ins(
  linalg.sub ins(%r2, %r2 : !r2, !r2) outs(%r2 : !r2)
  // CHECK-NEXT: linalg.mul ins(
  linalg.mul ins(%r2, %r2 : !r2, !r2) outs(%r2 : !r2)
  // CHECK-NEXT: linalg.div ins(
  linalg.div ins(%r2, %r2 : !r2, !r2) outs(%r2 : !r2)
  // CHECK-NEXT: linalg.div_unsigned ins(
  linalg.div_unsigned ins(%r2, %r2 : !r2, !r2) outs(%r2 : !r2)
  // CHECK-NEXT: linalg.max ins(
  linalg.max ins(%r2, %r2 : !r2, !r2) outs(%r2 : !r2)
  // CHECK-NEXT: linalg.min ins(
  linalg.min ins(%r2, %r2 : !r2, !r2) outs(%r2 : !r2)
  // CHECK-NEXT: linalg.powf ins(
  linalg.powf ins(%f, %f : !f, !f) outs(%f : !f)
  // CHECK-NEXT: linalg.select ins(
  linalg.select ins(%c, %r2, %r2 : i1, !r2, !r2) outs(%r2 : !r2)
  // CHECK-NEXT: linalg.quantized_matmul ins(
  linalg.quantized_matmul ins(%r2, %r2, %s, %s : !r2, !r2, i32, i32) outs(%r2 : !r2)
  // CHECK-NEXT: linalg.mmt4d ins(
  linalg.mmt4d ins(%r4, %r4 : !r4, !r4) outs(%r4 : !r4)
  // CHECK-NEXT: linalg.batch_mmt4d ins(
  linalg.batch_mmt4d ins(%r5, %r5 : !r5, !r5) outs(%r5 : !r5)
  // CHECK-NEXT: linalg.quantized_batch_matmul ins(
  linalg.quantized_batch_matmul ins(%r3, %r3, %s, %s : !r3, !r3, i32, i32) outs(%r3 : !r3)
  // CHECK-NEXT: linalg.matvec ins(
  linalg.matvec ins(%r2, %r1 : !r2, !r1) outs(%r1 : !r1)
  // CHECK-NEXT: linalg.vecmat ins(
  linalg.vecmat ins(%r1, %r2 : !r1, !r2) outs(%r1 : !r1)
  // CHECK-NEXT: linalg.batch_matvec ins(
  linalg.batch_matvec ins(%r3, %r2 : !r3, !r2) outs(%r2 : !r2)
  // CHECK-NEXT: linalg.batch_vecmat ins(
  linalg.batch_vecmat ins(%r2, %r3 : !r2, !r3) outs(%r2 : !r2)
  // CHECK-NEXT: linalg.dot ins(
  linalg.dot ins(%r1, %r1 : !r1, !r1) outs(%r0 : !r0)
  // CHECK-NEXT: linalg.conv_1d ins(
  linalg.conv_1d ins(%r1, %r1 : !r1, !r1) outs(%r1 : !r1)
  // CHECK-NEXT: linalg.conv_2d ins(
  linalg.conv_2d ins(%r2, %r2 : !r2, !r2) outs(%r2 : !r2)
  // CHECK-NEXT: linalg.conv_3d ins(
  linalg.conv_3d ins(%r3, %r3 : !r3, !r3) outs(%r3 : !r3)
  // CHECK-NEXT: linalg.conv_1d_nwc_wcf {dilations = dense<5> : vector<1xi64>, strides = dense<2> : vector<1xi64>} ins(
  linalg.conv_1d_nwc_wcf {dilations = dense<5> : vector<1xi64>, strides = dense<2> : vector<1xi64>} ins(%r3, %r3 : !r3, !r3) outs(%r3 : !r3)
  // CHECK-NEXT: linalg.conv_1d_ncw_fcw {dilations = dense<5> : vector<1xi64>, strides = dense<2> : vector<1xi64>} ins(
  linalg.conv_1d_ncw_fcw {dilations = dense<5> : vector<1xi64>, strides = dense<2> : vector<1xi64>} ins(%r3, %r3 : !r3, !r3) outs(%r3 : !r3)
  // CHECK-NEXT: linalg.conv_2d_nhwc_hwcf {dilations = dense<[5, 6]> : vector<2xi64>, strides = dense<[2, 3]> : vector<2xi64>} ins(
  linalg.conv_2d_nhwc_hwcf {dilations = dense<[5, 6]> : vector<2xi64>, strides = dense<[2, 3]> : vector<2xi64>} ins(%r4, %r4 : !r4, !r4) outs(%r4 : !r4)
  // CHECK-NEXT: linalg.conv_2d_nhwc_fhwc {dilations = dense<[5, 6]> : vector<2xi64>, strides = dense<[2, 3]> : vector<2xi64>} ins(
  linalg.conv_2d_nhwc_fhwc {dilations = dense<[5, 6]> : vector<2xi64>, strides = dense<[2, 3]> : vector<2xi64>} ins(%r4, %r4 : !r4, !r4) outs(%r4 : !r4)
  // CHECK-NEXT: linalg.conv_2d_nhwc_hwcf_q {dilations = dense<[5, 6]> : vector<2xi64>, strides = dense<[2, 3]> : vector<2xi64>} ins(
  linalg.conv_2d_nhwc_hwcf_q {dilations = dense<[5, 6]> : vector<2xi64>, strides = dense<[2, 3]> : vector<2xi64>} ins(%r4, %r4, %s, %s : !r4, !r4, i32, i32) outs(%r4 : !r4)
  // CHECK-NEXT: linalg.conv_2d_nhwc_fhwc_q {dilations = dense<[5, 6]> : vector<2xi64>, strides = dense<[2, 3]> : vector<2xi64>} ins(
  linalg.conv_2d_nhwc_fhwc_q {dilations = dense<[5, 6]> : vector<2xi64>, strides = dense<[2, 3]> : vector<2xi64>} ins(%r4, %r4, %s, %s : !r4, !r4, i32, i32) outs(%r4 : !r4)
  // CHECK-NEXT: linalg.conv_2d_nchw_fchw_q {dilations = dense<[5, 6]> : vector<2xi64>, strides = dense<[2, 3]> : vector<2xi64>} ins(
  linalg.conv_2d_nchw_fchw_q {dilations = dense<[5, 6]> : vector<2xi64>, strides = dense<[2, 3]> : vector<2xi64>} ins(%r4, %r4, %s, %s : !r4, !r4, i32, i32) outs(%r4 : !r4)
  // CHECK-NEXT: linalg.conv_2d_nchw_fchw {dilations = dense<[5, 6]> : vector<2xi64>, strides = dense<[2, 3]> : vector<2xi64>} ins(
  linalg.conv_2d_nchw_fchw {dilations = dense<[5, 6]> : vector<2xi64>, strides = dense<[2, 3]> : vector<2xi64>} ins(%r4, %r4 : !r4, !r4) outs(%r4 : !r4)
  // CHECK-NEXT: linalg.conv_2d_ngchw_fgchw {dilations = dense<[5, 6]> : vector<2xi64>, strides = dense<[2, 3]> : vector<2xi64>} ins(
  linalg.conv_2d_ngchw_fgchw {dilations = dense<[5, 6]> : vector<2xi64>, strides = dense<[2, 3]> : vector<2xi64>} ins(%r5, %r5 : !r5, !r5) outs(%r5 : !r5)
  // CHECK-NEXT: linalg.conv_2d_ngchw_gfchw {dilations = dense<[5, 6]> : vector<2xi64>, strides = dense<[2, 3]> : vector<2xi64>} ins(
  linalg.conv_2d_ngchw_gfchw {dilations = dense<[5, 6]> : vector<2xi64>, strides = dense<[2, 3]> : vector<2xi64>} ins(%r5, %r5 : !r5, !r5) outs(%r5 : !r5)
  // CHECK-NEXT: linalg.conv_2d_nhwgc_gfhwc {dilations = dense<[5, 6]> : vector<2xi64>, strides = dense<[2, 3]> : vector<2xi64>} ins(
  linalg.conv_2d_nhwgc_gfhwc {dilations = dense<[5, 6]> : vector<2xi64>, strides = dense<[2, 3]> : vector<2xi64>} ins(%r5, %r5 : !r5, !r5) outs(%r5 : !r5)
  // CHECK-NEXT: linalg.conv_2d_nhwgc_gfhwc_q {dilations = dense<[5, 6]> : vector<2xi64>, strides = dense<[2, 3]> : vector<2xi64>} ins(
  linalg.conv_2d_nhwgc_gfhwc_q {dilations = dense<[5, 6]> : vector<2xi64>, strides = dense<[2, 3]> : vector<2xi64>} ins(%r5, %r5, %s, %s : !r5, !r5, i32, i32) outs(%r5 : !r5)
  // CHECK-NEXT: linalg.conv_2d_ngchw_gfchw_q {dilations = dense<[5, 6]> : vector<2xi64>, strides = dense<[2, 3]> : vector<2xi64>} ins(
  linalg.conv_2d_ngchw_gfchw_q {dilations = dense<[5, 6]> : vector<2xi64>, strides = dense<[2, 3]> : vector<2xi64>} ins(%r5, %r5, %s, %s : !r5, !r5, i32, i32) outs(%r5 : !r5)
  // CHECK-NEXT: linalg.conv_3d_ndhwc_dhwcf {dilations = dense<[5, 6, 7]> : vector<3xi64>, strides = dense<[2, 3, 4]> : vector<3xi64>} ins(
  linalg.conv_3d_ndhwc_dhwcf {dilations = dense<[5, 6, 7]> : vector<3xi64>, strides = dense<[2, 3, 4]> : vector<3xi64>} ins(%r5, %r5 : !r5, !r5) outs(%r5 : !r5)
  // CHECK-NEXT: linalg.conv_3d_ndhwc_dhwcf_q {dilations = dense<[5, 6, 7]> : vector<3xi64>, strides = dense<[2, 3, 4]> : vector<3xi64>} ins(
  linalg.conv_3d_ndhwc_dhwcf_q {dilations = dense<[5, 6, 7]> : vector<3xi64>, strides = dense<[2, 3, 4]> : vector<3xi64>} ins(%r5, %r5, %s, %s : !r5, !r5, i32, i32) outs(%r5 : !r5)
  // CHECK-NEXT: linalg.conv_3d_ncdhw_fcdhw {dilations = dense<[5, 6, 7]> : vector<3xi64>, strides = dense<[2, 3, 4]> : vector<3xi64>} ins(
  linalg.conv_3d_ncdhw_fcdhw {dilations = dense<[5, 6, 7]> : vector<3xi64>, strides = dense<[2, 3, 4]> : vector<3xi64>} ins(%r5, %r5 : !r5, !r5) outs(%r5 : !r5)
  // CHECK-NEXT: linalg.depthwise_conv_1d_nwc_wc {dilations = dense<5> : vector<1xi64>, strides = dense<2> : vector<1xi64>} ins(
  linalg.depthwise_conv_1d_nwc_wc {dilations = dense<5> : vector<1xi64>, strides = dense<2> : vector<1xi64>} ins(%r3, %r2 : !r3, !r2) outs(%r3 : !r3)
  // CHECK-NEXT: linalg.depthwise_conv_1d_ncw_cw {dilations = dense<5> : vector<1xi64>, strides = dense<2> : vector<1xi64>} ins(
  linalg.depthwise_conv_1d_ncw_cw {dilations = dense<5> : vector<1xi64>, strides = dense<2> : vector<1xi64>} ins(%r3, %r2 : !r3, !r2) outs(%r3 : !r3)
  // CHECK-NEXT: linalg.depthwise_conv_1d_nwc_wcm {dilations = dense<5> : vector<1xi64>, strides = dense<2> : vector<1xi64>} ins(
  linalg.depthwise_conv_1d_nwc_wcm {dilations = dense<5> : vector<1xi64>, strides = dense<2> : vector<1xi64>} ins(%r3, %r3 : !r3, !r3) outs(%r4 : !r4)
  // CHECK-NEXT: linalg.depthwise_conv_2d_nhwc_hwc {dilations = dense<[5, 6]> : vector<2xi64>, strides = dense<[2, 3]> : vector<2xi64>} ins(
  linalg.depthwise_conv_2d_nhwc_hwc {dilations = dense<[5, 6]> : vector<2xi64>, strides = dense<[2, 3]> : vector<2xi64>} ins(%r4, %r3 : !r4, !r3) outs(%r4 : !r4)
  // CHECK-NEXT: linalg.depthwise_conv_2d_nchw_chw {dilations = dense<[5, 6]> : vector<2xi64>, strides = dense<[2, 3]> : vector<2xi64>} ins(
  linalg.depthwise_conv_2d_nchw_chw {dilations = dense<[5, 6]> : vector<2xi64>, strides = dense<[2, 3]> : vector<2xi64>} ins(%r4, %r3 : !r4, !r3) outs(%r4 : !r4)
  // CHECK-NEXT: linalg.depthwise_conv_2d_nhwc_hwc_q {dilations = dense<[5, 6]> : vector<2xi64>, strides = dense<[2, 3]> : vector<2xi64>} ins(
  linalg.depthwise_conv_2d_nhwc_hwc_q {dilations = dense<[5, 6]> : vector<2xi64>, strides = dense<[2, 3]> : vector<2xi64>} ins(%r4, %r3, %s, %s : !r4, !r3, i32, i32) outs(%r4 : !r4)
  // CHECK-NEXT: linalg.depthwise_conv_2d_nhwc_hwcm {dilations = dense<[5, 6]> : vector<2xi64>, strides = dense<[2, 3]> : vector<2xi64>} ins(
  linalg.depthwise_conv_2d_nhwc_hwcm {dilations = dense<[5, 6]> : vector<2xi64>, strides = dense<[2, 3]> : vector<2xi64>} ins(%r4, %r4 : !r4, !r4) outs(%r5 : !r5)
  // CHECK-NEXT: linalg.depthwise_conv_2d_nhwc_hwcm_q {dilations = dense<[5, 6]> : vector<2xi64>, strides = dense<[2, 3]> : vector<2xi64>} ins(
  linalg.depthwise_conv_2d_nhwc_hwcm_q {dilations = dense<[5, 6]> : vector<2xi64>, strides = dense<[2, 3]> : vector<2xi64>} ins(%r4, %r4, %s, %s : !r4, !r4, i32, i32) outs(%r5 : !r5)
  // CHECK-NEXT: linalg.depthwise_conv_3d_ndhwc_dhwc {dilations = dense<[5, 6, 7]> : vector<3xi64>, strides = dense<[2, 3, 4]> : vector<3xi64>} ins(
  linalg.depthwise_conv_3d_ndhwc_dhwc {dilations = dense<[5, 6, 7]> : vector<3xi64>, strides = dense<[2, 3, 4]> : vector<3xi64>} ins(%r5, %r4 : !r5, !r4) outs(%r5 : !r5)
  // CHECK-NEXT: linalg.depthwise_conv_3d_ncdhw_cdhw {dilations = dense<[5, 6, 7]> : vector<3xi64>, strides = dense<[2, 3, 4]> : vector<3xi64>} ins(
  linalg.depthwise_conv_3d_ncdhw_cdhw {dilations = dense<[5, 6, 7]> : vector<3xi64>, strides = dense<[2, 3, 4]> : vector<3xi64>} ins(%r5, %r4 : !r5, !r4) outs(%r5 : !r5)
  // CHECK-NEXT: linalg.depthwise_conv_3d_ndhwc_dhwcm {dilations = dense<[5, 6, 7]> : vector<3xi64>, strides = dense<[2, 3, 4]> : vector<3xi64>} ins(
  linalg.depthwise_conv_3d_ndhwc_dhwcm {dilations = dense<[5, 6, 7]> : vector<3xi64>, strides = dense<[2, 3, 4]> : vector<3xi64>} ins(%r5, %r5 : !r5, !r5) outs(%r6 : !r6)
  // CHECK-NEXT: linalg.pooling_nhwc_sum {dilations = dense<[5, 6]> : vector<2xi64>, strides = dense<[2, 3]> : vector<2xi64>} ins(
  linalg.pooling_nhwc_sum {dilations = dense<[5, 6]> : vector<2xi64>, strides = dense<[2, 3]> : vector<2xi64>} ins(%r4, %r2 : !r4, !r2) outs(%r4 : !r4)
  // CHECK-NEXT: linalg.pooling_nchw_sum {dilations = dense<[5, 6]> : vector<2xi64>, strides = dense<[2, 3]> : vector<2xi64>} ins(
  linalg.pooling_nchw_sum {dilations = dense<[5, 6]> : vector<2xi64>, strides = dense<[2, 3]> : vector<2xi64>} ins(%r4, %r2 : !r4, !r2) outs(%r4 : !r4)
  // CHECK-NEXT: linalg.pooling_nhwc_max {dilations = dense<[5, 6]> : vector<2xi64>, strides = dense<[2, 3]> : vector<2xi64>} ins(
  linalg.pooling_nhwc_max {dilations = dense<[5, 6]> : vector<2xi64>, strides = dense<[2, 3]> : vector<2xi64>} ins(%r4, %r2 : !r4, !r2) outs(%r4 : !r4)
  // CHECK-NEXT: linalg.pooling_nhwc_max_unsigned {dilations = dense<[5, 6]> : vector<2xi64>, strides = dense<[2, 3]> : vector<2xi64>} ins(
  linalg.pooling_nhwc_max_unsigned {dilations = dense<[5, 6]> : vector<2xi64>, strides = dense<[2, 3]> : vector<2xi64>} ins(%r4, %r2 : !r4, !r2) outs(%r4 : !r4)
  // CHECK-NEXT: linalg.pooling_nchw_max {dilations = dense<[5, 6]> : vector<2xi64>, strides = dense<[2, 3]> : vector<2xi64>} ins(
  linalg.pooling_nchw_max {dilations = dense<[5, 6]> : vector<2xi64>, strides = dense<[2, 3]> : vector<2xi64>} ins(%r4, %r2 : !r4, !r2) outs(%r4 : !r4)
  // CHECK-NEXT: linalg.pooling_nhwc_min {dilations = dense<[5, 6]> : vector<2xi64>, strides = dense<[2, 3]> : vector<2xi64>} ins(
  linalg.pooling_nhwc_min {dilations = dense<[5, 6]> : vector<2xi64>, strides = dense<[2, 3]> : vector<2xi64>} ins(%r4, %r2 : !r4, !r2) outs(%r4 : !r4)
  // CHECK-NEXT: linalg.pooling_nhwc_min_unsigned {dilations = dense<[5, 6]> : vector<2xi64>, strides = dense<[2, 3]> : vector<2xi64>} ins(
  linalg.pooling_nhwc_min_unsigned {dilations = dense<[5, 6]> : vector<2xi64>, strides = dense<[2, 3]> : vector<2xi64>} ins(%r4, %r2 : !r4, !r2) outs(%r4 : !r4)
  // CHECK-NEXT: linalg.pooling_nwc_sum {dilations = dense<5> : vector<1xi64>, strides = dense<2> : vector<1xi64>} ins(
  linalg.pooling_nwc_sum {dilations = dense<5> : vector<1xi64>, strides = dense<2> : vector<1xi64>} ins(%r3, %r1 : !r3, !r1) outs(%r3 : !r3)
  // CHECK-NEXT: linalg.pooling_ncw_sum {dilations = dense<5> : vector<1xi64>, strides = dense<2> : vector<1xi64>} ins(
  linalg.pooling_ncw_sum {dilations = dense<5> : vector<1xi64>, strides = dense<2> : vector<1xi64>} ins(%r3, %r1 : !r3, !r1) outs(%r3 : !r3)
  // CHECK-NEXT: linalg.pooling_nwc_max {dilations = dense<5> : vector<1xi64>, strides = dense<2> : vector<1xi64>} ins(
  linalg.pooling_nwc_max {dilations = dense<5> : vector<1xi64>, strides = dense<2> : vector<1xi64>} ins(%r3, %r1 : !r3, !r1) outs(%r3 : !r3)
  // CHECK-NEXT: linalg.pooling_nwc_max_unsigned {dilations = dense<5> : vector<1xi64>, strides = dense<2> : vector<1xi64>} ins(
  linalg.pooling_nwc_max_unsigned {dilations = dense<5> : vector<1xi64>, strides = dense<2> : vector<1xi64>} ins(%r3, %r1 : !r3, !r1) outs(%r3 : !r3)
  // CHECK-NEXT: linalg.pooling_ncw_max {dilations = dense<5> : vector<1xi64>, strides = dense<2> : vector<1xi64>} ins(
  linalg.pooling_ncw_max {dilations = dense<5> : vector<1xi64>, strides = dense<2> : vector<1xi64>} ins(%r3, %r1 : !r3, !r1) outs(%r3 : !r3)
  // CHECK-NEXT: linalg.pooling_nwc_min {dilations = dense<5> : vector<1xi64>, strides = dense<2> : vector<1xi64>} ins(
  linalg.pooling_nwc_min {dilations = dense<5> : vector<1xi64>, strides = dense<2> : vector<1xi64>} ins(%r3, %r1 : !r3, !r1) outs(%r3 : !r3)
  // CHECK-NEXT: linalg.pooling_nwc_min_unsigned {dilations = dense<5> : vector<1xi64>, strides = dense<2> : vector<1xi64>} ins(
  linalg.pooling_nwc_min_unsigned {dilations = dense<5> : vector<1xi64>, strides = dense<2> : vector<1xi64>} ins(%r3, %r1 : !r3, !r1) outs(%r3 : !r3)
  // CHECK-NEXT: linalg.pooling_ndhwc_sum {dilations = dense<[5, 6, 7]> : vector<3xi64>, strides = dense<[2, 3, 4]> : vector<3xi64>} ins(
  linalg.pooling_ndhwc_sum {dilations = dense<[5, 6, 7]> : vector<3xi64>, strides = dense<[2, 3, 4]> : vector<3xi64>} ins(%r5, %r3 : !r5, !r3) outs(%r5 : !r5)
  // CHECK-NEXT: linalg.pooling_ndhwc_max {dilations = dense<[5, 6, 7]> : vector<3xi64>, strides = dense<[2, 3, 4]> : vector<3xi64>} ins(
  linalg.pooling_ndhwc_max {dilations = dense<[5, 6, 7]> : vector<3xi64>, strides = dense<[2, 3, 4]> : vector<3xi64>} ins(%r5, %r3 : !r5, !r3) outs(%r5 : !r5)
  // CHECK-NEXT: linalg.pooling_ndhwc_min {dilations = dense<[5, 6, 7]> : vector<3xi64>, strides = dense<[2, 3, 4]> : vector<3xi64>} ins(
  linalg.pooling_ndhwc_min {dilations = dense<[5, 6, 7]> : vector<3xi64>, strides = dense<[2, 3, 4]> : vector<3xi64>} ins(%r5, %r3 : !r5, !r3) outs(%r5 : !r5)
  // CHECK-NEXT: linalg.fill ins(
  linalg.fill ins(%s : i32) outs(%r2 : !r2)
  // CHECK-NEXT: linalg.fill_rng_2d ins(
  linalg.fill_rng_2d ins(%d, %d, %s : f64, f64, i32) outs(%f : !f)
  return
}
