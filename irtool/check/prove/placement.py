"""Gives memref arguments addresses that a caller can give them. A proof allows any addresses."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import permutations

from irtool.interp.overlaps import Overlap
from irtool.interp.values.numerics import dtype_of
from irtool.smt.functions import Call
from irtool.smt.logic import integers
from irtool.smt.logic.terms import INT, Term, all_equal, equal, implies, integer, subterms, symbol
from irtool.smt.memory import Memref, row_major
from irtool.smt.values import Point, Tensor, unflattened

_FAR, _NEAR = 1 << 40, 1 << 22


class Placement:
    """Each argument starts at an address, counted in elements. Open strides leave no gaps."""

    def __init__(self, call: Call, claims: Sequence[Term], *, may_overlap: bool) -> None:
        self._memrefs = call.memrefs
        self._terms = subterms(claims)
        self._starts = {
            n: symbol(("start", n), INT, high=_NEAR) if may_overlap else integer(n * _FAR)
            for n, memref in call.memrefs.items()
            if any(map(memref.buffer.is_address, self._terms))
        }
        self._ends = {
            n: self._address(n, tuple(size - 1 for size in call.memrefs[n].shape)) + 1
            for n in self._starts
        }
        self.claims = [claim for n in self._starts for claim in self._addressing(n)]
        if may_overlap:
            self.claims += self._same_contents(call)
        self.wanted = [*self._starts.values(), *self._ends.values()]

    def _address(self, number: int, point: Point) -> Term:
        steps = map(Term.__mul__, point, self._memrefs[number].layout.strides)
        return sum(steps, self._starts[number])

    def _find(self, number: int, address: Term) -> tuple[Term, Point]:
        """Whether an address is in an argument that has no gaps, and at which point."""
        memref, start = self._memrefs[number], self._starts[number]
        is_inside = (address >= start) & (address < self._ends[number])
        is_dense = all_equal(memref.layout.strides, row_major(memref.shape))
        return is_inside & is_dense, unflattened(address - start, memref.shape)

    def _addressing(self, number: int) -> list[Term]:
        memref = self._memrefs[number]
        buffer, claims = memref.buffer, _without_gaps(memref)
        for term in self._terms:
            if buffer.is_address(term):
                is_real = self._address(number, term.args) >= 0
                claims.append(implies(is_real, equal(term, self._address(number, term.args))))
            elif buffer.is_point_at(term):
                is_inside, point = self._find(number, term.args[0])
                claims.append(implies(is_inside, all_equal(buffer.point_at(term.args[0]), point)))
        return claims

    def _same_contents(self, call: Call) -> list[Term]:
        held = {n: each for n, each in enumerate(call.arguments) if isinstance(each, Tensor)}
        asked, claims = {n: list(held[n].known.items()) for n in self._starts}, []
        for one, other in permutations(self._starts, 2):
            if self._memrefs[one].buffer.type.element is self._memrefs[other].buffer.type.element:
                for point, element in asked[one]:
                    is_inside, there = self._find(other, self._address(one, point))
                    same = integers.equal(element.term, held[other].at(there).term)
                    claims.append(implies(is_inside, same))
        return claims

    def overlaps(self, model: Mapping[Term, int]) -> tuple[Overlap, ...]:
        found = []
        last: dict[object, tuple[int, int, int]] = {}
        for number in sorted(self._starts, key=lambda n: model[self._starts[n]]):
            start, end = model[self._starts[number]], model[self._ends[number]]
            element = self._memrefs[number].buffer.type.element
            anchor, origin, reach = last.get(element, (number, start, start))
            if start < reach:
                found.append(Overlap(number, anchor, (start - origin) * dtype_of(element).itemsize))
                last[element] = anchor, origin, max(reach, end)
            else:
                last[element] = number, start, end
        return tuple(found)


def _without_gaps(memref: Memref) -> list[Term]:
    pairs = zip(memref.layout.strides, row_major(memref.shape), strict=True)
    return [equal(stride, dense) for stride, dense in pairs if stride.known is None]
