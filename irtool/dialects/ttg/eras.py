"""The token of asynchronous ops, and the names that the GPU dialects had up to Triton 3.2."""

from __future__ import annotations

from collections.abc import Callable
from copy import copy
from typing import Any, TypeVar

from irtool.ir.core import Operation
from irtool.ir.types import DialectType

OpClass = TypeVar("OpClass", bound=type[Operation])

_OLD_NAMES = {"ttg": "triton_gpu", "ttng": "triton_nvidia_gpu"}


class AsyncToken(DialectType, name="ttg.async.token"):
    """Orders asynchronous ops for the compiler. It holds no value."""


class OldAsyncToken(AsyncToken, name="triton_gpu.async.token"):
    pass


TOKEN = AsyncToken()


def renamed(op_class: type[Operation], dialect: str, **members: Any) -> None:
    """Declare the same op in another dialect."""
    members |= {"__module__": op_class.__module__, "__doc__": f"The older `{op_class.name}`."}
    name = f"{dialect}.{op_class.name.partition('.')[2]}"
    type(op_class.__name__, (op_class,), members, name=name)


def since_3_2(**bare_types: str) -> Callable[[OpClass], OpClass]:
    """Declare the op under its name in Triton 3.2 too, which spells `bare_types` without names."""

    def declare(op_class: OpClass) -> OpClass:
        tokens = {f.name: copy(f) for f in op_class.definition.values if f.allowed is TOKEN}
        for field in tokens.values():
            field.allowed = OldAsyncToken()
        dialect = _OLD_NAMES[op_class.name.partition(".")[0]]
        renamed(op_class, dialect, bare_types=bare_types, **tokens)
        return op_class

    return declare
