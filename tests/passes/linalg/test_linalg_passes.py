"""Fusion and its kin keep results, repeat no work, and take linear time."""

from math import prod

import pytest
from support.generators.elementwise_graphs import ElementwiseGraphs
from support.random_programs import assert_mlir_opt_accepts, check_programs, same_results
from support.work import calls_to_run

from irtool.dialects import linalg
from irtool.driver.running import as_module
from irtool.rewrite.passes import lookup_pass

FUSE = "linalg-fuse-elementwise-ops"


@pytest.mark.parametrize(
    ("passes", "first"),
    [
        (f"linalg-generalize-named-ops,{FUSE}", 0),
        (f"{FUSE}{{multi-use}}", 1000),
        ("linalg-fold-unit-extent-dims", 2000),
        ("linalg-fold-unit-extent-dims{use-rank-reducing-slices}", 3000),
        ("resolve-shaped-type-result-dims", 4000),
    ],
)
def test_results_stay(passes, first):
    def check(program):
        return same_results(program, passes, trials=2)

    assert_mlir_opt_accepts(
        check_programs(ElementwiseGraphs, check, count=20, changed=0.8, checked=0.8, first=first)
    )


def _work(text):
    """How many operations on elements run, if each dynamic size is 3."""
    return sum(
        prod(size or 3 for size in op.parent_op.loop_sizes) * 2 ** len(list(op.ancestors()))
        for op in as_module(text).walk()
        if op.name in ("arith.subi", "arith.xori", "arith.addi")
        and isinstance(op.parent_op, linalg.Structured)
    )


def test_fusion_repeats_no_work():
    def check(program):
        outcome = same_results(program, f"{FUSE}{{multi-use}}", trials=1)
        assert _work(outcome.after) <= _work(program.text)
        return outcome

    check_programs(ElementwiseGraphs, check, count=30, changed=0.8, checked=0.8, first=5000)


def _chain(length):
    type, same = "tensor<1x?xf32>", "affine_map<(i, j) -> (i, j)>"
    links = "".join(
        f"""%v{n + 1} = linalg.generic {{indexing_maps = [{same}, {same}, {same}],
              iterator_types = ["parallel", "parallel"]}}
              ins(%v{n}, %w{n} : {type}, {type}) outs(%v0 : {type}) {{
            ^bb0(%a: f32, %b: f32, %c: f32):
              %d = arith.addf %a, %b : f32
              linalg.yield %d : f32
            }} -> {type}
            %size{n} = tensor.dim %v{n + 1}, %c1 : {type}
            memref.store %size{n}, %sizes[] : memref<index>
        """
        for n in range(length)
    )
    arguments = "".join(f", %w{n}: {type}" for n in range(length))
    return as_module(f"""func.func @f(%sizes: memref<index>, %v0: {type}{arguments}) -> {type} {{
        %c1 = arith.constant 1 : index
        {links} return %v{length} : {type} }}""")


@pytest.mark.parametrize(
    "name", [FUSE, "linalg-fold-unit-extent-dims", "resolve-shaped-type-result-dims"]
)
def test_time_is_linear(name):
    _, short, long = (calls_to_run(_chain(n), lookup_pass(name)()) for n in (2, 20, 160))
    assert long < 9 * short
