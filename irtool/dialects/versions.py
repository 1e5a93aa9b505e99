"""What MLIR 23 and 24 changed in each op. Ops go by name here, so that this loads no dialect.

An op's own declaration reads all versions and has the fields of the newest. Syntax that no
`clause` can express asks the printer for its `version`, and tells the parser's `evidence`.
"""

from __future__ import annotations

from typing import Any

from irtool.ir.types import INDEX
from irtool.syntax.versions import Difference, Successor

NEWEST_FOREIGN = r"(?:util|flow|stream|hal|vm|iree_\w+)\."
"""How the ops start that only IREE reads, whose releases follow the newest MLIR."""
OLDER_FOREIGN = r"quidditch_|hal\.interface\.binding\.subspan\s+set\("
"""How those start that come from an older IREE."""

NEW_LINALG_FUNCTIONS = (
    "sin",
    "cos",
    "tan",
    "acos",
    "acosh",
    "asin",
    "asinh",
    "atan",
    "atanh",
    "log10",
    "log1p",
    "log2",
)
_ALIGNMENT = "(`alignment` `=` $alignment^)?"
_ACCESS_HINTS = "`alignment` `(` $alignment `)` | `nontemporal` `(` $nontemporal `)`"


def _each(dialect: str, names: str, difference: Difference) -> dict[str, Difference]:
    return {f"{dialect}.{name}": difference for name in names.split()}


def _new_function(op: Any) -> str | None:
    kind = getattr(op.attrs.get("kind"), "case", None)
    return f"its function '{kind}'" if kind in NEW_LINALG_FUNCTIONS else None


def _new_payload(op: Any) -> str | None:
    payload = op.regions[0].blocks and op.regions[0].entry.first
    difference = payload and DIFFERENCES.get(payload.name)
    return f"this form of '{payload.name}'" if difference and difference.novelty(payload) else None


def _as_elementwise(op: Any) -> dict[str, object]:
    return {"kind": op.function, "indexing_maps": op.indexing_maps}


def _integer_steps(op: Any) -> str | None:
    type = op.result_types[0]
    return None if getattr(type, "element", INDEX) is INDEX else "its form on integers"


def _hides_constant(op: Any) -> str | None:
    type = op.result_types[0]
    strides, offset = type.strides_and_offset() or ((), 0)
    pairs = zip(
        (*op.offsets, *op.sizes, *op.strides), (offset, *type.shape, *strides), strict=False
    )
    if any(isinstance(given, int) and stated is None for given, stated in pairs):
        return "a '?' in the result type for a constant offset, size or stride"
    return None


DIFFERENCES: dict[str, Difference] = {
    **_each("affine", "load store vector_load vector_store", Difference(promoted=["alignment"])),
    **_each(
        "affine", "delinearize_index linearize_index", Difference(new_variant="its form on vectors")
    ),
    "affine.dma_start": Difference(promoted=["src_map", "dst_map", "tag_map"]),
    "affine.dma_wait": Difference(promoted=["tag_map"]),
    **_each("arith", "addf subf mulf divf", Difference(new_variant="its rounding mode")),
    **_each("arith", "extui uitofp index_castui", Difference(new_properties=["nonNeg"])),
    **_each("arith", "convertf flush_denormals subui_extended", Difference(is_new=True)),
    **_each("arith", "maximumnumf minimumnumf", Difference(is_new=True)),
    "bufferization.alloc_tensor": Difference(clause="prop-dict($memory_space)"),
    "builtin.module": Difference(
        new_properties=["dlti"], clause="(` ` `<` struct($sym_visibility, $dlti)^ `>`)?"
    ),
    "func.call": Difference(clause="(` ` `<` struct($arg_attrs, $res_attrs, $no_inline)^ `>`)?"),
    "func.call_indirect": Difference(clause="(struct($arg_attrs, $res_attrs)^)?"),
    "func.func": Difference(promoted=["dlti"]),
    **_each(
        "linalg",
        "exp log abs ceil floor negf reciprocal round sqrt rsqrt square tanh erf "
        "add sub mul div div_unsigned max min powf select",
        Difference(successor=Successor("linalg.elementwise", _as_elementwise)),
    ),
    "linalg.pack": Difference(new_variant="its form on memrefs"),
    "linalg.unpack": Difference(new_variant="its form on memrefs", has_stray_sizes=True),
    **_each("linalg", "map reduce", Difference(new_use=_new_payload)),
    "linalg.elementwise": Difference(new_use=_new_function),
    "linalg.scaled_contract": Difference(is_new=True),
    "math.fma": Difference(new_variant="its rounding mode"),
    **_each("memref", "alloc alloca realloc global", Difference(clause=_ALIGNMENT)),
    "memref.load": Difference(
        new_properties=["invariant"],
        clause=f"oilist({_ACCESS_HINTS} | `invariant` `(` $invariant `)`)",
    ),
    "memref.store": Difference(clause=f"oilist({_ACCESS_HINTS})"),
    "memref.reinterpret_cast": Difference(old_use=_hides_constant),
    "scf.parallel": Difference(new_properties=["unsignedCmp"]),
    **_each(
        "vector",
        "load store",
        Difference(clause="oilist(`alignment` `=` $alignment | `nontemporal` `=` $nontemporal)"),
    ),
    **_each(
        "vector",
        "maskedload maskedstore expandload compressstore gather scatter",
        Difference(clause=_ALIGNMENT),
    ),
    "vector.extract_strided_slice": Difference(clause="(struct($offsets, $sizes, $strides)^)?"),
    "vector.insert_strided_slice": Difference(clause="(struct($offsets, $strides)^)?"),
    "vector.scan": Difference(
        clause="(struct($reduction_dim, $inclusive)^)?",
        result_names=["result", "accumulated_value"],
    ),
    "vector.step": Difference(new_use=_integer_steps),
    "vector.deinterleave": Difference(result_names=["resultEven", "resultOdd"]),
}
