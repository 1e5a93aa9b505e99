"""Hot loops, compiled to Python over plain ints and floats.

The compiled code knows only the ordinary case of each op. For any other, such as poison, an
overflow or an access that is out of bounds or may race, it has the machine run that one op.

# Speed of loops

A loop of `scf`, `affine`, `cf` or `llvm` that runs often is compiled to Python. It then runs many
times faster, with the same results and errors. That includes arithmetic, shuffles and transfers
on vectors of one dimension. Calls, other vector ops, ops with `fastmath` flags and accesses inside
parallel loops gain nothing.

For `--max-steps`, a step is one op, or 512 elements of an op on whole arrays. In a comparison, 64
ops of a compiled loop count as one step, or 4 if they work on vectors.
"""
