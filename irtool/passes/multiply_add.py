"""`--fuse-multiply-add`."""

from __future__ import annotations

from irtool.dialects import arith, linalg, math
from irtool.ir.core import Operation
from irtool.ir.traits import FixedRegions
from irtool.ir.types import F32, F64, element_of
from irtool.rewrite import Builder, Pass, Remarks


class FuseMultiplyAdd(Pass, name="fuse-multiply-add"):
    """Turn `a * b + c` on f32 or f64 into `math.fma`. This changes results: it rounds only once.

    The product must have no other use. The body of a named linalg op stays as its name says.
    """

    def run(self, root: Operation, remarks: Remarks) -> None:
        for op in root.walk():
            if type(op) is not arith.AddF or element_of(op.result_types[0]) not in (F32, F64):
                continue
            if isinstance(op.parent_op, linalg.ImplicitBody | FixedRegions):
                continue
            for addend, term in (op.operands, op.operands[::-1]):
                product = term.producer
                if type(product) is arith.MulF and product.parent is op.parent:
                    if len(term.uses()) > 1:
                        continue
                    build = Builder(op, remarks)
                    build.remark("fused with its product")
                    attrs = math.Fma.definition.stored_defaults
                    build.replace(op, math.Fma([*product.operands, addend], [term.type], attrs))
                    build.erase(product)
                    remarks.count("ops fused")
                    break
