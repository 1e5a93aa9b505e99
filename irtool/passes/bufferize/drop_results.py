"""`--drop-equivalent-buffer-results`: a function need not return a buffer that it was given."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from irtool.analysis.symbol_uses import names_in
from irtool.dialects import func, memref, scf
from irtool.dialects.function_syntax import DICT_ARRAY
from irtool.dialects.memref.layouts import layouts_may_agree
from irtool.ir.attributes import TypeAttr
from irtool.ir.core import BlockArgument, Operation, Region, Value
from irtool.ir.symbols import Symbols
from irtool.ir.traits import shapes_compatible
from irtool.ir.types import AnyMemRef, FunctionType, MemRefType, ShapedType, Type
from irtool.passes.bufferize.analysis.timeline import blocks_in_order
from irtool.passes.bufferize.calls import CallGraph, returns_of
from irtool.rewrite import Builder, Declined, Pass, Remarks


class DropEquivalentBufferResults(Pass, name="drop-equivalent-buffer-results"):
    """Drop each result of a private function that is always one of its memref arguments.

    Run it after `--one-shot-bufferize`. The pass follows a result back through casts and `scf.for`
    loops. Each call then uses its own operand in place of the dropped result.

    It leaves a function alone if it is public, or if anything but a `func.call` names it, because
    not all of its callers could be changed.
    """

    follows_into_unknown_ops = (ShapedType,)
    needs_one_index_width = False

    def run(self, root: Operation, remarks: Remarks) -> None:
        graph = CallGraph(root, Symbols())
        calls: dict[Operation, list[Operation]] = {}
        for pairs in graph.calls.values():
            for call, callee in pairs:
                calls.setdefault(callee, []).append(call)
        others = _other_references(root)
        for function in graph.callees_first():
            if function is root or not isinstance(function, func.Func):
                continue
            if not (dropped := dict(_returned_arguments(function))):
                continue
            if function.is_public:
                remarks.declined(function, Declined("it is public, so its callers are not known"))
            elif function.sym_visibility == "nested" and root.parent is not None:
                remarks.declined(function, Declined("it may be called from outside this module"))
            elif user := others.get(function.sym_name):
                remarks.declined(function, Declined("it is not only called directly", user))
            else:
                _drop(function, dropped, calls.get(function, ()), Builder(function, remarks))


def _other_references(root: Operation) -> dict[str, Operation]:
    """Each name after an `@` anywhere but in a call, with an op that has it."""
    others = (op for op in root.walk() if not isinstance(op, func.Call))
    return {name: op for op in others for name in names_in(op)}


def _returned_arguments(function: func.Func) -> Iterator[tuple[int, int]]:
    """Each result that is always one argument, with the position of that."""
    ends, origins = returns_of(function), dict[Value, Value]()
    _find_origins(function.body, origins)
    for index, type in enumerate(function.signature.results):
        if isinstance(type, AnyMemRef):
            returned = (end.operands[index] for end in ends)
            first, *others = {origins.get(value, value) for value in returned} or [None]
            if others or not isinstance(first, BlockArgument):
                continue
            if first.block is function.body.entry and _casts_to(first.type, type):
                yield index, first.index


def _casts_to(source: Type, target: Type) -> bool:
    """Casts in a row can join two types that no single cast does."""
    if isinstance(source, MemRefType) and isinstance(target, MemRefType):
        return shapes_compatible(source, target) and layouts_may_agree(source, target)
    return True


def _find_origins(region: Region, origins: dict[Value, Value]) -> None:
    """Note what each buffer was before all casts, and before loops that hand it on as it is."""
    for op in (op for block in blocks_in_order(region) for op in block):
        if isinstance(op, memref.Cast):
            origins[op.result] = origins.get(op.source, op.source)
        elif isinstance(op, scf.For):
            _find_origins(op.body, origins)
            carried = zip(op.results, op.inits, op.iter_args, op.yielded_values, strict=True)
            for result, init, arg, yielded in carried:
                if origins.get(yielded, yielded) is arg:
                    origins[result] = origins.get(init, init)


def _drop(
    function: func.Func, dropped: dict[int, int], calls: Sequence[Operation], build: Builder
) -> None:
    signature = function.signature
    kept = [index for index in range(len(signature.results)) if index not in dropped]
    types = [signature.results[index] for index in kept]
    function.set_attr("function_type", TypeAttr(FunctionType(signature.inputs, types)))
    _keep_result_attrs(function, kept)
    for end in returns_of(function):
        end.set_operands([end.operands[index] for index in kept])
    for call in calls:
        at = build.on_behalf_of(call)
        new = at.insert(call.remake(call.operands, types))
        _keep_result_attrs(new, kept)
        values = dict(zip(kept, new.results, strict=True))
        for index, position in dropped.items():
            values[index], type = call.operands[position], signature.results[index]
            if values[index].type is not type and call.results[index].users:
                values[index] = at.insert(memref.Cast([values[index]], [type])).results[0]
        at.replace(call, [values[index] for index in range(len(values))])
    for index, position in dropped.items():
        build.remark(f"dropped result #{index}, which is always argument #{position}")


def _keep_result_attrs(op: Operation, kept: Sequence[int]) -> None:
    if (attr := op.attrs.get("res_attrs")) is not None:
        old = DICT_ARRAY.decode(attr)
        new = [old[index] for index in kept if index < len(old)]
        op.set_attr("res_attrs", DICT_ARRAY.encode(new) if any(d.entries for d in new) else None)
