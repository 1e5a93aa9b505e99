"""The patterns of the tensor dialect."""

from irtool.passes.canonicalize import shaped
from irtool.passes.canonicalize.tensor import contents, insertions, pads, shapes

__all__ = ["contents", "insertions", "pads", "shaped", "shapes"]
