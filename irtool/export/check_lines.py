"""Prints IR as the FileCheck lines that match it, under LLVM's FileCheck and PyPI's alike."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from irtool.ir.core import Operation
from irtool.syntax import PrintOptions, print_op
from irtool.syntax.scanner import COMMENT, STRING, SUFFIX_ID

_NAME = re.compile(rf"{STRING}|{COMMENT}|([%#!]{SUFFIX_ID})", re.ASCII)
_ALIAS_DEFINITION = re.compile(rf"^([#!]{SUFFIX_ID}) = ", re.MULTILINE)
_DEFINITIONS = re.compile(r" *(?:%[^ ]+(?: %[^ ]+)* = |\^[^ (]+\([^/]*)")
_LABEL = re.compile(r" *[\w.]*func (?:\w+ )?@[\w$.]+\(", re.ASCII)
_LIKE_A_LABEL = re.compile(r"func\s+(?:\w+\s+)?@")
# What lit, FileCheck or irtool would obey, anywhere in a line of the test.
_DIRECTIVE = (
    r"CHECK|(?:RUN|XFAIL|REQUIRES|UNSUPPORTED|DEFINE|ALLOW_RETRIES):|END\."
    r"|expected-|// ---"
)
_SPECIAL_RUN = re.compile(rf"(?:[\[{{]|(?={_DIRECTIVE}).|[\0-\x08\x0b-\x1f])+")
_HARMLESS_RUN = re.compile(r"\{?(?:\[\{)*\[?")
# A pattern with a variable becomes a regular expression, which is slow to match a long constant.
_LONGEST_WITH_VARIABLES = 300


class _Piece(NamedTuple):
    """Literal text, and then perhaps a name."""

    text: str
    variable: str = ""
    capture: str = ""
    """The pattern of a name that is not known yet."""

    def __str__(self) -> str:
        colon = ":" if self.capture else ""
        name = f"[[{self.variable}{colon}{self.capture}]]" if self.variable else ""
        return _literal(self.text) + name


def emit(root: Operation, printing: PrintOptions) -> str:
    return check_lines(print_op(root, printing))


def check_lines(text: str) -> str:
    variables = _Variables(set(_ALIAS_DEFINITION.findall(text)))
    checks: list[tuple[str, str]] = []
    directive = "CHECK"
    for line in text.split("\n"):
        if line.strip():
            checks += _checks_for(line, directive, variables)
        directive = "CHECK-NEXT" if line.strip() else "CHECK"
    return "".join(f"// {directive + ':':<12} {pattern}\n" for directive, pattern in checks)


def _checks_for(line: str, directive: str, variables: _Variables) -> Iterator[tuple[str, str]]:
    indent = len(line) - len(line.lstrip(" "))
    variables.enter(line, indent)
    label = _LABEL.match(line)
    start = label.end() if label else 0
    if _LIKE_A_LABEL.search(line):
        variables.forget_values()
    if _LIKE_A_LABEL.search(line, start):
        # Labels are found first, so a later one would stop here unless this line is one itself.
        yield "CHECK-LABEL", _literal(line.rstrip())
        return
    if label:
        yield "CHECK-LABEL", _literal(label[0])
    groups = _grouped(variables.pieces(line, start, indent))
    for group in groups:
        pattern = "".join(map(str, group)).strip(" ")
        last = group[-1]
        if group is groups[-1] and last.variable and not last.capture and not line[-1].isspace():
            pattern += "{{$}}"  # or else `%1` would match `%10`
        if label or group is not groups[0]:
            yield "CHECK-SAME", " " * (indent + 4) + pattern
            continue
        # PyPI's filecheck takes the last place in the line where a pattern fits.
        words = " ".join(line.split())
        if len(groups) > 1 and all(words.count(" ".join(p.text.split())) > 1 for p in group):
            pattern = "{{^ *}}" + pattern
        yield directive, " " * indent + pattern


def _grouped(pieces: Iterator[_Piece]) -> list[list[_Piece]]:
    """The pieces of each pattern. LLVM limits the uses of a variable that its pattern defines."""
    groups: list[list[_Piece]] = [[]]
    captured: set[str] = set()
    for piece in pieces:
        if len(piece.text) > _LONGEST_WITH_VARIABLES:
            text, sigil = (piece.text[:-1], piece.text[-1]) if piece.variable else (piece.text, "")
            groups += [[_Piece(text)], []]
            piece = piece._replace(text=sigil)
        elif piece.variable in captured:
            groups.append([])
        if not groups[-1]:
            captured.clear()
        if piece.capture:
            captured.add(piece.variable)
        groups[-1].append(piece)
    return [group for group in groups if any(piece.text.strip() for piece in group)]


class _Variables:
    """Which names have been captured. The printer's indentation tells where each one ends."""

    def __init__(self, aliases: set[str]) -> None:
        self._aliases = aliases
        self._variables: dict[str, str] = {}
        self._taken: set[str] = set()
        self._known: set[str] = set()
        self._scopes: list[tuple[int, str]] = []
        """Each known value, with the least indentation at which it is still visible."""

    def enter(self, line: str, indent: int) -> None:
        continues_op = line.startswith(("}", "^"), indent)
        while self._scopes and self._scopes[-1][0] > indent + continues_op:
            self._known.discard(self._scopes.pop()[1])

    def forget_values(self) -> None:
        """As a label does under --enable-var-scope."""
        while self._scopes:
            self._known.discard(self._scopes.pop()[1])

    def pieces(self, line: str, start: int, indent: int) -> Iterator[_Piece]:
        definitions = _DEFINITIONS.match(line)
        defined_until = definitions.end() if definitions else 0
        for match in _NAME.finditer(line, start):
            name = match[1]
            if not name or (name[0] != "%" and name not in self._aliases):
                continue
            is_definition = name[0] == "%" and match.start() < defined_until
            is_new = is_definition or name not in self._known
            capture = _pattern_of(name, line[match.end() : match.end() + 1]) if is_new else ""
            if capture and name[0] == "%":
                is_result = is_definition and line[indent] == "%"
                self._scopes.append((indent + (not is_result), name))
            self._known.add(name)
            yield _Piece(line[start : match.start() + 1], self._variable(name), capture)
            start = match.end()
        if start < len(line):
            yield _Piece(line[start:])

    def _variable(self, name: str) -> str:
        if name not in self._variables:
            variable = re.sub(r"\W", "_", name[1:]).upper()
            if variable[0].isdigit():
                variable = "V" + variable
            if re.search(_DIRECTIVE, variable + ":"):
                variable = variable.lower()
            if name[0] != "%":
                variable = "$" + variable  # outlives a label under --enable-var-scope
            while variable in self._taken:
                variable += "_"
            self._taken.add(variable)
            self._variables[name] = variable
        return self._variables[name]


def _pattern_of(name: str, following: str) -> str:
    if following.isalpha() or following == "_":
        return "[0-9]+" if name[1].isdigit() else "[-a-zA-Z0-9_$.]+"
    return "[a-z0-9_]+" if re.fullmatch("[a-z0-9_]+", name[1:]) else "[-a-zA-Z0-9_$.]+"


def _literal(text: str) -> str:
    return _SPECIAL_RUN.sub(_escaped, text)


def _escaped(run: re.Match[str]) -> str:
    if _HARMLESS_RUN.fullmatch(run[0]):
        return run[0]
    spellings = {"[": r"\[", "{": "[{]"}
    return "{{" + "".join(spellings.get(c, c if c > " " else ".") for c in run[0]) + "}}"
