"""Tiling and vectorization of structured ops."""
