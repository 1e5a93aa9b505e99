"""The rows of the table. Where a comparison has two targets, they are a floor and a goal."""

from benchmarks import sources
from benchmarks.model import Against, AtMost, Faster, Row
from benchmarks.tools import IRTOOL, MLIR_OPT, XDSL_OPT

# xDSL lacks some ops of the models, such as linalg.batch_matmul.
_UNREGISTERED = "--allow-unregistered-dialect"
_CLEAN_UP = "--canonicalize --cse"
_BUFFERIZE = "--one-shot-bufferize=bufferize-function-boundaries"
# All but `--convert-triton-to-llvm`, which takes only kernels.
_OTHER_PASSES = """
    build-in-place canonicalize cse drop-equivalent-buffer-results inline
    loop-invariant-code-motion merge-pads place-consumer-release propagate-pads
    quidditch-form-microkernels quidditch-lower-forall-op quidditch-lower-l1-allocations
    quidditch-promote-allocs-to-l1 quidditch-promote-operands-to-l1 quidditch-promote-pads-to-l1
    shrink-reduction-tiles symbol-dce verify-consumer-release
""".split()  # noqa: SIM905
_ALL_CLEAN_UPS = "--inline --canonicalize --loop-invariant-code-motion --cse --symbol-dce"

ROWS = [
    Row(
        "generic",
        "read, verify and print `llama_large`, generic form",
        sources.llama_generic,
        [
            Against(MLIR_OPT, [AtMost(2.5)]),
            Against(XDSL_OPT, [Faster(8), Faster(15)], _UNREGISTERED),
        ],
    ),
    Row(
        "custom",
        "read, verify and print `llama_large`, custom form",
        sources.llama,
        [Against(MLIR_OPT, [AtMost(2.5)])],
    ),
    Row(
        "clean-up",
        "`--canonicalize --cse` on `llama_large`, generic form",
        sources.llama_generic,
        [
            Against(MLIR_OPT, [AtMost(3)], _CLEAN_UP),
            Against(XDSL_OPT, [Faster(15)], f"{_UNREGISTERED} -p canonicalize,cse"),
        ],
        flags=_CLEAN_UP,
    ),
    Row(
        "merge-pads",
        "`--merge-pads` on `pads_large_raw` (mlir-opt: `--canonicalize`)",
        sources.pads,
        [
            Against(MLIR_OPT, [AtMost(3)], flags="--canonicalize"),
            Against(IRTOOL, [AtMost(2)], label="irtool without the pass"),
        ],
        flags="--merge-pads",
    ),
    Row(
        "bufferize",
        "`--one-shot-bufferize` on `llama_large`",
        sources.llama,
        [Against(IRTOOL, [AtMost(3)], label="irtool without the pass")],
        flags=_BUFFERIZE,
    ),
    Row(
        "bufferize-chain",
        "`--one-shot-bufferize` on a chain of 5,000 `insert_slice` ops",
        sources.long_chain,
        [Against(IRTOOL, [AtMost(12)], _BUFFERIZE, "a chain of 500", sources.short_chain)],
        flags=_BUFFERIZE,
    ),
    Row(
        "clean-ups-chain",
        "the five clean-up passes on a chain of 2,000 loops",
        sources.many_loops,
        [Against(IRTOOL, [AtMost(12)], _ALL_CLEAN_UPS, "a chain of 200", sources.few_loops)],
        flags=_ALL_CLEAN_UPS,
    ),
    Row(
        "small",
        "read, verify and print a 20-line file",
        sources.small,
        [Against(MLIR_OPT, [AtMost(3)]), Against(XDSL_OPT, [AtMost(0.5)])],
    ),
    Row(
        "small-merge-pads",
        "`--merge-pads` on a 20-line file (mlir-opt: `--canonicalize`; xdsl-opt: no pass)",
        sources.small,
        [Against(MLIR_OPT, [AtMost(3)], flags="--canonicalize"), Against(XDSL_OPT, [AtMost(0.4)])],
        flags="--merge-pads",
    ),
    Row(
        "resource-weights",
        "`--merge-pads` with 200 MB of weights as `dense_resource` (mlir-opt: `--canonicalize`)",
        sources.resource_weights,
        [Against(MLIR_OPT, [AtMost(1)], flags="--canonicalize")],
        flags="--merge-pads",
    ),
    Row(
        "hex-weights",
        "`--merge-pads` with 200 MB of weights in hex (mlir-opt: `--canonicalize`)",
        sources.hex_weights,
        [Against(MLIR_OPT, [AtMost(1)], flags="--canonicalize")],
        flags="--merge-pads",
    ),
    Row(
        "memory",
        "peak memory on `llama_large`, generic form",
        sources.llama_generic,
        [Against(MLIR_OPT, [AtMost(1)]), Against(XDSL_OPT, [AtMost(1)], _UNREGISTERED)],
        measures=["memory"],
    ),
    Row(
        "chunks",
        "a file of 2,000 chunks, on two cores",
        sources.chunks,
        [
            Against(MLIR_OPT, flags="--split-input-file", cores=2),
            Against(IRTOOL, [Faster(1.6)], "--split-input-file", "irtool on one core", cores=1),
        ],
        flags="--split-input-file",
        cores=2,
    ),
]


def _growth(name: str, flags: str, model: str = "llama_large") -> Row:
    once, tenfold = {
        "llama_large": (sources.llama, sources.ten_llamas),
        "pads_large_raw": (sources.pads, sources.ten_pads),
    }[model]
    return Row(
        f"growth-{name}",
        f"{f'`{flags}` on' if flags else 'read, verify and print'} ten times `{model}`",
        tenfold,
        [Against(IRTOOL, [AtMost(12)], flags, "a tenth of it", once)],
        flags,
        measures=["wall", "memory"],
    )


GROWTH_ROWS = [
    _growth("print", ""),
    _growth("one-shot-bufferize", _BUFFERIZE),
    _growth("O2", "-O2"),
    *(_growth(name, f"--{name}") for name in _OTHER_PASSES),
    _growth("many-pads-merged", "--merge-pads", "pads_large_raw"),
    _growth("many-pads-propagated", "--propagate-pads", "pads_large_raw"),
]
