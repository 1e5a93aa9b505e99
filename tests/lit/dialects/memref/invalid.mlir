// RUN: irtool --split-input-file --verify-diagnostics %s

func.func @f() {
  // expected-error @below {{needs 1 symbol for the layout}}
  %0 = memref.alloc() : memref<2xf32, strided<[?]>>
  return
}

// -----

func.func @f() {
  // expected-error @below {{needs an alignment that is a power of two}}
  %0 = memref.alloc() {alignment = 12} : memref<f32>
  return
}

// -----

// expected-error @below {{must be inside an op that frees it}}
%0 = memref.alloca() : memref<f32>

// -----

func.func @f(%m: memref<8xf32>, %i: index) {
  // expected-error @below {{needs one memory space}}
  %0 = memref.realloc %m(%i) : memref<8xf32> to memref<?xf32, 1>
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{needs the values that its body returns to have the types (f32)}}
  %0 = memref.alloca_scope -> f32 {
    memref.alloca_scope.return %i : index
  }
  return
}

// -----

// expected-error @below {{expected a memref of static shape}}
memref.global @g : memref<?xf32>

// -----

// expected-error @below {{needs its initial value to be elements that fill memref<2xi32>}}
"memref.global"() <{sym_name = "g", type = memref<2xi32>, initial_value = dense<0> : tensor<3xi32>}> : () -> ()

// -----

func.func @f() {
  // expected-error @below {{there is no such memref.global}}
  %0 = memref.get_global @f : memref<f32>
  return
}

// -----

func.func @f(%m: memref<6x4xf32>, %i: index) {
  // expected-error @below {{needs as many indices as}}
  %0 = memref.load %m[%i] : memref<6x4xf32>
  return
}

// -----

func.func @f(%m: memref<6x4xf32>, %to: memref<6x4xi32>) {
  // expected-error @below {{needs one element type}}
  memref.copy %m, %to : memref<6x4xf32> to memref<6x4xi32>
  return
}

// -----

func.func @f(%m: memref<8xf32>, %i: index) {
  // expected-error @below {{from 0 to 3}}
  memref.prefetch %m[%i], read, locality<4>, data : memref<8xf32>
  return
}

// -----

func.func @f(%m: memref<8xf32>, %i: index, %x: f32) {
  // expected-error @below {{needs a signless integer for 'addi'}}
  %0 = memref.atomic_rmw addi %x, %m[%i] : (f32, memref<8xf32>) -> f32
  return
}

// -----

func.func @f(%m: memref<8xf32>, %i: index) {
  %0 = memref.generic_atomic_rmw %m[%i] : memref<8xf32> {
  ^bb0(%old: f32):
    // expected-error @below {{may have side effects}}
    memref.store %old, %m[%i] : memref<8xf32>
    memref.atomic_yield %old : f32
  }
  return
}

// -----

func.func @f(%m: memref<8xf32>, %i: index) {
  // expected-error @below {{a stride and the elements per stride}}
  memref.dma_start %m[%i], %m[%i], %i, %m[%i], %i : memref<8xf32>, memref<8xf32>, memref<8xf32>
  return
}

// -----

func.func @f(%m: memref<8xf32>, %i: index) {
  // expected-error @below {{needs a tag memref}}
  "memref.dma_start"(%m, %i, %m, %i) : (memref<8xf32>, index, memref<8xf32>, index) -> ()
  return
}

// -----

func.func @f(%m: memref<6x4xf32>) {
  // expected-error @below {{needs as many sizes and strides as}}
  %0:4 = memref.extract_strided_metadata %m : memref<6x4xf32> -> memref<f32>, index, index, index
  return
}

// -----

func.func @f(%m: memref<6x4xf32>) {
  // expected-error @below {{to agree in static strides and offset}}
  %0 = memref.cast %m : memref<6x4xf32> to memref<6x4xf32, strided<[5, 1]>>
  return
}

// -----

func.func @f(%m: memref<6x4xf32>) {
  // expected-error @below {{needs its result to be memref<6x4xf32, 1>}}
  %0 = memref.memory_space_cast %m : memref<6x4xf32> to memref<?x4xf32, 1>
  return
}

// -----

func.func @f(%m: memref<6x4xf32>) {
  // expected-error @below {{needs the layout of memref<3xf32, strided<[4], offset: 6>>}}
  %0 = memref.subview %m[1, 2] [3, 1] [1, 1] : memref<6x4xf32> to memref<3xf32>
  return
}

// -----

func.func @f(%m: memref<6x4xf32>) {
  // expected-error @below {{sets the offset [2]}}
  %0 = memref.reinterpret_cast %m to offset: [2], sizes: [3], strides: [1] : memref<6x4xf32> to memref<3xf32>
  return
}

// -----

func.func @f(%m: memref<6x4xf32>, %shape: memref<?xi32>) {
  // expected-error @below {{needs a shape of static length 1}}
  %0 = memref.reshape %m(%shape) : (memref<6x4xf32>, memref<?xi32>) -> memref<?xf32>
  return
}

// -----

func.func @f(%m: memref<2x3xf32, strided<[4, 1]>>) {
  // expected-error @below {{that are not contiguous}}
  %0 = memref.collapse_shape %m [[0, 1]] : memref<2x3xf32, strided<[4, 1]>> into memref<6xf32, strided<[1]>>
  return
}

// -----

func.func @f(%m: memref<8xf32>, %i: index) {
  // expected-error @below {{has the output shape [?, 4]}}
  %0 = memref.expand_shape %m [[0, 1]] output_shape [%i, 4] : memref<8xf32> into memref<2x4xf32>
  return
}

// -----

func.func @f(%m: memref<6x4xf32>) {
  // expected-error @below {{needs a permutation}}
  %0 = memref.transpose %m (i, j) -> (i, i) : memref<6x4xf32> to memref<6x6xf32>
  return
}

// -----

func.func @f(%m: memref<6x4xf32>) {
  // expected-error @below {{needs its result to be memref<4x6xf32, strided<[1, 4]>>}}
  %0 = memref.transpose %m (i, j) -> (j, i) : memref<6x4xf32> to memref<4x6xf32>
  return
}

// -----

func.func @f(%m: memref<8xi8>, %i: index) {
  // expected-error @below {{needs the identity layout}}
  %0 = memref.view %m[%i][] : memref<8xi8> to memref<2xi8, strided<[2]>>
  return
}

// -----

func.func @even_in_a_unit_dimension(%m: memref<1xf32>) {
  // expected-error @below {{to agree in static strides and offset}}
  %0 = memref.cast %m : memref<1xf32> to memref<1xf32, strided<[2]>>
  return
}
