"""A dialect of one op, with its syntax, a fold, a meaning and a form on buffers."""

from collections.abc import Sequence
from typing import Any

import irtool
from irtool import Attr, Builder, Operand, Outcome, Pure, Result, TensorType, Value


class Scale(Pure, name="demo.scale"):
    """Each element of `source`, times `factor`."""

    source = Operand(TensorType)
    factor = Attr(int)
    result = Result(TensorType, like="source")

    syntax = "$source `by` $factor attr-dict `:` type($source)"

    def verify(self) -> None:
        if not isinstance(self.source.type.element, irtool.FloatType):
            raise self.error("needs a tensor of floats")


@irtool.canonical
def scale_by_one(op: Scale, build: Builder) -> Outcome:
    return op.source if op.factor == 1 else None


@irtool.interprets(Scale)
def scale_array(op: Scale, source: Any) -> Any:
    return source * source.dtype.type(op.factor)


@irtool.bufferizes(Scale, updates=0)
def scale_buffer(
    op: Scale, build: Builder, operands: Sequence[Value], results: Sequence[Value]
) -> None:
    element = op.source.type.element
    body = irtool.Block([element])
    build.create("linalg.map", results[0], regions=[irtool.Region([body])])
    inside = build.at_end(body)
    product = inside.create("arith.mulf", body.args[0], inside.constant(op.factor, element))
    inside.create("linalg.yield", product)
