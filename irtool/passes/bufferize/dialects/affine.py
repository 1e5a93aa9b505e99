"""Affine loops and conditions carry tensors as those of scf do."""

from irtool.dialects import affine
from irtool.passes.bufferize.dialects import scf


class For(scf.Loop, ops=[affine.For]):
    pass


class If(scf.OneRegion, ops=[affine.If]):
    pass
