"""What ops mean: a module per dialect, named like it and loaded on first use."""
