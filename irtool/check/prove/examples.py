"""Turns the solver's models into inputs for the interpreter."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

import numpy as np

from irtool.interp.parameters import Inputs, Parameter
from irtool.interp.values.numerics import Array, dtype_of, from_bits
from irtool.ir.types import ComplexType, bit_width
from irtool.smt.logic import integers
from irtool.smt.logic.solver import Solver
from irtool.smt.logic.terms import Term, all_of
from irtool.smt.values import Scalar, Tensor, is_integer, splat

_SIZES = (range(1, 5), range(65), range(1 << 14), range(1 << 21))
_SMALL = 8
_POINTED_TO = 1 << 16
_MOST_ELEMENTS = 1 << 24


def find_input(
    solver: Solver,
    claims: Sequence[Term],
    arguments: Sequence[Scalar | Tensor],
    parameters: Sequence[Parameter],
) -> Inputs | None:
    """A small one on which the claims hold. Elements that they do not mention are 1."""
    if any(isinstance(a, Scalar) and p.shape for a, p in zip(arguments, parameters, strict=True)):
        return None
    tensors = [each if isinstance(each, Tensor) else splat((), each) for each in arguments]
    for tensor in tensors:
        if not tensor.shape:
            tensor.at(())
    sizes = [size for tensor in tensors for size in tensor.shape if size.known is None]
    wanted = [size for tensor in tensors for size in tensor.shape]
    for tensor in tensors:
        wanted += [term for point, each in tensor.known.items() for term in (*point, each.term)]
    wishes = list(dict.fromkeys(_wishes(sizes, arguments, parameters)))
    for tried, is_small in enumerate(wishes):
        share = 1 if tried == len(wishes) - 1 else 2
        if (model := solver.example([*claims, is_small], wanted, share)) is not None:
            if sum(prod(model[size] or 1 for size in t.shape) for t in tensors) > _MOST_ELEMENTS:
                return None
            return Inputs([_array(model, *pair) for pair in zip(tensors, parameters, strict=True)])
    return None


def _wishes(
    sizes: Sequence[Term], arguments: Sequence[Scalar | Tensor], parameters: Sequence[Parameter]
) -> list[Term]:
    """From the smallest inputs to the largest. An integer may become a size or a trip count."""
    fitting = [all_of((n >= each.start) & (n < each.stop) for n in sizes) for each in _SIZES]
    numbers = [
        integers.less(value.term, _SMALL, bit_width(each.element), signed=False)
        for value, each in zip(arguments, parameters, strict=True)
        if isinstance(value, Scalar) and each.is_scalar and is_integer(each.element)
        if bit_width(each.element) > _SMALL
    ]
    return [fitting[0] & all_of(numbers), *fitting]


def _array(model: dict[Term, int], tensor: Tensor, parameter: Parameter) -> Array:
    shape, element = [model[size] for size in tensor.shape], parameter.element
    if not parameter.is_scalar and parameter.shape is None:
        return np.ones([_POINTED_TO], dtype_of(element))
    array = np.ones(shape, dtype_of(element))
    if isinstance(element, ComplexType):
        return array
    for point, value in tensor.known.items():
        place = tuple(model[at] for at in point)
        if all(0 <= at < size for at, size in zip(place, shape, strict=True)):
            bits = np.asarray(model[value.term] % (1 << bit_width(element)), object)
            array[place] = np.asarray(from_bits(bits, element))[()]
    return array
