"""`--lower-affine`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from irtool.dialects import affine, arith, memref
from irtool.ir.affine import AffineMap
from irtool.ir.core import Block, Operation, Value
from irtool.ir.interfaces import AffineBound, Bound, LoopLike
from irtool.ir.op_table import OpTable
from irtool.ir.types import I1
from irtool.rewrite import Builder, Pass, Remarks
from irtool.transforms.arithmetic import combined, expand, fold_left, identity_of, modulo
from irtool.transforms.index import Entries, Entry, compare, compute
from irtool.transforms.loops import Range, Values, for_nest, if_else, parallel, take_body

RULES: OpTable[Callable[[Any, Builder], Entries]] = OpTable("lowering of affine")
_lowers = RULES.register


class LowerAffine(Pass, name="lower-affine"):
    """Turn the ops of the affine dialect into those of arith, scf, memref and vector.

    Maps and conditions become arithmetic on `index`. Loops and `affine.if` become `scf` ops, and
    memory accesses become `memref` and `vector` ops. A map without a result, or an
    `affine.parallel` that reduces with `assign`, is an error.
    """

    def run(self, root: Operation, remarks: Remarks) -> None:
        for op in root.walk()[1:]:
            if rule := RULES.get(op):
                build = Builder(op, remarks)
                build.replace(op, _values(build, rule(op, build)))


def _values(build: Builder, entries: Entries) -> Values:
    return [arith.index_value(build, entry) for entry in entries]


def _results(build: Builder, map: AffineMap, inputs: Values) -> Entries:
    return [expand(build, expr, inputs, map.dims) for expr in map.results]


@_lowers(affine.Apply, affine.Min, affine.Max)
def _map(op: affine.Apply | affine.Min | affine.Max, build: Builder) -> Entries:
    if not op.map.results:
        raise op.error("cannot be lowered: its map has no result")
    kind = arith.MaxSI if isinstance(op, affine.Max) else arith.MinSI
    return [fold_left(build, kind, _results(build, op.map, op.inputs))]


def _strides(build: Builder, basis: Entries, count: int) -> Entries:
    strides: list[Entry] = [1]
    for size in reversed(basis[len(basis) - count + 1 :]):
        strides.append(compute(build, arith.MulI, strides[-1], size))
    return strides[::-1][:count]


@_lowers(affine.LinearizeIndex)
def _linearize(op: affine.LinearizeIndex, build: Builder) -> Entries:
    pairs = zip(op.multi_index, _strides(build, op.basis, len(op.multi_index)), strict=True)
    return [fold_left(build, arith.AddI, [0, *(compute(build, arith.MulI, *p) for p in pairs)])]


@_lowers(affine.DelinearizeIndex)
def _delinearize(op: affine.DelinearizeIndex, build: Builder) -> Entries:
    strides, coordinates = _strides(build, op.basis, len(op.results)), []
    for dim, stride in enumerate(strides):
        rest = modulo(build, op.linear_index, strides[dim - 1]) if dim else op.linear_index
        kind = arith.DivSI if dim else arith.FloorDivSI
        coordinates.append(rest if stride == 1 else compute(build, kind, rest, stride))
    return coordinates


@_lowers(affine.Load, affine.Store, affine.VectorLoad, affine.VectorStore, affine.Prefetch)
def _access(op: affine.Load, build: Builder) -> Entries:
    indices = _values(build, _results(build, op.map, op.indices))
    leading = op.operands[: len(op.operands) - len(op.indices)]
    name = op.name.replace("affine.vector_", "vector.").replace("affine.", "memref.")
    attrs: dict[str, Any] = {key: attr for key, attr in op.attrs.items() if key != "map"}
    return build.create(name, *leading, *indices, types=op.result_types, **attrs).results


@_lowers(affine.DmaStart, affine.DmaWait)
def _dma(op: affine.DmaStart | affine.DmaWait, build: Builder) -> Entries:
    *ends, tag = (
        [each.memref, *_values(build, _results(build, each.map, each.indices))]
        for each in op.addresses
    )
    count, *striding = op.counts
    if isinstance(op, affine.DmaWait):
        return build.insert(memref.DmaWait([*tag, count])).results
    return build.insert(memref.DmaStart([*ends[0], *ends[1], count, *tag, *striding])).results


def _ranges(op: LoopLike, build: Builder) -> Sequence[Range]:
    def entry(bound: Bound, kind: type[Operation]) -> Entry:
        if not isinstance(bound, AffineBound):
            return bound
        return fold_left(build, kind, _results(build, *bound))

    return [
        Range(entry(each.lower, arith.MaxSI), entry(each.upper, arith.MinSI), each.step)
        for each in op.bounds
    ]


@_lowers(affine.For)
def _for(op: affine.For, build: Builder) -> Entries:
    def body(inside: Builder, counters: Values, carried: Values) -> Values:
        return take_body(inside, op.body.entry, [*counters, *carried])

    return for_nest(build, _ranges(op, build), body, op.inits)


@_lowers(affine.Parallel)
def _parallel(op: affine.Parallel, build: Builder) -> Entries:
    if "assign" in op.reductions:
        raise op.error("cannot be lowered: scf has no reduction like 'assign'")
    reductions = [
        (identity_of(build, kind, type), partial(_combine, kind))
        for kind, type in zip(op.reductions, op.result_types, strict=True)
    ]
    if not (ranges := _ranges(op, build)):
        terms = take_body(build, op.body.entry, ())
        return [f(build, start, term) for (start, f), term in zip(reductions, terms, strict=True)]
    return parallel(build, ranges, lambda b, at: take_body(b, op.body.entry, at), reductions)


def _combine(kind: str, build: Builder, total: Value, term: Value) -> Value:
    return combined(build, kind, total, term)


@_lowers(affine.If)
def _if(op: affine.If, build: Builder) -> Entries:
    space = op.condition
    tests = [
        compare(build, "eq" if is_equality else "sge", expand(build, e, op.inputs, space.dims), 0)
        for e, is_equality in zip(space.constraints, space.is_equality, strict=True)
    ]
    holds = arith.index_value(build, fold_left(build, arith.AndI, tests or [build.constant(1, I1)]))

    def branch(block: Block) -> Callable[[Builder], Values]:
        return lambda inside: take_body(inside, block, ())

    otherwise = branch(op.else_region.entry) if op.else_region.blocks else None
    return if_else(build, holds, branch(op.then_region.entry), otherwise, op.result_types)
