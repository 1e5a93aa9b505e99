"""Finds the pass after which the dumps in a compiler's log stop doing the same.

# Bisection

Dumps are numbered by their banners, from 1. Stray text between them is ignored, and so is the
program in which IREE evaluates constants. A dump of a single function is put in its place in the
last whole module.

The public functions of a dump, or the one that `--entry` names, are compared with those of the
first version that runs. The search is binary, so it takes a program that is right at the end to
have been right throughout.

A pass may change only what happens to special inputs, such as NaNs, signed zeros or indices that
are out of range. IREE's import of StableHLO often does. That is a difference, and the status is 1,
but it could hide a worse one. So irtool tries ordinary inputs too, which are small finite numbers.
If the pass is right on those, the search goes on from its result. The first pass that is wrong on
ordinary inputs is then reported, with a note for each earlier difference. If there is no such pass,
the earliest difference is reported.
"""
