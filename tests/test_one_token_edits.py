"""The tool that measures how many wrong edits a comparison catches."""

import numpy as np
from support.models import MODEL_FOLDER, model_text

from tools.one_token_edits import under_llvm, without_aliases


def test_a_model_keeps_its_weights_when_its_versions_run_together():
    text = without_aliases(model_text("same_pad_raw"))
    assert "dense_resource" in text and "#map" not in text
    arrays = np.load(MODEL_FOLDER / "same_pad_raw.npz")
    (first,), (second,) = under_llvm([text, text], [arrays["in0"]])
    np.testing.assert_allclose([first, second], [arrays["out0"]] * 2, rtol=1e-4, atol=1e-5)
