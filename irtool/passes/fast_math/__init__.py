"""Passes that trade the last bits of floating-point results for speed."""
