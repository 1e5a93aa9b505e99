"""The versions of the whole program that a log's dumps amount to.

A nested pass dumps only the op that it ran on, so that op is put in its place in the last whole
module. The texts wait in a file, and memory holds only the versions that are looked at.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from hashlib import blake2b
from typing import BinaryIO, NamedTuple

from irtool.check.bisect.dumps import Dump
from irtool.check.functions import scope_name
from irtool.dialects import util
from irtool.ir.core import Operation
from irtool.ir.diagnostics import IRError
from irtool.ir.source import Source
from irtool.syntax import parse, print_op

_NAME = r'(?:@|.*\bsym_name = (?="))("[^"\n]*"|[\w$.-]+)'
_SYMBOL = re.compile(rf'(?:[\w. ]*|"[\w.]+"\(\) <\{{){_NAME}')
_NESTED_SYMBOL = re.compile(
    rf'^ +((?:module|\w+\.[\w.]+)(?: \w+)* |"[\w.]+"\(\) <\{{){_NAME}', re.M
)
_MODULE = re.compile(r'(?:builtin\.)?module\b|"builtin\.module"')
_FUNCTION = re.compile(r'"?\w+\.func\b(?! private)')
_OP_NAME = re.compile(r'"?([\w.]+)')
# An initializer has no name, so it goes by a global that it sets.
_STORE = re.compile(rf"^ +util\.global\.store \S+, {_NAME}", re.M)

Place = tuple[str, str]
"""The name of an op and of its symbol. An executable and a function in it may share the latter."""
Stored = tuple[int, int]
"""The offset and length of a text in the file."""


class Version(NamedTuple):
    dump: int
    """The dump at which the program became this; 0 for the original."""
    made_by: str
    symbol: Place | None
    """The op that this version replaces; None if it is a whole module."""
    text: Stored | None
    """None if the dump is missing, or its pass failed."""


class History:
    def __init__(self, dumps: Iterable[Dump], original: str | None, store: BinaryIO) -> None:
        self.versions: list[Version] = []
        self.dump_count = 0
        self.last_own_dump = 0
        """The last dump of this program. Any later ones are of another program."""
        self.lacks_output = False
        self._store = store
        self._stored: dict[bytes, Stored] = {}
        self._first_parts: dict[Place, Stored] = {}
        """If the log starts with functions, the first dump of each makes up the first module."""
        self._current: dict[Place | None, Stored | None] = {}
        self._running: dict[Place | None, str] = {}
        """In a log of dumps before passes, the pass that each op was last given to."""
        self._symbols: dict[str, str] = {}
        self._entries: set[str] = set()
        self._others: set[str] = set()
        """The symbols of another program, such as the one in which IREE evaluates constants."""
        if original is not None:
            self._add_module(Version(0, "", None, self._keep(original)), original)
        for dump in dumps:
            self._add_dump(dump)

    def _add_dump(self, dump: Dump) -> None:
        banner = dump.banner
        self.dump_count = banner.number
        symbol = self._place_of(dump)
        if self._is_of_another_program(dump, symbol):
            return
        self.last_own_dump, self.lacks_output = banner.number, banner.is_before
        running = self._running.get(symbol) or self._running.get(None)
        if symbol is None and self._running:
            running = next(reversed(self._running.values()))
        made_by = (not banner.is_before and banner.flag) or running or banner.flag or banner.title
        if banner.is_before:
            if symbol is None:
                self._running.clear()
            self._running.pop(symbol, None)
            self._running[symbol] = banner.flag or banner.title
        text = self._keep(dump.text) if dump.text and not banner.has_failed else None
        version = Version(banner.number, made_by, symbol, text)
        if symbol is None and text is not None:
            self._add_module(version, dump.text)
        elif symbol and text and not self._symbols and symbol not in self._first_parts:
            self._first_parts[symbol] = self._current[symbol] = text
            if not self.versions:
                self.versions.append(version)
        elif self._current.get(symbol, ()) != text:
            self._current[symbol] = text
            self.versions.append(version)

    def _place_of(self, dump: Dump) -> Place | None:
        if dump.first_line.startswith(util.Initializer.name):
            match = _STORE.search(dump.text)
        else:
            match = _SYMBOL.match(dump.first_line)
        if not (match and (op := _OP_NAME.match(dump.first_line))):
            return None
        name = match[1].strip('"')
        if not _MODULE.match(dump.first_line):
            return op[1], name
        return ("builtin.module", name) if _MODULE.match(self._symbols.get(name, "")) else None

    def _is_of_another_program(self, dump: Dump, symbol: Place | None) -> bool:
        if not (dump.text and self._symbols):
            return False
        if symbol is not None:
            return symbol[1] not in self._symbols or symbol[1] in self._others - self._entries
        symbols = _symbols_in(dump.text)
        is_nameless_part = not _MODULE.match(dump.first_line)
        if is_nameless_part or (self._entries and self._entries.isdisjoint(symbols)):
            self._others.update(symbols)
            return True
        self._others.clear()
        return False

    def _add_module(self, version: Version, text: str) -> None:
        if self._current != {None: version.text}:
            self._current = {None: version.text}
            self._symbols = _symbols_in(text)
            self.versions.append(version)
        if not self._entries:
            self._entries = {name for name, head in self._symbols.items() if _FUNCTION.match(head)}

    def _keep(self, text: str) -> Stored:
        content = text.encode("utf-8", "surrogateescape")
        key = blake2b(content, digest_size=16).digest()
        if key not in self._stored:
            self._stored[key] = self._store.seek(0, 2), len(content)
            self._store.write(content)
        return self._stored[key]

    def _source(self, stored: Stored, dump: int) -> Source:
        self._store.seek(stored[0])
        text = self._store.read(stored[1]).decode("utf-8", "surrogateescape")
        return Source(f"<dump {dump}>" if dump else "<original>", text)

    def program(self, index: int) -> Source:
        """The text of a whole version. Raises an IRError if it cannot be put together."""
        last = self.versions[index]
        if last.text is None:
            raise IRError("its pass failed, or its dump is missing")
        parts: dict[Place, Stored] = {}
        for version in reversed(self.versions[: index + 1]):
            if version.text and version.symbol is None:
                whole = self._source(version.text, version.dump)
                # Oldest first, since a part may lie inside an earlier one.
                parts = dict(reversed(parts.items()))
                break
            if version.text and version.symbol:
                parts.setdefault(version.symbol, version.text)
        else:
            whole, parts = Source("<module>", "module {}"), self._first_parts | parts
        if not parts:
            return whole
        module = parse(whole, allow_unregistered=True)
        places = _places_in(module)
        texts = "".join(self._source(stored, last.dump).text for stored in parts.values())
        # Only a whole module is followed by the resources that its parts use.
        resources = "".join(whole.text.partition("\n{-#")[1:]) * ("dense_resource" in texts)
        source = Source(f"<dump {last.dump}>", f"module {{\n{texts}}}{resources}")
        new = list(parse(source, allow_unregistered=True).regions[0].entry)
        for symbol, part in zip(parts, [op.detach() for op in new], strict=False):
            if (old := places.get(symbol)) and old.parent:
                old.parent.insert(part, before=old)
                old.erase()
            else:
                module.regions[0].entry.insert(part)
            places |= _places_in(part)
        return Source(f"<dump {last.dump} in its module>", print_op(module))


def _symbols_in(module: str) -> dict[str, str]:
    """For each name, how the op that defines it starts. A call may be taken for one, harmlessly."""
    found = [(name.strip('"'), head) for head, name in _NESTED_SYMBOL.findall(module)]
    return dict(sorted(found, key=lambda each: "call" not in each[1]))


def _places_in(root: Operation) -> dict[Place, Operation]:
    """Of the ops inside `root` that share a place, the outermost has it."""
    places: dict[Place, Operation] = {}
    holders = [op for op in root.walk()[1:] if op.regions]
    for op in sorted(holders, key=lambda op: sum(1 for _ in op.ancestors())):
        names = [scope_name(op)]
        if isinstance(op, util.Initializer):
            names = [each.symbol for each in op.walk() if isinstance(each, util.GlobalStore)]
        for name in filter(None, names):
            places.setdefault((op.name, name), op)
    return places
