"""The elements of vectors."""

from __future__ import annotations

from irtool.dialects.llvm.families import INTEGERS
from irtool.ir.constraints import ANY_TYPE, Constraint
from irtool.ir.fields import Operand, Result
from irtool.ir.traits import Pure
from irtool.ir.types import VectorType, element_of

VECTORS: Constraint[VectorType] = Constraint(
    "a vector of rank 1", lambda type: isinstance(type, VectorType) and type.rank == 1
)
_POSITION = "$vector `[` $position `:` type($position) `]` attr-dict `:` type($vector)"


class ExtractElement(Pure, name="llvm.extractelement"):
    """The element of `vector` at `position`; poison if there is none."""

    vector = Operand(VECTORS)
    position = Operand(INTEGERS)
    result = Result(ANY_TYPE, like="vector", via=element_of)

    syntax = _POSITION


class InsertElement(Pure, name="llvm.insertelement"):
    """`vector` with `value` at `position`; poison if there is no such element."""

    vector = Operand(VECTORS)
    value = Operand(ANY_TYPE, like="vector", via=element_of)
    position = Operand(INTEGERS)
    result = Result(ANY_TYPE, like="vector")

    syntax = f"$value `,` {_POSITION}"
