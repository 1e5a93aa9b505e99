"""The pipelines that `-O2` and `-Ofast` stand for."""

from __future__ import annotations

from collections.abc import Sequence

Step = tuple[str, str]
"""The name of a pass, and the text of its options."""

_BUFFERIZING = (
    "bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map"
    " allow-unknown-ops allow-return-allocs-from-loops read-only-arguments copy-op=linalg.copy"
)


def optimizing_steps(target: str, *, is_exact: bool) -> Sequence[Step]:
    """`target` holds the options of `--linalg-tile-registers`."""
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
