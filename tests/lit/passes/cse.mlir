// RUN: irtool --cse %s | FileCheck %s
// RUN: irtool --cse --remarks %s -o /dev/null 2>&1 | FileCheck %s --check-prefix=WHY

// CHECK-LABEL: @equal_ops
// CHECK-NEXT: %[[SUM:.*]] = arith.addi %arg0, %arg1 : i32
// CHECK-NEXT: %[[FLAGGED:.*]] = arith.addi %arg0, %arg1 overflow<nsw>
// CHECK-COUNT-2: arith.subi
// CHECK-NEXT: return %[[SUM]], %[[SUM]], %[[FLAGGED]]
func.func @equal_ops(%x: i32, %y: i32) -> (i32, i32, i32, i32, i32) {
  %a = arith.addi %x, %y : i32
  %b = arith.addi %y, %x : i32
  %c = arith.addi %x, %y overflow<nsw> : i32
  %d = arith.subi %x, %y : i32
  %e = arith.subi %y, %x : i32
  %dead = arith.muli %x, %y : i32
  return %a, %b, %c, %d, %e : i32, i32, i32, i32, i32
}

// CHECK-LABEL: @dominance
// CHECK-NEXT: %[[SUM:.*]] = arith.addi
// CHECK: arith.muli %[[SUM]], %[[SUM]]
// CHECK: arith.muli %[[SUM]], %[[SUM]]
func.func @dominance(%c: i1, %x: i32) -> i32 {
  %a = arith.addi %x, %x : i32
  cf.cond_br %c, ^left, ^right
^left:
  %b = arith.addi %x, %x : i32
  %l = arith.muli %a, %b : i32
  return %l : i32
^right:
  %r = arith.muli %a, %a : i32
  return %r : i32
}

// CHECK-LABEL: @regions
// CHECK-COUNT-2: tensor.generate
// CHECK-NOT: tensor.generate
// CHECK: return %[[ROWS:.*]], %[[ROWS]], %
func.func @regions() -> (tensor<2x2xindex>, tensor<2x2xindex>, tensor<2x2xindex>) {
  %a = tensor.generate { ^bb0(%i: index, %j: index): tensor.yield %i : index } : tensor<2x2xindex>
  %b = tensor.generate { ^bb0(%i: index, %j: index): tensor.yield %i : index } : tensor<2x2xindex>
  %c = tensor.generate { ^bb0(%i: index, %j: index): tensor.yield %j : index } : tensor<2x2xindex>
  return %a, %b, %c : tensor<2x2xindex>, tensor<2x2xindex>, tensor<2x2xindex>
}

// CHECK-LABEL: @reads
// CHECK-NEXT: %[[FIRST:.*]] = memref.load
// CHECK-NEXT: memref.store %[[FIRST]]
// CHECK-NEXT: memref.load
// CHECK-NEXT: scf.for
// CHECK-NEXT: memref.load
// WHY: remark: left alone: memory may have been written since an equal op read it
func.func @reads(%m: memref<i32>, %other: memref<i32>, %n: index) -> (i32, i32) {
  %a = memref.load %m[] : memref<i32>
  %b = memref.load %m[] : memref<i32>
  memref.store %b, %other[] : memref<i32>
  %c = memref.load %m[] : memref<i32>
  scf.for %i = %n to %n step %n {
    %d = memref.load %m[] : memref<i32>
    %e = arith.addi %d, %d : i32
    memref.store %e, %m[] : memref<i32>
  }
  return %a, %c : i32, i32
}

// CHECK-LABEL: @foreign
// CHECK-COUNT-2: other.value
// CHECK-NEXT: arith.addi
// CHECK-NEXT: other.region {
// CHECK-NEXT: %[[INNER:.*]] = arith.addi
// CHECK-NEXT: other.use %[[INNER]], %[[INNER]]
func.func @foreign(%x: i32) -> i32 {
  %p = other.value %x : i32
  %q = other.value %x : i32
  %a = arith.addi %x, %x : i32
  other.region {
    %b = arith.addi %x, %x : i32
    %c = arith.addi %x, %x : i32
    other.use %b, %c
  }
  return %a : i32
}

// CHECK-LABEL: @nested_indices
// CHECK: linalg.index 0
// CHECK: linalg.index 0
func.func @nested_indices(%t: tensor<4xindex>) -> tensor<4xindex> {
  %outer = linalg.map outs(%t : tensor<4xindex>) (%unused: index) {
    %i = linalg.index 0 : index
    %inner = linalg.map outs(%t : tensor<4xindex>) (%ignored: index) {
      %j = linalg.index 0 : index
      linalg.yield %j : index
    }
    %element = tensor.extract %inner[%i] : tensor<4xindex>
    linalg.yield %element : index
  }
  return %outer : tensor<4xindex>
}

// CHECK-LABEL: @alike_outside
// CHECK-NEXT: %[[A:.*]] = tensor.generate
// CHECK: %[[B:.*]] = tensor.generate
// CHECK-NOT: tensor.generate
// CHECK: return %[[A]], %[[B]], %[[A]], %[[B]]
func.func @alike_outside(%n: index) -> (tensor<4xindex>, tensor<4xindex>, tensor<4xindex>, tensor<4xindex>) {
  %a = tensor.generate {
  ^bb0(%i: index):
    tensor.yield %i : index
  } : tensor<4xindex>
  %b = tensor.generate {
  ^bb0(%i: index):
    tensor.yield %n : index
  } : tensor<4xindex>
  %c = tensor.generate {
  ^bb0(%i: index):
    tensor.yield %i : index
  } : tensor<4xindex>
  %d = tensor.generate {
  ^bb0(%i: index):
    tensor.yield %n : index
  } : tensor<4xindex>
  return %a, %b, %c, %d : tensor<4xindex>, tensor<4xindex>, tensor<4xindex>, tensor<4xindex>
}

// The first `negf` is the only user of its operand until the second `absf` is replaced.
// CHECK-LABEL: @an_operand_gains_a_user
// CHECK-NEXT: math.absf
// CHECK-NEXT: %[[NEGATED:.*]] = arith.negf
// CHECK-NEXT: return %[[NEGATED]], %[[NEGATED]]
func.func @an_operand_gains_a_user(%x: f32) -> (f32, f32) {
  %a = math.absf %x : f32
  %b = arith.negf %a : f32
  %c = math.absf %x : f32
  %d = arith.negf %c : f32
  return %b, %d : f32, f32
}
