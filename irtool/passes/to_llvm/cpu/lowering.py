"""The state of one function's lowering for a CPU."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from irtool.dialects import cf, llvm, ub
from irtool.ir.core import Block, Operation, Value
from irtool.ir.op_table import OpTable
from irtool.ir.types import I8, I32, I64, MemRefType, Type
from irtool.passes.to_llvm.code import Refused
from irtool.passes.to_llvm.cpu.code import CpuCode
from irtool.passes.to_llvm.cpu.types import POINTER, converted, slot_types
from irtool.passes.to_llvm.lowering import CONTROL, SCALARS, Lowering, Rule, Tile

RULES: OpTable[Rule] = OpTable("lowering for a CPU")
lowers = RULES.register

_HINTS = {"linalg": "--convert-linalg-to-loops", "affine": "--lower-affine"}


class Descriptor(NamedTuple):
    """The slots of a ranked memref, with numbers where its type states them."""

    allocated: Value
    aligned: Value
    offset: int | Value
    sizes: Sequence[int | Value]
    strides: Sequence[int | Value]


class Strings:
    """The texts that a module prints. Each becomes a global."""

    def __init__(self, taken: Iterable[str]) -> None:
        self._taken = set(taken)
        self.names: dict[str, str] = {}

    def name_of(self, text: str) -> str:
        if text not in self.names:
            name = f"text_{len(self.names)}"
            while name in self._taken:
                name += "_"
            self.names[text] = name
        return self.names[text]


class CpuLowering(Lowering):
    code: CpuCode
    tables = (RULES, CONTROL, SCALARS)

    def __init__(self, code: CpuCode, strings: Strings) -> None:
        super().__init__(code)
        self._strings = strings
        self._packed: dict[tuple[Type, tuple[Value, ...]], Value] = {}

    def slot_types(self, types: Sequence[Type]) -> list[Type]:
        return [slot for type in types for slot in slot_types(type)]

    def rule_for(self, op: Operation) -> Rule:
        dialect = op.name.partition(".")[0]
        if dialect == "llvm" and not op.regions:
            return _keep
        if dialect in _HINTS:
            raise Refused(f"run {_HINTS[dialect]} first")
        return super().rule_for(op)

    def packed(self, value: Value) -> Value:
        tile = self[value]
        return self._packed.get((value.type, tuple(tile))) or self.code.pack(value.type, tile)

    def unpacked(self, type: Type, packed: Value) -> Tile:
        tile = self.code.unpack(type, packed)
        self._packed[type, tuple(tile)] = packed
        return tile

    def twin_of(self, block: Block) -> Block:
        return Block(map(converted, block.arg_types))

    def passed(self, values: Sequence[Value]) -> Sequence[Value]:
        return [self.packed(value) for value in values]

    def received(self, block: Block, twin: Block) -> Sequence[Tile]:
        return list(map(self.unpacked, block.arg_types, twin.args))

    def end_block(self, end: Operation, twins: Sequence[Block]) -> None:
        code = self.code
        if isinstance(end, cf.Switch):
            otherwise, *edges = zip(twins, [self.passed(e[1]) for e in end.edges], strict=True)
            for case, edge in zip(end.cases, edges, strict=True):
                rest = Block()
                code.branch(code.compare("eq", self[end.flag][0], case.value), edge, (rest, ()))
                code.enter(rest)
            code.jump(*otherwise)
        elif isinstance(end, ub.Unreachable):
            code.insert(llvm.Unreachable.build())
        elif end.name.startswith("llvm."):
            code.insert(end.remake(self.passed(end.operands), (), (), twins))
        else:
            super().end_block(end, twins)

    def entry(self, entry: int | Value) -> int | Value:
        """What stands for an entry of an index list."""
        return entry if isinstance(entry, int) else self[entry][0]

    def descriptor(self, memref: Value[Any]) -> Descriptor:
        type, (allocated, aligned, *numbers) = memref.type, self[memref]
        strides, offset = type.strides_and_offset()
        pairs = zip((offset, *type.shape, *strides), numbers, strict=True)
        start, *rest = [held if stated is None else stated for stated, held in pairs]
        return Descriptor(allocated, aligned, start, rest[: type.rank], rest[type.rank :])

    def slots_of(self, view: Descriptor) -> Tile:
        return [*view[:2], *map(self.code.index, (view.offset, *view.sizes, *view.strides))]

    def string(self, text: str) -> Value:
        return self.code.make(llvm.AddressOf, symbol=self._strings.name_of(text), result=POINTER)

    # Checked native code replaces the following.

    def address(self, memref: Value[MemRefType], indices: Sequence[Value]) -> Value:
        view, element = self.descriptor(memref), converted(memref.type.element)
        first = self.code.moved(view.aligned, view.offset and self.code.index(view.offset), element)
        return self.moved_by(first, view, indices, element)

    def moved_by(
        self, first: Value, view: Descriptor, indices: Sequence[Value], element: Type
    ) -> Value:
        code, total = self.code, None
        for index, stride in zip(indices, view.strides, strict=True):
            term = code.index(code.times(index, stride))
            total = term if total is None else code.binary(llvm.Add, total, term)
        return code.moved(first, total or 0, element)

    def allocate(self, size: Value, alignment: int | None) -> tuple[Value, Value]:
        """What to free, and the aligned start."""
        code = self.code
        allocated = code.call("malloc", [code.binary(llvm.Add, size, alignment or 0)], POINTER)
        if not alignment:
            return allocated, allocated
        negated = code.binary(llvm.Sub, code.zero(I64), code.cast(llvm.PtrToInt, allocated, I64))
        return allocated, code.moved(allocated, code.binary(llvm.And, negated, alignment - 1), I8)

    def require(self, condition: Value, message: str) -> None:
        code, failed, holds = self.code, Block(), Block()
        code.branch(condition, (holds, ()), (failed, ()))
        code.enter(failed)
        code.call("puts", [self.string(message)], I32)
        code.call_for_effect("abort")
        code.insert(llvm.Unreachable.build())
        code.enter(holds)

    def poison(self, held: Type) -> Value:
        # Frozen, because LLVM may spread poison further than the op that was lowered did.
        return self.code.make(llvm.Freeze, value=self.code.make(llvm.Poison, result=held))


def _keep(lo: CpuLowering, op: Operation) -> Sequence[Tile]:
    new = lo.code.insert(op.remake(lo.passed(op.operands), op.result_types))
    return list(map(lo.unpacked, op.result_types, new.results))
