"""Random runs of pads and slices give NumPy's results, bit for bit, after `--merge-pads`."""

import operator
from functools import partial

import numpy as np
from support.generators.pads import Chain, signed_pad
from support.random_programs import assert_mlir_opt_accepts, check_programs, compared_otherwise

from irtool.ir.source import Source
from irtool.syntax import parse

ARITHMETIC = {
    "arith.addi": operator.add,
    "arith.subi": operator.sub,
    "arith.muli": operator.mul,
    "arith.minsi": min,
    "arith.maxsi": max,
    "tensor.cast": lambda source: source,
    "tensor.dim": lambda source, dim: source.shape[dim],
}


class Strict:
    """Runs a merged program, and holds each slice to its bounds and each value to its type."""

    def __init__(self, text, inputs):
        self.ops = parse(Source("merged.mlir", text)).walk()
        self.values = dict(zip(self.ops[1].regions[0].entry.args, inputs, strict=True))
        self.least_amount = 0
        for op in self.ops[1].regions[0].entry:
            if not op.results:
                self.results = self.read(op.operands)
                break
            value = self.values[op.results[0]] = self.run(op)
            stated = getattr(op.results[0].type, "shape", ())
            assert all(s in (None, n) for s, n in zip(stated, np.shape(value), strict=True))

    def read(self, entries):
        return [entry if isinstance(entry, int) else self.values[entry] for entry in entries]

    def run(self, op):
        if op.name == "arith.constant":
            return op.value.value
        if op.name == "tensor.splat":
            return np.full(self.read(op.sizes), self.values[op.input], np.float32)
        if op.name in ARITHMETIC:
            return ARITHMETIC[op.name](*self.read(op.operands))
        source = self.values[op.source]
        if op.name == "tensor.collapse_shape":
            return source.reshape([np.prod(np.take(source.shape, g)) for g in op.reassociation])
        if op.name == "tensor.pad":
            low, high = self.read(op.low), self.read(op.high)
            self.least_amount = min(self.least_amount, *low, *high)
            return signed_pad(source, low, high, self.run(op.fill.producer))
        box = list(zip(self.read(op.offsets), self.read(op.sizes), source.shape, strict=True))
        assert all(0 <= offset <= offset + size <= extent for offset, size, extent in box)
        part = source[tuple(slice(offset, offset + size) for offset, size, _ in box)]
        return part.squeeze(op.dropped_dims)


def merge_and_check(irtool, chain):
    merged = irtool(chain.text, "--merge-pads").stdout
    run = Strict(merged, chain.inputs)
    for got, wanted in zip(map(np.asarray, run.results), chain.expected, strict=True):
        assert (got.shape, got.tobytes()) == (wanted.shape, wanted.tobytes()), merged
    return merged, run


def test_a_straight_run_is_one_slice_and_one_pad(irtool):
    def check(chain):
        merged, run = merge_and_check(irtool, chain)
        if "tensor.pad" in chain.text:
            names = [op.name for op in run.ops if op.name in ("tensor.extract_slice", "tensor.pad")]
            assert names == sorted(set(names)), merged
        if chain.text.count("tensor.pad") > 1:
            assert run.least_amount == 0, merged
        return compared_otherwise(chain, merged)

    check_programs(partial(Chain, is_straight=True), check, count=150, changed=0.85, checked=1)


def test_forks_and_mixed_fills_keep_their_results_settle_and_suit_mlir_opt(irtool):
    def check(chain):
        merged, _ = merge_and_check(irtool, chain)
        assert irtool(merged, "--merge-pads").stdout == merged
        return compared_otherwise(chain, merged)

    assert_mlir_opt_accepts(
        check_programs(Chain, check, count=100, first=1000, changed=0.8, checked=1)
    )
