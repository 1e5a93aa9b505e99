"""Lowers memrefs with a check at each access. LLVM can move most of a check out of a loop."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from irtool.dialects import llvm
from irtool.ir.core import Operation, Value
from irtool.ir.types import I64, FloatType, IntegerType, MemRefType, Type, bit_width
from irtool.passes.to_llvm.code import Refused
from irtool.passes.to_llvm.cpu.code import CpuCode
from irtool.passes.to_llvm.cpu.lowering import CpuLowering, Descriptor, Strings
from irtool.passes.to_llvm.cpu.types import POINTER, converted

OUTSIDE = "reaches memory that was never allocated, or is no longer"
_HIGHEST_RANK = 64
_LONGEST_STATIC_REACH = 1 << 32


class Site(NamedTuple):
    op: Operation
    complaint: str


class Checks:
    """Writes calls of the runtime (prelude.ll and runtime.ll), and remembers which those are."""

    def __init__(self, function: Operation) -> None:
        self.sites = [Site(function, "cannot start")]
        """The runtime reports a failure by its number here."""
        self.calls: set[Operation] = set()
        self.resolved: set[Value] = set()
        """The real addresses. The program's own ops never get to see one."""

    def site(self, code: CpuCode, complaint: str) -> Value:
        self.sites.append(Site(code.source, complaint))
        return code.number(len(self.sites) - 1, I64)

    def call(
        self, code: CpuCode, name: str, *arguments: Value, result: Type | None = None
    ) -> Value:
        """Call a function of the runtime. Without a `result` type, ignore the return value."""
        op = llvm.Call.build(callee=f"irtool.{name}", arguments=arguments, result=result)
        self.calls.add(code.insert(op))
        return op.results[0] if result else arguments[0]

    def require(self, code: CpuCode, condition: Value, complaint: str) -> None:
        self.call(code, "require", condition, self.site(code, complaint))

    def access(self, code: CpuCode, pointer: Value, high: Value, low: Value | None = None) -> Value:
        """The real address, for the bytes from `low` to `high` around `pointer`."""
        if pointer.type is not POINTER:
            raise Refused(f"it goes through a {pointer.type}")
        site = self.site(code, OUTSIDE)
        return self.call(code, "access", pointer, low or code.zero(I64), high, site, result=POINTER)


class CheckedLowering(CpuLowering):
    def __init__(self, checks: Checks, code: CpuCode, strings: Strings) -> None:
        super().__init__(code, strings)
        self._checks = checks

    def address(self, memref: Value[MemRefType], indices: Sequence[Value]) -> Value:
        """Each index is within its size, and all that the memref spans is within one allocation."""
        code, view, element = self.code, self.descriptor(memref), converted(memref.type.element)
        if len(indices) > _HIGHEST_RANK:
            raise Refused(f"its memref has more than {_HIGHEST_RANK} dimensions")
        for dim, (index, size) in enumerate(zip(indices, view.sizes, strict=True)):
            complaint = f"has an index that is out of bounds in dimension {dim}"
            self._checks.require(code, code.compare("ult", index, size), complaint)
        low, high = self._span(view, element)
        first = self._checks.access(code, code.moved(view.aligned, view.offset, element), high, low)
        self._checks.resolved.add(address := self.moved_by(first, view, indices, element))
        return address

    def _span(self, view: Descriptor, element: Type) -> tuple[Value, Value]:
        """The bytes that the memref takes, counted from its first element."""
        code, before, after, reaches = self.code, 0, 1, []
        for size, stride in zip(view.sizes, view.strides, strict=True):
            if (
                isinstance(size, int)
                and isinstance(stride, int)
                and 0 <= size * abs(stride) < _LONGEST_STATIC_REACH
            ):
                reach = max(size - 1, 0) * stride
                before, after = before + min(reach, 0), after + max(reach, 0)
            else:
                step = code.bytes_of(element, stride)
                reaches.append(self._checks.call(code, "reach", code.index(size), step, result=I64))
        low, high = code.bytes_of(element, before), code.bytes_of(element, after)
        for each in reaches:
            backward = code.select(code.compare("slt", each, 0), each, 0)
            low = code.binary(llvm.Add, low, backward)
            high = code.binary(llvm.Add, high, code.binary(llvm.Sub, each, backward))
        return low, high

    def allocate(self, size: Value, alignment: int | None) -> tuple[Value, Value]:
        # The runtime's pointers have any alignment.
        return super().allocate(size, None)

    def require(self, condition: Value, message: str) -> None:
        self._checks.require(self.code, condition, f"failed: {message}")

    def poison(self, held: Type) -> Value:
        """It has the fill of new memory, so two runs with different fills show its effects."""
        code = self.code
        if not isinstance(held, IntegerType | FloatType):
            return code.constant(None, held)
        bits = self._checks.call(code, "blank", result=I64)
        bits = code.resize(bits, IntegerType(bit_width(held)), signed=False)
        return code.cast(llvm.Bitcast, bits, held)
