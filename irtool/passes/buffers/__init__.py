"""Passes that decide where buffers are allocated and freed."""
