"""Seeded random programs, for the property tests."""
