"""The laws that the loops and conditions of scf and affine share. Each dialect registers them."""
