"""Atomic accesses. Each element is accessed by itself, and the elements in any order."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.dialects.tt.memory import TypedByPointers, Writes, mask_type
from irtool.dialects.tt.pointers import require_alike, shape_of
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.effects import Effect
from irtool.ir.fields import Attr, Operand, OptionalOperand, Result
from irtool.ir.kinds import numbered
from irtool.ir.types import I32, I64

_UPDATES = ("and", "or", "xor", "add", "fadd", "max", "min", "umax", "umin", "exch")
_SIGNATURE = "attr-dict `:` functional-type(operands, results)"


class Atomic(Writes):
    ptr = Operand(ANY_TYPE)
    ordering = Attr(numbered(("relaxed", "acquire", "release", "acq_rel"), I32, first=1), key="sem")
    scope = Attr(numbered(("gpu", "cta", "sys"), I32, first=1))

    def own_effects(self) -> Sequence[Effect] | None:
        # Even a load counts as a write: it may make the writes of other programs visible.
        return [Effect("read", None), Effect("write", None)]

    def verify_signature(self) -> None:
        values = [*self.operands[: 2 if isinstance(self, AtomicPoll) else None], *self.results]
        if len({shape_of(value.type) for value in values}) > 1:
            raise self.error("needs one shape for its pointers and its values")


class AtomicRMW(Atomic, name="tt.atomic_rmw"):
    """Combines `value` with the memory at each pointer, where `mask` holds; gives the old value."""

    kind = Attr(numbered(_UPDATES, I32, first=1), key="atomic_rmw_op")
    value = Operand(ANY_TYPE)
    mask = OptionalOperand(ANY_TYPE)
    result = Result(ANY_TYPE)

    syntax = f"$kind `,` $ordering `,` $scope `,` $ptr `,` $value (`,` $mask^)? {_SIGNATURE}"

    def verify_signature(self) -> None:
        require_alike(self, "its results", self.result_types, [self.value.type])


class AtomicCAS(Atomic, name="tt.atomic_cas"):
    """Writes `value` where memory holds the bits of `expected`; gives the old value."""

    expected = Operand(ANY_TYPE)
    value = Operand(ANY_TYPE)
    result = Result(ANY_TYPE)

    syntax = f"$ordering `,` $scope `,` $ptr `,` $expected `,` $value {_SIGNATURE}"

    def verify_signature(self) -> None:
        given = [self.expected.type, self.result.type]
        require_alike(self, "its values", given, [self.value.type] * 2)


class AtomicLoad(Atomic, name="tt.atomic_load"):
    """Reads through each pointer where `mask` holds."""

    mask = OptionalOperand(ANY_TYPE)
    result = Result(ANY_TYPE)

    syntax = f"$ordering `,` $scope `,` $ptr (`,` $mask^)? {_SIGNATURE}"


class AtomicStore(Atomic, TypedByPointers, name="tt.atomic_store"):
    """Writes `value` through each pointer where `mask` holds."""

    value = Operand(ANY_TYPE)
    mask = OptionalOperand(ANY_TYPE, like="ptr", via=mask_type)

    syntax = """
        $ordering `,` $scope `,` $ptr `,` $value (`,` $mask^)? attr-dict `:` custom<pointers>()
    """


class AtomicPoll(Atomic, name="tt.atomic_poll"):
    """Waits until memory holds `expected`, or for `timeout`; gives where it does."""

    expected = Operand(ANY_TYPE)
    timeout = OptionalOperand(I64)
    result = Result(ANY_TYPE)

    syntax = """
        $ordering `,` $scope `,` $ptr `,` $expected (`timeout` $timeout^)? attr-dict
        `:` type($ptr) `,` type($expected) `->` type($result)
    """

    def own_effects(self) -> None:
        """It may never end."""


class _GridDependency(Writes):
    syntax = "attr-dict"


class GridDependencyWait(_GridDependency, name="tt.grid_dependency_wait"):
    """Waits for the kernel that was launched before this one."""


class GridDependencyLaunch(_GridDependency, name="tt.grid_dependency_launch_dependents"):
    """Lets the kernel that is launched after this one start."""
