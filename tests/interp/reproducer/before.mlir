memref.global @total : memref<i32> = dense<0>
func.func private @next() -> i32
func.func @f(%m: memref<?xbf16, strided<[?], offset: ?>>, %wide: i128, %at: index) -> (i32, i128) {
  %c0 = arith.constant 0 : index
  %x = memref.load %m[%at] : memref<?xbf16, strided<[?], offset: ?>>
  memref.store %x, %m[%c0] : memref<?xbf16, strided<[?], offset: ?>>
  %base, %offset, %size, %stride = memref.extract_strided_metadata %m
    : memref<?xbf16, strided<[?], offset: ?>> -> memref<bf16>, index, index, index
  %step = arith.index_cast %stride : index to i32
  %g = memref.get_global @total : memref<i32>
  %total = memref.load %g[] : memref<i32>
  %next = call @next() : () -> i32
  %scaled = arith.muli %next, %step : i32
  %sum = arith.addi %scaled, %total : i32
  return %sum, %wide : i32, i128
}
