"""From tensors to buffers: `--one-shot-bufferize`, and the passes before and after it."""
