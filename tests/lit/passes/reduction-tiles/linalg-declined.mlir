// RUN: irtool %s --shrink-reduction-tiles --remarks --verify-diagnostics=only-expected >%t
// RUN: irtool %s | diff - %t

func.func @returned(%x: tensor<3xf32>, %fill: f32, %init: tensor<f32>) -> (tensor<f32>, tensor<32xf32>) {
  // expected-remark @below {{'func.return' needs the padded shape}}
  %p = tensor.pad %x low[0] high[29] {
  ^bb0(%i: index):
    tensor.yield %fill : f32
  } : tensor<3xf32> to tensor<32xf32>
  %r = linalg.reduce { arith.addf } ins(%p : tensor<32xf32>) outs(%init : tensor<f32>) dimensions = [0]
  return %r, %p : tensor<f32>, tensor<32xf32>
}

func.func @difference(%x: tensor<3xf32>, %fill: f32, %init: tensor<f32>) -> tensor<f32> {
  // expected-remark @below {{may depend on the order of its elements}}
  %p = tensor.pad %x low[0] high[29] {
  ^bb0(%i: index):
    tensor.yield %fill : f32
  } : tensor<3xf32> to tensor<32xf32>
  %r = linalg.reduce { arith.subf } ins(%p : tensor<32xf32>) outs(%init : tensor<f32>) dimensions = [0]
  return %r : tensor<f32>
}

func.func @horner(%x: tensor<3xi8>, %fill: i8, %init: tensor<i8>) -> tensor<i8> {
  // expected-remark @below {{may depend on the order of its elements}}
  %p = tensor.pad %x low[0] high[29] {
  ^bb0(%i: index):
    tensor.yield %fill : i8
  } : tensor<3xi8> to tensor<32xi8>
  %r = linalg.reduce ins(%p : tensor<32xi8>) outs(%init : tensor<i8>) dimensions = [0]
    (%digit: i8, %total: i8) {
      %shifted = arith.muli %total, %fill : i8
      %next = arith.addi %shifted, %digit : i8
      linalg.yield %next : i8
    }
  return %r : tensor<i8>
}

#each = affine_map<(s) -> (s)>
#all = affine_map<(s) -> ()>
func.func @argmax(%x: tensor<3xf32>, %fill: f32, %top: tensor<f32>, %at: tensor<index>) -> tensor<index> {
  // expected-remark @below {{may depend on the order of its elements}}
  %p = tensor.pad %x low[0] high[29] {
  ^bb0(%i: index):
    tensor.yield %fill : f32
  } : tensor<3xf32> to tensor<32xf32>
  %r:2 = linalg.generic {indexing_maps = [#each, #all, #all], iterator_types = ["reduction"]}
      ins(%p : tensor<32xf32>) outs(%top, %at : tensor<f32>, tensor<index>) {
  ^bb0(%element: f32, %best: f32, %where: index):
    %s = linalg.index 0 : index
    %larger = arith.maximumf %element, %best : f32
    %wins = arith.cmpf ogt, %element, %best : f32
    %place = arith.select %wins, %s, %where : index
    linalg.yield %larger, %place : f32, index
  } -> (tensor<f32>, tensor<index>)
  return %r#1 : tensor<index>
}

func.func @weighted_by_position(%x: tensor<3xindex>, %fill: index, %init: tensor<index>) -> tensor<index> {
  // expected-remark @below {{the padding, whose elements may differ within a row}}
  %p = tensor.pad %x low[0] high[29] {
  ^bb0(%i: index):
    tensor.yield %fill : index
  } : tensor<3xindex> to tensor<32xindex>
  %r = linalg.generic {indexing_maps = [#each, #all], iterator_types = ["reduction"]}
      ins(%p : tensor<32xindex>) outs(%init : tensor<index>) {
  ^bb0(%element: index, %total: index):
    %s = linalg.index 0 : index
    %term = arith.muli %element, %s : index
    %next = arith.addi %total, %term : index
    linalg.yield %next : index
  } -> tensor<index>
  return %r : tensor<index>
}

// 0.0 times an infinite weight is NaN.
func.func @weights_without_padding(%x: tensor<3xf32>, %w: tensor<32xf32>, %init: tensor<f32>) -> tensor<f32> {
  %zero = arith.constant 0.0 : f32
  // expected-remark @below {{the padding, whose elements may differ within a row}}
  %p = tensor.pad %x low[0] high[29] {
  ^bb0(%i: index):
    tensor.yield %zero : f32
  } : tensor<3xf32> to tensor<32xf32>
  %r = linalg.dot ins(%p, %w : tensor<32xf32>, tensor<32xf32>) outs(%init : tensor<f32>) -> tensor<f32>
  return %r : tensor<f32>
}

func.func @fill_depends_on_the_position(%x: tensor<3xindex>, %init: tensor<index>) -> tensor<index> {
  // expected-remark @below {{the padding, whose elements may differ within a row}}
  %p = tensor.pad %x low[0] high[29] {
  ^bb0(%i: index):
    tensor.yield %i : index
  } : tensor<3xindex> to tensor<32xindex>
  %r = linalg.reduce { arith.addi } ins(%p : tensor<32xindex>) outs(%init : tensor<index>) dimensions = [0]
  return %r : tensor<index>
}

// Without steps, the nest gives its init.
func.func @nest_may_write_nothing(%x: tensor<?x3xi8>, %fill: i8, %kept: tensor<32xi8>, %init: tensor<i8>) -> tensor<i8> {
  // expected-remark @below {{the padding, whose elements may differ within a row}}
  %p = tensor.pad %x low[0, 0] high[0, 29] {
  ^bb0(%i: index, %j: index):
    tensor.yield %fill : i8
  } : tensor<?x3xi8> to tensor<?x32xi8>
  %last = linalg.reduce ins(%p : tensor<?x32xi8>) outs(%kept : tensor<32xi8>) dimensions = [0]
    (%element: i8, %unused: i8) {
      linalg.yield %element : i8
    }
  %r = linalg.reduce { arith.addi } ins(%last : tensor<32xi8>) outs(%init : tensor<i8>) dimensions = [0]
  return %r : tensor<i8>
}

func.func @window(%x: tensor<3xf32>, %fill: f32, %w: tensor<2xf32>, %init: tensor<31xf32>) -> tensor<31xf32> {
  // expected-remark @below {{'linalg.conv_1d' needs the padded shape}}
  %p = tensor.pad %x low[0] high[29] {
  ^bb0(%i: index):
    tensor.yield %fill : f32
  } : tensor<3xf32> to tensor<32xf32>
  %r = linalg.conv_1d ins(%p, %w : tensor<32xf32>, tensor<2xf32>) outs(%init : tensor<31xf32>) -> tensor<31xf32>
  return %r : tensor<31xf32>
}

func.func @read_anywhere(%x: tensor<3xf32>, %fill: f32, %at: index) -> f32 {
  // expected-remark @below {{'tensor.extract' needs the padded shape}}
  %p = tensor.pad %x low[0] high[29] {
  ^bb0(%i: index):
    tensor.yield %fill : f32
  } : tensor<3xf32> to tensor<32xf32>
  %r = tensor.extract %p[%at] : tensor<32xf32>
  return %r : f32
}

func.func @carried_by_a_loop(%x: tensor<3xf32>, %fill: f32, %n: index, %init: tensor<f32>) -> tensor<f32> {
  // expected-remark @below {{'scf.for' needs the padded shape}}
  %p = tensor.pad %x low[0] high[29] {
  ^bb0(%i: index):
    tensor.yield %fill : f32
  } : tensor<3xf32> to tensor<32xf32>
  %grown = scf.for %i = %n to %n step %n iter_args(%tile = %p) -> tensor<32xf32> {
    %next = math.exp %tile : tensor<32xf32>
    scf.yield %next : tensor<32xf32>
  }
  %r = linalg.reduce { arith.addf } ins(%grown : tensor<32xf32>) outs(%init : tensor<f32>) dimensions = [0]
  return %r : tensor<f32>
}

func.func @unknown_encoding(%x: tensor<3xf32>, %fill: f32, %init: tensor<f32>) -> tensor<f32> {
  // expected-remark @below {{an encoding that irtool cannot adapt}}
  %p = tensor.pad %x low[0] high[29] {
  ^bb0(%i: index):
    tensor.yield %fill : f32
  } : tensor<3xf32> to tensor<32xf32, "tiled">
  %r = linalg.reduce { arith.addf } ins(%p : tensor<32xf32, "tiled">) outs(%init : tensor<f32>) dimensions = [0]
  return %r : tensor<f32>
}
