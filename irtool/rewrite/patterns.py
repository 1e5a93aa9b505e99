"""Rewrite rules, each a function of the op that it matches."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property, partial, wraps
from types import MethodType
from typing import Any, Generic, TypeVar, overload

from irtool.ir.core import Operation, Value
from irtool.rewrite.annotations import resolve
from irtool.rewrite.builder import Builder
from irtool.rewrite.remarks import Declined

Outcome = Value | Sequence[Value] | Operation | Declined | bool | None
"""What a pattern returns.

- A value, several, or an op: these replace the matched op. `()` erases an op without results.
- True: the pattern made its own changes, through the builder.
- `Declined`: a near miss, which becomes a remark if it still stands at the end.
- None or False: there is nothing here.

In the last two cases the driver takes back any ops that the pattern inserted.
"""

Rule = Callable[[Operation, Builder], Outcome]
Op_contra = TypeVar("Op_contra", bound=Operation, contravariant=True)


class Pattern(Generic[Op_contra]):
    """`function`, to be tried on each op of `kind`; by default, of its first annotation."""

    benefit = 0

    def __init__(
        self,
        function: Callable[[Op_contra, Builder], Outcome],
        kind: type[Op_contra] | None = None,
    ) -> None:
        self.function = function
        self.name: str = getattr(function, "__name__", "pattern").strip("_").replace("_", " ")
        self.__doc__ = function.__doc__
        if kind is not None:
            self.kind = kind

    @cached_property
    def kind(self) -> Any:
        """An op class, a trait, or a union of those."""
        function: Any = self.function
        parameter = function.__code__.co_varnames[isinstance(function, MethodType)]
        if parameter not in function.__annotations__:
            advice = 'or name its ops, as in @pattern("arith.muli")'
            raise TypeError(
                f"annotate '{parameter}' of {function.__name__} with an op class, {advice}"
            )
        return resolve(function.__annotations__[parameter], function.__globals__)

    def __call__(self, op: Op_contra, build: Builder) -> Outcome:
        return self.function(op, build)


@overload
def pattern(function: Callable[[Op_contra, Builder], Outcome], /) -> Pattern[Op_contra]: ...
@overload
def pattern(name: str, /, *names: str) -> Callable[[Rule], Pattern[Operation]]: ...
def pattern(first: Any, /, *names: str) -> Any:
    """Make a pattern of `function(op, build)`, which returns an `Outcome`.

    `@pattern("arith.muli", ...)` picks the ops by name, and so can match foreign ones. A bare
    `@pattern` takes the class of op from the annotation of `op`.
    """
    return partial(_for_names, (first, *names)) if isinstance(first, str) else Pattern(first)


def _for_names(names: Sequence[str], function: Rule) -> Pattern[Operation]:
    from irtool.rewrite.by_name import find_op

    for name in names:
        find_op(name)

    @wraps(function)
    def if_named(op: Operation, build: Builder) -> Outcome:
        return function(op, build) if op.name in names else None

    return Pattern(if_named, Operation)
