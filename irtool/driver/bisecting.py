"""Bisects a log of dumps, and says what was found."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from tempfile import TemporaryFile
from typing import NamedTuple

import numpy as np

from irtool.check.bisect.dumps import dumps_in
from irtool.check.bisect.history import History
from irtool.check.bisect.search import Bisection, Search, Stretch
from irtool.check.compare.agreement import disagreements, largest_error
from irtool.check.reports import Finding, Verdict
from irtool.driver.comparing import compare, save_replay
from irtool.driver.hooks.diffs import unified_diff
from irtool.driver.hooks.name_matching import take_names
from irtool.driver.running import as_module, run
from irtool.interp.options import CheckOptions
from irtool.interp.values.data import Data
from irtool.ir.diagnostics import IRError
from irtool.ir.runtime import room_for_ir
from irtool.ir.source import Source
from irtool.syntax import PrintOptions, parse, print_op

_DIFF_LINES = 200
_FOR_DIFFS = PrintOptions(keep_names=True, local_scope=True, elide_elements_above=64)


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
                f"'{name}' has no line `// -----// IR Dump ...`, so it is not a log; {advice}"
            )
        found = Search(history, options, entry).run()
        if isinstance(found, str):
            lines = [f"checked up to dump 0 of {history.dump_count}", f"  nothing runs: {found}"]
            return Answer("not checked", lines)
        notes = [f"  {finding}" for finding in found.skipped]
        differences = [each for each in found.stretches if each.bad is not None]
        if not differences:
            return _no_difference(history, found, notes)
        shown = differences[0] if differences[-1].is_special else differences[-1]
        for each in differences:
            if each is not shown:
                notes.append(f"  another difference, on special inputs: {_place(history, each)}")
                notes.append(f"    {each.difference}")
        return Answer("different", [*_difference(history, shown, options), *notes])


def _named(history: History, index: int) -> str:
    dump = history.versions[index].dump
    return f"dump {dump}" if dump else "the original"


def _no_difference(history: History, bisection: Bisection, notes: list[str]) -> Answer:
    (found,) = bisection.stretches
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
    return Answer("not checked" if bisection.skipped else "equal", [line, *notes])


def _place(history: History, found: Stretch) -> str:
    """The dump at which a difference starts, or the dumps at which it may."""
    assert found.bad is not None
    suspects = history.versions[found.good + 1 : found.bad + 1]
    if len(suspects) == 1:
        return f"dump {suspects[0].dump}, after {suspects[0].made_by}"
    passes = ", ".join(dict.fromkeys(each.made_by for each in suspects))
    return f"in dumps {suspects[0].dump} to {suspects[-1].dump}, after one of: {passes}"


def _difference(history: History, found: Stretch, options: CheckOptions) -> Iterator[str]:
    assert found.bad is not None and found.difference is not None
    yield f"first difference: {_place(history, found)}"
    if found.bad > found.good + 1:
        yield f"  {_named(history, found.good + 1)} cannot be run: {found.obstacle}"
    good, bad = history.program(found.good), history.program(found.bad)
    # The pair around the pass is the more useful one, if it shows the difference too.
    replay, again = options._replace(inputs=found.difference.inputs), []
    with suppress(IRError):
        again = compare(
            as_module(good), as_module(bad), replay, found.difference.function
        ).different
    finding = (again or [found.difference])[0]._replace(inputs=replay.inputs)
    before = good if again else history.program(found.reference)
    yield f"  {finding}"
    yield from _size_of_error(before, bad, finding, options)
    if found.is_special:
        yield "  it takes special inputs to show this; small finite numbers gave the same results"
    old, new = (parse(each, allow_unregistered=True) for each in (good, bad))
    take_names(new, old)
    diff = unified_diff(*(print_op(each, _FOR_DIFFS).splitlines() for each in (old, new)))
    yield from (f"--- {_named(history, found.good)}", f"+++ {_named(history, found.bad)}")
    yield from islice(diff, _DIFF_LINES)
    if rest := sum(1 for _ in diff):
        yield f"... and {rest:,} more lines"
    yield save_replay(finding, options, before.text, bad.text)


def _size_of_error(
    before: Source, after: Source, finding: Finding, options: CheckOptions
) -> Iterator[str]:
    if finding.inputs is None:
        return
    try:
        old, new = (
            run(
                as_module(each), finding.inputs, entry=finding.function, limits=options.limits
            ).named()
            for each in (before, after)
        )
    except IRError:
        return  # The finding says what goes wrong.
    for name in filter(new.__contains__, old):
        was, now = old[name].data, new[name].data
        if was.shape == now.shape and (count := np.sum(disagreements(was, now))):
            error = largest_error(_as_floats(was), _as_floats(now))
            size = f", by up to {error:.3g} * (1 + |expected|)" if error else ""
            yield f"  {count:,} of {np.size(was.array):,} elements of {name} differ{size}"


def _as_floats(data: Data) -> Data:
    """Integers get no tolerance, but the size of their error is still of interest."""
    return Data(data.array.astype(float), data.undefined) if data.array.dtype.kind == "i" else data
