"""The `{-# ... #-}` trailer of a file."""

from __future__ import annotations

from collections.abc import Iterable

from lark import Token

from irtool.ir import registry
from irtool.ir.elements import Resource
from irtool.syntax.attrs.leaves import hex_of, is_upper_case, name_of
from irtool.syntax.attrs.parser import Node, error_at
from irtool.syntax.strings import bare_or_quoted, quote

_DIALECTS, _EXTERNAL = "dialect_resources", "external_resources"
# For each group, its keys and the text of their values.
_Groups = dict[str, list[tuple[str, str]]]


class Resources:
    """A chunk's builtin blobs by name, and all other entries, which are only printed back."""

    def __init__(self) -> None:
        self.blobs: dict[str, Resource] = {}
        self._others: dict[str, _Groups] = {_DIALECTS: {}, _EXTERNAL: {}}

    def named(self, name: str) -> Resource:
        return self.blobs.setdefault(name, Resource(name))

    def contents(self) -> tuple[dict[str, str | None], dict[str, _Groups]]:
        """Equal for two files with the same resources."""
        return {name: blob.text for name, blob in self.blobs.items()}, self._others

    def read(self, metadata: Node) -> None:
        for section in metadata.children:
            title, *groups = section.children
            if title.value not in self._others:
                raise error_at(title, f"expected '{_DIALECTS}' or '{_EXTERNAL}', not '{title}'")
            for group in groups:
                owner, *entries = group.children
                for entry in entries:
                    self._read_entry(title.value, owner, *entry.children)

    def _read_entry(self, section: str, owner: Token, key: Token, value: Token) -> None:
        if section == _DIALECTS and owner.value == "builtin":
            self.named(name_of(key)).text = _blob_text(value)
            return
        dialect = registry.dialects.get(owner.value)
        if section == _DIALECTS and dialect and dialect.complete:
            raise error_at(owner, f"the {owner} dialect has no resources")
        if value.startswith('"0x'):
            text = _blob_text(value)
        elif value.type == "STRING":
            text = quote(name_of(value))
        elif value.value in ("true", "false"):
            text = value.value
        else:
            raise error_at(value, "a resource is a string, 'true' or 'false'")
        self._others[section].setdefault(owner.value, []).append((name_of(key), text))

    def trailer(self, blobs: Iterable[Resource], longest: int | None = None) -> list[str]:
        """The pieces of a trailer that defines `blobs` and all entries that are not builtin.

        An entry whose text is over `longest` is left out.
        """
        builtin: _Groups = {}
        for blob in blobs:
            if blob.text is not None:
                builtin.setdefault("builtin", []).append((blob.name, blob.text))
        sections = self._others | {_DIALECTS: builtin | self._others[_DIALECTS]}
        if not any(sections.values()):
            return []
        if longest is not None:
            sections = {title: _shorter(groups, longest) for title, groups in sections.items()}
        pieces = []
        # Every item ends with a comma, which the end of its list then takes back.
        for title, groups in sections.items():
            if not groups:
                continue
            pieces.append(f"  {title}: {{\n")
            for owner, entries in groups.items():
                pieces.append(f"    {owner}: {{\n")
                for key, value in entries:
                    pieces += (f"      {bare_or_quoted(key)}: ", value, ",\n")
                pieces[-1:] = ("\n    }", ",\n")
            pieces[-1:] = ("\n  }", ",\n")
        return ["\n{-#\n", *pieces[:-1], "\n#-}\n"]


def _shorter(groups: _Groups, longest: int) -> _Groups:
    kept = {owner: [e for e in groups[owner] if len(e[1]) <= longest] for owner in groups}
    return {owner: entries for owner, entries in kept.items() if entries}


def _blob_text(token: Token) -> str:
    text: str = token.value
    data = hex_of(token)
    if len(data) < 4:
        raise error_at(token, "a blob starts with four bytes that give its alignment")
    alignment = int.from_bytes(data[:4], "little")
    if len(data) == 4 and alignment.bit_count() <= 1:
        return '"0x00000000"'  # MLIR forgets the alignment of an empty blob.
    if alignment.bit_count() != 1:
        raise error_at(token, f"a blob's alignment must be a power of two, not {alignment}")
    return text if is_upper_case(text) else f'"0x{text[3:].upper()}'
