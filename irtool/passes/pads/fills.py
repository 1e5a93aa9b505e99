"""Padding values."""

from __future__ import annotations

from typing import NamedTuple

from irtool.analysis.constants.scalars import uniform_element
from irtool.dialects import arith, tensor
from irtool.ir.attributes import Attribute
from irtool.ir.cloning import clone
from irtool.ir.core import Operation, Value
from irtool.ir.effects import is_effect_free
from irtool.ir.traits import constant_of
from irtool.ir.types import TensorType, UnrankedTensorType
from irtool.rewrite import Builder, Declined

_AnyTensor = TensorType | UnrankedTensorType


class Fill(NamedTuple):
    """One scalar for all positions. `source` is a value at hand, or a constant op to copy."""

    source: Value | Operation | None
    constant: Attribute | None

    @classmethod
    def of(cls, value: Value) -> Fill:
        return cls(value, constant_of(value))

    @property
    def identity(self) -> object:
        return self.constant or self.source

    def same_bits(self, other: Fill) -> bool:
        if self.constant is None or other.constant is None:
            return self.source is other.source
        return self.constant is other.constant

    def difference(self, other: Fill) -> str:
        if self.constant is None or other.constant is None:
            return "the padding values may differ"
        return f"the padding values differ: {self.constant} and {other.constant}"

    def value(self, build: Builder) -> Value:
        if isinstance(self.source, Value):
            return self.source
        if self.source is not None:
            return build.insert(clone(self.source)).results[0]
        assert self.constant is not None
        return build.insert(arith.Constant.of(self.constant)).result


def uniform(value: Value) -> Fill | None:
    """The scalar that `value` is, or that it holds everywhere."""
    element = uniform_element(value) if isinstance(value.type, _AnyTensor) else value
    if isinstance(element, Value):
        return Fill.of(element)
    is_spellable = element is not None and not getattr(element.type, "sign", "")
    return Fill(None, element) if is_spellable else None


def fill_of(op: tensor.Pad) -> Fill | Declined:
    """What the body yields, if nothing else about it can be noticed."""
    block = op.regions[0].blocks[0]
    end = block.terminator
    if block.first is end and end.operands[0].block is not block:
        return Fill.of(end.operands[0])
    if not is_effect_free(op):
        return Declined("the body that gives the padding value may have effects", op)
    value = op.fill
    if value is None:
        if any(arg.users for arg in block.args):
            return Declined("a padding value depends on the position", op)
        return Declined("a padding value is computed in the pad's body", op)
    if value.block is block:
        return Fill(value.producer, constant_of(value))
    return Fill.of(value)
