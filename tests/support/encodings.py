"""Runs a function on given inputs in two ways: in the interpreter, and through its encoding."""

import numpy as np

from irtool.check.functions import functions_in
from irtool.driver.running import as_module
from irtool.interp.faults import Undefined
from irtool.interp.machine import Machine
from irtool.interp.options import Limits
from irtool.interp.program import Program
from irtool.interp.values.data import Data
from irtool.interp.values.numerics import is_integer, to_bits
from irtool.ir.types import bit_width, element_of
from irtool.smt.bodies import encode_otherwise
from irtool.smt.encoder import Encoder
from irtool.smt.logic import floats, integers
from irtool.smt.logic.solver import Solver
from irtool.smt.logic.terms import all_of, integer, new_terms
from irtool.smt.memory import HEAP
from irtool.smt.proof import Proof, Strategy
from irtool.smt.refinement import value_refines
from irtool.smt.values import Scalar, listed, splat

BUDGET = 10**9


def _constant(bits, type):
    return integers.wrap(bits, bit_width(type)) if is_integer(type) else floats.constant(bits, type)


def _value(data, type, scalar):
    element = element_of(type)
    words = np.ravel(to_bits(data.array, element)).tolist()
    marks = np.ravel(data.mask)
    elements = [
        Scalar(scalar(_constant(word, element), element), integer(int(mark)) > 0)
        for word, mark in zip(words, marks, strict=True)
    ]
    if type is element:
        return elements[0]
    shape = [integer(size) for size in data.shape]
    return listed(shape, len(elements), elements.__getitem__) if elements else splat(shape, None)


def assert_encoding_agrees(text, inputs, numbers):
    """On each list of arrays, both are undefined or give the same elements and the same poison.

    `numbers` is as in a `Strategy`, or None to encode the inputs as constants, which fold.
    Returns on how many inputs the function is defined.
    """
    function, program, defined = functions_in(as_module(text))["@main"], Program(), 0
    signature = function.signature
    with new_terms(BUDGET):
        proof, pins, claims = Proof(Solver(BUDGET), Strategy(numbers or "none", True)), [], []

        def pinned(constant, type):
            if numbers is None:
                return constant
            unknown = proof.any_scalar(proof.fresh(), type).term
            pins.append(integers.equal(unknown, constant))
            return unknown

        for arrays in inputs:
            given = [Data(each if each.dtype == object else each[()]) for each in arrays]
            state, proof.obligations, proof.promises = {HEAP: Scalar(integer(0))}, [], set()
            e = Encoder(
                proof,
                state,
                lambda name: program.lookup(function, name),
                encode_otherwise,
                is_original=False,
            )
            args = [_value(*pair, pinned) for pair in zip(given, signature.inputs, strict=True)]
            found = e.run(function.body, args)
            is_defined = all_of(proof.obligations)
            try:
                results = Machine(program, Limits()).start(function, given)
            except Undefined:
                assert not proof.solver.is_impossible([*pins, ~is_defined]), f"{text}\n{arrays}"
                continue
            defined, agree = defined + 1, [is_defined]
            for value, *pair in zip(found, results, signature.results, strict=True):
                wanted = _value(*pair, lambda constant, _: constant)
                agree += [value_refines(proof, value, wanted), value_refines(proof, wanted, value)]
            claims.append((all_of(agree), arrays))
        assert proof.bound is None
        assert not proof.solver.is_impossible([*pins, *proof.assumptions])
        if not proof.solver.is_impossible([*pins, ~all_of(claim for claim, _ in claims)]):
            wrong = [a for claim, a in claims if not proof.solver.is_impossible([*pins, ~claim])]
            raise AssertionError(f"{text}\n{wrong}")
    return defined
