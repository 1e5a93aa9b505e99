"""Atomics. Each is a call of an added function, for the reason that `masks` gives."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from irtool.dialects import llvm, tt
from irtool.ir.core import Block, Operation, Value
from irtool.ir.types import I1, I8, I32, I64, FloatType, IntegerType, Type, bit_width, element_of
from irtool.passes.to_llvm.code import Refused
from irtool.passes.to_llvm.float_formats import rounded, widened
from irtool.passes.to_llvm.lowering import Tile
from irtool.passes.triton_to_llvm.code import Code
from irtool.passes.triton_to_llvm.exchange import from_first, where_first
from irtool.passes.triton_to_llvm.layout import held_type
from irtool.passes.triton_to_llvm.lowering import Lowering, lowers
from irtool.passes.triton_to_llvm.masks import define_added

_SCOPE = "device"
_ARITHMETIC = {"and": llvm.And, "or": llvm.Or, "xor": llvm.XOr, "add": llvm.Add}
_EXTREMA = {"max": "sgt", "min": "slt", "umax": "ugt", "umin": "ult"}
_LLVM_KINDS = {"and": "_and", "or": "_or", "xor": "_xor", "exch": "xchg"}


class AtomicAccess(NamedTuple):
    """The function that updates one element, if its first argument is true. It works on bits."""

    kind: str
    """One of `tt.atomic_rmw`, or "cas" or "poll"."""
    ordering: str
    pointer: Type
    element: Type

    @property
    def name(self) -> str:
        space = llvm.types.address_space(self.pointer)
        return f"__atomic_{self.kind}_{self.ordering}_{self.element}_p{space}"

    @property
    def bits(self) -> Type:
        return IntegerType(bit_width(self.element))

    def define(self, source: Operation) -> llvm.Func:
        code = Code(source, [I1, self.pointer, *[self.bits] * (2 if self.kind == "cas" else 1)])
        mask, pointer, *values = code.block.args
        active, after = Block(), Block([self.bits])
        code.branch(mask, (active, ()), (after, [code.zero(self.bits)]))
        code.enter(active)
        if self.kind == "poll":
            code.jump(again := Block())
            code.enter(again)
            found = self._replace(kind="or")._update(code, pointer, [code.zero(self.bits)])
            code.branch(code.compare("eq", found, values[0]), (after, [found]), (again, ()))
        else:
            code.jump(after, [self._update(code, pointer, values)])
        code.enter(after)
        return define_added(code, self.name, after.args)

    def _update(self, code: Code, pointer: Value, values: Sequence[Value]) -> Value:
        if self.kind == "fadd" or self.bits not in (I32, I64):
            return self._retrying(code, pointer, values)
        if self.kind == "cas":
            return self._swap(code, pointer, *values)
        return code.make(
            llvm.AtomicRMW,
            kind=_LLVM_KINDS.get(self.kind, self.kind),
            address=pointer,
            value=values[0],
            scope=_SCOPE,
            ordering=self.ordering,
        )

    def _swap(self, code: Code, pointer: Value, expected: Value, value: Value) -> Value:
        pair = code.make(
            llvm.CmpXchg,
            address=pointer,
            expected=expected,
            value=value,
            scope=_SCOPE,
            ordering=self.ordering,
            failure_ordering="acquire" if self.ordering.startswith("acq") else "monotonic",
        )
        return code.make(llvm.ExtractValue, container=pair, position=[0], result=value.type)

    def _retrying(self, code: Code, pointer: Value, values: Sequence[Value]) -> Value:
        """OpenCL has atomics only on integers of 32 and 64 bits, so swap the word around it."""
        word, width = I64 if self.bits is I64 else I32, bit_width(self.bits)
        shift: Value | int = 0
        if self.bits is not word:
            past = code.binary(llvm.And, code.cast(llvm.PtrToInt, pointer, I64), 3)
            pointer = code.moved(pointer, code.binary(llvm.Sub, code.zero(I64), past), I8)
            shift = code.binary(llvm.Shl, code.resize(past, word, signed=False), 3)
        again, done = Block([word]), Block()
        code.jump(again, [code.zero(word)])
        code.enter(again)
        (guess,) = again.args
        old = code.resize(code.binary(llvm.LShr, guess, shift), IntegerType(width), signed=False)
        change = code.binary(llvm.XOr, old, self._combined(code, old, values))
        change = code.binary(llvm.Shl, code.resize(change, word, signed=False), shift)
        found = self._swap(code, pointer, guess, code.binary(llvm.XOr, guess, change))
        code.branch(code.compare("eq", found, guess), (done, ()), (again, [found]))
        code.enter(done)
        return old

    def _combined(self, code: Code, old: Value, values: Sequence[Value]) -> Value:
        new, element = values[-1], self.element
        if self.kind == "fadd":
            held = (code.cast(llvm.Bitcast, each, held_type(element)) for each in (old, new))
            total = code.binary(llvm.FAdd, *[widened(code, each, element) for each in held])
            return code.cast(llvm.Bitcast, rounded(code, total, element), self.bits)
        if self.kind == "cas":
            return code.select(code.compare("eq", old, values[0]), new, old)
        if self.kind in _EXTREMA:
            return code.select(code.compare(_EXTREMA[self.kind], old, new), old, new)
        return new if self.kind == "exch" else code.binary(_ARITHMETIC[self.kind], old, new)


def _access(
    lo: Lowering, op: tt.Atomic, kind: str, values: Sequence[Value], mask: Value | None
) -> Sequence[Tile]:
    """Without `values`, the operand is zero."""
    code, pointers = lo.code, lo[op.ptr]
    element = element_of((*values, *op.results)[0].type)
    fits = (
        kind in ("cas", "exch") or not values or isinstance(element, FloatType) == (kind == "fadd")
    )
    if not fits or element is I1 or not isinstance(element, IntegerType | FloatType):
        raise Refused(f"it cannot apply '{kind}' to {element}")
    if tt.pointee_of(op.ptr.type) is None:
        raise Refused("it needs pointers to scalars")
    ordering = "monotonic" if op.ordering == "relaxed" else op.ordering
    access, tile = AtomicAccess(kind, ordering, pointers[0].type, element), []
    lo.added.add(access)
    lo.begin("write")
    for slot, pointer in enumerate(pointers):
        active = where_first(lo, op.ptr.type, mask and lo[mask][slot]) or code.number(1, I1)
        bits = [code.cast(llvm.Bitcast, lo[value][slot], access.bits) for value in values]
        arguments = [active, pointer, *(bits or [code.zero(access.bits)])]
        (old,) = code.call_defined(access.name, arguments, [access.bits])
        tile.append(code.cast(llvm.Bitcast, old, held_type(element)))
    return [from_first(lo, op.ptr.type, tile) if each.users else tile for each in op.results]


@lowers(tt.AtomicRMW)
def _modify(lo: Lowering, op: tt.AtomicRMW) -> Sequence[Tile]:
    return _access(lo, op, op.kind, [op.value], op.mask)


@lowers(tt.AtomicCAS)
def _compare_and_swap(lo: Lowering, op: tt.AtomicCAS) -> Sequence[Tile]:
    return _access(lo, op, "cas", [op.expected, op.value], None)


@lowers(tt.AtomicLoad)
def _load(lo: Lowering, op: tt.AtomicLoad) -> Sequence[Tile]:
    return _access(lo, op, "or", [], op.mask)


@lowers(tt.AtomicStore)
def _store(lo: Lowering, op: tt.AtomicStore) -> Sequence[Tile]:
    return _access(lo, op, "exch", [op.value], op.mask)


@lowers(tt.AtomicPoll)
def _poll(lo: Lowering, op: tt.AtomicPoll) -> Sequence[Tile]:
    if op.timeout:
        raise Refused("OpenCL has no clock for its timeout")
    _access(lo, op, "poll", [op.expected], None)
    return [[lo.code.number(1, I1)] * len(lo[op.ptr])]
