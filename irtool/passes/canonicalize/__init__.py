"""`--canonicalize`. The patterns of a built-in dialect are in the module here that has its name."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any, Literal

from irtool.ir.core import Operation
from irtool.ir.diagnostics import IRError
from irtool.ir.dominance import DefinitionOrder
from irtool.ir.traits import ConstantLike, GraphRegions
from irtool.ir.unknown import UnknownOp
from irtool.passes.canonicalize import algebra, general  # noqa: F401 (registers patterns)
from irtool.passes.canonicalize.constants import ConstantPool
from irtool.passes.canonicalize.regions import simplify_regions
from irtool.rewrite import Builder, Listener, Pass, Pattern, Remarks, option, rewrite
from irtool.rewrite.builder import NOBODY
from irtool.rewrite.canonical import canonical_patterns
from irtool.rewrite.worklist import PatternsFor

# Visited wholly in reverse, each link of a chain would be rewritten once for each link before it.
_STRETCH = 32


class Canonicalize(Pass, name="canonicalize"):
    """Fold constants, simplify ops and tidy control flow until nothing changes.

    It applies the laws of each dialect, and erases dead ops. Results stay the same bit for bit, and
    a loop that may never end is never erased. Equal constants become one, at the start of the
    nearest isolated or foreign region. The constant operands of a commutative op move to the right.

    # What the options change

    - `top-down=false` visits each run of 32 ops in reverse, which keeps the time for long chains
      linear.
    - `region-simplify=normal` removes unreachable blocks, dead cycles, and block arguments that are
      unused or always the same.
    - Reaching `max-iterations` gives a warning, or an error under `test-convergence`.
    - The name of a pattern is that of its function, with dashes, such as `cancel-negations`.
      Constant folding cannot be turned off.

    # Constants

    Every `arith` and `math` op folds on scalars, on splats, and on dense constants of up to 4,096
    elements. Integers wrap at their width, and an `index` at the width that the module's data
    layout gives it. Float arithmetic, square roots and conversions are correctly rounded. Other
    `math` functions are computed in f64 by the C library and then rounded, so they do not fold for
    f80 and f128.

    # What it leaves alone

    - An op does not fold if it is undefined or gives poison for its operands. Examples are a
      division by zero, a shift by the width or more, a float outside an integer's range, and a
      broken `nsw`, `nuw`, `exact`, `nnan` or `ninf`.
    - Known ops inside the region of a foreign op are simplified, but nothing crosses its border. A
      constant from outside is not known inside, and no other value from outside gains a use there.
    - The blocks of such a region stay as they are, and so do the arguments of a block that a
      foreign op branches to.
    - No law is applied where a use may come before its definition. That is in an unreachable block,
      and in a graph region that has such a use.

    A foreign op may name the arguments of its region after its operands, as `emitc.expression`
    does. Those operands must then differ. If any pass makes two of them the same value, irtool
    gives the second a value of its own again. That is a copy of the op that computes it, or else a
    `builtin.unrealized_conversion_cast`.
    """

    top_down: bool = option(True, "Visit ops in the order of the text, and not in reverse.")
    region_simplify: Literal["disabled", "normal", "aggressive"] = option(
        "normal", "Remove dead blocks and block arguments; if aggressive, merge equal blocks too."
    )
    max_iterations: int = option(10, "Stop after this many sweeps; -1 for no limit.")
    max_num_rewrites: int = option(-1, "Stop a sweep after this many rewrites; -1 for no limit.")
    test_convergence: bool = option(False, "Fail if the last sweep still changed something.")
    disable_patterns: tuple[str, ...] = option((), "Leave out the patterns with these names.")
    enable_patterns: tuple[str, ...] = option((), "Use only the patterns with these names.")

    def run(self, root: Operation, remarks: Remarks, listener: Listener = NOBODY) -> None:
        if self.max_iterations == 0 or min(self.max_iterations, self.max_num_rewrites) < -1:
            raise IRError("'canonicalize' needs limits that are positive, or -1 for none")
        ops = root.walk()
        for kind in dict.fromkeys(map(type, ops)):
            canonical_patterns(kind)  # One dialect may have patterns for the ops of another.
        if not self._rewrite(root, ops, remarks, listener):
            message = "was still changing when canonicalization reached its limit"
            if self.test_convergence:
                raise root.error(message)
            remarks.warn(root, f"'{root.name}' {message}; raise max-iterations to go on")

    def _rewrite(
        self, root: Operation, ops: list[Operation], remarks: Remarks, listener: Listener
    ) -> bool:
        def wanted(kind: type[Operation]) -> list[Pattern[Any]]:
            return [rule for rule in canonical_patterns(kind) if self._is_wanted(rule)]

        return rewrite(
            root,
            _after_folds(ops, wanted, remarks),
            remarks,
            None if self.max_iterations < 0 else self.max_iterations,
            after_sweep=partial(simplify_regions, level=self.region_simplify),
            top_down=self.top_down,
            stretch=_STRETCH,
            max_rewrites=None if self.max_num_rewrites < 0 else self.max_num_rewrites,
            frozen=unordered_ops(ops),
            listener=listener,
        )

    def _is_wanted(self, rule: Pattern[Any]) -> bool:
        name = rule.name.replace(" ", "-")
        return name in (self.enable_patterns or [name]) and name not in self.disable_patterns


def apply_with_folds(
    root: Operation,
    patterns: Sequence[Pattern[Any]],
    simplified: tuple[type[Operation], ...],
    remarks: Remarks,
) -> None:
    """Apply another pass's `patterns`, fold constants, and canonicalize the `simplified` ops."""

    def wanted(kind: type[Operation]) -> list[Pattern[Any]]:
        own = [rule for rule in patterns if issubclass(kind, rule.kind)]
        return (canonical_patterns(kind) if issubclass(kind, simplified) else []) + own

    ops = root.walk()
    rewrite(root, _after_folds(ops, wanted, remarks), remarks, frozen=unordered_ops(ops))


def _after_folds(ops: list[Operation], wanted: PatternsFor, remarks: Remarks) -> PatternsFor:
    """Shares the constants among `ops`, of which the first is the root."""
    pool = ConstantPool(ops[0])
    for op in ops[1:]:
        if isinstance(op, ConstantLike):
            pool.share_constant(op, Builder(op, remarks))

    def patterns_for(kind: type[Operation]) -> list[Pattern[Any]]:
        if issubclass(kind, ConstantLike):
            return [Pattern(pool.share_constant, kind)]
        return [*(rule for rule in general.PATTERNS if issubclass(kind, rule.kind)), *wanted(kind)]

    return patterns_for


def unordered_ops(ops: list[Operation]) -> set[Operation]:
    """The ops that may be part of a use-def cycle, or lead to one."""
    order = DefinitionOrder()
    found: set[Operation] = set()
    for op in ops:
        for region in op.regions:
            if op in found or len(region.blocks) > 1 or isinstance(op, (GraphRegions, UnknownOp)):
                for block in region.blocks:
                    if block.first is not None and not order.holds_at(block.first):
                        found.update(block)
    return found
