"""Finding and mending releases that free a Triton kernel's slot while it is still being read."""
