"""Reading attributes as Python values, and making them from those."""

import numpy as np
import pytest

import irtool
from irtool import AffineDim, AffineMap, parse_attribute, parse_type, to_attribute, to_python

SWAP = AffineMap(2, 0, [AffineDim(1), AffineDim(0)])


@pytest.mark.parametrize(
    ("text", "value", "type"),
    [
        ("3", 3, None),
        ("-3 : i8", -3, "i8"),
        ("200 : ui8", 200, "ui8"),
        ("true", True, None),
        ("1.5 : f16", 1.5, "f16"),
        ('"a"', "a", None),
        ("f32", parse_type("f32"), None),
        ('[1, ["a", 2.0], []]', (1, ("a", 2.0), ()), None),
        ("{a = [1], b = {c = false}}", {"a": (1,), "b": {"c": False}}, None),
        ("array<i32: 1, -2>", (1, -2), "i32"),
        ("array<f32: 0.5, -2.0>", (0.5, -2.0), "f32"),
        ("array<i1: true, false>", (True, False), "i1"),
        (
            "dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi8>",
            ((1, 2, 3), (4, 5, 6)),
            "tensor<2x3xi8>",
        ),
        ("dense<0.5> : vector<2x1xbf16>", ((0.5,), (0.5,)), "vector<2x1xbf16>"),
        ("dense<7> : tensor<index>", 7, "tensor<index>"),
        ("dense<> : tensor<2x0xi8>", ((), ()), "tensor<2x0xi8>"),
        ("[affine_map<(i, j) -> (j, i)>]", (SWAP,), None),
    ],
)
def test_both_ways(text, value, type):
    attribute = parse_attribute(text)
    assert repr(to_python(attribute)) == repr(value)
    assert to_attribute(value, type and parse_type(type)) is attribute


def test_enums_and_attributes_without_a_python_form():
    assert to_python(parse_attribute("[#linalg.iterator_type<parallel>]")) == ("parallel",)
    assert to_python(parse_attribute("#arith.fastmath<nnan,nsz>")) == {"nnan", "nsz"}
    other = parse_attribute("#other.thing<1>")
    assert to_python(other) is other


def test_elements_come_from_numpy_or_one_number():
    type = parse_type("tensor<2x2xf32>")
    assert to_python(to_attribute(np.eye(2), type)) == ((1, 0), (0, 1))
    assert to_attribute(2, type) is parse_attribute(f"dense<2.0> : {type}")


@pytest.mark.parametrize(
    ("value", "type"),
    [
        (256, "i8"),
        (-1, "ui8"),
        (128, "si8"),
        (1.5, "i32"),
        (1 << 64, None),
        ([1, 2, 3], "tensor<2xi8>"),
        ([[1], [2]], "tensor<2xi8>"),
        ([1], "tensor<?xi8>"),
        ([1], "i4"),
        (["a"], "i64"),
        (None, None),
        ({1: 2}, None),
    ],
)
def test_what_does_not_fit_is_refused(value, type):
    with pytest.raises((TypeError, ValueError)):
        to_attribute(value, type and parse_type(type))


GENERIC = """
func.func @main(%x: tensor<4xf32>, %k: f32) -> tensor<4xf32> {
  %y = linalg.generic {
    indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]
  } ins(%x : tensor<4xf32>) outs(%x : tensor<4xf32>) {
  ^bb0(%a: f32, %b: f32):
    %c = arith.mulf %a, %k : f32
    linalg.yield %c : f32
  } -> tensor<4xf32>
  return %y : tensor<4xf32>
}
"""
SAME = AffineMap(1, 0, [AffineDim(0)])


def rebuilt(**changes):
    module = irtool.parse(GENERIC)
    op = next(op for op in module.walk() if isinstance(op, irtool.LoopNest))
    given = {"types": op.result_types, "regions": [irtool.clone(op.regions[0])], **op.attrs}
    build = irtool.Builder(op)
    new = build.create(op.name, *op.operands, **given | changes)
    irtool.verify(new)
    build.replace(op, new)
    irtool.verify(module)
    return irtool.to_text(module)


@pytest.mark.parametrize(
    "changes",
    [
        {"indexing_maps": [SAME, SAME]},
        {"indexing_maps": [to_attribute(SAME), SAME]},
        {"iterator_types": ["parallel"], "operandSegmentSizes": [1, 1]},
    ],
)
def test_create_takes_lists(changes):
    assert rebuilt(**changes) == irtool.to_text(irtool.parse(GENERIC))


def test_create_takes_lists_for_attributes_that_are_not_declared():
    assert 'note = {tiles = [8, "all"]}' in rebuilt(note={"tiles": [8, "all"]})


@pytest.mark.parametrize(
    "changes",
    [{"indexing_maps": ["d0", "d0"]}, {"iterator_types": ["serial"]}, {"doc": 1}, {"note": None}],
)
def test_create_refuses_a_value_of_the_wrong_kind(changes):
    with pytest.raises(TypeError, match=f"{next(iter(changes))} must be"):
        rebuilt(**changes)


def test_a_region_has_one_owner():
    owned = irtool.parse(GENERIC).regions
    with pytest.raises(ValueError, match=r"give it clone\(region\)"):
        rebuilt(regions=owned)


def test_a_clone_swaps_values_and_leaves_the_original():
    module = irtool.parse(GENERIC)
    op = next(op for op in module.walk() if op.name == "linalg.generic")
    build = irtool.Builder(op).after(op)
    x, k = op.parent.args
    values = {x: op.results[0], k: build.constant(3, k.type)}
    build.clone(op, values)
    build.set_operand(op.parent.terminator, 0, values[op.results[0]])
    assert irtool.evaluate(irtool.clone(module), [1, 2, 3, 4], 2)[0].tolist() == [6, 12, 18, 24]
