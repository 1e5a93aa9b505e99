// RUN: irtool --symbol-dce %s | FileCheck %s
// RUN: irtool --symbol-dce %s | FileCheck %s --check-prefix=GONE
// GONE-NOT: @dead
// RUN: not irtool -p 'builtin.module(func.func(symbol-dce))' %s 2>&1 | FileCheck %s --check-prefix=NESTED
// NESTED: error: 'func.func' op is not a symbol table

#target = #other.target<@in_alias>

// CHECK: func.func private @called
func.func private @called() -> memref<i32> {
  %m = memref.get_global @used : memref<i32>
  return %m : memref<i32>
}
// CHECK: memref.global "private" @used
memref.global "private" @used : memref<i32>
memref.global "private" @dead_global : memref<i32>
func.func private @dead_declaration()
func.func private @dead_cycle() {
  call @dead_cycle() : () -> ()
  call @dead_declaration() : () -> ()
  return
}

// CHECK: func.func private @in_text
// CHECK: func.func private @"in quotes"
// CHECK: func.func private @in_alias
// CHECK: func.func private @in_attribute
// CHECK: func.func private @in_type
func.func private @in_text()
func.func private @"in quotes"()
func.func private @in_alias()
func.func private @in_attribute()
func.func private @in_type()

// CHECK: module @inner
// CHECK-NEXT: func.func nested @reached
// CHECK-NEXT: }
module @inner attributes {sym_visibility = "private"} {
  func.func nested @reached()
  func.func nested @dead_nested()
  func.func private @called()
}
module @dead_module attributes {sym_visibility = "private"} {
}

// CHECK: other.symbol private @unknown
other.symbol private @unknown

// CHECK: func.func @main
func.func @main(%x: !other.handle<@in_type>) attributes {other.hook = #other.hook<[@in_attribute]>} {
  %m = call @called() : () -> memref<i32>
  other.launch @in_text(@"in quotes") on #target
  "other.call"() {callee = @inner::@reached} : () -> ()
  return
}
