"""`--convert-scf-to-cf`: the shared lowering of control flow, which here keeps all other ops."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from irtool.dialects import arith, cf, llvm, scf
from irtool.ir.core import Block, BlockArgument, Operation, Value
from irtool.ir.symbols import FunctionLike
from irtool.ir.types import Type
from irtool.passes.to_llvm.code import Code, Edge
from irtool.passes.to_llvm.control import lower_blocks, make_loops_sequential
from irtool.passes.to_llvm.lowering import CONTROL, Lowering, Rule, Tile
from irtool.rewrite import Pass, Remarks

_TWINS: dict[type[Operation], type[Operation]] = {llvm.Add: arith.AddI, llvm.Sub: arith.SubI}


class ConvertScfToCf(Pass, name="convert-scf-to-cf"):
    """Turn the loops and conditionals of functions into blocks and branches.

    Parallel loops become sequential ones first. A parallel loop stays if it has tensor results or
    an unsigned counter. Any op stays if the op around it may not hold several blocks. `--remarks`
    names each op that stays.
    """

    def run(self, root: Operation, remarks: Remarks) -> None:
        make_loops_sequential(root)
        for op in reversed(root.walk()):
            is_function = isinstance(op, FunctionLike | llvm.Func)
            if is_function and any(CONTROL.get(each) for b in op.regions[0].blocks for each in b):
                _flatten(op)
        for op in root.walk()[1:]:
            if isinstance(op, scf.Forall | scf.Parallel):
                remarks.remark(op, "left alone: it has tensor results or an unsigned counter")
            elif CONTROL.get(op) and (parent := op.parent_op) and not CONTROL.get(parent):
                remarks.remark(op, f"left alone: '{parent.name}' may not hold several blocks")


def _flatten(function: Operation) -> None:
    body = function.regions[0]
    code = _Branches(function, body.entry.arg_types)
    lower_blocks(_InPlace(code), function, [[arg] for arg in code.block.args], (), lambda _: None)
    for op in [op for block in body.take_blocks().blocks for op in block]:
        op.erase()
    for block in code.region.take_blocks().blocks:
        body.append(block)


class _Branches(Code):
    """Writes arith and cf in place of llvm."""

    def number(self, number: float, type: Type) -> Value:
        return self.insert(arith.Constant.number(number, type)).result

    def binary(self, kind: type[Operation], lhs: Value, rhs: Value | float) -> Value:
        return super().binary(_TWINS[kind], lhs, rhs)

    def compare(self, predicate: str, lhs: Value, rhs: Value | float) -> Value:
        return self.make(arith.CmpI, predicate=predicate, lhs=lhs, rhs=self._like(rhs, lhs))

    def select(self, condition: Value, yes: Value, no: Value | float) -> Value:
        return self.make(arith.Select, condition=condition, true_value=yes, false_value=no)

    def jump(self, block: Block, values: Sequence[Value] = ()) -> None:
        self.insert(cf.Br.build(dest=block, dest_operands=values))

    def branch(self, condition: Value, yes: Edge, no: Edge) -> None:
        op = cf.CondBr.build(
            condition=condition,
            true_dest=yes[0],
            true_operands=yes[1],
            false_dest=no[0],
            false_operands=no[1],
        )
        self.insert(op)


class _InPlace(Lowering):
    """Each value is its own only slot."""

    def __getitem__(self, value: Value) -> Tile:
        return [value]

    def slot_types(self, types: Sequence[Type]) -> list[Type]:
        return list(types)

    def define(self, values: Iterable[Value], tiles: Iterable[Tile]) -> None:
        for old, (new,) in zip(values, tiles, strict=True):
            if isinstance(old, BlockArgument) and isinstance(new, BlockArgument) and not new.users:
                new.name, new.origin, new.loc = old.name, old.origin, old.loc
            old.replace_uses(new)

    def rule_for(self, op: Operation) -> Rule:
        return CONTROL.get(op) or _move

    def end_block(self, end: Operation, twins: Sequence[Block]) -> None:
        end.successors = tuple(twins)
        _move(self, end)


def _move(lo: Lowering, op: Operation) -> Sequence[Tile]:
    lo.code.block.insert(op.detach())
    return [[result] for result in op.results]
