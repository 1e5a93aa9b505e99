"""Which symbols a program needs."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator

from irtool.ir.attributes import OpaqueAttr, SymbolRefAttr
from irtool.ir.core import Operation
from irtool.ir.interning import Interned
from irtool.ir.symbols import HasVisibility, Symbols, SymbolTable, SymbolUser, symbol_name
from irtool.ir.types import OpaqueType
from irtool.ir.unknown import ForeignOp, UnknownOp, UnregisteredOp
from irtool.syntax.scanner import STRING, aliases_at
from irtool.syntax.strings import unquote

_MENTION = re.compile(rf"@(?:({STRING})|([\w$.]+)((?:-[\w$.]*)*))", re.ASCII)


def discardable_symbols(root: Operation) -> list[Operation]:
    """The symbols that nothing outside `root` may refer to. Those of unknown ops are left out."""
    found: list[Operation] = []
    tables = [(root, root.parent is None or _visibility(root) == "private")]
    for table, is_hidden in tables:
        for op in table.regions[0].entry:
            visibility = _visibility(op)
            if visibility == "private" or (visibility == "nested" and is_hidden):
                found.append(op)
            if isinstance(op, SymbolTable):
                tables.append((op, is_hidden or visibility in (None, "private")))
    return found


def _visibility(op: Operation) -> str | None:
    if not isinstance(op, HasVisibility) or symbol_name(op) is None:
        return None
    return op.sym_visibility or "public"


def unused_symbols(
    root: Operation,
    candidates: list[Operation],
    prepare: Callable[[Operation], object] | None = None,
) -> list[Operation]:
    """The `candidates` that nothing leads to, except other unused ones.

    A name that irtool cannot resolve keeps every symbol of that name. `prepare` may change each
    live op of a symbol table, before that op is searched.
    """
    unused = set(candidates)
    by_name: dict[str | None, list[Operation]] = defaultdict(list)
    for op in candidates:
        by_name[symbol_name(op)].append(op)
    symbols, names = Symbols(), _Names()
    pending = [root]
    while pending:
        member = pending.pop()
        if prepare is not None:
            prepare(member)
        if isinstance(member, SymbolTable):
            users: list[Operation] = [member]
            pending += [op for op in member.regions[0].entry if op not in unused]
        else:
            users = member.walk()
        has_unknown_scope = any(isinstance(op, UnknownOp) and op.regions for op in users)
        for user in users:
            used = [op for name in names.new_in(user) for op in by_name.pop(name, ())]
            for reference in _own_references(user):
                if has_unknown_scope or (found := symbols.lookup(user, reference)) is None:
                    used += by_name.pop(reference.root, ())
                else:
                    used.append(found)
            for op in used:
                _revive(op, unused, pending)
    return [op for op in candidates if op in unused]


def names_in(op: Operation) -> list[str]:
    """Each name by which `op` may refer to a symbol: in attributes, types, text or aliases."""
    return [*(reference.root for reference in _own_references(op)), *_Names().new_in(op)]


def _revive(symbol: Operation, unused: set[Operation], pending: list[Operation]) -> None:
    for op in (symbol, *symbol.ancestors()):
        if op in unused:
            unused.remove(op)
            pending.append(op)


def _own_references(op: Operation) -> list[SymbolRefAttr]:
    """The flat references among the fields of `op`. They name symbols of the table around it."""
    if not isinstance(op, SymbolUser):
        return []
    attrs = [op.attrs.get(key) for key in op.definition.property_keys]
    return [attr for attr in attrs if isinstance(attr, SymbolRefAttr) and not attr.nested]


class _Names:
    """Finds symbols' names in attributes, types and text. Each attribute is searched once."""

    def __init__(self) -> None:
        self._seen: set[Interned] = set()

    def new_in(self, op: Operation) -> Iterator[str]:
        own = _own_references(op)
        pending: list[object] = [attr for attr in op.attrs.values() if attr not in own]
        pending += [result.type for result in op.results]
        pending += [block.arg_types for region in op.regions for block in region.blocks]
        if isinstance(op, UnregisteredOp):
            pending.append(op.properties)
        elif isinstance(op, ForeignOp):
            aliases = aliases_at(op.origin)
            for piece in op.text:
                if isinstance(piece, str):
                    yield from _mentions(piece)
                else:
                    pending.append(aliases.get(piece.name))
        while pending:
            part = pending.pop()
            if isinstance(part, tuple):
                pending += part
            elif isinstance(part, Interned) and part not in self._seen:
                self._seen.add(part)
                pending += [getattr(part, field) for field in part.__match_args__]
                if isinstance(part, SymbolRefAttr):
                    yield from (part.root, *part.nested)
                elif isinstance(part, OpaqueAttr | OpaqueType):
                    yield from _mentions(part.text)


def _mentions(text: str) -> Iterator[str]:
    for match in _MENTION.finditer(text):
        yield from [unquote(match[1])] if match[1] else [match[2], match[2] + match[3]]
