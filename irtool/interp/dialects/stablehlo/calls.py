"""Composites, and the custom calls that JAX and StableHLO's tests emit."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from irtool.dialects.stablehlo.calls import ANNOTATIONS, Composite, CustomCall
from irtool.dialects.stablehlo.types import are_compatible
from irtool.interp.arrays import expectations
from irtool.interp.arrays.ranking import top_k
from irtool.interp.dialects.func import function_named
from irtool.interp.dialects.stablehlo.control import fitted, identity
from irtool.interp.faults import Undefined, Unsupported
from irtool.interp.machine import Machine
from irtool.interp.registry import semantics
from irtool.interp.values.printing import spell_element
from irtool.ir.attributes import Attribute, DictAttr, IntegerAttr, StringAttr
from irtool.ir.core import Block, Region
from irtool.ir.registry import lookup_op
from irtool.ir.types import I32, AnyTensor, TensorType, element_of
from irtool.rewrite.decomposition import returning


@semantics(Composite)
def _composite(m: Machine, op: Composite) -> list[Any]:
    if op.bodies:
        raise Unsupported("has regions, whose meaning only a backend knows")
    return m.call(function_named(m, op, op.decomposition), m.all(op.inputs))


@semantics(CustomCall)
def _custom_call(m: Machine, op: CustomCall) -> Any:
    if op.target not in _TARGETS:
        raise Unsupported(f"calls @{op.target}, which only a backend knows")
    return _TARGETS[op.target](m, op)


def _require(op: CustomCall, holds: object) -> None:
    if not holds or not all(isinstance(type, AnyTensor) for type in op.operand_types):
        raise Unsupported(f"calls @{op.target} with operands or attributes that it does not take")


def _check(agree: expectations.Agree, m: Machine, op: CustomCall) -> None:
    _require(op, len(op.inputs) == 2 and are_compatible(*op.operand_types) and not op.results)
    expectations.expect(agree, m[op.inputs[0]], m[op.inputs[1]], element_of(op.inputs[0].type))


def _assert_shapes(m: Machine, op: CustomCall) -> None:
    _require(op, op.inputs and not op.results)
    condition, *sizes = op.inputs
    if np.all(m[condition].defined("its condition")):
        return
    texts = {
        f"{{{number}}}": spell_element(m[size], element_of(size.type))
        for number, size in enumerate(sizes)
        if not m[size].shape
    }
    message = op.attrs.get("error_message")
    text = message.value if isinstance(message, StringAttr) else "the shapes do not fit"
    text = re.sub(r"\{\d+\}", lambda hole: texts.get(hole[0], hole[0]), text)
    # JAX lists the size that it found first, and then the one that it expected.
    numbers = [int(each) for each in texts.values() if each.isdigit()]
    raise Undefined(f"failed: {text}", (numbers[0], numbers[1]) if numbers[1:] else None)


def _annotation(m: Machine, op: CustomCall) -> list[Any]:
    _require(op, op.operand_types == op.result_types)
    return identity(m, op)


def _options(op: CustomCall) -> dict[str, Attribute]:
    holders = (op.attrs.get("mhlo.attributes"), op.backend_config)
    return {k: v for each in holders if isinstance(each, DictAttr) for k, v in each.entries.items()}


def _top_k(m: Machine, op: CustomCall) -> list[Any]:
    """`k` is an attribute, or else the second operand."""
    options = _options(op)
    k, largest = options.get("k"), options.get("largest")
    _require(op, len(op.inputs) == (1 if isinstance(k, IntegerAttr) else 2))
    element = element_of(op.inputs[0].type)
    _require(op, [*map(element_of, op.result_types)] == [element, I32])
    _require(op, all(isinstance(t, TensorType) and not t.rank for t in op.operand_types[1:]))
    count = k.value if isinstance(k, IntegerAttr) else m.number(op.inputs[1])
    is_least = isinstance(largest, IntegerAttr) and not largest.value
    return fitted(op, top_k(m, m[op.inputs[0]], element, count, least=is_least))


def _chlo_function(m: Machine, op: CustomCall) -> list[Any]:
    _require(op, len(op.inputs) == 1 and op.operand_types == op.result_types)
    return m.run_for(op, m.program.once(_as_chlo, op), m.all(op.inputs))


def _as_chlo(op: CustomCall) -> Region:
    block, kind = Block(op.operand_types), lookup_op(op.target.replace("mhlo", "chlo"))
    assert kind is not None
    return returning(block, block.insert(kind(block.args, op.result_types)).results)


_FUNCTIONS = "acos acosh asin asinh atanh cosh erf sinh tan"
_TARGETS: dict[str, Callable[[Machine, CustomCall], Any]] = {
    "check.expect_eq": partial(_check, expectations.equal),
    "check.expect_almost_eq": partial(_check, expectations.within(1e-3)),
    "check.expect_close": partial(_check, expectations.ulps_apart(0, 3)),
    "shape_assertion": _assert_shapes,
    "mhlo.topk": _top_k,
    "stablehlo.dynamic_top_k": _top_k,
    **dict.fromkeys(ANNOTATIONS, _annotation),
    **{f"mhlo.{name}": _chlo_function for name in _FUNCTIONS.split()},
}
