"""`--stablehlo-legalize-to-linalg`."""

from __future__ import annotations

from typing import Any

from irtool.dialects import sdy, tensor
from irtool.ir.attributes import ArrayAttr, Attribute, DictAttr
from irtool.ir.core import Operation
from irtool.ir.traits import Terminator
from irtool.passes.canonicalize.stablehlo.control import take_member
from irtool.rewrite import Builder, Declined, Outcome, Pass, Pattern, Remarks, pattern, rewrite
from irtool.rewrite.decomposition import decompose, is_decomposable

_DIALECTS = ("stablehlo.", "chlo.", "sdy.")


class LegalizeToLinalg(Pass, name="stablehlo-legalize-to-linalg"):
    """Turn StableHLO and CHLO into linalg, tensor, scf, arith and math.

    Functions keep their types; inside them, integers are signless. An op that has no such form
    stays, with a remark. Shardings are dropped, unless an op that stays may need them.
    """

    def run(self, root: Operation, remarks: Remarks) -> None:
        ops = root.walk()[1:]
        if not any(op.name.startswith(_DIALECTS) for op in ops):
            return
        _lower(ops, remarks)
        rules: list[Pattern[Any]] = [_join_bitcasts, take_member]
        rewrite(root, rules, Remarks())
        left = [op for op in root.walk()[1:] if _is_to_lower(op)]
        for op in left:
            remarks.declined(op, Declined(f"this '{op.name}' has no form in the core dialects"))
        if not left:
            _drop_shardings(root)


def _is_to_lower(op: Operation) -> bool:
    return op.name.startswith(_DIALECTS) and not isinstance(op, Terminator | sdy.Mesh)


def _lower(ops: list[Operation], remarks: Remarks) -> None:
    """Outer ops go first, so that a body on tensors of rank 0 becomes one on scalars."""
    pending, gone = ops[::-1], set[Operation]()
    while pending:
        op = pending.pop()
        if op in gone or not (_is_to_lower(op) and is_decomposable(op)):
            continue
        inside = op.walk()
        made = decompose(op, Builder(op))
        if op.parent is None:
            gone.update(inside)
            remarks.count("ops lowered")
            pending += [inner for each in made for inner in each.walk()][::-1]


@pattern
def _join_bitcasts(op: tensor.Bitcast, build: Builder) -> Outcome:
    """One op gives its result a sign, and the next takes that away."""
    inner = op.source.producer
    is_undone = isinstance(inner, tensor.Bitcast) and inner.source.type is op.result.type
    return inner.operands[0] if inner and is_undone else None


def _drop_shardings(root: Operation) -> None:
    for op in root.walk():
        if isinstance(op, sdy.Mesh):
            op.erase()
            continue
        for key, attr in list(op.attrs.items()):
            if key.startswith("sdy."):
                op.set_attr(key, None)
            elif key in ("arg_attrs", "res_attrs") and isinstance(attr, ArrayAttr):
                op.set_attr(key, ArrayAttr(map(_without_sharding, attr.items)))


def _without_sharding(attr: Attribute) -> Attribute:
    if not isinstance(attr, DictAttr):
        return attr
    return DictAttr({key: v for key, v in attr.entries.items() if not key.startswith("sdy.")})
