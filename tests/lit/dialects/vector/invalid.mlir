// RUN: irtool --split-input-file --verify-diagnostics %s

func.func @f(%v: vector<4xf32>) {
  // expected-error @below {{has the index 4 for a dimension of size 4}}
  %0 = vector.extract %v[4] : f32 from vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @below {{cannot repeat vector<4xf32>}}
  %0 = vector.broadcast %v : vector<4xf32> to vector<4x2xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @below {{needs as many elements}}
  %0 = vector.shape_cast %v : vector<4xf32> to vector<[4]xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @below {{needs as many bits}}
  %0 = vector.bitcast %v : vector<4xf32> to vector<4xf64>
  return
}

// -----

func.func @f(%w: vector<2x4xf32>) {
  // expected-error @below {{needs a permutation}}
  %0 = vector.transpose %w, [1, 1] : vector<2x4xf32> to vector<4x4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @below {{numbers from -1 to 7}}
  %0 = vector.shuffle %v, %v [8] : vector<4xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @below {{to lie inside dimension 0}}
  %0 = vector.extract_strided_slice %v {offsets = [3], sizes = [2], strides = [1]} : vector<4xf32> to vector<2xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @below {{cannot combine elements of type f32 with 'xor'}}
  %0 = vector.reduction <xor>, %v : vector<4xf32> into f32
  return
}

// -----

func.func @f() {
  // expected-error @below {{cannot set 5 elements}}
  %0 = vector.constant_mask [5] : vector<4xi1>
  return
}

// -----

func.func @f(%b: memref<4x4xf32>, %i: index, %s: f32) {
  // expected-error @below {{needs as many indices}}
  %0 = vector.transfer_read %b[%i], %s : memref<4x4xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %b: memref<4x4xf32>, %i: index) {
  // expected-error @below {{to one place}}
  vector.transfer_write %v, %b[%i, %i] {permutation_map = affine_map<(i, j) -> (0)>} : vector<4xf32>, memref<4x4xf32>
  return
}

// -----

func.func @f(%m: vector<4xi1>, %b: memref<4x4xf32>, %i: index, %s: f32) {
  // expected-error @below {{needs its mask to be vector<2x4xi1>}}
  %0 = vector.mask %m { vector.transfer_read %b[%i, %i], %s : memref<4x4xf32>, vector<2x4xf32> } : vector<4xi1> -> vector<2x4xf32>
  return
}

// -----

func.func @f(%m: vector<4xi1>, %b: memref<4x4xf32>, %i: index) {
  // expected-error @below {{cannot mask 'vector.load'}}
  %0 = vector.mask %m { vector.load %b[%i, %i] : memref<4x4xf32>, vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @below {{%v is used as vector<4xi32>, but its type is vector<4xf32>}}
  %0 = vector.extract %v[0] : i32 from vector<4xi32>
  return
}
