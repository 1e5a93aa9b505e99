"""Affine expressions, maps and sets, to and from text."""
