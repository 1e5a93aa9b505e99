"""The tensor ops. Each takes the dynamic sizes of its tensors as operands."""

from __future__ import annotations

from irtool.dialects.iree_syntax import (
    KeepsBits,
    KeepsTensor,
    SizedResult,
    SizedSource,
    parse_sized,
    print_sized,
    require_dims,
)
from irtool.dialects.shaped.rules import require_per_dimension, require_same_element
from irtool.ir.attributes import TypedAttr
from irtool.ir.constraints import ANY_TYPE, RANKED_TENSOR
from irtool.ir.core import Operation
from irtool.ir.fields import Attr, Operand, Operands, Result
from irtool.ir.kinds import attribute_of
from irtool.ir.traits import NoEffect, Pure
from irtool.ir.types import INDEX, element_of
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState


class Constant(Operation):
    value = Attr(attribute_of("elements", TypedAttr))


class StaticConstant(Constant, Pure, name="flow.tensor.constant"):
    """A tensor of the elements in `value`."""

    result = Result(RANKED_TENSOR, like="value")

    syntax = "attr-dict $value"


class DynamicConstant(Constant, name="flow.tensor.dynamic_constant"):
    """A constant whose type hides some of its sizes."""

    result = Result(RANKED_TENSOR)

    syntax = "attr-dict $value `->` type($result)"


class Reshape(KeepsBits, name="flow.tensor.reshape"):
    """The elements of `source` in another shape."""


class Bitcast(KeepsBits, name="flow.tensor.bitcast"):
    """The bits of `source` as another shape and element type."""


class Clone(KeepsTensor, name="flow.tensor.clone"):
    """A copy of `source`."""


class TensorTieShape(KeepsTensor, name="flow.tensor.tie_shape"):
    """`source`, whose dynamic sizes are the given values."""

    syntax = "$source attr-dict `:` custom<source>()"


class Blank(SizedResult):
    result_dims = Operands(INDEX)
    result = Result(RANKED_TENSOR)

    syntax = "`:` custom<result>() attr-dict-with-keyword"


class Empty(Blank, NoEffect, name="flow.tensor.empty"):
    """A tensor of uninitialized elements."""


class Alloca(Blank, name="flow.tensor.alloca"):
    """A tensor of uninitialized elements, with storage of its own."""


class Splat(SizedResult, NoEffect, name="flow.tensor.splat"):
    """A tensor whose elements are all `value`."""

    value = Operand(ANY_TYPE, like="result", via=element_of)
    result_dims = Operands(INDEX)
    result = Result(RANKED_TENSOR)

    syntax = "$value `:` custom<result>() attr-dict-with-keyword"


class Load(SizedSource, NoEffect, name="flow.tensor.load"):
    """One element of `source`."""

    source = Operand(RANKED_TENSOR)
    source_dims = Operands(INDEX)
    indices = Operands(INDEX)
    result = Result(ANY_TYPE, like="source", via=element_of)

    syntax = "$source (`[` $indices^ `]`)? `:` custom<source>() attr-dict-with-keyword"

    def verify_signature(self) -> None:
        require_per_dimension(self, "indices", self.indices, self.source.type)


class Store(SizedSource, NoEffect, name="flow.tensor.store"):
    """`source`, with `value` in place of one element."""

    value = Operand(ANY_TYPE, like="source", via=element_of)
    source = Operand(RANKED_TENSOR)
    source_dims = Operands(INDEX)
    indices = Operands(INDEX)
    result = Result(RANKED_TENSOR, like="source")

    syntax = "$value `,` $source (`[` $indices^ `]`)? `:` custom<source>() attr-dict-with-keyword"

    def verify_signature(self) -> None:
        require_per_dimension(self, "indices", self.indices, self.source.type)


class Slice(SizedSource, SizedResult, NoEffect, name="flow.tensor.slice"):
    """A part of `source` that is contiguous in memory."""

    source = Operand(RANKED_TENSOR)
    source_dims = Operands(INDEX)
    starts = Operands(INDEX)
    lengths = Operands(INDEX)
    result_dims = Operands(INDEX)
    result = Result(RANKED_TENSOR)

    syntax = """
        $source `[` $starts `for` $lengths `]` `:` custom<source>() `->` custom<result>()
        attr-dict-with-keyword
    """

    def verify_signature(self) -> None:
        require_per_dimension(self, "starts", self.starts, self.source.type)
        require_per_dimension(self, "lengths", self.lengths, self.source.type)
        require_same_element(self, self.source.type, self.result.type)


class Update(SizedSource, NoEffect, name="flow.tensor.update"):
    """`target`, with `source` in place of a part that is contiguous in memory."""

    target = Operand(RANKED_TENSOR)
    target_dims = Operands(INDEX)
    starts = Operands(INDEX)
    source = Operand(RANKED_TENSOR)
    source_dims = Operands(INDEX)
    result = Result(RANKED_TENSOR, like="target")

    syntax = """
        $source `,` $target `[` $starts `]` `:` custom<source>() `->` custom<target>()
        attr-dict-with-keyword
    """

    @classmethod
    def parse_target(cls, p: OpParser, state: OperationState) -> None:
        p.expect(p.tokens[state.operands["target"][0].position], "as")
        parse_sized(p, state, "target")

    def print_target(self, p: OpPrinter) -> str:
        return f"{p.value(self.target)} as {print_sized(p, [self.target], self.target_dims)}"

    def verify_signature(self) -> None:
        require_dims(self, [self.target.type], self.target_dims)
        require_per_dimension(self, "starts", self.starts, self.target.type)
        require_same_element(self, self.source.type, self.target.type)
