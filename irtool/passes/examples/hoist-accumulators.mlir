func.func @f(%m: memref<4xf32>, %v: vector<4xf32>, %pad: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %c8 step %c1 {
    %0 = vector.transfer_read %m[%c0], %pad {in_bounds = [true]} : memref<4xf32>, vector<4xf32>
    %1 = arith.addf %0, %v : vector<4xf32>
    vector.transfer_write %1, %m[%c0] {in_bounds = [true]} : vector<4xf32>, memref<4xf32>
  }
  return
}
