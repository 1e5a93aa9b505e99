"""What the built-in control flow says of itself."""

import pytest

from irtool import parse
from irtool.ir.interfaces import AffineBound, runs_of

FOR = "iter_args(%a = %x) -> index"
CARRIED = {"x>a", "y>a", "a>r"}
OPS = {
    f"scf.for %i = %x to %y step %x {FOR} {{ scf.yield %y : index }}": ("repeatedly", CARRIED),
    f"affine.for %i = 0 to %y {FOR} {{ affine.yield %y : index }}": ("repeatedly", CARRIED),
    """scf.while (%a = %x) : (index) -> index { scf.condition(%c) %a : index }
       do { ^bb0(%b: index): scf.yield %y : index }""": ("repeatedly", {*CARRIED, "a>b"}),
    "scf.if %c -> index { scf.yield %x : index } else { scf.yield %y : index }": (
        "one of",
        {"x>r", "y>r"},
    ),
    "memref.alloca_scope -> index { memref.alloca_scope.return %x : index }": ("once", {"x>r"}),
    'affine.parallel (%i) = (0) to (4) reduce ("assign") -> index { affine.yield %x : index }': (
        "concurrently",
        set(),
    ),
}


def only_op(text):
    module = parse(f"func.func @f(%c: i1, %x: index, %y: index) {{ {text}\n return }}")
    return module.walk()[2]


@pytest.mark.parametrize("text", OPS)
def test_how_regions_run_and_where_values_flow(text):
    op = only_op(f"%r = {text}")
    flows = {f"{source.name}>{target.name}".replace("%", "") for source, target in op.flows()}
    assert (runs_of(op), flows) == OPS[text]


def test_each_counter_has_its_own_bounds():
    forall = only_op("scf.forall (%i, %j) = (1, %x) to (%y, 9) step (2, 3) {}")
    x, y = forall.parent.args[1:]
    assert forall.bounds == [(1, y, 2, False), (x, 9, 3, False)]
    grid = only_op("affine.parallel (%i, %j) = (0, max(1, 2)) to (min(7, 8), 9) step (4, 5) {}")

    def numbers(bound: AffineBound):
        return [result.value for result in bound.map.results]

    found = [(numbers(each.lower), numbers(each.upper), each.step) for each in grid.bounds]
    assert found == [([0], [7, 8], 4), ([1, 2], [9], 5)]
