// RUN: not irtool %s -split-input-file 2>%t | FileCheck %s
// RUN: FileCheck %s --check-prefix=ERROR < %t
// RUN: irtool %s -split-input-file -verify-diagnostics | FileCheck %s

// CHECK: func.func private @first()
func.func private @first()

// -----

// CHECK-NOT: @second
func.func @second() {
  // ERROR: split-input-file.mlir:14:3: error:
  // expected-error @below {{'func.return' op}}
  "func.return"() ({}) : () -> ()
}

// -----

// CHECK: func.func private @third()
func.func private @third()
