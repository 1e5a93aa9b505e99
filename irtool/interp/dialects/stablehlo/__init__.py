"""The ops of StableHLO that have no scalar body or decomposition for all shapes.

# StableHLO

irtool runs the ops of StableHLO's specification and the `chlo` ops that JAX emits, also with
complex numbers and dynamic shapes. A sharding constraint returns its operand, and a `composite`
calls its decomposition. Host transfers, `rng` and quantized types cannot run. Nor can a
`custom_call` that only a backend knows, such as a LAPACK routine.

An `sdy.manual_computation`, which is JAX's `shard_map`, runs its body for each device of its mesh,
of which there may be 256. Collectives run only there, and only among the partitions of one replica.

Unlike the ops of `arith`, StableHLO's ops have a result for all operands. irtool gives XLA's:

| Case | Result |
|---|---|
| integer `x / 0` | all bits set |
| integer `x % 0` | `x` |
| a shift by the width or more | 0, or copies of the sign bit |
| a float that does not fit the integer type it is converted to | the nearest integer; 0 for NaN |

The float sum in a `reduce`, a dot product or a convolution may be taken in any order. A run
ignores `precision` and `algorithm`, sorts stably, and applies the updates of a `scatter` in order.
If a window of updates lies partly outside the tensor, the part inside is applied, as the
specification says. XLA drops the whole window.
"""

from irtool.interp.dialects.stablehlo import (  # noqa: F401
    calls,
    collectives,
    control,
    elementwise,
    indexing,
    linear_algebra,
    padding,
    products,
    random,
    reductions,
    shapes,
    slicing,
)
