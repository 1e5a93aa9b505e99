"""Tensors whose elements are known: making them constants, reading them, rearranging them."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.analysis.constants.evaluation import MAX_ELEMENTS
from irtool.analysis.constants.scalars import uniform_element
from irtool.analysis.sizes import same_sizes
from irtool.dialects import arith, linalg, tensor
from irtool.dialects.shaped.access import ElementAccess
from irtool.ir.attributes import Attribute, FloatAttr, IntegerAttr
from irtool.ir.cloning import Cloner
from irtool.ir.core import Operation, Value
from irtool.ir.effects import is_effect_free
from irtool.ir.elements import DenseElementsAttr
from irtool.ir.traits import ConstantLike, constant_int, constant_of
from irtool.ir.types import IntegerType, TensorType, Type
from irtool.rewrite import Builder, Outcome
from irtool.rewrite.canonical import canonical
from irtool.transforms.editing import only_user, same_encoding

# Reading through a chain of generated tensors copies each body into the next.
_MAX_COPIED_OPS = 32

Scalar = Value | Attribute
"""A constant is its attribute, so two scalars with the same bits are the same object."""

_Reshaping = tensor.CollapseShape | tensor.ExpandShape | tensor.Reshape
_Rearranging = _Reshaping | tensor.ExtractSlice | tensor.Gather | tensor.Concat | tensor.Pad
_UNIFORM_MAKERS = (tensor.Splat, linalg.Fill, ConstantLike)


def scalar(value: Value) -> Scalar:
    attr = constant_of(value)
    return attr if isinstance(attr, IntegerAttr | FloatAttr) else value


def uniform(value: Value) -> Scalar | None:
    """What all elements of the tensor `value` are."""
    element = uniform_element(value)
    return scalar(element) if isinstance(element, Value) else element


def padding(op: tensor.Pad) -> Scalar | None:
    """What all new elements are, if the pad may be rewritten and its body does nothing else."""
    if op.nofold or op.source.type.element is not op.result.type.element:
        return None
    fill = op.fill
    if fill is None or not is_effect_free(op):
        return None
    element = scalar(fill)
    return None if element is fill and op.body.defines(fill) else element


def dense(type: Type, elements: Sequence[Scalar | None]) -> arith.Constant | None:
    """A constant of `type`, from all of its elements or from one for all."""
    numbers = [each for each in elements if isinstance(each, IntegerAttr | FloatAttr)]
    if not (isinstance(type, TensorType) and type.size and len(numbers) == len(elements)):
        return None
    if numbers[0].type is not type.element:
        return None
    return arith.Constant.of(DenseElementsAttr.of(type, numbers))


def _as_value(element: Scalar | None) -> Value | Operation | None:
    if isinstance(element, IntegerAttr | FloatAttr):
        has_sign = isinstance(element.type, IntegerType) and element.type.sign
        return None if has_sign else arith.Constant.of(element)
    return element if isinstance(element, Value) else None


def _position(op: ElementAccess) -> int | None:
    if not op.is_in_bounds:
        return None
    position = 0
    for index, size in zip(op.indices, op.container.type.shape, strict=True):
        position = position * (size or 0) + (constant_int(index) or 0)
    return position


@canonical
def fold_listed_elements(op: tensor.FromElements | tensor.Splat, build: Builder) -> Outcome:
    """A `from_elements` or `splat` of constants is a constant, if its shape is static.

    Before: tensor.from_elements 1, 2, 3
    After:  dense<[1, 2, 3]>
    """
    return dense(op.result.type, [scalar(value) for value in op.operands])


@canonical
def read_known_element(op: tensor.Extract, build: Builder) -> Outcome:
    """An `extract` of a known element is replaced by that element.

    The tensor may be uniform, or come from an `insert` at the same indices. It may also be a
    constant or a `from_elements`, if the indices are constants within its bounds.

    Before: tensor.extract (tensor.from_elements %a, %b)[1]
    After:  %b
    """
    maker = op.tensor.producer
    if maker is None:
        return None
    if (element := uniform(op.tensor)) is not None:
        return _as_value(element)
    if isinstance(maker, tensor.Insert):
        return maker.scalar if same_sizes(maker.indices, op.indices) else None
    if isinstance(maker, tensor.FromElements) and (position := _position(op)) is not None:
        return maker.operands[position]
    attr = constant_of(op.tensor)
    if isinstance(attr, DenseElementsAttr) and (position := _position(op)) is not None:
        return _as_value(attr.element(position))
    return None


@canonical
def read_generated_element(op: tensor.Extract, build: Builder) -> Outcome:
    """An `extract` from a `tensor.generate` computes that one element.

    The `generate` must have no effects and count at most 32 ops.

    Before: tensor.extract (tensor.generate { ^bb0(%i): yield arith.muli(%i, %i) })[%k]
    After:  arith.muli(%k, %k)
    """
    maker = op.tensor.producer
    if not isinstance(maker, tensor.Generate):
        return None
    if len(maker.walk()) > _MAX_COPIED_OPS or not is_effect_free(maker):
        return None
    body = maker.body.entry
    cloner = Cloner(dict(zip(body.args, op.indices, strict=True)))
    for inner in body:
        if inner is not body.terminator:
            build.insert(cloner.op(inner))
    element = body.terminator.operands[0]
    return cloner.values.get(element, element)


@canonical
def drop_idle_insert(op: tensor.Insert, build: Builder) -> Outcome:
    """An `insert` is removed if it writes the element that is already there.

    Before: tensor.insert (tensor.extract %t[%i]) into %t[%i]
    After:  %t
    """
    read = op.scalar.producer
    if isinstance(read, tensor.Extract) and read.tensor is op.dest:
        return op.dest if same_sizes(read.indices, op.indices) else None
    return op.dest if uniform(op.dest) is scalar(op.scalar) else None


@canonical
def reshape_known_elements(op: _Reshaping, build: Builder) -> Outcome:
    """A static reshape of a constant or of a `from_elements` gives those elements the new shape.

    The source must have no other user, unless it is a constant of at most 4,096 elements.

    Before: tensor.collapse_shape dense<[[1, 2], [3, 4]]>
    After:  dense<[1, 2, 3, 4]>
    """
    source, type = op.operands[0], op.results[0].type
    if not isinstance(source.producer, (tensor.FromElements, ConstantLike)):
        return None
    if not isinstance(type, TensorType) or not isinstance(source.type, TensorType):
        return None
    if type.size is None or type.size != source.type.size:
        return None
    if isinstance(source.producer, tensor.FromElements) and only_user(source):
        return tensor.FromElements.build(elements=source.producer.operands, result=type)
    attr = constant_of(source)
    if isinstance(attr, DenseElementsAttr) and (only_user(source) or type.size <= MAX_ELEMENTS):
        return arith.Constant.of(DenseElementsAttr(type, attr.data))
    return None


@canonical
def rearrange_uniform(op: _Rearranging, build: Builder) -> Outcome:
    """A reshape, slice, gather, concat or pad of a uniform tensor is a uniform tensor.

    The result must be static, and the padding or the other pieces must hold the same element. A
    fill must have no other user. Except under a pad, it must also write into a `tensor.empty`,
    because any other init names the memory that it is meant for.

    Before: tensor.extract_slice (tensor.splat %v : tensor<8xf32>)[2] [4] [1]
    After:  tensor.splat %v : tensor<4xf32>
    """
    source, type = op.operands[0], op.results[0].type
    maker = source.producer
    element = uniform(source) if isinstance(maker, _UNIFORM_MAKERS) else None
    if element is None or not (isinstance(type, TensorType) and type.is_static):
        return None
    if not same_encoding(source.type, type):
        return None
    if isinstance(op, tensor.Pad) and padding(op) is not element:
        return None
    if isinstance(op, tensor.Concat) and any(uniform(each) is not element for each in op.inputs):
        return None
    if isinstance(maker, tensor.Splat):
        return tensor.Splat.build(input=maker.input, result=type)
    if not isinstance(maker, linalg.Fill):
        return dense(type, [element]) if constant_of(source) else None
    # A fill names the memory that it is meant for, unless that is an empty tensor.
    is_free = isinstance(op, tensor.Pad) or isinstance(maker.inits[0].producer, tensor.Empty)
    if not is_free or not only_user(source):
        return None
    empty = build.insert(tensor.Empty.build(result=type))
    return linalg.Fill.build(inputs=[maker.value], inits=[empty.result])
