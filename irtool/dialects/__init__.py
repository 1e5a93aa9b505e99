"""A module per dialect. Importing this package only names them; each loads on first use."""

from irtool.ir.registry import register_dialect

_CORE = "affine arith bufferization builtin cf func linalg math memref scf tensor ub"
_PARTIAL = """
    check chlo ck_tile complex dma hal index llvm quant quidditch_snitch sdy stablehlo test tt ttg
    vector
"""

for _name in _CORE.split():
    register_dialect(_name, f"{__name__}.{_name}", complete=True)
for _name in _PARTIAL.split():
    register_dialect(_name, f"{__name__}.{_name}")
register_dialect("triton_gpu", f"{__name__}.ttg")  # its name in older releases of Triton
