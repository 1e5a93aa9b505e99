"""Buffers in shared memory, and the moves between them and registers."""

from __future__ import annotations

from irtool.dialects.tt.pointers import require_alike
from irtool.dialects.tt.tiles import UNARY_SYNTAX
from irtool.dialects.ttg.eras import TOKEN, since_3_2
from irtool.dialects.ttg.protocol import Access, Allocates, Destroys
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.core import Operation
from irtool.ir.fields import Attr, Operand, OptionalAttr, OptionalOperand, Result
from irtool.ir.kinds import integer
from irtool.ir.traits import Pure
from irtool.ir.types import I32
from irtool.ir.uniform import CopiesElements

INT32 = integer(I32)
ALLOC_SYNTAX = "($source^)? attr-dict `:` functional-type(operands, results)"


@since_3_2()
class ConvertLayout(Pure, CopiesElements, name="ttg.convert_layout"):
    """The same tile, spread over the threads in another way."""

    source = Operand(ANY_TYPE)
    result = Result(ANY_TYPE)

    syntax = UNARY_SYNTAX

    def verify_signature(self) -> None:
        require_alike(self, "its results", self.result_types, self.operand_types)


@since_3_2()
class LocalAlloc(Allocates, name="ttg.local_alloc"):
    """A new buffer in shared memory, which holds `source` if that is given."""

    source = OptionalOperand(ANY_TYPE)
    alignment = OptionalAttr(INT32)
    result = Result(ANY_TYPE, effects=["allocate"])

    syntax = ALLOC_SYNTAX


@since_3_2(buffer="!tt.memdesc")
class LocalDealloc(Destroys, name="ttg.local_dealloc"):
    """Frees a buffer in shared memory."""

    buffer = Operand(ANY_TYPE)

    syntax = "$buffer attr-dict `:` type($buffer)"


@since_3_2()
class LocalLoad(Access, name="ttg.local_load"):
    """Reads a buffer into a tile."""

    source = Operand(ANY_TYPE, effects=["read"])
    token = OptionalOperand(TOKEN)
    result = Result(ANY_TYPE)

    syntax = "$source (`token` $token^)? attr-dict `:` type($source) `->` type($result)"


class LocalGather(Access, name="ttg.local_gather"):
    """Reads the elements of a buffer that `indices` name along `axis`."""

    source = Operand(ANY_TYPE, effects=["read"])
    indices = Operand(ANY_TYPE)
    token = OptionalOperand(TOKEN)
    axis = Attr(INT32)
    result = Result(ANY_TYPE)

    syntax = """$source `[` $indices `]` (`token` $token^)? attr-dict
        `:` type($source) `,` type($indices) `->` type($result)"""


@since_3_2()
class LocalStore(Access, name="ttg.local_store"):
    """Writes a tile into a buffer."""

    source = Operand(ANY_TYPE)
    dest = Operand(ANY_TYPE, effects=["write"])

    syntax = "$source `,` $dest attr-dict `:` type($source) `->` type($dest)"


class GlobalScratchAlloc(Operation, name="ttg.global_scratch_alloc"):
    """A pointer to `nbytes` of global memory that only this program uses."""

    nbytes = Attr(INT32)
    alignment = OptionalAttr(INT32)
    result = Result(ANY_TYPE)

    syntax = "attr-dict `:` type($result)"
