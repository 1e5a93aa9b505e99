"""The functions of a module: their names, what they refer to, and whether they changed."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence

from irtool.ir.attributes import SymbolRefAttr
from irtool.ir.core import Operation
from irtool.ir.symbols import FunctionLike, SymbolTable, symbol_name
from irtool.ir.unknown import SYMBOL_HEAD, ForeignOp, UnknownOp
from irtool.syntax.data_layout import index_width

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
    for child in (op for region in root.regions for block in region.blocks for op in block):
        prefix = suffix = ""
        if child.regions and not isinstance(child, FunctionLike):
            name = _scope_name(child)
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


def _scope_name(op: Operation) -> str | None:
    if isinstance(op, ForeignOp) and op.text and isinstance(op.text[0], str):
        match = re.match(rf"{SYMBOL_HEAD}([\w$.]+)", op.text[0])
        return match[1] if match else None
    return symbol_name(op)


def other_code_in(root: Operation) -> dict[str, list[Operation]]:
    """The ops that lie in no function that irtool knows, such as a `util.func`, by label."""
    found: dict[str, list[Operation]] = {}
    pending = [root]
    for op in pending:
        name = symbol_name(op)
        if isinstance(op, FunctionLike) or (name and not op.regions):
            continue
        if isinstance(op, SymbolTable) or functions_in(op):
            pending += [child for region in op.regions for b in region.blocks for child in b]
        else:
            found.setdefault(f"@{name}" if name else "other code", []).append(op)
    return found


def symbols_used(op: Operation, lookup: Lookup) -> Iterator[Operation]:
    for inner in op.walk():
        for attr in inner.attrs.values():
            if isinstance(attr, SymbolRefAttr) and (symbol := lookup(inner, attr)):
                yield symbol


def reachable(function: Operation, lookup: Lookup) -> list[Operation]:
    """The function, and the functions and globals that it refers to, directly or not."""
    found, seen = [function], {function}
    for op in found:
        for symbol in symbols_used(op, lookup):
            if symbol not in seen:
                seen.add(symbol)
                found.append(symbol)
    return found


def fingerprint(code: Sequence[Operation], lookup: Lookup) -> list[object]:
    """Equal for two pieces of code with the same ops, globals and declarations."""
    ops = [inner for op in code for inner in op.walk()]
    blocks = [block for op in ops for region in op.regions for block in region.blocks]
    values = [*(arg for b in blocks for arg in b.args), *(r for op in ops for r in op.results)]
    number = {each: place for place, each in enumerate([*blocks, *values])}
    symbols = [symbol for op in code for symbol in symbols_used(op, lookup)]
    return [
        [index_width(op) for op in code],
        [value.type for value in values],
        [(len(block.args), len(list(block))) for block in blocks],
        [(op.name, dict(op.attrs), [len(r.blocks) for r in op.regions]) for op in ops],
        [[number.get(each) for each in (*op.operands, *op.successors)] for op in ops],
        [dict(op.attrs) for op in symbols if not any(region.blocks for region in op.regions)],
    ]
