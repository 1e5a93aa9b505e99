"""Quidditch's dma dialect: copies that run while the program goes on, until it waits for them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

from irtool.dialects.shaped.rules import (
    may_equal,
    require_compatible,
    require_per_dimension,
    require_same_element,
    static_shape,
    total,
)
from irtool.ir.attributes import UNIT, Attribute
from irtool.ir.constraints import RANKED_MEMREF, RANKED_TENSOR
from irtool.ir.core import Operation, Value
from irtool.ir.fields import DYNAMIC, Attr, Flag, Operand, Operands, OptionalAttr, Result
from irtool.ir.kinds import ANY_ATTR, I64_ARRAY
from irtool.ir.traits import NoEffect, Pure
from irtool.ir.types import INDEX, OpaqueType, Shape, TensorType
from irtool.syntax.ops.custom import CustomSyntax
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState, Use

TOKEN = OpaqueType("!dma.token")

Amounts = Sequence[int | Value]


class StartTensorCopy(NoEffect, CustomSyntax, name="dma.start_tensor_copy"):
    """Starts to copy `source` to `memory_space`, with `padding` more elements at each end.

    Those are zero bits, or undefined. The result has only a shape until it is waited for.
    """

    source = Operand(RANKED_TENSOR)
    high_pad = Operands(INDEX)
    memory_space = Attr(ANY_ATTR)
    static_high_pad = OptionalAttr(I64_ARRAY)
    undef_padding = Flag()
    result = Result(RANKED_TENSOR, hint="result")
    token = Result(TOKEN, hint="token")

    @classmethod
    def of(
        cls,
        source: Value,
        space: Attribute,
        padding: Amounts | None = None,
        type: TensorType | None = None,
        *,
        undefined: bool = False,
    ) -> Self:
        return cls.build(
            source=source,
            memory_space=space,
            high_pad=[each for each in padding or () if isinstance(each, Value)],
            static_high_pad=padding and [e if isinstance(e, int) else DYNAMIC for e in padding],
            undef_padding=undefined and bool(padding),
            result=type or source.type,
        )

    @property
    def padding(self) -> Amounts:
        """An amount for each dimension."""
        if self.static_high_pad is None:
            return [0] * self.source.type.rank
        values = iter(self.high_pad)
        return [next(values) if each == DYNAMIC else each for each in self.static_high_pad]

    @property
    def is_padded(self) -> bool:
        return any(amount != 0 for amount in self.padding)

    @property
    def padded_shape(self) -> Shape:
        terms = zip(self.source.type.shape, static_shape(self.padding), strict=True)
        return tuple(map(total, terms))

    @property
    def is_speculatable(self) -> bool:
        return not self.high_pad and self.padded_shape == self.result.type.shape

    @classmethod
    def parse(cls, p: OpParser, state: OperationState) -> None:
        p.expect("of")
        state.operands["source"] = [p.operand()]
        p.expect("to")
        state.attrs["memory_space"] = p.attribute(typed=p.peek()[:1].isdigit())
        if p.accept("pad"):
            p.expect("with")
            if p.keyword(("zero", "undef")) == "undef":
                state.attrs["undef_padding"] = UNIT
            p.expect("by")
            amounts = p.listed("[]", p.mixed_index)
            state.operands["high_pad"] = [each for each in amounts if isinstance(each, Use)]
            constants = [DYNAMIC if isinstance(each, Use) else each for each in amounts]
            state.attrs["static_high_pad"] = I64_ARRAY.encode(constants)
        source = p.type() if p.accept(":") else None
        p.expect("->")
        result = p.type()
        state.types["source"], state.types["result"] = [source or result], [result]
        state.add_attrs(p.attr_dict())

    def print(self, p: OpPrinter) -> str:
        text = f" of {p.value(self.source)} to {p.attribute(self.memory_space)}"
        spelled = ["memory_space"]
        if has_amounts := self.static_high_pad is not None:
            fill = "undef" if self.undef_padding else "zero"
            text += f" pad with {fill} by {p.mixed(self.padding)}"
            spelled += ["static_high_pad", "undef_padding"]
        if has_amounts or self.source.type is not self.result.type:
            text += f" : {p.type(self.source.type)}"
        return f"{text} -> {p.type(self.result.type)}{p.attr_dict(self, spelled)}"

    def verify_signature(self) -> None:
        source, result = self.source.type, self.result.type
        if list(self.static_high_pad or ()).count(DYNAMIC) != len(self.high_pad):
            raise self.error("needs an operand for each dynamic entry of 'static_high_pad'")
        require_same_element(self, source, result)
        require_per_dimension(self, "padding amounts", self.padding, source)
        require_per_dimension(self, "sizes in its result", result.shape, source)
        if any(isinstance(amount, int) and amount < 0 for amount in self.padding):
            raise self.error("cannot pad by a negative amount")
        for dim, size in enumerate(self.padded_shape):
            if not may_equal(size, result.shape[dim]):
                raise self.error(
                    f"gives dimension {dim} the size {size}, but its result is {result}"
                )


class WaitForTensorCopy(Pure, name="dma.wait_for_tensor_copy"):
    """The tensor `pending`, once the copy of `source` that `token` stands for has ended."""

    pending = Operand(RANKED_TENSOR)
    token = Operand(TOKEN)
    source = Operand(RANKED_TENSOR)
    result = Result(RANKED_TENSOR, like="pending")

    syntax = (
        "`of` $source `:` type($source) `to` $pending `using` $token `->` type($pending) attr-dict"
    )

    @classmethod
    def of(cls, start: StartTensorCopy) -> Self:
        return cls.build(pending=start.result, token=start.token, source=start.source)

    @property
    def start(self) -> StartTensorCopy | None:
        """The op that all three operands come straight from."""
        op = self.pending.producer
        if isinstance(op, StartTensorCopy) and (op.token, op.source) == (self.token, self.source):
            return op
        return None


class Transfer(Operation):
    """Starts to write `dest`. It declares no effects, because they outlast the op."""

    token = Result(TOKEN)


class StartTransfer(Transfer, name="dma.start_transfer"):
    """Starts to copy `source` to `dest`."""

    source = Operand(RANKED_MEMREF)
    dest = Operand(RANKED_MEMREF)

    syntax = "`from` $source `:` type($source) `to` $dest `:` type($dest) attr-dict"

    def verify_signature(self) -> None:
        require_compatible(self, self.source.type, self.dest.type)


class StartZeroMemTransfer(Transfer, name="dma.start_zero_mem_transfer"):
    """Starts to fill `dest` with zero bits."""

    dest = Operand(RANKED_MEMREF)

    syntax = "$dest `:` type($dest) attr-dict"


class WaitForTransfer(Operation, name="dma.wait_for_transfer"):
    """Waits for the transfer that `token` stands for, and so for all that started before it."""

    token = Operand(TOKEN)

    syntax = "$token attr-dict"


class CompletedToken(Pure, name="dma.completed_token"):
    """A token that stands for no transfer."""

    token = Result(TOKEN)

    syntax = "attr-dict"


def is_completed(token: Value) -> bool:
    return isinstance(token.producer, CompletedToken)
