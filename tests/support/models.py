"""The exported models of tests/models, each with PyTorch's inputs and outputs."""

import numpy as np

from support.llvm import run_with_llvm
from support.programs import ROOT

MODEL_FOLDER = ROOT / "tests" / "models"


def model_text(model):
    return (MODEL_FOLDER / f"{model}.mlir").read_text()


def assert_matches_pytorch(text, model):
    """`text`, compiled by LLVM, gives the model's outputs for its inputs."""
    arrays = np.load(MODEL_FOLDER / f"{model}.npz")
    inputs, outputs = (
        [arrays[key] for key in sorted(arrays) if key.startswith(side)] for side in ("in", "out")
    )
    for got, wanted in zip(run_with_llvm(text, inputs), outputs, strict=True):
        np.testing.assert_allclose(got, wanted, rtol=1e-4, atol=1e-5, strict=True)
