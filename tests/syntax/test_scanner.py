"""Scanning each text between two values only once must give the tokens of a plain scan."""

import random
from unittest import mock

import pytest
from support import ROOT

from irtool.ir.source import Source
from irtool.syntax import scanner
from irtool.syntax.scanner import Document

PIECES = [
    *("%a", "%0", "%a#1", "%b#", "%", "%-", "x", "dense", "#m", "!t", "^bb0", "@", "1", "-", "->"),
    *("<", ">", "<=", ">=", "<-", "{", "}", "<{", "}>", "(", ")", "=", ",", " ", " ", "\n", "\\"),
    *('"', '"s"', "//", "/", "{-#", "#-}", "t<4>", "{k = ", "{k = 1}", "é", "\0"),
]


def scanned(text, worth_cutting):
    with mock.patch.multiple(scanner, _WORTH_CUTTING=worth_cutting, _VALUE_SPACING=len(text)):
        document = Document(Source("input", text))
    tokens = document.tokens[: document.end]
    assert document.initials == "".join(token[0] for token in tokens)
    kinds = [("#" in token,) if token[0] == "%" != token else token for token in tokens]
    pairs = set(zip(kinds, document.codes, strict=True))
    assert len(pairs) == len(set(kinds)) == len(set(document.codes))
    return document.tokens


def assert_scans_alike(text):
    assert scanned(text, worth_cutting=0) == scanned(text, worth_cutting=len(text) + 1), text


@pytest.mark.parametrize("seed", range(4))
def test_random_text(seed):
    rng = random.Random(seed)
    for _ in range(1000):
        pieces = [*rng.sample(PIECES, 8), "%a", "%a"]
        assert_scans_alike("".join(rng.choices(pieces, k=rng.randint(1, 16))))


def test_the_lit_files_of_syntax():
    paths = sorted(ROOT.glob("tests/lit/syntax/*.mlir"))
    assert paths
    for path in paths:
        lines = path.read_text(errors="surrogateescape").splitlines(keepends=True)
        assert_scans_alike("".join(line for line in lines if not line.lstrip().startswith("//")))


def test_a_repeated_text_is_scanned_once():
    text = "".join(f"%{n + 1} = arith.negf %{n} : f32\n" for n in range(2000))
    with mock.patch.object(scanner, "_TOKEN", wraps=scanner._TOKEN) as pattern:
        document = Document(Source("input", text))
    assert document.tokens[document.end - 6 :][:4] == ["%2000", "=", "arith.negf", "%1999"]
    assert [call.args[0] for call in pattern.findall.call_args_list[:-1]] == [
        "%0",
        " = arith.negf %0",
        " : f32\n%0",
    ]


def test_tokens_without_a_code_of_their_own_are_not_taken_for_each_other(irtool):
    text = "".join(f"%{n} = arith.constant {n} : i32\n" for n in range(100, 140))
    with (
        mock.patch.object(scanner, "NO_CODE", "\x10"),
        mock.patch("irtool.syntax.ops.repeats.NO_CODE", "\x10"),
    ):
        output = irtool(text).stdout
    assert all(f"constant {n} :" in output for n in range(100, 140))
