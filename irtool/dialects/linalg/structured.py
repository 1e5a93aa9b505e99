"""The interface of all structured ops, and the two ops that stand only in their bodies."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Self

from irtool.dialects.linalg.indexing import check_maps, loop_sources, scalar_types, shape_of
from irtool.ir.affine import Dim
from irtool.ir.constraints import ANY_TYPE, RANKED_MEMREF, RANKED_TENSOR
from irtool.ir.core import Operation, Value
from irtool.ir.effects import ComputesEffects, Effect
from irtool.ir.field_rules import counted
from irtool.ir.fields import Attr, Body, Operands, Result, Results
from irtool.ir.interfaces import DestinationStyle, LoopNest
from irtool.ir.kinds import integer
from irtool.ir.traits import HasParent, Pure, RecursiveEffects, Terminator, require_types
from irtool.ir.types import (
    INDEX,
    MemRefType,
    Shape,
    TensorType,
    UnrankedMemRefType,
    UnrankedTensorType,
)
from irtool.ir.uniform import MayBeUniform
from irtool.ir.unknown import ForeignOp

TENSOR_OR_MEMREF = RANKED_TENSOR | RANKED_MEMREF


class UpdatesInits(DestinationStyle):
    def verify_signature(self) -> None:
        types = [init.type for init in self.inits]
        tensors = [type for type in types if not isinstance(type, MemRefType)]
        require_types(self, "its results", self.result_types, tensors)


class Structured(UpdatesInits, LoopNest, ComputesEffects, RecursiveEffects, MayBeUniform):
    """A perfect loop nest. Its operands are its `inputs`, then its `inits`.

    At each point of the loops, `body` gets the element of each operand that its indexing map
    picks, and yields a new element for each init. Buffers are updated in place; each tensor
    init gives a result.
    """

    tensors = Results(RANKED_TENSOR)
    body = Body("one", terminator="linalg.yield")

    @classmethod
    def build(cls, **fields: Any) -> Self:
        inits = [fields["init"]] if "init" in fields else fields.get("inits", ())
        tensors = [init.type for init in inits if isinstance(init.type, TensorType)]
        return super().build(**{"tensors": tensors, **fields})

    @property
    def inputs(self) -> Sequence[Value]:
        return self.operands[: len(self.operands) - len(self.inits)]

    @property
    def loop_sources(self) -> list[tuple[int, int]]:
        """For each loop, the operand and the dimension whose size it has."""
        return [source for _, source in sorted(loop_sources(self.indexing_maps).items())]

    @property
    def loop_sizes(self) -> Shape:
        """How often each loop runs; None where no operand's type tells."""
        shapes = [shape_of(operand.type) for operand in self.operands]
        sizes = [shapes[operand][dimension] for operand, dimension in self.loop_sources]
        for map, shape in zip(self.indexing_maps, shapes, strict=True) if None in sizes else ():
            for index, size in zip(map.results, shape, strict=True):
                if isinstance(index, Dim) and sizes[index.position] is None:
                    sizes[index.position] = size
        return tuple(sizes)

    @property
    def uses_indices(self) -> bool:
        """Whether the body asks where in the loops it is."""
        return any(isinstance(op, Index) for op in self.body.entry)

    def reads_elements(self, operand: int) -> bool:
        """Whether the body uses the elements of the operand with this number."""
        return bool(self.body.entry.args[operand].users)

    @property
    def is_speculatable(self) -> bool:
        # Sizes that are known only at run time may disagree.
        return all(None not in shape_of(type) for type in self.operand_types)

    def uniform_element(self) -> Value | None:
        block = self.body.entry
        if block.first is not block.last or not len(self.results) == len(self.inits) == 1:
            return None
        if not self.indexing_maps[-1].is_permutation:
            return None
        value = block.terminator.operands[0]
        return self.operands[value.index] if value.block is block else value

    def own_effects(self) -> Sequence[Effect]:
        effects = []
        for number, operand in enumerate(self.operands):
            if isinstance(operand.type, MemRefType):
                if self.reads_elements(number):
                    effects.append(Effect("read", operand))
                if number >= len(self.inputs):
                    effects.append(Effect("write", operand))
        return effects

    def check_own_shapes(self) -> None:
        """Check what `indexing_maps` and `iterator_types` rely on."""

    def verify_signature(self) -> None:
        containers = {type(each) for each in self.operand_types}
        if containers & {UnrankedTensorType, UnrankedMemRefType}:
            raise self.error("cannot loop over an unranked operand")
        if self.operands and (TensorType in containers) == (MemRefType in containers):
            raise self.error("needs either tensors or memrefs as operands, and not both")
        self.check_own_shapes()
        check_maps(self, self.indexing_maps, len(self.iterator_types), self.operand_types)

    def verify(self) -> None:
        wanted = scalar_types([operand.type for operand in self.operands])
        require_types(self, "the arguments of its body", self.regions[0].entry.arg_types, wanted)


def _loop_nest_around(op: Operation) -> Structured | None:
    """None where the parent is foreign, and so may be a structured op of another dialect."""
    parent = op.parent_op
    if isinstance(parent, Structured):
        return parent
    if isinstance(parent, ForeignOp):
        return None
    raise op.error("must be directly inside a structured op, such as 'linalg.generic'")


class Yield(Terminator, Pure, name="linalg.yield"):
    """Ends the body of a structured op, with the new element of each init."""

    values = Operands(ANY_TYPE)

    syntax = "($values^)? attr-dict (`:` type($values)^)?"

    def verify(self) -> None:
        if nest := _loop_nest_around(self):
            wanted = scalar_types([init.type for init in nest.inits])
            require_types(self, "its operands", self.operand_types, wanted)


class Index(HasParent, Pure, name="linalg.index"):
    """The current iteration of loop number `dim` of the structured op around it."""

    dim = Attr(integer(minimum=0))
    result = Result(INDEX)

    syntax = "$dim attr-dict `:` type($result)"

    def verify(self) -> None:
        nest = _loop_nest_around(self)
        if nest and self.dim >= (count := len(nest.iterator_types)):
            raise self.error(f"asks for loop {self.dim}, but there are {counted(count, 'loop')}")
