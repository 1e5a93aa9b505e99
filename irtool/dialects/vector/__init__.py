"""The vector dialect: arrays of a fixed shape that live in registers."""

from irtool.dialects.vector.creation import Broadcast, FromElements, Step, ToElements, VScale
from irtool.dialects.vector.indexing import (
    Extract,
    ExtractStridedSlice,
    Insert,
    InsertStridedSlice,
    ScalableExtract,
    ScalableInsert,
)
from irtool.dialects.vector.lanes import Rearranges
from irtool.dialects.vector.masks import (
    ConstantMask,
    CreateMask,
    LeadingMask,
    Mask,
    Maskable,
    Yield,
)
from irtool.dialects.vector.memory import (
    CompressStore,
    ExpandLoad,
    Gather,
    LaneAccess,
    Load,
    MaskedLoad,
    MaskedStore,
    Scatter,
    Store,
    TypeCast,
)
from irtool.dialects.vector.printing import Print
from irtool.dialects.vector.products import FMA, Contract, OuterProduct
from irtool.dialects.vector.reductions import Combines, MultiReduction, Reduction, Scan
from irtool.dialects.vector.shapes import (
    BitCast,
    Deinterleave,
    Interleave,
    ShapeCast,
    Shuffle,
    Transpose,
)
from irtool.dialects.vector.transfers import Transfer, TransferRead, TransferWrite

__all__ = [
    "FMA",
    "BitCast",
    "Broadcast",
    "Combines",
    "CompressStore",
    "ConstantMask",
    "Contract",
    "CreateMask",
    "Deinterleave",
    "ExpandLoad",
    "Extract",
    "ExtractStridedSlice",
    "FromElements",
    "Gather",
    "Insert",
    "InsertStridedSlice",
    "Interleave",
    "LaneAccess",
    "LeadingMask",
    "Load",
    "Mask",
    "Maskable",
    "MaskedLoad",
    "MaskedStore",
    "MultiReduction",
    "OuterProduct",
    "Print",
    "Rearranges",
    "Reduction",
    "ScalableExtract",
    "ScalableInsert",
    "Scan",
    "Scatter",
    "ShapeCast",
    "Shuffle",
    "Step",
    "Store",
    "ToElements",
    "Transfer",
    "TransferRead",
    "TransferWrite",
    "Transpose",
    "TypeCast",
    "VScale",
    "Yield",
]
