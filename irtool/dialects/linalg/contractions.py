"""The ops that sum products of two inputs: matmul, its relatives, and contract."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import ClassVar

from irtool.dialects.linalg.attributes import MAPS, PARALLEL, REDUCTION
from irtool.dialects.linalg.formulas import ByFormula, maps_of, multiply_accumulate
from irtool.dialects.linalg.indexing import scalar_types
from irtool.dialects.linalg.named import MAPS_MEMO, Casting, Named, declare, parse_maps
from irtool.dialects.scalar_ops import scalar_op_name
from irtool.dialects.scalars import Scalars
from irtool.ir.affine import AffineMap, Binary, Constant, Dim
from irtool.ir.core import Value
from irtool.ir.effects import is_effect_free
from irtool.ir.fields import Attr
from irtool.ir.types import FloatType, IntegerType, bit_width
from irtool.ir.unknown import UnknownOp
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState


class Contraction(Named):
    """Adds products of an element of each of its first two inputs to the init."""

    def verify(self) -> None:
        if len(self.operands) == 3 and not self._multiplies_and_adds():
            raise self.error("needs a body that adds the product of its inputs to its init")

    def _multiplies_and_adds(self) -> bool:
        lhs, rhs, total = (block := self.body.entry).args
        terms = _operands_of("add", _before_casts(block.terminator.operands[0]))
        products = [_operands_of("mul", term) for term in terms if term is not total]
        return total in terms and products in ([[lhs, rhs]], [[rhs, lhs]])


def _before_casts(value: Value) -> Value:
    while (op := value.producer) and len(op.operands) == 1:
        if not (isinstance(op, UnknownOp) or is_effect_free(op)):
            break
        value = op.operands[0]
    return value


def _operands_of(function: str, value: Value) -> list[Value]:
    """Nothing, unless `value` is a result of `function`."""
    op = value.producer
    if op is None or op.name != scalar_op_name(function, value.type):
        return []
    return [_before_casts(operand) for operand in op.operands]


class NamedContraction(Contraction, ByFormula):
    """A contraction whose maps are fixed."""

    def compute(self, body: Scalars) -> Value:
        return multiply_accumulate(body)


_NAMED = {
    "dot": ("k: k, k -> ", "the dot product of two vectors"),
    "matvec": ("mk: mk, k -> m", "a matrix times a vector"),
    "vecmat": ("nk: k, kn -> n", "a vector times a matrix"),
    "batch_matvec": ("bmk: bmk, bk -> bm", "a batch of matrices times vectors"),
    "batch_vecmat": ("bnk: bk, bkn -> bn", "a batch of vectors times matrices"),
    "mmt4d": ("mnkijl: mkil, nkjl -> mnij", "a tiled matrix times the transpose of another"),
    "batch_mmt4d": ("bmnkijl: bmkil, bnkjl -> bmnij", "a batch of `mmt4d` products"),
    "quantized_matmul": ("mnk: mk, kn, , -> mn", "the product of two matrices less zero points"),
    "quantized_batch_matmul": ("bmnk: bmk, bkn, , -> bmn", "a batch of quantized products"),
}
for _name, (_formula, _what) in _NAMED.items():
    declare(_name, NamedContraction, f"Adds {_what} to the init.", formula=_formula)


class _MapsFirst(Casting):
    """Written with `indexing_maps = [...]` first, unless they are the default."""

    spelled = ("indexing_maps", MAPS_MEMO)

    @classmethod
    def parse(cls, p: OpParser, state: OperationState) -> None:
        maps = parse_maps(p) or cls.definition.defaults.get("indexing_maps")
        if maps is None:
            raise p.expected("'indexing_maps'")
        state.attrs["indexing_maps"] = maps
        super().parse(p, state)

    def print(self, p: OpPrinter) -> str:
        maps = self.attrs["indexing_maps"]
        if maps is self.definition.defaults.get("indexing_maps"):
            return super().print(p)
        return f" indexing_maps = {p.attribute(maps)}{super().print(p)}"


class _GivenMaps(Contraction, _MapsFirst):
    input_count = 2

    def compute(self, body: Scalars) -> Value:
        return multiply_accumulate(body, self.casts_unsigned)

    def check_own_shapes(self) -> None:
        super().check_own_shapes()
        maps = self.indexing_maps
        if len(maps) != 3 or not all(each.is_projected_permutation for each in maps):
            raise self.error("needs three indexing maps, each of which lists distinct loops")


def _check_contracted_loops(op: Named, maps: Sequence[AffineMap]) -> None:
    lhs, rhs, init = (set(each.results) for each in maps)
    if stray := (lhs ^ rhs) - init:
        loop = min(each.position for each in stray if isinstance(each, Dim))
        raise op.error(f"uses loop d{loop} for one input only, and not for the init")
    if not (lhs & rhs) - init:
        raise op.error("needs a loop that indexes both inputs but not the init")


class Contract(_GivenMaps, name="linalg.contract"):
    """Sums products over the loops that index both inputs but not the init."""

    indexing_maps = Attr(MAPS)

    def verify_signature(self) -> None:
        _check_contracted_loops(self, self.indexing_maps)


class ScaledContract(_MapsFirst, name="linalg.scaled_contract"):
    """Like `linalg.contract`, where each input is followed by the scales that multiply it."""

    indexing_maps = Attr(MAPS)

    input_count = 4

    def compute(self, body: Scalars) -> Value:
        lhs, lhs_scale, rhs, rhs_scale, total = body.args
        factors = [self._scaled(body, lhs, lhs_scale), self._scaled(body, rhs, rhs_scale)]
        return body.apply("add", total, body.apply("mul", *factors))

    def _scaled(self, body: Scalars, value: Value, scale: Value) -> Value:
        type, given = body.args[-1].type, value.type
        is_float = isinstance(given, FloatType) and isinstance(type, FloatType)
        if is_float and bit_width(given) < bit_width(type) and scale.type is FloatType("f8E8M0FNU"):
            return body.op("arith.scaling_extf", [value, scale], type)
        return body.apply("mul", *[body.cast(v, type, self.casts_unsigned) for v in (value, scale)])

    def verify_signature(self) -> None:
        lhs, _, rhs, _, total = scalar_types(self.operand_types)
        if not isinstance(total, FloatType):
            raise self.error("needs an init of floats")
        for type in (lhs, rhs):
            if not isinstance(type, FloatType | IntegerType) or type.width > total.width:
                raise self.error(f"needs inputs of integers or floats, no wider than {total}")
        maps = self.indexing_maps
        if not all(each.is_projected_permutation for each in maps[::2]):
            raise self.error("needs the maps of its inputs and its init to list distinct loops")
        _check_contracted_loops(self, maps[::2])
        for scaled, scales in (maps[0:2], maps[2:4]):
            for index in scales.results:
                loop = index
                if isinstance(index, Binary) and isinstance(index.rhs, Constant):
                    loop = index.lhs if index.kind == "floordiv" else index
                if loop not in scaled.results:
                    raise self.error("needs a scale to follow its input's loops, or blocks of them")


class _MatrixProduct(_GivenMaps):
    """Its maps may transpose or broadcast an operand, in the ways that `layouts` lists."""

    loops: ClassVar[str]
    reductions: ClassVar[str]
    layouts: ClassVar[Sequence[Collection[str] | None]]
    """For each operand, the orders of loops that may index it; None for any."""

    @property
    def iterator_types(self) -> Sequence[str]:
        return tuple(REDUCTION if loop in self.reductions else PARALLEL for loop in self.loops)

    def verify_signature(self) -> None:
        for number, (given, allowed) in enumerate(
            zip(self.indexing_maps, self.layouts, strict=True)
        ):
            layout = "".join(self.loops[i.position] for i in given.results if isinstance(i, Dim))
            if allowed is not None and layout not in allowed:
                raise self.error(
                    f"cannot index operand #{number} by ({', '.join(layout)}), where its loops are "
                    f"({', '.join(self.loops)}); it takes {', '.join(allowed)}"
                )


_BATCH_LHS = ("bmk", "bkm", "bk", "mk", "k")
_BATCH_RHS = ("bkn", "bnk", "bk", "kn", "k")


class Matmul(_MatrixProduct, name="linalg.matmul"):
    """Adds the product of two matrices to the init."""

    indexing_maps = Attr(MAPS, default=maps_of("mnk: mk, kn -> mn"))

    loops, reductions = "mnk", "k"
    layouts = (("mk", "km", "k"), ("kn", "nk", "k"), None)


class BatchMatmul(_MatrixProduct, name="linalg.batch_matmul"):
    """Adds the product of each pair of matrices in two batches to its own matrix of the init."""

    indexing_maps = Attr(MAPS, default=maps_of("bmnk: bmk, bkn -> bmn"))

    loops, reductions = "bmnk", "k"
    layouts = (_BATCH_LHS, _BATCH_RHS, ["bmn"])


class BatchReduceMatmul(_MatrixProduct, name="linalg.batch_reduce_matmul"):
    """Adds the products of all pairs of matrices in two batches to the one matrix of the init."""

    indexing_maps = Attr(MAPS, default=maps_of("bmnk: bmk, bkn -> mn"))

    loops, reductions = "bmnk", "bk"
    layouts = (_BATCH_LHS, _BATCH_RHS, ["mn"])
