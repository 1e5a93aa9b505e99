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
    """Move each early release of a Triton consumer to just after the last reader of its slot.

    It finds early releases as `--verify-consumer-release` does, and keeps the spelling of the
    Triton version that printed the file. A release moves down within its own block. It lands after
    the last reader, after the loop or branch that holds that reader, or after the wait that ends an
    asynchronous read. An `scf.if` that does nothing but release moves as a whole. Nothing is added,
    dropped or moved up, and a second run changes nothing.

    # What it leaves alone

    In these cases it warns that there is `no safe place`. irtool then writes its output and exits
    with 3, or with 0 under `--allow-unchecked`.

    - Moving the release could deadlock. A release moves past a wait only if the producer signals
      that wait before it needs the slot back. It never moves past a call, a named barrier, a
      barrier of all tasks or a polling loop. Nor does it move past a foreign op that is given a
      barrier, or that has `wait` or `sync` in its name. Other foreign ops are assumed not to block.
    - No later wait ends the read. For example, Triton 3.3.1 releases the current slot after a wait
      with `pendings = 1`, which leaves the dot that reads this slot running. Change that to
      `pendings = 0`, or release the slot of the iteration before. On Blackwell, fbtriton 3.7.4 puts
      a plain arrive after a reshape; the kernel needs a `tc_gen5_commit` after the MMA instead.
    - The reader is outside the release's block, or in a later iteration, or is a foreign op that
      ends the block.
    - The release is a barrier operand of an MMA, so there is no op to move.
    """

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
