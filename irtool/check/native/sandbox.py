"""Makes a module of the llvm dialect safe to run, whatever it holds.

An op that is not known here is refused. LLVM may drop a check that follows undefined behaviour, so
none is left: flags and attributes go, poison is frozen, and each division is checked.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from irtool.check.native.checks import OUTSIDE, Checks
from irtool.check.native.child import OFFSET_BITS
from irtool.check.native.library import call_library
from irtool.dialects import llvm
from irtool.ir.core import Operation, OpT, Region, Value
from irtool.ir.definition import SEGMENTS
from irtool.ir.traits import NoEffect
from irtool.ir.types import (
    I1,
    I64,
    FloatType,
    FunctionType,
    IntegerType,
    Type,
    VectorType,
    bit_width,
    element_of,
)
from irtool.passes.to_llvm.code import Refused
from irtool.passes.to_llvm.cpu.code import CpuCode
from irtool.passes.to_llvm.cpu.types import POINTER
from irtool.passes.to_llvm.lowering import blaming

_MEANING = {
    *("value", "predicate", "position", "rawConstantIndices", "elem_type", "mask", SEGMENTS),
    *("case_values", "case_operand_segments", "bin_op", "success_ordering", "failure_ordering"),
    *("isVolatile", "is_zero_poison", "is_int_min_poison", "bit"),
}
"""The attributes that say what an op does. All others only promise something."""

_TOTAL = (
    *(llvm.Constant, llvm.Zero, llvm.Freeze, llvm.InsertValue, llvm.ExtractValue, llvm.Select),
    *(llvm.LikeArith, llvm.Cast, llvm.GetElementPtr, llvm.Jump, llvm.Return),
)
_MAY_GIVE_POISON = (
    *(llvm.Shl, llvm.LShr, llvm.AShr, llvm.FPToSI, llvm.FPToUI, llvm.Intrinsic),
    *(llvm.ExtractElement, llvm.InsertElement, llvm.ShuffleVector),
)
_MOST_SCALARS_AT_ONCE = 1 << 16


class _Before(CpuCode):
    """Inserts before `source`, in a function that exists."""

    def __init__(self, source: Operation, body: Region) -> None:
        super().__init__(source, ())
        self.region = body

    def insert(self, op: OpT) -> OpT:
        assert self.source.parent is not None
        return self.source.parent.insert(op.copy_location(self.source), before=self.source)


def scalars_in(type: Type) -> int:
    if isinstance(type, llvm.types.Array):
        return type.length * scalars_in(type.element)
    if isinstance(type, llvm.types.Struct):
        return sum(map(scalars_in, type.members or ()))
    return type.size or 0 if isinstance(type, VectorType) else 1


def _bits(type: Type) -> int | None:
    """How many bits a number or a vector of numbers has."""
    is_number = isinstance(element_of(type), IntegerType | FloatType)
    return scalars_in(type) * bit_width(element_of(type)) if is_number else None


def _fills_its_bytes(type: Type) -> bool:
    if isinstance(type, llvm.types.Array):
        return _fills_its_bytes(type.element)
    if isinstance(type, llvm.types.Struct):
        return all(map(_fills_its_bytes, type.members or ()))
    return not (_bits(type) or 0) % 8


class Sandbox:
    """`functions` and `variables` are all the symbols of the program. Each gets a plain name."""

    def __init__(
        self, checks: Checks, functions: Sequence[llvm.Func], variables: Mapping[str, int]
    ) -> None:
        self._checks = checks
        self._functions = {op.sym_name: (f"function.{n}", op) for n, op in enumerate(functions)}
        self._variables = variables
        """The number of each global's allocation."""
        self.library: dict[str, FunctionType] = {}

    def name_of(self, function: llvm.Func) -> str:
        return self._functions[function.sym_name][0]

    def secured(self, function: llvm.Func) -> llvm.Func:
        body = function.body.take_blocks()
        ops, code = body.walk(), _Before(function, body)
        mark = None
        if any(isinstance(op, llvm.Alloca) for op in ops):
            code.source = ops[0]
            mark = self._checks.call(code, "mark", result=POINTER)
        for op in ops:
            code.source = op
            if mark and isinstance(op, llvm.Return):
                self._checks.call(code, "release", mark)
            if op not in self._checks.calls:
                with blaming(op):
                    self._secure(code, op)
        self.library |= code.builtins
        name, linkage = self.name_of(function), llvm.LINKAGE("internal")
        new = llvm.Func.build(
            sym_name=name, signature=function.signature, body=body, linkage=linkage
        )
        new.set_attr("no_inline", function.attrs.get("no_inline"))
        return new.copy_location(function)

    def _secure(self, code: CpuCode, op: Operation) -> None:
        if op.regions:
            raise Refused("native code cannot check it")
        if isinstance(op, llvm.SDiv | llvm.UDiv | llvm.SRem | llvm.URem):
            self._check_division(code, op)
        elif isinstance(op, llvm.Unreachable):
            self._checks.require(code, code.number(0, I1), "was reached")
            return
        may_give_poison = isinstance(op, _MAY_GIVE_POISON) and isinstance(op, NoEffect)
        if may_give_poison or isinstance(op, _TOTAL):
            op.attrs = self._plain_attributes(op)
            if not may_give_poison:
                return
            result: Value | None = code.make(llvm.Freeze, value=self._copy(code, op, op.operands))
        else:
            result = self._replacement(code, op)
        for old in op.results:
            assert result is not None
            old.replace_uses(result)
        op.erase()

    def _plain_attributes(self, op: Operation) -> dict[str, Any]:
        kept = _MEANING | {"ordering"} if isinstance(op, llvm.Atomic) else _MEANING
        own = {key: op.attrs[key] for key in kept if key in op.attrs}
        return {**op.definition.stored_defaults, **own}

    def _copy(self, code: CpuCode, op: Operation, operands: Sequence[Value]) -> Any:
        new = code.insert(type(op)(operands, op.result_types, self._plain_attributes(op)))
        return next(iter(new.results), None)

    def _replacement(self, code: CpuCode, op: Operation) -> Value | None:
        checks = self._checks
        match op:
            case llvm.Undef() | llvm.Poison():
                return code.constant(None, op.result.type)
            case llvm.Load():
                return self._load(code, op.address, op.result.type)
            case llvm.Store():
                address = self._address(code, op.address, op.value.type)
                code.insert(llvm.Store.build(value=op.value, address=address, alignment=1))
            case llvm.AtomicRMW() | llvm.CmpXchg() if _fills_its_bytes(op.value.type):
                address = self._address(code, op.address, op.value.type)
                return self._copy(code, op, [address, *op.operands[1:]])  # type: ignore[no-any-return]
            case llvm.MaskedRead() | llvm.MaskedWrite():
                return self._by_lane(code, op)
            case llvm.MemoryIntrinsic():
                target, source, length = op.operands
                length = code.resize(length, I64, signed=False)
                target = checks.access(code, target, length)
                if isinstance(op, llvm.MemSet):
                    self._copy(code, op, [target, source, length])
                else:
                    code.copy_bytes(target, checks.access(code, source, length), length)
            case llvm.Alloca() if op.result.type is POINTER:
                size = code.bytes_of(op.elem_type, code.resize(op.count, I64, signed=False))
                return checks.call(code, "alloca", size, checks.site(code, OUTSIDE), result=POINTER)
            case llvm.StackSave() if op.result.type is POINTER:
                return checks.call(code, "mark", result=POINTER)
            case llvm.StackRestore() if op.mark.type is POINTER:
                checks.call(code, "release", op.mark)
            case llvm.AddressOf() if op.symbol in self._variables:
                bits = code.number(self._variables[op.symbol] << OFFSET_BITS, I64)
                return code.cast(llvm.IntToPtr, bits, op.result.type)
            case llvm.Call():
                return self._call(code, op, op.callee)
            case _ if not isinstance(op, llvm.Assume):
                raise Refused("native code cannot check it")
        return None

    def _call(self, code: CpuCode, op: llvm.Call, callee: str) -> Value | None:
        if callee not in self._functions:
            return call_library(self._checks, code, op, callee)
        name, function = self._functions[callee]
        if FunctionType(op.operand_types, op.result_types) is not function.signature:
            raise Refused(f"@{callee} has another type")
        result = next(iter(op.result_types), None)
        call = code.insert(llvm.Call.build(callee=name, arguments=op.operands, result=result))
        return next(iter(call.results), None)

    def _address(self, code: CpuCode, pointer: Value, type: Type) -> Value:
        if pointer in self._checks.resolved:
            return pointer
        if scalars_in(type) > _MOST_SCALARS_AT_ONCE:
            raise Refused(f"it moves more than {_MOST_SCALARS_AT_ONCE} values at once")
        bits = _bits(type)
        size = code.bytes_of(type) if bits is None else code.number((bits + 7) // 8, I64)
        return self._checks.access(code, pointer, size)

    def _load(self, code: CpuCode, pointer: Value, type: Type) -> Value:
        address, bits = self._address(code, pointer, type), _bits(type)
        if _fills_its_bytes(type):
            return code.make(llvm.Load, address=address, result=type, alignment=1)
        # LLVM would take the spare bits of the last byte for zeros.
        if bits is None:
            raise Refused(f"it loads a {type}, whose members do not fill their bytes")
        whole = code.make(
            llvm.Load, address=address, result=IntegerType(bits + -bits % 8), alignment=1
        )
        return code.cast(llvm.Bitcast, code.cast(llvm.Trunc, whole, IntegerType(bits)), type)

    def _by_lane(self, code: CpuCode, op: llvm.MaskedRead | llvm.MaskedWrite) -> Value | None:
        """A lane that is switched off goes to a scrap of memory that nothing else uses."""
        data = op.value if isinstance(op, llvm.MaskedWrite) else op.result
        element, flags = element_of(data.type), code.lanes(op.mask)
        if element_of(op.address.type) is not POINTER or not _fills_its_bytes(element):
            raise Refused("native code cannot check it")
        is_packed = isinstance(op, llvm.ExpandLoad | llvm.CompressStore)
        pointers = code.scalars(op.address)
        for flag in flags[len(pointers) - 1 : -1]:
            step = code.cast(llvm.ZExt, flag, I64) if is_packed else 1
            pointers.append(code.moved(pointers[-1], step, element))
        size, site = code.bytes_of(element), self._checks.site(code, OUTSIDE)
        places = [
            self._checks.call(code, "lane", pointer, size, flag, site, result=POINTER)
            for pointer, flag in zip(pointers, flags, strict=True)
        ]
        if isinstance(op, llvm.MaskedWrite):
            for place, value in zip(places, code.lanes(data), strict=True):
                code.insert(llvm.Store.build(value=value, address=place, alignment=1))
            return None
        others = code.lanes(op.pass_thru or code.constant(None, data.type))
        lanes = (
            code.select(flag, code.make(llvm.Load, address=at, result=element, alignment=1), other)
            for flag, at, other in zip(flags, places, others, strict=True)
        )
        vector = code.assembled(data.type, lambda _: next(lanes))
        return code.make(llvm.Freeze, value=vector)

    def _check_division(self, code: CpuCode, op: llvm.IntBinary) -> None:
        is_vector = isinstance(op.lhs.type, VectorType)
        lanes = (code.lanes(value) if is_vector else [value] for value in op.operands)
        for x, y in zip(*lanes, strict=True):
            self._checks.require(code, code.compare("ne", y, 0), "divides by zero")
            if isinstance(op, llvm.SDiv | llvm.SRem):
                is_greater = code.compare("ne", x, 1 << bit_width(x.type) - 1)
                fits = code.binary(llvm.Or, is_greater, code.compare("ne", y, -1))
                self._checks.require(code, fits, "divides the least integer by -1")
