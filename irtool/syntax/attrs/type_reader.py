"""Syntax trees to builtin types."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Protocol

from lark import Token

from irtool.ir.attributes import (
    AffineMapAttr,
    Attribute,
    DialectAttr,
    DictAttr,
    IntegerAttr,
    OpaqueAttr,
    StridedLayoutAttr,
    StringAttr,
)
from irtool.ir.floats import FORMATS
from irtool.ir.types import (
    INDEX,
    NONE,
    ComplexType,
    DialectType,
    FloatType,
    FunctionType,
    IndexType,
    IntegerType,
    MemRefType,
    OpaqueType,
    Sign,
    TensorType,
    TokenType,
    TupleType,
    Type,
    UnrankedMemRefType,
    UnrankedTensorType,
    VectorType,
)
from irtool.syntax.attrs.numbers import read_natural
from irtool.syntax.attrs.parser import Node, error_at
from irtool.syntax.versions import BETWEEN, NEW_TYPES, Evidence

_NAMED: dict[str, Type] = {"index": INDEX, "none": NONE, "token": TokenType()} | {
    n: FloatType(n) for n in FORMATS
}
_SIGNS: dict[str, Sign] = {"i": "", "si": "s", "ui": "u"}
_WIDTH_BITS = 24
# Whether a dialect's type may be an element is up to that dialect.
_VECTOR_ELEMENTS = (IntegerType, FloatType, IndexType, OpaqueType, DialectType)
_TENSOR_ELEMENTS = (*_VECTOR_ELEMENTS, ComplexType, VectorType)
_MEMREF_ELEMENTS = (*_TENSOR_ELEMENTS, MemRefType, UnrankedMemRefType)
MEMORY_SPACES = (IntegerAttr, StringAttr, DictAttr, OpaqueAttr, DialectAttr)


class Builder(Protocol):
    evidence: Evidence

    def build_type(self, node: Node) -> Type: ...
    def build_attribute(self, node: Node) -> Attribute: ...


def _scalar(builder: Builder, node: Node) -> Type:
    name = node.children[0].value
    if name in NEW_TYPES:
        builder.evidence.needs(BETWEEN)
    if name in _NAMED:
        return _NAMED[name]
    prefix = name.rstrip("0123456789")
    if prefix == name or prefix not in _SIGNS:
        raise error_at(node, f"'{name}' is not a type")
    width = read_natural(name[len(prefix) :], _WIDTH_BITS)
    if width is None:
        raise error_at(node, f"an integer type has at most {2**_WIDTH_BITS - 1} bits")
    return IntegerType(width, _SIGNS[prefix])


def _function(builder: Builder, node: Node) -> Type:
    inputs, results = node.children
    listed = results.children if results.data == "type_list" else [results]
    return FunctionType(map(builder.build_type, inputs.children), map(builder.build_type, listed))


def _tuple(builder: Builder, node: Node) -> Type:
    return TupleType(map(builder.build_type, node.children))


def _element(builder: Builder, node: Node, holder: str, allowed: tuple[type, ...]) -> Type:
    element = builder.build_type(node)
    if not isinstance(element, allowed):
        raise error_at(node, f"{element} cannot be the element type of a {holder}")
    return element


def _complex(builder: Builder, node: Node) -> Type:
    return ComplexType(_element(builder, node.children[0], "complex", (IntegerType, FloatType)))


def _sizes(dimensions: Token | None) -> list[str]:
    """`4x?x[8]x` as "4", "?" and "[8]"."""
    text = dimensions or ""
    if "/" in text:
        text = re.sub("//.*", "", text)
    return "".join(text.split()).split("x")[:-1]


def _size(size: str, node: Node) -> int:
    if not size.isdigit():
        raise error_at(node, f"'{size}' is not a size that this type can have")
    value = read_natural(size, 63)
    if value is None:
        raise error_at(node, "a size must be less than 2^63")
    return value


def _shape(node: Node) -> list[int | None] | None:
    """None if it is unranked."""
    sizes = _sizes(node.children[0])
    if sizes == ["*"]:
        return None
    return [None if size == "?" else _size(size, node) for size in sizes]


def _vector(builder: Builder, node: Node) -> Type:
    sizes = _sizes(node.children[0])
    shape = [_size(size.strip("[]"), node) for size in sizes]
    if 0 in shape:
        raise error_at(node, "the sizes of a vector must be positive")
    element = _element(builder, node.children[1], "vector", _VECTOR_ELEMENTS)
    return VectorType(shape, element, [size.startswith("[") for size in sizes])


def _tensor(builder: Builder, node: Node) -> Type:
    shape = _shape(node)
    element = _element(builder, node.children[1], "tensor", _TENSOR_ELEMENTS)
    encoding = builder.build_attribute(node.children[2]) if node.children[2:] else None
    if shape is not None:
        if encoding is not None and (problem := encoding.problem_as_encoding(tuple(shape))):
            raise error_at(node.children[2], problem)
        return TensorType(shape, element, encoding)
    if encoding is not None:
        raise error_at(node.children[2], "an unranked tensor cannot have an encoding")
    return UnrankedTensorType(element)


def _memref(builder: Builder, node: Node) -> Type:
    shape = _shape(node)
    element = _element(builder, node.children[1], "memref", _MEMREF_ELEMENTS)
    layout: Attribute | None = None
    space: Attribute | None = None
    for child in node.children[2:]:
        if space is not None:
            raise error_at(child, "nothing can follow the memory space of a memref")
        attr = builder.build_attribute(child)
        # A dialect's attribute can only be a layout if a memory space follows it.
        is_foreign_layout = (
            isinstance(attr, OpaqueAttr | DialectAttr) and child is not node.children[-1]
        )
        if isinstance(attr, (AffineMapAttr, StridedLayoutAttr)) or is_foreign_layout:
            _check_layout(attr, shape, child)
            layout = attr
        elif isinstance(attr, MEMORY_SPACES):
            space = attr
        else:
            raise error_at(child, f"{attr} is neither a layout nor a memory space")
    if shape is None:
        return UnrankedMemRefType(element, space)
    return MemRefType(shape, element, layout, space)


def _check_layout(layout: Attribute, shape: list[int | None] | None, node: Node) -> None:
    if shape is None:
        raise error_at(node, "an unranked memref cannot have a layout")
    rank = len(shape)
    if isinstance(layout, AffineMapAttr):
        rank = layout.value.dims
    elif isinstance(layout, StridedLayoutAttr):
        rank = len(layout.strides)
    if rank != len(shape):
        raise error_at(node, f"this layout is for rank {rank}, but the memref's is {len(shape)}")


TYPE_RULES: dict[str, Callable[[Builder, Node], Type]] = {
    "scalar_type": _scalar,
    "function_type": _function,
    "tuple_type": _tuple,
    "complex_type": _complex,
    "vector_type": _vector,
    "tensor_type": _tensor,
    "memref_type": _memref,
}
