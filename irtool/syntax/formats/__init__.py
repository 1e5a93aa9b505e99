"""Assembly formats."""
