"""Times irtool beside mlir-opt and xdsl-opt. To add a row, edit `rows.py`."""
