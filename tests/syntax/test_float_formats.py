"""Rounding agrees with ml_dtypes, which shares no code with it."""

import math
import random
from itertools import pairwise

import ml_dtypes
import numpy as np
import pytest

from irtool.ir.floats import FORMATS

IN_ML_DTYPES = [name for name in FORMATS if "E" in name and name != "f8E5M3FNU"] + ["bf16"]


def test_the_unsigned_format():
    format = FORMATS["f8E5M3FNU"]
    assert [format.decode(bits) for bits in (0, 1, 0x78, 0xFE)] == [0, 2**-17, 1, 114688]
    assert [format.encode(value) for value in (0.0, 1.0, -1.0, 1e10)] == [0, 0x78, 0xFF, 0xFF]


@pytest.mark.parametrize("name", IN_ML_DTYPES)
def test_decode_and_encode(name):
    width, _, layout = name[1:].partition("E")
    dtype = getattr(ml_dtypes, f"float{width}_e{layout.lower()}" if layout else "bfloat16")
    format, generator = FORMATS[name], random.Random(0)
    storage = np.uint16 if format.width > 8 else np.uint8
    patterns = generator.sample(range(1 << format.width), min(1 << format.width, 256))
    with np.errstate(invalid="ignore"):
        values = np.array(patterns, storage).view(dtype).astype(np.float64).tolist()
    assert [repr(format.decode(bits)) for bits in patterns] == list(map(repr, values))

    # Below its second value, ml_dtypes treats the format without a zero in a way of its own.
    finite = sorted(value for value in values if math.isfinite(value) and abs(value) > 1e-38)
    for low, high in pairwise(finite):
        for share in (0, 0.25, 0.5, 0.75):
            value = np.float32(low + (high - low) * share)
            assert format.encode(float(value)) == int(value.astype(dtype).view(storage)), value
