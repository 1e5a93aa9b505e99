"""Each file of `cases/` returns what it says, before and after its passes, or is refused."""

import re
import shlex

import pytest
from support.command import run_irtool
from support.programs import ROOT

from irtool.driver.running import run

TEXTS = {path.stem: path.read_text() for path in sorted((ROOT / "tests/cases").glob("*.mlir"))}


def header(text, key):
    return re.search(rf"^// {key}:(.*)$", text, re.MULTILINE)[1].strip()


def cases_with(key):
    names = [name for name, text in TEXTS.items() if f"// {key}:" in text]
    return pytest.mark.parametrize("name", names)


@cases_with("returns")
def test_returns_what_it_says(name):
    text = TEXTS[name]
    for version in (text, run_irtool(text, *shlex.split(header(text, "flags"))).stdout):
        returned = ", ".join(str(result.array) for result in run(version).results)
        assert returned == header(text, "returns")


@cases_with("refused")
def test_is_refused(name):
    result = run_irtool(TEXTS[name], *shlex.split(header(TEXTS[name], "flags")), check=False)
    assert (result.status, result.stdout) == (1, "")
    assert ": error: " in result.stderr
