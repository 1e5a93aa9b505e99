"""Whole-array algorithms that the ops of several dialects share.

# Speed of structured ops

A structured op, such as `linalg.generic`, runs as NumPy calls on whole arrays. Each operand
becomes a strided window over the loops, and each op of the body runs once for all points. An
`scf.if` splits the points between its branches. A reduction runs in one of three ways:

- It is a loop over the reduced axes, in order, if it has at most 16 terms or if the order matters,
  as in an argmax.
- A sum of products is one BLAS matrix product. Floats narrower than f32 are multiplied in f32.
- Any other associative op is a tree of calls on whole arrays.

An op runs point by point, which is slow, only if its memrefs overlap, or if its body has side
effects or loops whose bounds vary.
"""
