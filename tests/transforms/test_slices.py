"""Boxes against the sets of positions that they pick, and the pads that they crop."""

import random
from itertools import product

import pytest
from support.equivalence import checked_passes

from irtool.ir.core import Value
from irtool.ir.types import INDEX
from irtool.transforms.slices import Box


def random_box(rng, rank):
    return Box(*([rng.randint(*ends) for _ in range(rank)] for ends in ((0, 4), (1, 3), (1, 3))))


def points(box):
    return list(product(*([at + n * by for n in range(size)] for at, size, by in box.axes)))


def test_containment_is_exact_and_disjointness_is_sound():
    rng, answers = random.Random(0), set()
    for _ in range(2000):
        rank = rng.randint(1, 2)
        a, b = random_box(rng, rank), random_box(rng, rank)
        assert a.contains(b) == set(points(b)).issubset(points(a)), (a, b)
        assert not a.is_disjoint(b) or set(points(a)).isdisjoint(points(b)), (a, b)
        answers.add((a.contains(b), a.is_disjoint(b)))
    assert answers == {(True, False), (False, True), (False, False)}


def test_a_run_time_offset_proves_only_that_a_box_contains_itself():
    box, other = (Box.at([Value(INDEX)], [2]) for _ in range(2))
    assert box.contains(box)
    assert not box.contains(other)
    assert not box.is_disjoint(other)


def test_a_composed_box_picks_what_one_after_the_other_does():
    rng = random.Random(0)
    for _ in range(200):
        outer, part = random_box(rng, 2), random_box(rng, 2)
        expected = [
            tuple(at + n * by for (at, _, by), n in zip(outer.axes, point, strict=True))
            for point in points(part)
        ]
        assert points(outer.compose(part)) == expected


def test_composition_skips_dropped_dimensions():
    composed = Box.at([5, 1, 2], [1, 4, 4], [0]).compose(Box.at([1, 1], [2, 1], [1]))
    assert points(composed) == [(5, 2, 3), (5, 3, 3)]
    assert composed.shape == (2,)


def test_composition_without_a_builder_makes_no_arithmetic():
    box = Box.at([Value(INDEX)], [4])
    assert box.compose(Box.whole([2])).offsets == box.offsets
    assert box.compose(Box.at([1], [2])) is None


PAD = """
func.func @f(%t: tensor<{source}xi8>, %a: i3, %b: i3, %fill: i8) -> tensor<{result}xi8> {{
  %x = arith.index_cast %a : i3 to index
  %y = arith.index_cast %b : i3 to index
  %big = arith.constant -9223372036854775808 : index
  %most = arith.constant 9223372036854775807 : index
  %p = tensor.pad %t low[{low}] high[{high}] {{
  ^bb0(%i: index):
    tensor.yield %fill : i8
  }} : tensor<{source}xi8> to tensor<{result}xi8>
  return %p : tensor<{result}xi8>
}}
"""


@pytest.mark.parametrize(
    ("source", "low", "high", "result"),
    [
        ("4", "%x", "%y", "?"),
        ("?", "%x", "%y", "?"),
        ("?", "-2", "3", "?"),
        ("?", "2", "%y", "?"),
        ("4", "%x", "-1", "3"),
        ("4", "-6", "5", "3"),
        ("4", "5", "-6", "3"),
        ("4", "%big", "%most", "?"),
    ],
)
def test_a_buffer_gets_what_a_pad_does_not_crop(source, low, high, result):
    text = PAD.format(source=source, low=low, high=high, result=result)
    checked_passes(text, "builtin.module(one-shot-bufferize)")
