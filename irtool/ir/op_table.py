"""The one way to attach behaviour to ops, for built-in dialects and plugins alike."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from importlib import import_module
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar, get_args

from irtool.ir.diagnostics import IRError

if TYPE_CHECKING:
    from irtool.ir.core import Operation

T = TypeVar("T")
EntryT = TypeVar("EntryT")

Key = type | str
"""An op class, a trait, or a name. A name also covers an op that is not declared."""


def is_built_in(author: object) -> bool:
    """Whether a class or function is irtool's own, and not a plugin's."""
    return str(getattr(author, "__module__", "")).startswith("irtool.")


class OpTable(Generic[T]):
    """One entry for each op: its `what`, such as its meaning.

    A plugin's entry wins over a built-in one, whichever loads first. Among the rest a name comes
    before a class, and a class before its bases. The built-in entries of dialect `d` are in the
    module `package.d`, which loads when the first op of that dialect is looked up. Those for
    traits are in the module `for_traits`, which loads when an op first has no other entry.
    """

    tables: ClassVar[list[OpTable[Any]]] = []

    def __init__(
        self, what: str, package: str | None = None, for_traits: str | None = None
    ) -> None:
        self.tables.append(self)
        self.what = what
        self._package = package
        self._for_traits = for_traits
        self._has_module: dict[str, bool] = {}
        self._plugins: dict[Key, list[T]] = {}
        self._built_ins: dict[Key, list[T]] = {}
        self._authors: dict[tuple[Key, bool], str] = {}
        self._found: dict[object, list[T]] = {}

    def add(self, keys: Iterable[Any], entry: T, author: object = None) -> None:
        """Make `entry` the only one for each key. `author` is who wrote it, by default itself."""
        author = entry if author is None else author
        name = f"{author.__module__}.{getattr(author, '__qualname__', '')}"
        is_own = is_built_in(author)
        for key in _flat(keys):
            # The same definition may run again, as a notebook's cell does.
            if (first := self._authors.setdefault((key, is_own), name)) != name:
                label = key if isinstance(key, str) else getattr(key, "name", key.__name__)
                raise IRError(f"both {first} and {name} give the {self.what} of '{label}'")
            self._level(author)[key] = [entry]
        self._found.clear()

    def append(self, keys: Iterable[Any], entry: T, author: object = None) -> None:
        """Like `add`, for a table in which an op has any number of entries."""
        for key in _flat(keys):
            self._level(entry if author is None else author).setdefault(key, []).append(entry)
        self._found.clear()

    def register(self: OpTable[Any], *keys: Any) -> Callable[[EntryT], EntryT]:
        """`add` as a decorator."""

        def decorate(entry: EntryT) -> EntryT:
            self.add(keys, entry)
            return entry

        return decorate

    def get(self, op: Operation | type[Operation] | str) -> T | None:
        """The entry that wins for an op, for a class of ops, or for a name alone."""
        entries = self.all(op)
        return entries[0] if entries else None

    def all(self, op: Operation | type[Operation] | str) -> list[T]:
        """Every entry that fits, the winner first."""
        query = op if isinstance(op, (str, type)) else (type(op), op.name)
        entries = self._found.get(query)
        if entries is None:
            name = op if isinstance(op, str) else getattr(op, "name", "")
            self.load(name.partition(".")[0])
            bases = (
                () if isinstance(op, str) else (op if isinstance(op, type) else type(op)).__mro__
            )
            keys: list[Key] = [name, *bases]
            levels = self._plugins, self._built_ins
            entries = [entry for level in levels for key in keys for entry in level.get(key, ())]
            if not entries and self._for_traits:
                module, self._for_traits = self._for_traits, None
                import_module(module)
                return self.all(op)
            self._found[query] = entries
        return entries

    def named(self) -> dict[str, T]:
        """The winning entry for each name so far."""
        merged = self._built_ins | self._plugins
        return {key: entries[0] for key, entries in merged.items() if isinstance(key, str)}

    def load(self, dialect: str) -> bool:
        """Import the entries of `dialect`, and return whether it has a module of them."""
        if dialect not in self._has_module:
            modules = self.modules_of(dialect)
            for module in modules:
                import_module(module)
            self._has_module[dialect] = bool(modules)
        return self._has_module[dialect]

    def modules_of(self, dialect: str) -> list[str]:
        if self._package is None or not dialect.isidentifier():
            return []
        from importlib.util import find_spec

        module = f"{self._package}.{dialect}"
        return [module] if find_spec(module) else []

    def _level(self, author: object) -> dict[Key, list[T]]:
        return self._built_ins if is_built_in(author) else self._plugins


def _flat(keys: Iterable[Any]) -> list[Key]:
    return [each for key in keys for each in get_args(key) or [key]]
