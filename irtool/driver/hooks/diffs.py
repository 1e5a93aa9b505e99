"""Line diffs in near-linear time; `difflib` is quadratic on the many like lines of a model."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence

_CONTEXT = 3
_DEPTH = 8


def unified_diff(old: Sequence[str], new: Sequence[str]) -> Iterator[str]:
    """The hunks that turn `old` into `new`."""
    script = list(_align(old, new, _DEPTH))
    hunks: list[list[int]] = []
    for index, line in enumerate(script):
        if line[0] != " ":
            if not hunks or index - _CONTEXT > hunks[-1][1]:
                hunks.append([max(0, index - _CONTEXT), index])
            hunks[-1][1] = index + 1 + _CONTEXT
    old_line = new_line = 1
    done = 0
    for start, end in hunks:
        lines = script[start:end]
        old_line, new_line = old_line + start - done, new_line + start - done
        old_count, new_count = (sum(line[0] != sign for line in lines) for sign in "+-")
        yield f"@@ -{old_line},{old_count} +{new_line},{new_count} @@"
        yield from lines
        old_line, new_line, done = old_line + old_count, new_line + new_count, end


def equal_lines(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The positions in `old` and in `new` of each line that the diff keeps."""
    i = j = 0
    for line in _align(old, new, _DEPTH):
        if line[0] == " ":
            yield i, j
        i, j = i + (line[0] != "+"), j + (line[0] != "-")


def _align(old: Sequence[str], new: Sequence[str], depth: int) -> Iterator[str]:
    """Every line, after a space, `-` or `+`. Lines that occur once on each side are anchors."""
    shorter = min(len(old), len(new))
    head = next((i for i in range(shorter) if old[i] != new[i]), shorter)
    tail = next((i for i in range(shorter - head) if old[~i] != new[~i]), shorter - head)
    same_end = old[len(old) - tail :]
    yield from (" " + line for line in old[:head])
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    if depth and old and new and (anchors := _anchors(old, new)):
        old_start = new_start = 0
        for old_end, new_end in [*anchors, (len(old), len(new))]:
            yield from _align(old[old_start:old_end], new[new_start:new_end], depth - 1)
            old_start, new_start = old_end, new_end
    else:
        yield from ("-" + line for line in old)
        yield from ("+" + line for line in new)
    yield from (" " + line for line in same_end)


def _anchors(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    """The longest run of unique lines that both sides have in the same order."""
    old_counts, new_counts = Counter(old), Counter(new)
    places = {line: j for j, line in enumerate(new) if old_counts[line] == new_counts[line] == 1}
    pairs = [(i, places[line]) for i, line in enumerate(old) if line in places]
    ends: list[int] = []
    lengths = []
    for _, place in pairs:
        length = bisect_left(ends, place)
        ends[length : length + 1] = [place]
        lengths.append(length)
    run: list[tuple[int, int]] = []
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == len(ends) - len(run) - 1:
            run.append(pair)
    return run[::-1]
