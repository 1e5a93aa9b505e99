"""Which tensors can share a buffer: the analysis behind `--one-shot-bufferize`."""
