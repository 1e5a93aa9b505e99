"""The laws that hold for tensors and memrefs alike. Importing this offers their patterns."""

from irtool.passes.canonicalize.shaped import casts, regrouping, sizes, slices

__all__ = ["casts", "regrouping", "sizes", "slices"]
