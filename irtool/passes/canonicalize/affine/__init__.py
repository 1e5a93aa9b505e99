"""The patterns of the affine dialect."""

from irtool.passes.canonicalize.affine import control, coordinates, uses

__all__ = ["control", "coordinates", "uses"]
