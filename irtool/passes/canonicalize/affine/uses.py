"""The maps of `affine.apply`, `min`, `max` and the accesses take in their operands."""

from __future__ import annotations

from irtool.dialects import affine
from irtool.dialects.affine.indexing import MapOp
from irtool.dialects.affine.memory import Access
from irtool.dialects.affine.validity import Role, Roles
from irtool.ir.affine import Constant
from irtool.ir.attributes import AffineMapAttr
from irtool.ir.types import INDEX
from irtool.passes.canonicalize.affine.composition import Applied, simplest
from irtool.passes.canonicalize.affine.expressions import Extreme
from irtool.passes.canonicalize.affine.operands import may_be_dimension
from irtool.passes.canonicalize.constants import number
from irtool.rewrite import Builder, Outcome
from irtool.rewrite.canonical import canonical
from irtool.transforms.editing import before_cast, checked, variant

_EXTREMES: dict[type[MapOp], Extreme] = {affine.Min: "min", affine.Max: "max"}


@canonical
def compose_map(op: MapOp, build: Builder) -> Outcome:
    """The map of an `affine.apply`, `affine.min` or `affine.max` is composed and simplified.

    A minimum or maximum drops the results that cannot win. It also takes in a nested op of its own
    kind, if that leaves at most 8 results.

    Before: affine.min(affine.apply(%n * 2), 8, 16)
    After:  affine.min(%n * 2, 8)
    """
    best = simplest(Applied(op.map, op.operands), _EXTREMES.get(type(op)), nests=True)
    if not isinstance(best, Applied):
        return best
    # As a new op, it makes its users look again at what they can take in.
    return variant(op, map=best.map, inputs=best.inputs)


@canonical
def fold_only_result(op: MapOp, build: Builder) -> Outcome:
    """A map whose only result is a constant or an operand is replaced by that value.

    Any other `affine.min` or `affine.max` with one result becomes an `affine.apply`, if its symbols
    are valid there.

    Before: affine.apply(%i), affine.min(%n * 2)
    After:  %i, affine.apply(%n * 2)
    """
    given = Applied(op.map, op.operands)
    match op.map.results:
        case [Constant(value)]:
            return number(build, value, INDEX)
        case [expr] if operand := given.operand(expr):
            return operand
        case [_] if type(op) in _EXTREMES and not any(map(may_be_dimension, given.symbols)):
            return affine.Apply(op.operands, op.result_types, op.attrs)
    return None


@canonical
def keep_symbols_valid(op: affine.Apply, build: Builder) -> Outcome:
    """An `affine.apply` becomes an `affine.min` if another fold has made a symbol a dimension.

    This keeps the op valid where its map cannot follow, because `affine.min` allows such an
    operand.

    Before: affine.apply (d0)[s0] -> (d0 * s0) (%i)[%j]  // %j is now a loop counter
    After:  affine.min (d0)[s0] -> (d0 * s0) (%i)[%j]
    """
    doubtful = filter(may_be_dimension, op.operands[op.map.dims :])
    if any(Roles().of(value, op) is Role.DIMENSION for value in doubtful):
        return affine.Min(op.operands, op.result_types, op.attrs)
    return None


@canonical
def compose_subscripts(op: Access, build: Builder) -> Outcome:
    """The subscripts of an affine load, store or prefetch are composed and simplified.

    Before: affine.load %m[affine.apply(%i * 2), %c3]
    After:  affine.load %m[%i * 2, 3]
    """
    indices = op.indices
    best = simplest(Applied(op.map, indices))
    if not isinstance(best, Applied):
        return best
    others = op.operands[: len(op.operands) - len(indices)]
    op.set_attr("map", AffineMapAttr(best.map))
    build.set_operands(op, [*others, *best.inputs])
    return True


@canonical
def address_before_cast(op: Access, build: Builder) -> Outcome:
    """An affine load, store or prefetch uses the ranked memref behind a `memref.cast`.

    Before: affine.load memref.cast(%m)[%i]
    After:  affine.load %m[%i]
    """
    source = before_cast(op.memref)
    return source is not op.memref and checked(build, variant(op, memref=source))
