"""The patterns of the linalg dialect."""

from irtool.passes.canonicalize.linalg import relayout, structured

__all__ = ["relayout", "structured"]
