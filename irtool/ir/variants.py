"""Ops that share a name with another op, but not its traits or its meaning."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from irtool.ir.attributes import Attribute
from irtool.ir.core import Operation
from irtool.ir.types import Type

VARIANTS: dict[type[Operation], type[Variant]] = {}


class Variant(Operation):
    """`class B(Variant, of=A)` takes the place of `A` where it `applies`.

    It is no subclass of `A`, so no rule for `A` touches it. Its syntax must read both, into fields
    of the same names.
    """

    def __init_subclass__(cls, of: type[Operation] | None = None) -> None:
        super().__init_subclass__()
        if of is not None:
            cls.name = of.name
            VARIANTS[of] = cls

    @classmethod
    def applies(cls, attrs: Mapping[str, Attribute], types: Iterable[Type]) -> bool:
        """`types` are those of the op's operands and results that its text states."""
        raise NotImplementedError


def class_for(
    op_class: type[Operation], attrs: Mapping[str, Attribute], types: Iterable[Type]
) -> type[Operation]:
    variant = VARIANTS.get(op_class)
    return variant if variant and variant.applies(attrs, types) else op_class
