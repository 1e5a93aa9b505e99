"""Text in, text out: reads, verifies, transforms and prints each chunk of one input."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import closing
from enum import IntEnum
from importlib import import_module
from itertools import compress

import irtool.dialects
import irtool.passes  # noqa: F401
from irtool.driver.chunks import Chunk, split_source
from irtool.driver.decoding import refuse_log
from irtool.driver.hooks.measuring import Statistics, Timing
from irtool.driver.hooks.verifying import VerifyEach, verify_roundtrip
from irtool.driver.observer import Observer
from irtool.driver.settings import Settings
from irtool.ir.diagnostics import Diagnostic, IRError
from irtool.ir.runtime import room_for_ir
from irtool.ir.source import Source
from irtool.ir.unknown import fallback_remarks
from irtool.ir.verifier import verify
from irtool.rewrite.manager import Hook, PassManager
from irtool.rewrite.remarks import Report
from irtool.syntax import parse, print_pieces

_BATCH = 8
_WORTH_FORKING = 20_000  # characters


class JobOutcome(IntEnum):
    """How a job ended. Of two chunks' outcomes, the greater holds for both."""

    SUCCEEDED = 0
    UNCHECKED = 1
    """No fault was found and the output is whole, but something could not be checked."""
    FAILED = 2


def run_job(
    source: Source, settings: Settings, write: Callable[[str], object], observer: Observer
) -> JobOutcome:
    """Hand the output to `write`, piece by piece, and return the worst outcome of any chunk."""
    with room_for_ir():
        return _Job(settings, observer).run(source, write)


class _Job:
    def __init__(self, settings: Settings, observer: Observer) -> None:
        self._settings = settings
        self._observer = observer
        self._report: Report = self._tell
        self._timing = Timing()
        self._statistics = Statistics()
        self._outcome = JobOutcome.SUCCEEDED
        self._manager = PassManager(self._forward, self._hooks(), remarks=settings.remarks)

    def _hooks(self) -> list[Hook]:
        settings = self._settings
        hooks = list(settings.hooks)
        if settings.diffs or settings.dumps.before or settings.dumps.after:
            from irtool.driver.hooks.dumping import Differ, Dumper

            hooks.append(Dumper(settings.dumps, settings.printing, self._observer))
            if settings.diffs:
                hooks.append(Differ(settings.printing, self._observer))
        if settings.verify_each:
            hooks.append(VerifyEach(self._timing))
        return [*hooks, self._statistics, self._timing]

    def _forward(self, diagnostic: Diagnostic) -> None:
        self._report(diagnostic)

    def _tell(self, diagnostic: Diagnostic) -> None:
        if diagnostic.is_unchecked:
            self._outcome = max(self._outcome, JobOutcome.UNCHECKED)
        self._observer.diagnostic(diagnostic)

    def run(self, source: Source, write: Callable[[str], object]) -> JobOutcome:
        settings, observer = self._settings, self._observer
        marker = settings.split_marker
        chunks = list(split_source(source, marker)) if marker else [Chunk(source)]
        # Hooks, timing and statistics keep their counts in this process.
        is_shareable = not (settings.hooks or settings.timing or settings.statistics)
        workers = min(settings.processes, len(chunks) // _BATCH - 1) if is_shareable else 1
        if workers > 1 and len(source.text) > _WORTH_FORKING:
            self._run_in_workers(chunks, workers, write)
        else:
            self._run_chunks(chunks, write)
        self._report = self._tell
        if self._outcome is not JobOutcome.FAILED and not settings.verify_diagnostics:
            self._manager.warn_of_idle_passes(settings.pipeline)
        if settings.statistics:
            observer.log(self._statistics.report())
        if settings.timing:
            observer.log(self._timing.report())
        return self._outcome

    def _run_chunks(self, chunks: Sequence[Chunk], write: Callable[[str], object]) -> None:
        for chunk in chunks:
            if chunk.warning:
                self._observer.diagnostic(chunk.warning)
            if not chunk.is_first:
                write(self._settings.output_marker + "\n")
            for piece in self._run_chunk(chunk.source):
                write(piece)

    def _run_in_workers(
        self, chunks: Sequence[Chunk], workers: int, write: Callable[[str], object]
    ) -> None:
        from irtool.driver.recording import Recording
        from irtool.driver.workers import map_in_workers

        pipelines = list(self._settings.pipeline.pipelines())

        def record(batch: Sequence[Chunk]) -> tuple[Recording, JobOutcome, list[bool]]:
            recording = Recording()
            job = _Job(self._settings, recording)
            job._run_chunks(batch, recording.write)
            return recording, job._outcome, [each in job._manager.reached for each in pipelines]

        # The first batch loads the dialects and grammars, which the workers then inherit.
        first, *batches = (chunks[at : at + _BATCH] for at in range(0, len(chunks), _BATCH))
        self._run_chunks(first, write)
        with closing(map_in_workers(record, batches, workers)) as results:
            for batch, result in zip(batches, results, strict=True):
                if result is None:
                    self._run_chunks(batch, write)
                    continue
                recording, outcome, reached = result
                recording.replay(self._observer, write)
                self._outcome = max(self._outcome, outcome)
                self._manager.reached.update(compress(pipelines, reached))

    def _run_chunk(self, chunk: Source) -> list[str]:
        try:
            if self._settings.verify_diagnostics:
                return self._transform_as_expected(chunk)
            return self._transform(chunk)
        except IRError as error:
            self._fail(error.diagnostic)
        except (OSError, MemoryError):
            raise
        except (Exception, SystemExit) as error:
            self._outcome = JobOutcome.FAILED
            self._observer.crashed(error, f"{chunk.name}:{chunk.first_line}")
        return []

    def _fail(self, diagnostic: Diagnostic) -> None:
        self._outcome = JobOutcome.FAILED
        self._observer.diagnostic(diagnostic)

    def _transform_as_expected(self, chunk: Source) -> list[str]:
        from irtool.driver.expectations import Expectations

        expectations = Expectations(chunk, self._settings.verify_diagnostics == "only-expected")

        def hear(diagnostic: Diagnostic) -> None:
            if not expectations.hear(diagnostic) and diagnostic.is_unchecked:
                unchecked.append(diagnostic)

        unchecked: list[Diagnostic] = []
        self._report = hear
        try:
            output = self._transform(chunk)
        except IRError as error:
            expectations.hear(error.diagnostic)
            output = []
        for fault in expectations.faults():
            self._fail(fault)
        if self._settings.verify_diagnostics == "only-expected":
            for warning in unchecked:
                self._tell(warning)
        return output

    def _transform(self, chunk: Source) -> list[str]:
        settings, timed = self._settings, self._timing.phase
        with timed("Parser"):
            if not settings.split_marker:
                refuse_log(chunk)
            root = parse(
                chunk,
                allow_unregistered=settings.allow_unregistered,
                implicit_module=settings.implicit_module,
            )
        for remark in fallback_remarks(root) if settings.remarks else ():
            self._report(remark)
        with timed("Verifier"):
            verify(root)
        if settings.verify_roundtrip:
            with timed("Round trip"):
                verify_roundtrip(root)
        self._manager.run(settings.pipeline, root)
        with timed("Output"):
            if settings.emitter is None:
                pieces = print_pieces(root, settings.printing)
                # mlir-opt ends with a blank line, except in local scope.
                return pieces if settings.printing.local_scope else [*pieces, "\n"]
            emit = import_module(settings.emitter.module).emit
            output = emit(root, settings.printing, **settings.emitter.options)
            # Writing turns these surrogates back into the same bytes.
            return [
                output if isinstance(output, str) else output.decode("ascii", "surrogateescape")
            ]
