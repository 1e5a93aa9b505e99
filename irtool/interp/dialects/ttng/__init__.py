"""Triton's dialect for Hopper and Blackwell."""

from irtool.interp.dialects import ttg
from irtool.interp.dialects.ttng import barriers, dots, tma

__all__ = ["barriers", "dots", "tma", "ttg"]
