"""`--convert-to-llvm`."""

from __future__ import annotations

from collections.abc import Callable

from irtool.dialects import func, llvm, memref
from irtool.dialects.builtin import Module
from irtool.dialects.llvm.globals import implied_type
from irtool.ir.attributes import StringAttr
from irtool.ir.core import Operation, Region
from irtool.ir.symbols import Symbols, symbol_name
from irtool.ir.types import FunctionType
from irtool.passes.to_llvm import floats  # noqa: F401
from irtool.passes.to_llvm.control import make_loops_sequential
from irtool.passes.to_llvm.cpu import memrefs, values  # noqa: F401
from irtool.passes.to_llvm.cpu.code import CpuCode
from irtool.passes.to_llvm.cpu.functions import (
    C_INTERFACE,
    c_interface,
    converted_function,
    lower_body,
)
from irtool.passes.to_llvm.cpu.lowering import CpuLowering, Strings
from irtool.passes.to_llvm.cpu.types import converted, converted_signature
from irtool.passes.to_llvm.lowering import blaming, declare_builtins
from irtool.rewrite import Pass, Remarks


class ConvertToLLVM(Pass, name="convert-to-llvm"):
    """Turn functions on memrefs, vectors and scalars into the llvm dialect, for a CPU.

    It takes func, cf, scf, arith, math, index, complex, memref, ub and vector. It also takes any op
    that has a scalar body or a decomposition. Follow it with `--emit=llvm` to get LLVM IR.

    Functions get MLIR's calling convention, so a memref is passed as the fields of its descriptor.
    A function with the attribute `llvm.emit_c_interface` also gets a wrapper, `_mlir_ciface_NAME`,
    which takes pointers to descriptors.

    Unlike the pass of `mlir-opt`, it converts all of a function, and fails at an op that it cannot
    convert. It splits vectors into their elements, and drops fastmath and overflow flags. It
    refuses scalable vectors, indirect calls and copies of unranked memrefs.
    """

    def run(self, root: Operation, remarks: Remarks) -> None:
        if not isinstance(root, Module):
            raise root.error(f"is not a module, which '{self.name}' needs")
        for op in root.walk():
            if isinstance(op, Module):
                convert_module(op)


def convert_module(
    module: Module, lowering: Callable[[CpuCode, Strings], CpuLowering] = CpuLowering
) -> None:
    block, strings = module.body.entry, Strings(Symbols().table(module))
    called: dict[str, FunctionType] = {}
    new: dict[Operation, list[Operation]] = {}

    def body_of(function: func.Func | llvm.Func) -> Region:
        if not function.body.blocks:
            return Region()
        make_loops_sequential(function)
        code = CpuCode(function, converted_signature(function.signature).inputs)
        body = lower_body(lowering(code, strings), function)
        called.update(code.builtins)
        return body

    for op in block:
        with blaming(op):
            if isinstance(op, func.Func):
                new[op] = [function := converted_function(op, body_of(op))]
                new[op] += [c_interface(op, function)] if C_INTERFACE in op.attrs else []
            elif isinstance(op, memref.Global):
                new[op] = [_global(op)]
            elif isinstance(op, llvm.Func) and not all(map(_is_lowered, op.walk())):
                new[op] = [op.remake((), (), [body_of(op)])]
    for op, replacements in new.items():
        for each in replacements:
            block.insert(each, before=op)
        op.erase()
    _declare(module, called, strings)


def _is_lowered(op: Operation) -> bool:
    return op.name.startswith("llvm.")


def _global(op: memref.Global) -> llvm.Global:
    type = converted(op.type.element)
    for size in reversed(op.type.shape):
        type = llvm.types.Array(size or 0, type)
    initializer = Region()
    if op.initial_value is not None and op.elements is None:
        code = CpuCode(op, ())
        code.insert(llvm.Return([code.constant(None, type)]))
        initializer = code.region
    is_private = not op.is_public and op.initial_value is not None
    new = llvm.Global.build(
        sym_name=op.sym_name,
        type=type,
        value=op.elements,
        constant=op.constant,
        linkage=llvm.LINKAGE("private" if is_private else "external"),
        alignment=op.alignment,
        addr_space=0,
        initializer=initializer,
    )
    return new.copy_location(op)


def _declare(module: Module, called: dict[str, FunctionType], strings: Strings) -> None:
    block, taken = module.body.entry, dict[str | None, Operation]()
    for op in block:
        if (name := symbol_name(op)) and taken.setdefault(name, op) is not op:
            raise op.error(
                f"needs the name @{name}, which the wrapper for `llvm.emit_c_interface` needs too"
            )
    first = block.first
    declare_builtins(
        module,
        called,
        lambda name, type: llvm.Func.build(sym_name=name, signature=type, body=Region()),
    )
    for text, name in strings.names.items():
        value = StringAttr(text + "\0")
        string = llvm.Global.build(
            sym_name=name,
            type=implied_type(value),
            value=value,
            constant=True,
            linkage=llvm.LINKAGE("private"),
            addr_space=0,
            initializer=Region(),
        )
        block.insert(string.copy_location(module), before=first)
