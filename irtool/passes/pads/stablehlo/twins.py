"""Swaps pads, slices and concatenations for their twins of the tensor dialect, and back."""

from __future__ import annotations

from itertools import islice
from typing import Any

from irtool.analysis.constants.evaluation import evaluate_scalars
from irtool.dialects import arith, func, tensor
from irtool.dialects.builtin import UnrealizedConversionCast
from irtool.dialects.shaped.rules import total
from irtool.dialects.stablehlo.conversions import Convert
from irtool.dialects.stablehlo.convolutions import Convolution
from irtool.dialects.stablehlo.inference import INDEX_LIST, TakesSizes
from irtool.dialects.stablehlo.padding import Pad
from irtool.dialects.stablehlo.slicing import Concatenate, Slice
from irtool.dialects.stablehlo.types import is_plain_tensor, is_static_tensor
from irtool.dialects.stablehlo.windows import EDGES, Edges
from irtool.ir.attributes import FloatAttr, IntegerAttr
from irtool.ir.core import Operation, Value
from irtool.ir.elements import DenseElementsAttr
from irtool.ir.symbols import Symbols
from irtool.ir.traits import ConstantLike, constant_of, discardable, is_bare
from irtool.ir.types import TensorType, Type
from irtool.ir.unknown import UnknownOp
from irtool.passes.pads import emission
from irtool.passes.pads.fills import Fill, fill_of
from irtool.passes.pads.stablehlo.spelling import Speller
from irtool.rewrite import Builder, Declined, Remarks
from irtool.transforms.analyses import Analyses
from irtool.transforms.slices import Box


class Twins:
    def __init__(self, root: Operation, remarks: Remarks) -> None:
        self._root, self._remarks, symbols = root, remarks, Symbols()
        self._scalars: dict[tuple[Value, Type], Value] = {}
        self._originals: dict[Operation, Operation] = {}
        """By its twin, each op that was replaced. It stays in place, without its tensors."""
        ops, known = root.walk(), Analyses()
        self._old = set(ops)
        calls = [op for op in ops if isinstance(op, func.Call)]
        self._wrapped = {
            op: _wrapped_pad(symbols.lookup(op, op.callee_name or ""), op) for op in calls
        }
        # JAX works out a list of sizes before it compiles, and cannot do so for one with a pad.
        has_size_lists = any(isinstance(op, TakesSizes) for op in ops)
        for op in ops:
            if (
                has_size_lists
                and isinstance(op, Concatenate)
                and INDEX_LIST.accepts(op.result.type)
            ):
                continue
            if isinstance(op, Pad | Slice | Concatenate | func.Call) and known.is_ordered(op):
                self._replace(op)

    def _replace(self, op: Operation) -> None:
        build = Builder(op)
        twin: Operation | Declined | None = None
        if any(getattr(type, "rank", None) == 0 for type in op.result_types):
            return  # It may be a padding value, which must stay what it is.
        if isinstance(op, Pad):
            twin = self._pad(op, op.source, op.fill, build)
        elif isinstance(op, func.Call):
            if pad := self._wrapped[op]:
                twin = self._pad(pad, op.operands[0], op.operands[1], build)
        elif not all(map(is_static_tensor, (*op.operand_types, *op.result_types))):
            return
        elif isinstance(op, Slice):
            sizes = [size or 0 for size in op.result.type.shape]
            twin = Box(op.starts, sizes, op.strides).extract(op.source, build)
        elif isinstance(op, Concatenate):
            fields = {"dim": op.dimension, "inputs": op.inputs, "result": op.result.type}
            twin = build.insert(tensor.Concat.build(**fields))
        if isinstance(twin, Declined):
            self._remarks.declined(op, twin)
        elif twin is not None:
            twin.attrs = {**twin.attrs, **discardable(op)}
            twin.results[0].name = op.results[0].name
            op.results[0].replace_uses(twin.results[0])
            op.set_operands(op.operands[_tensor_count(twin) :])
            self._originals[twin] = op

    def _pad(
        self, op: Pad, source: Value[Any], fill: Value, build: Builder
    ) -> Operation | Declined:
        type = op.result.type
        shape = tuple(map(total, zip(source.type.shape, op.low, op.high, strict=True)))
        if any(op.interior):
            return Declined("a pad has interior padding")
        if not (is_plain_tensor(source.type) and is_plain_tensor(type)) or shape != type.shape:
            return Declined("its types are quantized, have bounds, or differ in a static size")
        if any(
            n is None and min(edges) < 0
            for n, *edges in zip(type.shape, op.low, op.high, strict=True)
        ):
            return Declined("it crops a dimension whose size is not known")
        if isinstance(before := source.producer, UnknownOp) and any(
            isinstance(each.producer, Pad | tensor.Pad) for each in before.operands
        ):
            reason = f"the unknown op '{before.name}' lies between the pads"
            self._remarks.declined(build.op, Declined(reason, before))
        scalar = Fill.of(self._scalar(fill, type.element, build))
        return emission.surround(source, op.low, op.high, scalar, type.shape, build)

    def _scalar(self, fill: Value[Any], element: Type, build: Builder) -> Value:
        """The element of `fill`, converted. It is at hand wherever `fill` is."""
        if isinstance(op := fill.producer, Convert) and fill.type.element is element:
            fill = op.operand if op.operand.type.rank == 0 else fill  # type: ignore[union-attr]
        if (fill, element) not in self._scalars:
            assert fill.block is not None
            build = build.after(fill.producer) if fill.producer else build.at_start(fill.block)
            number: Any = None
            if isinstance(attr := constant_of(fill), DenseElementsAttr):
                conversion = Convert([Value(fill.type)], [TensorType((), element)])
                [number] = evaluate_scalars(conversion, [attr.element(0)]) or [None]
                number = attr.element(0) if fill.type.element is element else number
            is_known = isinstance(number, IntegerAttr | FloatAttr)
            new = (
                arith.Constant.of(number)
                if is_known
                else UnrealizedConversionCast([fill], [element])
            )
            self._scalars[fill, element] = build.insert(new).results[0]
        return self._scalars[fill, element]

    def fold_into_convolutions(self) -> None:
        for op in self._root.walk():
            if not isinstance(op, Convolution):
                continue
            pad = op.lhs.producer
            if not isinstance(pad, tensor.Pad) or pad in self._old:
                continue
            if isinstance(edges := _edges_with(op, pad), Declined):
                self._remarks.declined(pad, edges)
                continue
            op.set_attr("padding", EDGES.encode(edges))
            op.set_operands([pad.source, op.rhs])
            self._remarks.remark(op, "folded the pad into the convolution's own padding", pad)
            if not pad.result.users:
                pad.erase()

    def restore(self) -> None:
        fills: list[Value] = []
        alive = set(self._root.walk())
        for twin, op in self._originals.items():
            if op not in alive:
                continue
            if twin.parent is not None and twin.next is op and twin.result_types == op.result_types:
                op.set_operands([*twin.operands[: _tensor_count(twin)], *op.operands])
                twin.results[0].replace_uses(op.results[0])
                twin.erase()
            else:
                fills += op.operands
                op.erase()
        Speller(self._old, {scalar: fill for (fill, _), scalar in self._scalars.items()}).spell(
            self._root
        )
        for fill in fills:
            producer = fill.producer
            if isinstance(producer, ConstantLike | Convert) and producer.parent and not fill.users:
                fills += producer.operands
                producer.erase()


def _tensor_count(twin: Operation) -> int:
    return len(twin.operands) if isinstance(twin, tensor.Concat) else 1


def _wrapped_pad(function: Operation | None, call: func.Call) -> Pad | None:
    """The pad of a private function that only pads its first argument with its second."""
    if not isinstance(function, func.Func) or len(function.body.blocks) != 1:
        return None
    if function.is_public or function.inlining_obstacle or call.inlining_obstacle:
        return None
    block = function.body.entry
    if len(block.args) != 2 or not is_plain_tensor(type := block.args[1].type) or type.rank:
        return None
    fill: Value
    source, fill = block.args
    ops = list(islice(block, 4))
    if isinstance(ops[0], Convert) and ops[0].operand is fill:
        fill = ops.pop(0).results[0]
    match ops:
        case [Pad() as pad, func.Return() as end] if pad.operands == (source, fill):
            return pad if tuple(end.operands) == (pad.result,) and is_bare(pad) else None
    return None


def _edges_with(op: Convolution, pad: tensor.Pad) -> Edges | Declined:
    """The padding of a convolution that does what `pad` and then `op` do."""
    fill = fill_of(pad)
    constant = fill.constant if isinstance(fill, Fill) else None
    bits = constant.bits if isinstance(constant, FloatAttr) else getattr(constant, "value", None)
    if bits != 0:
        return Declined("a convolution pads with +0, and this padding value may differ", op)
    amounts: Any = list(zip(pad.low, pad.high, strict=True))
    batch, feature, *spatial = (amounts[dim] for dim in op.dimension_numbers.input)
    if batch != (0, 0) or feature != (0, 0):
        return Declined("a convolution pads only its spatial dimensions", op)
    edges = []
    for (low, high), move in zip(spatial, op.windows(op.padding), strict=True):
        if not all(isinstance(amount, int) and 0 <= amount < 1 << 31 for amount in (low, high)):
            return Declined("the pad crops, or is very large", op)
        if (low or high) and move.base_dilation != 1:
            return Declined("the convolution dilates its input, which would dilate the padding", op)
        edges.append((low + move.low, high + move.high))
    return edges
