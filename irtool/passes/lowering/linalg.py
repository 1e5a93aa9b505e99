"""`--convert-linalg-to-loops`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import inf
from typing import Any

from irtool.dialects import arith, linalg, math, memref
from irtool.ir.affine import AffineMap
from irtool.ir.core import Operation, Value
from irtool.ir.types import FloatType, MemRefType
from irtool.rewrite import Builder, Pass, Remarks
from irtool.transforms.arithmetic import combined
from irtool.transforms.index import apply, size_along, sizes_of
from irtool.transforms.loops import Range, Values, for_nest


class ConvertLinalgToLoops(Pass, name="convert-linalg-to-loops"):
    """Turn linalg's ops on memrefs into `scf.for` loops.

    A structured op becomes a nest with one loop for each of its iterators. A `linalg.softmax` on
    floats becomes three loops for each row, which find the maximum, sum the exponentials, and
    divide.

    An op on tensors stays, with a remark. Run `--one-shot-bufferize` first.
    """

    def run(self, root: Operation, remarks: Remarks) -> None:
        for op in reversed(root.walk()[1:]):
            if not isinstance(op, linalg.Structured | linalg.Softmax):
                continue
            build = Builder(op, remarks)
            if op.results or not any(isinstance(type, MemRefType) for type in op.operand_types):
                build.remark("left alone: it is not on memrefs; run --one-shot-bufferize first")
            elif isinstance(op, linalg.Structured):
                _structured(op, build)
            elif _is_on_floats(op):
                _softmax(op, build)


def _load(build: Builder, buffer: Value, indices: Values) -> Value:
    return build.insert(memref.Load.build(memref=buffer, indices=indices)).result


def _store(build: Builder, value: Value, buffer: Value, indices: Values) -> None:
    build.insert(memref.Store.build(value=value, memref=buffer, indices=indices))


def _structured(op: linalg.Structured, build: Builder) -> None:
    block, maps, first_init = op.body.entry, op.indexing_maps, len(op.inputs)

    def body(inside: Builder, counters: Values, _: Values) -> Values:
        def indices(map: AffineMap) -> Values:
            return [arith.index_value(inside, apply(inside, e, counters)) for e in map.results]

        for arg, operand, map in zip(block.args, op.operands, maps, strict=True):
            if arg.users:
                is_whole = arg.type is operand.type
                arg.replace_uses(operand if is_whole else _load(inside, operand, indices(map)))
        *ops, end = block
        for inner in ops:
            if isinstance(inner, linalg.Index):
                inside.replace(inner, counters[inner.dim])
            else:
                inside.move(inner)
        for value, init, map in zip(end.operands, op.inits, maps[first_init:], strict=True):
            if isinstance(init.type, MemRefType):
                _store(inside, value, init, indices(map))
        return ()

    sizes = [size_along(build, op.operands[operand], dim) for operand, dim in op.loop_sources]
    for_nest(build, [Range(0, size) for size in sizes], body)
    build.erase(op)


def _is_on_floats(op: Operation) -> bool:
    elements = {type.element if isinstance(type, MemRefType) else None for type in op.operand_types}
    return len(elements) == 1 and isinstance(elements.pop(), FloatType)


def _softmax(op: linalg.Softmax, build: Builder) -> None:
    source: Value[Any] = op.input
    sizes, axis, element = sizes_of(build, source), op.dimension, source.type.element
    along = Range(0, sizes.pop(axis))

    def row(outside: Builder, outer: Values, _: Values) -> Values:
        def sweep(step: Callable[[Builder, Values, Values], Values], *starts: float) -> Values:
            inits = [outside.constant(start, element) for start in starts]
            return for_nest(
                outside,
                [along],
                lambda b, counter, carried: step(
                    b, [*outer[:axis], *counter, *outer[axis:]], carried
                ),
                inits,
            )

        def largest(b: Builder, at: Values, carried: Values) -> Sequence[Value]:
            return [combined(b, "maxnumf", carried[0], _load(b, source, at))]

        def exponential(b: Builder, at: Values, carried: Values) -> Sequence[Value]:
            shifted = b.insert(arith.SubF.build(lhs=_load(b, source, at), rhs=peak)).result
            term = b.insert(math.Exp.build(operand=shifted)).result
            _store(b, term, op.output, at)
            return [combined(b, "addf", carried[0], term)]

        def share(b: Builder, at: Values, _: Values) -> Sequence[Value]:
            quotient = b.insert(arith.DivF.build(lhs=_load(b, op.output, at), rhs=total)).result
            _store(b, quotient, op.output, at)
            return ()

        [peak] = sweep(largest, -inf)
        [total] = sweep(exponential, 0.0)
        return sweep(share)

    for_nest(build, [Range(0, size) for size in sizes], row)
    build.erase(op)
