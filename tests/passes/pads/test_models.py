"""Exported models, once their pads are merged, run under LLVM and give PyTorch's results."""

import numpy as np
import pytest
from support import ROOT
from support.llvm import run_with_llvm

from benchmarks.compiled import enlarged
from tools.pad_table import row

MODELS = ROOT / "tests" / "models"


@pytest.mark.parametrize(
    ("model", "pads"),
    [
        ("shrink_then_pad_raw", 3),
        ("negative_pad_raw", 4),
        ("token_shift", 1),
        ("dynamic_pad_raw", 2),
    ],
)
def test_merged_model_matches_pytorch(irtool, model, pads):
    merged = irtool((MODELS / f"{model}.mlir").read_text(), "--merge-pads").stdout
    assert merged.count("tensor.pad") == pads
    arrays = np.load(MODELS / f"{model}.npz")
    inputs, outputs = (
        [arrays[key] for key in sorted(arrays) if key.startswith(side)] for side in ("in", "out")
    )
    for got, wanted in zip(run_with_llvm(merged, inputs), outputs, strict=True):
        np.testing.assert_allclose(got, wanted, rtol=1e-4, atol=1e-5, strict=True)


@pytest.mark.parametrize("model", ["same_pad_raw", "shrink_then_pad_raw", "stablehlo_pads"])
def test_the_table_in_the_docs_is_true(mlir_opt, model):
    assert row(MODELS / f"{model}.mlir") in (ROOT / "docs" / "pads.md").read_text().splitlines()


@pytest.mark.parametrize(("model", "size"), [("same_pad_raw", 224), ("wavenet_raw", 16000)])
def test_the_enlarged_benchmark_models_verify(irtool, model, size):
    assert f"x{size}xf32>) ->" in irtool(enlarged(model), "--merge-pads").stdout
