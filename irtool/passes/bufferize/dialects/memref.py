"""The one memref op that tensors can pass through."""

from irtool.dialects import memref
from irtool.passes.bufferize.dialects import scf


class AllocaScope(scf.OneRegion, ops=[memref.AllocaScope]):
    pass
