"""The rule by which each elementwise op computes one element."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from irtool.ir.attributes import Attribute
from irtool.ir.core import Operation

ScalarRule = Callable[..., Attribute | tuple[Attribute, ...] | None]
"""Takes the op, then an IntegerAttr or a FloatAttr for each operand."""

RuleT = TypeVar("RuleT", bound=ScalarRule)

SCALAR_RULES: dict[type[Operation], ScalarRule] = {}


def evaluates(*kinds: type[Operation]) -> Callable[[RuleT], RuleT]:
    """Make the decorated function the rule of these op classes."""

    def register(rule: RuleT) -> RuleT:
        SCALAR_RULES.update(dict.fromkeys(kinds, rule))
        return rule

    return register
