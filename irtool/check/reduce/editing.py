"""Removes ops from a program, and mends the holes that they leave."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from irtool.analysis.symbol_uses import names_in
from irtool.dialects import arith
from irtool.dialects.iree_syntax import Tied
from irtool.ir.attributes import TypeAttr
from irtool.ir.core import Operation, Value
from irtool.ir.diagnostics import IRError
from irtool.ir.effects import is_dead
from irtool.ir.interfaces import ReturnLike
from irtool.ir.symbols import FunctionLike
from irtool.ir.traits import IsolatedFromAbove, may_be_isolated
from irtool.ir.types import INDEX, FloatType, FunctionType, IntegerType, TensorType, element_of
from irtool.ir.unknown import UNKNOWN_TYPE


class Editor:
    def __init__(self, module: Operation) -> None:
        self.module = module
        self._edited: dict[FunctionLike, None] = {}
        self._released: list[Value] = []

    @cached_property
    def _named(self) -> set[str]:
        return {name for op in self.module.walk() for name in names_in(op)}

    def is_free(self, function: Operation | None) -> bool:
        """Whether this is a function whose signature may change, as nothing refers to it."""
        return (
            isinstance(function, FunctionLike)
            and function.attrs.get("function_type") is TypeAttr(function.signature)
            and bool(function.body.blocks)
            and function.sym_name not in self._named
        )

    def free_function_around(self, op: Operation) -> FunctionLike | None:
        function = op.enclosing(IsolatedFromAbove)
        return function if isinstance(function, FunctionLike) and self.is_free(function) else None

    def erase(self, ops: Sequence[Operation], *, keep_results: bool = False) -> None:
        """With `keep_results`, what only these ops used is returned, so that it still matters."""
        doomed = self._with_dependants(ops)
        gone = {inner for op in doomed for inner in op.walk()}
        for op in doomed:
            for result in op.results:
                if not gone.issuperset(result.users):
                    result.replace_uses(self.stand_in(result, op, gone))
        used = dict.fromkeys(value for op in doomed for value in op.all_operands())
        for op in doomed:
            op.erase()
        for value in used:
            producer = value.producer
            if keep_results and not value.users and producer and _computes(producer):
                self._return(value, producer)
            self.release([value])

    def _with_dependants(self, ops: Iterable[Operation]) -> list[Operation]:
        """Nothing can stand for a value of unknown type, so its users go too."""
        doomed = list(ops)
        seen = set(doomed)
        for op in doomed:
            for result in (each for each in op.results if each.type is UNKNOWN_TYPE):
                doomed += [user for user in result.users if user not in seen]
                seen.update(result.users)
        return doomed

    def stand_in(self, value: Value, place: Operation, gone: set[Operation]) -> Value:
        """Another value of the same type for use at `place`: if possible, a new argument."""
        if value.type is UNKNOWN_TYPE:
            raise IRError("nothing can stand for a value of unknown type")
        if function := self.free_function_around(place):
            self._edited[function] = None
            return function.body.entry.add_arg(value.type)
        for earlier in _in_scope(place):
            if earlier.type is value.type and earlier.producer not in gone:
                return earlier
        type, element = value.type, element_of(value.type)
        is_number = element is INDEX or isinstance(element, IntegerType | FloatType)
        if is_number and (type is element or (isinstance(type, TensorType) and type.is_static)):
            assert place.parent is not None
            return place.parent.insert(arith.Constant.number(1, type), before=place).result
        raise IRError(f"nothing can stand for a value of type {type}")

    def _return(self, value: Value, producer: Operation) -> None:
        function = producer.parent_op
        if isinstance(function, FunctionLike) and self.is_free(function):
            ends = returns_of(function)
            if value.type is not UNKNOWN_TYPE and [end.parent for end in ends] == [value.block]:
                ends[0].set_operands([*ends[0].operands, value])
                self._edited[function] = None

    def drop_results(self, function: FunctionLike, positions: Iterable[int]) -> None:
        dropped = set(positions)
        for end in returns_of(function):
            self.release(end.operands)
            end.set_operands(v for at, v in enumerate(end.operands) if at not in dropped)
        self._edited[function] = None

    def release(self, values: Iterable[Value]) -> None:
        """These may have lost their last user."""
        self._released += values

    def finish(self) -> None:
        """Erase what the edits left unused, and give each edited function its new signature."""
        for function in self._edited:
            if len(ends := returns_of(function)) == 1:
                ends[0].set_operands(dict.fromkeys(v for v in ends[0].operands if v.producer))
        while self._released:
            value = self._released.pop()
            producer, block = value.producer, value.block
            if producer is None and block and isinstance(block.parent_op, FunctionLike):
                if not value.users and self.is_free(block.parent_op):
                    self._edited[block.parent_op] = None
            elif producer is not None and block is not None and is_dead(producer):
                self.release(producer.all_operands())
                producer.erase()
        for function in self._edited:
            _renew_signature(function)


def returns_of(function: FunctionLike) -> list[Operation]:
    return [block.last for block in function.body.blocks if isinstance(block.last, ReturnLike)]


def _computes(op: Operation) -> bool:
    return op.parent is not None and bool(op.operands or op.regions)


def _in_scope(place: Operation) -> Iterator[Value]:
    """The values that `place` could use, the nearest first."""
    for op in (place, *place.ancestors()):
        if op.parent is None or (op is not place and may_be_isolated(op)):
            return
        earlier = op.prev
        while earlier is not None:
            yield from earlier.results
            earlier = earlier.prev
        yield from op.parent.args


def _renew_signature(function: FunctionLike) -> None:
    entry, ends, old = function.body.entry, returns_of(function), function.signature
    entry.erase_args(arg.index for arg in entry.args if not arg.users)
    new = FunctionType(entry.arg_types, ends[0].operand_types if ends else old.results)
    function.set_attr("function_type", TypeAttr(new))
    if new is not old and isinstance(function, Tied):
        function.set_attr("tied_operands", None)
    if new.inputs != old.inputs:
        function.set_attr("arg_attrs", None)
    if new.results != old.results:
        function.set_attr("res_attrs", None)
