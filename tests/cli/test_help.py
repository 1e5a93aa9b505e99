import os
import pty
import re
import subprocess
import sys

import pytest
from support import ROOT, run_command, script

import irtool.passes  # noqa: F401
from irtool.cli.highlighting import highlighted
from irtool.cli.opt_command import command
from irtool.cli.opt_flags import SECTIONS
from irtool.driver.examples import run_example
from irtool.rewrite.passes import lookup_pass, pass_names

COLOUR = re.compile(r"\x1b\[[\d;]*m")
BUILT_IN = [n for n in pass_names(installed=False) if "irtool." in lookup_pass(n).__module__]


@pytest.mark.parametrize("name", BUILT_IN)
def test_each_pass_has_an_example_that_it_acts_on(name):
    example = run_example(lookup_pass(name))
    assert example, f"add irtool/passes/examples/{name}.mlir"
    assert example.after != example.before
    assert example.fails == name.startswith("verify-"), example.after


def test_the_generated_pages_are_fresh(tmp_path):
    subprocess.run([sys.executable, ROOT / "tools/reference.py", tmp_path], check=True)
    names = [page.relative_to(tmp_path) for page in tmp_path.glob("reference/*.md")]
    assert names
    for name in names:
        is_fresh = (tmp_path / name).read_bytes() == (ROOT / "docs" / name).read_bytes()
        assert is_fresh, f"docs/{name} is stale; run `make docs`"


def test_the_table_of_dialects_takes_no_refusal_for_a_meaning():
    rows = (ROOT / "docs/reference/dialects.md").read_text().splitlines()
    running = {
        row.split("`")[1] for row in rows if row.startswith("| `") and "runs" in row.split("|")[-2]
    }
    assert "stablehlo.add" in running
    assert not running & {"stablehlo.infeed", "stablehlo.rng", "vector.vscale"}


@pytest.mark.parametrize(
    "flags",
    ["--help canonicalize", "--help=canonicalize", "-h --canonicalize", "-canonicalize -help"],
)
def test_help_on_a_pass(irtool, flags):
    about, _, options, before, after, *_ = irtool("", *flags.split()).stdout.split("\n\n")
    assert about.startswith("--canonicalize\n  Fold constants")
    assert re.search(r"max-iterations=INTEGER +Stop after", options)
    assert (before.count("arith.addi"), after.count("arith.addi")) == (2, 1)


def test_the_rules_of_a_pass_follow_its_example(irtool):
    rules = irtool("", "--help", "cse").stdout.partition("After --cse:")[2]
    assert "\n\nWhat it leaves alone:\n  - Ops that write" in rules
    assert re.search(r"\n  - An op that reads memory .*\n    \w", rules)


def test_the_short_help_leads_to_every_flag(irtool):
    words = irtool("", "--help").stdout.split()
    words += irtool("", "--help", "mlir-print-ir-*").stdout.split()
    named = {re.split(r"[\[,]", word)[0] for word in words}
    assert [f.opts for flags in SECTIONS.values() for f in flags if not named & {*f.opts}] == []
    assert irtool("", "--help", "seed").stdout.split()[:3] == ["--seed", "N", "Choose"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--help merge-pad5", "did you mean 'merge-pads'?"),
        ("--canonicalize --top-down", "it is an option, as in --canonicalize=top-down=..."),
        ("-O3", "the levels are -O2 and -Ofast"),
        ("--emit=check", "'checks'"),
    ],
)
def test_a_slip_gets_advice(irtool, flags, message):
    status, _, stderr = irtool("", *flags.split(), check=False)
    assert status == 2
    assert message in stderr


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("irtool --merge-p", ["--merge-pads"]),
        ("irtool a.mlir --emit c", ["checks"]),
        ("irtool --emit=c", ["--emit=checks"]),
        ("irtool --help cs", ["cse"]),
        ("irtool --mlir-print-ir-after=cse,inl", ["--mlir-print-ir-after=cse,inline"]),
        ("irtool --canonicalize=max-i", ["--canonicalize=max-iterations="]),
        ("irtool --canonicalize=region-simplify=a", ["--canonicalize=region-simplify=aggressive"]),
        ("irtool --nothing=", []),
        ("irtool -o ", []),
    ],
)
def test_completion(monkeypatch, line, words):
    monkeypatch.setenv("_IRTOOL_COMPLETE", line)
    assert run_command(command, "").stdout.split() == words


def test_bash_completes_what_follows_an_equals_sign(irtool):
    session = irtool("", "--completion=bash").stdout
    session += "COMP_LINE='irtool --emit=ch' COMP_POINT=16; _irtool \"$0\" ch; echo ${COMPREPLY[@]}"
    done = subprocess.run(["bash", "-c", session, script("irtool")], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("checks\n", "")


def on_a_terminal(text, **variables):
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": ""} | variables
    subprocess.run([script("irtool")], input=text.encode(), stdout=theirs, env=environment)
    shown = b""
    while not shown.endswith(b"\r\n\r\n"):
        shown += os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
    return shown.decode().replace("\r\n", "\n")


def test_ir_is_coloured_only_on_a_terminal(irtool):
    text = "func.func private @f(tensor<4xf32>)"
    plain, coloured = irtool(text).stdout, on_a_terminal(text)
    assert "\x1b[1;34mfunc.func\x1b[0m" in coloured
    assert COLOUR.sub("", coloured) == plain == on_a_terminal(text, NO_COLOR="1")


def test_colour_keeps_the_text_and_disarms_control_characters():
    text = (ROOT / "examples/combine.mlir").read_text()
    assert COLOUR.sub("", highlighted(text)) == text
    assert COLOUR.sub("", highlighted('a.b "\x1b[2J"')) == r'a.b "\x1b[2J"'
