"""Asks a solver whether two versions of a function agree on all inputs.

# Proofs

A proof covers the inputs that [count](#random-inputs), also with arguments that
[overlap](#overlapping-arguments). It assumes that dynamic sizes are below 2^31, that no argument is
poison, and that a memref which one op writes as a whole does not overlap itself. It follows these
rules:

- Loops are matched step for step, and reductions term by term. If that fails, they are unrolled, up
  to 256 trips or terms. Where their number is known only at run time and may be more than 4, only 4
  are unrolled. The verdict then says "holds up to 4 trips", which is no proof. A float sum whose
  rounding depends on the order has no proof once it is reordered.
- An op that may give more than one result, such as `math.exp` or one with `fastmath` flags, is
  taken to give the same one in both versions, if it has the same flags and operands. So
  dropping a `fastmath` flag can be proved, but adding one usually cannot.
- The prover has no encoding for [some ops](dialects.md), such as parallel loops, printing and
  calls to functions without a body. Nor has it one for arithmetic on complex numbers, or on floats
  other than f16, bf16, f32 and f64. Such an op must stay as it was, and its operands must be proved
  equal. If it has effects, it must also keep its order and find the same contents in memory.
- A write to a memref argument that may overlap one of another integer type has no encoding either.
  `--no-alias` gives it one.

The solver is not asked if testing needed a [tolerance](#tolerances), if
[deep calls](#long-chains-of-calls) were left out, or if `--inputs` gives the input. There is also
no proof in these cases:

- The function has an unknown op.
- An op without an encoding, such as a parallel loop, has a call or a use of a global inside it.
- Its signature or its attributes changed, or a data layout changes the width of `index`.
- The new version may leak more memory, or a memref that it returns lies in other memory.
- It has recursion, or a loop of `cf` branches, that does not end after a small, fixed number of
  rounds.

irtool may try several ways of encoding a function, and each of them gets the whole
`--proof-budget`. The search for an input that shows a difference has a budget of its own, in
proportion to that one. Because z3 does not count all of its work, a query also ends after 30
seconds, plus one second for every 50,000 steps of its budget.
"""
