"""The ops of StableHLO whose own statement of their meaning does not cover all shapes."""

from irtool.interp.dialects.stablehlo import padding  # noqa: F401
