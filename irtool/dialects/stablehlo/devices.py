"""Collectives and host transfers. They need other devices, or a host.

None says what effects it has, so no pass moves or drops one: each device must meet the same ones.
"""

from __future__ import annotations

from irtool.dialects.stablehlo.types import Token, require_compatible
from irtool.ir.attributes import ArrayAttr, DialectAttr
from irtool.ir.constraints import ANY_TENSOR, ANY_TYPE
from irtool.ir.core import Operation
from irtool.ir.fields import Attr, Body, Flag, Operand, Operands, OptionalAttr, Result, Results
from irtool.ir.kinds import ANY_ATTR, BOOL, STRING, integer
from irtool.ir.types import TensorType

_DIMENSION = integer(minimum=0)


class ChannelHandle(DialectAttr, name="stablehlo.channel_handle"):
    handle: int
    type: int

    syntax = "`<` struct(params) `>`"
    lenient = True


class NeedsDevices(Operation):
    def require_dimension(self, dimension: int) -> None:
        for type in self.operand_types:
            if isinstance(type, TensorType) and dimension >= type.rank:
                raise self.error(f"names dimension {dimension}, which {type} does not have")


class Collective(NeedsDevices):
    inputs = Operands(ANY_TENSOR)
    channel_handle = OptionalAttr(ANY_ATTR)
    outputs = Results(ANY_TENSOR)

    def verify_signature(self) -> None:
        if not 0 < len(self.inputs) == len(self.outputs):
            raise self.error("needs at least one operand, and a result for each")


class InGroups(Collective):
    replica_groups = Attr(ANY_ATTR)


class AllGather(InGroups, name="stablehlo.all_gather"):
    """Joins the operands of all devices of a group."""

    all_gather_dim = Attr(_DIMENSION)
    use_global_device_ids = Flag()

    def verify_signature(self) -> None:
        self.require_dimension(self.all_gather_dim)


class AllReduce(InGroups, name="stablehlo.all_reduce"):
    """Combines the operands of all devices of a group with `computation`."""

    use_global_device_ids = Flag()
    computation = Body("one")


class AllToAll(InGroups, name="stablehlo.all_to_all"):
    """Splits each operand among the devices of a group, and joins the parts that arrive."""

    split_dimension = Attr(_DIMENSION)
    concat_dimension = Attr(_DIMENSION)
    split_count = Attr(integer(minimum=1))

    def verify_signature(self) -> None:
        self.require_dimension(max(self.split_dimension, self.concat_dimension))


class ReduceScatter(InGroups, name="stablehlo.reduce_scatter"):
    """An `all_reduce` of which each device gets one part."""

    scatter_dimension = Attr(_DIMENSION)
    use_global_device_ids = Flag()
    computation = Body("one")

    def verify_signature(self) -> None:
        self.require_dimension(self.scatter_dimension)


class KeepsTypes(Collective):
    def verify_signature(self) -> None:
        require_compatible(self, "its results", self.result_types, self.operand_types)


class CollectiveBroadcast(KeepsTypes, InGroups, name="stablehlo.collective_broadcast"):
    """The operand of the first device of the group."""


class CrossReplicaSum(KeepsTypes, InGroups, name="stablehlo.cross-replica-sum"):
    """The sum of the operands of all devices of a group."""


class CollectivePermute(KeepsTypes, name="stablehlo.collective_permute"):
    """Sends the operand from each source device to its target."""

    source_target_pairs = Attr(ANY_ATTR)


class DeviceNumber(NeedsDevices):
    result = Result(ANY_TENSOR)

    syntax = "attr-dict `:` type($result)"


class PartitionId(DeviceNumber, name="stablehlo.partition_id"):
    """The number of the partition that runs it."""


class ReplicaId(DeviceNumber, name="stablehlo.replica_id"):
    """The number of the replica that runs it."""


class Sends(NeedsDevices):
    inputs = Operands(ANY_TYPE)
    token = Operand(ANY_TYPE)
    result = Result(ANY_TYPE, like="token")


class Receives(NeedsDevices):
    token = Operand(ANY_TYPE)
    outputs = Results(ANY_TYPE)

    def verify_signature(self) -> None:
        if not self.outputs or self.outputs[-1].type is not Token():
            raise self.error("needs a token as its last result")


class OnChannel(NeedsDevices):
    channel_handle = Attr(ANY_ATTR)
    is_host_transfer = Attr(BOOL, default=False, stored=False)
    source_target_pairs = OptionalAttr(ANY_ATTR)


class Send(Sends, OnChannel, name="stablehlo.send"):
    """Sends `inputs` on a channel."""


class Recv(Receives, OnChannel, name="stablehlo.recv"):
    """Receives values from a channel."""


class Outfeed(Sends, name="stablehlo.outfeed"):
    """Hands `inputs` to the host."""

    outfeed_config = Attr(STRING, default="")


class Infeed(Receives, name="stablehlo.infeed"):
    """Takes values from the host."""

    infeed_config = Attr(STRING, default="")
    layout = OptionalAttr(ArrayAttr)


class AsyncStart(NeedsDevices, name="stablehlo.async_start"):
    """Starts the op in `body`, and gives a future for its result."""

    inputs = Operands(ANY_TYPE)
    result = Result(ANY_TYPE)
    body = Body("one")


class AsyncDone(NeedsDevices, name="stablehlo.async_done"):
    """Waits for a future."""

    future = Operand(ANY_TYPE)
    outputs = Results(ANY_TYPE)
