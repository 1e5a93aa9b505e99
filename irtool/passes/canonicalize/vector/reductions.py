"""Reductions with nothing to reduce, and sums that a contraction can take in."""

from __future__ import annotations

from irtool.analysis.constants.scalars import uniform_scalar
from irtool.dialects import arith, vector
from irtool.dialects.vector.rules import UNIT, extents
from irtool.ir.types import VectorType
from irtool.rewrite import Builder, Declined, Outcome
from irtool.rewrite.canonical import canonical
from irtool.transforms.editing import only_user, variant


@canonical
def reduce_one_element(op: vector.Reduction, build: Builder) -> Outcome:
    """A reduction of one element is that element, combined with the accumulator if there is one.

    Before: reduction <add>, %v, %acc : vector<1xi32>
    After:  arith.addi(%acc, extract %v[0])
    """
    dims = extents(op.source.type)
    if dims not in ([], [UNIT]):
        return None
    only = vector.Extract.build(source=op.source, position=[0] * len(dims), result=op.result.type)
    return op.combine(build, op.acc, build.insert(only).result) if op.acc else only


@canonical
def reduce_unit_dimensions(op: vector.MultiReduction, build: Builder) -> Outcome:
    """A `multi_reduction` over dimensions of size 1 becomes one elementwise op.

    Before: multi_reduction <add>, %v, %acc [1] : vector<4x1xi32>
    After:  arith.addi(%acc, shape_cast(%v) : vector<4xi32>)
    """
    dims, type = extents(op.source.type), op.result.type
    if any(dim != UNIT for at, dim in enumerate(dims) if at not in op.kept_dims):
        return None
    if not op.has_combiner:
        return None
    term = (
        vector.ShapeCast.build(source=op.source, result=type)
        if isinstance(type, VectorType)
        else vector.Extract.build(source=op.source, position=[0] * len(dims), result=type)
    )
    return op.combine(build, op.acc, build.insert(term).results[0])


@canonical
def add_in_contraction(op: vector.Contract, build: Builder) -> Outcome:
    """A value that is added to a contraction that starts from 0 becomes its accumulator.

    The addition must be the only user, and stand in the same block. A float addition needs the
    flags `reassoc` and `nsz`.

    Before: arith.addi(contract(%a, %b, dense<0>), %c)
    After:  contract(%a, %b, %c)
    """
    start = uniform_scalar(op.acc)
    if op.kind.case != "add" or start is None or start.value != 0 or not only_user(op.result):
        return None
    (total,) = op.result.users
    if not isinstance(total, arith.AddI | arith.AddF) or total.lhs is total.rhs:
        return None
    if total.parent is not op.parent:
        return None
    if isinstance(total, arith.AddF) and not {"reassoc", "nsz"} <= total.fastmath_flags:
        return Declined("taking in the sum after it needs fastmath<reassoc,nsz> there", total)
    other = total.rhs if total.lhs is op.result else total.lhs
    build.replace(total, variant(op, acc=other))
    return True
