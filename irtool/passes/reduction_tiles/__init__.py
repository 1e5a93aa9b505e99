"""Cuts the padding off an axis that ends in reductions, slices and masked stores.

The positions that are cut off are the *tail*. Wherever a reduction reads it, it must hold one value
per row. That value is computed once, and folded into the result as often as the tail was long.
"""
