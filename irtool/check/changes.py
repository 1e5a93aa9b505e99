"""Tells, without running it, which code differs between two versions of a module.

# What is compared

A function is equal without running if its code is the same on both sides. So must be its callees,
its globals, its resources, and the attributes of the modules around it, such as a data layout. The
names of values and the locations do not matter.

Only functions can be run, so the following are "not checked":

- A function that only one side defines. There are two exceptions. A public function that is gone
  is a difference, and a pass may add or erase a private one, because its callers are checked.
- A global that changed, or a public global that only one side has.
- Changed code outside the functions that irtool knows, such as in a `vm.func`.
- Changed attributes of a module, unless they only choose Triton's warps or IREE's devices.
- An input with no code at all.

With `--entry`, only that function is judged. If a changed function cannot be compared,
`--check-equivalence` compares its callers. A private function is compared on any input, not only
on those that its callers give it. So a pass that specializes it for its callers is reported.
"""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TypeVar

from irtool.check.functions import Lookup, is_definition, other_code_in
from irtool.ir.attributes import DistinctAttr, OpaqueAttr, StringAttr, SymbolRefAttr
from irtool.ir.core import Block, Operation, Value
from irtool.ir.elements import Resource
from irtool.ir.interning import Interned
from irtool.ir.symbols import DependsOnCode, SupportCode
from irtool.ir.unknown import ForeignOp, Hole, UnknownOp, UnregisteredOp
from irtool.syntax.attrs.reader import AttributeReader
from irtool.syntax.scanner import Document
from irtool.syntax.strings import unquote

T = TypeVar("T", bound=Hashable)

Code = tuple[Operation, ...]
Versions = tuple[Code, Code]
"""A function, a global or other code: as it was, and as it is."""

_SYMBOL = re.compile(r'@(?:([\w$.]+)|("(?:[^"\\\n]|\\["\\nt]|\\[0-9a-fA-F]{2})*"))')
# These attributes of a module only say where its code runs: on which warps, or on which device.
_PLACEMENT = ("ttg.", "ttng.", "triton_gpu.", "stream.affinity", "hal.device.targets")
_NAMING = ("sym_name", "sym_visibility")
# What an unknown op may depend on without saying so: all resources, and the code outside functions.
_THE_REST: Versions = (), ()


def with_users(start: Iterable[T], users: Mapping[T, Sequence[T]]) -> set[T]:
    """`start`, and all that uses any of it, directly or not."""
    found = set(start)
    pending = list(found)
    while pending:
        new = set(users.get(pending.pop(), ())) - found
        found |= new
        pending += new
    return found


def has_settings(scope: Operation, ignored: Sequence[str] = _NAMING) -> bool:
    """Whether an op around functions says more than its name, such as a data layout."""
    return isinstance(scope, UnknownOp) or any(key not in ignored for key in scope.attrs)


class Changes:
    """Two versions are the same if their ops are, and all that these refer to or lie in.

    Without `through_calls`, a callee's body and the code outside functions are left to the caller
    to compare. Names of values and locations never matter.
    """

    def __init__(
        self,
        roots: tuple[Operation, Operation],
        lookups: tuple[Lookup, Lookup],
        *,
        through_calls: bool,
    ) -> None:
        self._roots = roots
        self._lookups = lookups
        self._through_calls = through_calls
        self._readers = _reader_of(roots[0]), _reader_of(roots[1])
        self._counterparts: dict[Value | Block, Value | Block] = {}
        self._distinct: tuple[dict[object, object], dict[object, object]] = {}, {}
        self._alike: dict[tuple[Interned, Interned], bool] = {}
        self._mentions: dict[Interned, frozenset[SymbolRefAttr | None]] = {}

    def among(self, candidates: Iterable[Versions]) -> set[Versions]:
        """Those that changed, with what they refer to that changed."""
        pending = list(candidates)
        seen, changed = set(pending), []
        users: dict[Versions, list[Versions]] = {}
        for versions in pending:
            needs = self._needs(versions)
            if needs is None:
                changed.append(versions)
            for need in needs or ():
                users.setdefault(need, []).append(versions)
                if need not in seen:
                    seen.add(need)
                    pending.append(need)
        return with_users(changed, users)

    def same_scopes(
        self, old: Sequence[Operation], new: Sequence[Operation], ignored: Sequence[str] = _NAMING
    ) -> bool:
        """Compares the ops around functions, apart from what is in their regions."""
        old, new = ([op for op in side if has_settings(op, ignored)] for side in (old, new))
        return len(old) == len(new) and all(
            self._same_head(a, b, ignored) for a, b in zip(old, new, strict=True)
        )

    def same_settings(self, old: Sequence[Operation], new: Sequence[Operation]) -> bool:
        """Like `same_scopes`, but ignores where the code is placed. The functions are run then."""
        keys = {key for op in (*old, *new) for key in op.attrs if key.startswith(_PLACEMENT)}
        return self.same_scopes(old, new, (*_NAMING, *keys))

    def _needs(self, versions: Versions) -> list[Versions] | None:
        """What else must be the same for these to be; None if they differ themselves."""
        if versions == _THE_REST:
            return self._the_rest
        old, new = ([inner for op in code for inner in op.walk()] for code in versions)
        if len(old) != len(new):
            return None
        pairs = list(zip(old, new, strict=True))
        same_scopes = self.same_settings if _only_serves_functions(old[0]) else self.same_scopes
        if not (
            same_scopes(list(old[0].ancestors()), list(new[0].ancestors()))
            and all(self._same_head(a, b) and self._pair_values(a, b) for a, b in pairs)
            and all(self._same_uses(a, b) for a, b in pairs)
        ):
            return None
        needs: list[Versions] = []
        for a, b in pairs:
            if isinstance(a, DependsOnCode) and isinstance(b, DependsOnCode) and (a.code or b.code):
                needs.append((tuple(a.code), tuple(b.code)))
            for symbol in self._symbols_of(a):
                was = self._lookups[0](a, symbol) if symbol else None
                now = self._lookups[1](b, symbol) if symbol else None
                if was is None or now is None:
                    if was is not now:
                        return None
                    needs += [_THE_REST] * self._through_calls
                elif self._through_calls or not (is_definition(was) and is_definition(now)):
                    needs.append(((was,), (now,)))
        return needs

    @cached_property
    def _the_rest(self) -> list[Versions] | None:
        old, new = map(other_code_in, self._roots)
        resources = [reader and reader.resources.contents() for reader in self._readers]
        if old.keys() != new.keys() or resources[0] != resources[1]:
            return None
        return [(tuple(old[label]), tuple(new[label])) for label in old]

    def _same_head(self, old: Operation, new: Operation, ignored: Sequence[str] = ()) -> bool:
        keys = old.attrs.keys() - ignored
        return (
            (type(old), old.name) == (type(new), new.name)
            and keys == new.attrs.keys() - ignored
            and all(self._same(old.attrs[key], new.attrs[key]) for key in keys)
            and self._same(self._syntax(old, 0), self._syntax(new, 1))
        )

    def _syntax(self, op: Operation, side: int) -> tuple[object, ...]:
        """What an unknown op holds besides its attributes."""
        if isinstance(op, UnregisteredOp):
            return (op.properties,)
        if isinstance(op, ForeignOp):
            return op.text, op.shadows, op.twins, self._aliases_in(op, side)
        return ()

    def _aliases_in(self, op: ForeignOp, side: int) -> tuple[object, ...]:
        reader = self._readers[side]
        names = [hole.name for hole in op.text if isinstance(hole, Hole) and hole.kind == "alias"]
        return tuple(reader and reader.aliases.get(name) for name in names)

    def _pair_values(self, old: Operation, new: Operation) -> bool:
        """Whether both define the same blocks and values, which then stand for each other."""
        if not self._same(_outline(old), _outline(new)):
            return False
        self._counterparts.update(zip(_definitions(old), _definitions(new), strict=True))
        return True

    def _same_uses(self, old: Operation, new: Operation) -> bool:
        uses: list[Value | Block] = [*old.operands, *old.successors]
        return [self._counterparts.get(use, use) for use in uses] == [
            *new.operands,
            *new.successors,
        ]

    def _same(self, old: object, new: object) -> bool:
        """Like `==`, but each file has resources and distinct attributes of its own."""
        if old is new:
            return True
        if type(old) is not type(new):
            return False
        if isinstance(old, tuple) and isinstance(new, tuple):
            return len(old) == len(new) and all(map(self._same, old, new))
        if isinstance(old, Resource) and isinstance(new, Resource):
            return old.text == new.text and (old.text is not None or old.name == new.name)
        if not (isinstance(old, Interned) and isinstance(new, Interned)):
            return old == new
        if isinstance(old, DistinctAttr):
            forth, back = self._distinct
            if forth.setdefault(old, new) is not new or back.setdefault(new, old) is not old:
                return False
        if (old, new) not in self._alike:
            self._alike[old, new] = self._same(_fields(old), _fields(new))
        return self._alike[old, new]

    def _symbols_of(self, op: Operation) -> set[SymbolRefAttr | None]:
        """All that the op may refer to. None stands for what an unknown dialect leaves unsaid."""
        found = set(self._symbols_in(tuple(op.attrs.values())))
        if isinstance(op, UnknownOp):
            found |= {None, *self._symbols_in(self._syntax(op, 0))}
            names = [attr.value for attr in op.attrs.values() if isinstance(attr, StringAttr)]
            found.update(map(SymbolRefAttr, names))
        if isinstance(op, ForeignOp):
            found.update(_named_in("".join(piece for piece in op.text if isinstance(piece, str))))
        return found

    def _symbols_in(self, value: object) -> frozenset[SymbolRefAttr | None]:
        if isinstance(value, SymbolRefAttr):
            return frozenset([value])
        if isinstance(value, tuple):
            return frozenset().union(*map(self._symbols_in, value))
        if not isinstance(value, Interned):
            return frozenset()
        if value not in self._mentions:
            own = (None, *_named_in(value.text)) if isinstance(value, OpaqueAttr) else ()
            self._mentions[value] = self._symbols_in(_fields(value)).union(own)
        return self._mentions[value]


def _only_serves_functions(op: Operation) -> bool:
    """Whether it is a known declaration, or code that runs only when a function needs it."""
    if isinstance(op, SupportCode):
        return op.shows_only_in_users
    return not (isinstance(op, UnknownOp) or any(region.blocks for region in op.regions))


def _reader_of(op: Operation) -> AttributeReader | None:
    source = op.origin[0] if op.origin else None
    return source.attributes if isinstance(source, Document) else None


def _fields(value: Interned) -> tuple[object, ...]:
    return tuple(getattr(value, name) for name in value.__match_args__)


def _named_in(text: str) -> Iterator[SymbolRefAttr]:
    return (SymbolRefAttr(bare or unquote(quoted)) for bare, quoted in _SYMBOL.findall(text))


def _outline(op: Operation) -> tuple[object, ...]:
    blocks = [[(tuple(b.arg_types), len(list(b))) for b in region.blocks] for region in op.regions]
    return tuple(op.result_types), *map(tuple, blocks)


def _definitions(op: Operation) -> Iterator[Value | Block]:
    yield from op.results
    for region in op.regions:
        for block in region.blocks:
            yield block
            yield from block.args
