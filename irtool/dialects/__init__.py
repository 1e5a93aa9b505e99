"""A module per dialect. Importing this package only names them; each loads on first use."""

from irtool.ir.registry import register_dialect

_CORE = "affine arith bufferization builtin cf func linalg math memref scf tensor ub"

for _name in _CORE.split():
    register_dialect(_name, f"{__name__}.{_name}", complete=True)
register_dialect("ck_tile", f"{__name__}.ck_tile")
register_dialect("llvm", f"{__name__}.llvm")
register_dialect("dma", f"{__name__}.dma")
register_dialect("quidditch_snitch", f"{__name__}.quidditch_snitch", multiplies_dimensions=True)
register_dialect("test", f"{__name__}.test")
register_dialect("tt", f"{__name__}.tt")
register_dialect("ttg", f"{__name__}.ttg")

register_dialect("stablehlo", f"{__name__}.stablehlo")
