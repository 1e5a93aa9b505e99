"""Bisects a log of dumps, and says what was found."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice
from tempfile import TemporaryFile
from typing import NamedTuple

import numpy as np

from irtool.check.bisect.dumps import dumps_in
from irtool.check.bisect.history import History
from irtool.check.bisect.search import Bisection, Search
from irtool.check.reports import Finding, Verdict
from irtool.driver.comparing import compare, save_replay
from irtool.driver.hooks.diffs import unified_diff
from irtool.driver.running import as_module, run
from irtool.interp.options import CheckOptions
from irtool.ir.diagnostics import IRError
from irtool.ir.runtime import room_for_ir
from irtool.ir.source import Source
from irtool.syntax import PrintOptions, parse, print_op

_DIFF_LINES = 200
_FOR_DIFFS = PrintOptions(local_scope=True, elide_elements_above=64)


class Answer(NamedTuple):
    verdict: Verdict
    lines: list[str]


def bisect(
    name: str, log: Iterable[str], original: Source | None, options: CheckOptions, entry: str | None
) -> Answer:
    """Compare the public functions in the dumps of `log`, or `entry`, with the first that runs."""
    with room_for_ir(), TemporaryFile() as store:
        text = print_op(as_module(original)) if original else None
        history = History(dumps_in(log), text, store)
        if not history.dump_count:
            advice = "have the compiler print one, as with --mlir-print-ir-after-all"
            raise IRError(
                f"'{name}' has no line `// -----// IR Dump ...`, so it is no log; {advice}"
            )
        found = Search(history, options, entry).run()
        if isinstance(found, str):
            lines = [f"checked up to dump 0 of {history.dump_count}", f"  nothing runs: {found}"]
            return Answer("not checked", lines)
        notes = [f"  {finding}" for finding in found.skipped]
        for index, finding in found.excused:
            where = f"{_named(history, index)}, after {history.versions[index].made_by},"
            notes.append(f"  {where} differs on special values or indices only: {finding.detail}")
        if found.bad is not None:
            return Answer("different", [*_difference(history, found, options), *notes])
        return _no_difference(history, found, notes)


def _named(history: History, index: int) -> str:
    dump = history.versions[index].dump
    return f"dump {dump}" if dump else "the original"


def _no_difference(history: History, found: Bisection, notes: list[str]) -> Answer:
    later, count = history.versions[found.good + 1 :], history.dump_count
    last = later[0].dump - 1 if later else history.last_own_dump
    reference = _named(history, found.reference)
    if found.reference:
        notes.append(f"  nothing ahead of {reference} runs, so the passes up to it are not checked")
    elif history.versions[0].dump and not history.lacks_output:
        notes.append("  the log lacks the input of its first pass; give that with --original")
    if last < count:
        why = found.obstacle if later else "it is of another program"
        lines = [f"checked up to dump {last} of {count}", f"  dump {last + 1} cannot be run: {why}"]
        return Answer("not checked", [*lines, *notes])
    if history.lacks_output:
        notes.append("  the log lacks the output of its last pass")
    line = f"no difference: the last of {count} dumps does what {reference} does"
    return Answer("not checked" if found.skipped else "equal", [line, *notes])


def _difference(history: History, found: Bisection, options: CheckOptions) -> Iterator[str]:
    assert found.bad is not None and found.difference is not None
    suspects = history.versions[found.good + 1 : found.bad + 1]
    if len(suspects) == 1:
        yield f"first difference: dump {suspects[0].dump}, after {suspects[0].made_by}"
    else:
        passes = ", ".join(dict.fromkeys(each.made_by for each in suspects))
        span = f"dumps {suspects[0].dump} to {suspects[-1].dump}"
        yield f"first difference: in {span}, after one of: {passes}"
        yield f"  dump {suspects[0].dump} cannot be run: {found.obstacle}"
    good, bad = history.program(found.good), history.program(found.bad)
    finding, before = found.difference, good
    # The pair around the pass is the more useful one, if it shows the difference too.
    replay = options._replace(inputs=finding.inputs)
    try:
        (finding,) = compare(as_module(good), as_module(bad), replay, finding.function).different
    except (IRError, ValueError):
        before = history.program(found.excused[-1][0] if found.excused else found.reference)
    yield f"  {finding}"
    yield from _size_of_error(before, bad, finding, options)
    old, new = (print_op(parse(each, allow_unregistered=True), _FOR_DIFFS) for each in (good, bad))
    diff = unified_diff(old.splitlines(), new.splitlines())
    yield from (f"--- {_named(history, found.good)}", f"+++ {_named(history, found.bad)}")
    yield from islice(diff, _DIFF_LINES)
    if rest := sum(1 for _ in diff):
        yield f"... and {rest:,} more lines"
    yield save_replay(
        finding._replace(inputs=found.difference.inputs), options, before.text, bad.text
    )


def _size_of_error(
    before: Source, after: Source, finding: Finding, options: CheckOptions
) -> Iterator[str]:
    if finding.inputs is None:
        return
    grid = finding.inputs.get("grid")
    try:
        old, new = (
            run(
                as_module(each),
                finding.inputs,
                entry=finding.function,
                limits=options.limits,
                grid=None if grid is None else (int(grid[0]), int(grid[1]), int(grid[2])),
            ).arrays()
            for each in (before, after)
        )
    except IRError:
        return  # The finding says what goes wrong.
    for key, was in old.items():
        if key in new and new[key].shape == was.shape and was.dtype.kind in "biufc":
            with np.errstate(all="ignore"):
                differs = (was != new[key]) & ((was == was) | (new[key] == new[key]))
                errors = np.abs(was.astype(complex) - new[key].astype(complex))[differs]
            if errors.size:
                counts = f"{errors.size:,} of {was.size:,} elements of {key} differ"
                yield f"  {counts}, by up to {np.fmax.reduce(errors):.6g}"
