"""The linalg dialect: loop nests over tensors or buffers, and changes of layout.

The ops that only a table row declares, such as `linalg.add` or `linalg.conv_2d_nchw_fchw`, are
instances of `NamedElementwise`, `NamedContraction`, `Convolution` or `Pooling`.
"""

from irtool.dialects.linalg.aggregates import (
    Softmax,
    WinogradFilterTransform,
    WinogradInputTransform,
    WinogradOutputTransform,
)
from irtool.dialects.linalg.contractions import (
    BatchMatmul,
    BatchReduceMatmul,
    Contract,
    Contraction,
    Matmul,
    NamedContraction,
    ScaledContract,
)
from irtool.dialects.linalg.convolutions import Convolution, Pooling, Windowed
from irtool.dialects.linalg.elementwise import Copy, Elementwise, Fill, FillRng2D, NamedElementwise
from irtool.dialects.linalg.generic import Generic
from irtool.dialects.linalg.map_reduce import Map, Reduce
from irtool.dialects.linalg.movement import Broadcast, Transpose
from irtool.dialects.linalg.named import ImplicitBody, Named
from irtool.dialects.linalg.relayout import Pack, Packing, Relayout, Tiled, Unpack, Unpacking
from irtool.dialects.linalg.structured import Index, Structured, Yield

__all__ = [
    "BatchMatmul",
    "BatchReduceMatmul",
    "Broadcast",
    "Contract",
    "Contraction",
    "Convolution",
    "Copy",
    "Elementwise",
    "Fill",
    "FillRng2D",
    "Generic",
    "ImplicitBody",
    "Index",
    "Map",
    "Matmul",
    "Named",
    "NamedContraction",
    "NamedElementwise",
    "Pack",
    "Packing",
    "Pooling",
    "Reduce",
    "Relayout",
    "ScaledContract",
    "Softmax",
    "Structured",
    "Tiled",
    "Transpose",
    "Unpack",
    "Unpacking",
    "Windowed",
    "WinogradFilterTransform",
    "WinogradInputTransform",
    "WinogradOutputTransform",
    "Yield",
]
