"""A module per dialect. Importing this package only names them; each loads on first use."""

from irtool.ir.registry import register_dialect

_CORE = "affine arith bufferization builtin cf func linalg math memref scf tensor ub"
_PARTIAL = """
    flow iree_linalg_ext iree_tensor_ext util
    check chlo ck_tile complex dma gpu hal index llvm nvws quant quidditch_snitch sdy stablehlo test
    transform tt ttg ttng vector
"""

for _name in _CORE.split():
    register_dialect(_name, f"{__name__}.{_name}", complete=True)
for _name in _PARTIAL.split():
    register_dialect(_name, f"{__name__}.{_name}", has_fixed_types=_name in ("index", "vector"))
# Their names up to Triton 3.2.
register_dialect("triton_gpu", f"{__name__}.ttg")
register_dialect("triton_nvidia_gpu", f"{__name__}.ttng")
