"""The list of OpenCL kernels, and a kernel's largest work-group."""

from __future__ import annotations

from collections.abc import Mapping

from irtool.dialects import llvm, triton_gen
from irtool.export.hooks import Additions, translates
from irtool.export.spelling import spell_symbol, spell_type
from irtool.ir.attributes import Attribute, TypeAttr
from irtool.ir.core import Operation
from irtool.ir.kinds import I32_ARRAY
from irtool.ir.types import F16, F32, F64, I1, I8, I16, I32, I64, Type
from irtool.syntax.strings import quote

_C_NAMES: dict[Type, str] = {
    I1: "bool",
    I8: "char",
    I16: "short",
    I32: "int",
    I64: "long",
    F16: "half",
    F32: "float",
    F64: "double",
}


@translates(triton_gen.OPENCL_KERNELS)
def _list_kernel(op: Operation, value: Attribute, additions: Additions) -> None:
    op = triton_gen.marked_kernel(op)
    items = [f"ptr {spell_symbol(op.sym_name)}"]
    if additions.options.get("opencl_metadata") == "spir":
        for key, row in _argument_table(op).items():
            items.append(additions.node([f'!"kernel_arg_{key}"', *row]))
    additions.append("opencl.kernels", items)


def _argument_table(kernel: llvm.Func) -> dict[str, list[str]]:
    """What SPIR 1.2 says of each argument."""
    types = kernel.signature.inputs
    attrs = [each.entries for each in kernel.arg_attrs or ()] or [{}] * len(types)
    names = [f"!{quote(name)}" for name in map(_c_name, types, attrs)]
    return {
        "addr_space": [f"i32 {llvm.types.address_space(type) or 0}" for type in types],
        "access_qual": ['!"none"'] * len(types),
        "type": names,
        "base_type": names,
        "type_qual": ['!""'] * len(types),
    }


def _c_name(type: Type, attrs: Mapping[str, Attribute]) -> str:
    if llvm.types.address_space(type) is None:
        return _C_NAMES.get(type) or spell_type(type)
    pointee = attrs.get("tt.pointee_type")
    return (_C_NAMES.get(pointee.value, "void") if isinstance(pointee, TypeAttr) else "void") + "*"


@translates(triton_gen.MAX_WORK_GROUP_SIZE)
def _limit_work_group(op: Operation, value: Attribute, additions: Additions) -> None:
    sizes = I32_ARRAY.decode(value) if I32_ARRAY.accepts(value) else ()
    if not isinstance(op, llvm.Func) or len(sizes) != 3:
        key = triton_gen.MAX_WORK_GROUP_SIZE
        raise op.error(f"has '{key}', which must be three i32 sizes on an 'llvm.func'")
    if op.convention.case == "spir_kernelcc":
        additions.attach(op, "max_work_group_size", [f"i64 {size}" for size in sizes])
