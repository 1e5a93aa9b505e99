"""Asks a solver whether two versions of a function agree on all inputs.

# Proofs

A proof covers the inputs that [count](#random-inputs). It assumes that dynamic sizes are below
2^31, that no argument is poison, and that a memref which one op writes as a whole does not overlap
itself. It follows these rules:

- Loops are unrolled or matched step for step, and reductions are matched term by term. So a
  reordered sum has no proof.
- An op that may give more than one result, such as `math.exp` or one with `fastmath` flags, is
  taken to give the same one in both versions.
- The prover has no encoding for [some ops](dialects.md), such as parallel loops, printing and
  calls to functions without a body. Such an op must stay as it was, and its operands must be
  proved equal.
- There is no proof if a function has an unknown op, a changed signature or a new leak, or if a
  data layout changes the width of `index`.

irtool may try several ways of encoding a function, and each of them gets the whole
`--proof-budget`.
"""
