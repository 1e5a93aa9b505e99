"""Functions, calls and the wrappers for C, with MLIR's calling convention."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.dialects import func, llvm
from irtool.ir.attributes import DictAttr
from irtool.ir.core import Operation, Region, Value
from irtool.ir.traits import NoEffect
from irtool.ir.types import I8, AnyMemRef, FunctionType, Type, UnrankedMemRefType
from irtool.passes.to_llvm.control import lower_blocks
from irtool.passes.to_llvm.cpu.code import CpuCode
from irtool.passes.to_llvm.cpu.lowering import CpuLowering, lowers
from irtool.passes.to_llvm.cpu.types import (
    POINTER,
    argument_types,
    converted,
    converted_signature,
    packed_results,
)
from irtool.passes.to_llvm.lowering import Tile

C_INTERFACE = "llvm.emit_c_interface"


def _descriptor_bytes(code: CpuCode, rank: Value) -> Value:
    count = code.binary(llvm.Add, code.binary(llvm.Add, rank, rank), 1)
    return code.binary(llvm.Add, code.bytes_of(POINTER, 2), code.bytes_of(rank.type, count))


def _members(code: CpuCode, packed: Sequence[Value], count: int) -> Sequence[Value]:
    return [code.member(packed[0], n) for n in range(count)] if count > 1 else packed


@lowers(func.Call)
def _call(lo: CpuLowering, op: func.Call) -> Sequence[Tile]:
    code, arguments = lo.code, list[Value]()
    for value in op.arguments:
        arguments += lo[value] if isinstance(value.type, AnyMemRef) else [lo.packed(value)]
    returned = code.call_defined(op.callee, arguments, packed_results(op.result_types))
    tiles = list(map(lo.unpacked, op.result_types, _members(code, returned, len(op.results))))
    for number, type in enumerate(op.result_types):
        if isinstance(type, UnrankedMemRefType):
            # The callee has put the descriptor on the heap.
            rank, on_heap = tiles[number]
            size = _descriptor_bytes(code, rank)
            tiles[number] = rank, code.on_stack(I8, size, alignment=8)
            code.copy_bytes(tiles[number][1], on_heap, size)
            code.call_for_effect("free", on_heap)
    return tiles


def _return(lo: CpuLowering, op: Operation) -> None:
    code, values = lo.code, []
    for value in op.operands:
        if isinstance(value.type, UnrankedMemRefType):
            rank, on_stack = lo[value]
            size = _descriptor_bytes(code, rank)
            on_heap, _ = lo.allocate(size, None)
            code.copy_bytes(on_heap, on_stack, size)
            values.append(code.pack(value.type, [rank, on_heap]))
        else:
            values.append(lo.packed(value))
    if len(values) > 1:
        packed = code.make(llvm.Poison, result=packed_results(op.operand_types)[0])
        for number, member in enumerate(values):
            packed = code.with_member(packed, member, number)
        values = [packed]
    code.insert(llvm.Return(values))


def _arguments(lo: CpuLowering, types: Sequence[Type]) -> list[Tile]:
    rest, tiles = iter(lo.code.region.entry.args), list[Tile]()
    for type in types:
        given = [next(rest) for _ in argument_types(type)]
        tiles.append(given if isinstance(type, AnyMemRef) else lo.unpacked(type, given[0]))
    return tiles


def lower_body(lo: CpuLowering, function: func.Func | llvm.Func) -> Region:
    arguments = _arguments(lo, function.signature.inputs)
    lower_blocks(lo, function, arguments, func.Return, lambda end: _return(lo, end))
    # Erase the code that unpacked slots which nothing reads.
    for op in reversed(lo.code.region.walk()):
        if isinstance(op, NoEffect) and op.results and not op.is_used:
            op.erase()
    return lo.code.region


def converted_function(function: func.Func, body: Region) -> llvm.Func:
    dicts = []
    for number, type in enumerate(function.signature.inputs):
        attrs = function.arg_attrs[number] if function.arg_attrs else DictAttr({})
        # What is said of a memref need not hold for each member of its descriptor.
        dicts += [DictAttr({}) if isinstance(type, AnyMemRef) else attrs] * len(
            argument_types(type)
        )
    new = llvm.Func.build(
        sym_name=function.sym_name,
        sym_visibility=function.sym_visibility,
        signature=converted_signature(function.signature),
        body=body,
        arg_attrs=dicts if any(each.entries for each in dicts) else None,
        res_attrs=function.res_attrs if len(function.signature.results) == 1 else None,
        no_inline=function.no_inline,
    )
    for key, attr in function.attrs.items():
        if "." in key:
            new.set_attr("linkage" if key == "llvm.linkage" else key, attr)
    return new.copy_location(function)


def c_interface(function: func.Func, new: llvm.Func) -> llvm.Func:
    """The function that C sees, which takes memrefs, and gives structs, through pointers.

    It calls `new` if that has a body. Otherwise `new` gets a body that calls it.
    """
    inputs, results = function.signature.inputs, new.signature.results
    in_place = [POINTER] * any(isinstance(type, llvm.types.Struct) for type in results)
    by_pointer = [POINTER if isinstance(type, AnyMemRef) else converted(type) for type in inputs]
    signature = FunctionType([*in_place, *by_pointer], () if in_place else results)
    name, body = f"_mlir_ciface_{new.sym_name}", Region()
    if function.body.blocks:
        code = CpuCode(function, signature.inputs)
        given, arguments = code.block.args, list[Value]()
        for type, value in zip(inputs, given[len(in_place) :], strict=True):
            is_memref = isinstance(type, AnyMemRef)
            arguments += (
                code.unpack(type, code.load(value, converted(type))) if is_memref else [value]
            )
        returned = code.call_defined(new.sym_name, arguments, results)
        if in_place:
            code.store(given[0], returned.pop())
        body = code.region
    else:
        code = CpuCode(function, new.signature.inputs)
        rest, arguments = iter(code.block.args), [code.on_stack(results[0]) for _ in in_place]
        for type in inputs:
            slots = [next(rest) for _ in argument_types(type)]
            arguments.append(code.on_stack(converted(type)) if slots[1:] else slots[0])
            if slots[1:]:
                code.store(arguments[-1], code.pack(type, slots))
        returned = code.call_defined(name, arguments, signature.results)
        returned += [code.load(arguments[0], results[0]) for _ in in_place]
        new.body.append(code.region.take_blocks().entry)
        new.set_attr("linkage", llvm.LINKAGE("private"))
    code.insert(llvm.Return(returned))
    wrapper = llvm.Func.build(sym_name=name, signature=signature, body=body)
    wrapper.set_attr(C_INTERFACE, function.attrs[C_INTERFACE])
    return wrapper.copy_location(function)
