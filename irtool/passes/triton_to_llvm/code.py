"""Writes the scalar code that one work-item runs."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from irtool.dialects import llvm
from irtool.ir.attributes import Attribute, FloatAttr, IntegerAttr
from irtool.ir.core import Block, Operation, OpT, Region, Value
from irtool.ir.types import (
    F32,
    F64,
    I1,
    I8,
    I16,
    I32,
    I64,
    FloatType,
    FunctionType,
    Type,
    bit_width,
)
from irtool.passes.triton_to_llvm.layout import Refused, stored_type

SPIR_FUNC = llvm.CONVENTION("spir_funccc")
Edge = tuple[Block, Sequence[Value]]

BARRIER = "_Z7barrierj"

_TYPE_CODES: dict[Type, str] = {I8: "c", I16: "s", I32: "i", I64: "l", F32: "f", F64: "d"}


def _leaves(type: Type) -> list[tuple[tuple[int, ...], Type]]:
    """The position and the type of each scalar in `type`."""
    members = llvm.types.struct_members(type)
    if members is None:
        return [((), type)]
    return [((n, *at), leaf) for n, member in enumerate(members) for at, leaf in _leaves(member)]


class Code:
    """Appends to `block`. New ops get the location of `source`."""

    def __init__(self, source: Operation, inputs: Iterable[Type]) -> None:
        self.source = source
        self.block = Block(inputs)
        self.region = Region([self.block])
        self.builtins: dict[str, FunctionType] = {}
        """The OpenCL functions that it calls."""
        self._constants: dict[tuple[Attribute | None, Type], Value] = {}
        self._prologue_end: Operation | None = None
        self._item: Value | None = None

    def insert(self, op: OpT) -> OpT:
        return self.block.insert(op.copy_location(self.source))

    def make(self, kind: type[Operation], /, **fields: Any) -> Value:
        return self.insert(kind.build(**fields)).results[0]

    def in_prologue(self, op: Operation) -> Value:
        """Put `op` where the whole function sees it."""
        entry, last = self.region.entry, self._prologue_end
        entry.insert(op.copy_location(self.source), before=last.next if last else entry.first)
        self._prologue_end = op
        return op.results[0]

    def constant(self, attr: Attribute | None, type: Type) -> Value:
        if (attr, type) not in self._constants:
            op = llvm.Constant.build(value=attr, result=type) if attr else None
            self._constants[attr, type] = self.in_prologue(op or llvm.Zero.build(result=type))
        return self._constants[attr, type]

    def number(self, number: float, type: Type) -> Value:
        if isinstance(type, FloatType):
            return self.constant(FloatAttr.of(number, type), type)
        return self.constant(IntegerAttr(int(number), type), type)

    def literal(self, attr: Attribute, held: Type) -> Value:
        if isinstance(attr, FloatAttr):
            return self.constant(attr, held) if attr.type is held else self.number(attr.bits, held)
        if isinstance(attr, IntegerAttr):
            return self.number(attr.value, held)
        raise Refused("its elements are not written as dense<...>")

    def zero(self, type: Type) -> Value:
        is_pointer = llvm.types.address_space(type) is not None
        return self.constant(None, type) if is_pointer else self.number(0, type)

    @property
    def item(self) -> Value:
        """The work-item's index in its group, as an i32."""
        if self._item is None:
            wide = self.in_prologue(self._call("_Z12get_local_idj", [self.zero(I32)], [I64]))
            self._item = self.in_prologue(llvm.Trunc.build(source=wide, result=I32))
        return self._item

    def _call(self, name: str, arguments: Sequence[Value], results: Sequence[Type]) -> llvm.Call:
        self.builtins[name] = FunctionType([each.type for each in arguments], results)
        return llvm.Call.build(
            callee=name,
            arguments=arguments,
            result=results[0] if results else None,
            convention=SPIR_FUNC,
            convergent=name == BARRIER,
        )

    def call(self, name: str, arguments: Sequence[Value], result: Type) -> Value:
        return self.insert(self._call(name, arguments, [result])).results[0]

    def builtin(self, name: str, *arguments: Value) -> Value:
        """Call a function of OpenCL C whose result is like its first argument."""
        codes = "".join(_TYPE_CODES[each.type] for each in arguments)
        return self.call(f"_Z{len(name)}{name}{codes}", arguments, arguments[0].type)

    def barrier(self) -> None:
        local_and_global = self.number(3, I32)
        self.insert(self._call(BARRIER, [local_and_global], []))

    def _like(self, value: Value | float, model: Value) -> Value:
        return value if isinstance(value, Value) else self.number(value, model.type)

    def binary(self, kind: type[Operation], lhs: Value, rhs: Value | float) -> Value:
        if rhs == 0 and kind in (llvm.Add, llvm.Shl, llvm.LShr):
            return lhs
        return self.make(kind, lhs=lhs, rhs=self._like(rhs, lhs))

    def compare(self, predicate: str, lhs: Value, rhs: Value | float) -> Value:
        kind = llvm.FCmp if isinstance(lhs.type, FloatType) else llvm.ICmp
        return self.make(kind, predicate=predicate, lhs=lhs, rhs=self._like(rhs, lhs))

    def select(self, condition: Value, yes: Value, no: Value | float) -> Value:
        no = self._like(no, yes)
        return self.make(llvm.Select, condition=condition, true_value=yes, false_value=no)

    def cast(self, kind: type[Operation], value: Value, type: Type) -> Value:
        return value if value.type is type else self.make(kind, source=value, result=type)

    def resize(self, value: Value, type: Type, *, signed: bool) -> Value:
        if type is I1 and value.type is not I1:
            return self.compare("ne", self.binary(llvm.And, value, 1), 0)
        if bit_width(type) < bit_width(value.type):
            return self.cast(llvm.Trunc, value, type)
        return self.cast(llvm.SExt if signed else llvm.ZExt, value, type)

    def moved(self, pointer: Value, count: Value | int, element: Type) -> Value:
        if count == 0:
            return pointer
        return self.make(
            llvm.GetElementPtr,
            base=pointer,
            dynamic_indices=[]
            if isinstance(count, int)
            else [self.resize(count, I64, signed=True)],
            constant_indices=[count if isinstance(count, int) else llvm.DYNAMIC_INDEX],
            elem_type=element,
            result=pointer.type,
        )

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
        for (position, member), leaf in zip(_leaves(type), leaves, strict=True):
            leaf = self.cast(llvm.PtrToInt, leaf, member)
            packed = self.make(llvm.InsertValue, container=packed, value=leaf, position=position)
        return packed

    def unpack(self, packed: Value) -> list[Value]:
        if llvm.types.struct_members(packed.type) is None:
            return [packed]
        return [
            self.make(llvm.ExtractValue, container=packed, position=position, result=type)
            for position, type in _leaves(packed.type)
        ]

    def enter(self, block: Block) -> None:
        self.block = self.region.append(block)

    def jump(self, block: Block, values: Sequence[Value] = ()) -> None:
        self.insert(llvm.Br.build(dest=block, values=values))

    def repeat(
        self,
        count: int,
        initial: Sequence[Value],
        step: Callable[[Value, Sequence[Value]], Sequence[Value]],
    ) -> Sequence[Value]:
        """A loop that runs `step(counter, carried)` `count` times, and at least once."""
        body, after = Block([I32, *[each.type for each in initial]]), Block()
        self.jump(body, [self.zero(I32), *initial])
        self.enter(body)
        carried = step(body.args[0], body.args[1:])
        counter = self.binary(llvm.Add, body.args[0], 1)
        self.branch(self.compare("ult", counter, count), (body, [counter, *carried]), (after, ()))
        self.enter(after)
        return carried

    def branch(self, condition: Value, yes: Edge, no: Edge) -> None:
        op = llvm.CondBr.build(
            condition=condition,
            true_dest=yes[0],
            true_values=yes[1],
            false_dest=no[0],
            false_values=no[1],
        )
        self.insert(op)
