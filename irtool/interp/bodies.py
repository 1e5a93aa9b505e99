"""Runs the ops that state their own meaning, as a scalar body or as a decomposition."""

from __future__ import annotations

from irtool.dialects.scalar_bodies import HasScalarBody, ScalarBody
from irtool.interp.arrays.complex_numbers import from_parts, parts_of
from irtool.interp.arrays.elementwise import common_shape
from irtool.interp.faults import Unsupported
from irtool.interp.machine import Machine
from irtool.interp.registry import semantics
from irtool.interp.values.data import Data
from irtool.ir.types import AnyMemRef
from irtool.rewrite.decomposition import Decomposable, decomposition


@semantics(Decomposable)
def run_decomposition(m: Machine, op: Decomposable) -> list[object]:
    if (region := m.program.once(decomposition, op)) is None:
        raise Unsupported("has no decomposition for these types and attributes")
    return m.run_for(op, region, m.all(op.decomposed_operands))


@semantics(HasScalarBody, lanewise=True)
def run_scalar_body(m: Machine, op: HasScalarBody) -> list[Data]:
    """Each op of the body runs once, on whole arrays."""
    body: ScalarBody = m.program.once(_body, op)
    shape = common_shape(m, op)
    operands = zip(body.inputs, m.all(op.operands), strict=True)
    with m.mode(lanes=True):
        parts = m.run_for(op, body.region, [part for pair in operands for part in parts_of(*pair)])
    results = [from_parts(m, *pair) for pair in body.grouped(parts)]
    return results if shape is None else [result.broadcast(shape) for result in results]


def _body(op: HasScalarBody) -> ScalarBody:
    if (body := op.scalar_body) is None:
        raise Unsupported(op.why_no_body)
    if any(isinstance(type, AnyMemRef) for type in op.result_types):
        raise Unsupported("has no meaning on memrefs")
    return body
