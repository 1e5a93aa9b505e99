"""The reductions that remove attributes, and shrink constants and shapes."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from irtool.check.reduce.editing import Editor
from irtool.check.reduce.reduction import Reduction
from irtool.ir.attributes import Attribute, FloatAttr, IntegerAttr
from irtool.ir.core import Operation
from irtool.ir.elements import DenseElementsAttr, ElementsAttr
from irtool.ir.traits import ConstantLike
from irtool.ir.types import INDEX, FloatType, IntegerType, RankedType
from irtool.ir.unknown import ForeignOp
from irtool.syntax import print_op

# Foreign ops hold their shapes and attributes as text, so these are edited as text.
_SHAPE = re.compile(r"(?<=<)(?:(?:\d+|\?)x)+|(?<=:tensor<)(?:\d+x)+")
_LIST = re.compile(r"\[[^\[\]()\"]*\]|array<i\d+:[^<>]*>|constant \d+ : (?:index|i32)|end = \d+")
_NUMBER = re.compile(r"(?<![\w%#.-])\d+(?![\w.])")
_DICTIONARY = re.compile(r"(?: attributes)? \{[\w.]+(?: = [^{}]*)?\}")


def _attributes(module: Operation) -> list[tuple[Operation, str | None]]:
    """None stands for the dictionaries in the text of a foreign op."""
    sites: list[tuple[Operation, str | None]] = []
    for op in module.walk():
        required = {field.key for field in op.definition.attrs if field.required}
        sites += [(op, key) for key in op.attrs if key not in required | {"operandSegmentSizes"}]
        if isinstance(op, ForeignOp) and _without_dictionaries(op) != op.text:
            sites.append((op, None))
    return sites


def _without_dictionaries(op: ForeignOp) -> tuple[Any, ...]:
    return tuple(_DICTIONARY.sub("", each) if isinstance(each, str) else each for each in op.text)


def _drop_attributes(editor: Editor, sites: Sequence[tuple[Operation, str | None]]) -> None:
    for op, key in sites:
        if key is not None:
            op.set_attr(key, None)
        elif isinstance(op, ForeignOp):
            op.text = _without_dictionaries(op)


def _simpler_constants(module: Operation) -> list[tuple[Operation, str, Attribute]]:
    """Loops shrink here too, as their bounds do."""
    return [
        (op, key, simpler)
        for op in module.walk()
        for key, attr in op.attrs.items()
        if isinstance(attr, ElementsAttr) or (isinstance(op, ConstantLike) and attr is op.constant)
        for simpler in _simpler(attr)
    ]


def _simpler(attr: Attribute) -> list[Attribute]:
    """The simplest comes last, and is tried first."""
    if isinstance(attr, IntegerAttr):
        smaller = (int(attr.value / 2), 2, 1, 0)
        return [IntegerAttr(n, attr.type) for n in smaller if abs(n) < abs(attr.value)]
    if isinstance(attr, FloatAttr):
        return [FloatAttr.of(1.0, attr.type)]
    if not (isinstance(attr, ElementsAttr) and isinstance(type := attr.type, RankedType)):
        return []
    scalars: list[Attribute] = []
    if isinstance(attr, DenseElementsAttr) and type.size and not attr.is_splat:
        scalars.append(attr.element(0))
    if isinstance(type.element, FloatType):
        scalars.append(FloatAttr.of(1.0, type.element))
    elif isinstance(type.element, IntegerType) or type.element is INDEX:
        scalars.append(IntegerAttr(1, type.element))
    return [DenseElementsAttr.splat(type, scalar) for scalar in scalars]


def _set_constants(editor: Editor, sites: Sequence[tuple[Operation, str, Attribute]]) -> None:
    for op, key, attr in sites:
        op.set_attr(key, attr)


def _resizings(module: Operation) -> list[dict[int, int]]:
    """Ways to change sizes everywhere alike. Some keep differences, and some ratios."""
    shapes = _SHAPE.findall(print_op(module))
    sizes = sorted({int(size) for shape in shapes for size in re.findall(r"\d+", shape)} - {0, 1})
    ways: list[dict[int, int]] = []
    for at, size in enumerate(sizes):
        for new in (size - 1, size // 2, 2, 1):
            if new < size:
                ways.append({each: each - size + new for each in sizes[at:]})
                ways.append({each: each // size * new for each in sizes if each % size == 0})
                ways.append({size: new})
    return ways


def _resize(editor: Editor, ways: Sequence[dict[int, int]]) -> str:
    def resized(number: re.Match[str]) -> str:
        return str(ways[0].get(int(number[0]), number[0]))

    text = _SHAPE.sub(lambda shape: re.sub(r"\d+", resized, shape[0]), print_op(editor.module))
    return _LIST.sub(lambda entries: _NUMBER.sub(resized, entries[0]), text)


REDUCTIONS: list[Reduction[Any]] = [
    Reduction(_attributes, _drop_attributes),
    Reduction(_simpler_constants, _set_constants),
    Reduction(_resizings, _resize, combines=False),
]
