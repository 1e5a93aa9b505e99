"""The search: each reduction is tried on ever smaller groups of its sites, until none helps."""

from __future__ import annotations

import gc
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from irtool.check.reduce import ops, values
from irtool.check.reduce.reduction import Reduction
from irtool.ir.core import Operation
from irtool.ir.diagnostics import IRError
from irtool.ir.source import Source
from irtool.ir.verifier import verify
from irtool.syntax import parse, print_op

Test = Callable[[Sequence[str]], Sequence[bool]]
"""Says of each of a few candidates whether it is interesting."""

# Those that can remove most come first, since each test is slow on a large program.
_REDUCTIONS: Sequence[Reduction[Any]] = (*ops.REDUCTIONS, *values.REDUCTIONS)
_OPS_PER_COLLECTION = 50_000


class Candidate(NamedTuple):
    """A version of the program. Only a smaller one is accepted, so the search always ends."""

    op_count: int
    length: int
    text: str

    @classmethod
    def of(cls, text: str) -> Candidate:
        """Raises an IRError unless `text` verifies."""
        module = _read(text)
        verify(module)
        return cls.printed(module)

    @classmethod
    def printed(cls, module: Operation) -> Candidate:
        text = print_op(module)
        return cls(len(module.walk()) - 1, len(text), text)


def _read(text: str) -> Operation:
    return parse(Source("<candidate>", text), allow_unregistered=True)


class Reducer:
    """`test` gets up to `width` candidates at a time. `improved` gets each new best one."""

    def __init__(
        self,
        start: Candidate,
        test: Test,
        *,
        width: int = 1,
        improved: Callable[[Candidate], object] = id,
        max_tests: int | None = None,
    ) -> None:
        self.best = start
        self.tests = 0
        self._test = test
        self._width = width
        self._improved = improved
        self._max_tests = max_tests
        self._tried: set[int] = set()
        self._garbage = 0

    def run(self) -> Candidate:
        before = None
        while before != self.best:
            before = self.best
            for reduction in _REDUCTIONS:
                self._reduce(reduction)
        return self.best

    def _reduce(self, reduction: Reduction[Any]) -> None:
        count = self._count(reduction)
        size = count if reduction.combines else 1
        while size and count:
            # From the end, so that what is still to try keeps its numbers after a success.
            stop: int | None = count
            while stop and (stop := self._first_success(reduction, min(stop, count), size)):
                count = self._count(reduction)
            count = self._count(reduction)
            size = min(size + 1, count + 1) // 2 if size > 1 else 0

    def _count(self, reduction: Reduction[Any]) -> int:
        return len(reduction.sites(self._fresh_module()))

    def _fresh_module(self) -> Operation:
        # The collector may be paused, and each candidate leaves its IR behind.
        self._garbage += self.best.op_count
        if self._garbage > _OPS_PER_COLLECTION:
            self._garbage = 0
            gc.collect()
        return _read(self.best.text)

    def _first_success(self, reduction: Reduction[Any], stop: int, size: int) -> int | None:
        """Where the chunk starts that gave a new best candidate."""
        candidates = self._candidates(reduction, stop, size)
        while batch := list(islice(candidates, self._width)):
            if self._max_tests is not None and self.tests >= self._max_tests:
                break
            self.tests += len(batch)
            verdicts = self._test([candidate.text for candidate, _ in batch])
            for (candidate, start), is_interesting in zip(batch, verdicts, strict=True):
                if is_interesting:
                    self.best = candidate
                    self._improved(candidate)
                    return start
                self._tried.add(hash(candidate.text))
        return None

    def _candidates(
        self, reduction: Reduction[Any], stop: int, size: int
    ) -> Iterator[tuple[Candidate, int]]:
        for end in range(stop, 0, -size):
            start, module = max(end - size, 0), self._fresh_module()
            try:
                text = reduction.text_after(module, reduction.sites(module)[start:end])
                if hash(text) in self._tried or text == self.best.text:
                    continue
                candidate = Candidate.of(text)
            except IRError:
                continue
            if candidate < self.best and hash(candidate.text) not in self._tried:
                yield candidate, start
