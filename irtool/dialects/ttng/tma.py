"""The tensor memory accelerator (TMA), which copies blocks between global and shared memory."""

from __future__ import annotations

from irtool.dialects import tt
from irtool.dialects.tt.memory import CACHE_HINTS
from irtool.dialects.tt.tensor_descriptors import REDUCE_KIND
from irtool.dialects.ttg.copies import UsesCache
from irtool.dialects.ttg.eras import since_3_2
from irtool.dialects.ttg.memory import INT32
from irtool.dialects.ttg.protocol import Access, Retires
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.core import Operation, Value
from irtool.ir.fields import Attr, Flag, Operand, Operands, OptionalResult
from irtool.ir.types import I1, I32, IntegerType

_STORE = f"""$desc `[` $coords `]` $source {CACHE_HINTS} attr-dict
    `:` type($desc) `,` type($source) (`->` type($token)^)?"""


class TensorMapCreate(tt.TensorMapCreate, name="ttng.tensormap_create"):
    """Writes a descriptor to `storage`. Its lists start at the last dimension."""


class TensorMapFence(tt.TensorMapFence, name="ttng.tensormap_fenceproxy_acquire"):
    """Makes the descriptor at `storage` visible to TMA copies."""


class ReinterpretTensorDescriptor(
    tt.ReinterpretTensorDescriptor, name="ttng.reinterpret_tensor_descriptor"
):
    """The descriptor that a pointer points to."""


class TensorDescToTmaPtr(tt.ReinterpretTensorDescriptor, name="ttng.tensor_desc_to_tma_ptr"):
    """The pointer to a descriptor."""


class _Block(Operation):
    desc = Operand(ANY_TYPE)
    coords = Operands(I32)


class _Window(_Block):
    offsets = Operands(IntegerType(16))


class _Rows(Operation):
    desc = Operand(ANY_TYPE)
    rows = Operand(ANY_TYPE)
    column = Operand(ANY_TYPE)


class _Load(Access, UsesCache):
    barrier = Operand(ANY_TYPE)
    dest = Operand(ANY_TYPE, effects=["write"])
    pred = Operand(I1)
    multicast = Flag()

    @property
    def signals(self) -> list[tuple[Value, None]]:
        return [(self.barrier, None)]


@since_3_2(desc="!tt.ptr", barrier="!tt.memdesc", dest="!tt.memdesc")
class TmaLoad(_Load, _Window, name="ttng.async_tma_copy_global_to_local"):
    """Starts to copy the block at `coords` to `dest`. Its bytes then count on `barrier`."""

    syntax = f"""$desc `[` $coords `]` (`offsets` `=` `[` $offsets^ `]`)? $dest `,` $barrier
        `,` $pred {CACHE_HINTS} attr-dict `:` type($desc) `,` type($barrier) `->` type($dest)"""


class TmaGather(_Load, _Rows, name="ttng.async_tma_gather"):
    """Starts to copy `rows`, from `column` on, to `dest`. Their bytes then count on `barrier`."""

    syntax = """$desc `[` $rows `,` $column `]` $dest `,` $barrier `,` $pred attr-dict
        `:` type(operands)"""


class _Store(Access, UsesCache):
    source = Operand(ANY_TYPE, effects=["read"])
    token = OptionalResult(ANY_TYPE)

    queue = "store"


@since_3_2(desc="!tt.ptr", source="!tt.memdesc")
class TmaStore(_Store, _Block, name="ttng.async_tma_copy_local_to_global"):
    """Starts to copy `source` to the block at `coords`."""

    syntax = _STORE


class TmaReduce(_Store, _Block, name="ttng.async_tma_reduce"):
    """Starts to combine `source` with the block at `coords`, atomically for each element."""

    kind = Attr(REDUCE_KIND)

    syntax = f"$kind `,` {_STORE}"


class TmaScatter(_Store, _Rows, name="ttng.async_tma_scatter"):
    """Starts to copy `source` to `rows`, from `column` on."""

    syntax = "$desc `[` $rows `,` $column `]` $source attr-dict `:` type(operands)"


@since_3_2()
class TmaStoreWait(Retires, name="ttng.async_tma_store_wait"):
    """Waits for all copies out of shared memory but the last `pendings`."""

    pendings = Attr(INT32)
    read_only = Flag()

    queue = "store"
    syntax = "attr-dict"

    @property
    def left_pending(self) -> int:
        return self.pendings


class TmaStoreTokenWait(Retires, name="ttng.async_tma_store_token_wait"):
    """Waits for the copy out of shared memory that gave `token`."""

    token = Operand(ANY_TYPE)

    queue = "store"
    syntax = "$token attr-dict `:` type($token)"
