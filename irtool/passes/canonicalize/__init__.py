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
from irtool.rewrite.canonical import (
    canonical_patterns,
)
from irtool.rewrite.worklist import PatternsFor

# Visited wholly in reverse, each link of a chain would be rewritten once for each link before it.
_STRETCH = 32


class Canonicalize(Pass, name="canonicalize"):
    """Fold constants, simplify ops and tidy control flow until nothing changes."""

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
            if op in found or len(region.blocks) > 1 or isinstance(op, GraphRegions | UnknownOp):
                for block in region.blocks:
                    if block.first is not None and not order.holds_at(block.first):
                        found.update(block)
    return found
