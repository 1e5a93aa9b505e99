// RUN: irtool --split-input-file --verify-diagnostics %s

func.func @f(%n: index) {
  // expected-error @below {{needs 2 sizes, one for each '?'}}
  %0 = tensor.empty(%n) : tensor<?x?xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{has 2 elements, which do not fill tensor<3xf32>}}
  %0 = tensor.from_elements %x, %x : tensor<3xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{needs its body's arguments to have the types (index)}}
  %0 = tensor.generate {
    tensor.yield %x : f32
  } : tensor<3xf32>
  return
}

// -----

func.func @f(%t: tensor<3xf32>) {
  // expected-error @below {{needs its body to yield f32, but it yields index}}
  %0 = tensor.pad %t low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %i : index
  } : tensor<3xf32> to tensor<4xf32>
  return
}

// -----

func.func @f(%t: tensor<3xf32>, %x: f32) {
  // expected-error @below {{pads dimension 0 to 2}}
  %0 = tensor.pad %t low[-1] high[0] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<3xf32> to tensor<?xf32>
  return
}

// -----

func.func @f(%t: tensor<3xf32>, %x: f32) {
  // expected-error @below {{needs as many low amounts as}}
  %0 = tensor.pad %t low[1, 1] high[0] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<3xf32> to tensor<4xf32>
  return
}

// -----

func.func @f(%t: tensor<5x6xf32>) {
  // expected-error @below {{joins along dimension 2}}
  %0 = tensor.concat dim(2) %t : (tensor<5x6xf32>) -> tensor<5x6xf32>
  return
}

// -----

func.func @f(%t: tensor<5x6xf32>, %u: tensor<5x7xf32>) {
  // expected-error @below {{needs its inputs to have one size in dimension 1}}
  %0 = tensor.concat dim(0) %t, %u : (tensor<5x6xf32>, tensor<5x7xf32>) -> tensor<10x?xf32>
  return
}

// -----

func.func @f(%t: tensor<5x6xf32>) {
  // expected-error @below {{gives dimension 0 the size 10}}
  %0 = tensor.concat dim(0) %t, %t : (tensor<5x6xf32>, tensor<5x6xf32>) -> tensor<9x6xf32>
  return
}

// -----

func.func @f(%t: tensor<5x6xf32>, %i: index) {
  // expected-error @below {{needs as many indices as}}
  %0 = tensor.extract %t[%i] : tensor<5x6xf32>
  return
}

// -----

func.func @f(%t: tensor<5x6xf32>) {
  // expected-error @below {{of which only ones may be left out}}
  %0 = tensor.extract_slice %t[0, 0] [2, 3] [1, 1] : tensor<5x6xf32> to tensor<3xf32>
  return
}

// -----

func.func @f(%t: tensor<5x6xf32>) {
  // expected-error @below {{reaches index 6 in dimension 1}}
  %0 = tensor.extract_slice %t[0, 2] [1, 3] [1, 2] : tensor<5x6xf32> to tensor<3xf32>
  return
}

// -----

func.func @f(%t: tensor<5x6xf32>, %u: tensor<f32>) {
  // expected-error @below {{cannot have negative offsets}}
  %0 = tensor.insert_slice %u into %t[-1, 0] [1, 1] [1, 1] : tensor<f32> into tensor<5x6xf32>
  return
}

// -----

func.func @f(%t: tensor<f32>) {
  // expected-error @below {{must be directly inside 'scf.forall.in_parallel'}}
  tensor.parallel_insert_slice %t into %t[] [] [] : tensor<f32> into tensor<f32>
  return
}

// -----

func.func @f(%t: tensor<5x6xf32>, %at: tensor<2xi32>) {
  // expected-error @below {{in ascending order}}
  %0 = tensor.gather %t[%at] gather_dims([1, 0]) : (tensor<5x6xf32>, tensor<2xi32>) -> tensor<f32>
  return
}

// -----

func.func @f(%t: tensor<5x6xf32>, %at: tensor<1xi32>) {
  // expected-error @below {{needs its slices to be tensor<1x6xf32> or tensor<6xf32>}}
  %0 = tensor.gather %t[%at] gather_dims([0]) : (tensor<5x6xf32>, tensor<1xi32>) -> tensor<5xf32>
  return
}

// -----

func.func @f(%t: tensor<3xf32>, %u: tensor<f32>, %at: tensor<1xi32>) {
  // expected-error @below {{needs 'unique'}}
  %0 = tensor.scatter %u into %t[%at] scatter_dims([0]) : (tensor<f32>, tensor<3xf32>, tensor<1xi32>) -> tensor<3xf32>
  return
}

// -----

func.func @f(%t: tensor<f32>, %i: index) {
  // expected-error @below {{needs a source with dimensions}}
  %0 = tensor.dim %t, %i : tensor<f32>
  return
}

// -----

func.func @f(%t: tensor<5x6xf32>) {
  // expected-error @below {{to agree in rank and in their static sizes}}
  %0 = tensor.cast %t : tensor<5x6xf32> to tensor<?x7xf32>
  return
}

// -----

func.func @f(%t: tensor<5x6xf32>) {
  // expected-error @below {{needs f32 and i16 to be equally wide}}
  %0 = tensor.bitcast %t : tensor<5x6xf32> to tensor<5x6xi16>
  return
}

// -----

func.func @f(%t: tensor<5x6xf32>, %shape: tensor<1xi32>) {
  // expected-error @below {{needs equally many elements}}
  %0 = tensor.reshape %t(%shape) : (tensor<5x6xf32>, tensor<1xi32>) -> tensor<31xf32>
  return
}

// -----

func.func @f(%t: tensor<5x6xf32>) {
  // expected-error @below {{in order}}
  %0 = tensor.collapse_shape %t [[1, 0]] : tensor<5x6xf32> into tensor<30xf32>
  return
}

// -----

func.func @f(%t: tensor<5x6xf32>) {
  // expected-error @below {{into the shape [5, 8]}}
  %0 = tensor.expand_shape %t [[0], [1, 2]] output_shape [5, 2, 4] : tensor<5x6xf32> into tensor<5x2x4xf32>
  return
}
