"""Finds the pass after which the dumps in a compiler's log stop doing the same."""
