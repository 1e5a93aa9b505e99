"""The functions of a module: their names, what they refer to, and what lies around them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping

from irtool.ir.attributes import ArrayAttr, SymbolRefAttr
from irtool.ir.core import Operation
from irtool.ir.symbols import (
    DependsOnCode,
    FunctionLike,
    HasVisibility,
    SupportCode,
    SymbolTable,
    symbol_name,
)
from irtool.ir.unknown import SYMBOL_HEAD, ForeignOp, UnknownOp

Lookup = Callable[[Operation, SymbolRefAttr], Operation | None]


def functions_in(root: Operation) -> dict[str, FunctionLike]:
    """Those with a body, by labels that stay as they are when other functions come and go.

    `@inner::@main` lies in a module with a name, and `@main#2` in the second one without.
    """
    if isinstance(root, FunctionLike):
        return {f"@{root.sym_name}": root} if root.body.blocks else {}
    found: dict[str, FunctionLike] = {}
    names: set[str] = set()
    nameless = 0
    for child in _compared_ops(root):
        prefix = suffix = ""
        if child.regions and not isinstance(child, FunctionLike):
            name = scope_name(child)
            if name and name not in names:
                names.add(name)
                prefix = f"@{name}::"
            else:
                nameless += isinstance(child, SymbolTable | UnknownOp)
                suffix = f"#{nameless}"
        for inner, function in functions_in(child).items():
            label = f"{prefix}{inner}{suffix}"
            while label in found:  # The regions of an unknown op may repeat a name.
                label += "'"
            found[label] = function
    return found


def scope_name(op: Operation) -> str | None:
    if isinstance(op, ForeignOp) and op.text and isinstance(op.text[0], str):
        match = re.match(rf"{SYMBOL_HEAD}([\w$.]+)", op.text[0])
        return match[1] if match else None
    return symbol_name(op)


def lost_public_functions(
    before: Operation, after: Operation, missing: Mapping[str, FunctionLike]
) -> Iterator[str]:
    """Those of the `missing` labels whose function did not just move or become another op."""
    if not missing:
        return
    lost = _defined_names(before) - _defined_names(after)
    for label, function in missing.items():
        if lost[function.sym_name] and is_visible(function):
            yield label


def is_visible(function: FunctionLike) -> bool:
    """Whether it is public, and so is each symbol around it."""
    symbols = [op for op in (function, *function.ancestors()) if isinstance(op, HasVisibility)]
    return all(op.is_public for op in symbols)


def _defined_names(root: Operation) -> Counter[str | None]:
    return Counter(scope_name(op) for op in root.walk() if any(each.blocks for each in op.regions))


def is_definition(op: Operation) -> bool:
    return isinstance(op, FunctionLike) and bool(op.body.blocks)


def _compared_ops(scope: Operation) -> list[Operation]:
    """The ops directly in `scope`, but for code that is compared through the functions using it."""
    ops = scope.child_ops()
    return [op for op in ops if not (isinstance(op, SupportCode) and op.shows_only_in_users)]


def _is_scope(op: Operation) -> bool:
    return not isinstance(op, FunctionLike) and (
        isinstance(op, SymbolTable) or bool(op.regions and functions_in(op))
    )


def scopes_in(root: Operation) -> list[Operation]:
    """The modules and the other ops that hold functions, from `root` inwards."""
    found = [root] if _is_scope(root) else []
    for scope in found:
        found += filter(_is_scope, _compared_ops(scope))
    return found


def _outside_functions(root: Operation, *, declarations: bool) -> dict[str, list[Operation]]:
    scopes = dict.fromkeys(scopes_in(root))
    found: dict[str, list[Operation]] = {}
    for op in [root, *(child for scope in scopes for child in _compared_ops(scope))]:
        name = symbol_name(op)
        is_declaration = bool(name) and not any(region.blocks for region in op.regions)
        if op not in scopes and not is_definition(op) and is_declaration == declarations:
            found.setdefault(f"@{name}" if name else "other code", []).append(op)
    return found


def other_code_in(root: Operation) -> dict[str, list[Operation]]:
    """The ops that lie in no function that irtool knows, such as a `hal.executable`, by label."""
    return _outside_functions(root, declarations=False)


def declarations_in(root: Operation) -> dict[str, list[Operation]]:
    """The symbols that hold no code, such as globals, by label."""
    return _outside_functions(root, declarations=True)


def symbols_used(op: Operation, lookup: Lookup) -> Iterator[Operation]:
    for inner in op.walk():
        for attr in inner.attrs.values():
            for each in attr.items if isinstance(attr, ArrayAttr) else [attr]:
                if isinstance(each, SymbolRefAttr) and (symbol := lookup(inner, each)):
                    yield symbol
    if isinstance(op, DependsOnCode):
        yield from op.code


def reachable(function: Operation, lookup: Lookup) -> list[Operation]:
    """The function, and the functions and globals that it refers to, directly or not."""
    found, seen = [function], {function}
    for op in found:
        for symbol in symbols_used(op, lookup):
            if symbol not in seen:
                seen.add(symbol)
                found.append(symbol)
    return found
