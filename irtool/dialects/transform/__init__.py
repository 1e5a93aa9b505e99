"""The part of the transform dialect that `--transform-interpreter` runs.

A script is not code of the program: its values are *handles*, which stand for lists of the
program's ops, and *parameters*, which stand for lists of attributes.
"""

from irtool.dialects.transform import control, handles, rewrites, structured, types

__all__ = ["control", "handles", "rewrites", "structured", "types"]
