"""These patterns apply to tensors alone. Those that memrefs share are listed above.

A tensor is *uniform* if all its elements are known to be the same, as those of a splat constant, a
`tensor.splat` or a `linalg.fill` are.

A negative amount of a pad crops, so no pattern takes an unknown amount to be positive. No pattern
makes a negative amount static either, because LLVM 22 lowers such a pad wrongly and LLVM 24 refuses
it.
"""

from irtool.passes.canonicalize import shaped
from irtool.passes.canonicalize.tensor import contents, insertions, pads, shapes

__all__ = ["contents", "insertions", "pads", "shaped", "shapes"]
