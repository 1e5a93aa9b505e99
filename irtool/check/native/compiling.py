"""Turns a function, and all that it uses, into the text of checked LLVM IR."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

from irtool.check.functions import Lookup, reachable
from irtool.check.native.checks import Checks, Site
from irtool.check.native.lowering import lower
from irtool.check.native.sandbox import Sandbox, scalars_in
from irtool.dialects import llvm
from irtool.dialects.builtin import Module
from irtool.export.llvm_ir import emit
from irtool.interp.faults import Unsupported
from irtool.interp.options import Limits
from irtool.ir.cloning import clone
from irtool.ir.core import Block, Operation, Region, Value
from irtool.ir.diagnostics import IRError
from irtool.ir.symbols import FunctionLike, symbol_name
from irtool.ir.types import I64, FunctionType, Type
from irtool.passes.to_llvm.cpu.code import CpuCode
from irtool.passes.to_llvm.cpu.functions import C_INTERFACE
from irtool.passes.to_llvm.cpu.types import POINTER
from irtool.syntax import PrintOptions
from irtool.syntax.data_layout import index_width

SLOT_BYTES = 8
"""The room for each scalar of the arguments, and of the results."""


class Compiled(NamedTuple):
    text: str
    sites: Sequence[Site]
    variables: dict[str, int]
    """The number of each global's allocation. They count from 1."""
    signature: FunctionType
    """That of the function in the llvm dialect."""


class NotCompiled(Unsupported):
    """Its message names the op already."""


def compile_function(
    function: FunctionLike, lookup: Lookup, limits: Limits, keeps_unset: bool
) -> Compiled:
    if index_width(function) != 64:
        raise Unsupported("needs an index of 64 bits to run natively")
    block = Block()
    module = Module.build(body=Region([block])).copy_location(function)
    for op in reachable(function, lookup):
        block.insert(clone(op)).set_attr(C_INTERFACE, None)
    try:
        checks = Checks(function)
        lower(module, checks, keeps_unset)
        return _secure(module, function.sym_name, checks, limits)
    except IRError as error:
        refusal = NotCompiled(error.diagnostic.message)
        refusal.diagnostic, refusal.op = error.diagnostic, function
        raise refusal from None


def _secure(module: Module, entry: str, checks: Checks, limits: Limits) -> Compiled:
    ops = list(module.body.entry)
    for op in ops:
        if not isinstance(op, llvm.Func | llvm.Global):
            raise op.error("cannot run natively")
        if op.sym_name.startswith("irtool."):
            raise op.error("has a name that native runs keep for themselves")
    variables = [op for op in ops if isinstance(op, llvm.Global)]
    numbers = {op.sym_name: number for number, op in enumerate(variables, 1)}
    functions = [op for op in ops if isinstance(op, llvm.Func) and op.body.blocks]
    [function] = [op for op in functions if symbol_name(op) == entry]
    starts = {op: _initializer(op, numbers) for op in variables if op.initializer.blocks}
    entries = {
        "irtool.initialize": _initialize_all(function, starts),
        "irtool.main": _caller(function),
    }
    functions += [*starts.values(), *entries.values()]
    sandbox = Sandbox(checks, functions, numbers)
    new: list[Operation] = [sandbox.secured(op) for op in functions]
    new += [_storage(op, numbers[op.sym_name], op in starts, limits) for op in variables]
    new += [_start(checks, function, variables)]
    new += [_entry(name, op, sandbox.name_of(op)) for name, op in entries.items()]
    prelude = Path(__file__).with_name("prelude.ll").read_text("utf-8")
    declared = sandbox.library | {
        str(op.attrs["callee"])[1:]: FunctionType(op.operand_types, op.result_types)
        for op in checks.calls
    }
    new += [llvm.Func.build(sym_name=n, signature=s, body=Region()) for n, s in declared.items()]
    secured = Module.build(body=Region([Block()])).copy_location(function)
    for op in new:
        secured.body.entry.insert(op)
    text = emit(secured, PrintOptions())
    given = "|".join(map(re.escape, re.findall(r"^(?:declare|define) .*?(@\S+\()", prelude, re.M)))
    text = re.sub(rf"^declare .*({given}).*", "", text, flags=re.M)
    # A large frame must not step over the page that guards the end of the stack.
    text = re.sub(r"^(define .*) \{$", r'\1 "probe-stack"="inline-asm" {', text, flags=re.M)
    return Compiled(text + prelude, checks.sites, numbers, function.signature)


def _function(name: str, code: CpuCode) -> llvm.Func:
    code.insert(llvm.Return([]))
    signature = FunctionType(code.region.entry.arg_types, ())
    function = llvm.Func.build(sym_name=name, signature=signature, body=code.region)
    return function.copy_location(code.source)


def _initializer(op: llvm.Global, numbers: dict[str, int]) -> llvm.Func:
    name, body = f"irtool.initial.{numbers[op.sym_name]}", op.initializer.take_blocks()
    function = llvm.Func.build(sym_name=name, signature=FunctionType((), [op.type]), body=body)
    return function.copy_location(op)


def _storage(op: llvm.Global, number: int, has_initializer: bool, limits: Limits) -> llvm.Global:
    if op.value is None and not has_initializer and op.linkage.case == "external":
        raise op.error("has no value, so it cannot run natively")
    if scalars_in(op.type) > limits.memory:
        raise op.error(f"goes past the limit of {limits.memory_text} (--max-memory)")
    return llvm.Global.build(
        sym_name=f"variable.{number}",
        type=op.type,
        value=op.value,
        linkage=llvm.LINKAGE("internal"),
        addr_space=0,
        initializer=Region(),
    ).copy_location(op)


def _start(checks: Checks, source: Operation, variables: Sequence[llvm.Global]) -> llvm.Func:
    code = CpuCode(source, ())
    for number, op in enumerate(variables, 1):
        address = code.make(llvm.AddressOf, symbol=f"variable.{number}", result=POINTER)
        checks.call(code, "adopt", address, code.bytes_of(op.type))
    return _function("irtool.start", code)


def _entry(name: str, function: llvm.Func, secured_name: str) -> llvm.Func:
    """Lets the child process call `function`, which the sandbox has made internal."""
    code = CpuCode(function, function.signature.inputs)
    code.call_for_effect(secured_name, *code.block.args)
    return _function(name, code)


def _initialize_all(source: Operation, starts: dict[llvm.Global, llvm.Func]) -> llvm.Func:
    code = CpuCode(source, ())
    for op, start in starts.items():
        returned = start.body.entry.terminator.operands
        if not (returned and isinstance(returned[0].producer, llvm.Zero)):
            address = code.make(llvm.AddressOf, symbol=op.sym_name, result=POINTER)
            code.store(address, code.call(start.sym_name, (), op.type))
    return _function("irtool.initializers", code)


def _caller(function: llvm.Func) -> llvm.Func:
    """Takes the arguments from one row of slots, and puts the results into another."""
    code = CpuCode(function, [POINTER] * 2)
    inputs, outputs = (_slots(code, row) for row in code.block.args)
    arguments = [_read(code, type, inputs) for type in function.signature.inputs]
    result = next(iter(function.signature.results), None)
    call = llvm.Call.build(callee=function.sym_name, arguments=arguments, result=result)
    for value in code.insert(call).results:
        for scalar in code.scalars(value):
            code.store(next(outputs), scalar)
    return _function("irtool.caller", code)


def _read(code: CpuCode, type: Type, slots: Iterator[Value]) -> Value:
    return code.assembled(type, lambda scalar: code.load(next(slots), scalar))


def _slots(code: CpuCode, row: Value) -> Iterator[Value]:
    return (code.moved(row, number, I64) for number in count())
