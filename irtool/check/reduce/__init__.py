"""Shrinks a program while it stays interesting.

# Reduction

The reducer removes functions, ops, regions, blocks and attributes. It turns the results of a
removed op into arguments, and it shrinks shapes, loop bounds and constants. Every candidate passes
irtool's verifier. If the input has defined behaviour, a candidate that the interpreter finds
undefined is never kept.

The input is tested first, and it is an error if it is not interesting. Tests run on every core.
Each is stopped after ten times the time of the first, but not before 10 seconds. `--timeout` sets
another limit.
"""
