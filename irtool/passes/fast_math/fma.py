"""`--math-uplift-to-fma`."""

from __future__ import annotations

from irtool.dialects import arith, math
from irtool.ir.core import Operation, Value
from irtool.passes.fast_math.bodies import may_rewrite
from irtool.rewrite import Builder, Declined, Pass, Remarks, option


class UpliftToFma(Pass, name="math-uplift-to-fma"):
    """Join a product and a sum into a `math.fma`, which rounds once. This changes bits.

    Both ops need `fastmath<contract>`, unless `assume-contract` is set.
    """

    assume_contract: bool = option(
        False, "Join any sum or difference with a product that nothing else uses."
    )

    def run(self, root: Operation, remarks: Remarks) -> None:
        for op in root.walk()[1:]:
            if isinstance(op, arith.AddF) or (self.assume_contract and isinstance(op, arith.SubF)):
                self._join(op, Builder(op, remarks))

    def _join(self, op: arith.AddF | arith.SubF, build: Builder) -> None:
        products = [v.producer for v in op.operands if isinstance(v.producer, arith.MulF)]
        fitting = [each for each in products if self._obstacle(op, each) is None]
        if products and not fitting:
            build.remarks.declined(op, Declined(self._obstacle(op, products[0]) or "", products[0]))
        if not fitting or not may_rewrite(op, build):
            return
        product = fitting[0]
        is_left = op.lhs is product.result
        factor, term = product.lhs, op.rhs if is_left else op.lhs
        if isinstance(op, arith.SubF):
            factor, term = (
                (factor, _minus(term, build)) if is_left else (_minus(factor, build), term)
            )
        flags = op.fastmath.enumeration(*op.fastmath.cases & product.fastmath.cases)
        build.remark("joined this op with a product", product)
        build.remarks.count("ops joined")
        build.replace(op, math.Fma.build(a=factor, b=product.rhs, c=term, fastmath=flags))
        if not product.is_used:
            build.erase(product)

    def _obstacle(self, op: arith.AddF | arith.SubF, product: arith.MulF) -> str | None:
        if "contract" in op.fastmath.cases & product.fastmath.cases:
            return None
        if not self.assume_contract:
            return "it and its product need fastmath<contract>"
        is_alone = len(product.result.uses()) == 1 and product.parent is op.parent
        return None if is_alone else "its product would be computed again"


def _minus(value: Value, build: Builder) -> Value:
    return build.insert(arith.NegF.build(operand=value)).result
