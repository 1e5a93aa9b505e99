"""Accesses to a memref at subscripts that an affine map gives."""

from __future__ import annotations

from irtool.dialects.affine.maps import parse_inline, print_access, require_inputs
from irtool.dialects.affine.validity import Role, RoleCheck, UsesRoles
from irtool.dialects.prefetching import PrefetchHints
from irtool.ir.attributes import AffineMapAttr
from irtool.ir.constraints import ANY_TYPE, RANKED_MEMREF, Constraint
from irtool.ir.core import Value
from irtool.ir.field_rules import counted
from irtool.ir.fields import Attr, Operand, Operands, Result
from irtool.ir.kinds import AFFINE_MAP
from irtool.ir.types import INDEX, IndexType, MemRefType, VectorType, element_of
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState

_VECTOR: Constraint[VectorType] = Constraint(
    "a vector of rank 1 or more", lambda t: isinstance(t, VectorType) and t.rank > 0
)


class Access(UsesRoles):
    """Addresses `memref` at the results of `map` over `indices`."""

    # Each op declares these two itself, where they belong among its operands.
    memref: Operand[MemRefType]
    indices: Operands[IndexType]
    map = Attr(AFFINE_MAP)

    @classmethod
    def parse_access(cls, p: OpParser, state: OperationState) -> None:
        state.operands["memref"] = [p.operand()]
        map, state.operands["indices"] = parse_inline(p)
        state.attrs["map"] = AffineMapAttr(map)

    def print_access(self, p: OpPrinter) -> str:
        return print_access(p, self.memref, self.map, self.indices)

    def verify_signature(self) -> None:
        rank, given = self.memref.type.rank, len(self.map.results)
        if given != rank:
            raise self.error(f"needs {counted(rank, 'subscript')} for its memref, but has {given}")
        require_inputs(self, "its map", self.map, self.indices)

    def verify_roles(self, check: RoleCheck) -> None:
        # As in MLIR, a dimension may stand in the place of a symbol here.
        check.require(self, self.indices, Role.DIMENSION)


class Load(Access, name="affine.load"):
    """Reads one element of `memref`."""

    memref = Operand(RANKED_MEMREF, effects=["read"])
    indices = Operands(INDEX)
    result = Result(ANY_TYPE, like="memref", via=element_of)

    syntax = "custom<access>($map) attr-dict `:` type($memref)"


class Store(Access, name="affine.store"):
    """Writes `value` to one element of `memref`."""

    value = Operand(ANY_TYPE, like="memref", via=element_of)
    memref = Operand(RANKED_MEMREF, effects=["write"])
    indices = Operands(INDEX)

    syntax = "$value `,` custom<access>($map) attr-dict `:` type($memref)"


def _require_same_element(op: Access, vector: Value[VectorType]) -> None:
    wanted, given = op.memref.type.element, vector.type.element
    if given is not wanted:
        raise op.error(f"needs a vector of {wanted}, as its memref holds, but it is of {given}")


class VectorLoad(Access, name="affine.vector_load"):
    """Reads a vector from the elements of `memref` that start at the subscripts."""

    memref = Operand(RANKED_MEMREF, effects=["read"])
    indices = Operands(INDEX)
    result = Result(_VECTOR)

    syntax = "custom<access>($map) attr-dict `:` type($memref) `,` type($result)"

    def verify_signature(self) -> None:
        _require_same_element(self, self.result)


class VectorStore(Access, name="affine.vector_store"):
    """Writes the vector `value` to the elements of `memref` that start at the subscripts."""

    value = Operand(_VECTOR)
    memref = Operand(RANKED_MEMREF, effects=["write"])
    indices = Operands(INDEX)

    syntax = "$value `,` custom<access>($map) attr-dict `:` type($memref) `,` type($value)"

    def verify_signature(self) -> None:
        _require_same_element(self, self.value)


class Prefetch(Access, PrefetchHints, name="affine.prefetch"):
    """Hints that an element will be needed soon; `locality` runs from 0 (once) to 3 (keep it)."""

    memref = Operand(RANKED_MEMREF)
    indices = Operands(INDEX)

    syntax = """
        custom<access>($map) `,` custom<hints>($is_write, $locality, $is_data_cache)
        attr-dict `:` type($memref)
    """
