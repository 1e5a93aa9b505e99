"""Cuts MLIR text into tokens.

A token is just its text, and one pattern finds all but the bulky ones. `word<...>`, `<{...}>` and a
dictionary `{key = ...}` are one token each, so that each distinct text is parsed once. Where one
nests too deeply for the pattern, has a space before its `<` or a value after it, it comes apart
into loose tokens, which the cursor gathers again.

In a large file the same few texts stand between the names of values, so each is scanned only once.
"""

from __future__ import annotations

import re
import sys
from array import array
from collections.abc import Iterable, Mapping
from functools import cached_property

from irtool.ir.diagnostics import IRError
from irtool.ir.source import Origin, Source
from irtool.syntax.attrs.reader import AttributeReader
from irtool.syntax.bulk import find_constants, find_trailer

# A class of one character scans several times as fast, which counts in a large hex constant.
STRING = r'"(?:0x[^"]{4096,}+(?<!\\)|(?:[^"\\\n]++|\\.)*+)"'
COMMENT = r"//[^\n]*+"
SUFFIX_ID = r"(?:\d++|[A-Za-z_$.-][\w$.-]*+)"
VALUE = rf"%{SUFFIX_ID}(?:#\d++)?"
_WORD = r"[A-Za-z_][\w$.]*+"
_NAME = rf"(?:{_WORD}|[#!]{SUFFIX_ID})"
# A `<` or `>` that is no bracket: in `affine_set<(d0) : (d0 >= 0)>` and in `a <- b`, but not in
# `%t : tensor<f32>= %u` or `dense<-1>`.
_SIGN = r"(?:<=|>=(?!\s*(?:%|dense|uninitialized))|<(?<=\s<)-(?:>|(?=\s)))"


def _nested(opener: str, content: str, closer: str, depth: int) -> str:
    inner = "|" + _nested(opener, content, closer, depth - 1) if depth > 1 else ""
    return f"{opener}(?:{content}{inner})*+{closer}"


_ANGLED = _nested("<", rf'[^<>"/-]++|->?|{STRING}|{_SIGN}|{COMMENT}|/', ">", depth=4)
_BRACED = _nested(r"\{", rf'[^{{}}"/]++|{STRING}|{COMMENT}|/', r"\}", depth=2)
_KINDS = (
    VALUE,
    r"[(),\[\]}]|==?>?|::?|->",
    rf"{_NAME}(?!<)",
    # The brackets are slow to compile, so `word<...>` and `<{...}>` share them.
    rf"(?:{_NAME}(?!<=[^>]|<%)|(?=<\{{)){_ANGLED}",
    _NAME,
    rf"@?{STRING}|@{_WORD}|\^{SUFFIX_ID}",
    r"-?(?:0x[0-9a-fA-F]++|\d++(?:\.\d*+(?:[eE][-+]?\d++)?)?)",
    r"\{-#(?:[^#]++|#(?!-\}))*+(?:#-\})?",
    rf"(?=\{{\s*+(?:{_WORD}|{STRING})\s*+(?:,|=(?![=>]))){_BRACED}",
    rf"!=|<=>|{_SIGN}",
    # An unclosed string takes its line, so that no later quote scans that line again.
    r'"[^\n]*+|.|\Z',
)
_TOKEN = re.compile(rf"[\s\0]*+(?:{COMMENT}[\s\0]*+)*+({'|'.join(_KINDS)})", re.ASCII)

_PLAIN_VALUE = rf"(%{SUFFIX_ID})(?!#\d)"
_ANY_VALUE = "%0"
# Cutting at values pays in a text of at least this length, with a value at least this often.
_WORTH_CUTTING = 20_000
_VALUE_SPACING = 1000

# The uses of large aliases may add this much text to a file, plus a multiple of its length.
_EXPANSION_ALLOWANCE = 1 << 28
_EXPANSION_FACTOR = 16

END = ""
"""The token after the last."""
NO_CODE = chr(sys.maxunicode)
"""The code of all further tokens, once a file has more distinct ones than there are characters."""


class _Codes(dict[str, str]):
    """A character for each distinct token. Values share one, and members of groups another."""

    def __missing__(self, token: str) -> str:
        if token[:1] == "%" and token != "%":
            return "\1" if "#" in token else "\0"
        code = self[token] = chr(min(len(self) + 2, ord(NO_CODE)))
        return code


class _Scanner:
    """Gathers the tokens of consecutive texts, and in pieces their codes and first characters."""

    def __init__(self) -> None:
        self.tokens: list[str] = []
        self.codes: list[str] = []
        self.initials: list[str] = []
        self.code_of = _Codes()
        self._shared: dict[str, str] = {}

    def add(self, found: Iterable[str]) -> None:
        tokens, codes, initials = self._describe(found)
        self.tokens += tokens
        self.codes.append(codes)
        self.initials.append(initials)

    def scan(self, text: str, start: int, end: int) -> None:
        length = end - start
        if length >= _WORTH_CUTTING and text.count("%", start, end) * _VALUE_SPACING >= length:
            start += self._scan_between_values(text[start:end])
        self.add(_TOKEN.findall(text, start, end))

    def _scan_between_values(self, text: str) -> int:
        """Returns where it stopped: after the last value, or ahead of a `%` that may be none."""
        known: dict[str, tuple[list[str], str, str]] = {}
        tokens, codes, initials = self.tokens, self.codes, self.initials
        pieces = iter(re.split(_PLAIN_VALUE, text, flags=re.ASCII))
        share, scanned = self._shared.setdefault, 0
        for between, value in zip(pieces, pieces, strict=False):
            run = known.get(between)
            if run is None:
                run = known[between] = self._describe(_TOKEN.findall(between + _ANY_VALUE))
                if not _ends_at_value(run[0]):
                    break
            tokens += run[0]
            tokens[-1] = share(value, value)
            codes.append(run[1])
            initials.append(run[2])
            scanned += len(between) + len(value)
        return scanned

    def _describe(self, found: Iterable[str]) -> tuple[list[str], str, str]:
        share = self._shared.setdefault
        tokens = [share(token, token) for token in found if token]
        initials = "".join([token[0] for token in tokens])
        return tokens, "".join(map(self.code_of.__getitem__, tokens)), initials


def _ends_at_value(tokens: list[str]) -> bool:
    """Whether the last `%` surely stands outside all strings, comments and bracketed tokens."""
    if tokens[-1:] != [_ANY_VALUE]:
        return False
    for at, token in enumerate(tokens):
        if token[0] == "<" and token[1:2] != "{":
            return False
        if token == "{" and tokens[at + 2 : at + 3] in ([","], ["="]) and tokens[at + 1][0] != "%":
            return False
    return True


class Document(Source):
    """A scanned source, in which a position is the number of a token."""

    def __init__(self, source: Source) -> None:
        super().__init__(source.name, source.text, source.first_line, source.cut_column)
        self.characters = source
        """The same text, with positions that count characters."""
        self.trailer = find_trailer(source.text)
        """The offset of long resources. They are read in place, and their token is just `{-#`."""
        self._bulky = list(find_constants(source.text, self.trailer or len(source.text)))
        if self.trailer:
            self._bulky.append((self.trailer, len(source.text)))
        scanner, at = _Scanner(), 0
        for start, end in self._bulky:
            scanner.scan(source.text, at, start)
            scanner.add(["{-#" if start == self.trailer else source.text[start:end]])
            at = end
        scanner.scan(source.text, at, len(source.text))
        self.tokens = scanner.tokens
        self.end = len(self.tokens)
        self.tokens += [END] * 4  # so that a reader can look ahead without checking the length
        self.codes = "".join(scanner.codes)
        """A character for each token. Runs that differ only in values' names have equal codes."""
        self.initials = "".join(scanner.initials)
        """The first character of each token."""
        self._distinct_tokens = scanner.code_of.keys()
        self.context_reads = 0
        """Grows whenever a reading depends on more than the op's tokens: on blanks, say."""
        self.attributes = AttributeReader()

    def check_alias_uses(self) -> None:
        """Refuse a file whose aliases are each bearable, but too many uses of them are not."""
        lengths = self.attributes.large_aliases()
        if not lengths:
            return
        weights = {
            token: sum(lengths.get(name, 0) for name in re.findall(f"[#!]{SUFFIX_ID}", token))
            for token in self._distinct_tokens
            if "#" in token or "!" in token
        }
        room = limit = _EXPANSION_ALLOWANCE + _EXPANSION_FACTOR * len(self.text)
        for position, token in enumerate(self.tokens):
            room -= weights.get(token, 0)
            if room < 0:
                message = f"the aliases up to here expand to over {limit} characters"
                raise IRError(message, (self, position))

    @cached_property
    def _offsets(self) -> array[int]:
        offsets, at = array("q"), 0
        for start, end in (*self._bulky, (len(self.text), 0)):
            offsets.extend(m.start(1) for m in _TOKEN.finditer(self.text, at, start) if m[1])
            offsets.append(start)
            at = end
        return offsets

    def offset(self, position: int) -> int:
        self.context_reads += 1
        return self._offsets[position] if position < self.end else len(self.text.rstrip())

    def end_offset(self, position: int) -> int:
        return self.offset(position) + len(self.tokens[position])

    def text_between(self, start: int, end: int) -> str:
        """The text of tokens `start` to `end - 1`, as written."""
        return self.text[self.offset(start) : self.end_offset(end - 1)]

    def space_before(self, position: int) -> str:
        """The blanks and comments before a token."""
        return self.text[self.end_offset(position - 1) if position else 0 : self.offset(position)]

    def indentation(self, position: int) -> int:
        """The width of the blanks that a token's line starts with."""
        line = self.place(position).line_text
        return len(line[: len(line) - len(line.lstrip())].expandtabs(2))

    def starts_line(self, position: int) -> bool:
        return position == 0 or "\n" in self.space_before(position)


def aliases_at(origin: Origin | None) -> Mapping[str, object]:
    """What the aliases stand for in the text that `origin` points into."""
    return origin[0].attributes.aliases if origin and isinstance(origin[0], Document) else {}
