"""Writes scalar code for a CPU, whose library is LLVM's intrinsics and C's."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from irtool.dialects import llvm
from irtool.dialects.llvm.types import Array, Struct
from irtool.ir.core import Value
from irtool.ir.types import F32, I32, I64, INDEX, Type, VectorType, bit_width, element_of
from irtool.passes.to_llvm.code import Code, held_number, leaves_of
from irtool.passes.to_llvm.cpu.types import POINTER, converted, slot_types

_INTRINSIC_NAMES = {"clz": "ctlz", "ctz": "cttz", "popcount": "ctpop", "rint": "roundeven"}


class CpuCode(Code):
    def builtin(self, name: str, *arguments: Value) -> Value:
        type = arguments[0].type
        if name == "rsqrt":
            return self.binary(llvm.FDiv, self.number(1, type), self.builtin("sqrt", *arguments))
        if name == "fmod":
            return self.binary(llvm.FRem, *arguments)
        kind = llvm.ELEMENTWISE_INTRINSICS.get(_INTRINSIC_NAMES.get(name, name))
        if kind is None:
            return self.call(name + "f" * (type is F32), arguments, type)
        names = [field.name for field in kind.definition.operands.fields]
        flags = {"is_zero_poison": False} if name in ("clz", "ctz") else {}
        return self.make(kind, **dict(zip(names, arguments, strict=True)), **flags)

    def index(self, entry: int | Value) -> Value:
        return self.number(entry, held_number(INDEX)) if isinstance(entry, int) else entry

    def times(self, a: int | Value, b: int | Value) -> int | Value:
        if isinstance(a, int) and isinstance(b, int):
            return a * b
        if 1 in (a, b):
            return b if a == 1 else a
        return self.binary(llvm.Mul, self.index(a), self.index(b))

    def bytes_of(self, type: Type, count: int | Value = 1) -> Value:
        """The room for `count` values, as an i64. Only the target knows it for most types."""
        end = self.moved(self.zero(POINTER), self.index(count), type)
        return self.cast(llvm.PtrToInt, end, I64)

    def load(self, address: Value, type: Type) -> Value:
        return self.make(llvm.Load, address=address, result=type, alignment=_alignment(type))

    def store(self, address: Value, value: Value) -> None:
        alignment = _alignment(value.type)
        self.insert(llvm.Store.build(value=value, address=address, alignment=alignment))

    def on_stack(self, type: Type, count: int | Value = 1, alignment: int | None = None) -> Value:
        fields = {"elem_type": type, "alignment": alignment, "result": POINTER}
        return self.make(llvm.Alloca, count=self.index(count), **fields)

    def copy_bytes(self, target: Value, source: Value, length: Value) -> None:
        self.insert(llvm.MemMove.build(target=target, source=source, length=length, volatile=False))

    def member(self, container: Value, *position: int) -> Value:
        type = llvm.types.member_type(container.type, position)
        return self.make(llvm.ExtractValue, container=container, position=position, result=type)

    def with_member(self, container: Value, value: Value, *position: int) -> Value:
        return self.make(llvm.InsertValue, container=container, value=value, position=position)

    def lanes(self, vector: Value) -> list[Value]:
        assert isinstance(vector.type, VectorType)
        return [
            self.make(llvm.ExtractElement, vector=vector, position=self.number(n, I32))
            for n in range(vector.type.shape[0] or 0)
        ]

    def assembled(self, type: Type, scalar: Callable[[Type], Value]) -> Value:
        """A value of one of LLVM's types, from what `scalar` gives for each scalar in it."""
        if not isinstance(type, Array | Struct | VectorType):
            return scalar(type)
        whole = self.make(llvm.Poison, result=type)
        if isinstance(type, VectorType):
            for n in range(type.size or 0):
                at, value = self.number(n, I32), scalar(type.element)
                whole = self.make(llvm.InsertElement, vector=whole, value=value, position=at)
            return whole
        for position, member in leaves_of(type):
            whole = self.with_member(whole, self.assembled(member, scalar), *position)
        return whole

    def scalars(self, whole: Value) -> list[Value]:
        """Undoes `assembled`."""
        leaves = [self.member(whole, *at) if at else whole for at, _ in leaves_of(whole.type)]
        return [
            scalar
            for leaf in leaves
            for scalar in (self.lanes(leaf) if isinstance(leaf.type, VectorType) else [leaf])
        ]

    def pack(self, type: Type, slots: Sequence[Value]) -> Value:
        """A value of the type `converted(type)`."""
        if slot_types(type) == [converted(type)]:
            return slots[0]
        rest = iter(slots)
        return self.assembled(converted(type), lambda t: self.cast(llvm.Bitcast, next(rest), t))

    def unpack(self, type: Type, packed: Value) -> list[Value]:
        """Undoes `pack`."""
        if (held := slot_types(type)) == [packed.type]:
            return [packed]
        pairs = zip(self.scalars(packed), held, strict=True)
        return [self.cast(llvm.Bitcast, *pair) for pair in pairs]


def _alignment(type: Type) -> int | None:
    """Memory of vectors is only known to be aligned for their elements."""
    while isinstance(type, Array):
        type = type.element
    if not isinstance(type, VectorType) or element_of(type) is POINTER:
        return None
    size = max(bit_width(type.element) // 8, 1)
    return size & -size
