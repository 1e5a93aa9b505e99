"""Shrinks a program while it stays interesting."""
