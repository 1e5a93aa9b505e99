"""Random padded reductions shrink, and give what they gave before."""

import re
from functools import partial
from random import Random

import pytest
from support.equivalence import checked_passes
from support.generators.tangled_tiles import tangled_linalg, tangled_triton
from support.generators.tiles import PADDED, linalg_program, triton_program

from irtool.driver.hooks.equivalence import compare
from irtool.driver.running import as_module
from irtool.interp.options import CheckOptions
from irtool.syntax import print_op

WRITERS = {
    "linalg": linalg_program,
    "ttir": triton_program,
    "ttgir": partial(triton_program, has_layouts=True),
}


@pytest.mark.parametrize("seed", range(15))
@pytest.mark.parametrize("form", WRITERS)
def test_nothing_padded_is_left_and_the_results_stay(form, seed):
    text, extreme_rows = WRITERS[form](Random(seed))
    shrunk = print_op(checked_passes(text, "builtin.module(shrink-reduction-tiles)", trials=5))
    assert not re.search(rf"[<x]{PADDED}x", shrunk), shrunk
    report = compare(text, shrunk, CheckOptions(inputs=extreme_rows))
    assert report.equal, f"{report}\n{text}\n{shrunk}"


@pytest.mark.parametrize("write", [tangled_linalg, tangled_triton])
def test_tangled_axes_are_cut_exactly_or_left_alone(write):
    changed = 0
    for seed in range(40):
        text = write(Random(seed))
        option = "max-extent=2" * (seed % 3 == 0)
        shrunk = checked_passes(text, f"any(shrink-reduction-tiles{{{option}}})", trials=4)
        changed += print_op(shrunk) != print_op(as_module(text))
    assert 5 < changed < 40
