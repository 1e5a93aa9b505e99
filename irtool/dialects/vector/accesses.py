"""How an op that moves vectors to and from a memref or a tensor reaches one element."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from irtool.dialects.shaped.rules import require_per_dimension
from irtool.dialects.vector.lanes import arith
from irtool.ir.constraints import RANKED_MEMREF, RANKED_TENSOR, Constraint
from irtool.ir.core import Block, Region, Value
from irtool.ir.effects import ComputesEffects, Effect
from irtool.ir.fields import EffectKind, Operand, Operands
from irtool.ir.types import INDEX, IndexType, MemRefType, RankedType, TensorType
from irtool.rewrite.builder import Builder

MEMREF_OR_TENSOR: Constraint[MemRefType | TensorType] = RANKED_MEMREF | RANKED_TENSOR


class VectorAccess(ComputesEffects):
    """Reads or writes elements of `base`, from `indices` on."""

    base: Operand[MemRefType | TensorType] | Operand[MemRefType]
    indices: Operands[IndexType]
    access: EffectKind

    def own_effects(self) -> Sequence[Effect]:
        return [Effect(self.access, self.base)] if isinstance(self.base.type, MemRefType) else []

    def verify_signature(self) -> None:
        type: RankedType = self.base.type
        require_per_dimension(self, "indices", self.indices, type)


def shifted(build: Builder, index: Value, amount: int | Value) -> Value:
    if isinstance(amount, Value):
        return arith(build, "addi", index, amount)
    return arith(build, "addi", index, build.constant(amount, INDEX)) if amount else index


def size_of(build: Builder, base: Value, dim: int) -> Value:
    assert isinstance(base.type, RankedType)
    if (size := base.type.shape[dim]) is not None:
        return build.constant(size, INDEX)
    dialect = "memref" if isinstance(base.type, MemRefType) else "tensor"
    return build.create(f"{dialect}.dim", base, build.constant(dim, INDEX)).results[0]


def guarded(
    build: Builder,
    condition: Value | None,
    then: Callable[[Builder], Sequence[Value]],
    otherwise: Sequence[Value],
) -> Sequence[Value]:
    """What `then` builds, run only if `condition` holds or there is none."""
    if condition is None:
        return then(build)
    taken, skipped = Block(), Block()
    build.at_end(taken).create("scf.yield", *then(build.at_end(taken)))
    build.at_end(skipped).create("scf.yield", *otherwise)
    regions = [Region([taken]), Region([skipped] if otherwise else [])]
    types = [value.type for value in otherwise]
    return build.create("scf.if", condition, types=types, regions=regions).results


def read_element(
    build: Builder, base: Value, at: Sequence[Value], condition: Value | None, default: Value | None
) -> Value:
    name = "memref.load" if isinstance(base.type, MemRefType) else "tensor.extract"
    otherwise = [default] if default else []
    return guarded(build, condition, lambda b: b.create(name, base, *at).results, otherwise)[0]


def write_element(
    build: Builder, base: Value, at: Sequence[Value], condition: Value | None, element: Value
) -> Value:
    """Returns the memref, or the new tensor."""
    if isinstance(base.type, MemRefType):
        guarded(
            build, condition, lambda b: b.create("memref.store", element, base, *at).results, []
        )
        return base

    def insert(b: Builder) -> Sequence[Value]:
        return b.create("tensor.insert", element, base, *at).results

    return guarded(build, condition, insert, [base])[0]
