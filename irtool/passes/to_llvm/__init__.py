"""The lowering of scalars and control flow, which every target shares."""
