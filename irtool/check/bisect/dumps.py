"""Cuts a log into its dumps, as mlir-opt, IREE and Triton print them, and drops all other text."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from irtool.syntax.banners import BANNER

_TITLE = re.compile(r"IR Dump (Before|After):? *(.*?) *(?://-+ *//)?\s*$")
_SCOPE = re.compile(r" *\('[^']*' operation.*\)$")
_FLAG = re.compile(r"[^:]: ([\w.-]+)(?: Failed)?$|\(([\w.-]+)\)$")
_ALIAS = re.compile(r"[#!][\w$.-]+ = ")
_OP = re.compile(r'(?:module|[a-z_]\w*\.[\w.]+)(?= .*[@{]|$)|"\w+\.[\w.]+"(?=\()')


class Banner(NamedTuple):
    number: int
    is_before: bool
    flag: str | None
    """The flag of the pass. A dump from the middle of a pass has none."""
    title: str

    @classmethod
    def read(cls, line: str, number: int) -> Banner:
        match = _TITLE.search(line)
        when, title = match.groups() if match else ("After", "")
        # Options may hold anything, and in mlir-opt's banners the flag comes last.
        title = re.sub(r"\{.*\}", "", _SCOPE.sub("", title))
        flag = _FLAG.search(title)
        return cls(number, when == "Before", flag and (flag[1] or flag[2]), title)

    @property
    def has_failed(self) -> bool:
        return "Failed" in self.title.split()


class Dump(NamedTuple):
    banner: Banner
    text: str
    """One op with its aliases and resources; empty if none follows the banner."""
    first_line: str
    """Of that op."""


def dumps_in(lines: Iterable[str]) -> Iterator[Dump]:
    banner: Banner | None = None
    body: list[str] = []
    for line in lines:
        if line.startswith("//") and BANNER.match(line):
            if banner:
                yield Dump(banner, *_without_stray_text(body))
            banner, body = Banner.read(line, banner.number + 1 if banner else 1), []
        elif banner:
            body.append(line)
    if banner:
        yield Dump(banner, *_without_stray_text(body))


def _without_stray_text(body: list[str]) -> tuple[str, str]:
    """Printers indent all that lies inside an op, so only the start of a line needs a look."""
    kept: list[str] = []
    lines = iter(body)
    for first in lines:
        if _OP.match(first):
            break
        if _ALIAS.match(first):
            kept.append(first)
    else:
        return "", ""
    kept.append(first)
    is_open = first.rstrip().endswith("{")
    for line in lines if is_open else ():
        if line[0] in " \t^}":
            kept.append(line)
        if line[0] == "}" and not line.rstrip().endswith("{"):
            break
    in_resources = False
    for line in lines:
        in_resources = in_resources or line.startswith("{-#")
        if in_resources or _ALIAS.match(line):
            kept.append(line)
        elif line.strip():
            break
        in_resources = in_resources and not line.startswith("#-}")
    return "".join(kept), first
