"""A module per dialect. Importing this package only names them; each loads on first use."""

from irtool.ir.registry import register_dialect

_CORE = "affine arith bufferization builtin cf func linalg math memref scf tensor ub"

for _name in _CORE.split():
    register_dialect(_name, f"{__name__}.{_name}", complete=True)
for _name in ("ck_tile", "dma", "llvm", "quidditch_snitch", "stablehlo", "test", "tt", "ttg"):
    register_dialect(_name, f"{__name__}.{_name}")
