"""Each file of `cases/` that says what it returns does so after its passes."""

import re
import shlex

import pytest
from support.command import run_irtool
from support.programs import ROOT

from irtool.api.running import run

TEXTS = {path.stem: path.read_text() for path in sorted((ROOT / "tests/cases").glob("*.mlir"))}


def header(text, key):
    return re.search(rf"^// {key}:(.*)$", text, re.MULTILINE)[1].strip()


@pytest.mark.parametrize("name", [name for name, text in TEXTS.items() if "// returns:" in text])
def test_returns_what_it_says(name):
    text = TEXTS[name]
    flags = shlex.split(header(text, "flags"))
    results = run(run_irtool(text, *flags).stdout).results
    assert ", ".join(str(result.array) for result in results) == header(text, "returns")
