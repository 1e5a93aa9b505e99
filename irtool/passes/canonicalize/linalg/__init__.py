"""These patterns remove and merge structured ops, `linalg.pack` and `linalg.unpack`."""

from irtool.passes.canonicalize.linalg import relayout, structured

__all__ = ["relayout", "structured"]
