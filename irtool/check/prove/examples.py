"""Turns the solver's models into inputs for the interpreter."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from math import prod

import numpy as np

from irtool.check.prove.placement import Placement
from irtool.interp.parameters import Inputs, Parameter
from irtool.interp.values.numerics import Array, dtype_of, from_bits
from irtool.ir.core import Operation
from irtool.ir.symbols import FunctionLike
from irtool.ir.types import ComplexType, Type, bit_width, element_of
from irtool.smt.functions import Call
from irtool.smt.logic import integers
from irtool.smt.logic.solver import Solver
from irtool.smt.logic.terms import OutOfBudget, Term, all_of
from irtool.smt.proof import Proof
from irtool.smt.values import Scalar, Tensor, is_integer, splat

_SIZES = (range(1, 5), range(65), range(1 << 14), range(1 << 21))
_SMALL = 8
_POINTED_TO = 1 << 16
_MOST_ELEMENTS = 1 << 24

Model = dict[Term, int]


class Examples:
    def __init__(
        self, solver: Solver, proof: Proof, call: Call, parameters: Sequence[Parameter]
    ) -> None:
        self._solver, self._proof, self._call, self._parameters = solver, proof, call, parameters

    def find(self, claim: Term, *, may_overlap: bool = False) -> Inputs | None:
        """A small input on which the claim holds. Elements that it does not mention are 1."""
        pairs = list(zip(self._call.arguments, self._parameters, strict=True))
        if any(isinstance(argument, Scalar) and each.shape for argument, each in pairs):
            return None
        claims = [*self._proof.assumptions, claim]
        placement = Placement(self._call, claims, may_overlap=may_overlap)
        if may_overlap and not placement.wanted:
            return None
        fills, is_filled = self._fills()
        tensors = [_as_tensor(argument) for argument, _ in pairs]
        wanted = [size for tensor in tensors for size in tensor.shape]
        sizes = [size for size in wanted if size.known is None]
        for tensor in tensors:
            wanted += [term for point, each in tensor.known.items() for term in (*point, each.term)]
        wanted += [*placement.wanted, *fills.values()]
        model = self._small([*claims, *placement.claims, is_filled], wanted, sizes)
        if model is None:
            return None
        if sum(prod(model[size] or 1 for size in t.shape) for t in tensors) > _MOST_ELEMENTS:
            return None
        arrays = []
        for number, (tensor, each) in enumerate(zip(tensors, self._parameters, strict=True)):
            if each.is_scalar or each.shape is not None:
                arrays.append(_array(model, tensor, each))
            else:
                fill = _element(model[fills[number]], each.element) if number in fills else 1
                arrays.append(np.full([_POINTED_TO], fill, dtype_of(each.element)))
        return Inputs(arrays, overlaps=placement.overlaps(model))

    def _fills(self) -> tuple[dict[int, Term], Term]:
        """Addresses have no encoding, so all the memory behind a pointer gets one value."""
        fills: dict[int, Term] = {}
        claims = []
        for op, loaded in self._proof.loads:
            number = _argument_behind(op)
            if number is None or number >= len(self._parameters):
                continue
            each = self._parameters[number]
            if each.is_pointer and each.element is element_of(op.results[0].type):
                for term, poison in _as_tensor(loaded).known.values():
                    claims.append(~poison & integers.equal(fills.setdefault(number, term), term))
        return fills, all_of(claims)

    def _small(self, claims: list[Term], wanted: list[Term], sizes: list[Term]) -> Model | None:
        """An integer may become a size or a trip count, so those are kept small too."""
        fitting = [all_of((n >= each.start) & (n < each.stop) for n in sizes) for each in _SIZES]
        numbers = [
            integers.less(value.term, _SMALL, bit_width(each.element), signed=False)
            & ~integers.equal(value.term, 0)
            for value, each in zip(self._call.arguments, self._parameters, strict=True)
            if isinstance(value, Scalar) and each.is_scalar and is_integer(each.element)
            if bit_width(each.element) > _SMALL
        ]
        wishes = list(dict.fromkeys([fitting[0] & all_of(numbers), *fitting]))
        for wish in wishes:
            share = 1 if wish is wishes[-1] else 2
            if (model := self._solver.example([*claims, wish], wanted, share)) is not None:
                break
        else:
            return None
        with suppress(OutOfBudget):
            for number in numbers if wish is not wishes[0] else ():
                if smaller := self._solver.example([*claims, wish, number], wanted, 4):
                    model, wish = smaller, wish & number
        return model


def _as_tensor(value: Scalar | Tensor) -> Tensor:
    tensor = value if isinstance(value, Tensor) else splat((), value)
    if not tensor.shape:
        tensor.at(())
    return tensor


def _argument_behind(op: Operation) -> int | None:
    """The argument of the function that is reached through first operands."""
    while op.operands and (producer := op.operands[0].producer):
        op = producer
    if op.operands and (block := op.operands[0].block):
        return op.operands[0].index if isinstance(block.parent_op, FunctionLike) else None
    return None


def _element(number: int, type: Type) -> Array:
    return np.asarray(from_bits(np.asarray(number % (1 << bit_width(type)), object), type))[()]


def _array(model: Model, tensor: Tensor, parameter: Parameter) -> Array:
    shape, element = [model[size] for size in tensor.shape], parameter.element
    array = np.ones(shape, dtype_of(element))
    if isinstance(element, ComplexType):
        return array
    for point, value in tensor.known.items():
        place = tuple(model[at] for at in point)
        if all(0 <= at < size for at, size in zip(place, shape, strict=True)):
            array[place] = _element(model[value.term], element)
    return array
