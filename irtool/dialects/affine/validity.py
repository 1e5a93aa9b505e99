"""Which index values an affine op may use as dimensions, and which as symbols.

A symbol does not change within its scope, the nearest region of an `AffineScope` op. A dimension is
a symbol, the induction variable of an affine loop, or affine arithmetic on dimensions.
"""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntEnum

from irtool.ir.affine import AffineMap, IntegerSet
from irtool.ir.core import Operation, Region, Value
from irtool.ir.effects import is_effect_free
from irtool.ir.interfaces import LoopLike
from irtool.ir.traits import AffineScope, NoEffect, VerifiedTogether, constant_int
from irtool.ir.types import INDEX, MemRefType
from irtool.ir.unknown import UnknownOp

# Named, not imported, so that an affine.apply does not load these dialects.
_DIM_OPS = ("memref.dim", "tensor.dim")
_SIZE_FIELDS = {
    "memref.alloc": "dynamic_sizes",
    "memref.view": "dynamic_sizes",
    "memref.subview": "sizes",
}
# Of the ops that can be undefined, MLIR refuses only these as the definition of a symbol.
_DIVISIONS = ("arith.divsi", "arith.divui", "arith.ceildivsi", "arith.ceildivui")


class Role(IntEnum):
    """What a value may stand for. Each role includes those before it."""

    NONE = 0
    DIMENSION = 1
    SYMBOL = 2


class AffineLoop(LoopLike):
    """Its induction variables are dimensions."""


class AffineArithmetic(Operation):
    """Its results are dimensions if all its operands are."""


class Roles:
    """The roles of values, each worked out once. The IR must not change while this is in use.

    With `trusting`, an unknown op is whatever allows the most: a scope, and a source of symbols.
    """

    def __init__(self, *, trusting: bool = False) -> None:
        self._trusting = trusting
        self._scopes: dict[Region | None, _Scope] = {}

    def of(self, value: Value, user: Operation) -> Role:
        """The role of `value` at the place of `user`."""
        return self._scope_of(_region_of(user)).role(value)

    def _scope_of(self, region: Region | None) -> _Scope:
        if region not in self._scopes:
            if region is None or region.parent is None or _is_scope(region.parent, self._trusting):
                self._scopes[region] = _Scope(region, self._trusting)
            else:
                self._scopes[region] = self._scope_of(_region_of(region.parent))
        return self._scopes[region]


def _region_of(op: Operation) -> Region | None:
    return op.parent.parent if op.parent else None


def _is_scope(op: Operation | None, trusting: bool) -> bool:
    return isinstance(op, AffineScope) or (trusting and isinstance(op, UnknownOp))


class _Scope:
    def __init__(self, region: Region | None, trusting: bool) -> None:
        self._trusting = trusting
        self._roles: dict[Operation, Role] = {}
        """Of the index results of the ops nested in the scope."""
        self._cast_sources: dict[Value, Value] = {}
        self._outer_regions: set[Region] = set()
        while region is not None:
            self._outer_regions.add(region)
            region = _region_of(region.parent) if region.parent else None

    def role(self, value: Value) -> Role:
        known = self._known(value)
        if isinstance(known, Role):
            return known
        self._settle(known)
        return self._roles[known]

    def _known(self, value: Value) -> Role | Operation:
        """The value's role, or else its producer, which is yet to be looked at."""
        block = value.block
        if value.type is not INDEX or block is None:
            return Role.NONE
        if block.parent in self._outer_regions:
            return Role.SYMBOL
        if value.producer is not None:
            return self._roles.get(value.producer, value.producer)
        loop = block.parent_op
        is_induction = isinstance(loop, AffineLoop) and value.index < len(loop.induction_vars)
        return Role.DIMENSION if is_induction else Role.NONE

    def _settle(self, root: Operation) -> None:
        """Find the role of `root`, and first of all that it depends on."""
        pending: list[tuple[Operation, Sequence[Value] | None]] = [(root, None)]
        while pending:
            op, inputs = pending.pop()
            if inputs is not None:
                lowest = min(map(self.role, inputs), default=Role.SYMBOL)
                if lowest is Role.SYMBOL or isinstance(op, AffineArithmetic):
                    self._roles[op] = lowest
            elif op not in self._roles:
                self._roles[op] = Role.NONE  # Also what a cycle in a graph region finds.
                if (inputs := self._inputs(op)) is not None:
                    pending.append((op, inputs))
                    needed = map(self._known, inputs)
                    pending += [(each, None) for each in needed if isinstance(each, Operation)]

    def _inputs(self, op: Operation) -> Sequence[Value] | None:
        """The values that make the op's results symbols by being so; None if none can."""
        if isinstance(op, UnknownOp):
            return () if self._trusting else None
        if op.name in _DIM_OPS:
            return self._size_inputs(*op.operands)
        if not is_effect_free(op):
            return None
        divisions = (inner for inner in op.walk() if inner.name in _DIVISIONS)
        is_defined = all(isinstance(d, NoEffect) and d.is_speculatable for d in divisions)
        return op.operands if is_defined else None

    def _size_inputs(self, shaped: Value, dimension: Value) -> Sequence[Value] | None:
        if shaped.block and _is_scope(shaped.block.parent_op, self._trusting):
            return ()
        source = self._before_casts(shaped)
        maker, type, index = source.producer, source.type, constant_int(dimension)
        if maker is None or maker.name not in _SIZE_FIELDS or not isinstance(type, MemRefType):
            return None
        if index is None or not 0 <= index < type.rank:
            return None
        if type.shape[index] is not None:
            return ()
        sizes = getattr(maker, _SIZE_FIELDS[maker.name])
        dynamic = [size for size in sizes if isinstance(size, Value)]
        position = type.shape[:index].count(None)
        return dynamic[position : position + 1] or None

    def _before_casts(self, memref: Value) -> Value:
        sources, passed = self._cast_sources, []
        while memref not in sources:
            sources[memref] = memref
            passed.append(memref)
            cast = memref.producer
            if cast and cast.name == "memref.cast":
                source = cast.operands[0]
                memref = source if isinstance(source.type, MemRefType) else memref
        sources.update(dict.fromkeys(passed, sources[memref]))
        return sources[memref]


class RoleCheck:
    """Refuses an operand only if it is wrong whatever the unknown ops turn out to be."""

    def __init__(self) -> None:
        self.possible = Roles(trusting=True)
        self.certain = Roles()

    def require(self, op: Operation, values: Sequence[Value], role: Role) -> None:
        for value in values:
            if self.possible.of(value, op) < role:
                raise op.error(f"cannot use {value.name or 'an operand'} {_ADVICE[role]}")

    def require_inputs(
        self, op: Operation, space: AffineMap | IntegerSet, operands: Sequence[Value]
    ) -> None:
        self.require(op, operands[: space.dims], Role.DIMENSION)
        self.require(op, operands[space.dims :], Role.SYMBOL)


_ADVICE = {
    Role.DIMENSION: "as a dimension: it must be a symbol, the induction variable of an affine "
    "loop, or affine arithmetic on those",
    Role.SYMBOL: "as a symbol: it must be an index that is defined at the top of the function, "
    "or computed from such without effects",
}


class UsesRoles(VerifiedTogether):
    """An op with operands that must be valid dimensions or symbols."""

    def verify_roles(self, check: RoleCheck) -> None:
        raise NotImplementedError

    @staticmethod
    def verify_together(ops: Sequence[UsesRoles]) -> None:
        check = RoleCheck()
        for op in ops:
            op.verify_roles(check)
