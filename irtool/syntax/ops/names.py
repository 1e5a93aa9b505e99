"""Tells a slip in a known op's name from the name of an op that irtool does not know."""

from __future__ import annotations

from irtool.ir import registry
from irtool.ir.diagnostics import IRError, suggestion
from irtool.ir.source import Origin


def check_unknown_name(name: str, origin: Origin, allow_unregistered: bool) -> None:
    """Raise unless the undeclared `name` can be taken for a foreign op."""
    dialect = registry.dialect_of(name)
    if allow_unregistered:
        return
    if dialect is not None and dialect.complete and "." in name:
        message = f"the {dialect.name} dialect has no op '{name}'"
        hint = suggestion(name, registry.ops_of(dialect.name)) or "."
        advice = "If a newer MLIR has it, --allow-unregistered-dialect lets it through as foreign"
        raise IRError(f"{message}{hint} {advice}", origin)
    if dialect is None and (meant := _near_miss(name)):
        advice = "If not, pass --allow-unregistered-dialect"
        raise IRError(f"unknown op '{name}'; did you mean '{meant}'? {advice}", origin)


def unknown_short_name(name: str, default_dialect: str, origin: Origin) -> IRError:
    """The error for a word without a dialect where an op should start."""
    for dialect in ("func", "builtin", "arith", "scf"):
        if registry.lookup_op(f"{dialect}.{name}"):
            return IRError(f"unknown op '{name}'; did you mean '{dialect}.{name}'?", origin)
    known = [full.partition(".")[2] for full in registry.ops_of(default_dialect)]
    return IRError(f"unknown op '{name}'{suggestion(name, known)}", origin)


def _near_miss(name: str) -> str | None:
    """A known op whose dialect is one slip of the finger away."""
    prefix, _, rest = name.partition(".")
    for dialect in registry.dialects.values():
        meant = f"{dialect.name}.{rest}"
        is_near = dialect.complete and _one_slip_apart(prefix.lower(), dialect.name)
        if is_near and registry.lookup_op(meant):
            return meant
    return None


def _one_slip_apart(typed: str, meant: str) -> bool:
    """Whether at most one letter is added, lost or changed, or two neighbours are swapped."""
    while typed and meant and typed[0] == meant[0]:
        typed, meant = typed[1:], meant[1:]
    swapped = typed[1::-1] + typed[2:]
    return meant in (typed[1:], swapped) or meant[1:] in (typed, typed[1:])
