"""Explains an exception: a plugin's by its own frames, irtool's in one line."""

from __future__ import annotations

import os
from traceback import StackSummary, format_exception, format_exception_only, walk_tb
from types import FrameType
from typing import NamedTuple

from irtool.cli.excerpts import printable, shorten
from irtool.ir.core import Operation
from irtool.ir.diagnostics import Diagnostic
from irtool.ir.registry import plugins

_HIDDEN_PACKAGES = ("irtool", "importlib", "_frozen_importlib", "_frozen_importlib_external")


class Crash(NamedTuple):
    diagnostic: Diagnostic | None
    text: str


def explain(error: BaseException, where: str) -> Crash:
    what = f"{type(error).__name__}: {error}".removesuffix(": ")
    notes: list[str] = getattr(error, "__notes__", [])
    wants_all = os.environ.get("IRTOOL_TRACEBACK", "0") not in ("", "0")
    whole = "".join(format_exception(error)) if wants_all else ""
    own = _plugin_frames(error)
    is_exit = isinstance(error, SystemExit)
    if not own and not is_exit and not (plugins and isinstance(error, SyntaxError)):
        if isinstance(error, OSError):
            subject = f"{error.filename}: " if error.filename else ""
            return Crash(Diagnostic("error", f"{subject}{error.strerror or error}"), "")
        culprit = "a plugin or in irtool" if plugins else "irtool"
        advice = f"this is a bug in {culprit}; IRTOOL_TRACEBACK=1 shows where"
        describe_fault = shorten(", ".join([what, *notes]))
        line = f"{printable(where)}: internal error: {describe_fault} ({advice})\n"
        return Crash(None, line + whole)
    op = _op_in_hand([frame for frame, _ in own], error)
    context = f" ({', '.join(notes)})" if notes else ""
    origin = op.origin if op else None
    if isinstance(error, SystemExit):
        at = f" at {own[-1][0].f_code.co_filename}:{own[-1][1]}" if own else ""
        message = f"a plugin called sys.exit({', '.join(map(repr, error.args))}){at}{context}"
        return Crash(Diagnostic("error", message, origin), whole)
    diagnostic = Diagnostic("error", f"a plugin raised {what}{context}", origin)
    frames = StackSummary.extract(iter(own)).format()
    heading = ["Traceback (most recent call last):\n"] if own else []
    ending = "".join(format_exception_only(error))
    for note in notes:
        ending = ending.replace(f"\n{note}\n", "\n")
    return Crash(diagnostic, whole or "".join([*heading, *frames, ending]))


def _plugin_frames(error: BaseException) -> list[tuple[FrameType, int]]:
    """The frames from the first of a plugin on, but for irtool's and the importer's."""
    frames = list(walk_tb(error.__traceback__))
    first = next((n for n, (f, _) in enumerate(frames) if _is_of_plugin(f)), len(frames))
    return [(f, line) for f, line in frames[first:] if _package(f) not in _HIDDEN_PACKAGES]


def _package(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__")).partition(".")[0]


def _is_of_plugin(frame: FrameType) -> bool:
    """Whether it is in a plugin's package, or in a file beside a plugin's file."""
    folders = {os.path.dirname(path) for path in plugins.values() if os.path.isabs(path)}
    return _package(frame) in plugins or os.path.dirname(frame.f_code.co_filename) in folders


def _op_in_hand(own: list[FrameType], error: BaseException) -> Operation | None:
    """The op that the plugin's innermost frame holds, or else the last one that irtool held."""
    everything = [frame for frame, _ in walk_tb(error.__traceback__)]
    for frame in [*reversed(own), *reversed(everything)]:
        held = [frame.f_locals.get("op"), *frame.f_locals.values()]
        ops = [op for op in held if isinstance(op, Operation) and op.origin]
        if ops:
            return next((op for op in ops if op.parent), ops[0])
    return None
