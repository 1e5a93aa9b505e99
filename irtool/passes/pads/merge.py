"""`--merge-pads`."""

from __future__ import annotations

from typing import Any

from irtool.ir.core import Operation
from irtool.passes.pads.concats import Concats
from irtool.passes.pads.runs import Runs
from irtool.passes.pads.sinking import Sinking
from irtool.passes.pads.stages import rewrite_in_stages, tensor_twins
from irtool.rewrite import Pass, Pattern, Remarks, option, pattern
from irtool.transforms.analyses import Analyses


class MergePads(Pass, name="merge-pads"):
    """Turn each chain of pads and slices into at most one slice and one pad.

    It also merges through concats, and moves a pad across elementwise ops if that removes a pad. It
    works on the tensor dialect and on StableHLO. Results stay the same bit for bit, and a second
    run changes nothing.

    It erases only the ops that its own rewrites leave unused. Run `--canonicalize --cse` afterwards
    to share the constants and `tensor.dim` ops that it adds.

    # Chains

    A chain consists of `tensor.pad` ops that have the same padding value. Ranked `tensor.cast` ops
    and `tensor.extract_slice` ops with unit strides may stand between them. Whatever happens at run
    time, the new slice is in bounds and the new pad has no negative amount.

    - A single pad with a negative constant amount also becomes a slice and a pad, because LLVM
      lowers it wrongly. This holds even for a pad that cannot merge, which keeps its body and its
      `nofold`.
    - A pad with several users is merged into each of them, if all of them can take it. So one pad
      that feeds several slices can become several smaller pads.
    - A `tensor.dim` of an op that is merged away is computed from the chain's source.
    - Each replaced value keeps its type. The new pad gets the discardable attributes of the old
      pads, and the new slice gets those of the old slices. Where they disagree, the last op of the
      chain wins.
    - A slice may drop a dimension of size 1. If only the run time tells whether that one element is
      padding, a `tensor.collapse_shape` after the pad drops the dimension.
    - A chain of slices without any pad is not changed.

    # Amounts that are not constants

    An amount of unknown sign is clamped with `arith.minsi` and `arith.maxsi`. The clamp is left out
    where the range analysis proves that it would do nothing. That analysis follows constants,
    dimensions, `arith` ops, a `select` on a comparison, `affine.apply`, `affine.min`, `affine.max`
    and loop counters. It tracks an interval, a divisor and a linear form modulo the integer's
    width. So it knows that `(n + 3) floordiv 4 * 4 - n` lies between 0 and 3, even if `n + 3`
    wraps.

    The merged amounts are computed in `index`. Amounts that may be huge and cancel each other, as
    in `low[%n] high[%minus_n]`, are first clamped to the sizes of the tensors. Their sums then
    cannot overflow for any tensor that fits in memory.

    # Concats

    - A concat of a concat becomes one concat, if both join the same dimension and the inner one has
      no other use.
    - A slice of a concat becomes a slice of one operand, if it provably lies inside that operand.
      Otherwise it becomes a concat of the parts that it covers, if it is the concat's only user.
    - A concat becomes a pad if its first or last operand holds one value throughout. Such an
      operand is a splat constant, a `tensor.splat`, a `linalg.fill`, a `tensor.generate` of a
      constant, or a broadcast or slice of one of these.
    - A concat of pads becomes a pad of a concat, if all are padded alike in the other dimensions.

    # Elementwise ops

    A pad moves down across `linalg.generic`, named elementwise ops, transposes, broadcasts, and
    `arith` and `math` ops on tensors. It may cross any number of them, but it moves only if a pad
    disappears as a result: it meets another pad, a slice cuts its padding off, or two operands of
    one op are padded alike.

    The new padding value is what the op computes from the old one. So `negf` turns 0.0 into -0.0,
    unless it is marked `nsz`. An integer 0 times an unknown value is 0. A float 0 times an unknown
    value is unknown, unless the product is marked `nnan` and `nsz`.

    # StableHLO

    The same rules apply to StableHLO's `pad`, `slice` and `concatenate`, and the new ops are
    StableHLO too. The pass sees through a private function that only pads, which is what `jnp.pad`
    exports. A pad with +0 that feeds a convolution becomes part of the convolution's own padding.

    # What it leaves alone

    - Two pads do not merge if their padding values differ in any bit, or may differ.
    - A pad does not merge if its value depends on the position or is computed in its body, if its
      body has effects, if it is marked `nofold`, or if it changes the tensor's encoding.
    - A chain stays if a user that cannot merge would keep the inner pad alive, if a stride may not
      be 1, or if its amounts are out of bounds.
    - Constant amounts beyond 2^62 are not merged. With an `index` of 32 bits, the limit is 2^30.
    - A pad does not cross an op that broadcasts along a padded dimension, could trap, has several
      results, or has `linalg.index`, effects or regions in its body. Nor does it cross if a value
      on the way has other users or an encoding, or if the pad is in another block.
    - A StableHLO pad stays if it has interior padding or crops a dynamic dimension. So does a
      StableHLO slice or concatenation of a dynamic shape.
    - Nothing merges across the border of a foreign op's region. Known ops inside such a region are
      merged, but nothing is assumed about a value from outside, not even about a constant.
    - Nothing changes in a block that never runs, or that uses a value before its definition.

    The time that the pass takes grows linearly with its input. The exception is a long chain of
    `tensor.cast` ops with a pad on each of them; `--canonicalize` folds such a chain.
    """

    keep_shared: bool = option(False, "Leave a pad that several ops read, as its slices are free.")

    def run(self, root: Operation, remarks: Remarks) -> None:
        known = Analyses()
        runs, concats = Runs(known, self.keep_shared), Concats(known)
        slices: Pattern[Any] = pattern(concats.slice_from_operands)
        # A lone pad waits for the second stage, as it may yet lose the users that hold it up.
        early: list[Pattern[Any]] = [pattern(runs.merge_with_readers), slices]
        rules: list[Pattern[Any]] = [
            pattern(runs.merge_run),
            slices,
            pattern(runs.explain),
            pattern(concats.flatten_concats),
            pattern(concats.pad_for_filled_operands),
            pattern(concats.one_pad_for_padded_operands),
            pattern(Sinking(known).move_pads_down),
        ]
        # Slices go first: what they leave unread needs no other work.
        with tensor_twins(root, remarks, fold_into_convolutions=True):
            rewrite_in_stages(root, early, rules, known, remarks)
