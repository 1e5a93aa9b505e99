"""These patterns remove transfers that move nothing, and waits for transfers that have ended."""

from __future__ import annotations

from irtool.analysis.integers.arithmetic import index_range
from irtool.dialects import dma
from irtool.dialects.shaped.rules import may_equal, static_shape, total
from irtool.ir.core import Operation, Value
from irtool.ir.symbols import FunctionLike
from irtool.ir.traits import constant_int
from irtool.rewrite import Builder, Declined, Outcome
from irtool.rewrite.canonical import canonical


@canonical
def drop_completed_wait(op: dma.WaitForTransfer, build: Builder) -> Outcome:
    """A wait for a completed token is erased.

    Before: dma.wait_for_transfer dma.completed_token
    After:  (nothing)
    """
    return () if dma.is_completed(op.token) else None


@canonical
def drop_completed_tensor_wait(op: dma.WaitForTensorCopy, build: Builder) -> Outcome:
    """A wait for a tensor copy whose token is completed is replaced by the copy.

    Before: dma.wait_for_tensor_copy of %t to %copy using dma.completed_token
    After:  %copy
    """
    return op.pending if dma.is_completed(op.token) else None


@canonical
def drop_transfer_to_itself(op: dma.StartTransfer, build: Builder) -> Outcome:
    """A transfer from a memref to itself becomes a completed token.

    Waiting for it may be what ends an earlier transfer. So if its token is used, every real
    transfer in the function must be followed directly by its own wait.

    Before: dma.start_transfer from %m to %m
    After:  dma.completed_token
    """
    if not _moves_nothing(op):
        return None
    function = op.enclosing(FunctionLike)
    for other in function.walk() if function and op.is_used else ():
        if isinstance(other, dma.Transfer) and not (_moves_nothing(other) or _is_awaited(other)):
            return Declined("waiting for it may be what ends an earlier transfer", see=other)
    return dma.CompletedToken.build()


def _moves_nothing(op: Operation) -> bool:
    return isinstance(op, dma.StartTransfer) and op.source is op.dest


def _is_awaited(op: dma.Transfer) -> bool:
    return isinstance(op.next, dma.WaitForTransfer) and op.next.token is op.token


@canonical
def fold_padding_amounts(op: dma.StartTensorCopy, build: Builder) -> Outcome:
    """Constant padding amounts of a tensor copy become static, and padding by 0 is dropped.

    A negative amount stays an operand, and the amounts must agree with the type of the result.

    Before: dma.start_tensor_copy of %t to #l1 pad with zero by [%c2]
    After:  dma.start_tensor_copy of %t to #l1 pad with zero by [2]
    """
    amounts = list(map(_folded, op.padding))
    is_padded = any(amount != 0 for amount in amounts)
    if op.static_high_pad is None or (is_padded and amounts == op.padding):
        return None
    sizes = map(total, zip(op.source.type.shape, static_shape(amounts), strict=True))
    if not all(map(may_equal, sizes, op.result.type.shape)):
        return Declined("the padding does not give the size of its result")
    return dma.StartTensorCopy.of(
        op.source,
        op.memory_space,
        amounts if is_padded else None,
        op.result.type,
        undefined=op.undef_padding,
    )


def _folded(amount: int | Value) -> int | Value:
    number = constant_int(amount)
    return amount if number is None or number < 0 else number


def _earlier_copy(op: dma.StartTensorCopy) -> dma.StartTensorCopy | None:
    """The finished copy that has brought the source to the same memory space."""
    wait = op.source.producer
    earlier = wait.start if isinstance(wait, dma.WaitForTensorCopy) else None
    return earlier if earlier and earlier.memory_space is op.memory_space else None


def _completed_token(build: Builder) -> Value:
    """Placed first in the block, as constants are."""
    return build.at_start(build.block).insert(dma.CompletedToken.build()).token


@canonical
def drop_second_copy(op: dma.StartTensorCopy, build: Builder) -> Outcome:
    """A copy without padding is removed if a finished copy has put its source in that memory.

    Before: %a = wait(dma.start_tensor_copy of %t to #l1)
            %b, %token = dma.start_tensor_copy of %a to #l1
    After:  %a = wait(dma.start_tensor_copy of %t to #l1)
            %b = %a; %token = dma.completed_token
    """
    if op.is_padded or op.source.type is not op.result.type or not _earlier_copy(op):
        return None
    return [op.source, _completed_token(build)]


@canonical
def merge_padded_copies(op: dma.StartTensorCopy, build: Builder) -> Outcome:
    """Two padded copies in a row to the same memory become one, whose amounts are the sums.

    The amounts must be static, and the first copy must have no other users. The padding is
    undefined only if it was so in both.

    Before: %a = wait(dma.start_tensor_copy of %t to #l1 pad with zero by [1])
            %b = wait(dma.start_tensor_copy of %a to #l1 pad with zero by [2])
    After:  %b = wait(dma.start_tensor_copy of %t to #l1 pad with zero by [3])
    """
    earlier = _earlier_copy(op)
    if not (earlier and earlier.is_padded and op.is_padded) or earlier.high_pad or op.high_pad:
        return None
    if any(user is not op and user not in op.token.users for user in op.source.users):
        return Declined("the first copy has other users", see=earlier)
    pairs = zip(static_shape(earlier.padding), static_shape(op.padding), strict=True)
    amounts = [total(pair) or 0 for pair in pairs]
    sizes = map(total, zip(earlier.source.type.shape, amounts, strict=True))
    if max(amounts) > index_range().high or not all(map(may_equal, sizes, op.result.type.shape)):
        return Declined("the padding does not give the size of its result")
    undefined = earlier.undef_padding and op.undef_padding
    start = dma.StartTensorCopy.of(
        earlier.source, op.memory_space, amounts, op.result.type, undefined=undefined
    )
    wait = build.insert(dma.WaitForTensorCopy.of(build.insert(start)))
    return [wait.result, _completed_token(build)]
