"""The type of a buffer in shared or tensor memory, under each name that Triton has given it."""

from __future__ import annotations

from typing import Self

from irtool.ir.attributes import Attribute
from irtool.ir.types import DialectType, Shape, Type


class MemDesc(DialectType, name="ttg.memdesc"):
    shape: Shape
    element: Type
    attributes: tuple[Attribute, ...] = ()
    """The layout and the memory space, which older releases may leave out."""
    mutable: bool = False
    allocated: Shape | None = None
    """The shape of the buffer that this is a view of, if that is another."""

    syntax = """`<` $shape $element (`,` $attributes^)?
        (`,` `mutable` $mutable^)? (`,` $allocated^)? `>`"""
    lenient = True

    def normalized(self) -> Self:
        return self.replace(allocated=None) if self.allocated == self.shape else self


class OldMemDesc(MemDesc, name="triton_gpu.memdesc"):
    pass


class OldestMemDesc(MemDesc, name="tt.memdesc"):
    pass
