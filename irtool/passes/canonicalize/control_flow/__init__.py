"""The patterns that loops and conditions share. Those of `CountingLoop` fit every dialect."""

from irtool.passes.canonicalize.control_flow import loops

__all__ = ["loops"]
