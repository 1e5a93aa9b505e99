"""Affine maps that multiply dimensions, against Python's arithmetic."""

import itertools
import random

import pytest

import irtool

POINTS = list(itertools.product(range(-2, 3), range(3)))


def expression(rng, depth):
    if depth == 0:
        return rng.choice(["d0", "d1", "d0", "d1", "s0", "2", "(-3)"])
    operator = rng.choice(["*", "*", "*", "+", "-", "mod", "floordiv"])
    right = rng.choice("234") if operator.isalpha() else expression(rng, rng.randrange(depth))
    return f"({expression(rng, depth - 1)} {operator} {right})"


def value_of(text, d0, d1, s0):
    python = text.replace("mod", "%").replace("floordiv", "//")
    return eval(python, {"d0": d0, "d1": d1, "s0": s0})


@pytest.mark.parametrize("seed", range(30))
def test_products_run_and_fold_rightly(seed):
    rng = random.Random(seed)
    first, second = expression(rng, 3), expression(rng, 2)
    extreme = rng.choice([min, max])
    module = irtool.parse(f"""
    func.func @main(%out: memref<5x3xindex>, %n: index) {{
      affine.for %i = -2 to 3 {{
        affine.for %j = 0 to 3 {{
          %a = affine.apply affine_map<(d0, d1)[s0] -> ({first})>(%i, %j)[%n]
          %b = affine.{extreme.__name__} affine_map<(d0, d1)[s0] -> ({second}, d0 * d1)>(%a, %i)[%n]
          affine.store %b, %out[%i + 2, %j] : memref<5x3xindex>
        }}
      }}
      return
    }}""")
    firsts = [(value_of(first, i, j, 5), i) for i, j in POINTS]
    wanted = [extreme(value_of(second, a, i, 5), a * i) for a, i in firsts]
    assert run(module) == wanted
    irtool.run_passes(module, "canonicalize, cse, loop-invariant-code-motion")
    assert run(irtool.to_text(module)) == wanted


def run(module):
    import numpy

    out = numpy.zeros((5, 3), numpy.int64)
    irtool.evaluate(module, out, 5)
    return out.ravel().tolist()


def test_a_layout_with_a_product_has_no_strides():
    layout = irtool.parse_attribute("affine_map<(d0, d1) -> (d0 * d1)>")
    assert layout.as_strided_layout() is None


@pytest.mark.parametrize(
    "comment",
    ["// see quidditch_snitch.md", "// Affine dimensions are multiplied here, as for x.*"],
)
def test_no_comment_changes_a_parse(comment):
    text = """func.func @f(%i: index) -> index {
      %r = affine.apply affine_map<(a, b) -> (a * b)>(%i, %i)
      return %r : index
    }"""
    assert irtool.to_text(irtool.parse(f"{comment}\n{text}")) == irtool.to_text(irtool.parse(text))
