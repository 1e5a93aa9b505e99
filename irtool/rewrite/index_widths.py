"""Gives a pass the width of `index` that holds where it works."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.ir.core import Operation
from irtool.ir.diagnostics import IRError
from irtool.ir.traits import may_be_isolated
from irtool.ir.types import DEFAULT_INDEX_WIDTH, indices_of_width
from irtool.rewrite.passes import Pass
from irtool.rewrite.remarks import Remarks
from irtool.syntax.data_layout import UNKNOWN_WIDTH, has_one_index_width, index_width


def run_by_index_width(
    step: Pass, root: Operation, remarks: Remarks, scopes: Sequence[Operation] = ()
) -> None:
    """Where widths differ inside `root`, `step` gets each largest isolated op that has just one.

    `scopes` is as for `has_one_index_width`.
    """
    width = index_width(root)
    has_one = not step.needs_one_index_width or has_one_index_width(root, scopes)
    if has_one and (width is not None or not step.needs_one_index_width):
        with indices_of_width(width or DEFAULT_INDEX_WIDTH):
            step.run(root, remarks)
    elif has_one:
        remarks.unchecked(root, f"'{step.name}' skips '{root.name}', which {UNKNOWN_WIDTH}")
    else:
        try:
            for part in _isolated_parts(root):
                run_by_index_width(step, part, remarks)
        except IRError as error:
            error.note(
                f"the pass ran on each part of '{root.name}', which has indices of several widths"
            )
            raise


def _isolated_parts(root: Operation) -> list[Operation]:
    parts = []
    for op in root.child_ops():
        if any(region.blocks for region in op.regions):
            parts += [op] if may_be_isolated(op) else _isolated_parts(op)
    return parts
