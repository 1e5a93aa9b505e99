"""Cuts MLIR text into tokens.

A token is just its text, and one pattern finds all but the bulky ones. `word<...>`, `<{...}>` and a
dictionary `{key = ...}` are one token each, so that each distinct text is parsed once. Where one
nests too deeply for the pattern, has a space before its `<` or a value after it, it comes apart
into loose tokens, which the cursor gathers again.
"""

from __future__ import annotations

import re
from array import array
from collections.abc import Mapping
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
    rf"(?:{_WORD}|[#!]{SUFFIX_ID})(?:(?!<=[^>]|<%){_ANGLED})?",
    rf"(?=<\{{){_ANGLED}",
    rf"@?{STRING}|@{_WORD}|\^{SUFFIX_ID}",
    r"-?(?:0x[0-9a-fA-F]++|\d++(?:\.\d*+(?:[eE][-+]?\d++)?)?)",
    r"\{-#(?:[^#]++|#(?!-\}))*+(?:#-\})?",
    rf"(?=\{{\s*+(?:{_WORD}|{STRING})\s*+(?:,|=(?![=>]))){_BRACED}",
    rf"!=|<=>|{_SIGN}",
    # An unclosed string takes its line, so that no later quote scans that line again.
    r'"[^\n]*+|.|\Z',
)
_TOKEN = re.compile(rf"[\s\0]*+(?:{COMMENT}[\s\0]*+)*+({'|'.join(_KINDS)})", re.ASCII)

# The uses of large aliases may add this much text to a file, plus a multiple of its length.
_EXPANSION_ALLOWANCE = 1 << 28
_EXPANSION_FACTOR = 16

END = ""
"""The token after the last."""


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
        found: list[str] = []
        at = 0
        for start, end in self._bulky:
            found += filter(None, _TOKEN.findall(source.text, at, start))
            found.append("{-#" if start == self.trailer else source.text[start:end])
            at = end
        found += _TOKEN.findall(source.text, at)
        self.distinct_tokens: dict[str, str] = {}
        self.tokens = list(map(self.distinct_tokens.setdefault, found, found))
        self.context_reads = 0
        """Grows whenever a reading depends on more than the op's tokens: on blanks, say."""
        self.end = self.tokens.index(END, max(len(self.tokens) - 2, 0))
        self.tokens += [END] * 3  # so that a reader can look ahead without checking the length
        self.attributes = AttributeReader()

    def check_alias_uses(self) -> None:
        """Refuse a file whose aliases are each bearable, but too many uses of them are not."""
        lengths = self.attributes.large_aliases()
        if not lengths:
            return
        weights = {
            token: sum(lengths.get(name, 0) for name in re.findall(f"[#!]{SUFFIX_ID}", token))
            for token in self.distinct_tokens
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
