"""`--verify-consumer-release`."""

from __future__ import annotations

from irtool.ir.core import Operation
from irtool.ir.diagnostics import IRError
from irtool.ir.types import Type
from irtool.passes.consumer_release.analysis.releases import Releases
from irtool.passes.consumer_release.analysis.steps import Kernel, kernels_in
from irtool.passes.consumer_release.reports import early_release_error, warn_of_unchecked
from irtool.rewrite import Pass, Remarks


class VerifyConsumerRelease(Pass, name="verify-consumer-release"):
    """Fail where a Triton consumer releases a slot of shared memory that it still reads.

    In a warp-specialized kernel, a producer task fills one slot of a buffer, and a consumer task
    releases the slot after reading it. If the release comes too early, the producer may overwrite
    data that is still needed. This pass changes nothing, and reports an error at each early
    release. It reads the TTGIR of any Triton version, and follows every path through a consumer,
    for all trip counts.

    Where it cannot check a release, it gives a `cannot check` warning. irtool then writes its
    output and exits with 3, or with 0 under `--allow-unchecked`.

    # The ops that it understands

    - A slot is released by `consumer_release`, `nvws.aref.get.exit`, `arrive_barrier`,
      `mbarrier_arrive`, `tc_gen5_commit`, and the barrier operands of an MMA (a matrix multiply on
      the tensor cores).
    - A view only computes an address, and reads nothing. The views are `memdesc_index`,
      `memdesc_subview`, `memdesc_subslice`, `memdesc_dynamic_subslice`, `memdesc_trans`,
      `memdesc_reshape`, `memdesc_reinterpret`, `tmem_subslice`, `map_to_remote_buffer` and
      `tt.trans`.
    - A slot is followed through the results and loop-carried values of `scf` ops, `arith.select`,
      the arguments of partitions, and `warp_group_dot_wait`.
    - `local_load`, `local_gather`, `tmem_load`, and a synchronous dot or MMA read the slot at once.
      Their results are plain data.
    - An asynchronous dot or a TMA store keeps reading until a wait whose `pendings` is low enough
      to cover it. An asynchronous MMA keeps reading until a barrier that follows it.
    - Any other op that takes a slot counts as a reader, and its results may alias the slot.

    # What counts as early

    A token or barrier does not name the buffer that it guards. The pass takes it to guard whatever
    the producer writes after acquiring it, including TMA copies.

    A release that comes one iteration after its reader is fine. So is an early release while the
    consumer still holds another token that the producer must acquire for the same write. Tokens of
    other buffers are not considered. So the pass reports a release even if such a token happens to
    hold the producer back, and a run finds no race.

    # What it assumes

    - Phases and arrival counts are right. However, waiting a second time for the same slot and
      phase does not make a released slot safe to read again.
    - Counters do not overflow.
    - A foreign op or a call has finished reading when it returns.
    - Two arguments of a function do not alias.

    It does not check the commits of a producer, or the stores that a consumer makes into a slot.

    # Why it may say `cannot check`

    - "no producer acquires it", "no write follows the acquire", "its task never waits": this
      function does not show which buffer the token guards.
    - "it is not known which slot", or what an op does, or how it runs its regions: a foreign op
      controls the slot's index, the token or the release.
    - "it is given a token or barrier": a foreign op, a call or a `cf` branch may release it or pass
      it on.
    - "which token or barrier it names": the operand is poison.
    - "it consumes a slot outside the tasks": code before or after the tasks waits, reads and
      releases like a consumer.
    - "another task reads its buffer", a read without a `get.enter`, "names no token": a reader or
      an exit does not follow the protocol.
    - "the same phase in every iteration": from the second iteration on, the wait returns at once.
    - `loop.stage` and `loop.cluster`: these attributes tell the software pipeliner to put the
      release before a reader.
    - "several tasks write parts of its buffer": several channels share one allocation of tensor
      memory.
    - "the producer does not keep one slot for each slot of the buffer": tokens and buffer slots are
      numbered differently.
    - "not structured", "too many paths": the control flow is beyond the analysis.
    """

    follows_into_unknown_ops = (Type,)
    needs_one_index_width = False

    def run(self, root: Operation, remarks: Remarks) -> None:
        errors: list[IRError] = []
        for kernel in map(Kernel, kernels_in(root)):
            releases = Releases(kernel)
            warn_of_unchecked(releases, remarks)
            errors += [early_release_error(kernel, *item) for item in releases.early.items()]
        if errors:
            # A pass fails once, so the first error carries the others behind its notes.
            for error in errors[1:]:
                errors[0].diagnostic.notes += [error.diagnostic, *error.diagnostic.notes]
            raise errors[0]
