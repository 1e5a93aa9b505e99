// RUN: irtool %s --load-dialect-plugin %S/../demo.py --canonicalize --check-equivalence \
// RUN:   | FileCheck %s --check-prefix=FOLDED
// RUN: irtool %s --load-dialect-plugin %S/../demo.py --check-equivalence \
// RUN:   --one-shot-bufferize=bufferize-function-boundaries 2>&1 | FileCheck %s --check-prefix=BUFFERS

// FOLDED-NOT: by 1
// FOLDED:     demo.scale %arg0 by 3 : tensor<?xf32>

// BUFFERS:     1 equal, 0 different, 0 not checked
// BUFFERS-NOT: memref.alloc
// BUFFERS:     linalg.map outs(%arg0
func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
  %same = demo.scale %x by 1 : tensor<?xf32>
  %y = demo.scale %same by 3 : tensor<?xf32>
  return %y : tensor<?xf32>
}
