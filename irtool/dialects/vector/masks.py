"""Masks, and the op that puts another op under one."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.dialects.vector.lanes import arith, pack, points
from irtool.dialects.vector.rules import (
    MASK,
    UNIT,
    extents,
    is_scalable,
    require_type,
    shape_of,
)
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.core import Block, Operation, Region, Value
from irtool.ir.fields import Attr, Body, Operand, Operands, OptionalOperand, Result, Results
from irtool.ir.interfaces import RegionBranch
from irtool.ir.kinds import I64_ARRAY
from irtool.ir.traits import (
    Elementwise,
    FixedRegions,
    Pure,
    RecursiveEffects,
    Terminator,
    require_types,
)
from irtool.ir.types import I1, INDEX, VectorType
from irtool.ir.unknown import ForeignOp, UnknownOp
from irtool.rewrite.builder import Builder
from irtool.rewrite.decomposition import Decomposable
from irtool.syntax.ops.custom import CustomSyntax
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState


class LeadingMask(Pure, Decomposable):
    """True where each coordinate is less than the size given for its dimension."""

    result: Result[VectorType]

    @property
    def sizes(self) -> Sequence[int | Value]:
        raise NotImplementedError

    def verify_signature(self) -> None:
        if len(self.sizes) != (wanted := self.result.type.rank or 1):
            raise self.error(f"needs one size for each dimension ({wanted}), not {len(self.sizes)}")


class ConstantMask(LeadingMask, name="vector.constant_mask"):
    """A mask that is true in a box at the origin, whose sizes are constants."""

    mask_dim_sizes = Attr(I64_ARRAY)
    result = Result(MASK)

    syntax = "$mask_dim_sizes attr-dict `:` type($result)"

    @property
    def sizes(self) -> Sequence[int]:
        return self.mask_dim_sizes

    def verify_signature(self) -> None:
        type = self.result.type
        for size, (extent, scalable) in zip(self.sizes, extents(type) or [UNIT], strict=True):
            if not 0 <= size <= extent or (scalable and 0 < size < extent):
                raise self.error(f"cannot set {size} elements along a dimension of {type}")
        if any(self.sizes) and not all(self.sizes):
            raise self.error("needs all of its sizes to be 0 if one is")

    def decompose(self, build: Builder) -> Value | None:
        if is_scalable(self):
            return None
        bits = [build.constant(0, I1), build.constant(1, I1)]
        inside = (
            all(index < size for index, size in zip(point, self.sizes, strict=True))
            for point in points(shape_of(self.result.type) or [1])
        )
        return pack(build, [bits[each] for each in inside], self.result.type)


class CreateMask(LeadingMask, name="vector.create_mask"):
    """A mask that is true in a box at the origin. A size may be negative or too large."""

    bounds = Operands(INDEX)
    result = Result(MASK)

    syntax = "$bounds attr-dict `:` type($result)"

    @property
    def sizes(self) -> Sequence[Value]:
        return self.bounds

    def decompose(self, build: Builder, *bounds: Value) -> Value | None:
        if is_scalable(self):
            return None
        bits: list[Value] = []
        for bound, size in zip(bounds, shape_of(self.result.type) or [1], strict=True):
            indices = [build.constant(index, INDEX) for index in range(size)]
            row = [arith(build, "cmpi", i, bound, predicate="slt") for i in indices]
            bits = [arith(build, "andi", outer, bit) for outer in bits for bit in row] or row
        return pack(build, bits, self.result.type)


class Maskable(Decomposable):
    """May stand in a `vector.mask`, which then says at which of its points it does anything."""

    @property
    def mask_type(self) -> VectorType:
        raise NotImplementedError

    @property
    def masking_op(self) -> Mask | None:
        parent = self.parent_op
        return parent if isinstance(parent, Mask) else None

    @property
    def masks_its_result(self) -> bool:
        """Whether the dimensions of the mask are those of the result, in their order."""
        return False

    @property
    def can_decompose(self) -> bool:
        return not is_scalable(self)

    def decompose_masked(
        self, build: Builder, mask: Value | None, operands: Sequence[Value]
    ) -> Sequence[Value]:
        """Like `decompose`, for vectors of fixed length, under `mask` if there is one."""
        raise NotImplementedError

    def decompose(self, build: Builder, *operands: Value) -> Sequence[Value] | None:
        if self.masking_op or not self.can_decompose:
            return None
        return self.decompose_masked(build, None, operands)


class Yield(Terminator, Pure, name="vector.yield"):
    """Ends the region of a `vector.mask`."""

    values = Operands(ANY_TYPE)

    syntax = "attr-dict ($values^ `:` type($values))?"


class Mask(
    RecursiveEffects, RegionBranch, FixedRegions, Decomposable, CustomSyntax, name="vector.mask"
):
    """Runs the one op in `body` only where `mask` is true.

    Elsewhere a reduction takes in nothing and a write changes nothing. A read gives the elements
    of `passthru` there, or else its own padding.
    """

    mask = Operand(MASK)
    passthru = OptionalOperand(ANY_TYPE)
    outputs = Results(ANY_TYPE)
    body = Body("one", terminator="vector.yield")

    runs = "once"

    @classmethod
    def around(cls, op: Operation, mask: Value, passthru: Value | None = None) -> Mask:
        """A new op that holds the detached `op`."""
        block = Block()
        block.insert(op)
        block.insert(Yield.build(values=op.results))
        body = Region([block])
        return cls.build(mask=mask, passthru=passthru, outputs=op.result_types, body=body)

    @property
    def masked(self) -> Operation | None:
        first = self.body.entry.first
        return None if first is self.body.entry.last else first

    @property
    def decomposed_operands(self) -> Sequence[Value]:
        return (*self.operands, *(self.masked or self.body.entry.terminator).operands)

    def decompose(self, build: Builder, mask: Value, *rest: Value) -> Sequence[Value] | None:
        op, operands = self.masked, rest[len(self.operands) - 1 :]
        if op is None:
            results: Sequence[Value] = operands
        elif isinstance(op, Maskable) and op.can_decompose:
            results = op.decompose_masked(build, mask, operands)
        else:
            return None
        if self.passthru is None:
            return results
        if not self.has_mask_of_result:
            return None
        return [arith(build, "select", mask, results[0], rest[0])]

    @property
    def has_mask_of_result(self) -> bool:
        """Whether each bit of the mask belongs to the element of the result at its own place."""
        op, type = self.masked, self.mask.type
        is_in_order = not isinstance(op, Maskable) or op.masks_its_result
        return is_in_order and [extents(each) for each in self.result_types] == [extents(type)]

    @classmethod
    def parse(cls, p: OpParser, state: OperationState) -> None:
        state.operands["mask"] = [p.operand()]
        if p.accept(","):
            state.operands["passthru"] = [p.operand()]
        state.regions["body"] = [p.region()]
        state.add_attrs(p.attr_dict())
        state.types["mask"] = [p.colon_type()]
        state.types["outputs"] = results = p.arrow_types()
        if results and any(isinstance(b.last, ForeignOp) for b in state.regions["body"][0].blocks):
            raise state.error("holds a foreign op, whose results are not known")
        state.types["passthru"] = results[: len(state.operands.get("passthru", ()))]

    def complete(self) -> None:
        block = self.body.entry if self.body.blocks else self.body.append(Block())
        if not isinstance(last := block.last, Yield):
            block.insert(Yield.build(values=last.results if last else ()).copy_location(self))

    def print(self, p: OpPrinter) -> str:
        inner = p.region(self.body, terminator=self.masked is None)[1:-1].strip()
        if self.masked and self.masked.results:
            inner = inner.partition(" = ")[2]
        types = p.type(self.mask.type) + p.arrow_types(self.result_types)
        return f" {p.values(self.operands)} {{ {inner} }}{p.attr_dict(self)} : {types}"

    def verify(self) -> None:
        *inside, end = self.body.entry
        require_types(self, "the values that it yields", end.operand_types, self.result_types)
        if len(inside) > 1 or self.body.entry.args:
            raise self.error("needs a region of one op, without arguments")
        if self.passthru is not None:
            require_types(self, "its results", self.result_types, [self.passthru.type])
        for op in inside:
            if end.operands != op.results:
                raise self.error("needs to yield the results of the op that it masks")
            if isinstance(op, Maskable):
                require_type(self, "its mask", self.mask.type, op.mask_type)
            elif not isinstance(op, UnknownOp | Elementwise):
                raise self.error(f"cannot mask '{op.name}'")
