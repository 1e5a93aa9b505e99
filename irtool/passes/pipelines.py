"""The pipelines that `-O2` and `-Ofast` stand for."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

Step = tuple[str, str]
"""The name of a pass, and the text of its options."""

_BUFFERIZING = (
    "bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map"
    " allow-unknown-ops allow-return-allocs-from-loops read-only-arguments copy-op=linalg.copy"
)
# By NumPy's names, old and new, for the features of a processor. The first that it has counts.
_VECTOR_UNITS = {
    ("AVX512F", "X86_V4"): "vector-bits=512 vector-registers=32",
    ("AVX", "X86_V3"): "vector-bits=256 vector-registers=16",
    ("ASIMD",): "vector-bits=128 vector-registers=32",
}
_SMALLEST_UNIT = "vector-bits=128 vector-registers=16"


def _own_vector_unit() -> str:
    """Tiles for more registers than there are spill, and can be slower than no tiles."""
    simd = np.show_config(mode="dicts").get("SIMD Extensions", {})
    features = {*simd.get("baseline", ()), *simd.get("found", ())}
    fitting = (unit for names, unit in _VECTOR_UNITS.items() if features.intersection(names))
    return next(fitting, _SMALLEST_UNIT)


def optimizing_steps(target: str, *, is_exact: bool) -> Sequence[Step]:
    """`target` holds the options of `--linalg-tile-registers`."""
    if "vector-" not in target:
        target = f"{target} {_own_vector_unit()}".strip()
    approximating = [] if is_exact else [("math-polynomial-approximation", "")]
    contracting = [] if is_exact else [("math-uplift-to-fma", "assume-contract")]
    return [
        ("inline", ""),
        ("symbol-dce", ""),
        ("stablehlo-legalize-to-linalg", ""),
        ("convert-elementwise-to-linalg", ""),
        ("canonicalize", ""),
        ("merge-pads", "keep-shared"),
        ("linalg-generalize-named-ops", ""),
        ("linalg-fold-unit-extent-dims", ""),
        ("linalg-fuse-elementwise-ops", "multi-use"),
        *approximating,
        *contracting,
        ("build-in-place", ""),
        ("linalg-tile-chains", ""),
        ("linalg-tile-registers", target),
        ("canonicalize", ""),
        ("one-shot-bufferize", _BUFFERIZING),
        ("canonicalize", ""),
        ("buffer-loop-hoisting", ""),
        ("reuse-buffers", ""),
        ("buffer-deallocation-pipeline", ""),
    ]
