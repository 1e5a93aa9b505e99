"""Pointers to a whole block of a strided tensor, which `tt.load` and `tt.store` take."""

from __future__ import annotations

from typing import ClassVar

from irtool.dialects.tt.pointers import BLOCK_POINTER, POINTER, Pointer, block_of
from irtool.ir.core import Operation
from irtool.ir.fields import Attr, Operand, Operands, Result
from irtool.ir.kinds import I32_ARRAY
from irtool.ir.traits import Pure
from irtool.ir.types import I32, I64
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState


def _require_rank(op: Operation, count: int) -> None:
    block = block_of(op.results[0].type)
    if block and block.rank != count:
        raise op.error(f"needs an offset for each of the {block.rank} dimensions of its block")


class MakeTensorPtr(Pure, name="tt.make_tensor_ptr"):
    """Points to the block at `offsets` of the tensor at `base`. Its `strides` count elements."""

    base = Operand(POINTER)
    shape = Operands(I64)
    strides = Operands(I64)
    offsets = Operands(I32)
    order = Attr(I32_ARRAY)
    result = Result(BLOCK_POINTER)

    equal_segments = True
    syntax = """
        $base `,` `[` $shape `]` `,` `[` $strides `]` `,` `[` $offsets `]` attr-dict
        `:` custom<types>(type($base), type($result))
    """

    @classmethod
    def parse_types(cls, p: OpParser, state: OperationState) -> None:
        pointer = p.abbreviated_type(Pointer.name)
        if not isinstance(pointer, Pointer) or (block := block_of(pointer)) is None:
            raise state.error("needs a pointer to a block")
        state.types.update(base=[pointer.replace(pointee=block.element)], result=[pointer])

    def print_types(self, p: OpPrinter) -> str:
        return p.type(self.result.type)

    def verify_signature(self) -> None:
        _require_rank(self, len(self.offsets))


class Advance(Pure, name="tt.advance"):
    """Moves a block pointer by `offsets` elements along each dimension."""

    ptr = Operand(BLOCK_POINTER, like="result")
    offsets = Operands(I32)
    result = Result(BLOCK_POINTER, like="ptr")

    syntax = "$ptr `,` `[` $offsets `]` attr-dict `:` type($result)"
    bare_types: ClassVar = {"result": "!tt.ptr"}

    def verify_signature(self) -> None:
        _require_rank(self, len(self.offsets))
