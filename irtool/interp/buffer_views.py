"""IREE passes tensors in and out as buffer views. Here the tensors behind them are found.

# IREE

A buffer view stands for the tensor behind it, both in `--inputs` and in a comparison. IREE assumes
that no scatter or gather has an index out of bounds, so a comparison leaves out the inputs on
which one has.
"""

from __future__ import annotations

from irtool.dialects import hal
from irtool.ir.core import BlockArgument, Value
from irtool.ir.interfaces import CallLike, ReturnLike
from irtool.ir.symbols import FunctionLike, Symbols
from irtool.ir.types import F32, I1, FunctionType, TensorType, Type, UnrankedTensorType

_HANDLES = hal.Buffer, hal.Fence


def array_signature(function: FunctionLike, like: FunctionType | None = None) -> FunctionType:
    """The signature with a tensor for each buffer view, and a bit for each buffer or fence.

    A view whose contents are never read gets its type from `like`, or else holds floats.
    """
    signature = function.signature
    types = *signature.inputs, *signature.results
    if not any(isinstance(type, (hal.BufferView, *_HANDLES)) for type in types):
        return signature
    inputs, symbols = list(signature.inputs), Symbols()
    for arg in function.body.entry.args:
        if isinstance(arg.type, _HANDLES):
            inputs[arg.index] = I1
        elif isinstance(arg.type, hal.BufferView):
            other = like.inputs[arg.index] if like and arg.index < len(like.inputs) else None
            inputs[arg.index] = _imported(arg, symbols, set()) or other or _stand_in(arg)
    results = list(signature.results)
    for number, type in enumerate(results):
        if isinstance(type, hal.BufferView):
            found = _exported(function, number, symbols, set())
            results[number] = inputs[found] if isinstance(found, int) else found or type
    return FunctionType(inputs, results)


def _callee(op: object, symbols: Symbols) -> FunctionLike | None:
    name = op.callee_name if isinstance(op, CallLike) else None
    found = symbols.lookup(op, name) if isinstance(op, CallLike) and name else None
    return found if isinstance(found, FunctionLike) and found.body.blocks else None


def _imported(view: Value, symbols: Symbols, seen: set[Value]) -> Type | None:
    seen.add(view)
    for user in view.users:
        if isinstance(user, hal.Import):
            return user.encoding
        if callee := _callee(user, symbols):
            for value, arg in zip(user.operands, callee.body.entry.args, strict=False):
                if value is view and arg not in seen and (type := _imported(arg, symbols, seen)):
                    return type
    return None


def _stand_in(view: Value) -> Type:
    axes = [user.index for user in view.users if isinstance(user, hal.Dim)]
    return TensorType([None] * (max(axes) + 1), F32) if axes else UnrankedTensorType(F32)


def _exported(
    function: FunctionLike, number: int, symbols: Symbols, seen: set[Value]
) -> Type | int | None:
    """The type behind a result, or the position of the argument that it is."""
    ends = (block.last for block in function.body.blocks if isinstance(block.last, ReturnLike))
    view = next((end.operands[number] for end in ends if number < len(end.operands)), None)
    while view is not None and view not in seen:
        seen.add(view)
        if isinstance(view, BlockArgument):
            return view.index if view.block is function.body.entry else None
        op = view.producer
        if isinstance(op, hal.Export):
            return op.encoding
        if op is None or not (callee := _callee(op, symbols)):
            break
        found = _exported(callee, op.results.index(view), symbols, seen)
        if not isinstance(found, int):
            return found
        view = op.operands[found] if found < len(op.operands) else None
    return None
