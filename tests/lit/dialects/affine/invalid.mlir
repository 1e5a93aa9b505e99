// RUN: irtool --split-input-file --verify-diagnostics %s

func.func @f(%n: index, %x: f32, %a: memref<8xf32>) {
  // expected-error @below {{expected 1 dimension and 0 symbols, found 0 and 1}}
  %0 = affine.apply affine_map<(d0) -> (d0)>()[%n]
  return
}

// -----

func.func @f(%n: index, %x: f32, %a: memref<8xf32>) {
  // expected-error @below {{expected an affine map}}
  %0 = affine.apply 4()
  return
}

// -----

func.func @f(%n: index, %x: f32, %a: memref<8xf32>) {
  // expected-error @below {{needs a map with one result, but it has 2}}
  %0 = affine.apply affine_map<() -> (1, 2)>()
  return
}

// -----

func.func @f(%n: index, %x: f32, %a: memref<8xf32>) {
  // expected-error @below {{needs 1 operand for its map}}
  %0 = affine.min affine_map<(d0) -> (d0)>(%n, %n)
  return
}

// -----

func.func @f(%n: index, %x: f32, %a: memref<8xf32>) {
  // expected-error @below {{needs a map with a result}}
  %0 = affine.max affine_map<() -> ()>()
  return
}

// -----

func.func @f(%n: index, %x: f32, %a: memref<8xf32>) {
  affine.for %i = 0 to 8 {
    // expected-error @below {{cannot use %i as a symbol}}
    %0 = affine.apply affine_map<()[s0] -> (s0)>()[%i]
  }
  return
}

// -----

func.func @f(%n: index, %x: f32, %a: memref<8xf32>) {
  // expected-error @below {{only the outermost size may be left out}}
  %0 = affine.delinearize_index %n into (2, 2) : index
  return
}

// -----

func.func @f(%n: index, %x: f32, %a: memref<8xf32>) {
  // expected-error @below {{needs the sizes in its basis to be positive}}
  %0 = affine.delinearize_index %n into (0) : index
  return
}

// -----

func.func @f(%n: index, %x: f32, %a: memref<8xf32>) {
  // expected-error @below {{has 3 coordinates and 1 size}}
  %0 = affine.linearize_index [%n, %n, %n] by (2) : index
  return
}

// -----

func.func @f(%n: index, %x: f32, %a: memref<8xf32>) {
  // expected-error @below {{needs 'min' before it}}
  affine.for %i = 0 to affine_map<() -> (1, 2)>() {}
  return
}

// -----

func.func @f(%n: index, %x: f32, %a: memref<8xf32>) {
  // expected-error @below {{expected a bound}}
  affine.for %i = "zero" to 8 {}
  return
}

// -----

func.func @f(%n: index, %x: f32, %a: memref<8xf32>) {
  // expected-error @below {{needs a result in the map of each bound}}
  affine.for %i = 0 to affine_map<() -> ()>() {}
  return
}

// -----

func.func @f(%n: index, %x: f32, %a: memref<8xf32>) {
  // expected-error @below {{not negative}}
  affine.for %i = 0 to 8 step -1 {}
  return
}

// -----

func.func @f(%n: index, %x: f32, %a: memref<8xf32>) {
  // expected-error @below {{needs one result type for each of its iter_args}}
  %0:2 = affine.for %i = 0 to 8 iter_args(%y = %x) -> (f32, f32) {}
  return
}

// -----

func.func @f(%n: index, %x: f32, %a: memref<8xf32>) {
  %0 = affine.for %i = 0 to 8 iter_args(%y = %x) -> f32 {
    // expected-error @below {{needs its operands to have the types (f32), but they have (index)}}
    affine.yield %i : index
  }
  return
}

// -----

func.func @f(%n: index, %x: f32, %a: memref<8xf32>) {
  scf.execute_region {
    // expected-error @below {{must be directly inside 'affine.for'}}
    affine.yield
  }
  return
}

// -----

func.func @f(%n: index, %x: f32, %a: memref<8xf32>) {
  affine.for %i = 0 to 8 {
    // expected-error @below {{cannot use %i as a symbol}}
    affine.for %j = 0 to %i {}
  }
  return
}

// -----

func.func @f(%n: index, %x: f32, %a: memref<8xf32>) {
  affine.for %i = 0 to 8 {
    %q = arith.divsi %n, %n : index
    // expected-error @below {{cannot use %q as a symbol}}
    affine.for %j = 0 to %q {}
  }
  return
}

// -----

func.func @f(%n: index, %x: f32, %a: memref<8xf32>) {
  affine.for %i = 0 to 8 {
    %c0 = arith.constant 0 : index
    %b = memref.alloc(%i) : memref<?xf32>
    %d = memref.dim %b, %c0 : memref<?xf32>
    // expected-error @below {{cannot use %d as a symbol}}
    affine.for %j = 0 to %d {}
  }
  return
}

// -----

func.func @f(%n: index, %x: f32, %a: memref<8xf32>) {
  affine.for %i = 0 to 8 {
    %square = arith.muli %i, %i : index
    // expected-error @below {{cannot use %square as a dimension}}
    %0 = affine.load %a[%square] : memref<8xf32>
  }
  return
}

// -----

func.func @f(%n: index, %x: f32, %a: memref<8xf32>) {
  scf.for %i = %n to %n step %n {
    // expected-error @below {{cannot use %i as a dimension}}
    affine.store %x, %a[%i] : memref<8xf32>
  }
  return
}

// -----

func.func @f(%n: index, %x: f32, %a: memref<8xf32>) {
  %0 = affine.for %i = 0 to 8 iter_args(%carried = %n) -> index {
    // expected-error @below {{cannot use %carried as a dimension}}
    affine.if affine_set<(d0) : (d0 == 0)>(%carried) {}
    affine.yield %i : index
  }
  return
}

// -----

func.func @f(%n: index, %x: f32, %a: memref<8xf32>) {
  // expected-error @below {{expected an affine set}}
  affine.if affine_map<(d0) -> (d0)>(%n) {}
  return
}

// -----

func.func @f(%n: index, %x: f32, %a: memref<8xf32>) {
  // expected-error @below {{needs an 'else' region}}
  %0 = affine.if affine_set<() : (0 == 0)>() -> f32 {
    affine.yield %x : f32
  }
  return
}

// -----

func.func @f(%n: index, %x: f32, %a: memref<8xf32>) {
  // expected-error @below {{needs 2 upper bounds, one per step}}
  affine.parallel (%i, %j) = (0, 0) to (8) {}
  return
}

// -----

func.func @f(%n: index, %x: f32, %a: memref<8xf32>) {
  // expected-error @below {{at least one each}}
  affine.parallel (%i) = (max()) to (8) {}
  return
}

// -----

func.func @f(%n: index, %x: f32, %a: memref<8xf32>) {
  // expected-error @below {{expected steps that are constants}}
  affine.parallel (%i) = (0) to (8) step (%n) {}
  return
}

// -----

func.func @f(%n: index, %x: f32, %a: memref<8xf32>) {
  // expected-error @below {{needs one reduction for each result}}
  affine.parallel (%i) = (0) to (8) reduce ("addf") {}
  return
}

// -----

func.func @f(%n: index, %x: f32, %a: memref<8xf32>) {
  // expected-error @below {{cannot reduce f32 with 'addi'}}
  %0 = affine.parallel (%i) = (0) to (8) reduce ("addi") -> f32 {
    affine.yield %x : f32
  }
  return
}

// -----

func.func @f(%n: index, %x: f32, %a: memref<8xf32>) {
  affine.for %i = 0 to 8 {
    // expected-error @below {{cannot use %i as a symbol}}
    affine.parallel (%j) = (0) to (symbol(%i)) {}
  }
  return
}

// -----

func.func @f(%n: index, %x: f32, %a: memref<8xf32>) {
  // expected-error @below {{needs 1 subscript for its memref, but has 2}}
  %0 = affine.load %a[0, 0] : memref<8xf32>
  return
}

// -----

func.func @f(%n: index, %x: f32, %a: memref<8xf32>) {
  // expected-error @below {{not affine}}
  %0 = affine.load %a[%n mod %n] : memref<8xf32>
  return
}

// -----

func.func @f(%n: index, %x: f32, %a: memref<8xf32>) {
  // expected-error @below {{needs a vector of f32}}
  %0 = affine.vector_load %a[0] : memref<8xf32>, vector<4xi32>
  return
}

// -----

func.func @f(%n: index, %x: f32, %a: memref<8xf32>) {
  // expected-error @below {{locality}}
  affine.prefetch %a[0], read, locality<4>, data : memref<8xf32>
  return
}

// -----

func.func @f(%n: index, %x: f32, %a: memref<8xf32>) {
  // expected-error @below {{1 or 3 more operands}}
  affine.dma_start %a[0], %a[0], %a[0], %n, %n : memref<8xf32>, memref<8xf32>, memref<8xf32>
  return
}

// -----

func.func @f(%n: index, %x: f32, %a: memref<8xf32>) {
  // expected-error @below {{needs 3 types, one per memref}}
  affine.dma_start %a[0], %a[0], %a[0], %n : memref<8xf32>, memref<8xf32>
  return
}

// -----

func.func @f(%n: index, %x: f32, %a: memref<8xf32>) {
  // expected-error @below {{needs ranked memrefs, but is given f32}}
  affine.dma_wait %x[], %n : f32
  return
}
