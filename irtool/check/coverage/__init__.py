"""Which code the inputs have reached, and which code no input can reach."""
