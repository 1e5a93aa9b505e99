"""An opt-style optimizer for real MLIR text."""

__version__ = "0.1.0"
