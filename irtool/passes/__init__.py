"""The built-in passes. Each module is imported when its pass is first named."""

from irtool.rewrite.passes import register_pass_module

_MODULES: dict[str, str] = {
    "buffer-deallocation-pipeline": "buffers.deallocation",
    "buffer-loop-hoisting": "buffers.placement",
    "build-in-place": "bufferize.build_in_place",
    "canonicalize": "canonicalize",
    "convert-elementwise-to-linalg": "lowering.elementwise",
    "convert-linalg-to-loops": "lowering.linalg",
    "convert-scf-to-cf": "to_llvm.scf_to_cf",
    "convert-to-llvm": "to_llvm.cpu",
    "convert-triton-to-llvm": "triton_to_llvm",
    "cse": "cse",
    "drop-equivalent-buffer-results": "bufferize.drop_results",
    "expand-strided-metadata": "lowering.strided_metadata",
    "hoist-accumulators": "tiles.vectorize",
    "inline": "inline",
    "linalg-fold-unit-extent-dims": "linalg.unit_dims",
    "linalg-fuse-elementwise-ops": "linalg.fusion",
    "linalg-generalize-named-ops": "linalg.generalize",
    "linalg-tile": "tiles.tile",
    "linalg-vectorize": "tiles.vectorize",
    "loop-invariant-code-motion": "loop_invariants",
    "lower-affine": "lowering.affine",
    "math-polynomial-approximation": "fast_math.polynomials",
    "math-uplift-to-fma": "fast_math.fma",
    "merge-pads": "pads.merge",
    "one-shot-bufferize": "bufferize.one_shot",
    "place-consumer-release": "consumer_release.place",
    "propagate-pads": "pads.propagate",
    "quidditch-form-microkernels": "quidditch.microkernels",
    "quidditch-lower-forall-op": "quidditch.forall",
    "quidditch-lower-l1-allocations": "quidditch.l1_allocations",
    "quidditch-promote-allocs-to-l1": "quidditch.promotion",
    "quidditch-promote-operands-to-l1": "quidditch.promotion",
    "quidditch-promote-pads-to-l1": "quidditch.promotion",
    "resolve-shaped-type-result-dims": "linalg.resolve_dims",
    "reuse-buffers": "buffers.placement",
    "shrink-reduction-tiles": "reduction_tiles.shrink",
    "stablehlo-legalize-to-linalg": "legalize_stablehlo",
    "symbol-dce": "symbol_dce",
    "transform-interpreter": "transform_interpreter",
    "verify-consumer-release": "consumer_release.verify",
}

for _name, _module in _MODULES.items():
    register_pass_module(_name, f"{__name__}.{_module}")
