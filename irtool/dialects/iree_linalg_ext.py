"""IREE's `iree_linalg_ext` dialect: array algorithms that no `linalg.generic` can express."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.ir.constraints import ANY_TYPE
from irtool.ir.core import Value
from irtool.ir.effects import ComputesEffects, Effect
from irtool.ir.fields import Attr, Body, Operand, Operands, OptionalAttr, Results
from irtool.ir.interfaces import ReturnLike
from irtool.ir.kinds import BOOL, I64_ARRAY, integer
from irtool.ir.traits import Pure, RecursiveEffects, Terminator
from irtool.ir.types import AnyMemRef

_INS = "(`ins` `(` $inputs^ `:` type($inputs) `)`)?"
_RESULTS = "(`->` type($returned)^)?"


def _outs(*names: str) -> str:
    values, types = (" `,` ".join(form.format(n) for n in names) for form in ("${}", "type(${})"))
    return f"{_INS} `outs` `(` {values} `:` {types} `)`"


class Algorithm(ComputesEffects, RecursiveEffects):
    """Its last operands are its outputs. For each that is a tensor, it has a result."""

    inputs = Operands(ANY_TYPE)
    returned = Results(ANY_TYPE)

    @property
    def inits(self) -> Sequence[Value]:
        return self.operands[len(self.inputs) :]

    def own_effects(self) -> Sequence[Effect] | None:
        return None if any(isinstance(type, AnyMemRef) for type in self.operand_types) else ()


class Yield(Terminator, ReturnLike, Pure, name="iree_linalg_ext.yield"):
    """Ends the body of an op of this dialect."""

    values = Operands(ANY_TYPE)

    syntax = "attr-dict ($values^ `:` type($values))?"


class Sort(Algorithm, name="iree_linalg_ext.sort"):
    """Sorts its inputs together, or its outputs if it has none. The body compares two places."""

    outputs = Operands(ANY_TYPE)
    dimension = Attr(integer(minimum=0))
    is_stable = OptionalAttr(BOOL)
    body = Body("one")

    syntax = f"""
        attr-dict `dimension` `(` $dimension `)` (`is_stable` `(` $is_stable^ `)`)?
        {_outs("outputs")} $body {_RESULTS}
    """


class Scan(Algorithm, name="iree_linalg_ext.scan"):
    """The running totals along `dimension`, and the last of them."""

    output = Operand(ANY_TYPE)
    accumulator = Operand(ANY_TYPE)
    dimension = Attr(integer(minimum=0))
    inclusive = Attr(BOOL)
    body = Body("one")

    syntax = f"""
        attr-dict `dimension` `(` $dimension `)` `inclusive` `(` $inclusive `)`
        {_outs("output", "accumulator")} $body {_RESULTS}
    """


class TopK(Algorithm, name="iree_linalg_ext.topk"):
    """The first elements along `dimension` in the order of the body, and their indices."""

    values = Operand(ANY_TYPE)
    indices = Operand(ANY_TYPE)
    dimension = Attr(integer(minimum=0))
    body = Body("one")

    syntax = f"""
        attr-dict `dimension` `(` $dimension `)` {_outs("values", "indices")} $body {_RESULTS}
    """


class Scatter(Algorithm, name="iree_linalg_ext.scatter"):
    """Combines slices of its first input into `output`, at the indices in its second."""

    output = Operand(ANY_TYPE)
    dimension_map = Attr(I64_ARRAY)
    unique_indices = Attr(BOOL)
    body = Body("one")

    syntax = f"""
        attr-dict `dimension_map` `=` $dimension_map `unique_indices` `(` $unique_indices `)`
        {_outs("output")} $body {_RESULTS}
    """


class Gather(Algorithm, name="iree_linalg_ext.gather"):
    """The slices of its first input at the indices in its second."""

    output = Operand(ANY_TYPE)
    dimension_map = Attr(I64_ARRAY)

    syntax = f"attr-dict `dimension_map` `=` $dimension_map {_outs('output')} {_RESULTS}"
