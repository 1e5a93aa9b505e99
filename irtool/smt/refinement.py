"""When a value of the new version may stand for one of the original."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from math import prod
from typing import Any

from irtool.smt.logic.terms import FALSE, TRUE, Term, all_equal, all_of, equal, implies, integer
from irtool.smt.memory import Memref
from irtool.smt.proof import Proof
from irtool.smt.values import Point, Scalar, Tensor, inside, refines

_FEW_ELEMENTS = 16


def all_refine(proof: Proof, new: Sequence[Any], old: Sequence[Any]) -> Term:
    if len(new) != len(old):
        return FALSE
    return all_of(value_refines(proof, *pair) for pair in zip(new, old, strict=True))


def value_refines(proof: Proof, new: Any, old: Any) -> Term:
    """Of two memrefs, this asks only whether they are the same view of their buffers."""
    if new == old:
        return TRUE
    if type(new) is not type(old):
        return FALSE
    if isinstance(old, Scalar):
        return refines(new, old)
    if (same_shape := all_equal(new.shape, old.shape)) is FALSE:
        return FALSE
    points = _points(proof, old.shape)
    with proof.deeper():
        agree = [implies(inside(at, old.shape), _agree_at(new, old, at)) for at in points]
    return same_shape & all_of(agree) & (same_layout(new, old) if isinstance(old, Memref) else TRUE)


def same_layout(new: Memref, old: Memref) -> Term:
    return all_equal(new.layout.strides, old.layout.strides) & equal(
        new.layout.offset, old.layout.offset
    )


def _agree_at(new: Any, old: Tensor | Memref, point: Point) -> Term:
    if isinstance(old, Memref):
        return all_equal(new.place(point), old.place(point))
    return refines(new.at(point), old.at(point))


def _points(proof: Proof, shape: Point) -> list[Point]:
    """All of a few, at which much folds; else any one."""
    if any(size.known is None for size in shape) or prod(s.low for s in shape) > _FEW_ELEMENTS:
        return [proof.any_point(shape)]
    if any(size.low <= 0 for size in shape):
        return []
    return [tuple(map(integer, at)) for at in product(*[range(size.low) for size in shape])]
