"""Runs a pass's patterns together with those that tidy the sizes and reshapes that it makes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from irtool.dialects import affine, linalg, tensor
from irtool.dialects.shaped.access import DimQuery
from irtool.dialects.shaped.reassociation import Regrouping
from irtool.ir.core import Operation
from irtool.ir.traits import Elementwise
from irtool.passes.canonicalize import apply_with_folds
from irtool.rewrite import Builder, Outcome, Pattern, Remarks, pattern
from irtool.transforms.reshapes import empty, is_plain, typed_size

_FOLDED = (Elementwise, DimQuery, Regrouping, affine.Apply, linalg.Index)


def rewrite_and_tidy(root: Operation, patterns: Sequence[Pattern[Any]], remarks: Remarks) -> None:
    apply_with_folds(root, patterns, _FOLDED, remarks)


@pattern
def reshape_empty(op: tensor.CollapseShape | tensor.ExpandShape, build: Builder) -> Outcome:
    type = op.result.type
    if not isinstance(op.source.producer, tensor.Empty) or not is_plain(type):
        return None
    stated = zip(type.shape, op.result_sizes(op.result), strict=True)
    sizes = [typed_size(build, known, size) for known, size in stated]
    return empty(build, sizes, type.element)


@pattern
def reshape_fill(op: tensor.CollapseShape | tensor.ExpandShape, build: Builder) -> Outcome:
    fill = op.source.producer
    if not isinstance(fill, linalg.Fill) or fill.parent is not op.parent:
        return None
    if len(op.source.users) > 1:
        return None
    init = build.clone(op, {op.source: fill.inits[0]}).results[0]
    return linalg.Fill.build(inputs=[fill.value], inits=[init])
