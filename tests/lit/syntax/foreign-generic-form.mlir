// RUN: not irtool --mlir-print-op-generic %s 2>&1 | FileCheck %s

// CHECK: foreign-generic-form.mlir:4:1: error: 'my.op' op has no generic form
my.op 42
