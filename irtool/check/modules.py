"""Compares two modules, or what a pass changed. All that differs gets a finding."""

from __future__ import annotations

from collections.abc import Iterator

from irtool.check.call_chains import Comparer, Functions
from irtool.check.changes import Changes, Versions, has_settings
from irtool.check.compare.comparison import compare_functions
from irtool.check.compare.trials import Version
from irtool.check.functions import (
    declarations_in,
    functions_in,
    lost_public_functions,
    other_code_in,
    scopes_in,
    symbols_used,
)
from irtool.check.reports import PROVED, Finding
from irtool.dialects import llvm, memref
from irtool.interp.conventions import C_INTERFACE
from irtool.interp.options import CheckOptions
from irtool.interp.program import Program
from irtool.ir.attributes import StringAttr
from irtool.ir.core import Operation
from irtool.ir.symbols import Advisory, FunctionLike

SAME = "the same on both sides"
NOTHING_TO_COMPARE = Finding("the input", "not checked", "it has no code to compare")


def has_code(root: Operation) -> bool:
    return bool(functions_in(root) or other_code_in(root))


def compare_all(
    before: Operation, after: Operation, options: CheckOptions, only: str | None = None
) -> Iterator[Finding]:
    """Findings for the functions of both and the code around them, or for `only` alone."""
    programs = Program(), Program()
    changes = Changes((before, after), (programs[0].lookup, programs[1].lookup), through_calls=True)
    old, new = functions_in(before), functions_in(after)
    wanted = old if only is None else {only: old[only]}
    comparer = Comparer(programs, (old, new), options)
    for name in _changed(wanted, new, changes):
        comparer.compare(name, in_full=only is not None)
    findings = comparer.findings() | _lost(before, after, old, new)
    for name, function in wanted.items():
        yield findings.get(name) or _same(name, function, options)
    if only is None:
        for name, op in new.items():
            if name in old:
                continue
            if wrapped := old.get(name.replace(f"@{C_INTERFACE}", "@")):
                versions = Version(programs[0], wrapped), Version(programs[1], op)
                yield compare_functions(name, *versions, options)
            else:
                yield _added(name, op)
        yield from _around_functions(before, after, changes, options)
        if not (has_code(before) or has_code(after)):
            yield NOTHING_TO_COMPARE


def compare_changed(
    before: Operation, after: Operation, options: CheckOptions
) -> Iterator[Finding]:
    """`before` is a copy of what `after` was, with the same parent.

    Where a changed function cannot be compared, its callers are, changed or not. A private function
    that came or went matters only through its callers, which changed with it.
    """
    programs = Program({after: before}), Program()
    lookups = programs[0].lookup, programs[1].lookup
    changes = Changes((before, after), lookups, through_calls=False)
    yield from (
        f for f in _around_functions(before, after, changes, options) if f.verdict != "equal"
    )
    old, new = functions_in(before), functions_in(after)
    yield from (_added(name, op) for name, op in new.items() if name not in old and op.is_public)
    pending = [name for name in _changed(old, new, changes) if name in new or old[name].is_public]
    comparer, seen = Comparer(programs, (old, new), options), set(pending)
    # Listing the siblings of every function would be quadratic, so it waits until they matter.
    module = after.parent_op if isinstance(after, FunctionLike) else None
    if module and pending and any(symbols_used(after, lookups[1])):
        comparer.include(functions_in(module))
        module = None
    for name in pending:
        if comparer.compare(name).verdict != "not checked":
            continue
        if module:
            comparer.include(functions_in(module))
            module = None
        callers = [each for each in comparer.callers.get(name, ()) if each not in seen]
        pending += [each for each in callers if each in new or each not in old]
        seen.update(callers)
    yield from (comparer.findings() | _lost(before, after, old, new)).values()


def _changed(old: Functions, new: Functions, changes: Changes) -> list[str]:
    pairs: dict[str, Versions] = {n: ((op,), (new[n],)) for n, op in old.items() if n in new}
    changed = changes.among(pairs.values())
    return [name for name in old if name not in new or pairs[name] in changed]


def _lost(
    before: Operation, after: Operation, old: Functions, new: Functions
) -> dict[str, Finding]:
    why = "it is public, and the new version does not define it"
    names = lost_public_functions(before, after, {n: op for n, op in old.items() if n not in new})
    return {name: Finding(name, "different", why, old[name].origin) for name in names}


def _same(name: str, op: Operation, options: CheckOptions) -> Finding:
    detail = f"{SAME}, and so {PROVED}" if options.proof_budget else SAME
    return Finding(name, "equal", detail, op.origin, is_proved=bool(options.proof_budget))


def _added(name: str, op: Operation) -> Finding:
    return Finding(name, "not checked", "the original does not define it", op.origin)


def _around_functions(
    before: Operation, after: Operation, changes: Changes, options: CheckOptions
) -> Iterator[Finding]:
    """Running functions says too little of these, so they are equal only if they are the same."""
    old, new = other_code_in(before), other_code_in(after)
    code = {n: (tuple(old.get(n, ())), tuple(new.get(n, ()))) for n in old | new}
    old, new = declarations_in(before), declarations_in(after)
    declared = {n: (tuple(old.get(n, ())), tuple(new.get(n, ()))) for n in old | new}
    changed = changes.among([*code.values(), *declared.values()])
    for label, versions in code.items():
        first = (versions[0] or versions[1])[0]
        if versions in changed:
            why = f"'{first.name}' is not a function that irtool can run"
            yield Finding(label, "not checked", why, first.origin)
        else:
            yield _same(label, first, options)
    for label, (was, now) in declared.items():
        if (was, now) in changed and _matters(was, now):
            what = "changed" if was and now else "is gone" if was else "is new"
            first = (was or now)[0]
            yield Finding(label, "not checked", f"this '{first.name}' {what}", first.origin)
    scopes = scopes_in(before), scopes_in(after)
    if not changes.same_settings(*scopes):
        first = next(filter(has_settings, [*scopes[0], *scopes[1]]))
        why = "the attributes of a module, or of another op around functions, changed"
        yield Finding("other code", "not checked", why, first.origin)


def _matters(was: tuple[Operation, ...], now: tuple[Operation, ...]) -> bool:
    """Whether a changed declaration needs a finding of its own.

    Comparing its users is enough for a function, for a private global that was added or removed,
    and for a private constant that was lowered.
    """
    symbols = [op for op in (*was, *now) if not isinstance(op, FunctionLike | Advisory)]
    is_lowered = [*map(type, symbols)] == [memref.Global, llvm.Global]
    is_lowered = is_lowered and all("constant" in op.attrs for op in symbols)
    is_kept = bool(was and now) and not is_lowered
    return bool(symbols) and (is_kept or not all(map(_is_private, symbols)))


def _is_private(op: Operation) -> bool:
    if isinstance(op, llvm.Global):
        return op.linkage.case in ("private", "internal")
    return op.attrs.get("sym_visibility") is StringAttr("private")
