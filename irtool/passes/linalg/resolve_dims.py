"""`--resolve-shaped-type-result-dims`."""

from __future__ import annotations

from irtool.analysis.sizes import stated_size
from irtool.dialects import arith, linalg
from irtool.dialects.shaped.access import DimQuery
from irtool.ir.affine import Dim
from irtool.ir.core import Block, Operation, Value
from irtool.ir.sizes import Extent, Formula, Size
from irtool.ir.types import RankedType
from irtool.passes.canonicalize import unordered_ops
from irtool.passes.linalg.clean_up import rewrite_and_tidy
from irtool.rewrite import Builder, Pass, Remarks
from irtool.transforms.reshapes import size_entry


class ResolveResultDims(Pass, name="resolve-shaped-type-result-dims"):
    """Compute each `tensor.dim` and `memref.dim` of a result from the operands of its op.

    An op that was kept only for its sizes is then erased. A query stays if its dimension is not a
    constant, or if the op's operands do not tell that size.
    """

    def run(self, root: Operation, remarks: Remarks) -> None:
        ops = root.walk()
        sizes, unordered = _Sizes(), unordered_ops(ops)
        for op in ops:
            if isinstance(op, DimQuery) and op not in unordered:
                sizes.resolve(op, Builder(op, remarks))
        rewrite_and_tidy(root, (), remarks)


def _one_step_back(extent: Extent) -> Size | Formula | None:
    value, dim = extent
    size: int | None = value.type.shape[dim]
    op = value.producer
    if size is not None:
        return size
    if isinstance(op, linalg.Softmax):
        return Extent(op.input, dim)
    if isinstance(op, linalg.Structured):
        index = op.indexing_maps[len(op.inputs) + value.index].results[dim]
        if isinstance(index, Dim):
            operand, source_dim = op.loop_sources[index.position]
            return Extent(op.operands[operand], source_dim)
    stated = stated_size(value, dim)
    is_unranked = isinstance(stated, Extent) and not isinstance(stated.shaped.type, RankedType)
    return None if is_unranked else stated


class _Sizes:
    """Remembers its answers, so that asking at each link of a chain takes linear time."""

    def __init__(self) -> None:
        self._origins: dict[Extent, Size | Formula] = {}
        self._computed: dict[tuple[Formula, Block | None], Value] = {}

    def resolve(self, query: DimQuery, build: Builder) -> None:
        if (dim := query.dimension) is None or (maker := query.source.producer) is None:
            return
        asked = Extent(query.source, dim)
        if self._origin(asked) == asked:
            build.remarks.remark(query, f"left alone: '{maker.name}' does not state this size")
            return
        build.remark(f"took this size from the operands of '{maker.name}'")
        build.remarks.count("sizes resolved")
        size = size_entry(build, self._compute(self._origin(asked), build))
        build.replace_uses(query.results[0], arith.index_value(build, size))

    def _origin(self, size: Size | Formula) -> Size | Formula:
        path = []
        while isinstance(size, Extent) and size not in self._origins:
            path.append(size)
            if (earlier := _one_step_back(size)) is None:
                break
            size = earlier
        origin = self._origins.get(size, size) if isinstance(size, Extent) else size
        self._origins.update(dict.fromkeys(path, origin))
        return origin

    def _compute(self, size: Size | Formula, build: Builder) -> Size:
        block, done = build.block, self._computed
        pending = [size] if isinstance(size, Formula) else []
        while pending:
            formula = pending.pop()
            if (formula, block) in done:
                continue
            terms = [self._origin(term) for term in formula.terms]
            if missing := [t for t in terms if isinstance(t, Formula) and (t, block) not in done]:
                pending += [formula, *missing]
                continue
            known = tuple(done[t, block] if isinstance(t, Formula) else t for t in terms)
            entry = size_entry(build, Formula(formula.operator, known))
            done[formula, block] = arith.index_value(build, entry)
        return done[size, block] if isinstance(size, Formula) else size
