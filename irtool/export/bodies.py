"""The blocks and instructions of one function."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import count

from irtool.dialects import llvm
from irtool.export.attributes import (
    function_attributes,
    require_translatable,
    spell_alignment,
    spell_convention,
)
from irtool.export.constants import fold
from irtool.export.spelling import (
    Known,
    Untranslatable,
    blaming,
    is_aggregate,
    spell_constant,
    spell_symbol,
    spell_type,
)
from irtool.ir.attributes import IntegerAttr
from irtool.ir.core import Block, Operation, Value
from irtool.ir.dominance import reverse_postorder
from irtool.ir.symbols import Symbols
from irtool.ir.types import I8, I32, FloatType, IntegerType, Type, VectorType, element_of
from irtool.syntax.strings import quote

_MARKS = {
    "weak": "weak",
    "isExact": "exact",
    "isDisjoint": "disjoint",
    "nonNeg": "nneg",
    "volatile_": "volatile",
}


class Body:
    def __init__(self, function: llvm.Func, symbols: Symbols) -> None:
        self._region = function.body
        self._symbols = symbols
        self.declarations: list[str] = []
        """Of the intrinsics that the lines so far call."""
        self._known: dict[Value, Known] = {}
        self._aliases: dict[Value, Value] = {}
        self._names: dict[Value | Block, str] = {}
        self._incoming: dict[Block, list[tuple[Block, Sequence[Value]]]] = {}
        self._targets: dict[Block, list[Block]] = {}
        self._reachable = dict.fromkeys(reverse_postorder(self._region))
        for block in self._reachable | dict.fromkeys(self._region.blocks):
            for op in block:
                require_translatable(op)
                with blaming(op):
                    self._check_and_fold(op)
        self._number()

    def _check_and_fold(self, op: Operation) -> None:
        for type in (*op.operand_types, *op.result_types):
            spell_type(type)
        if isinstance(op, llvm.InsertValue | llvm.ExtractValue) and not (
            op.position and llvm.types.member_type(op.container.type, op.position)
        ):
            raise Untranslatable("needs the position of a member")
        takes_aggregates = not isinstance(
            op, llvm.IntBinary | llvm.FloatBinary | llvm.FNeg | llvm.Comparison | llvm.Cast
        )
        if not takes_aggregates and any(map(is_aggregate, (*op.operand_types, *op.result_types))):
            raise Untranslatable("cannot work on a struct or an array")
        # In a block that never runs, a use may come before its definition.
        is_in_order = op.parent in self._reachable
        if isinstance(op, llvm.Bitcast) and is_in_order and _keeps_type(op):
            self._aliases[op.result] = self._aliases.get(op.source, op.source)
        if op.results and all(operand in self._known for operand in op.operands):
            result = fold(op, [self._known[operand] for operand in op.operands], self._symbols)
            if result is not None:
                self._known[op.results[0]] = result

    def _number(self) -> None:
        numbers = (f"%{number}" for number in count())
        for block, edges in self._layout():
            is_entry = block is self._region.entry
            heads: list[Value | Block] = [*block.args, block] if is_entry else [block, *block.args]
            results = [value for op in block for value in op.results if self._is_computed(value)]
            self._names.update(zip([*heads, *results], numbers, strict=False))
            self._targets[block] = [target for target, _ in edges]
            for target, values in edges:
                self._incoming.setdefault(target, []).append((block, values))

    def _layout(self) -> Iterator[tuple[Block, list[tuple[Block, Sequence[Value]]]]]:
        """Each block to write, with where it leads and what it passes."""
        for block in self._region.blocks:
            end = block.terminator
            passed = end.passed if isinstance(end, llvm.Jump) else ()
            edges = list(zip(end.successors, passed, strict=True))
            seen = set()
            detours: list[tuple[Block, list[tuple[Block, Sequence[Value]]]]] = []
            for number, (target, values) in enumerate(edges):
                if target in seen and values:
                    # A phi cannot tell two edges from one block apart, so this one takes a detour.
                    detour = Block(target.arg_types)
                    edges[number] = detour, values
                    detours.append((detour, [(target, detour.args)]))
                seen.add(target)
            yield block, edges
            yield from detours

    def _is_computed(self, value: Value) -> bool:
        return value not in self._known and value not in self._aliases

    def value(self, value: Value) -> str:
        value = self._aliases.get(value, value)
        known = self._known.get(value)
        return self._names[value] if known is None else spell_constant(known, value.type)

    def _typed(self, *values: Value) -> str:
        return ", ".join(f"{spell_type(value.type)} {self.value(value)}" for value in values)

    def lines(self) -> Iterator[str]:
        for block, targets in self._targets.items():
            if block is not self._region.entry:
                yield f"\n{self._names[block][1:]}:"
                yield from (self._phi(block, arg) for arg in block.args)
            if block.first is None:
                yield f"  br label {self._names[targets[0]]}"
            for op in block:
                if all(map(self._is_computed, op.results)):
                    result = f"{self._names[op.results[0]]} = " if op.results else ""
                    with blaming(op):
                        yield f"  {result}{self._instruction(op, targets)}"

    def _phi(self, block: Block, arg: Value) -> str:
        choices = ", ".join(
            f"[ {self.value(values[arg.index])}, {self._names[source]} ]"
            for source, values in reversed(self._incoming.get(block, []))
        )
        return f"  {self._names[arg]} = phi {spell_type(arg.type)} {choices}"

    def _instruction(self, op: Operation, targets: Sequence[Block]) -> str:
        head, operands = " ".join([op.name.removeprefix("llvm."), *_flags(op)]), op.operands
        match op:
            case llvm.IntBinary() | llvm.FloatBinary() | llvm.Comparison():
                return f"{head} {self._typed(op.lhs)}, {self.value(op.rhs)}"
            case llvm.Intrinsic():
                return self._intrinsic(op)
            case (
                llvm.FNeg()
                | llvm.Select()
                | llvm.Freeze()
                | llvm.ExtractElement()
                | llvm.InsertElement()
            ):
                return f"{head} {self._typed(*operands)}"
            case llvm.Cast():
                if isinstance(op, llvm.AddrSpaceCast) and _keeps_type(op):
                    raise Untranslatable("must change the address space")
                return f"{head} {self._typed(op.source)} to {spell_type(op.result.type)}"
            case llvm.InsertValue() | llvm.ExtractValue():
                return f"{head} {self._typed(*operands)}, {', '.join(map(str, op.position))}"
            case llvm.GetElementPtr():
                return f"{head} {spell_type(op.elem_type)}, {self._address(op)}"
            case llvm.Load() | llvm.Store():
                _require_pointer(op.address)
                loaded = f"{spell_type(op.result.type)}, " if isinstance(op, llvm.Load) else ""
                return f"{head} {loaded}{self._typed(*operands)}{_alignment(op)}"
            case llvm.AtomicRMW() | llvm.CmpXchg():
                return f"{head} {self._typed(*operands)}{_ordering(op)}{_alignment(op)}"
            case llvm.Alloca():
                space = llvm.types.address_space(op.result.type)
                if space is None or not isinstance(op.count.type, IntegerType):
                    raise Untranslatable("must take an integer and give a pointer")
                tail = _alignment(op) + (f", addrspace({space})" if space else "")
                return f"{head} {spell_type(op.elem_type)}, {self._typed(op.count)}{tail}"
            case llvm.Call():
                return f"{head} {self._call(op)}"
            case llvm.Return():
                return f"ret {self._typed(*operands) or 'void'}"
            case llvm.Br():
                return f"br label {self._names[op.dest]}"
            case llvm.CondBr():
                yes, no = (self._names[block] for block in targets)
                return f"br {self._typed(op.condition)}, label {yes}, label {no}"
            case llvm.Switch():
                otherwise, *others = (f"label {self._names[block]}" for block in targets)
                type = op.operands[0].type
                cases = " ".join(
                    f"{spell_type(type)} {spell_constant(case, type)}, {label}"
                    for case, label in zip(op.cases, others, strict=True)
                )
                return f"switch {self._typed(op.operands[0])}, {otherwise} [ {cases} ]"
            case llvm.ShuffleVector():
                mask = ", ".join(f"i32 {'poison' if n < 0 else n}" for n in op.mask)
                return f"{head} {self._typed(*operands)}, <{len(op.mask)} x i32> <{mask}>"
            case llvm.Unreachable():
                return head
        raise Untranslatable("cannot stand inside a function")

    def _address(self, op: llvm.GetElementPtr) -> str:
        _require_pointer(op.base)
        if op.base.type is not op.result.type:
            raise Untranslatable("must keep the type of its pointer")
        parts, inner = [self._typed(op.base)], op.elem_type
        for depth, index in enumerate(op.indices):
            if not isinstance(index, int) and not isinstance(index.type, IntegerType):
                raise Untranslatable("needs integers as indices")
            if depth:
                inner = self._indexed(inner, index)
            parts.append(f"i32 {index}" if isinstance(index, int) else self._typed(index))
        return ", ".join(parts)

    def _indexed(self, type: Type, index: int | Value) -> Type:
        if isinstance(type, llvm.types.Array):
            return type.element
        known = IntegerAttr(index, I32) if isinstance(index, int) else self._known.get(index)
        is_constant = isinstance(known, IntegerAttr) and known.type is I32
        position = [known.value] if is_constant and isinstance(known, IntegerAttr) else [-1]
        if (member := llvm.types.member_type(type, position)) is None:
            raise Untranslatable(f"has an index that names no member of {type}")
        return member

    def _intrinsic(self, op: llvm.Intrinsic) -> str:
        if isinstance(op, llvm.MaskedRead) and op.pass_thru is None:
            raise Untranslatable("needs a value for the lanes that its mask leaves out")
        types = [*op.result_types, *op.operand_types]
        is_memory = isinstance(op, llvm.MemoryIntrinsic)
        named = [type for type in types if type is not I8] if is_memory else dict.fromkeys(types)
        name = "@" + ".".join([op.name.replace(".intr.", "."), *map(_suffix, named)])
        result = spell_type(op.results[0].type) if op.results else "void"
        given = op.call_arguments
        inputs = [spell_type(each.type) for each in given]
        self.declarations.append(f"declare {result} {name}({', '.join(inputs)})")
        arguments = ", ".join(
            self._typed(each)
            if isinstance(each, Value)
            else f"{type} {spell_constant(each, each.type)}"
            for type, each in zip(inputs, given, strict=True)
        )
        return " ".join(["call", *_flags(op), result, f"{name}({arguments})"])

    def _call(self, op: llvm.Call) -> str:
        callee = self._symbols.lookup(op, op.callee)
        if not isinstance(callee, llvm.Func):
            raise Untranslatable(f"refers to @{op.callee}, but there is no such function")
        if callee.convention.case == "spir_kernelcc":
            raise Untranslatable(f"calls @{op.callee}, but only the host can start a kernel")
        if callee.convention is not op.convention:
            raise Untranslatable(f"needs the convention of its callee, {callee.convention.case}")
        result = spell_type(op.result.type) if op.result else "void"
        target = f"{spell_symbol(op.callee)}({self._typed(*op.arguments)})"
        return f"{spell_convention(op)}{result} {target}{function_attributes(op)}"


def _suffix(type: Type) -> str:
    """How the name of an intrinsic says a type."""
    if isinstance(type, VectorType):
        return f"v{type.size}{_suffix(type.element)}"
    if isinstance(type, llvm.types.Pointer):
        return f"p{type.space}"
    return str(type) if isinstance(type, IntegerType | FloatType) else "s"


def _keeps_type(op: llvm.Cast) -> bool:
    return op.source.type is op.result.type


def _alignment(op: llvm.Access | llvm.Alloca | llvm.Atomic) -> str:
    return "" if op.alignment is None else f", {spell_alignment(op.alignment)}"


def _ordering(op: llvm.AtomicRMW | llvm.CmpXchg) -> str:
    _require_pointer(op.address)
    failure = f" {op.failure_ordering}" if isinstance(op, llvm.CmpXchg) else ""
    if failure in (" release", " acq_rel"):
        raise Untranslatable("cannot have a failure ordering of release or acq_rel")
    scope = f" syncscope({quote(op.scope)})" if op.scope else ""
    return f"{scope} {op.ordering}{failure}"


def _require_pointer(address: Value) -> None:
    if llvm.types.address_space(address.type) is None:
        raise Untranslatable("needs a pointer as its address")


def _flags(op: Operation) -> list[str]:
    keys = op.definition.property_keys
    flags = [word for key, word in _MARKS.items() if key in keys and key in op.attrs]
    if isinstance(op, llvm.HasOverflow):
        flags += sorted(op.overflow_flags, reverse=True)
    if isinstance(op, llvm.GetElementPtr):
        flags += op.no_wrap
    has_floats = any(isinstance(element_of(type), FloatType) for type in op.result_types)
    if isinstance(op, llvm.HasFastMath) and (has_floats or isinstance(op, llvm.FCmp)):
        flags += sorted(op.fastmath.cases)
    if isinstance(op, llvm.Comparison):
        flags.append(op.predicate.removeprefix("_"))
    if isinstance(op, llvm.AtomicRMW):
        flags.append(op.kind.removeprefix("_"))
    return flags
