"""Accesses that only some work-items make: a branch, in place or in a function of its own.

Where a barrier depends on a branch or a loop, PoCL 7 can make all work-items take a nearby branch
as the first one takes it. A branch in a `noinline` function is out of its reach.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from irtool.dialects import llvm
from irtool.ir.attributes import ArrayAttr, StringAttr
from irtool.ir.core import Block, Operation, Value
from irtool.ir.types import I1, FunctionType, Type
from irtool.passes.triton_to_llvm.code import SPIR_FUNC, Code


def access_in_place(
    code: Code, mask: Value, pointers: Sequence[Value], values: Sequence[Value], *, is_load: bool
) -> Sequence[Value]:
    """`values` are what a store writes, or what a load gives where `mask` is false."""
    others = values if is_load else ()
    active, after = Block(), Block([each.type for each in others])
    code.branch(mask, (active, ()), (after, others))
    code.enter(active)
    loaded = []
    for pointer, value in zip(pointers, values, strict=True):
        if is_load:
            loaded.append(code.load(pointer, value.type))
        else:
            code.store(pointer, value)
    code.jump(after, loaded)
    code.enter(after)
    return after.args


class MaskedAccess(NamedTuple):
    """The function that loads or stores one scalar, if its first argument is true."""

    is_load: bool
    pointer: Type
    held: Type

    @property
    def name(self) -> str:
        inner = llvm.types.address_space(self.held)
        held = self.held if inner is None else f"p{inner}"
        verb = "load" if self.is_load else "store"
        return f"__masked_{verb}_{held}_p{llvm.types.address_space(self.pointer)}"

    def define(self, source: Operation) -> llvm.Func:
        code = Code(source, [I1, self.pointer, self.held])
        mask, pointer, value = code.block.args
        loaded = access_in_place(code, mask, [pointer], [value], is_load=self.is_load)
        return define_added(code, self.name, loaded)


def define_added(code: Code, name: str, results: Sequence[Value]) -> llvm.Func:
    """End `code`, and make it a function that is never inlined."""
    code.insert(llvm.Return.build(value=results[0] if results else None))
    function = llvm.Func.build(
        sym_name=name,
        signature=FunctionType(code.region.entry.arg_types, [each.type for each in results]),
        body=code.region,
        linkage=llvm.LINKAGE("internal"),
        convention=SPIR_FUNC,
        passthrough=ArrayAttr([StringAttr("noinline")]),
    )
    return function.copy_location(code.source)
