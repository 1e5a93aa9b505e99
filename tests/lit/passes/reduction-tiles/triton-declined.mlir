// RUN: irtool %s --shrink-reduction-tiles --remarks --verify-diagnostics=only-expected >%t
// RUN: irtool %s | diff - %t

tt.func public @unbounded(%in: !tt.ptr<f32>, %out: !tt.ptr<f32>, %n: i32) {
  %s = tt.make_range {start = 0 : i32, end = 32 : i32} : tensor<32xi32>
  %from_0 = tt.splat %in : !tt.ptr<f32> -> tensor<32x!tt.ptr<f32>>
  %from = tt.addptr %from_0, %s : tensor<32x!tt.ptr<f32>>, tensor<32xi32>
  %ones = arith.constant dense<1.0> : tensor<32xf32>
  %limit = tt.splat %n : i32 -> tensor<32xi32>
  %live = arith.cmpi slt, %s, %limit : tensor<32xi32>
  // expected-remark @below {{nothing bounds the run-time extent of its mask}}
  %x = tt.load %from, %live, %ones : tensor<32x!tt.ptr<f32>>
  %sum = "tt.reduce"(%x) <{axis = 0 : i32}> ({
  ^bb0(%a: f32, %b: f32):
    %c = arith.addf %a, %b : f32
    tt.reduce.return %c : f32
  }) : (tensor<32xf32>) -> f32
  tt.store %out, %sum : !tt.ptr<f32>
  tt.return
}

tt.func public @assumed_on_one_path(%in: !tt.ptr<f32>, %out: !tt.ptr<f32>, %n: i32, %sometimes: i1) {
  %c4 = arith.constant 4 : i32
  %is_small = arith.cmpi slt, %n, %c4 : i32
  scf.if %sometimes {
    llvm.intr.assume %is_small : i1
  }
  %s = tt.make_range {start = 0 : i32, end = 32 : i32} : tensor<32xi32>
  %from_0 = tt.splat %in : !tt.ptr<f32> -> tensor<32x!tt.ptr<f32>>
  %from = tt.addptr %from_0, %s : tensor<32x!tt.ptr<f32>>, tensor<32xi32>
  %ones = arith.constant dense<1.0> : tensor<32xf32>
  %limit = tt.splat %n : i32 -> tensor<32xi32>
  %live = arith.cmpi slt, %s, %limit : tensor<32xi32>
  // expected-remark @below {{nothing bounds the run-time extent of its mask}}
  %x = tt.load %from, %live, %ones : tensor<32x!tt.ptr<f32>>
  %sum = "tt.reduce"(%x) <{axis = 0 : i32}> ({
  ^bb0(%a: f32, %b: f32):
    %c = arith.addf %a, %b : f32
    tt.reduce.return %c : f32
  }) : (tensor<32xf32>) -> f32
  tt.store %out, %sum : !tt.ptr<f32>
  tt.return
}

// A negative n is huge without its sign.
tt.func public @signed_bound_of_an_unsigned_test(%in: !tt.ptr<f32>, %out: !tt.ptr<f32>, %any: i32) {
  %c4 = arith.constant 4 : i32
  %n = arith.minsi %any, %c4 : i32
  %s = tt.make_range {start = 0 : i32, end = 32 : i32} : tensor<32xi32>
  %from_0 = tt.splat %in : !tt.ptr<f32> -> tensor<32x!tt.ptr<f32>>
  %from = tt.addptr %from_0, %s : tensor<32x!tt.ptr<f32>>, tensor<32xi32>
  %ones = arith.constant dense<1.0> : tensor<32xf32>
  %limit = tt.splat %n : i32 -> tensor<32xi32>
  %live = arith.cmpi ult, %s, %limit : tensor<32xi32>
  // expected-remark @below {{nothing bounds the run-time extent of its mask}}
  %x = tt.load %from, %live, %ones : tensor<32x!tt.ptr<f32>>
  %sum = "tt.reduce"(%x) <{axis = 0 : i32}> ({
  ^bb0(%a: f32, %b: f32):
    %c = arith.addf %a, %b : f32
    tt.reduce.return %c : f32
  }) : (tensor<32xf32>) -> f32
  tt.store %out, %sum : !tt.ptr<f32>
  tt.return
}

tt.func public @mask_keeps_the_end(%in: !tt.ptr<f32>, %out: !tt.ptr<f32>) {
  %s = tt.make_range {start = 0 : i32, end = 32 : i32} : tensor<32xi32>
  %from_0 = tt.splat %in : !tt.ptr<f32> -> tensor<32x!tt.ptr<f32>>
  %from = tt.addptr %from_0, %s : tensor<32x!tt.ptr<f32>>, tensor<32xi32>
  %ones = arith.constant dense<1.0> : tensor<32xf32>
  %three = arith.constant dense<3> : tensor<32xi32>
  %live = arith.cmpi sge, %s, %three : tensor<32xi32>
  %x = tt.load %from, %live, %ones : tensor<32x!tt.ptr<f32>>
  %sum = "tt.reduce"(%x) <{axis = 0 : i32}> ({
  ^bb0(%a: f32, %b: f32):
    %c = arith.addf %a, %b : f32
    tt.reduce.return %c : f32
  }) : (tensor<32xf32>) -> f32
  tt.store %out, %sum : !tt.ptr<f32>
  tt.return
}

tt.func public @mask_also_keeps_odd_places(%in: !tt.ptr<f32>, %out: !tt.ptr<f32>) {
  %s = tt.make_range {start = 0 : i32, end = 32 : i32} : tensor<32xi32>
  %from_0 = tt.splat %in : !tt.ptr<f32> -> tensor<32x!tt.ptr<f32>>
  %from = tt.addptr %from_0, %s : tensor<32x!tt.ptr<f32>>, tensor<32xi32>
  %ones = arith.constant dense<1.0> : tensor<32xf32>
  %three = arith.constant dense<3> : tensor<32xi32>
  %live = arith.cmpi slt, %s, %three : tensor<32xi32>
  %odd = arith.trunci %s : tensor<32xi32> to tensor<32xi1>
  %either = arith.ori %odd, %live : tensor<32xi1>
  %x = tt.load %from, %either, %ones : tensor<32x!tt.ptr<f32>>
  %sum = "tt.reduce"(%x) <{axis = 0 : i32}> ({
  ^bb0(%a: f32, %b: f32):
    %c = arith.addf %a, %b : f32
    tt.reduce.return %c : f32
  }) : (tensor<32xf32>) -> f32
  tt.store %out, %sum : !tt.ptr<f32>
  tt.return
}

tt.func public @padding_is_stored(%in: !tt.ptr<f32>, %out: !tt.ptr<f32>) {
  %s = tt.make_range {start = 0 : i32, end = 32 : i32} : tensor<32xi32>
  %from_0 = tt.splat %in : !tt.ptr<f32> -> tensor<32x!tt.ptr<f32>>
  %from = tt.addptr %from_0, %s : tensor<32x!tt.ptr<f32>>, tensor<32xi32>
  %ones = arith.constant dense<1.0> : tensor<32xf32>
  %three = arith.constant dense<3> : tensor<32xi32>
  %live = arith.cmpi slt, %s, %three : tensor<32xi32>
  // expected-remark @below {{a store may write the padding}}
  %x = tt.load %from, %live, %ones : tensor<32x!tt.ptr<f32>>
  %to_0 = tt.splat %out : !tt.ptr<f32> -> tensor<32x!tt.ptr<f32>>
  %to = tt.addptr %to_0, %s : tensor<32x!tt.ptr<f32>>, tensor<32xi32>
  tt.store %to, %x : tensor<32x!tt.ptr<f32>>
  tt.return
}

tt.func public @only_padding_is_stored(%in: !tt.ptr<f32>, %out: !tt.ptr<f32>) {
  %s = tt.make_range {start = 0 : i32, end = 32 : i32} : tensor<32xi32>
  %from_0 = tt.splat %in : !tt.ptr<f32> -> tensor<32x!tt.ptr<f32>>
  %from = tt.addptr %from_0, %s : tensor<32x!tt.ptr<f32>>, tensor<32xi32>
  %ones = arith.constant dense<1.0> : tensor<32xf32>
  %three = arith.constant dense<3> : tensor<32xi32>
  %live = arith.cmpi slt, %s, %three : tensor<32xi32>
  // expected-remark @below {{a store may write the padding}}
  %x = tt.load %from, %live, %ones : tensor<32x!tt.ptr<f32>>
  %rest = arith.cmpi sge, %s, %three : tensor<32xi32>
  tt.store %from, %x, %rest : tensor<32x!tt.ptr<f32>>
  tt.return
}

tt.func public @other_varies(%in: !tt.ptr<f32>, %out: !tt.ptr<f32>) {
  %s = tt.make_range {start = 0 : i32, end = 32 : i32} : tensor<32xi32>
  %from_0 = tt.splat %in : !tt.ptr<f32> -> tensor<32x!tt.ptr<f32>>
  %from = tt.addptr %from_0, %s : tensor<32x!tt.ptr<f32>>, tensor<32xi32>
  %ones = arith.constant dense<1.0> : tensor<32xf32>
  %three = arith.constant dense<3> : tensor<32xi32>
  %live = arith.cmpi slt, %s, %three : tensor<32xi32>
  %places = arith.sitofp %s : tensor<32xi32> to tensor<32xf32>
  // expected-remark @below {{the padding, whose elements may differ within a row}}
  %x = tt.load %from, %live, %places : tensor<32x!tt.ptr<f32>>
  %sum = "tt.reduce"(%x) <{axis = 0 : i32}> ({
  ^bb0(%a: f32, %b: f32):
    %c = arith.addf %a, %b : f32
    tt.reduce.return %c : f32
  }) : (tensor<32xf32>) -> f32
  tt.store %out, %sum : !tt.ptr<f32>
  tt.return
}

tt.func public @volatile(%in: !tt.ptr<f32>, %out: !tt.ptr<f32>) {
  %s = tt.make_range {start = 0 : i32, end = 32 : i32} : tensor<32xi32>
  %from_0 = tt.splat %in : !tt.ptr<f32> -> tensor<32x!tt.ptr<f32>>
  %from = tt.addptr %from_0, %s : tensor<32x!tt.ptr<f32>>, tensor<32xi32>
  %ones = arith.constant dense<1.0> : tensor<32xf32>
  %three = arith.constant dense<3> : tensor<32xi32>
  %live = arith.cmpi slt, %s, %three : tensor<32xi32>
  // expected-remark @below {{a load is volatile}}
  %x = tt.load %from, %live, %ones {isVolatile = true} : tensor<32x!tt.ptr<f32>>
  %sum = "tt.reduce"(%x) <{axis = 0 : i32}> ({
  ^bb0(%a: f32, %b: f32):
    %c = arith.addf %a, %b : f32
    tt.reduce.return %c : f32
  }) : (tensor<32xf32>) -> f32
  tt.store %out, %sum : !tt.ptr<f32>
  tt.return
}

tt.func public @argmax(%in: !tt.ptr<f32>, %out: !tt.ptr<i32>) {
  %s = tt.make_range {start = 0 : i32, end = 32 : i32} : tensor<32xi32>
  %from_0 = tt.splat %in : !tt.ptr<f32> -> tensor<32x!tt.ptr<f32>>
  %from = tt.addptr %from_0, %s : tensor<32x!tt.ptr<f32>>, tensor<32xi32>
  %ones = arith.constant dense<1.0> : tensor<32xf32>
  %three = arith.constant dense<3> : tensor<32xi32>
  %live = arith.cmpi slt, %s, %three : tensor<32xi32>
  // expected-remark @below {{may depend on the order of its elements}}
  %x = tt.load %from, %live, %ones : tensor<32x!tt.ptr<f32>>
  %r:2 = "tt.reduce"(%x, %s) <{axis = 0 : i32}> ({
  ^bb0(%a: f32, %i: i32, %b: f32, %j: i32):
    %wins = arith.cmpf oge, %a, %b : f32
    %top = arith.select %wins, %a, %b : f32
    %at = arith.select %wins, %i, %j : i32
    tt.reduce.return %top, %at : f32, i32
  }) : (tensor<32xf32>, tensor<32xi32>) -> (f32, i32)
  tt.store %out, %r#1 : !tt.ptr<i32>
  tt.return
}

tt.func public @scan(%in: !tt.ptr<f32>, %out: !tt.ptr<f32>) {
  %s = tt.make_range {start = 0 : i32, end = 32 : i32} : tensor<32xi32>
  %from_0 = tt.splat %in : !tt.ptr<f32> -> tensor<32x!tt.ptr<f32>>
  %from = tt.addptr %from_0, %s : tensor<32x!tt.ptr<f32>>, tensor<32xi32>
  %ones = arith.constant dense<1.0> : tensor<32xf32>
  %three = arith.constant dense<3> : tensor<32xi32>
  %live = arith.cmpi slt, %s, %three : tensor<32xi32>
  // expected-remark @below {{'tt.scan' needs the padded shape}}
  %x = tt.load %from, %live, %ones : tensor<32x!tt.ptr<f32>>
  %sums = "tt.scan"(%x) <{axis = 0 : i32, reverse = true}> ({
  ^bb0(%a: f32, %b: f32):
    %c = arith.addf %a, %b : f32
    tt.scan.return %c : f32
  }) : (tensor<32xf32>) -> tensor<32xf32>
  tt.store %from, %sums, %live : tensor<32x!tt.ptr<f32>>
  tt.return
}
