"""The patterns of `--canonicalize`. A dialect's own load when the pass first meets the dialect."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from irtool.ir.core import Operation
from irtool.ir.interfaces import CountingLoop
from irtool.ir.op_table import OpTable, is_built_in
from irtool.rewrite.builder import Builder
from irtool.rewrite.patterns import Op_contra, Outcome, Pattern

_PATTERNS: OpTable[Pattern[Any]] = OpTable("patterns", "irtool.passes.canonicalize")


def canonical(
    function: Callable[[Op_contra, Builder], Outcome], kind: Any = None
) -> Pattern[Op_contra]:
    """Make a pattern as `pattern` does, and offer it to `--canonicalize`.

    It is tried on the class in the function's first annotation. Above `@pattern("name")`, it offers
    that pattern.

    It must bring the IR nearer to a fixed point, whatever other patterns do. It may follow any
    operand to its producer, because it sees no use-def cycle, and nothing beyond the border of an
    unknown op. It makes a constant in place; the pass then shares and hoists it.
    """
    rule = function if isinstance(function, Pattern) else Pattern(function, kind)
    _PATTERNS.append([rule.kind], rule, rule.function)
    return rule


def benefit(amount: int) -> Callable[[Pattern[Op_contra]], Pattern[Op_contra]]:
    """Above `canonical`: try this pattern before those with a lower benefit. The default is 0."""

    def rank(rule: Pattern[Op_contra]) -> Pattern[Op_contra]:
        rule.benefit = amount
        return rule

    return rank


def canonical_patterns(kind: type[Operation]) -> list[Pattern[Any]]:
    """Those that fit `kind`: the plugins' first, then by benefit, then by name."""
    if issubclass(kind, CountingLoop):
        _PATTERNS.load("control_flow")
    return sorted(dict.fromkeys(_PATTERNS.all(kind)), key=_rank)


def _rank(rule: Pattern[Any]) -> tuple[bool, int, str]:
    is_own = is_built_in(rule.function)
    return is_own, -rule.benefit, rule.name if is_own else ""
