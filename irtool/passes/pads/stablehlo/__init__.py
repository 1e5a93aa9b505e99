"""StableHLO in the pad passes. It has no laws of its own: its ops stand in as their tensor twins.

`twins` puts a `tensor.pad`, `extract_slice` or `concat` in the place of each op that has one. After
the pass, an op whose twin is untouched comes back as it was, and `spelling` writes the new ones.
"""
