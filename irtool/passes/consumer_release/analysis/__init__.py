"""Who fills, reads and releases the shared-memory slots of a warp-specialised Triton kernel."""
