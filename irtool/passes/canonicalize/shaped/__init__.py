"""These patterns apply to tensors and memrefs alike, though most examples show tensors.

Here and in the dialects `tensor`, `memref`, `linalg` and `bufferization`, an op that is rebuilt
with other types is verified first. So a negative size or an index out of bounds stays a run-time
value. If the type of a result changes, a cast gives its users the old type. No op becomes a cast
between two encodings.

A cast *only hides sizes* if its result type says less than its operand's type, as a cast from
`tensor<8xf32>` to `tensor<?xf32>` does.
"""

from irtool.passes.canonicalize.shaped import casts, regrouping, sizes, slices

__all__ = ["casts", "regrouping", "sizes", "slices"]
