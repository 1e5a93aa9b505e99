"""Writes the scalar code that one work-item runs."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.analysis.constants.scalars import uniform_scalar
from irtool.dialects import arith, llvm
from irtool.ir.attributes import IntegerAttr
from irtool.ir.core import Operation, Value
from irtool.ir.types import F32, F64, I1, I8, I16, I32, I64, Type, bit_width
from irtool.passes.to_llvm import code as shared
from irtool.passes.triton_to_llvm.layout import stored_type

SPIR_FUNC = llvm.CONVENTION("spir_funccc")

BARRIER = "_Z7barrierj"

_TYPE_CODES: dict[Type, str] = {I8: "c", I16: "s", I32: "i", I64: "l", F32: "f", F64: "d"}


class Code(shared.Code):
    _item: Value | None = None

    @property
    def item(self) -> Value:
        """The work-item's index in its group, as an i32."""
        if self._item is None:
            wide = self.in_prologue(self._call("_Z12get_local_idj", [self.zero(I32)], [I64]))
            self._item = self.in_prologue(llvm.Trunc.build(source=wide, result=I32))
        return self._item

    def _build_call(
        self, name: str, arguments: Sequence[Value], results: Sequence[Type]
    ) -> llvm.Call:
        return llvm.Call.build(
            callee=name,
            arguments=arguments,
            result=results[0] if results else None,
            convention=SPIR_FUNC,
            convergent=name == BARRIER,
        )

    def builtin(self, name: str, *arguments: Value) -> Value:
        codes = "".join(_TYPE_CODES[each.type] for each in arguments)
        return self.call(f"_Z{len(name)}{name}{codes}", arguments, arguments[0].type)

    def high_product(self, a: Value, b: Value, *, signed: bool) -> Value:
        return self.call("_Z6mul_hill" if signed else "_Z6mul_himm", [a, b], I64)

    def divisor(self, op: Operation, x: Value, y: Value) -> Value:
        """1 where a division would trap. That element may be one that a mask discards."""
        known = uniform_scalar(op.operands[1])
        if isinstance(known, IntegerAttr) and known.signed > 0:
            return y
        fails = self.compare("eq", y, 0)
        if not isinstance(op, arith.DivUI | arith.RemUI | arith.CeilDivUI):
            is_least = self.compare("eq", x, 1 << bit_width(x.type) - 1)
            fails = self.binary(
                llvm.Or, fails, self.binary(llvm.And, is_least, self.compare("eq", y, -1))
            )
        return self.select(fails, self.number(1, y.type), y)

    def barrier(self) -> None:
        local_and_global = self.number(3, I32)
        self.insert(self._call(BARRIER, [local_and_global], []))

    def load(self, address: Value, held: Type) -> Value:
        # Rather than keep a value over a barrier, PoCL 7 repeats its load, unless that is volatile.
        # It breaks even `v = x[15 - i]; barrier(...); x[i] = v;` in OpenCL C (pocl/pocl#2269).
        value = self.make(llvm.Load, address=address, result=stored_type(held), volatile=True)
        return self.restored(value, held)

    def restored(self, value: Value, held: Type) -> Value:
        """A value of type `held`, from itself or from the integer that stood for it."""
        if held is I1 and value.type is not I1:
            return self.compare("ne", value, 0)
        return self.cast(llvm.IntToPtr, value, held)

    def store(self, address: Value, value: Value) -> None:
        kind = llvm.ZExt if value.type is I1 else llvm.PtrToInt
        stored = self.cast(kind, value, stored_type(value.type))
        self.insert(llvm.Store.build(value=stored, address=address))

    def pack(self, type: Type, leaves: Sequence[Value]) -> Value:
        """A struct from all the scalars in it. LLVM's SPIR-V back end mistypes inner structs."""
        if llvm.types.struct_members(type) is None:
            return leaves[0]
        packed = self.make(llvm.Undef, result=type)
        for (position, member), leaf in zip(shared.leaves_of(type), leaves, strict=True):
            leaf = self.cast(llvm.PtrToInt, leaf, member)
            packed = self.make(llvm.InsertValue, container=packed, value=leaf, position=position)
        return packed

    def unpack(self, packed: Value) -> list[Value]:
        if llvm.types.struct_members(packed.type) is None:
            return [packed]
        return [
            self.make(llvm.ExtractValue, container=packed, position=position, result=type)
            for position, type in shared.leaves_of(packed.type)
        ]
