"""IREE's `hal` dialect: targets, and how tensors enter and leave a program."""

from __future__ import annotations

from irtool.dialects.iree_syntax import SizedResult, SizedSource, parse_sized
from irtool.ir.attributes import DialectAttr, DictAttr, TypeAttr
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.core import Operation
from irtool.ir.fields import (
    Attr,
    Flag,
    Operand,
    Operands,
    OptionalAttr,
    OptionalOperand,
    Result,
    Results,
)
from irtool.ir.kinds import ANY_ATTR, STRING, TYPE, integer
from irtool.ir.traits import NoEffect
from irtool.ir.types import INDEX, DialectType, Type
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState


class ExecutableTarget(DialectAttr, name="hal.executable.target"):
    backend: str
    format: str
    configuration: DictAttr | None = None

    syntax = "`<` $backend `,` $format (`,` $configuration^)? `>`"
    lenient = True


class BufferView(DialectType, name="hal.buffer_view"):
    """A buffer that knows its shape and element type."""


class Buffer(DialectType, name="hal.buffer"):
    """Storage on a device."""


class Fence(DialectType, name="hal.fence"):
    """Tells when work is done."""


def _parse_encoded(p: OpParser, state: OperationState, field: str, key: str) -> None:
    """`type{%size}`, or `encoding as type{%size}` where the caller sees another type."""
    start = p.pos
    state.attrs[key] = TypeAttr(p.type())
    if not p.accept("as"):
        p.pos = start
    parse_sized(p, state, field)


def _print_encoding(p: OpPrinter, encoding: Type, type: Type) -> str:
    return "" if encoding is type else f"{p.type(encoding)} as "


_ON = "(`on` `(` qualified($affinity)^ `)`)?"
_WAIT = "(`wait` `(` $fence^ `)` `=` `` `>`)?"


class Import(SizedResult, name="hal.tensor.import"):
    """The contents of a buffer view, as a tensor."""

    source = Operand(ANY_TYPE)
    result_dims = Operands(INDEX)
    fence = OptionalOperand(Fence())
    offset = OptionalOperand(INDEX)
    encoding = Attr(TYPE, key="target_encoding")
    consume = Flag()
    label = OptionalAttr(STRING, key="name")
    affinity = OptionalAttr(ANY_ATTR)
    result = Result(ANY_TYPE)

    syntax = f"""
        {_ON} {_WAIT} (`consume` $consume^)? $source ($label^)? (`offset` `(` $offset^ `)`)?
        `:` type($source) `->` custom<encoded>($encoding) attr-dict
    """

    @classmethod
    def parse_encoded(cls, p: OpParser, state: OperationState) -> None:
        _parse_encoded(p, state, "result", "target_encoding")

    def print_encoded(self, p: OpPrinter) -> str:
        return _print_encoding(p, self.encoding, self.result.type) + self.print_result(p)


class Export(SizedSource, name="hal.tensor.export"):
    """A buffer view of a tensor."""

    source = Operand(ANY_TYPE)
    source_dims = Operands(INDEX)
    encoding = Attr(TYPE, key="source_encoding")
    label = OptionalAttr(STRING, key="name")
    affinity = OptionalAttr(ANY_ATTR)
    result = Result(ANY_TYPE)

    syntax = f"{_ON} $source ($label^)? `:` custom<encoded>($encoding) `->` type($result) attr-dict"

    @classmethod
    def parse_encoded(cls, p: OpParser, state: OperationState) -> None:
        _parse_encoded(p, state, "source", "source_encoding")

    def print_encoded(self, p: OpPrinter) -> str:
        return _print_encoding(p, self.encoding, self.source.type) + self.print_source(p)


class Alias(SizedSource, name="hal.tensor.alias"):
    """`source`, which is to be kept in `storage`."""

    source = Operand(ANY_TYPE)
    source_dims = Operands(INDEX)
    storage = Operand(ANY_TYPE)
    fence = OptionalOperand(Fence())
    affinity = OptionalAttr(ANY_ATTR)
    result = Result(ANY_TYPE, like="source")

    syntax = f"""
        {_ON} {_WAIT} $source `:` custom<source>() `to` $storage `:` type($storage) attr-dict
    """


class Barrier(Operation, name="hal.tensor.barrier"):
    """Gives its tensors, and signals `fence` once they are computed."""

    values = Operands(ANY_TYPE)
    fence = Operand(Fence())
    returned = Results(ANY_TYPE, like="values")

    syntax = """
        `join` `(` $values `:` type($values) `)` `=` `` `>` $fence `:` type($fence)
        attr-dict-with-keyword
    """


class Dim(NoEffect, name="hal.buffer_view.dim"):
    """A size of a buffer view."""

    view = Operand(BufferView())
    index = Attr(integer(INDEX, minimum=0))
    result = Result(INDEX)

    syntax = "`<` $view `:` type($view) `>` `` `[` $index `]` `:` type($result) attr-dict"
