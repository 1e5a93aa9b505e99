"""Finds the pass after which the dumps in a compiler's log stop doing the same.

# Bisection

Dumps are numbered by their banners, from 1. Stray text between them is ignored, and so is the
program in which IREE evaluates constants. A dump of a single function is put in its place in the
last whole module.

The public functions of a dump, or the one that `--entry` names, are compared with those of the
first version that runs. The search is binary, so it takes a program that is right at the end to
have been right throughout.

IREE's `iree-stablehlo-*` passes change what happens to NaNs and signed zeros, so nearly every
model would be blamed on them. If they are right on ordinary inputs, irtool notes the difference
and searches on from their result.
"""
