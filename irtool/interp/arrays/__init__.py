"""Whole-array algorithms that the ops of several dialects share."""
