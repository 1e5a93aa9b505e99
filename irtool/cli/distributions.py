"""`--show-distributions`: draws which warp and lane holds each element of a tile."""

from __future__ import annotations

from collections.abc import Sequence

from rich.console import Console
from rich.text import Text

from irtool.analysis.distributions import Spread, spreads_in
from irtool.cli.terminal import Terminal
from irtool.dialects.ck_tile import Distribution
from irtool.ir.core import Operation
from irtool.ir.field_rules import counted
from irtool.rewrite.manager import Hook

_WARP_COLOURS = ("cyan", "yellow", "green", "magenta", "blue", "red")
_MOST_ROWS = 64
_NARROWEST = 100
_GAP = "..."


class ShowDistributions(Hook):
    def __init__(self, terminal: Terminal) -> None:
        self._terminal = terminal

    def finished(self, root: Operation) -> None:
        has_colour = self._terminal.has_colour
        console = Console(stderr=True, soft_wrap=True, color_system="auto" if has_colour else None)
        self._terminal.progress.clear()
        spreads = spreads_in(root)
        for spread in spreads:
            console.print(picture(spread, max(console.width, _NARROWEST)), end="\n\n")
        if not spreads:
            console.print(Text("no tensor has a distribution or a blocked layout"))


def picture(spread: Spread, width: int) -> Text:
    """A cell is `warp:lane`. Of a tile of higher rank, the first plane is drawn."""
    tile = spread.distribution
    *planes, rows, columns = (1, 1, *tile.shape)[-max(len(tile.shape), 2) :]
    cell = max(len(f"{tile.warps - 1}:{tile.warp_size - 1}"), len(str(columns - 1)), len(_GAP))
    margin = max(len(str(rows - 1)), len(_GAP))
    shown = _shown(columns, max((width - margin) // (cell + 1), 3))
    text = Text().append(_summary(tile), "bold").append(f"\n{spread.encoding}", "dim")
    if planes:
        text.append(f"\nthe plane at {[0] * len(planes)}:")
    labels = "".join(f" {_GAP if column is None else column:>{cell}}" for column in shown)
    text.append(f"\n{'':{margin}}{labels}", "dim")
    for row in _shown(rows, _MOST_ROWS):
        text.append(f"\n{_GAP if row is None else row:>{margin}}", "dim")
        for column in shown if row is not None else ():
            if row is None or column is None:
                text.append(f" {_GAP:>{cell}}", "dim")
                continue
            element = [*[0] * len(planes), row, column]
            warp, lane = tile.holder(element[len(element) - len(tile.shape) :])
            style = _WARP_COLOURS[warp % len(_WARP_COLOURS)] + " bold" * (lane % 2)
            text.append(f" {f'{warp}:{lane}':>{cell}}", style)
    return text


def _summary(tile: Distribution) -> str:
    copies = tile.count([*tile.warp_digits, *tile.lane_digits], -1)
    text = (
        f"{'x'.join(map(str, tile.shape)) or 'rank 0'} tile: {counted(tile.warps, 'warp')} of"
        f" {counted(tile.warp_size, 'lane')}, {counted(tile.elements_per_thread, 'element')}"
        " a thread; a cell is warp:lane"
    )
    return text + (f", the first of {copies} that hold a copy" if copies > 1 else "")


def _shown(count: int, most: int) -> Sequence[int | None]:
    """All positions, or the first ones and the last, with None for those between."""
    return range(count) if count <= most else [*range(most - 2), None, count - 1]
