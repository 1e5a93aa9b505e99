"""Faults that need one input in billions are found, and the right rewrite beside each is proved."""

import pytest

import irtool
from irtool.driver.comparing import compare
from irtool.interp.options import CheckOptions

M, D, T, V = "memref<8xi32>", "memref<?xi32>", "tensor<?xi32>", "vector<4xi32>"
COUNTS = "\n".join(f"%c{n} = arith.constant {n} : index" for n in (0, 1, 2, 7, 16, 1000))
EACH = 'indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]'  # noqa: E501


def hashed(x, type="i32", constant="{}"):
    """%hit holds for one value of `x`, which is no constant of the program. HOLE sets %y."""
    return f"""%factor = arith.constant {constant.format(1103515245)} : {type}
        %wanted = arith.constant {constant.format(987654321)} : {type}
        %hash = arith.muli {x}, %factor : {type}
        %hit = arith.cmpi eq, %hash, %wanted : {type}
        %twice = arith.addi {x}, {x} : {type}
        %y = HOLE {type}"""


def rare(text, x, condition=""):
    """The original, a right rewrite and a wrong one, for a text with `hashed` in it."""
    arms = ["%twice, %twice", f"{x}, %twice"]
    return text, f"arith.addi {x}, {x} :", *[f"arith.select %hit, {a} : {condition}" for a in arms]


# Each has a function, and what stands for HOLE in the original, in a right and in a wrong rewrite.
PAIRS = {
    "new poison": (
        """func.func @f(%x: i32) -> i32 {
          %k = arith.constant 1103515245 : i32
          %zero = arith.constant 0 : i32
          %g = arith.xori %x, %k : i32
          %ones = arith.constant -1 : i32
          %r = HOLE : i32
          return %r : i32 }""",
        "arith.subi %zero, %g",
        "arith.muli %g, %ones",
        "arith.subi %zero, %g overflow<nsw>",
    ),
    "a division that leaves its guard": (
        """func.func @f(%x: i32, %y: i32) -> i32 {
          %k = arith.constant 1103515245 : i32
          %zero = arith.constant 0 : i32
          %h = arith.muli %y, %k : i32
          %d = arith.addi %h, %k : i32
          %e = arith.xori %d, %y : i32
          %c = arith.cmpi ne, %e, %zero : i32
          %safe = arith.select %c, %e, %k : i32
          HOLE
          return %r : i32 }""",
        """%r = scf.if %c -> i32 { %q = arith.divui %x, %e : i32
          scf.yield %q : i32 } else { scf.yield %x : i32 }""",
        "%q = arith.divui %x, %safe : i32\n%r = arith.select %c, %q, %x : i32",
        "%q = arith.divui %x, %d : i32\n%p = arith.divui %x, %safe : i32\n"
        "%r = arith.select %c, %p, %x : i32",
    ),
    "a float that is rounded twice": (
        """func.func @f(%x: f64) -> f16 {
          HOLE
          return %r : f16 }""",
        "%r = arith.truncf %x : f64 to f16",
        "%r = arith.truncf %x to_nearest_even : f64 to f16",
        "%s = arith.truncf %x : f64 to f32\n%r = arith.truncf %s : f32 to f16",
    ),
    "one float": (
        """func.func @f(%x: f32) -> i1 {
          %k = arith.constant 3.0 : f32
          %t = arith.constant 370370.25 : f32
          %p = arith.mulf %x, %k : f32
          %r = arith.cmpf HOLE : f32
          return %r : i1 }""",
        "olt, %p, %t",
        "ogt, %t, %p",
        "ole, %p, %t",
    ),
    "a pad of one size": (
        f"""func.func @f(%t: {T}, %v: i32) -> {T} {{ {COUNTS}
          %n = tensor.dim %t, %c0 : {T}
          %m = arith.muli %n, %c7 : index
          %w = arith.constant 86415 : index
          %hit = arith.cmpi eq, %m, %w : index
          %low = HOLE : index
          %r = tensor.pad %t low[%low] high[1] {{ ^bb0(%i: index): tensor.yield %v : i32 }}
            : {T} to {T}
          return %r : {T} }}""",
        "arith.constant 2",
        "arith.addi %c1, %c1",
        "arith.select %hit, %c1, %c2",
    ),
    "a slice of a concat": (
        f"""func.func @f(%a: {T}, %b: {T}) -> {T} {{ {COUNTS}
          %n = tensor.dim %a, %c0 : {T}
          %m = tensor.dim %b, %c0 : {T}
          %p = arith.muli %n, %c7 : index
          %w = arith.constant 86415 : index
          %hit = arith.cmpi eq, %p, %w : index
          %both = tensor.concat dim(0) %a, %b : ({T}, {T}) -> {T}
          %at = arith.select %hit, %c1, %n : index
          %r = tensor.extract_slice HOLE [%m] [1] : {T} to {T}
          return %r : {T} }}""",
        "%both[%n]",
        "%b[0]",
        "%both[%at]",
    ),
    "an element of a reshape": rare(
        f"""func.func @f(%t: tensor<?x4xi32>, %i: index) -> i32 {{
          %flat = tensor.collapse_shape %t [[0, 1]] : tensor<?x4xi32> into {T}
          %x = tensor.extract %flat[%i] : {T}
          {hashed("%x")}
          return %y : i32 }}""",
        "%x",
    ),
    "an element of a large structured op": rare(
        f"""func.func @f(%t: tensor<4096xi32>) -> tensor<4096xi32> {{
          %r = linalg.generic {{{EACH}}} ins(%t : tensor<4096xi32>) outs(%t : tensor<4096xi32>) {{
          ^bb0(%x: i32, %old: i32):
            {hashed("%x")}
            linalg.yield %y : i32 }} -> tensor<4096xi32>
          return %r : tensor<4096xi32> }}""",
        "%x",
    ),
    **{
        f"a term of a reduction of {size}": rare(
            f"""func.func @f(%t: tensor<{size}xi32>, %s: tensor<i32>) -> tensor<i32> {{
              %r = linalg.reduce ins(%t : tensor<{size}xi32>) outs(%s : tensor<i32>)
                dimensions = [0] (%x: i32, %sum: i32) {{
                {hashed("%x")}
                %z = arith.addi %y, %sum : i32
                linalg.yield %z : i32 }}
              return %r : tensor<i32> }}""",
            "%x",
        )
        for size in ("?", 1000)
    },
    "a branch and a call": rare(
        f"""func.func private @g(%x: i32) -> i32 {{
          {hashed("%x")}
          return %y : i32 }}
        func.func @f(%x: i32, %c: i1) -> i32 {{
          cf.cond_br %c, ^a, ^b(%x : i32)
        ^a:
          %y = call @g(%x) : (i32) -> i32
          cf.br ^b(%y : i32)
        ^b(%r: i32):
          return %r : i32 }}""",
        "%x",
    ),
    "what a function without a body is given": rare(
        f"""func.func private @g(i32) -> i32
        func.func @f(%x: i32) -> i32 {{
          {hashed("%x")}
          %r = call @g(%y) : (i32) -> i32
          return %r : i32 }}""",
        "%x",
    ),
    "what is printed": rare(
        f"""func.func @f(%x: i32) {{
          {hashed("%x")}
          vector.print %y : i32
          return }}""",
        "%x",
    ),
    **{
        f"arguments that overlap, {name}": (
            f"""func.func @f(%a: {type}, %b: {type}, %k: i32) -> i32 {{ {COUNTS}
              {hashed("%k").replace("HOLE", "arith.constant 0 :")}
              %early = memref.load %a[{here}] : {type}
              scf.if %hit {{ {write} }}
              %late = memref.load %a[{here}] : {type}
              %r = arith.addi HOLE : i32
              return %r : i32 }}""",
            "%late, %k",
            "%k, %late",
            "%early, %k",
        )
        for name, type, here, write in [
            ("at one address", M, "%c0", f"memref.store %k, %b[%c0] : {M}"),
            ("apart", M, "%c1", f"memref.store %k, %b[%c7] : {M}"),
            ("in a fill", M, "%c2", f"linalg.fill ins(%k : i32) outs(%b : {M})"),
            (
                "of any size",
                "memref<?x?xi32>",
                "%c2, %c1",
                "memref.store %k, %b[%c1, %c0] : memref<?x?xi32>",
            ),
        ]
    },
    **{
        f"a loop to {end} over memory": rare(
            f"""func.func @f(%m: {type}, %n: index) {{ {COUNTS}
              scf.for %i = %c0 to {end} step %c1 {{
                %x = memref.load %m[%i] : {type}
                {hashed("%x")}
                memref.store %y, %m[%i] : {type} }}
              return }}""",
            "%x",
        )
        for end, type in [("%c16", D), ("%c1000", "memref<1000xi32>"), ("%n", D)]
    },
    "a late trip of a loop": (
        f"""func.func @f(%n: index, %k: index) -> index {{ {COUNTS}
          %r = scf.for %i = %c0 to %n step %c1 iter_args(%s = %k) -> index {{
            %m = arith.muli %i, %c7 : index
            %w = arith.constant 86415 : index
            %hit = arith.cmpi eq, %m, %w : index
            %odd = arith.select %hit, %c0, %i : index
            %t = arith.addi HOLE : index
            scf.yield %t : index }}
          return %r : index }}""",
        "%s, %i",
        "%i, %s",
        "%s, %odd",
    ),
    "a loop without a counter": rare(
        f"""func.func @f(%k: i32) -> i32 {{ {COUNTS}
          %r:2 = scf.while (%i = %c0, %a = %k) : (index, i32) -> (index, i32) {{
            %c = arith.cmpi slt, %i, %c2 : index
            scf.condition(%c) %i, %a : index, i32 }} do {{
          ^bb0(%j: index, %x: i32):
            {hashed("%x")}
            %next = arith.addi %j, %c1 : index
            scf.yield %next, %y : index, i32 }}
          return %r#1 : i32 }}""",
        "%x",
    ),
    "StableHLO": (
        """func.func @f(%x: tensor<2x3xi32>) -> tensor<3x2xi32> {
          %k = stablehlo.constant dense<1103515245> : tensor<2x3xi32>
          %w = stablehlo.constant dense<987654321> : tensor<2x3xi32>
          %h = stablehlo.multiply %x, %k : tensor<2x3xi32>
          %c = stablehlo.compare HOLE : (tensor<2x3xi32>, tensor<2x3xi32>) -> tensor<2x3xi1>
          %s = stablehlo.select %c, %x, %h : tensor<2x3xi1>, tensor<2x3xi32>
          %r = stablehlo.transpose %s, dims = [1, 0] : (tensor<2x3xi32>) -> tensor<3x2xi32>
          return %r : tensor<3x2xi32> }""",
        "LT, %h, %w",
        "GT, %w, %h",
        "LE, %h, %w",
    ),
    "a broadcast of a size that only a type shows to be 1": (
        f"""func.func @f(%n: index, %k: i32) -> tensor<32xi32> {{
          {hashed("%k").replace("HOLE", "arith.constant 0 :")}
          %counted = tensor.generate %n {{ ^bb0(%i: index):
            %x = arith.index_cast %i : index to i32
            tensor.yield %x : i32 }} : {T}
          %zero = arith.constant dense<0> : tensor<1xi32>
          %sum = stablehlo.add %counted, %zero : ({T}, tensor<1xi32>) -> tensor<1xi32>
          %lanes = tt.make_range {{start = 0 : i32, end = 32 : i32}} : tensor<32xi32>
          %spread = HOLE tensor<32xi32>
          %r = arith.select %hit, %spread, %lanes : tensor<32xi32>
          return %r : tensor<32xi32> }}""",
        "tt.broadcast %sum : tensor<1xi32> ->",
        "arith.constant dense<0> :",
        "tt.make_range {start = 0 : i32, end = 32 : i32} :",
    ),
    "a reduction of a vector": rare(
        f"""func.func @f(%v: {V}) -> i32 {{
          %x = vector.shuffle %v, %v [3, 2, 1, 4] : {V}, {V}
          {hashed("%x", V, "dense<{}>")}
          %r = vector.reduction <add>, %y : {V} into i32
          return %r : i32 }}""",
        "%x",
        "vector<4xi1>,",
    ),
    "a vector in memory": rare(
        f"""func.func @f(%m: {M}, %i: index, %p: i32) {{
          %x = vector.transfer_read %m[%i], %p : {M}, {V}
          {hashed("%x", V, "dense<{}>")}
          vector.transfer_write %y, %m[%i] : {V}, {M}
          return }}""",
        "%x",
        "vector<4xi1>,",
    ),
    **{
        f"a kernel's {name}": rare(
            f"""tt.func @f(%p: !tt.ptr<i32>, %k: i32) {{
              %lanes = tt.make_range {{start = 0 : i32, end = 4 : i32}} : tensor<4xi32>
              %base = tt.splat %p : !tt.ptr<i32> -> tensor<4x!tt.ptr<i32>>
              %at = tt.addptr %base, %lanes : tensor<4x!tt.ptr<i32>>, tensor<4xi32>
              %x = {source}
              {hashed("%x", "tensor<4xi32>", "dense<{}>")}
              tt.store %at, %y : tensor<4x!tt.ptr<i32>>
              tt.return }}""",
            "%x",
            "tensor<4xi1>,",
        )
        for name, source in [
            ("argument", "tt.splat %k : i32 -> tensor<4xi32>"),
            ("memory", "tt.load %at : tensor<4x!tt.ptr<i32>>"),
        ]
    },
}


def versions(name):
    text, *fillings = PAIRS[name]
    return [text.replace("HOLE", each) for each in fillings]


@pytest.mark.parametrize("name", PAIRS)
def test_the_right_rewrite_is_proved(name):
    original, right, _ = versions(name)
    (finding,) = irtool.compare(original, right, entry="f", trials=0).findings
    assert finding.is_proved, str(finding)


@pytest.mark.parametrize("name", PAIRS)
def test_the_fault_is_found_and_replays(name):
    original, _, wrong = versions(name)
    (finding,) = irtool.compare(original, wrong, entry="f", trials=0).findings
    assert finding.verdict == "different", str(finding)
    assert compare(original, wrong, CheckOptions(inputs=finding.inputs), "f").different


@pytest.mark.parametrize("name", ["at one address", "apart"])
def test_an_overlap_keeps_the_promises_of_other_arguments(name):
    """The one value of %k that shows the fault is odd."""
    promise = "%k: i32 {tt.divisibility = 16 : i32}"
    texts = versions(f"arguments that overlap, {name}")
    original, _, wrong = (text.replace("%k: i32", promise) for text in texts)
    assert not irtool.compare(original, wrong, trials=0).different


@pytest.mark.parametrize(("count", "verdict"), [(4, "equal"), (1, "different")])
def test_the_input_of_the_solver_runs_on_the_given_grid(count, verdict):
    text = """tt.func @f(%p: !tt.ptr<i32>) {{
      %n = {} : i32
      %i = tt.get_program_id x : i32
      %at = tt.addptr %p, %i : !tt.ptr<i32>, i32
      tt.store %at, %n : !tt.ptr<i32>
      tt.return }}"""
    texts = text.format("tt.get_num_programs x"), text.format(f"arith.constant {count}")
    options = CheckOptions(grid=(4, 1, 1), trials=4, proof_budget=2_000_000)
    (finding,) = compare(*texts, options, "f").findings
    assert finding.verdict == verdict
