"""Writes scalar code in the llvm dialect. A subclass knows the library of its target."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from irtool.dialects import llvm
from irtool.dialects.scalar_ops import signless
from irtool.ir.attributes import Attribute, FloatAttr, IntegerAttr
from irtool.ir.core import Block, Operation, OpT, Region, Value
from irtool.ir.types import (
    BF16,
    F16,
    F32,
    F64,
    I1,
    I8,
    I16,
    I32,
    I64,
    INDEX,
    FloatType,
    FunctionType,
    IntegerType,
    Type,
    bit_width,
)

Edge = tuple[Block, Sequence[Value]]

_FLOATS_HELD_AS: dict[Type, Type] = {
    **{type: type for type in (F16, F32, F64)},
    # Few targets compute on these.
    BF16: I16,
    **{FloatType(f"f8{name}"): I8 for name in ("E4M3FN", "E5M2", "E4M3FNUZ", "E5M2FNUZ")},
}


class Refused(Exception):
    """Its text says why the op in hand cannot be lowered."""


def held_number(type: Type) -> Type:
    """The LLVM type in which code holds a number."""
    if type is INDEX:
        return IntegerType(bit_width(INDEX))
    if isinstance(type, IntegerType) and type.width:
        return signless(type)
    if type not in _FLOATS_HELD_AS:
        raise Refused(f"irtool has no LLVM type for {type}")
    return _FLOATS_HELD_AS[type]


def leaves_of(type: Type, at: tuple[int, ...] = ()) -> Iterator[tuple[tuple[int, ...], Type]]:
    """The position and the type of each scalar or vector in nested structs and arrays."""
    if isinstance(type, llvm.types.Array | llvm.types.Struct):
        for number, member in enumerate(llvm.types.members_of(type)):
            yield from leaves_of(member, (*at, number))
    else:
        yield at, type


class Code:
    """Appends to `block`. New ops get the location of `source`."""

    def __init__(self, source: Operation, inputs: Iterable[Type]) -> None:
        self.source = source
        self.block = Block(inputs)
        self.region = Region([self.block])
        self.builtins: dict[str, FunctionType] = {}
        """The functions of the target's library that it calls."""
        self._constants: dict[tuple[Attribute | None, Type], Value] = {}
        self._prologue_end: Operation | None = None

    def builtin(self, name: str, *arguments: Value) -> Value:
        """The function that OpenCL C knows as `name`. Its result is like its first argument."""
        raise NotImplementedError

    def high_product(self, a: Value, b: Value, *, signed: bool) -> Value:
        """The upper half of the product of two integers of more than 32 bits."""
        width = bit_width(a.type)
        x, y = (self.resize(each, IntegerType(2 * width), signed=signed) for each in (a, b))
        high = self.binary(llvm.LShr, self.binary(llvm.Mul, x, y), width)
        return self.cast(llvm.Trunc, high, a.type)

    def divisor(self, op: Operation, x: Value, y: Value) -> Value:
        """What to divide `x` by, where `op` divides it by `y`."""
        return y

    def _build_call(
        self, name: str, arguments: Sequence[Value], results: Sequence[Type]
    ) -> llvm.Call:
        """A call in the target's convention, not yet inserted. It has at most one result."""
        return llvm.Call.build(callee=name, arguments=arguments, result=next(iter(results), None))

    def _call(self, name: str, arguments: Sequence[Value], results: Sequence[Type]) -> llvm.Call:
        self.builtins[name] = FunctionType([each.type for each in arguments], results)
        return self._build_call(name, arguments, results)

    def call_defined(
        self, name: str, arguments: Sequence[Value], results: Sequence[Type]
    ) -> list[Value]:
        """Call a function of the module, and not of the target's library."""
        return list(self.insert(self._build_call(name, arguments, results)).results)

    def call(self, name: str, arguments: Sequence[Value], result: Type) -> Value:
        return self.insert(self._call(name, arguments, [result])).results[0]

    def call_for_effect(self, name: str, *arguments: Value) -> None:
        self.insert(self._call(name, arguments, []))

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
