import os
import pickle
import subprocess
import zlib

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


@pytest.fixture
def planted(cache_home):
    """A cache file that loads as a plain string."""
    assert parses()
    (file,) = cache_home.glob("irtool/*")
    content = pickle.dumps("planted")
    file.write_bytes(zlib.crc32(content).to_bytes(4, "little") + content)
    assert load_grammar("attributes", start="sum") == "planted"
    return file


@pytest.mark.parametrize("mode", [0o620, 0o602])
def test_a_file_that_others_can_write_is_replaced(planted, mode):
    planted.chmod(mode)
    assert parses()
    assert planted.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("mode", [0o770, 0o707, 0o1777])
def test_a_folder_that_others_can_write_is_left_alone(planted, mode):
    content = planted.read_bytes()
    planted.parent.chmod(mode)
    assert parses()
    assert planted.read_bytes() == content


@pytest.mark.parametrize("part", ["file", "folder"])
def test_the_cache_of_another_user_is_not_used(planted, monkeypatch, part):
    theirs, fstat = (planted if part == "file" else planted.parent).stat(), os.fstat

    def with_other_owner(descriptor):
        status = fstat(descriptor)
        owner = status.st_uid + os.path.samestat(status, theirs)
        return os.stat_result((*status[:4], owner, *status[5:]))

    monkeypatch.setattr(os, "fstat", with_other_owner)
    assert parses()


def test_a_link_is_not_followed(planted, tmp_path):
    planted.symlink_to(planted.rename(tmp_path / "elsewhere"))
    assert parses()


def test_the_cache_is_private_whatever_the_umask(cache_home):
    subprocess.run([script("irtool")], input=b"", capture_output=True, check=True, umask=0)
    modes = {path.stat().st_mode & 0o777 for path in cache_home.rglob("*")}
    assert modes == {0o700, 0o600}


def test_no_cache_folder_can_be_made(cache_home):
    cache_home.write_text("a file is in the way")
    assert parses()


def test_every_parser_that_a_run_needs_is_cached(cache_home):
    command = [script("irtool"), ROOT / "examples/two_pads.mlir", "-p", "builtin.module(cse)"]
    first, second = (subprocess.run(command, capture_output=True, check=True) for _ in range(2))
    assert first.stdout == second.stdout
    cached = {file.name.partition("-")[0] for file in cache_home.glob("irtool/*")}
    assert cached == {file.stem for file in ROOT.glob("grammar/*.lark")}
