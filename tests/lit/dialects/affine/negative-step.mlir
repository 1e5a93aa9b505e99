// RUN: irtool --verify-diagnostics %s
// mlir-opt accepts this, but cannot read what it then prints.

#bound = affine_map<() -> (0)>
// expected-error @below {{at least 0}}
"affine.for"() <{lowerBoundMap = #bound, operandSegmentSizes = array<i32: 0, 0, 0>, step = -1 : index, upperBoundMap = #bound}> ({
^bb0(%i: index):
  "affine.yield"() : () -> ()
}) : () -> ()
