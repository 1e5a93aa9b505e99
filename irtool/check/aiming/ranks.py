"""Tries an input again, with its unranked arguments reshaped to other ranks."""

from __future__ import annotations

from irtool.check.compare.attempts import Attempts

_RANKS = (1, 2, 3, 4, 5, 0)


def try_other_ranks(attempts: Attempts) -> None:
    """The elements stay, since the function may need just that many."""
    unranked = [
        n for n, p in enumerate(attempts.parameters) if p.shape is None and not p.is_pointer
    ]
    if not unranked or not attempts.kept:
        return
    start = max(attempts.kept, key=lambda each: each.inputs.arrays[unranked[0]].size).inputs
    for rank in _RANKS:
        arrays = {n: start.arrays[n] for n in unranked if rank or start.arrays[n].size == 1}
        reshaped = {n: array.reshape(_shape(array.size, rank)) for n, array in arrays.items()}
        attempts.aim(start.with_arrays(reshaped))


def _shape(count: int, rank: int) -> list[int]:
    sizes = []
    for _ in range(rank - 1):
        sizes.append(next((factor for factor in (2, 3, 5) if count % factor == 0), 1))
        count //= sizes[-1]
    return [*sizes, count][:rank]
