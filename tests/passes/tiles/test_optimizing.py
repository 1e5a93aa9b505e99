"""`-O2` and the passes that choose its tiles keep every bit, and take linear time."""

from functools import partial

import pytest
from support.command import run_irtool
from support.generators.structured import StructuredOps
from support.models import model_text
from support.random_programs import assert_mlir_opt_accepts, check_programs, same_results
from support.work import calls_in

import irtool
from irtool.passes.pipelines import optimizing_steps

TINY_TARGET = "vector-bits=128 vector-registers=8 cache-bytes=16 min-points=0"


def o2(target=""):
    steps = optimizing_steps(target, is_exact=True)
    return ",".join(f"{name}{{{options}}}" if options else name for name, options in steps)


def test_register_tiles():
    programs = partial(StructuredOps, sizes=(1, 2, 3, 4, 6, 9, 17), dynamic=0.15)
    check = partial(same_results, passes=f"linalg-tile-registers{{{TINY_TARGET}}}", trials=1)
    assert_mlir_opt_accepts(check_programs(programs, check, count=20, changed=0.5, checked=0.9))


class Chains(StructuredOps):
    """Most ops have a loop over the same rows."""

    def __init__(self, seed):
        super().__init__(seed, loops=2, sizes=(1, 5, 19, 35), dynamic=0)

    def write(self):
        self.function([self.structured() for _ in range(4)][-1:])


def test_chains():
    check = partial(same_results, passes="linalg-tile-chains{cache-bytes=64}", trials=1)
    assert_mlir_opt_accepts(check_programs(Chains, check, count=30, changed=0.15, checked=0.9))


def test_whole_pipeline():
    check = partial(same_results, passes=o2(TINY_TARGET), trials=1)
    assert_mlir_opt_accepts(check_programs(StructuredOps, check, count=4, changed=0.9, checked=0.8))


def test_a_tiled_model_is_checked_by_the_interpreter():
    flags = "-O2", "--check-equivalence", "--trials=1", "--proof-budget=0"
    result = run_irtool(model_text("unet"), *flags)
    assert "vector.transfer_read" in result.stdout
    assert " 0 different, 0 not checked" in result.stderr and "natively" not in result.stderr


def layers(count):
    """Each layer is a product, an elementwise op and a sum of rows."""
    matrix, row = "tensor<512x512xf32>", "tensor<512xf32>"
    lines = [f"func.func @f(%x0: {matrix}, %w: {matrix}, %s0: {row}) -> {row} {{"]
    for n in range(count):
        ins, outs = f"ins(%x{n}, %w : {matrix}, {matrix})", f"outs(%w : {matrix}) -> {matrix}"
        lines += [
            f"%p{n} = linalg.matmul {ins} {outs}",
            f"%x{n + 1} = math.tanh %p{n} : {matrix}",
            f"%s{n + 1} = linalg.reduce {{ arith.addf }} ins(%x{n + 1} : {matrix})"
            f" outs(%s{n} : {row}) dimensions = [0]",
        ]
    return "\n".join([*lines, f"return %s{count} : {row}", "}"])


def test_work_grows_linearly():
    def work(count):
        return calls_in(irtool.run_passes, irtool.parse(layers(count)), o2())[0]

    work(1)  # Loads the passes.
    assert work(10) <= 12 * work(1)


def test_the_dumped_pipeline_does_the_same():
    first = run_irtool(layers(1), "--cse", "-O2=vector-bits=256", "--dump-pass-pipeline")
    assert first.stderr.startswith("any(cse,inline,") and "vector<32xf32>" in first.stdout
    assert run_irtool(layers(1), "-p", first.stderr.strip()).stdout == first.stdout


@pytest.mark.parametrize(
    ("found", "given", "options"),
    [
        (["AVX", "AVX2", "AVX512F"], "", "vector-bits=512 vector-registers=32"),
        (["X86_V3"], "min-points=0", "min-points=0 vector-bits=256 vector-registers=16"),
        (["ASIMD"], "", "vector-bits=128 vector-registers=32"),
        ([], "", "vector-bits=128 vector-registers=16"),
        (["X86_V3"], "vector-bits=512", "vector-bits=512"),
    ],
)
def test_tiles_suit_this_processor_unless_another_is_named(monkeypatch, found, given, options):
    monkeypatch.setattr("numpy.show_config", lambda mode: {"SIMD Extensions": {"found": found}})
    assert f"linalg-tile-registers{{{options}}}" in o2(given)


def test_whole_tiles_and_remainders_of_dynamic_sizes_are_reached():
    tiling, _, _ = o2("vector-bits=256 vector-registers=16").partition(",one-shot-bufferize")
    module = irtool.parse(model_text("dynamic_pad_raw"))
    irtool.run_passes(module, tiling)
    tiled = str(module)
    irtool.run_passes(module, "one-shot-bufferize{bufferize-function-boundaries}")
    assert irtool.compare(tiled, module, trials=2, proof_budget=0)
