"""Random padded reductions shrink, and give what they gave before."""

import re
from functools import partial

import pytest
from support.generators.tangled_tiles import TangledLinalg, TangledTriton
from support.generators.tiles import PADDED, LinalgReductions, TritonReductions
from support.random_programs import check_programs, same_results

from irtool.driver.comparing import compare
from irtool.interp.options import CheckOptions

GENERATORS = {
    "linalg": LinalgReductions,
    "ttir": TritonReductions,
    "ttgir": partial(TritonReductions, has_layouts=True),
}


@pytest.mark.parametrize("form", GENERATORS)
def test_nothing_padded_is_left_and_the_results_stay(form):
    def check(program):
        outcome = same_results(program, "shrink-reduction-tiles", trials=5)
        assert not re.search(rf"[<x]{PADDED}x", outcome.after), outcome.after
        report = compare(program.text, outcome.after, CheckOptions(inputs=program.inputs()))
        assert report.equal, f"{report}\n{outcome.after}"
        return outcome

    check_programs(GENERATORS[form], check, count=15, changed=1, checked=1)


@pytest.mark.parametrize(("generator", "changed"), [(TangledLinalg, 0.6), (TangledTriton, 0.35)])
def test_tangled_axes_are_cut_exactly_or_left_alone(generator, changed):
    def check(program):
        option = "max-extent=2" * (program.seed % 3 == 0)
        return same_results(program, f"shrink-reduction-tiles{{{option}}}", trials=4)

    outcomes = check_programs(generator, check, count=40, changed=changed, checked=1)
    assert not all(outcome.is_changed for outcome in outcomes)
