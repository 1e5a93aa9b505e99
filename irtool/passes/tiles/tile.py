"""`--linalg-tile`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

from irtool.dialects import linalg, scf, tensor
from irtool.ir.core import Operation
from irtool.ir.diagnostics import IRError
from irtool.ir.effects import is_effect_free
from irtool.ir.traits import constant_int
from irtool.rewrite import Builder, Declined, Pass, Remarks, option
from irtool.transforms.indexing_maps import (
    reduced_loops,
)
from irtool.transforms.remainders import pad, peel
from irtool.transforms.tile_fusion import fuse
from irtool.transforms.tile_loops import Tiled, keeps_order


class LinalgTile(Pass, name="linalg-tile"):
    """Turn each structured op on tensors into loops over its tiles.

    It takes the ops that have as many loops as there are tile sizes. `forall` cannot be combined
    with `interchange` or with `remainder=peel`.

    # What it leaves alone

    - An op stays if its tiles would update an element in another order, because that can change the
      rounding.
    - It stays if its body has effects, if one of its loops is empty, or if the tiles of its result
      would overlap.
    - Its operands must be ranked tensors without an encoding, and each index must be a sum of loop
      counters with positive factors.
    - An op with a sliding window, a stride or an offset in an index stays if a loop that is not
      tiled may be empty.
    - `forall` does not split a loop that reduces, because the threads would race.
    - `remainder=pad` does not pad a loop that reduces or slides a window, or an op that may be
      undefined for the padding.
    """

    tile_sizes: tuple[int, ...] = option((), "The size of a tile in each loop; 0 for all of it.")
    interchange: tuple[int, ...] = option((), "The order of the new loops, outermost first.")
    forall: bool = option(False, "Make one scf.forall, and not a nest of scf.for.")
    fuse_producers: bool = option(False, "Compute operands tile by tile, if no work is repeated.")
    remainder: Literal["dynamic", "peel", "pad"] = option(
        "dynamic", "A smaller last tile has a dynamic size, a loop of its own, or padding."
    )

    def run(self, root: Operation, remarks: Remarks) -> None:
        if not any(self.tile_sizes) or not all(0 <= size < 1 << 31 for size in self.tile_sizes):
            raise IRError(f"'{self.name}' needs sizes from 0 to 2^31, as in tile-sizes=4,8,0")
        if self.forall and (self.interchange or self.remainder == "peel"):
            raise IRError(f"'{self.name}' cannot interchange or peel an 'scf.forall'")
        for op in reversed(root.walk()):
            if not isinstance(op, linalg.Structured) or op.parent is None:
                continue
            if len(op.iterator_types) == len(self.tile_sizes):
                build = Builder(op, remarks)
                if isinstance(tiled := self._tile(op, build), Declined):
                    remarks.declined(op, tiled)
                    continue
                build.remark(f"tiled by {'x'.join(map(str, self.tile_sizes))}")
                remarks.count("ops tiled")
                self._even_out(tiled, build)

    def _tile(self, op: linalg.Structured, build: Builder) -> Tiled | Declined:
        sizes = self.tile_sizes
        if not is_effect_free(op) and op.results:
            return Declined("its body has effects, whose order would change")
        if not keeps_order(op, sizes, self.interchange):
            return Declined("the tiles would reduce in another order")
        counters = sum(size != 0 for size in sizes)

        def wanted(producer: linalg.Structured, part: tensor.ExtractSlice) -> bool:
            if not self.fuse_producers:
                return False
            moving = {each for each in part.offsets if constant_int(each) is None}
            is_apart = len(moving) == counters and (
                self.forall or all(getattr(each, "producer", None) is None for each in moving)
            )
            is_private = sum(len(result.uses()) for result in producer.results) == 1
            return producer.uniform_element() is not None or (is_apart and is_private)

        return fuse(op, sizes, build, self.interchange, use_forall=self.forall, wanted=wanted)

    def _even_out(self, tiled: Tiled, build: Builder) -> None:
        if self.remainder == "peel":
            _peel_nest(tiled.loops[0], len(tiled.loops), build)
        elif self.remainder == "pad":
            op, reduced = tiled.op, reduced_loops(tiled.op)
            loops = [n for n, size in enumerate(self.tile_sizes) if size and not op.loop_sizes[n]]
            if set(loops) & set(reduced):
                build.remark("a reduced loop is not padded, as that could change its result")
            parallel: Sequence[int] = [loop for loop in loops if loop not in reduced]
            if parallel and isinstance(padded := pad(op, parallel, build), Declined):
                build.remark(f"not padded: {padded.reason}")


def _peel_nest(loop: Operation, depth: int, build: Builder) -> None:
    rest = peel(loop, build)
    for each in [loop] if isinstance(rest, Declined) else [loop, rest]:
        for inner in list(each.regions[0].entry) if depth > 1 else ():
            if isinstance(inner, scf.For):
                _peel_nest(inner, depth - 1, build)
