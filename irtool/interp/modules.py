"""Compares the functions of two modules, or those that a pass changed."""

from __future__ import annotations

from collections.abc import Iterator

from irtool.interp.comparison import Version, compare_functions
from irtool.interp.functions import fingerprint, functions_in, other_code_in, symbols_used
from irtool.interp.machine import Program
from irtool.interp.options import CheckOptions
from irtool.interp.reports import Finding
from irtool.ir.core import Operation
from irtool.ir.symbols import FunctionLike


def compare_all(
    before: Operation, after: Operation, options: CheckOptions, only: str | None = None
) -> Iterator[Finding]:
    """A finding for each function of `before`, or for the one labelled `only`."""
    programs, successors = (Program(), Program()), functions_in(after)
    for name, function in functions_in(before).items():
        if only in (None, name):
            yield _compare(name, programs, function, successors.get(name), options)
    if only is None:
        yield from (_outside_functions(*entry) for entry in other_code_in(before).items())


def _outside_functions(label: str, code: list[Operation]) -> Finding:
    why = f"'{code[0].name}' is not a function that irtool can run"
    return Finding(label, "not checked", why, code[0].origin)


def _differ(programs: tuple[Program, Program], old: list[Operation], new: list[Operation]) -> bool:
    return fingerprint(old, programs[0].lookup) != fingerprint(new, programs[1].lookup)


def _compare(
    name: str,
    programs: tuple[Program, Program],
    old: FunctionLike,
    new: FunctionLike | None,
    options: CheckOptions,
) -> Finding:
    if new is None:
        return Finding(name, "not checked", "the new version does not define it", old.origin)
    return compare_functions(name, Version(programs[0], old), Version(programs[1], new), options)


def compare_changed(
    before: Operation, after: Operation, options: CheckOptions
) -> Iterator[Finding]:
    """`before` is a copy of what `after` was, with the same parent.

    Where a changed function cannot be compared, its callers are, changed or not.
    """
    programs = Program({after: before}), Program()
    rest = other_code_in(after)
    for label, code in other_code_in(before).items():
        if _differ(programs, code, rest.get(label, [])):
            yield _outside_functions(label, code)
    old, new = functions_in(before), functions_in(after)
    pending = [
        name
        for name, function in old.items()
        if name not in new or _differ(programs, [function], [new[name]])
    ]
    seen, callers = set(pending), None
    for name in pending:
        if name not in new and not old[name].is_public:
            continue
        finding = _compare(name, programs, old[name], new.get(name), options)
        yield finding
        if finding.verdict != "not checked":
            continue
        if callers is None:
            if isinstance(after, FunctionLike) and after.parent_op:
                siblings = functions_in(after.parent_op)
                old, new = siblings | old, siblings | new
            callers = _callers(old, programs[0])
        pending += [caller for caller in callers.get(old[name], ()) if caller not in seen]
        seen.update(callers.get(old[name], ()))


def _callers(functions: dict[str, FunctionLike], program: Program) -> dict[Operation, list[str]]:
    callers: dict[Operation, list[str]] = {}
    for name, function in functions.items():
        for callee in dict.fromkeys(symbols_used(function, program.lookup)):
            callers.setdefault(callee, []).append(name)
    return callers
