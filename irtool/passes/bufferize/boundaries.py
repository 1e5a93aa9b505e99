"""A function's signature on buffers, and the summary that its callers rely on."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from itertools import product

from irtool.dialects import func
from irtool.dialects.function_syntax import DICT_ARRAY, attrs_of_each
from irtool.ir.attributes import (
    AffineMapAttr,
    Attribute,
    DictAttr,
    StridedLayoutAttr,
    StringAttr,
    TypeAttr,
)
from irtool.ir.core import Operation, Value
from irtool.ir.kinds import BOOL
from irtool.ir.types import AnyMemRef, AnyTensor, FunctionType, MemRefType, TensorType, Type
from irtool.passes.bufferize.analysis.groups import Group
from irtool.passes.bufferize.analysis.interface import ArgumentSummary, Definition, Summary
from irtool.passes.bufferize.analysis.plan import Plan
from irtool.passes.bufferize.buffer_types import (
    common_type,
    general_type,
    plain_type,
    require_space,
    type_of,
)
from irtool.passes.bufferize.calls import returns_of
from irtool.passes.bufferize.program import Program
from irtool.passes.bufferize.rewriter import Rewriter

_WRITABLE, _LAYOUT = "bufferization.writable", "bufferization.buffer_layout"
_ACCESS = "bufferization.access"
_ACCESSES = ("none", "read", "write", "read-write")


def _argument_attrs(function: func.Func) -> list[Mapping[str, Attribute]]:
    return attrs_of_each(function.arg_attrs, len(function.signature.inputs))


def read_only_arguments(function: func.Func) -> set[int]:
    yes, no = BOOL.encode(True), BOOL.encode(False)
    flags = [attrs.get(_WRITABLE, yes) for attrs in _argument_attrs(function)]
    if not {yes, no}.issuperset(flags):
        raise function.error(f"has a '{_WRITABLE}' that is neither true nor false")
    return {index for index, flag in enumerate(flags) if flag is no}


def _tensor_positions(types: tuple[Type, ...]) -> list[int]:
    return [index for index, type in enumerate(types) if isinstance(type, AnyTensor)]


class Boundary:
    """Starts with what a caller must assume of a function that it cannot see into."""

    def __init__(self, function: func.Func, program: Program) -> None:
        self.function = function
        self.is_promised = False
        """A recursive call relies on the initial signature and summary, so they must hold."""
        self.is_called = False
        self._program = program
        self._attrs = _argument_attrs(function)
        self._arguments = _tensor_positions(function.signature.inputs)
        self._results = _tensor_positions(function.signature.results)
        self.returns_tensors = bool(self._results)
        self.has_tensors = bool(self._arguments or self._results)
        self._returns = returns_of(function)
        self._same: dict[int, int] = {}
        """For a result that is always the buffer of an argument, that argument."""
        self._copied: dict[tuple[Operation, int], str] = {}
        """The operands of returns that callers must not get themselves, and why."""
        self.signature = FunctionType(
            map(self._declared_type, function.signature.inputs, self._attrs),
            [self._declared_type(type, {}) for type in function.signature.results],
        )
        self.summary = self._worst_case()

    def _declared_type(self, type: Type, attrs: Mapping[str, Attribute]) -> Type:
        if not isinstance(type, AnyTensor):
            return type
        space, layout = self._program.default_space(type), attrs.get(_LAYOUT)
        require_space(self.function, space)
        if layout is not None:
            rank = type.rank if isinstance(type, TensorType) else None
            if not isinstance(type, TensorType) or _rank_of(layout) != rank:
                raise self.function.error(f"has a '{_LAYOUT}' that is no layout of {type}")
            return MemRefType(type.shape, type.element, layout, space)
        choice = self._program.options.function_boundary_type_conversion
        return (plain_type if choice == "identity-layout-map" else general_type)(type, space)

    def _worst_case(self) -> Summary:
        results, arguments = self._results, {}
        pins = any(isinstance(type, AnyMemRef) for type in self.function.signature.results)
        for index in self._arguments:
            access = self._access(index)
            arguments[index] = ArgumentSummary(
                "read" in access, "write" in access, pins, results, ()
            )
        # A function that is compiled elsewhere may return the buffer of a constant.
        definitions = {
            index: Definition(
                self._space_of_result(index), is_read_only=not self.function.body.blocks
            )
            for index in results
        }
        return Summary(arguments, definitions, [results])

    def _access(self, index: int) -> str:
        """What the function may do to an argument. Only one without a body is taken at its word."""
        stated = self._attrs[index].get(_ACCESS)
        if stated is None or self.function.body.blocks:
            return "read-write"
        if not isinstance(stated, StringAttr) or stated.value not in _ACCESSES:
            choices = ", ".join(f'"{each}"' for each in _ACCESSES)
            raise self.function.error(f"has a '{_ACCESS}' that is not one of {choices}")
        return stated.value

    def _space_of_result(self, index: int) -> Attribute | None:
        type = self.signature.results[index]
        assert isinstance(type, AnyMemRef)
        return type.memory_space

    def summarize(self, plan: Plan) -> None:
        """Learn from the plan for the body, while that is still on tensors."""
        args = self.function.body.entry.args
        returned = {n: [end.operands[n] for end in self._returns] for n in self._results}
        if self.is_promised:
            reason = "a recursive call may write to its result"
            self._copy_results(plan, lambda group: group.is_shared, reason)
            return
        positions: dict[Value, int] = {
            args[n]: n for n in self._arguments if _LAYOUT not in self._attrs[n]
        }
        sharing: dict[Group, dict[int, None]] = {}
        same: dict[int, list[int]] = {}
        for index, values in returned.items():
            for value in values:
                sharing.setdefault(plan.group(value), {})[index] = None
            leaders = set(map(plan.leader, values))
            if len(leaders) == 1 and (position := positions.get(leaders.pop())) is not None:
                self._same[index] = position
                same.setdefault(position, []).append(index)
        if self.is_called:
            reason = "a caller may write to the memref that it lies in"
            self._copy_results(plan, lambda group: group.is_borrowed, reason)
        arguments = {}
        for index in self._arguments:
            group = plan.group(args[index])
            aliases = [n for n in sharing.get(group, ()) if self._same.get(n, index) == index]
            arguments[index] = ArgumentSummary(
                plan.is_needed(args[index]),
                bool(group.writes),
                group.is_pinned,
                aliases,
                same.get(index, ()),
            )
        definitions = {
            index: Definition(
                plan.flow.space(values[0]) if values else self._space_of_result(index),
                is_read_only=index not in self._same
                and any(plan.group(v).is_shared for v in values),
            )
            for index, values in returned.items()
        }
        self.summary = Summary(arguments, definitions, [list(each) for each in sharing.values()])

    def _copy_results(self, plan: Plan, is_unfit: Callable[[Group], bool], reason: str) -> None:
        for end, index in product(self._returns, self._results):
            if index not in self._same and is_unfit(plan.group(end.operands[index])):
                self._copied[end, index] = reason

    def rewrite_body(self, rewriter: Rewriter) -> None:
        args = self.function.body.entry.args
        for index in self._arguments:
            type = self.signature.inputs[index]
            assert isinstance(type, AnyMemRef)
            rewriter.retype(args[index], type)
        rewriter.run(self.function)
        for (end, index), reason in self._copied.items():
            rewriter.focus(end)
            end.set_operand(index, rewriter.duplicate(end.operands[index], reason))
        types = {index: self._result_type(index) for index in self._results}
        for end in self._returns:
            rewriter.focus(end)
            buffers = list(end.operands)
            for index, type in types.items():
                fit = rewriter.cast if index in self._same else rewriter.convert
                buffers[index] = fit(buffers[index], type)
            end.set_operands(buffers)
        results = [types.get(index, type) for index, type in enumerate(self.signature.results)]
        self.signature = FunctionType(self.signature.inputs, results)

    def _result_type(self, index: int) -> AnyMemRef:
        declared = self.signature.results[index]
        assert isinstance(declared, AnyMemRef)
        types = [type_of(end.operands[index]) for end in self._returns]
        if self.is_promised or not types:
            return declared
        choice = self._program.options.function_boundary_type_conversion
        if choice == "infer-layout-map":
            return common_type(types)
        make = plain_type if choice == "identity-layout-map" else general_type
        return make(declared, types[0].memory_space)

    def finish(self) -> None:
        self.function.set_attr("function_type", TypeAttr(self.signature))
        if any(_WRITABLE in attrs or _LAYOUT in attrs for attrs in self._attrs):
            kept = [
                DictAttr(
                    {key: attr for key, attr in attrs.items() if key not in (_WRITABLE, _LAYOUT)}
                )
                for attrs in self._attrs
            ]
            is_empty = not any(attrs.entries for attrs in kept)
            self.function.set_attr("arg_attrs", None if is_empty else DICT_ARRAY.encode(kept))


def _rank_of(layout: Attribute) -> int | None:
    if isinstance(layout, AffineMapAttr):
        return layout.value.dims
    return len(layout.strides) if isinstance(layout, StridedLayoutAttr) else None
