"""`--place-consumer-release`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from irtool.ir.core import Operation
from irtool.ir.types import Type
from irtool.passes.consumer_release.analysis.deadlocks import Deadlocks
from irtool.passes.consumer_release.analysis.releases import Releases
from irtool.passes.consumer_release.analysis.steps import Kernel, kernels_in
from irtool.passes.consumer_release.moves import Move, Search
from irtool.passes.consumer_release.reports import warn_of_unchecked
from irtool.rewrite import Pass, Remarks


class PlaceConsumerRelease(Pass, name="place-consumer-release"):
    """Move each early release of a Triton consumer to just after the last reader of its slot."""

    follows_into_unknown_ops = (Type,)
    needs_one_index_width = False

    def run(self, root: Operation, remarks: Remarks) -> None:
        for kernel in kernels_in(root):
            releases = Releases(Kernel(kernel))
            while True:
                deadlocks = Deadlocks(releases.kernel)
                searches = [Search(releases, deadlocks, op) for op in releases.early]
                mended = _mend(releases, searches, remarks)
                if mended is None:
                    break
                releases = mended
            warn_of_unchecked(releases, remarks)
            for search in searches:
                refusal = search.refusal()
                message = f"this release is early, but has no safe place: {refusal.reason}"
                remarks.unchecked(search.release, message, refusal.see)


def _mend(before: Releases, searches: Sequence[Search], remarks: Remarks) -> Releases | None:
    """Move some of the releases, and give the analysis of the result. None if none can move.

    All are tried together, since each trial costs an analysis of the whole kernel.
    """
    while moves := {search: search.move for search in searches if search.move}:
        homes = _apply(before.kernel, moves.values())
        after = Releases(Kernel(before.kernel.op))
        failed = [search for search in moves if search.release in after.early]
        if not failed and after.early.keys() <= before.early.keys():
            for search, move in reversed(moves.items()):
                remarks.remark(search.release, f"moved after '{move.anchor.name}'", move.anchor)
                remarks.count("releases moved")
            return after
        for unit, home in reversed(homes):
            unit.move_before(home)
        if not failed and len(moves) > 1:
            # One of them has made another release early, and halving finds which.
            tried, half = list(moves), len(moves) // 2
            return _mend(before, tried[half:], remarks) or _mend(before, tried[:half], remarks)
        for search in failed or moves:
            search.advance()
    return None


def _apply(kernel: Kernel, moves: Iterable[Move]) -> list[tuple[Operation, Operation]]:
    """Gives each op that moved, with the one that followed it until then."""
    position = kernel.position
    # A branch that holds several releases goes as far as any of them needs.
    anchors = dict(sorted(moves, key=lambda move: position[move.anchor]))
    homes = []
    # Last first, so that releases which go to one place keep their order.
    for unit in sorted(anchors, key=position.__getitem__, reverse=True):
        assert unit.next is not None
        homes.append((unit, unit.next))
        unit.move_after(anchors[unit])
    return homes
