"""Tokens, which stand for a pair of barriers for each slot until Triton lowers them.

These ops moved to `nvws` in Triton 3.4.
"""

from __future__ import annotations

from irtool.dialects.ttg.eras import renamed
from irtool.dialects.ttg.memory import INT32
from irtool.dialects.ttg.protocol import Action, Allocates, Signal
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.fields import Operand, OptionalAttr, Result
from irtool.ir.types import DialectType


class Token(DialectType, name="nvws.token"):
    pass


class OldToken(Token, name="ttng.token"):
    pass


class OldestToken(Token, name="triton_nvidia_gpu.token"):
    pass


class CreateToken(Allocates, name="nvws.create_token"):
    """A token for each slot of a buffer."""

    num = OptionalAttr(INT32)
    num_buffers = OptionalAttr(INT32, key="numBuffers")
    load_type = OptionalAttr(INT32, key="loadType")
    result = Result(ANY_TYPE)

    syntax = "attr-dict `:` type($result)"


class _OnToken(Signal):
    token = Operand(ANY_TYPE)
    slot = Operand(ANY_TYPE)

    syntax = "$token `,` $slot attr-dict `:` type(operands)"


class _WaitsForToken(_OnToken):
    phase = Operand(ANY_TYPE)

    syntax = "$token `,` $slot `,` $phase attr-dict `:` type(operands)"


class ProducerAcquire(_WaitsForToken, name="nvws.producer_acquire"):
    """Waits until the consumer has released a slot."""

    action = Action.ACQUIRE


class ProducerCommit(_OnToken, name="nvws.producer_commit"):
    """Tells the consumer that a slot is filled."""

    action = Action.COMMIT


class ConsumerWait(_WaitsForToken, name="nvws.consumer_wait"):
    """Waits until the producer has filled a slot."""

    action = Action.WAIT


class ConsumerRelease(_OnToken, name="nvws.consumer_release"):
    """Lets the producer fill a slot again."""

    action = Action.RELEASE


for _op in (CreateToken, ProducerAcquire, ProducerCommit, ConsumerWait, ConsumerRelease):
    renamed(_op, "ttng")
    renamed(_op, "triton_nvidia_gpu")
