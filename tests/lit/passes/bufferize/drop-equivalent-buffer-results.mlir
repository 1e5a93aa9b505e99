// RUN: irtool %s --allow-unregistered-dialect --drop-equivalent-buffer-results | FileCheck %s
// RUN: irtool %s --allow-unregistered-dialect --drop-equivalent-buffer-results --remarks -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --check-prefix=WHY

// CHECK-LABEL: @through_loop_and_cast(%arg0: memref<4xf32>, %arg1: index) -> (index {my.tag})
// CHECK: return %arg1 : index
// WHY: remark: dropped result #0, which is always argument #0
func.func private @through_loop_and_cast(%m: memref<4xf32>, %n: index) -> (memref<?xf32>, index {my.tag}) {
  %r = scf.for %i = %n to %n step %n iter_args(%each = %m) -> memref<4xf32> {
    scf.yield %each : memref<4xf32>
  }
  %loose = memref.cast %r : memref<4xf32> to memref<?xf32>
  return %loose, %n : memref<?xf32>, index
}

// CHECK-LABEL: @public
// CHECK-NEXT: call @through_loop_and_cast(%arg0, %arg1) : (memref<4xf32>, index) -> index
// CHECK-NEXT: %[[CAST:.*]] = memref.cast %arg0
// CHECK-NEXT: return %[[CAST]]
// WHY: remark: left alone: it is public
func.func @public(%m: memref<4xf32>, %n: index) -> memref<?xf32> {
  %r:2 = call @through_loop_and_cast(%m, %n) : (memref<4xf32>, index) -> (memref<?xf32>, index)
  return %r#0 : memref<?xf32>
}

// CHECK-LABEL: @either
// CHECK-SAME: -> memref<4xf32>
func.func private @either(%a: memref<4xf32>, %b: memref<4xf32>, %c: i1) -> memref<4xf32> {
  cf.cond_br %c, ^first, ^second
^first:
  return %a : memref<4xf32>
^second:
  return %b : memref<4xf32>
}

// CHECK-LABEL: @named_elsewhere
// CHECK-SAME: -> memref<4xf32>
// WHY: remark: left alone: it is not only called directly
func.func private @named_elsewhere(%m: memref<4xf32>) -> memref<4xf32> {
  return %m : memref<4xf32>
}
"some.table"() {entries = [@named_elsewhere]} : () -> ()

// CHECK-LABEL: func.func private @named_by_an_alias
// CHECK-SAME: -> memref<4xf32>
// WHY: remark: left alone: it is not only called directly
#target = {callee = @named_by_an_alias}
func.func private @named_by_an_alias(%m: memref<4xf32>) -> memref<4xf32> {
  return %m : memref<4xf32>
}
some.launch #target

// CHECK-LABEL: @cycle_of_casts_in_dead_code(%arg0: memref<4xf32>) -> memref<4xf32>
func.func private @cycle_of_casts_in_dead_code(%m: memref<4xf32>) -> memref<4xf32> {
  return %m : memref<4xf32>
^dead:
  %a = memref.cast %b : memref<?xf32> to memref<4xf32>
  %b = memref.cast %a : memref<4xf32> to memref<?xf32>
  return %a : memref<4xf32>
}
