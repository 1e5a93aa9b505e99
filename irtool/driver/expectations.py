"""Checks diagnostics against the `expected-error {{...}}` comments of their input."""

from __future__ import annotations

import re
from collections.abc import Iterator

from irtool.ir.diagnostics import Diagnostic, IRError
from irtool.ir.source import Origin, Source

_DESIGNATOR = re.compile(
    r"expected-(?P<severity>error|note|remark|warning)(?P<regex>-re)? *"
    r"(?:@(?P<where>[+-]\d{1,9}|above|below|unknown))? *\{\{(?=(?P<text>.*)\}\}[ \t]*$)"
)
_POSIX_CLASSES = {
    "[:alnum:]": "a-zA-Z0-9",
    "[:alpha:]": "a-zA-Z",
    "[:blank:]": r" \t",
    "[:digit:]": "0-9",
    "[:lower:]": "a-z",
    "[:space:]": r"\s",
    "[:upper:]": "A-Z",
    "[:xdigit:]": "0-9a-fA-F",
}


class _Expectation:
    def __init__(self, designator: re.Match[str], origin: Origin) -> None:
        self.severity = designator["severity"]
        self.text = designator["text"]
        self.origin = origin
        self.is_met = False
        try:
            self.regex = re.compile(
                _regex(self.text) if designator["regex"] else re.escape(self.text)
            )
        except re.error as error:
            raise IRError(f"bad regular expression: {error.msg}", origin) from None


class Expectations:
    """What `source` expects. With `only_expected`, other diagnostics are no fault."""

    def __init__(self, source: Source, only_expected: bool) -> None:
        self._only_expected = only_expected
        self._faults: list[Diagnostic] = []
        self._all: list[_Expectation] = []
        self._by_line: dict[int | None, list[_Expectation]] = {}
        for line, expectation in _read(source):
            self._all.append(expectation)
            self._by_line.setdefault(line, []).append(expectation)

    def hear(self, diagnostic: Diagnostic) -> bool:
        """Match it and its notes, and return whether it was expected."""
        is_expected = self._match(diagnostic)
        for note in diagnostic.notes:
            self._match(note)
        return is_expected

    def _match(self, part: Diagnostic) -> bool:
        place = part.place
        here = self._by_line.get(place.line if place else None, [])
        similar = [each for each in here if each.regex.search(part.message)]
        same = [each for each in similar if each.severity == part.severity]
        if same:
            next((each for each in same if not each.is_met), same[0]).is_met = True
        elif not self._only_expected:
            instead = f" (the comment expects a {similar[0].severity})" if similar else ""
            message = f"unexpected {part.severity}: {part.message}{instead}"
            self._faults.append(Diagnostic("error", message, part.origin))
        return bool(same)

    def faults(self) -> list[Diagnostic]:
        """An error for each diagnostic that was not expected, and for each that never came."""
        return self._faults + [
            Diagnostic("error", f'expected {e.severity} "{e.text}" was not produced', e.origin)
            for e in self._all
            if not e.is_met
        ]


def _read(source: Source) -> Iterator[tuple[int | None, _Expectation]]:
    """Each expectation, after the line that it speaks of."""
    offset, last_plain_line = 0, 0
    for_next_plain_line: list[_Expectation] = []
    for line, text in enumerate(source.text.split("\n"), source.first_line):
        designator = _DESIGNATOR.search(text) if text.rstrip().endswith("}}") else None
        if designator is None:
            last_plain_line = line
            yield from ((line, waiting) for waiting in for_next_plain_line)
            for_next_plain_line.clear()
        else:
            expectation = _Expectation(designator, (source, offset + designator.start()))
            match designator["where"]:
                case "below":
                    for_next_plain_line.append(expectation)
                case "above":
                    yield last_plain_line, expectation
                case "unknown":
                    yield None, expectation
                case distance:
                    yield line + int(distance or 0), expectation
        offset += len(text) + 1
    yield from ((0, waiting) for waiting in for_next_plain_line)


def _regex(text: str) -> str:
    """In an `expected-*-re` comment, only what stands in inner `{{ }}` is a regular expression."""
    pieces = re.split(r"\{\{(.*?)\}\}", text)
    if any("{{" in plain for plain in pieces[::2]):
        raise re.error("a '{{' is not closed")
    for name, members in _POSIX_CLASSES.items():
        pieces[1::2] = [piece.replace(name, members) for piece in pieces[1::2]]
    return "".join(f"(?:{p})" if index % 2 else re.escape(p) for index, p in enumerate(pieces))
