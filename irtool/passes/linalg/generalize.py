"""`--linalg-generalize-named-ops`."""

from __future__ import annotations

from irtool.dialects import linalg
from irtool.ir.core import Operation
from irtool.passes.canonicalize import apply_with_folds
from irtool.rewrite import Builder, Pass, Remarks
from irtool.transforms.generics import generalize


class GeneralizeNamedOps(Pass, name="linalg-generalize-named-ops"):
    """Write each named structured op, such as `linalg.matmul`, as a `linalg.generic`."""

    def run(self, root: Operation, remarks: Remarks) -> None:
        for op in root.walk()[1:]:
            if isinstance(op, linalg.Structured) and not isinstance(op, linalg.Generic):
                remarks.remark(op, f"wrote '{op.name}' as a 'linalg.generic'")
                remarks.count("ops generalized")
                generalize(op, Builder(op, remarks))
        apply_with_folds(root, (), (), remarks)
