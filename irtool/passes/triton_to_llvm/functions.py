"""Kernels, the functions that they call, and the calls."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial

from irtool.dialects import llvm, triton_gen, tt
from irtool.ir.attributes import UNIT, ArrayAttr, Attribute, DictAttr, StringAttr, TypeAttr
from irtool.ir.core import Operation, Region, Value
from irtool.ir.types import I1, I8, FunctionType, Type
from irtool.passes.to_llvm.code import Refused
from irtool.passes.to_llvm.control import lower_blocks
from irtool.passes.to_llvm.lowering import Tile
from irtool.passes.triton_to_llvm.code import BARRIER, SPIR_FUNC, Code
from irtool.passes.triton_to_llvm.layout import LOCAL_POINTER, WorkGroup, struct_of
from irtool.passes.triton_to_llvm.lowering import ANY_ACCESS, Callee, Lowering, lowers

_KERNEL_SPACES = (None, 1, 2, 3)


def _unpacked(lo: Lowering, packed: Value, models: Sequence[Value]) -> list[Tile]:
    held = lo.group.slot_types([model.type for model in models])
    return lo.grouped(models, map(lo.code.restored, lo.code.unpack(packed), held))


@lowers(tt.Call)
def _call(lo: Lowering, op: tt.Call) -> Sequence[Tile]:
    callee = lo.callees.get(op.callee)
    if callee is None:
        raise Refused(f"there is no 'tt.func' named @{op.callee}")
    if callee.is_kernel:
        raise Refused(f"@{op.callee} is public, and only the host can start a kernel")
    packed = map(lo.code.pack, callee.signature.inputs, [lo[each] for each in op.arguments])
    call = llvm.Call.build(
        callee=op.callee,
        arguments=[*packed, lo.local_memory],
        result=next(iter(callee.signature.results), None),
        convention=SPIR_FUNC,
        convergent=bool(callee.accesses),
    )
    lo.begin(*callee.accesses)
    lo.code.insert(call)
    lo.local_bytes = max(lo.local_bytes, callee.local_bytes)
    return _unpacked(lo, call.result, op.results) if call.result else []


def _return(lo: Lowering, op: Operation, results: Sequence[Type]) -> None:
    value = lo.code.pack(results[0], lo.flat(op.operands)) if results else None
    lo.code.insert(llvm.Return.build(value=value))


def _signature(function: tt.Func, group: WorkGroup) -> FunctionType:
    old = function.signature
    inputs, results = ([*map(group.packed_type, types)] for types in (old.inputs, old.results))
    if function.is_public:
        if results:
            raise function.error("is a kernel, so it cannot return a value")
        for type, held in zip(old.inputs, inputs, strict=True):
            if _has_struct([held]) or llvm.types.address_space(held) not in _KERNEL_SPACES:
                raise Refused(f"the host cannot pass a {type} to a kernel")
        inputs = [I8 if type is I1 else type for type in inputs]
    packed_results = [struct_of(results)] if len(results) > 1 else results
    return FunctionType([*inputs, LOCAL_POINTER], packed_results)


def convert_function(
    function: tt.Func,
    group: WorkGroup,
    callees: Mapping[str, Callee],
    builtins: dict[str, FunctionType],
) -> tuple[llvm.Func, Callee]:
    """The new function, not yet in a module. What it calls of OpenCL is added to `builtins`."""
    is_kernel, signature = function.is_public, _signature(function, group)
    code = Code(function, signature.inputs)
    lo = Lowering(code, group, callees, is_straight=is_kernel and _is_straight(function))
    body, accesses = Region(), ANY_ACCESS
    if function.body.blocks:
        body, accesses = code.region, lo.accesses_in(function)
        pairs = zip(body.entry.args[:-1], function.body.entry.args, strict=True)
        arguments = [tile for given, model in pairs for tile in _unpacked(lo, given, [model])]
        leave = partial(_return, lo, results=signature.results)
        lower_blocks(lo, function, arguments, tt.Return, leave)
        builtins.update(code.builtins)
    if is_kernel and not lo.local_bytes:
        if lo.local_memory.users:
            lo.local_memory.replace_uses(code.in_prologue(llvm.Poison.build(result=LOCAL_POINTER)))
        body.entry.erase_args([len(signature.inputs) - 1])
        signature = FunctionType(signature.inputs[:-1], ())
    is_helper = bool(body.blocks) and not is_kernel
    # Intel's CPU runtime crashes on a noinline function with a barrier that returns a struct.
    is_noinline = is_helper and not (BARRIER in code.builtins and _has_struct(signature.results))
    converted = llvm.Func.build(
        sym_name=function.sym_name,
        signature=signature,
        body=body,
        arg_attrs=_argument_attributes(function, len(signature.inputs)),
        linkage=llvm.LINKAGE("internal" if is_helper else "external"),
        convention=llvm.CONVENTION("spir_kernelcc") if is_kernel else SPIR_FUNC,
        convergent=bool(accesses) and not is_kernel,
        passthrough=ArrayAttr([StringAttr("noinline")]) if is_noinline else None,
        reqd_work_group_size=[group.size, 1, 1] if body.blocks else None,
        intel_reqd_sub_group_size=group.threads_per_warp if body.blocks else None,
    )
    for key, attr in function.attrs.items():
        if "." in key or key == "noinline":
            converted.set_attr(key, attr)
    converted.set_attr(triton_gen.OPENCL_KERNELS, UNIT if is_kernel else None)
    callee = Callee(signature, accesses, lo.local_bytes, is_kernel, frozenset(lo.added))
    return converted.copy_location(function), callee


def _is_straight(function: tt.Func) -> bool:
    return len(function.body.blocks) == 1 and not any(
        isinstance(op, tt.Call | tt.Dot | tt.DotScaled | tt.Histogram)
        or (op.regions and not isinstance(op, tt.Combining))
        for op in function.body.entry
    )


def _has_struct(types: Sequence[Type]) -> bool:
    return any(llvm.types.struct_members(type) for type in types)


def _argument_attributes(function: tt.Func, count: int) -> list[DictAttr] | None:
    dicts: list[dict[str, Attribute]] = [{} for _ in range(count)]
    for index, type in enumerate(function.signature.inputs):
        if function.arg_attrs:
            dicts[index] |= function.arg_attrs[index].entries
        if tt.is_pointer(type) and (pointee := tt.pointee_of(type)):
            dicts[index]["tt.pointee_type"] = TypeAttr(pointee)
    return [DictAttr(each) for each in dicts] if any(dicts) else None


def declare_builtin(name: str, signature: FunctionType) -> llvm.Func:
    return llvm.Func.build(
        sym_name=name,
        signature=signature,
        body=Region(),
        convention=SPIR_FUNC,
        convergent=name == BARRIER,
        no_unwind=True,
        will_return=True,
    )
