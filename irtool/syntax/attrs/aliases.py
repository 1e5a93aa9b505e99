"""Names for aliases, and the layout of a file around its body.

An alias's number depends on all the others, so printed text holds a placeholder for each until
the whole module is known.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import count

from irtool.ir.attributes import UNIT, AffineMapAttr, DistinctAttr, IntegerSetAttr
from irtool.ir.locations import Location
from irtool.ir.types import TupleType
from irtool.syntax.attrs.builtin_printer import Value

_PLACEHOLDER = re.compile("\0([0-9]+)\0")
_LONGEST_INLINE_TUPLE = 16


def alias_stem(value: Value) -> str | None:
    """The name that mlir-opt numbers the alias of such a value under, if it gives it one."""
    if isinstance(value, AffineMapAttr):
        return "#map"
    if isinstance(value, Location):
        return "#loc"
    if isinstance(value, IntegerSetAttr):
        return "#set"
    if isinstance(value, DistinctAttr) and value.value is not UNIT:
        return "#distinct"
    if isinstance(value, TupleType) and len(value.types) > _LONGEST_INLINE_TUPLE:
        return "!tuple"
    return None


class Placeholders:
    def __init__(self) -> None:
        self._resolvers: list[Callable[[], str]] = []
        self._resolved: dict[str, str] = {}

    def add(self, resolve: Callable[[], str]) -> str:
        """Text that `expand` replaces by the result of one call to `resolve`."""
        self._resolvers.append(resolve)
        return f"\0{len(self._resolvers) - 1}\0"

    def expand(self, text: str) -> str:
        return "".join(self.pieces(text)) if "\0" in text else text

    def pieces(self, text: str) -> list[str]:
        pieces = _PLACEHOLDER.split(text)
        numbers = pieces[1::2]
        for number in dict.fromkeys(numbers):
            if number not in self._resolved:
                self._resolved[number] = self._resolvers[int(number)]()
        pieces[1::2] = map(self._resolved.__getitem__, numbers)
        return pieces


class Printed:
    """A value's own text, the text that refers to it, and its parts that lead to an alias.

    `depth` counts the levels down to the deepest alias within, and is 0 if there is none.
    """

    __slots__ = ("depth", "parts", "reference", "stem", "text", "value")

    def __init__(self, value: Value, text: str, parts: list[Printed], stem: str | None) -> None:
        self.value = value
        self.text = self.reference = text
        self.parts = parts
        self.stem = stem
        self.depth: int = 1 + max(part.depth for part in parts) if parts else int(stem is not None)


class GeneratedAliases:
    """The values that have earned an alias, in the order in which they were met."""

    def __init__(self) -> None:
        self._claimed: dict[Value, Printed] = {}
        self._deferrable: dict[Printed, bool] = {}
        self._needed_early: set[Value] = set()

    def claim(self, printed: Printed, deferrable: bool = False) -> None:
        """Only what nothing but ops' locations refer to may be defined after the body."""
        if not printed.depth or self._deferrable.get(printed) in (False, deferrable):
            return
        self._deferrable[printed] = deferrable
        if printed.stem:
            self._claimed.setdefault(printed.value, printed)
            if not deferrable:
                self._needed_early.add(printed.value)
        for part in printed.parts:
            self.claim(part, deferrable)

    def is_deferred(self, value: Value) -> bool:
        return value not in self._needed_early

    def name(self, named: Iterable[Value], taken: set[str]) -> dict[Value, str]:
        """Names outside `taken` for all but the `named` values, in the order of definition."""
        skipped = set(named)
        claimed = [printed for value, printed in self._claimed.items() if value not in skipped]
        claimed.sort(key=lambda printed: (printed.depth, printed.stem))
        numbers: defaultdict[str | None, Iterator[int]] = defaultdict(count)
        names = {}
        for printed in claimed:
            candidates = (f"{printed.stem}{number or ''}" for number in numbers[printed.stem])
            names[printed.value] = next(name for name in candidates if name not in taken)
        return names
