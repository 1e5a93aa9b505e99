"""Tensor descriptors: blocks of a strided tensor in global memory, moved whole."""

from __future__ import annotations

from irtool.dialects.tt.memory import CACHE_HINTS, PADDING, HasCacheHints, Reads, Writes
from irtool.dialects.tt.pointers import POINTER
from irtool.dialects.tt.tiles import TILE
from irtool.ir.attributes import Attribute
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.core import Operation
from irtool.ir.fields import Attr, Operand, Operands, OptionalAttr, OptionalOperand, Result
from irtool.ir.kinds import integer, numbered
from irtool.ir.traits import Pure
from irtool.ir.types import I32, I64, DialectType, TensorType
from irtool.syntax.attrs.bodies import BodyPrinter, BodyReader
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState

_KINDS = ("add", "min", "max", "inc", "dec", "and", "or", "xor")
REDUCE_KIND = numbered(_KINDS, I32, first=1)


class TensorDesc(DialectType, name="tt.tensordesc"):
    block: TensorType
    """What one access moves. Its integers may have a sign, and it has a layout in shared memory."""
    is_spelled_as_tensor: bool = False
    """Older releases write `tensor<...>` around the block."""

    syntax = "`<` custom<block>($block, $is_spelled_as_tensor) `>`"
    lenient = True

    @staticmethod
    def parse_block(p: BodyReader) -> tuple[TensorType, bool]:
        if is_wrapped := p.accept("tensor"):
            p.expect("<")
        shape, element = p.shape(before_element=True), p.type()
        layout: Attribute | None = p.attribute() if p.accept(",") else None
        if is_wrapped:
            p.expect(">")
        if None in shape:
            raise p.error("a block needs a static shape")
        return TensorType(shape, element, layout), is_wrapped

    def print_block(self, p: BodyPrinter) -> str:
        text = p.type(self.block)
        return text if self.is_spelled_as_tensor else text.removeprefix("tensor<")[:-1]


class MakeTensorDescriptor(Pure, name="tt.make_tensor_descriptor"):
    """Describes the tensor at `base`. Its `strides` count elements."""

    base = Operand(POINTER)
    shape = Operands(I32)
    strides = Operands(I64)
    storage = OptionalOperand(ANY_TYPE)
    """Where the descriptor is kept, which Meta's fork of Triton lets a kernel choose."""
    padding = OptionalAttr(PADDING)
    result = Result(ANY_TYPE)

    syntax = """
        $base `,` `[` $shape `]` `,` `[` $strides `]`
        (`,` `descPtr` `=` $storage^ `:` type($storage))? attr-dict
        `:` custom<types>(type($base), type($result))
    """

    @classmethod
    def parse_types(cls, p: OpParser, state: OperationState) -> None:
        state.types["base"] = [p.abbreviated_type("tt.ptr")]
        p.expect(",")
        state.types["result"] = [p.abbreviated_type(TensorDesc.name)]

    def print_types(self, p: OpPrinter) -> str:
        # In full, which all releases and forks read.
        return p.types([self.base.type, self.result.type])

    def verify_signature(self) -> None:
        if len(self.shape) != len(self.strides):
            raise self.error("needs as many strides as sizes")


class DescriptorAccess(Operation):
    """Reads give the descriptor's padding outside the tensor, and writes there are dropped."""

    desc = Operand(ANY_TYPE)


class DescriptorLoad(DescriptorAccess, HasCacheHints, Reads, name="tt.descriptor_load"):
    """The block that starts at `indices`, with padding where it leaves the tensor."""

    indices = Operands(I32)
    result = Result(TILE)

    syntax = f"$desc `[` $indices `]` {CACHE_HINTS} attr-dict `:` type($desc) `->` type($result)"


class DescriptorStore(DescriptorAccess, Writes, name="tt.descriptor_store"):
    """Writes `source` to the block that starts at `indices`, as far as that is in the tensor."""

    source = Operand(TILE)
    indices = Operands(I32)
    reduce_kind = OptionalAttr(numbered(("none", *_KINDS), I32))
    """How Meta's fork of Triton spells a `tt.descriptor_reduce`."""

    syntax = """
        $desc `[` $indices `]` `,` $source (`reduce_kind` `=` $reduce_kind^)? attr-dict
        `:` type($desc) `,` type($source)
    """


class DescriptorReduce(DescriptorAccess, Writes, name="tt.descriptor_reduce"):
    """Combines `source` with the block that starts at `indices`, each element atomically."""

    kind = Attr(REDUCE_KIND)
    source = Operand(TILE)
    indices = Operands(I32)

    syntax = """
        $kind `,` $desc `[` $indices `]` `,` $source attr-dict `:` type($desc) `,` type($source)
    """


class _RowAccess(DescriptorAccess):
    rows = Operand(TILE)
    column = Operand(I32)


class DescriptorGather(_RowAccess, Reads, name="tt.descriptor_gather"):
    """A piece of each of the `rows` of a matrix, from `column` on."""

    result = Result(TILE)

    syntax = "$desc `[` $rows `,` $column `]` attr-dict `:` functional-type(operands, results)"


class DescriptorScatter(_RowAccess, Writes, name="tt.descriptor_scatter"):
    """Writes each row of `source` to one of the `rows` of a matrix, from `column` on."""

    source = Operand(TILE)

    syntax = "$desc `[` $rows `,` $column `]` `,` $source attr-dict `:` type(operands)"


class OldDescriptorLoad(DescriptorLoad, name="tt.experimental_descriptor_load"):
    """`tt.descriptor_load` up to Triton 3.3. In 3.2 it takes a pointer to a tensor map."""


class OldDescriptorStore(DescriptorStore, name="tt.experimental_descriptor_store"):
    """`tt.descriptor_store` up to Triton 3.3. In 3.2 it takes a pointer to a tensor map."""


class OldDescriptorGather(DescriptorGather, name="tt.experimental_descriptor_gather"):
    """`tt.descriptor_gather` in Triton 3.3."""


class OldDescriptorScatter(DescriptorScatter, name="tt.experimental_descriptor_scatter"):
    """`tt.descriptor_scatter` in Triton 3.3."""


class ReinterpretTensorDescriptor(Pure, name="tt.reinterpret_tensor_descriptor"):
    """The tensor map that `source` points to, as a descriptor."""

    source = Operand(ANY_TYPE)
    result = Result(ANY_TYPE)

    syntax = "$source attr-dict `:` type($source) `to` type($result)"


class TensorMapCreate(Writes, name="tt.experimental_tensormap_create"):
    """Writes a tensor map, which is a descriptor in memory, to `storage`.

    Its lists start with the innermost dimension. The strides count bytes, and leave that one out.
    """

    storage = Operand(ANY_TYPE)
    base = Operand(POINTER)
    block_shape = Operands(I32)
    shape = Operands(I32)
    strides = Operands(I64)
    element_strides = Operands(I32)
    elem_type = Attr(integer(I32))
    interleave_layout = Attr(integer(I32))
    swizzle_mode = Attr(integer(I32))
    fill_mode = Attr(integer(I32))

    syntax = """
        $storage `,` $base `,` `[` $block_shape `]` `,` `[` $shape `]` `,` `[` $strides `]`
        `,` `[` $element_strides `]` attr-dict `:` functional-type(operands, results)
    """


class TensorMapFence(Writes, name="tt.experimental_tensormap_fenceproxy_acquire"):
    """Makes the tensor map at `storage` visible to the copies that follow."""

    storage = Operand(ANY_TYPE)

    syntax = "$storage attr-dict `:` type($storage)"
