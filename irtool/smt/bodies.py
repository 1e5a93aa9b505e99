"""Ops without a rule of their own: through a scalar body or a decomposition, or else opaque."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from irtool.dialects import arith, math
from irtool.dialects.scalar_bodies import scalar_body
from irtool.ir.core import Operation, Region
from irtool.ir.interfaces import LoopNest
from irtool.ir.types import ComplexType, RankedType
from irtool.rewrite.decomposition import decomposed_operands, decomposition, is_decomposable
from irtool.smt.elementwise import each_element, is_total
from irtool.smt.encoder import Encoder
from irtool.smt.logic.terms import NoProof
from irtool.smt.opaque import encode_opaque

# A vector decomposes into its elements.
_MOST_LANES = 256


def encode_otherwise(e: Encoder, op: Operation, failure: NoProof | None) -> list[Any]:
    """`failure` is why the op's own rule gave up, if it has one."""
    if op.is_terminator:
        raise NoProof(f"'{op.name}' has no encoding")
    if failure is None:
        state = e.state
        try:
            if (results := _encode_meaning(e, op)) is not None:
                return results
        except NoProof as error:
            e.state, failure = state, error
    if failure is None:
        return encode_opaque(e, op, f"'{op.name}' has no encoding, and does not stay as it was")
    with suppress(NoProof):
        return encode_opaque(e, op, str(failure))
    raise failure


def _encode_meaning(e: Encoder, op: Operation) -> list[Any] | None:
    if body := scalar_body(op):
        if any(isinstance(type, ComplexType) for type in (*body.inputs, *body.outputs)):
            return None
        region = body.region
        return each_element(
            e, op, lambda e, elements: e.run_apart(region, elements, {}), is_total=is_total(region)
        )
    if not is_decomposable(op) or _has_many_lanes(op) or (parts := decomposition(op)) is None:
        return None
    if _may_sum(parts) and not e.may_be_exact(op):
        raise NoProof(f"'{op.name}' may round in any order, and does not stay as it was")
    operands = decomposed_operands(op)
    values = e.all(operands)
    return e.run_apart(parts, values, dict(zip(operands, values, strict=True)))


def _has_many_lanes(op: Operation) -> bool:
    types = [t for t in (*op.operand_types, *op.result_types) if isinstance(t, RankedType)]
    return any(hasattr(t, "scalable") and (t.size or 0) > _MOST_LANES for t in types)


def _may_sum(region: Region) -> bool:
    """A decomposition spells out one order of steps, where its op may allow any."""
    return any(
        isinstance(op, arith.AddF | arith.SubF | arith.MulF | math.Fma)
        and op.enclosing(LoopNest) is None
        for op in region.walk()
    )
