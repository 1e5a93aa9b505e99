"""What scalars, tensors and memrefs are while a program runs."""
