"""What the attributes of each dialect add to LLVM IR: a module per dialect."""
