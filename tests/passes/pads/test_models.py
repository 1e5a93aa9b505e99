"""Exported models, once their pads are merged, run under LLVM and give PyTorch's results."""

import pytest
from support import ROOT
from support.models import MODEL_FOLDER, assert_matches_pytorch, model_text

from benchmarks.compiled import enlarged
from tools.pad_table import row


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
    merged = irtool(model_text(model), "--merge-pads").stdout
    assert merged.count("tensor.pad") == pads
    assert_matches_pytorch(merged, model)


@pytest.mark.parametrize("model", ["same_pad_raw", "shrink_then_pad_raw", "stablehlo_pads"])
def test_the_table_in_the_docs_is_true(mlir_opt, model):
    table = (ROOT / "docs/figures.md").read_text().splitlines()
    assert row(MODEL_FOLDER / f"{model}.mlir") in table


@pytest.mark.parametrize(("model", "size"), [("same_pad_raw", 224), ("wavenet_raw", 16000)])
def test_the_enlarged_benchmark_models_verify(irtool, model, size):
    assert f"x{size}xf32>) ->" in irtool(enlarged(model), "--merge-pads").stdout
