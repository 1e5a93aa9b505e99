"""Whether two runs print the same."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from irtool.check.compare.agreement import disagreements, has_moved, largest_error
from irtool.interp.printed import Printed
from irtool.interp.values.data import Data

_SHOWN = 60


def is_same_course(a: Printed, b: Printed) -> bool:
    """Whether they differ at most in their numbers."""
    return a.gaps == b.gaps and _types(a) == _types(b)


def _types(printed: Printed) -> list[object]:
    return [number.data.array.dtype for number in printed.numbers]


def as_data(printed: Printed) -> list[Data]:
    """The output as values that were compared: its numbers, or else its text."""
    if printed.numbers:
        return [number.data for number in printed.numbers]
    text = str(printed).encode(errors="surrogateescape")
    return [Data(np.frombuffer(text, np.int8))] if text else []


def printing_error(expected: Printed, found: Printed) -> float:
    pairs = zip(expected.numbers, found.numbers, strict=True)
    return max(largest_error(old.data, new.data) for old, new in pairs)


def output_difference(
    expected: Printed,
    found: Printed,
    tolerance: float = 0.0,
    perturbed: tuple[Sequence[Printed], Sequence[Printed]] = ((), ()),
) -> str | None:
    """`perturbed` holds the output of each version's perturbed runs, which took the same course."""
    was, now = str(expected), str(found)
    if was == now:
        return None
    if not is_same_course(expected, found):
        return _describe(was, now)
    for at, (old, new) in enumerate(zip(expected.numbers, found.numbers, strict=True)):
        if old.text == new.text:
            continue
        variants = [(old.data, other.numbers[at].data) for other in perturbed[0]]
        if any(has_moved(*variant) for variant in variants):
            variants += [(new.data, other.numbers[at].data) for other in perturbed[1]]
        # The same bits may print in two ways, as signed and as unsigned.
        is_respelled = old.data.undefined is None and old.data.array == new.data.array != 0
        if is_respelled or np.any(disagreements(old.data, new.data, tolerance, variants)):
            line = expected.before(at).count("\n") + 1
            return f"a number in line {line} of its output was {old.text}, and is now {new.text}"
    return None


def _describe(was: str, now: str) -> str:
    unequal = (at for at, (old, new) in enumerate(zip(was, now, strict=False)) if old != new)
    place = next(unequal, min(len(was), len(now)))
    start = max(was.rfind("\n", 0, place) + 1, place - _SHOWN // 2)
    lines = ("".join(text[start : start + _SHOWN].partition("\n")[:2]) for text in (was, now))
    old, new = (repr(line) if line else "missing" for line in lines)
    number = was.count("\n", 0, place) + 1
    return f"line {number} of its output was {old}, and is now {new}"
