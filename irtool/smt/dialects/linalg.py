"""The linalg dialect."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from irtool.analysis.reductions import accumulating_ops
from irtool.dialects import linalg
from irtool.ir.affine import AffineMap, Constant, Dim
from irtool.ir.core import Operation
from irtool.ir.effects import may_call
from irtool.ir.types import AnyMemRef, VectorType, element_of
from irtool.smt import buffers
from irtool.smt.affine_maps import evaluate
from irtool.smt.elementwise import is_total
from irtool.smt.encoder import Encoder, as_index, encodes
from irtool.smt.logic.terms import NoProof, all_of, equal, integer
from irtool.smt.memory import Memref, contents
from irtool.smt.reductions import Reduction
from irtool.smt.values import Point, Scalar, Tensor, either, inside, splat


@encodes(linalg.Index)
def _index(e: Encoder, op: linalg.Index) -> Scalar:
    if op.parent_op not in e.values:
        raise NoProof("'linalg.index' is in no structured op")
    return as_index(e.values[op.parent_op][op.dim])


@encodes(linalg.Structured)
def _structured(e: Encoder, op: linalg.Structured) -> list[Tensor]:
    if any(isinstance(t, VectorType) for t in (*op.operand_types, *op.body.entry.arg_types)):
        raise NoProof(f"'{op.name}' has no encoding on vectors")
    operands, count = e.all(op.operands), len(op.inputs)
    nest = _Nest(e, op, operands)
    if any(size.known == 0 for size in nest.sizes):
        return operands[count:] if op.results else []
    busy = e.fork(all_of(size > 0 for size in nest.sizes))
    results = nest.encode(busy)
    if op.results:
        return results
    nest.require_own_memory(busy, operands)
    for target, result in zip(operands[count:], results, strict=True):
        buffers.write(busy, target, result)
    e.state = busy.state
    return []


def _dims_of(map: AffineMap) -> list[int]:
    return [expr.position for expr in map.results if isinstance(expr, Dim)]


def _may_use_memory(op: Operation) -> bool:
    return may_call(op) or any(isinstance(type, AnyMemRef) for type in op.operand_types)


class _Nest:
    def __init__(self, e: Encoder, op: linalg.Structured, operands: Sequence[Any]) -> None:
        self._op, self._maps, self._count = op, op.indexing_maps, len(op.inputs)
        self._tensors = [
            contents(e.state, x)
            if isinstance(x, Memref)
            else splat((), x)
            if isinstance(x, Scalar)
            else x
            for x in operands
        ]
        self.sizes = tuple(self._tensors[n].shape[axis] for n, axis in op.loop_sources)
        for map, tensor in zip(self._maps, self._tensors, strict=True):
            for expr, size in zip(map.results, tensor.shape, strict=True):
                if isinstance(expr, Dim):
                    e.require(equal(size, self.sizes[expr.position]))
        outputs = self._maps[self._count :]
        self._kept = _dims_of(outputs[0]) if outputs else list(range(len(self.sizes)))
        """The loops that tell the elements of the results apart."""
        for map in outputs:
            is_plain = all(isinstance(expr, Dim | Constant) for expr in map.results)
            if not is_plain or sorted(_dims_of(map)) != sorted(set(self._kept)):
                raise NoProof(f"the maps of the results of '{op.name}' have no encoding")
        loops = [loop for loop, size in enumerate(self.sizes) if size.known != 1]
        self._kept = [loop for loop in self._kept if loop in loops]
        self._reduced = [loop for loop in loops if loop not in self._kept]
        if any(op.iterator_types[loop] == "parallel" for loop in self._reduced):
            raise NoProof(f"parallel iterations of '{op.name}' write the same element")

    def _indices(self, point: Point, term: Point = ()) -> Point:
        known = dict(zip([*self._kept, *self._reduced], [*point, *term], strict=False))
        return tuple(known.get(loop, integer(0)) for loop in range(len(self.sizes)))

    def _elements(self, e: Encoder, indices: Point, operands: slice) -> list[Scalar]:
        pairs = zip(self._tensors[operands], self._maps[operands], strict=True)
        return [t.at(evaluate(e, map.results, indices, map.dims)) for t, map in pairs]

    def _step(self, e: Encoder, point: Point, term: Point, totals: list[Scalar]) -> list[Scalar]:
        e.values[self._op] = indices = self._indices(point, term)
        return e.run(self._op.body, self._elements(e, indices, slice(self._count)) + totals)

    def encode(self, e: Encoder) -> list[Tensor]:
        op, outputs = self._op, slice(self._count, None)
        shape, extents = (
            tuple(self.sizes[n] for n in each) for each in (self._kept, self._reduced)
        )
        indices = e.proof.any_point(self.sizes)
        anywhere = e.fork(inside(indices, self.sizes))
        for map, tensor in zip(self._maps, self._tensors, strict=True):
            if not map.is_projected_permutation:
                anywhere.require(
                    inside(evaluate(anywhere, map.results, indices, map.dims), tensor.shape)
                )

        def start(point: Point) -> list[Scalar]:
            return self._elements(e, self._indices(point), outputs)

        def body(e: Encoder, point: Point) -> list[Scalar]:
            return self._step(e, point, (), start(point))

        if extents:
            types = [element_of(init.type) for init in op.inits]
            is_free = bool(accumulating_ops(op.body, op.body.entry.args[outputs]))
            results = Reduction(op, shape, extents, types, start, self._step, is_free).encode(e)
        else:
            results = e.tabulate(shape, len(op.inits), body, op.regions, is_total=is_total(op.body))
        triples = zip(results, self._tensors[outputs], self._maps[outputs], strict=True)
        return [self._placed(*triple) for triple in triples]

    def _placed(self, result: Tensor, init: Tensor, map: AffineMap) -> Tensor:
        axes = {expr: axis for axis, expr in enumerate(map.results)}
        has_terms = all_of(self.sizes[loop] > 0 for loop in self._reduced)

        def element(at: Point) -> Scalar:
            pairs = zip(at, map.results, strict=True)
            is_written = all_of(equal(a, x.value) for a, x in pairs if isinstance(x, Constant))
            point = [at[axes[Dim(loop)]] for loop in self._kept]
            return either(is_written & has_terms, lambda: result.at(point), lambda: init.at(at))

        return Tensor(init.shape, element)

    def require_own_memory(self, e: Encoder, operands: Sequence[Any]) -> None:
        """No iteration may see what another has written."""
        if any(_may_use_memory(inner) for inner in self._op.body.walk()):
            raise NoProof(f"the body of '{self._op.name}' uses memory")
        for number, operand in enumerate(operands):
            if isinstance(operand, Memref):
                buffers.read(e, operand)
            for place, other in enumerate(operands[:number] if number >= self._count else ()):
                if isinstance(other, Memref):
                    is_in_step = not self._reduced and self._maps[place] is self._maps[number]
                    buffers.require_apart(e, operand, other, is_in_step=is_in_step)
