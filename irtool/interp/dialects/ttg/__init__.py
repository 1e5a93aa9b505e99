"""Triton's GPU dialect. Asynchronous work is done at once, in a task that lasts until its wait.

# TTGIR

irtool runs the TTGIR of Triton 3.2 to 3.9, for Hopper and Blackwell. Each partition of a
`ttg.warp_specialize` is one task. A copy or an asynchronous dot lasts until a wait or a barrier
says that it has ended. The following are undefined behaviour, even if the order of this run would
hide them:

- A buffer is read before the copy or dot that fills it is waited for.
- A slot is written while a pending dot or TMA store still reads it.
- A slot is written that another partition uses, with no barrier in between.
- The tasks deadlock, or a wait could miss its phase of a barrier.

A run does not notice a missing fence, a race between the threads of one partition, or a use of a
dot's registers before its wait. An arrival at a barrier counts for the phase that it meets in this
run, though it might meet another on a GPU. `ttg.memdesc_reinterpret` takes no account of
swizzling.

Clusters, scaled MMAs, tensor maps made by the host, and the tokens and arefs of `nvws` cannot run.
"""

from irtool.interp.dialects.ttg import copies, memory, partitions

__all__ = ["copies", "memory", "partitions"]
