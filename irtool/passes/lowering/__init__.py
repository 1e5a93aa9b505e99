"""The passes that take a program on tensors, affine maps and views down to plain loops."""
