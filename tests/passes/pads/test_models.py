"""Exported models, once their pads are merged, run under LLVM and give PyTorch's results."""

import numpy as np
import pytest
from support import ROOT
from support.llvm import run_with_llvm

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
