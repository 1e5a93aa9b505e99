func.func @f(%x: i32) -> i32 {
  %c2 = arith.constant 2 : i32
  %c3 = arith.constant 3 : i32
  %sum = arith.addi %x, %c2 : i32
  %total = arith.addi %sum, %c3 : i32
  return %total : i32
}
