"""linalg.pack and linalg.unpack."""

from __future__ import annotations

from irtool.analysis.sizes import same_sizes
from irtool.dialects import linalg
from irtool.ir.sizes import extents
from irtool.ir.traits import constant_int
from irtool.passes.canonicalize.linalg.structured import spread_uniform
from irtool.passes.canonicalize.tensor.contents import scalar, uniform
from irtool.rewrite import Builder, Outcome
from irtool.rewrite.canonical import canonical
from irtool.transforms.editing import cast_to, revised, strip_cast


@canonical
def cancel_relayouts(op: linalg.Relayout, build: Builder) -> Outcome:
    """A `pack` and an `unpack` with the same tiles and the same order of dimensions cancel.

    Unpacking may drop part of the last tile. So a `pack` that comes second must have no padding
    value, and an `unpack` that comes second must be known to give the original sizes.

    Before: linalg.unpack(linalg.pack(%t : tensor<16xf32>)) : tensor<16xf32>
    After:  %t
    """
    inner = op.source.producer
    if not isinstance(inner, linalg.Relayout) or type(inner) is type(op):
        return None
    if not (
        list(inner.outer_order) == list(op.outer_order)
        and inner.inner_dims_pos == op.inner_dims_pos
        and same_sizes(inner.inner_tiles, op.inner_tiles)
    ):
        return None
    # Unpacking may drop part of the last tile. A pack without padding shows that it did not.
    if isinstance(op, linalg.Pack):
        is_whole = op.padding_value is None
    else:
        is_whole = same_sizes(extents(inner.source), extents(op.dest))
    return cast_to(build, inner.source, op.dest.type) if is_whole else None


@canonical
def drop_unused_padding(op: linalg.Pack, build: Builder) -> Outcome:
    """A `pack` drops its padding value if each tile size is known to divide its dimension.

    Before: linalg.pack %t padding_value(%v) inner_tiles = [8] : tensor<16xf32>
    After:  linalg.pack %t inner_tiles = [8] : tensor<16xf32>
    """
    if op.padding_value is None:
        return None
    for dim, entry in zip(op.inner_dims_pos, op.inner_tiles, strict=True):
        size, tile = op.plain_type.shape[dim], constant_int(entry)
        if tile != 1 and (size is None or not tile or size % tile):
            return None
    return revised(build, op, padding_value=None)


@canonical
def relayout_uniform(op: linalg.Relayout, build: Builder) -> Outcome:
    """A `pack` or `unpack` of a fill or of a splat constant is a fill or a splat constant.

    If there is a padding value, it must be the same element.

    Before: linalg.pack linalg.fill(%v) into %d
    After:  linalg.fill ins(%v) outs(%d)
    """
    padding = op.padding_value if isinstance(op, linalg.Pack) else None
    if padding is not None and scalar(padding) is not uniform(op.source):
        return None
    return spread_uniform(op.source, op.dest)


@canonical
def relayout_before_casts(op: linalg.Relayout, build: Builder) -> Outcome:
    """A `pack` or `unpack` skips the casts that only hide sizes of its operands.

    A tile size becomes static where the packed type now shows it.

    Before: linalg.pack tensor.cast(%t : tensor<16xf32> to tensor<?xf32>) into %d
    After:  linalg.pack %t into %d
    """
    source, dest = strip_cast(op.source), strip_cast(op.dest)
    if source is op.source and dest is op.dest:
        return None
    packed = dest if isinstance(op, linalg.Pack) else source
    sizes = zip(packed.type.shape[op.plain_type.rank :], op.inner_tiles, strict=True)
    tiles = [tile if size is None else size for size, tile in sizes]
    return revised(build, op, source=source, dest=dest, inner_tiles=tiles)
