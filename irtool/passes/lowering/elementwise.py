"""`--convert-elementwise-to-linalg`."""

from __future__ import annotations

from typing import Any

from irtool.dialects import arith, tensor
from irtool.dialects.scalar_bodies import has_scalar_form, is_number, on_elements
from irtool.ir.core import Operation, Value
from irtool.ir.traits import Elementwise, NoEffect
from irtool.ir.types import TensorType, Type, element_of
from irtool.rewrite import Builder, Pass, Remarks
from irtool.transforms.generics import pointwise
from irtool.transforms.index import size_along


class ConvertElementwiseToLinalg(Pass, name="convert-elementwise-to-linalg"):
    """Turn each elementwise op on ranked tensors into a `linalg.generic`.

    The body of the new op does the same work on scalars. Its destination is an operand of the
    result's type if there is one, and otherwise a new `tensor.empty`.

    An op stays if it has effects or no form on scalars, or if one of its tensors has an encoding or
    holds anything but numbers.
    """

    def run(self, root: Operation, remarks: Remarks) -> None:
        for op in root.walk()[1:]:
            if _fits(op):
                _convert(op, Builder(op, remarks))


def _is_plain_tensor(type: Type) -> bool:
    return isinstance(type, TensorType) and type.encoding is None and is_number(type.element)


def _fits(op: Operation) -> bool:
    return (
        isinstance(op, Elementwise)
        and isinstance(op, NoEffect)
        and any(map(_is_plain_tensor, op.operand_types))
        and all(_is_plain_tensor(type) or type is element_of(type) for type in op.operand_types)
        and all(map(_is_plain_tensor, op.result_types))
        and bool(op.results)
        and has_scalar_form(op)
    )


def _convert(op: Operation, build: Builder) -> None:
    positions = [n for n, type in enumerate(op.operand_types) if isinstance(type, TensorType)]

    def init_for(result: Value[Any]) -> Value:
        if like := next((each for each in op.operands if each.type is result.type), None):
            return like
        sizes = [
            arith.index_value(build, size_along(build, op.operands[positions[0]], dim))
            for dim, size in enumerate(result.type.shape)
            if size is None
        ]
        return build.insert(tensor.Empty(sizes, [result.type])).results[0]

    generic = pointwise(
        op.operands,
        positions,
        [init_for(result) for result in op.results],
        lambda elements, block: on_elements(op, elements, block.insert),
    )
    build.replace(op, generic)
