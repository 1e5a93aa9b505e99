"""`--buffer-deallocation-pipeline`."""

from __future__ import annotations

from irtool.analysis.symbol_uses import names_in
from irtool.dialects import func
from irtool.dialects.function_syntax import DICT_ARRAY
from irtool.ir.attributes import DictAttr, StringAttr, SymbolRefAttr, TypeAttr
from irtool.ir.cloning import clone
from irtool.ir.core import Operation
from irtool.ir.symbols import Symbols
from irtool.ir.types import I1, AnyMemRef, FunctionType
from irtool.passes.buffers.families import Families, find_families
from irtool.passes.buffers.ownership import Ownership
from irtool.passes.canonicalize import Canonicalize
from irtool.rewrite import Pass, Remarks


class BufferDeallocation(Pass, name="buffer-deallocation-pipeline"):
    """Free each heap buffer after its last use, through loops, branches and calls.

    A function never frees its arguments, and its caller frees its results. So a result that may be
    an argument, a global or another result is copied. Calls within the module need no such copy:
    they go to a private function that also says which of its results the caller owns.

    A buffer that is already freed somewhere is left alone. So is one that an op may keep, such as
    an unknown op or a store of the memref itself, and a warning says so.
    """

    def run(self, root: Operation, remarks: Remarks) -> None:
        found, summaries = find_families(root)
        calls = {call: callee for each in found for call, callee in each.callees.items()}
        shares = {each for each in calls.values() if each in summaries and summaries[each].shares}
        if shares:
            sharing = _with_private_callers(root, shares, calls)
            found, _ = find_families(root)
        else:
            sharing = set()
        for families in found:
            _warn_of_leaks(families, remarks)
            ownership = Ownership(families, sharing, remarks)
            ownership.run()
            if families.function in sharing:
                _return_flags(families.function)
            if ownership.is_dynamic:
                Canonicalize().run(families.function, Remarks())


def _warn_of_leaks(families: Families, remarks: Remarks) -> None:
    for op in families.ops:
        for family in [families.of(value) for value in op.results if value in families.new]:
            if family.is_freed:
                remarks.remark(op, "left alone: the program frees it, or a memref that may be it")
            elif family.escape:
                reason, see = family.escape.reason, family.escape.see
                remarks.warn(op, f"this buffer is never freed: {reason}", see)


def _with_private_callers(
    root: Operation, functions: set[Operation], calls: dict[func.Call, Operation]
) -> set[Operation]:
    """The callees of `calls` among `functions`, after copying those that have other callers."""
    ops, symbols = root.walk(), Symbols()
    mentioned = {name for op in ops if op not in calls for name in names_in(op)}
    private: dict[Operation, func.Func] = {}
    for function in ops:
        if not isinstance(function, func.Func) or function not in functions:
            continue
        private[function] = function
        if function.sym_visibility != "private" or function.sym_name in mentioned:
            assert function.parent is not None and function.parent_op is not None
            table, name = symbols.table(function.parent_op), function.sym_name
            while name in table:
                name += "_shared"
            copy = table[name] = private[function] = clone(function)
            copy.set_attr("sym_name", StringAttr(name))
            copy.set_attr("sym_visibility", StringAttr("private"))
            function.parent.insert(copy, before=function)
    for op in root.walk():
        if isinstance(op, func.Call) and (callee := symbols.lookup(op, op.callee)) in private:
            op.set_attr("callee", SymbolRefAttr(private[callee].sym_name))
    return set(private.values())


def _return_flags(function: func.Func) -> None:
    inputs, results = function.signature.inputs, function.signature.results
    flags = [I1 for type in results if isinstance(type, AnyMemRef)]
    function.set_attr("function_type", TypeAttr(FunctionType(inputs, [*results, *flags])))
    if function.res_attrs:
        attrs = [*function.res_attrs, *[DictAttr({})] * len(flags)]
        function.set_attr("res_attrs", DICT_ARRAY.encode(attrs))
