// RUN: irtool %s --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s
// RUN: irtool %s --mlir-print-debuginfo | irtool --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s

// CHECK:      "my.a"() : () -> () loc(#my.span<"a.py" * 3>)
// CHECK-NEXT: "my.b"() : () -> () loc(callsite(#my.span<"b.py" * 4> at "c.py":1:2))
"my.a"() : () -> () loc(#my.span<"a.py" * 3>)
"my.b"() : () -> () loc(callsite(#later at "c.py":1:2))
#later = loc(#my.span<"b.py" * 4>)
