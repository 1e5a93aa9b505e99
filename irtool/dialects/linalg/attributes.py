"""The dialect's enums, and the kinds of attribute that its ops share."""

from __future__ import annotations

from irtool.dialects.versions import NEW_LINALG_FUNCTIONS
from irtool.ir.attributes import Enumeration
from irtool.ir.kinds import AFFINE_MAP, array_of, case_of

PARALLEL, REDUCTION = "parallel", "reduction"

ITERATOR_TYPE = Enumeration("linalg.iterator_type", [PARALLEL, REDUCTION])
TYPE_FN = Enumeration("linalg.type_fn", ["cast_signed", "cast_unsigned"])
UNARY_FN = Enumeration(
    "linalg.unary_fn",
    [
        "exp",
        "log",
        "abs",
        "ceil",
        "floor",
        "negf",
        "reciprocal",
        "round",
        "sqrt",
        "rsqrt",
        "square",
        "tanh",
        "erf",
        *NEW_LINALG_FUNCTIONS,
    ],
)
BINARY_FN = Enumeration(
    "linalg.binary_fn",
    [
        "add",
        "sub",
        "mul",
        "div",
        "div_unsigned",
        "max_signed",
        "min_signed",
        "max_unsigned",
        "min_unsigned",
        "powf",
    ],
)
TERNARY_FN = Enumeration("linalg.ternary_fn", ["select"])

ARITIES = {
    function: arity
    for arity, functions in enumerate([UNARY_FN, BINARY_FN, TERNARY_FN], 1)
    for function in functions.cases
}
ELEMENTWISE_KIND = Enumeration("linalg.elementwise_kind", ARITIES)


MAPS = array_of(AFFINE_MAP)
ITERATORS = array_of(case_of(ITERATOR_TYPE))
