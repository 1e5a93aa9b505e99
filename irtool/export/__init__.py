"""Translates the `llvm` dialect to LLVM IR, and that to SPIR-V."""
