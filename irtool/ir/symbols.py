"""Ops that are referred to by name, and the tables that hold them."""

from __future__ import annotations

from irtool.ir.attributes import StringAttr, SymbolRefAttr
from irtool.ir.core import Operation
from irtool.ir.fields import Attr, Body, OptionalAttr
from irtool.ir.kinds import STRING, SYMBOL_NAME
from irtool.ir.types import FunctionType
from irtool.ir.unknown import ForeignOp, UnknownOp

VISIBILITIES = ("public", "private", "nested")


def symbol_name(op: Operation) -> str | None:
    name = op.attrs.get("sym_name")
    return name.value if isinstance(name, StringAttr) else None


class HasVisibility(Operation):
    sym_visibility = OptionalAttr(STRING)

    @property
    def is_public(self) -> bool:
        return self.sym_visibility in (None, "public")

    def verify_signature(self) -> None:
        if symbol_name(self) is not None and self.sym_visibility not in (None, *VISIBILITIES):
            raise self.error("needs a visibility of public, private or nested")

    def verify(self) -> None:
        parent = self.parent_op
        if symbol_name(self) is not None and not isinstance(parent, SymbolTable | UnknownOp | None):
            raise self.error("defines a symbol, so it must be directly inside a symbol table")


class Symbol(HasVisibility):
    """Defines the symbol `sym_name`."""

    sym_name = Attr(SYMBOL_NAME)


class FunctionLike(Symbol):
    """A symbol that can be called, with a `FunctionType` as its `signature`.

    Its only region is its `body`, which is empty in a declaration.
    """

    body = Body()

    @property
    def signature(self) -> FunctionType:
        raise NotImplementedError


class Advisory(Symbol):
    """Only advises a compiler. No run can tell whether it is there."""


class DependsOnCode(Operation):
    """A symbol whose meaning comes from ops beside it, as a global's does from initializers."""

    @property
    def code(self) -> list[Operation]:
        raise NotImplementedError


class SupportCode(Operation):
    """Holds code that the module's functions need, but do not call."""

    @property
    def shows_only_in_users(self) -> bool:
        """Whether running those functions shows all that it does."""
        raise NotImplementedError


class SymbolTable(Operation):
    """The symbols directly inside it have different names."""

    def verify(self) -> None:
        seen: dict[str, Operation] = {}
        for op in self.regions[0].entry:
            name = symbol_name(op)
            if name is None or isinstance(op, ForeignOp):
                continue
            if seen.setdefault(name, op) is not op:
                error = op.error(f"defines the symbol @{name} a second time")
                raise error.note("the first definition", seen[name].origin)


class SymbolUser(Operation):
    def verify_symbols(self, symbols: Symbols) -> None:
        """Check the symbols that this op refers to. Runs when all other rules hold."""
        raise NotImplementedError


class Symbols:
    """Looks symbols up. It reads each table once, so make a new one after changing symbols."""

    def __init__(self) -> None:
        self._tables: dict[Operation, dict[str, Operation]] = {}

    def table(self, scope: Operation) -> dict[str, Operation]:
        if scope not in self._tables:
            ops = scope.child_ops()
            self._tables[scope] = {n: op for op in ops if (n := symbol_name(op)) is not None}
        return self._tables[scope]

    def lookup(self, user: Operation, symbol: str | SymbolRefAttr) -> Operation | None:
        """The op that `symbol` means at `user`. It may be an unknown op."""
        root, nested = (symbol, ()) if isinstance(symbol, str) else (symbol.root, symbol.nested)
        found = None
        for scope in user.ancestors():
            # An unknown op may or may not be a symbol table.
            if isinstance(scope, SymbolTable | UnknownOp):
                found = self.table(scope).get(root)
                if found is not None or isinstance(scope, SymbolTable):
                    break
        for name in nested:
            found = found and self.table(found).get(name)
        return found
