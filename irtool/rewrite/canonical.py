"""The patterns of `--canonicalize`. A dialect's own load when the pass first meets the dialect."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from irtool.ir.core import Operation
from irtool.rewrite.builder import Builder
from irtool.rewrite.patterns import Op_contra, Outcome, Pattern

_patterns: list[Pattern[Any]] = []


def canonical(
    function: Callable[[Op_contra, Builder], Outcome], kind: Any = None
) -> Pattern[Op_contra]:
    """Like `pattern`, and offers the pattern to `--canonicalize`.

    It must bring the IR nearer to a fixed point, whatever other patterns do. It may follow any
    operand to its producer: it sees no use-def cycle, and nothing beyond an unknown op's border.
    It makes a constant in place; the pass then shares and hoists it.
    """
    rule = function if isinstance(function, Pattern) else Pattern(function, kind)
    _patterns.append(rule)
    return rule


def canonical_patterns(kind: type[Operation]) -> list[Pattern[Any]]:
    """Those loaded so far that fit `kind`: by module name, and in a module as written."""
    fitting = [rule for rule in _patterns if issubclass(kind, rule.kind)]
    return sorted(fitting, key=lambda rule: rule.function.__module__)
