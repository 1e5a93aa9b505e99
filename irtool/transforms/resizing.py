"""Makes an op like another one, on operands of other sizes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from irtool.ir.attributes import Attribute
from irtool.ir.cloning import Cloner
from irtool.ir.core import Operation, OpT, Value
from irtool.ir.interfaces import DestinationStyle
from irtool.ir.traits import Elementwise
from irtool.ir.types import TensorType, Type, element_of
from irtool.rewrite import Builder


def resize(
    op: OpT,
    operands: Sequence[Value],
    build: Builder,
    *,
    types: Sequence[Type] | None = None,
    attrs: Mapping[str, Attribute] | None = None,
    take_body: bool = False,
) -> OpT:
    """Insert an op like `op` on `operands`, which have other sizes than its own.

    The result `types` follow from the operands of an elementwise or destination-style op; give
    them for any other op, or to change an encoding. `attrs` replaces attributes that state a
    size. The regions are copied, or with `take_body` moved out of an op that is about to go.
    `linalg.index` counts from the start of the new operands; `tile` corrects for that.
    """
    regions = [each.take_blocks() if take_body else Cloner().region(each) for each in op.regions]
    new = op.remake(operands, _result_types(op, operands) if types is None else types, regions)
    if attrs is not None:
        new.attrs = attrs
    return build.insert(new)


def _result_types(op: Operation, operands: Sequence[Value]) -> list[Type]:
    if isinstance(op, DestinationStyle):
        return [init.type for init in operands[len(operands) - len(op.results) :]]
    like = next((value.type for value in operands if isinstance(value.type, TensorType)), None)
    assert isinstance(op, Elementwise) and like is not None, "the result types must be given"
    return [TensorType(like.shape, element_of(type), like.encoding) for type in op.result_types]
