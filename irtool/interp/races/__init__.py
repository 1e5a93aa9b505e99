"""The race detector: which tasks are ordered (`tasks`), and who touched what (`shadow`)."""
