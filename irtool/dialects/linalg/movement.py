"""linalg.transpose and linalg.broadcast, which move elements without changing them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import ClassVar

from irtool.dialects.linalg.attributes import PARALLEL
from irtool.dialects.linalg.indexing import projection
from irtool.dialects.linalg.named import ImplicitBody
from irtool.dialects.linalg.operand_syntax import (
    infer_results,
    parse_integers,
    parse_operands,
    print_integers,
    print_operands,
)
from irtool.dialects.linalg.structured import TENSOR_OR_MEMREF
from irtool.dialects.scalars import Scalars
from irtool.ir.affine import AffineMap
from irtool.ir.constraints import RANKED_TENSOR
from irtool.ir.core import Value
from irtool.ir.fields import Attr, Operand, Results
from irtool.ir.kinds import I64_ARRAY
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState


@cache
def _indexing_maps(rank: int, *placement: int) -> Sequence[AffineMap]:
    return projection(rank, placement), AffineMap.identity(rank)


class _Movement(ImplicitBody):
    input = Operand(TENSOR_OR_MEMREF)
    init = Operand(TENSOR_OR_MEMREF)

    list_key: ClassVar[str]

    @property
    def placement(self) -> Sequence[int]:
        """For each dimension of `input`, the dimension of `init` that it becomes."""
        raise NotImplementedError

    @property
    def inits(self) -> Sequence[Value]:
        return self.operands[1:]

    @property
    def indexing_maps(self) -> Sequence[AffineMap]:
        return _indexing_maps(self.init.type.rank, *self.placement)

    @property
    def iterator_types(self) -> Sequence[str]:
        return (PARALLEL,) * self.init.type.rank

    def compute(self, body: Scalars) -> Value:
        return body.args[0]

    def verify_signature(self) -> None:
        given = self.input.type
        wanted = given.with_shape([self.init.type.shape[each] for each in self.placement])
        if given is not wanted:
            raise self.error(f"needs its input to be {wanted} to fit the init, but it is {given}")

    @classmethod
    def parse(cls, p: OpParser, state: OperationState) -> None:
        parse_operands(p, state, "input", "init")
        if len(state.types["input"]) != 1 or len(state.types["init"]) != 1:
            raise state.error("needs one input and one init")
        infer_results(state, "init")
        parse_integers(p, state, cls.list_key)

    def print(self, p: OpPrinter) -> str:
        return print_operands(p, self) + print_integers(p, self, self.list_key)


class Transpose(_Movement, name="linalg.transpose"):
    """Reorders dimensions: dimension i of `init` is dimension `permutation[i]` of `input`."""

    permutation = Attr(I64_ARRAY)
    tensors = Results(RANKED_TENSOR, hint="transposed")

    list_key = "permutation"

    @property
    def placement(self) -> Sequence[int]:
        permutation = self.permutation
        return sorted(range(len(permutation)), key=permutation.__getitem__)

    def check_own_shapes(self) -> None:
        rank = self.init.type.rank
        if sorted(self.permutation) != list(range(rank)):
            raise self.error(f"needs 'permutation' to list each of {rank} dimensions once")


class Broadcast(_Movement, name="linalg.broadcast"):
    """Repeats `input` along the `dimensions` that `init` adds to it."""

    dimensions = Attr(I64_ARRAY)
    tensors = Results(RANKED_TENSOR, hint="broadcasted")

    list_key = "dimensions"

    @property
    def placement(self) -> Sequence[int]:
        added = self.dimensions
        return [each for each in range(self.init.type.rank) if each not in added]

    def check_own_shapes(self) -> None:
        if len(self.placement) + len(self.dimensions) != self.init.type.rank:
            raise self.error(f"needs 'dimensions' to be distinct dimensions of {self.init.type}")
