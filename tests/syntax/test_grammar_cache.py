import subprocess

import pytest
from support import ROOT, script

from irtool.syntax.grammars import load_grammar


@pytest.fixture(autouse=True)
def cache_home(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


def parses():
    return load_grammar("attributes", start="sum").parse("i + 1").data == "sum"


def test_a_second_load_uses_the_cache(cache_home):
    assert parses()
    (file,) = cache_home.glob("irtool/*")
    written = file.stat()
    assert parses()
    assert (file.stat().st_ino, file.stat().st_mtime_ns) == (written.st_ino, written.st_mtime_ns)


@pytest.mark.parametrize("kept", [0, 100, -100])
def test_a_torn_cache_is_rebuilt(cache_home, kept):
    assert parses()
    (file,) = cache_home.glob("irtool/*")
    torn = file.read_bytes()[:kept]
    file.write_bytes(torn)
    assert parses()
    assert len(file.read_bytes()) > len(torn)


def test_no_cache_folder_can_be_made(cache_home):
    cache_home.write_text("a file is in the way")
    assert parses()


def test_every_parser_that_a_run_needs_is_cached(cache_home):
    command = [script("irtool"), ROOT / "examples/two_pads.mlir", "-p", "builtin.module(cse)"]
    first, second = (subprocess.run(command, capture_output=True, check=True) for _ in range(2))
    assert first.stdout == second.stdout
    cached = {file.name.partition("-")[0] for file in cache_home.glob("irtool/*")}
    assert cached == {file.stem for file in ROOT.glob("grammar/*.lark")}
