"""These patterns simplify affine maps, the loops and conditions that use them, and coordinates.

A map takes in the constants and the `affine.apply` ops that feed it, as long as it has at most 100
nodes. This is called composing. Unused operands are dropped, and operands that are defined at the
top of a function become symbols. Like terms are added up, multiples of a divisor move out of a
`floordiv`, `ceildiv` or `mod`, and `(e floordiv c) * c + e mod c` becomes `e`. What the range
analysis knows of an operand, such as the bounds and the step of a loop, can decide a division, a
minimum, a maximum or a constraint.

A map changes only if no step of the new map can overflow where the old one does not. For example,
composing `x + 1` into `d0 + y` gives `(x + y) + 1`, so a range must show that `x + y` fits in an
index. The ranges of loop counters and of `dim` ops usually do. `--remarks` names each map that
stays for this reason.
"""

from irtool.passes.canonicalize.affine import control, coordinates, uses

__all__ = ["control", "coordinates", "uses"]
