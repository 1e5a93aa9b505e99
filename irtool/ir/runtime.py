"""Interpreter settings that work on IR needs."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_RECURSION_LIMIT = 10_000


@contextmanager
def room_for_ir() -> Iterator[None]:
    """Allow recursion over the deepest legal nesting, and pause the garbage collector.

    IR is all cycles and nearly all alive, so collecting while it grows triples the time.
    """
    limit, was_collecting = sys.getrecursionlimit(), gc.isenabled()
    sys.setrecursionlimit(max(limit, _RECURSION_LIMIT))
    gc.disable()
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)
        if was_collecting:
            gc.enable()
