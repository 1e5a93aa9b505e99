"""Decompositions that need `transforms`, in a module per dialect that loads on first use."""
