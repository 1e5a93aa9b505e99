"""The tensor dialect: making, reading and rearranging immutable arrays."""

from irtool.dialects.tensor.creation import Concat, Empty, FromElements, Generate, Pad, Splat, Yield
from irtool.dialects.tensor.indexing import (
    Extract,
    ExtractSlice,
    Gather,
    Insert,
    InsertSlice,
    ParallelInsertSlice,
    Scatter,
    SliceInsertion,
)
from irtool.dialects.tensor.shapes import (
    Bitcast,
    Cast,
    CollapseShape,
    Dim,
    ExpandShape,
    Rank,
    Reshape,
)

__all__ = [
    "Bitcast",
    "Cast",
    "CollapseShape",
    "Concat",
    "Dim",
    "Empty",
    "ExpandShape",
    "Extract",
    "ExtractSlice",
    "FromElements",
    "Gather",
    "Generate",
    "Insert",
    "InsertSlice",
    "Pad",
    "ParallelInsertSlice",
    "Rank",
    "Reshape",
    "Scatter",
    "SliceInsertion",
    "Splat",
    "Yield",
]
