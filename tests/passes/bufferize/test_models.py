"""Exported models, bufferized by irtool and compiled by LLVM, give PyTorch's results."""

import re

import pytest
from support.models import assert_matches_pytorch, model_text

from benchmarks.in_place import MODELS, copied_bytes

BUFFERIZE = "--one-shot-bufferize=bufferize-function-boundaries"


def behind_tensors(original, bufferized):
    """Adds a `@main` with the original signature, which calls the one on buffers."""
    tensors, buffers = (
        [
            re.findall(r"\w+<(?:strided<[^>]*>|[^>])*>", side)
            for side in re.search(r"@main\((.*)", text)[1].split(") -> ")
        ]
        for text in (original, bufferized)
    )
    sides = zip(tensors, buffers, strict=True)
    inputs, outputs = (list(enumerate(zip(*side, strict=True))) for side in sides)
    arguments = ", ".join(f"%t{n}: {tensor}" for n, (tensor, _) in inputs)
    operands = ", ".join(f"%m{n}" for n, _ in inputs)
    lines = [
        f"func.func @main({arguments}) -> ({', '.join(tensors[1])}) {{",
        *(f"%m{n} = bufferization.to_buffer %t{n} : {t} to {m}" for n, (t, m) in inputs),
        f"%r:{len(outputs)} = call @on_buffers({operands})",
        f": ({', '.join(buffers[0])}) -> ({', '.join(buffers[1])})",
        *(f"%o{n} = bufferization.to_tensor %r#{n} restrict : {m} to {t}" for n, (t, m) in outputs),
        f"return {', '.join(f'%o{n}' for n, _ in outputs)} : {', '.join(tensors[1])}}}",
    ]
    renamed = bufferized.replace("@main", "@on_buffers")
    return renamed.replace("\n}\n", "\n".join(["", *lines, "}\n"]), 1)


def check_model(irtool, model, *flags):
    text = model_text(model)
    bufferized = irtool(text, *flags, BUFFERIZE).stdout
    assert "tensor<" not in bufferized
    assert_matches_pytorch(behind_tensors(text, bufferized), model)


@pytest.mark.parametrize("model", ["negative_pad_raw", "dynamic_pad_raw", "token_shift", "unet"])
def test_model_matches_pytorch(irtool, model):
    check_model(irtool, model)


@pytest.mark.parametrize("model", MODELS)
def test_model_built_in_place_matches_pytorch(irtool, model):
    check_model(irtool, model, "--build-in-place")


def test_building_in_place_copies_far_less_than_mlir_opt(irtool, mlir_opt):
    texts = [model_text(model) for model in MODELS]
    ours = sum(copied_bytes(irtool(text, "--build-in-place", BUFFERIZE).stdout) for text in texts)
    theirs = sum(
        copied_bytes(mlir_opt(text, "--eliminate-empty-tensors", BUFFERIZE).stdout)
        for text in texts
    )
    assert 0 < ours <= 0.2 * theirs
