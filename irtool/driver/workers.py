"""Maps a function over items in forked processes, and gives the results in order.

A pool from `multiprocessing` takes longer to import than most inputs take to run, and its workers
outlive a killed parent. These die at their next write.
"""

from __future__ import annotations

import os
import pickle
import signal
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from typing import BinaryIO, NoReturn, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def map_in_workers(
    function: Callable[[Item], Result], items: Sequence[Item], workers: int
) -> Generator[Result | None]:
    """Each item's result; None where its worker failed, and the caller must do the item."""
    pipes: list[BinaryIO] = []
    children: list[int] = []
    try:
        with suppress(OSError):
            for number in range(workers):
                reading, writing = os.pipe()
                pipes.append(os.fdopen(reading, "rb"))
                with os.fdopen(writing, "wb") as results:
                    if (child := os.fork()) == 0:
                        _work(function, items[number::workers], results, pipes)
                    children.append(child)
        for index in range(len(items)):
            yield _receive(pipes[index % workers]) if index % workers < len(children) else None
    finally:
        for child in children:
            with suppress(OSError):
                os.kill(child, signal.SIGKILL)
                os.waitpid(child, 0)
        for pipe in pipes:
            pipe.close()


def _work(
    function: Callable[[Item], object],
    items: Sequence[Item],
    results: BinaryIO,
    inherited: Sequence[BinaryIO],
) -> NoReturn:
    try:
        for pipe in inherited:
            pipe.close()
        for item in items:
            results.write(pickle.dumps(function(item)))
            results.flush()
    finally:
        os._exit(0)


def _receive(pipe: BinaryIO) -> Result | None:
    try:
        result: Result = pickle.load(pipe)
    except (EOFError, pickle.UnpicklingError):
        return None
    return result
