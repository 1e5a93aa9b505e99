"""Inputs on which a plausible rewrite gives a wrong program."""

from itertools import product

import pytest
from support.command import run_irtool
from support.equivalence import checked_passes
from support.llvm import run_with_llvm

CHOICES = {
    "if": """%r = scf.if %c -> T { scf.yield %a : T } else { scf.yield %b : T }""",
    "branch": "cf.cond_br %c, ^join(%a : T), ^join(%b : T)\n^join(%r: T):",
    "select": "%r = arith.select %c, %a, %b : T",
}


def size_of_choice(choice, dialect):
    return f"""func.func @f(%c: i1, %a: T, %b: T) -> index {{
          {CHOICES[choice]}
          %c0 = arith.constant 0 : index
          %size = {dialect}.dim %r, %c0 : T
          return %size : index
        }}""".replace("T", f"{dialect}<?xf32>")


@pytest.mark.parametrize("dialect", ["tensor", "memref"])
@pytest.mark.parametrize("choice", CHOICES)
def test_a_choice_has_the_size_of_what_is_chosen(choice, dialect):
    module = checked_passes(size_of_choice(choice, dialect), "builtin.module(canonicalize)")
    has_select = any(op.name == "arith.select" for op in module.walk())
    assert has_select == (choice == "select" or dialect == "memref")


@pytest.mark.parametrize("name", ["cse", "loop-invariant-code-motion"])
def test_writable_buffers_of_one_tensor_stay_apart(name):
    text = """func.func @f(%t: tensor<f32>, %x: f32) -> f32 {
          %r = affine.for %i = 0 to 2 iter_args(%last = %x) -> f32 {
            %a = bufferization.to_buffer %t : tensor<f32> to memref<f32>
            %b = bufferization.to_buffer %t : tensor<f32> to memref<f32>
            %old = memref.load %b[] : memref<f32>
            memref.store %x, %a[] : memref<f32>
            %new = memref.load %b[] : memref<f32>
            memref.store %x, %b[] : memref<f32>
            %sum = arith.addf %old, %new : f32
            affine.yield %sum : f32
          }
          return %r : f32
        }"""
    module = checked_passes(text, f"builtin.module({name})")
    buffers = [op for op in module.walk() if op.name == "bufferization.to_buffer"]
    assert [op.parent_op.name for op in buffers] == ["affine.for"] * 2


SCRATCH = """%m = memref.alloca() : memref<1024xT>
    %at = arith.constant 5 : index
    memref.store %x, %m[%at] : memref<1024xT>
    %y = memref.load %m[%at] : memref<1024xT>"""
BODIES = {
    "plain": SCRATCH,
    "loop": f"""%y0 = affine.for %i = 0 to 2 iter_args(%z = %x) -> T {{
        {SCRATCH.replace("%y", "%w")}
        affine.yield %w : T }}
      %y = arith.ori %y0, %x : T""",
}


@pytest.mark.parametrize(
    ("body", "type", "calls"), [("plain", "i64", 0), ("plain", "index", 1), ("loop", "i64", 1)]
)
def test_inlining_into_a_loop_does_not_exhaust_the_stack(body, type, calls):
    text = f"""func.func private @scratch(%x: T) -> T {{ {BODIES[body]}
          return %y : T
        }}
        func.func @main() -> T {{
          %one = arith.constant 1 : T
          %r = affine.for %i = 0 to 100000 iter_args(%count = %one) -> T {{
            %same = func.call @scratch(%count) : (T) -> T
            %next = arith.addi %same, %one : T
            affine.yield %next : T
          }}
          return %r : T
        }}""".replace("T", type)
    inlined = run_irtool(text, "--inline").stdout
    assert inlined.count("call @scratch") == calls
    assert run_with_llvm(inlined) == [100001]


@pytest.mark.parametrize("last_init", ["%x", "%y"])
def test_carried_values_that_take_each_other(last_init):
    """Each way to hand three values round, with a fourth that varies."""
    types, carried = "i8, i8, i8", f"%a = %x, %b = %x, %c = {last_init}"
    text = "".join(
        f"""func.func @f{n}(%x: i8, %y: i8) -> ({types}) {{
          %r:3 = affine.for %i = 0 to 3 iter_args({carried}) -> ({types}) {{
            %sum = arith.addi %c, %y : i8
            affine.yield {", ".join(yielded)} : {types}
          }}
          return %r#0, %r#1, %r#2 : {types}
        }}
        """
        for n, yielded in enumerate(product(["%a", "%b", "%c", "%sum"], repeat=3))
    )
    module = checked_passes(text, "builtin.module(canonicalize)", trials=3)
    loops = sum(op.name == "affine.for" for op in module.walk())
    assert last_init == "%y" or loops == 4**3 - 3**3
