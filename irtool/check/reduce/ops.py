"""The reductions that remove functions, ops, regions, blocks and results."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

import irtool.passes  # noqa: F401
from irtool.check.reduce.editing import Editor, returns_of
from irtool.check.reduce.reduction import Reduction
from irtool.dialects import cf, func
from irtool.ir.core import Block, Operation, Region, Value
from irtool.ir.diagnostics import IRError
from irtool.ir.dominance import reverse_postorder
from irtool.ir.source import Source
from irtool.ir.symbols import FunctionLike, SymbolTable
from irtool.ir.traits import Branch, ConstantLike
from irtool.ir.types import FunctionType
from irtool.ir.unknown import UNKNOWN_TYPE, ForeignOp, UnknownOp
from irtool.rewrite.manager import PassManager
from irtool.rewrite.pipeline_text import parse_pipeline


def _is_removable(op: Operation) -> bool:
    """The last op of a block may be its terminator, if it is unknown."""
    may_end = isinstance(op, UnknownOp) and op.next is None and not op.regions
    return not (op.is_terminator or (may_end and not isinstance(op.parent_op, SymbolTable)))


def _top_level(module: Operation) -> list[Operation]:
    return list(filter(_is_removable, module.child_ops()))


def _statements(module: Operation) -> list[Operation]:
    """The ops directly in functions. A constant goes with its last user, and often matters."""
    ops = [op for function in module.child_ops() for op in function.child_ops()]
    return [op for op in ops if _is_removable(op) and not isinstance(op, ConstantLike)]


def _all_ops(module: Operation) -> list[Operation]:
    return list(filter(_is_removable, module.walk()[1:]))


def _erase(editor: Editor, ops: Sequence[Operation], keep_results: bool = False) -> None:
    editor.erase(ops, keep_results=keep_results)


def _results(module: Operation) -> list[tuple[FunctionLike, int]]:
    editor = Editor(module)
    functions = [op for op in module.walk() if isinstance(op, FunctionLike) and editor.is_free(op)]
    return [
        (op, at) for op in functions if returns_of(op) for at in range(len(op.signature.results))
    ]


def _drop_results(editor: Editor, sites: Sequence[tuple[FunctionLike, int]]) -> None:
    for function in dict.fromkeys(function for function, _ in sites):
        editor.drop_results(function, [at for owner, at in sites if owner is function])


def _bypasses(module: Operation) -> list[tuple[Value, Value]]:
    """Each result, with an operand of its op that has its type."""
    return [
        (result, operand)
        for op in module.walk()
        for result in op.results
        for operand in dict.fromkeys(op.operands)
        if operand.type is result.type and result.users and result.type is not UNKNOWN_TYPE
    ]


def _bypass(editor: Editor, sites: Sequence[tuple[Value, Value]]) -> None:
    for result, operand in reversed(sites):
        result.replace_uses(operand)
        editor.release([result])


def _bodies(module: Operation) -> list[Block]:
    """The blocks that are a whole region of an op inside some function."""
    owners = [op for op in module.walk()[1:] if op.parent_op is not module]
    return [r.entry for op in owners for r in op.regions if len(r.blocks) == 1 and r.entry.first]


def _unwrap(editor: Editor, blocks: Sequence[Block]) -> None:
    """Run the block once in place of its op, as for one trip of a loop or one side of a branch."""
    (block,) = blocks
    op, end = block.parent_op, block.terminator
    assert op is not None
    if isinstance(op, FunctionLike | SymbolTable):
        raise IRError("its ops cannot stand outside it")
    spare = list(op.operands)
    for arg in reversed(block.args):
        operand = next((each for each in reversed(spare) if each.type is arg.type), None)
        if operand is not None:
            spare.remove(operand)
        if arg.users:
            arg.replace_uses(operand or editor.stand_in(arg, op, set()))
    for inner in block:
        if inner is not end:
            inner.move_before(op)
    for result, value in zip(op.results, end.operands, strict=False):
        if result.type is value.type:
            result.replace_uses(value)
    editor.erase([op], keep_results=True)


def _foreign_bodies(module: Operation) -> list[Block]:
    """The blocks in which an op's results cannot simply become arguments."""
    editor = Editor(module)
    blocks = [r.entry for op in module.walk()[1:] for r in op.regions if len(r.blocks) == 1]
    return [
        block
        for block in blocks
        if block.first is not block.last
        and not (editor.is_free(owner := block.parent_op) and owner and owner.parent_op is module)
        and not isinstance(block.parent_op, SymbolTable)
    ]


def _outline(editor: Editor, blocks: Sequence[Block]) -> None:
    """Make a function of the block, in place of the top-level op that it was in."""
    (block,) = blocks
    assert block.parent is not None
    *ops, end = block
    top = [end, *end.ancestors()][-2]
    outer = [*(arg for arg in block.args if arg.users), *block.parent.captures()]
    results = [v for v in end.operands if v.producer in ops and v.type is not UNKNOWN_TYPE]
    end.erase()
    entry = Block()
    for op in ops:
        entry.insert(op.detach())
    inside = {inner for op in ops for inner in op.walk()}
    for value in outer:
        if not inside.isdisjoint(value.users):
            value.replace_uses(_bring_in(value, entry), inside.__contains__)
    entry.insert(func.Return(results))
    signature = FunctionType(entry.arg_types, tuple(value.type for value in results))
    function = func.Func.build(sym_name="reduced", function_type=signature, body=Region([entry]))
    assert top.parent is not None
    top.parent.insert(function, before=top)
    top.erase()


def _bring_in(value: Value, entry: Block) -> Value:
    if isinstance(op := value.producer, ConstantLike):
        return entry.insert(op.remake((), op.result_types), before=entry.first).results[0]
    if value.type is UNKNOWN_TYPE:
        raise IRError("an argument needs a type")
    return entry.add_arg(value.type)


def _nested_definitions(module: Operation) -> list[Operation]:
    """The ops, such as the functions of an inner module, that could stand at the top level."""
    ops = [op for op in module.walk()[1:] if op.parent_op is not module and op.regions]
    return [op for op in ops if not (op.operands or op.is_used or op.regions[0].captures())]


def _hoist(editor: Editor, ops: Sequence[Operation]) -> None:
    (op,) = ops
    top = list(op.ancestors())[-2]
    op.move_before(top)
    top.erase()


def _foreign_ends(module: Operation) -> list[ForeignOp]:
    ends = [op for op in module.walk() if isinstance(op, ForeignOp) and op.next is None]
    return [op for op in ends if op.operands and not (op.results or op.regions or op.successors)]


def _strip(editor: Editor, ends: Sequence[ForeignOp]) -> None:
    """Its syntax is unknown, so it can lose only all of its operands at once."""
    for op in ends:
        editor.release(op.operands)
        op.set_operands(())
        op.text = ("",)


def _edges(module: Operation) -> list[tuple[Branch, int]]:
    forks = [op for op in module.walk() if isinstance(op, Branch) and len(op.successors) > 1]
    return [(op, at) for op in forks for at in range(len(op.successors))]


def _take_edge(editor: Editor, sites: Sequence[tuple[Branch, int]]) -> None:
    ((op, at),) = sites
    block = op.parent
    assert block is not None and block.parent is not None
    target, values = op.edges[at]
    editor.release(op.operands)
    op.erase()
    block.insert(cf.Br(values, successors=[target]))
    region, reached = block.parent, set(reverse_postorder(block.parent))
    for dead in (each for lost in region.blocks if lost not in reached for each in lost):
        editor.release(dead.all_operands())
        dead.erase()
    region.blocks = [each for each in region.blocks if each in reached]


def _run_passes(editor: Editor, passes: Sequence[str]) -> None:
    pipeline = parse_pipeline(Source("<reduction>", f"{editor.module.name}({passes[0]})"))
    PassManager().run(pipeline, editor.module)


REDUCTIONS: list[Reduction[Any]] = [
    Reduction(_top_level, _erase),
    Reduction(_statements, partial(_erase, keep_results=True)),
    Reduction(_results, _drop_results),
    Reduction(_top_level, _erase),
    Reduction(_bypasses, _bypass),
    Reduction(_foreign_bodies, _outline, combines=False),
    Reduction(_nested_definitions, _hoist, combines=False),
    Reduction(_foreign_ends, _strip),
    Reduction(_all_ops, _erase),
    Reduction(_bodies, _unwrap, combines=False),
    Reduction(_edges, _take_edge, combines=False),
    Reduction(
        lambda _: ["inline{default-pipeline=cse}", "canonicalize"], _run_passes, combines=False
    ),
]
