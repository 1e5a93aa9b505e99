"""Both passes take work in step with their input. Work is counted in calls, not in seconds."""

import pytest
from support.equivalence import assert_equivalent
from support.work import calls_to_run

from irtool.driver.running import as_module
from irtool.passes.pads.merge import MergePads
from irtool.passes.pads.propagate import PropagatePads


def pad(result, source, fill="%zero"):
    body = f"{{ ^bb0(%i: index): tensor.yield {fill} : f32 }}"
    return f"{result} = tensor.pad {source} low[1] high[0] {body} : $ to $\n"


def concat(result, *parts):
    types = ", ".join("$" * len(parts))
    return f"{result} = tensor.concat dim(0) {', '.join(parts)} : ({types}) -> $\n"


def chain(step):
    return lambda count: "".join(step(f"%v{n + 1}", f"%v{n}", n) for n in range(count))


@chain
def pads_that_cannot_merge(new, old, n):
    return pad(f"{new}p", old, ("%zero", "%one")[n % 2]) + f"{new} = math.absf {new}p : $\n"


@chain
def concats_and_pads(new, old, n):
    return concat(f"{new}c", old, "%w") + pad(new, f"{new}c")


@chain
def equal_pads(new, old, n):
    return pad(f"{new}p", "%w") + f"{new} = arith.addf {old if n else new + 'p'}, {new}p : $\n"


def slices_of_a_wide_concat(count):
    @chain
    def slices(new, old, n):
        cut = f"{new}s = tensor.extract_slice %all[{n}] [%n] [1] : $ to $\n"
        return cut + f"{new} = arith.addf {old}, {new}s : $\n"

    return concat("%all", *["%w"] * count) + slices(count)


def program(family, count):
    return f"""func.func @f(%v0: $, %w: $, %n: index) -> $ {{
      %zero = arith.constant 0.0 : f32  %one = arith.constant 1.0 : f32
      {family(count)} return %v{count} : $ }}""".replace("$", "tensor<?xf32>")


def calls(kind, text):
    module = as_module(text)
    return calls_to_run(module, kind()), module


@pytest.mark.parametrize(
    ("kind", "family", "count"),
    [
        (PropagatePads, pads_that_cannot_merge, 32),
        (PropagatePads, concats_and_pads, 10),
        (PropagatePads, equal_pads, 60),
        (MergePads, slices_of_a_wide_concat, 30),
    ],
    ids=["piles", "cascade", "sharing", "wide"],
)
def test_three_times_the_input(kind, family, count):
    text = program(family, count)
    (few, module), (many, _) = calls(kind, text), calls(kind, program(family, 3 * count))
    assert many < 3.6 * few
    assert_equivalent(text, module)
