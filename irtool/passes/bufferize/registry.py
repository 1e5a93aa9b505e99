"""Which `Model` bufferizes each op. Those of dialect `d` are in `dialects/d.py`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from irtool.analysis.buffers.interface import Bufferizable
from irtool.ir.core import Operation, OpT, Value
from irtool.ir.registry import import_for_dialect

if TYPE_CHECKING:
    from irtool.passes.bufferize.rewriter import Rewriter  # noqa: F401 (named in a string below)

_models: dict[type[Operation], Model[Any]] = {}
_found: dict[type[Operation], Model[Any] | None] = {}


class Model(Bufferizable[OpT, "Rewriter"]):
    """`class Mine(Model[MyOp], ops=[MyOp])` bufferizes `MyOp` and its subclasses."""

    def __init_subclass__(cls, ops: Sequence[type[Operation]] = ()) -> None:
        super().__init_subclass__()
        _models.update(dict.fromkeys(ops, cls()))
        _found.clear()

    def uniform_element(self, op: OpT) -> Value | None:
        """The scalar that every element of the op's result has, if there is one.

        Where such a tensor would be copied, the new buffer is filled instead.
        """
        return None


def model_of(op: Operation) -> Model[Any] | None:
    kind = type(op)
    if kind not in _found:
        import_for_dialect(f"{__package__}.dialects", op.name)
        _found[kind] = next((_models[base] for base in kind.__mro__ if base in _models), None)
    return _found[kind]
