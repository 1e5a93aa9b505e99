"""The options of `--one-shot-bufferize`."""

from __future__ import annotations

from typing import Literal

from irtool.ir.types import ShapedType
from irtool.rewrite import Pass, option

Layouts = Literal["infer-layout-map", "identity-layout-map", "fully-dynamic-layout-map"]


class Options(Pass):
    follows_into_unknown_ops = (ShapedType,)

    bufferize_function_boundaries: bool = option(
        False, "Turn the tensors in function signatures into memrefs too."
    )
    allow_return_allocs_from_loops: bool = option(
        False, "Let an iteration hand on another buffer than it was given."
    )
    allow_unknown_ops: bool = option(False, "Leave ops that cannot be bufferized on tensors.")
    copy_before_write: bool = option(False, "Give every write a buffer of its own.")
    function_boundary_type_conversion: Layouts = option(
        "infer-layout-map", "The layout of the memrefs in function signatures."
    )
    unknown_type_conversion: Layouts = option(
        "fully-dynamic-layout-map", "The layout of the buffer of a tensor that stays one."
    )
    use_encoding_for_memory_space: bool = option(
        False, "Take a tensor's encoding as its memory space."
    )
    dialect_filter: tuple[str, ...] = option((), "Bufferize only the ops of these dialects.")
    read_only_arguments: bool = option(False, "Never write to the buffer of a tensor argument.")
    copy_op: Literal["memref.copy", "linalg.copy"] = option(
        "memref.copy", "How to copy. On strided memrefs, memref.copy becomes a slow library call."
    )
    buffer_alignment: int = option(64, "The alignment of new buffers, in bytes; 0 for none.")
