"""The three passes that move tensors to L1."""

from __future__ import annotations

from irtool.analysis.cores import Cores
from irtool.analysis.integers.ranges import Ranges
from irtool.dialects import bufferization, dma, linalg, tensor, ub
from irtool.dialects.quidditch_snitch import L1, TensorMicrokernel
from irtool.ir.attributes import Attribute, FloatAttr, IntegerAttr
from irtool.ir.core import Operation, Value
from irtool.ir.effects import is_effect_free
from irtool.ir.traits import constant_int, constant_of
from irtool.ir.types import ShapedType, TensorType
from irtool.ir.unknown import UnknownOp
from irtool.passes.quidditch.joins import reconcile_spaces
from irtool.passes.quidditch.microkernels import is_inside_compute
from irtool.rewrite import Builder, Declined, Pass, Remarks

_ENCODED = "a tensor with an encoding may not be a plain array"


class _Promotion(Pass):
    follows_into_unknown_ops = (ShapedType,)

    _cores: Cores | None = None

    def run(self, root: Operation, remarks: Remarks) -> None:
        has_changed = False
        for op in root.walk()[1:]:
            outcome = self.promote(op, Builder(op, remarks)) if op.parent else False
            if isinstance(outcome, Declined):
                remarks.declined(op, outcome)
            elif outcome:
                remarks.count("ops promoted")
                has_changed = True
        if has_changed:
            self._cores = Cores.around(root, self._cores)
            reconcile_spaces(root, self._cores.calls, remarks)

    def promote(self, op: Operation, build: Builder) -> Declined | bool:
        raise NotImplementedError


def _awaited(start: dma.StartTensorCopy, build: Builder) -> Value:
    return build.insert(dma.WaitForTensorCopy.of(build.insert(start))).result


class PromoteOperands(_Promotion, name="quidditch-promote-operands-to-l1"):
    """Copy to L1 the tensors that each microkernel, or linalg op outside of one, works on.

    L1 is the small memory that the cores of a Snitch cluster share. Each copy is a
    `dma.start_tensor_copy` and a `dma.wait_for_tensor_copy`. A plain `linalg.copy` and tensors with
    an encoding are left alone.

    A promoted tensor may meet one of another memory space in a loop, a branch or a caller. Each
    promotion pass then adds a copy, so that the program can still be bufferized.

    # How `--one-shot-bufferize` treats the copies

    - A `dma.start_tensor_copy` becomes an allocation and a `dma.start_transfer`. It becomes nothing
      if the tensor is already in that memory space and is not padded. Elements that are undefined
      or never read are not transferred.
    - A `dma.wait_for_tensor_copy` becomes a `dma.wait_for_transfer`, and nothing overwrites the
      source before it. A transfer is waited for at once, unless its wait is in the same block or in
      a later stage of a pipeline.

    # How `--canonicalize` treats them

    It removes needless copies and waits. Two padded copies in a row become one, which is padded by
    the sum of both.
    """

    def promote(self, op: Operation, build: Builder) -> Declined | bool:
        if not isinstance(op, TensorMicrokernel | linalg.Structured | linalg.Softmax):
            return False
        if is_inside_compute(op) or _only_moves(op):
            return False
        users = _users_in(op) if isinstance(op, TensorMicrokernel) else [op]
        outer = set(op.body.captures() if isinstance(op, TensorMicrokernel) else op.operands)
        used = dict.fromkeys(value for user in users for value in user.operands if value in outer)
        copies: dict[Value, Value] = {}
        for value in used:
            if not isinstance(value.type, TensorType) or _was_promoted(value):
                continue
            if value.type.encoding is not None:
                build.remarks.declined(op, Declined(_ENCODED, see=value))
                continue
            copies[value] = _awaited(dma.StartTensorCopy.of(value, L1), build)
        for user in users:
            user.set_operands([copies.get(value, value) for value in user.operands])
        return bool(copies)


def _users_in(kernel: TensorMicrokernel) -> list[Operation]:
    """The ops in it that may look at elements, up to the border of an unknown op."""
    ops = kernel.body.walk()
    hidden = {inner for op in ops if isinstance(op, UnknownOp) for inner in op.walk()[1:]}
    return [op for op in ops if op not in hidden and not isinstance(op, tensor.Dim)]


def _only_moves(op: Operation) -> bool:
    return isinstance(op, linalg.Copy) and len(set(op.operand_types)) == 1


def _was_promoted(value: Value) -> bool:
    wait = value.producer
    start = wait.start if isinstance(wait, dma.WaitForTensorCopy) else None
    return start is not None and start.memory_space is L1


class PromoteAllocs(_Promotion, name="quidditch-promote-allocs-to-l1"):
    """Put in L1 each `bufferization.alloc_tensor` that names no memory space.

    An allocation that names another memory space is left alone.
    """

    def promote(self, op: Operation, build: Builder) -> Declined | bool:
        if not isinstance(op, bufferization.AllocTensor) or op.memory_space is L1:
            return False
        if op.memory_space is not None:
            return Declined("it already has another memory space")
        type = op.result.type
        if isinstance(type, TensorType) and type.encoding is not None:
            return Declined(_ENCODED)
        if op.copy and isinstance(type, TensorType) and not is_inside_compute(op):
            build.replace(op, _awaited(dma.StartTensorCopy.of(op.copy, L1), build))
        else:
            op.set_attr("memory_space", L1)
        return True


class PromotePads(_Promotion, name="quidditch-promote-pads-to-l1"):
    """Turn each pad with zeros or poison, at the high ends only, into a padded copy to L1.

    A `tensor.pad` stays if it has low padding or an amount that may be negative. It also stays if
    its value is neither poison nor all zero bits, as is the case for -0.0.
    """

    def promote(self, op: Operation, build: Builder) -> Declined | bool:
        if not isinstance(op, tensor.Pad):
            return False
        fill = constant_of(op.fill) if op.fill else None
        if is_inside_compute(op):
            return Declined("no transfer can start inside a microkernel or a linalg op")
        if op.source.type.encoding is not None or op.result.type.encoding is not None:
            return Declined(_ENCODED)
        if not (fill is ub.POISON or _is_zero_bits(fill)):
            return Declined(
                "a DMA transfer can pad only with zero bits or with an undefined value", see=op.fill
            )
        if not is_effect_free(op):
            return Declined("its body has effects")
        if any(constant_int(amount) != 0 for amount in op.low):
            return Declined("a DMA transfer can pad only at the high end of a dimension")
        for amount in op.high:
            if (amount if isinstance(amount, int) else Ranges.shared().of(amount).interval.low) < 0:
                return Declined("a padding amount may be negative, and a DMA transfer cannot crop")
        start = dma.StartTensorCopy.of(
            op.source, L1, op.high, op.result.type, undefined=fill is ub.POISON
        )
        build.replace(op, _awaited(start, build))
        return True


def _is_zero_bits(attr: Attribute | None) -> bool:
    if isinstance(attr, FloatAttr):
        return attr.bits == 0
    return isinstance(attr, IntegerAttr) and attr.value == 0
