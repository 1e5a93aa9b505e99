"""Thread maps, against hashes of those that composable_kernel's own headers give."""

import csv
import hashlib
import re
from collections import Counter
from itertools import product
from math import prod
from pathlib import Path

import pytest

from irtool import parse_attribute
from irtool.dialects.ck_tile import Distribution
from irtool.dialects.tt.layouts import Blocked, Layout
from irtool.passes.reduction_tiles import ck_rule

with Path(__file__).with_name("ck_thread_maps.csv").open() as file:
    ROWS = [
        {
            key: int(text) if text.isdigit() and "sha" not in key else text
            for key, text in row.items()
        }
        for row in csv.DictReader(file)
    ]
PADDED = [row for row in ROWS if row["before_tile_cols"] > row["kMaxSplits"]]
BUILT_TWICE = [row for row in PADDED if row["before_status"] == row["after_status"] == "ok"]


def each(rows):
    return pytest.mark.parametrize("row", rows, ids="{warp_size}-{kM0}-{kMaxSplits}".format_map)


def distribution(body):
    return parse_attribute(f"#{Distribution.name}<{body}>")


def before(row):
    lanes, warps = row["warp_size"], 256 // row["warp_size"]
    hs = [[warps, row["kM0"] // warps], [lanes, row["before_tile_cols"] // lanes]]
    return distribution(
        f"rs = [1], hs = {hs}, p_major = [[1], [2]], p_minor = [[0], [0]],"
        " y_major = [1, 2], y_minor = [1, 1]"
    )


def after(row):
    return ck_rule.accumulator((row["kM0"], row["kMaxSplits"]), 1, row["warp_size"])


def thread_map(tile):
    """Each warp, lane and index within a thread, in that order, and the element there."""
    digits = (*tile.warp_digits, *tile.lane_digits, *tile.ys)
    for number, values in enumerate(product(*[range(tile.length(each)) for each in digits])):
        element = [0] * len(tile.hs)
        for (major, minor), value in zip(digits, values, strict=True):
            if major:
                element[major - 1] += value * prod(tile.hs[major - 1][minor + 1 :])
        thread, index = divmod(number, tile.elements_per_thread)
        yield *divmod(thread, tile.warp_size), index, tuple(element)


def digest(tile):
    lines = [f"{warp} {lane} {index} {r} {c}\n" for warp, lane, index, (r, c) in thread_map(tile)]
    return hashlib.sha256("".join(lines).encode()).hexdigest()[:12]


def shrink(irtool, row):
    """The one distribution that is left of a padded maximum and sum, and the remark."""
    rows, live, padded = row["kM0"], row["kMaxSplits"], row["before_tile_cols"]
    tile, line = f"tensor<{rows}x{padded}xf32, {before(row)}>", f"tensor<{rows}xf32>"
    operands = f"ins(%p : {tile}) outs(%init : {line}) dimensions = [1]"
    text = f"""
    func.func @f(%x: tensor<{rows}x{live}xf32>, %fill: f32, %init: {line}) -> ({line}, {line}) {{
      %p = tensor.pad %x low[0, 0] high[0, {padded - live}] {{
      ^bb0(%i: index, %j: index):
        tensor.yield %fill : f32
      }} : tensor<{rows}x{live}xf32> to {tile}
      %top = linalg.reduce {{ arith.maximumf }} {operands}
      %sum = linalg.reduce {{ arith.addf }} {operands}
      return %top, %sum : {line}, {line}
    }}"""
    result = irtool(text, "--shrink-reduction-tiles", "--remarks")
    (body,) = set(re.findall(r"#ck_tile.distribution<(.*?)>", result.stdout))
    return distribution(body), result.stderr


@pytest.mark.parametrize(("side", "make", "count"), [("before", before, 30), ("after", after, 44)])
def test_each_map_that_ck_builds_has_its_hash(side, make, count):
    built = [row for row in ROWS if row[f"{side}_status"] == "ok"]
    assert len(built) == count
    for row in built:
        tile = make(row)
        assert digest(tile) == row[f"{side}_map_sha256"], row
        assert tile.warps * tile.warp_size == row[f"{side}_block_size"], row


@each(BUILT_TWICE)
def test_the_pass_turns_before_into_after(irtool, row):
    tile, remark = shrink(irtool, row)
    assert digest(tile) == row["after_map_sha256"]
    figures = (
        "elements {before_elems_per_thread} -> {after_elems_per_thread} and shuffles"
        " {before_shuffles_per_thread} -> {after_shuffles_per_thread}; threads {before_block_size}"
        " -> {after_block_size}, vector width {before_vector_size} -> {after_vector_size} ["
    )
    assert figures.format_map(row) in remark


@each([row for row in PADDED if row["after_status"] != "ok"])
def test_a_tile_that_ck_cannot_build_gets_a_valid_distribution(irtool, row):
    tile, remark = shrink(irtool, row)
    copies = Counter(element for *_, element in thread_map(tile))
    assert len(copies) == row["kM0"] * row["kMaxSplits"] and len(set(copies.values())) == 1
    assert tile.warp_size == row["warp_size"]
    assert ("a fallback" in remark) == (row["after_status"] == "zero-warps")


def test_a_load_has_a_distribution_where_ck_has_one():
    for row in ROWS:
        load = ck_rule.load(row["kMaxSplits"], row["kM0"], row["warp_size"])
        assert (load is not None) == (row["after_status"] == "ok"), row


@pytest.mark.parametrize("shape", [(5,), (3, 7), (12, 6), (1024, 4), (2, 3, 4), (1, 1)])
def test_the_fallback_fits_any_shape(shape):
    for axis in range(len(shape)):
        tile = ck_rule.accumulator(shape, axis, 64)
        tile.verify()
        assert (tile.shape, tile.warp_size) == (shape, 64) and tile.warps <= 16


def test_a_blocked_layout_places_elements_as_ck_does():
    (row,) = (row for row in ROWS if row["after_map_sha256"] == "6f21c1630919")
    layout = Layout(Blocked(runs=(1, 4), lanes=(16, 4), warps=(4, 1), order=(0, 1)))
    assert digest(layout.distribution((64, 16))) == row["after_map_sha256"]
