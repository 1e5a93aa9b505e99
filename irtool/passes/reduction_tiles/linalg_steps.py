"""How loop nests and softmax are cut."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from math import inf, prod

from irtool.analysis.constants.evaluation import evaluate_body
from irtool.dialects import arith, linalg, math, tensor
from irtool.dialects.linalg.attributes import PARALLEL, REDUCTION
from irtool.dialects.linalg.indexing import iterators_writing, projection
from irtool.ir.affine import AffineMap, Constant, Dim
from irtool.ir.attributes import Attribute, FloatAttr
from irtool.ir.cloning import Cloner
from irtool.ir.core import Block, Region, Value
from irtool.ir.effects import is_effect_free
from irtool.ir.kinds import integer
from irtool.ir.types import FloatType, TensorType, element_of
from irtool.passes.reduction_tiles.combiners import (
    Combiner,
    adds_nothing,
    combined,
    combiner_of,
    repeated,
    term_of,
)
from irtool.passes.reduction_tiles.steps import (
    ORDERED,
    PER_ROW,
    UNEVEN_TAIL,
    Axis,
    Cut,
    Cutter,
    Fact,
    Knowledge,
    Refusal,
    Step,
    Varying,
    first_varying,
    is_tile,
    may_run_once,
    shape_of,
)
from irtool.rewrite import Builder
from irtool.transforms.index import sizes_of


def _loop_axes(op: linalg.Structured) -> dict[Axis, int]:
    """The loops that index only whole dimensions, and at most one of each operand."""
    axes: dict[Axis, int] = {}
    maps, inputs = op.indexing_maps, len(op.inputs)
    for loop, iterator in enumerate(op.iterator_types):
        uses = [[n for n, e in enumerate(m.results) if Dim(loop) in e.walk()] for m in maps]
        pairs = zip(maps, uses, strict=True)
        if all([m.results[n] for n in dims] in ([], [Dim(loop)]) for m, dims in pairs):
            dims = tuple([each[0] if each else None for each in uses])
            if all((dim is None) == (iterator == REDUCTION) for dim in dims[inputs:]):
                axes[Axis(dims, dims[inputs:])] = loop
    return axes


class Nest(Step):
    op: linalg.Structured

    def __init__(self, op: linalg.Structured, axis: Axis, known: Knowledge) -> None:
        super().__init__(op, axis, known)
        self._loop = _loop_axes(op)[axis]
        self.reductions = int(not self.outputs)
        self._terms: list[Attribute | None] = []
        written = op.indexing_maps[len(op.inputs) :]
        self._writes_each_once = all(each.is_permutation for each in written)

    @classmethod
    def axes(cls, op: linalg.Structured) -> Iterable[Axis]:
        return _loop_axes(op) if op.results and is_effect_free(op) else ()

    def fact(self, operands: Sequence[Fact], cut: Cut) -> Fact:
        op, block = self.op, self.op.body.entry
        # An element that no step writes keeps what the init holds.
        kept = () if self._writes_each_once else operands[len(op.inputs) :]
        read = [fact for n, fact in enumerate(operands) if op.reads_elements(n)]
        varying = first_varying([*read, *kept])
        for inner in block:
            if isinstance(inner, linalg.Index) and inner.dim == self._loop and inner.is_used:
                varying = Varying(inner)
        numbers = [fact if isinstance(fact, Attribute) else None for fact in operands]
        if self.reductions:
            terms = self._terms_in(block)
            if None in terms:
                raise Refusal(ORDERED, op)
            if varying:
                raise Refusal(UNEVEN_TAIL, varying.cause)
            self._terms = evaluate_body(block, numbers, [term for term in terms if term])
        elif len(op.results) == 1 and self._writes_each_once and not varying:
            return evaluate_body(block, numbers)[0] or PER_ROW
        return varying or PER_ROW

    def _terms_in(self, block: Block) -> list[Value | None]:
        totals = block.args[-len(self.op.inits) :]
        return list(map(term_of, totals, block.terminator.operands))

    def cut(self, c: Cutter) -> Sequence[Value]:
        results = super().cut(c)
        if not self.reductions:
            return results
        combiners = list(map(combiner_of, self.op.body.entry.terminator.operands))
        repeating = {**self._uniform_loops(c), self._loop: c.padding}
        count = prod(repeating.values())
        needed = [
            not adds_nothing(combiner, term, count)
            for combiner, term in zip(combiners, self._terms, strict=True)
        ]
        if not any(needed):
            return results
        fold = self._over_tails(c, results, without=repeating)
        block = fold.body.entry
        end, totals = block.terminator, block.args[-len(results) :]
        build = c.build.before(end)
        for n, term in enumerate(self._terms_in(block)):
            assert term is not None
            total: Value = totals[n]
            if needed[n]:
                if number := self._terms[n]:
                    term = build.insert(arith.Constant.of(number)).result
                tail = repeated(build, combiners[n], term, count)
                total = combined(build, combiners[n], total, tail)
            build.set_operand(end, n, total)
        return fold.results

    def _read_tails(self, c: Cutter) -> dict[Value, Value]:
        pairs = zip(self.op.body.entry.args, c.tails(self), strict=True)
        return {arg: tail for arg, tail in pairs if arg.users and tail}

    def _uniform_loops(self, c: Cutter) -> dict[int, int]:
        """The reduced loops, with their sizes, if each step in the tail folds in the same term."""
        op, read = self.op, self._read_tails(c)
        given = op.body.entry.args[: len(op.inputs)]
        if op.uses_indices or any(is_tile(read[arg]) for arg in given if arg in read):
            return {}
        return {
            loop: size
            for axis, loop in _loop_axes(op).items()
            for value, dim in zip(op.operands, axis.operands, strict=True)
            if axis.results[0] is None and dim is not None and (size := shape_of(value)[dim])
        }

    def tail(self, c: Cutter) -> Sequence[Value]:
        op, block, read = self.op, self.op.body.entry, self._read_tails(c)
        rows_agree = not (op.uses_indices or any(map(is_tile, read.values())))
        if not (self._writes_each_once and rows_agree and may_run_once(block, op.results[0])):
            return self._over_tails(c, c.tail_tiles(self)[len(op.inputs) :]).results
        cloner = Cloner(read)
        for inner in list(block)[:-1]:
            c.build.insert(cloner.op(inner))
        return [cloner.values.get(value, value) for value in block.terminator.operands]

    def _over_tails(
        self, c: Cutter, inits: Sequence[Value], without: Collection[int] = ()
    ) -> linalg.Generic:
        """The nest for one position of the tail, and for one step of the loops in `without`."""
        op, count = self.op, len(self.op.inputs)
        maps, iterators = list(op.indexing_maps), list(op.iterator_types)
        body, inputs = Cloner().region(op.body), list(c.tail_tiles(self)[:count])
        block = body.entry
        sized = {*map(Dim, without), *(index for each in maps[count:] for index in each.results)}
        # Only an input that gives no loop its size can go.
        if all(Dim(loop) in sized for loop in range(len(iterators))):
            for arg, tail in zip(block.args[:count], c.tails(self), strict=False):
                if tail and not is_tile(tail):
                    arg.replace_uses(tail)
            unread = [arg.index for arg in block.args[:count] if not arg.users]
            block.erase_args(unread)
            for number in reversed(unread):
                del inputs[number], maps[number]
        if without:
            left = [loop for loop in range(len(iterators)) if loop not in without]
            loops = [
                Dim(left.index(n)) if n in left else Constant(0) for n in range(len(iterators))
            ]
            iterators = [iterators[loop] for loop in left]
            maps = [
                AffineMap(len(iterators), 0, [index.substitute(loops) for index in each.results])
                for each in maps
            ]
        for inner in block:
            if isinstance(inner, linalg.Index) and not inner.is_used:
                inner.erase()
            elif isinstance(inner, linalg.Index) and self.reductions and inner.dim > self._loop:
                inner.set_attr("dim", integer().encode(inner.dim - 1))
        return _generic(c.build, inputs, inits, maps, iterators, body)


def _generic(
    build: Builder,
    inputs: Sequence[Value],
    inits: Sequence[Value],
    maps: Sequence[AffineMap],
    iterators: Sequence[str],
    body: Region,
) -> linalg.Generic:
    return build.insert(
        linalg.Generic.build(
            inputs=inputs, inits=inits, indexing_maps=maps, iterator_types=iterators, body=body
        )
    )


class Softmax(Step):
    """A tail of -inf changes no other element of its row. Any other case needs `expand`."""

    op: linalg.Softmax
    needs_expanding = False

    def __init__(self, op: linalg.Softmax, axis: Axis, known: Knowledge) -> None:
        super().__init__(op, axis, known)
        self.reductions = 2 * (axis.results[0] == op.dimension)

    @classmethod
    def axes(cls, op: linalg.Softmax) -> Iterable[Axis]:
        element = element_of(op.input.type)
        has_infinity = isinstance(element, FloatType) and FloatAttr.of(-inf, element).value == -inf
        return super().axes(op) if has_infinity and all(map(is_tile, op.operands)) else ()

    def fact(self, operands: Sequence[Fact], cut: Cut) -> Fact:
        given = operands[0]
        if self.reductions:
            if isinstance(given, Varying):
                raise Refusal(UNEVEN_TAIL, given.cause)
            self.needs_expanding = not (isinstance(given, FloatAttr) and given.value == -inf)
        return first_varying([given]) or PER_ROW

    def expand(self, build: Builder) -> None:
        """Replace the op by the loop nests that it stands for."""
        op, element = self.op, element_of(self.op.input.type)
        rank = len(shape_of(op.input))
        kept = [dim for dim in range(rank) if dim != op.dimension]
        each, per_row = AffineMap.identity(rank), projection(rank, kept)
        sizes = sizes_of(build, op.input)
        dynamic = [size for dim in kept if isinstance(size := sizes[dim], Value)]
        type = TensorType([shape_of(op.input)[dim] for dim in kept], element)
        rows = build.insert(tensor.Empty.build(dynamic_sizes=dynamic, result=type)).result

        def body(count: int, *chain: Combiner) -> Region:
            block = Block([element] * count)
            operands: Sequence[Value] = block.args[:2]
            for kind in chain:
                names = [field.name for field in kind.definition.operands.fields]
                operands = block.insert(
                    kind.build(**dict(zip(names, operands, strict=True)))
                ).results
            block.insert(linalg.Yield(operands))
            return Region([block])

        def reduce(tile: Value, combiner: Combiner, start: float) -> Value:
            number = build.insert(arith.Constant.number(start, element)).result
            init = build.insert(linalg.Fill.build(inputs=[number], inits=[rows])).results
            loops = iterators_writing(per_row)
            nest = _generic(build, [tile], init, [each, per_row], loops, body(2, combiner))
            return nest.results[0]

        def apply(tile: Value, row: Value, *chain: Combiner) -> Value:
            maps, loops = [each, per_row, each], [PARALLEL] * rank
            nest = _generic(build, [tile, row], [op.output], maps, loops, body(3, *chain))
            return nest.results[0]

        powers = apply(op.input, reduce(op.input, arith.MaximumF, -inf), arith.SubF, math.Exp)
        build.replace(op, apply(powers, reduce(powers, arith.AddF, 0.0), arith.DivF))
