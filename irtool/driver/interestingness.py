"""The tests that say whether a candidate of the reducer still shows the same failure."""

from __future__ import annotations

import os
import re
import signal
import subprocess
from collections.abc import Callable, Hashable, Sequence
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic
from typing import NamedTuple

from irtool.check.functions import functions_in
from irtool.driver.comparing import compare
from irtool.driver.running import as_module, run
from irtool.driver.workers import map_in_workers
from irtool.interp.faults import Undefined
from irtool.interp.options import CheckOptions, Limits
from irtool.ir.core import Operation
from irtool.ir.diagnostics import IRError, reason_of
from irtool.ir.writing import write_file

_SLOWDOWN = 10
_LEAST_SECONDS = 10.0
_FIRST_SECONDS = 600.0
_EMPTY = "module {\n}\n"
_QUICK_RUN = Limits(steps=50_000, memory=256 << 20)
_FAILURE = re.compile(r"(?:\berror\b|Error\b|Assertion|UNREACHABLE|LLVM ERROR).*")
# What changes in a message as the program shrinks: types, names, places and numbers.
_INCIDENTAL = re.compile(r"<.*>|[%@^#][\w.#]+|\S*/\S*|(?<![A-Za-z])-?\d+")


class Finished(NamedTuple):
    """A run of the user's command. Its `status` is None if it was stopped for taking too long."""

    status: int | None
    stdout: str
    stderr: str


class Uninteresting(NamedTuple):
    why: str


Failure = Hashable
"""What a judge saw. It is equal for two candidates that fail in the same way."""

Judge = Callable[[str, Finished], Failure | Uninteresting]


def passes_test(text: str, done: Finished) -> Failure | Uninteresting:
    return done.status == 0 or Uninteresting(_how_it_ended(done))


def fails(saying: re.Pattern[str] | None) -> Judge:
    def judge(text: str, done: Finished) -> Failure | Uninteresting:
        said = done.stderr + done.stdout
        if done.status in (0, None):
            return Uninteresting(_how_it_ended(done))
        if saying is not None:
            if saying.search(said):
                return done.status
            return Uninteresting(f"{_how_it_ended(done)}, which does not match")
        message = _FAILURE.search(said)
        return done.status, message and _INCIDENTAL.sub("", message[0])

    return judge


def is_miscompiled(options: CheckOptions) -> Judge:
    def judge(text: str, done: Finished) -> Failure | Uninteresting:
        if done.status != 0:
            return Uninteresting(_how_it_ended(done))
        try:
            report = compare(text, done.stdout, options)
        except IRError as error:
            return Uninteresting(f"what it prints cannot be compared: {error.diagnostic.message}")
        if not report.different:
            return Uninteresting(f"what it prints shows no difference ({report.summary()})")
        # A wrong value, new undefined behaviour and a lost function are different faults.
        finding = report.different[0]
        return "undefined" in finding.detail, finding.inputs is None

    return judge


def _how_it_ended(done: Finished) -> str:
    if done.status is None:
        return "the command did not end in time"
    first_line = (done.stderr.strip().splitlines() or [""])[0][:200]
    return f"the command exits with {done.status}" + (f" and says: {first_line}" * bool(first_line))


class Interestingness:
    """Runs `command` on candidates side by side: on a file of the `name` given, or on its stdin."""

    def __init__(
        self, command: Sequence[str], judge: Judge, name: str | None, seconds: float | None
    ) -> None:
        self.command = command
        self._judge = judge
        self._name = name
        self._is_timed_by_user = seconds is not None
        self._seconds = seconds or _FIRST_SECONDS
        self._failure: Failure = None
        self._must_be_defined = False

    def start_from(self, text: str, module: Operation) -> Uninteresting | None:
        """Learn how the input fails and how long that takes. `module` is `text`, parsed."""
        began = monotonic()
        (done,) = self._run([text])
        if not self._is_timed_by_user:
            self._seconds = max(_LEAST_SECONDS, _SLOWDOWN * (monotonic() - began))
        self._failure = self._judge(text, done)
        if isinstance(self._failure, Uninteresting):
            return self._failure
        # Every candidate would pass for a command that reads another file, or has a bad flag.
        if self._name is None and self._run([_EMPTY]) == [done]:
            return Uninteresting(
                f"{_how_it_ended(done)}, and prints the same for an empty program; "
                "it must read the program from stdin, and print to stdout"
            )
        self._must_be_defined = not _is_undefined(module)
        return None

    def __call__(self, texts: Sequence[str]) -> list[bool]:
        runs = list(zip(texts, self._run(texts), strict=True))
        with closing(map_in_workers(self._holds, runs, len(runs))) as verdicts:
            return [bool(verdict) for verdict in verdicts]

    def _holds(self, run: tuple[str, Finished]) -> bool:
        is_same = self._judge(*run) == self._failure
        return is_same and not (self._must_be_defined and _is_undefined(run[0]))

    def _run(self, texts: Sequence[str]) -> list[Finished]:
        with ExitStack() as stack:
            started = [self._start(text, stack) for text in texts]
            deadline = monotonic() + self._seconds
            return [_wait(process, folder, deadline) for process, folder in started]

    def _start(self, text: str, stack: ExitStack) -> tuple[subprocess.Popen[bytes], Path]:
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="irtool-reduce-")))
        (folder / "candidate").mkdir()
        path = str(folder / "candidate" / (self._name or "stdin"))
        write_file(path, [text])
        streams = [(os.devnull if self._name else path, "rb")]
        streams += [(str(folder / name), "wb") for name in ("stdout", "stderr")]
        stdin, stdout, stderr = (stack.enter_context(open(*each)) for each in streams)  # noqa: SIM115
        command = [*self.command, path] if self._name else self.command
        try:
            process = subprocess.Popen(
                command, stdin=stdin, stdout=stdout, stderr=stderr, start_new_session=True
            )
        except OSError as error:
            raise IRError(f"cannot run '{command[0]}': {reason_of(error)}") from None
        stack.callback(_stop, process)
        return process, folder


def _wait(process: subprocess.Popen[bytes], folder: Path, deadline: float) -> Finished:
    status = None
    with suppress(subprocess.TimeoutExpired):
        status = process.wait(max(deadline - monotonic(), 0))
    if status is None:
        return Finished(None, "", "")
    said = ((folder / name).read_text("utf-8", "surrogateescape") for name in ("stdout", "stderr"))
    return Finished(status, *said)


def _stop(process: subprocess.Popen[bytes]) -> None:
    """Kill the command, and every process that it has started."""
    with suppress(OSError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def _is_undefined(program: Operation | str) -> bool:
    """Whether some public function is undefined on every input that is tried."""
    try:
        module = as_module(program)
    except IRError:
        return False
    for label, function in functions_in(module).items():
        try:
            if function.is_public:
                run(module, None, entry=label, limits=_QUICK_RUN)
        except Undefined:
            return True
        except IRError:
            continue
    return False
