"""The ways in which a program spreads its tiles over threads."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from irtool.dialects.ck_tile import Distribution
from irtool.dialects.tt.layouts import Layout
from irtool.ir.core import Operation
from irtool.ir.symbols import FunctionLike
from irtool.ir.types import TensorType, Type


class Spread(NamedTuple):
    encoding: str
    distribution: Distribution


def spread_of(type: Type) -> Spread | None:
    """For a tensor with a `#ck_tile.distribution`, a `#ttg.blocked` layout or a slice of one."""
    if not isinstance(type, TensorType):
        return None
    if isinstance(type.encoding, Distribution):
        return Spread(str(type.encoding), type.encoding)
    layout = Layout.of(type.encoding, type.rank)
    shape = [size for size in type.shape if size and size.bit_count() == 1]
    if layout is None or len(shape) < type.rank:
        return None
    return Spread(str(layout.encoding), layout.distribution(shape))


def spreads_in(root: Operation) -> list[Spread]:
    """Each once, in the order of the text."""
    types = dict.fromkeys(type for op in root.walk() for type in _types_of(op))
    return list(dict.fromkeys(filter(None, map(spread_of, types))))


def _types_of(op: Operation) -> Iterator[Type]:
    if isinstance(op, FunctionLike):
        yield from (*op.signature.inputs, *op.signature.results)
    yield from op.result_types
    for region in op.regions:
        for block in region.blocks:
            yield from block.arg_types
