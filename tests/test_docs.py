"""Runs every example in the README and docs/.

The blocks of a page run in order, in one empty folder that holds a copy of examples/.

- A block after the line `<!-- file: NAME -->` is saved as NAME, for a later block to use.
- ```console: each `$ command` runs in bash, and must succeed unless it ends in `# exits N`. The
  lines below it are what it prints, stdout and stderr together; `...` stands for any text. With
  no such lines, the output is not compared.
- ```python runs, after the page's earlier Python blocks.
- ```mlir must be read without error, or with just its `expected-*` diagnostics.
- ```text is a diagram or a synopsis. No other block, and no indented one, is allowed.
- `<!-- needs: PROGRAM -->` before a block names an outside program that the page needs.
- `<!-- imports: MODULE -->` does the same for a Python package that irtool does not depend on.
- `<!-- run by: make TARGET -->` marks a block that needs a GPU, a Triton wheel or a fresh clone.
  The target may be one of tools/triton/Makefile.
"""

import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import pytest
from support import ROOT, find_program, run_irtool
from support.programs import require

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("examples/**/*.md")])
BLOCK = re.compile(r"((?:^<!-- [\w ]+: .* -->\n)*)^```(\w*)\n((?s:.*?))^```$", re.MULTILINE)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


class Block(NamedTuple):
    marks: dict
    language: str
    text: str


def blocks_of(page):
    return [
        Block(dict(re.findall(r"<!-- ([\w ]+): (.*) -->", marks)), language, text)
        for marks, language, text in BLOCK.findall(page.read_text())
    ]


def shows(printed, shown):
    parts = [re.escape(part.strip()) for part in shown.split("...")]
    printed = "\n".join(line.rstrip() for line in printed.splitlines())
    return re.fullmatch(".*".join(parts), printed.strip(), re.DOTALL) is not None


def run(command, folder, path):
    return subprocess.run(
        command,
        cwd=folder,
        env=os.environ | {"PATH": os.pathsep.join(path)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=300,
    )


def run_console(text, folder, path):
    assert text.startswith("$ "), f"a console block starts with a command:\n{text}"
    for command, shown in COMMAND.findall(text):
        result = run(["bash", "-o", "pipefail", "-c", command], folder, path)
        exits = re.search(r"# exits (\d+)$", command)
        assert result.returncode == (int(exits[1]) if exits else 0), f"{command}\n{result.stdout}"
        assert not shown or shows(result.stdout, shown), f"{command} printed:\n{result.stdout}"


@each_page
def test_examples_run(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    path = [str(Path(sys.executable).parent), os.environ["PATH"]]
    script = ""
    for marks, language, text in blocks_of(page):
        if "needs" in marks:
            path.append(str(Path(find_program(marks["needs"])).parent))
        if "imports" in marks:
            require(find_spec(marks["imports"]), marks["imports"])
        if "file" in marks:
            saved = tmp_path / marks["file"]
            saved.parent.mkdir(parents=True, exist_ok=True)
            saved.write_text(text)
        elif "run by" in marks:
            target = marks["run by"].removeprefix("make ")
            makefiles = ROOT / "Makefile", ROOT / "tools/triton/Makefile"
            assert any(f"\n{target}:" in each.read_text() for each in makefiles)
        elif language == "console":
            run_console(text, tmp_path, path)
        elif language == "python":
            script += text
            (tmp_path / "snippet.py").write_text(script)
            result = run([sys.executable, "snippet.py"], tmp_path, path)
            assert result.returncode == 0, f"{text}\n{result.stdout}"
        elif language == "mlir":
            run_irtool(text, "--verify-diagnostics")
        else:
            assert language == "text", f"nothing runs this block:\n{text}"
            assert not re.search(r"^\$ ", text, re.MULTILINE), f"nothing runs:\n{text}"


@each_page
def test_no_example_hides_in_an_indented_block(page):
    prose = BLOCK.sub("", page.read_text())
    assert re.findall(r"\n\n {4,}\S.*|\n +```.*", prose) == []


@cache
def anchors_of(page):
    """The anchors that GitHub gives the headings. One that repeats gets `-1`, `-2` and so on."""
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.MULTILINE)
    counts = Counter(re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings)
    return {f"{name}-{n}" if n else name for name, count in counts.items() for n in range(count)}


def broken_links(page):
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text()))
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors_of(target.resolve())):
            yield link


@each_page
def test_links_lead_somewhere(page):
    assert list(broken_links(page)) == []


def test_a_link_needs_its_file_and_its_heading(tmp_path):
    (tmp_path / "b.md").write_text("# `--a-pass`\n## Why, then?\n## Why then\n```\n# code\n```\n")
    good = ["b.md", "b.md#--a-pass", "b.md#why-then", "b.md#why-then-1", "#top"]
    bad = ["c.md", "b.md#a-pass", "b.md#why-then-2", "b.md#code", "#why-then"]
    (tmp_path / "a.md").write_text("# Top\n" + " ".join(f"[x]({link})" for link in good + bad))
    assert list(broken_links(tmp_path / "a.md")) == bad


def test_shown_output_is_compared():
    assert shows("a\nb  \nc\n", "a\n...\nc\n")
    assert not shows("a\nb\nc\n", "a\nc\n")
    assert not shows("a\nb\n", "a\n")
