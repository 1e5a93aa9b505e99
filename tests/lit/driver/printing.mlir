// RUN: irtool %s --verify-roundtrip | FileCheck %s --check-prefix=PLAIN
// RUN: irtool %s --mlir-print-op-generic | irtool | FileCheck %s --check-prefix=PLAIN
// RUN: irtool %s --keep-names | FileCheck %s --check-prefix=NAMES
// RUN: irtool %s --mlir-use-nameloc-as-prefix | FileCheck %s --check-prefix=PREFIX
// RUN: irtool %s --mlir-print-local-scope --mlir-print-debuginfo | FileCheck %s --check-prefix=LOCAL
// RUN: irtool %s --mlir-elide-elementsattrs-if-larger=2 | FileCheck %s --check-prefix=ELIDED
// RUN: irtool %s --no-implicit-module | FileCheck %s --check-prefix=BARE

// PLAIN: #map = affine_map
// PLAIN: module {
// PLAIN: return %arg0
// NAMES: return %x
// PREFIX: return %input
// LOCAL: %arg0: i32 loc("input")
// LOCAL-SAME: map = affine_map
// ELIDED: table = dense_resource<__elided__>
// BARE-NOT: module
// BARE: func.func @f
func.func @f(%x: i32 loc("input")) -> i32
    attributes {map = affine_map<(i) -> (i)>, table = dense<[1, 2, 3]> : tensor<3xi32>} {
  return %x : i32
}
