"""What the ops on tensors and the ops on memrefs have in common."""
