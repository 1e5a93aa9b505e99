import gzip
import os
import stat

import pytest

from irtool.cli import files
from irtool.ir import writing

TEXT = 'func.func @f() attributes {a = "é"} {\n  return // end\n}\n// -----\nmodule {\n}\n'
EMPTY = "module {\n}\n\n"
CRLF = TEXT.replace("\n", "\r\n")
SAVED = {
    "crlf": CRLF.encode(),
    "cr-crlf": TEXT.replace("\n", "\r\r\n").encode(),
    "cr": TEXT.replace("\n", "\r").encode(),
    "bom": TEXT.encode("utf-8-sig"),
    "joined-boms": TEXT.replace("module", "\ufeffmodule").encode("utf-8-sig"),
    "powershell": CRLF.encode("utf-16"),
    "utf-16-be": ("\ufeff" + TEXT).encode("utf-16-be"),
    "utf-16-without-bom": TEXT.encode("utf-16-le"),
    "utf-32": TEXT.encode("utf-32"),
    "utf-32-without-bom": TEXT.encode("utf-32-be"),
    "one-cr": TEXT.replace("end\n", "end\r").encode(),
    "cr-then-blank-lines": (TEXT.replace("\n", "\r") + "\n\n").encode(),
    "tabs": TEXT.replace("  ", "\t").encode(),
    "no-last-newline": TEXT.rstrip().encode(),
    "latin-1-comment": TEXT.encode().replace(b"end", b"\xe9\xff"),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_file_reads_the_same_however_it_was_saved(irtool, content):
    assert irtool(content, "--split-input-file") == irtool(TEXT, "--split-input-file")


def test_an_empty_file_is_an_empty_module(irtool):
    assert irtool("") == (0, EMPTY, "")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"ML\xefR\x0dMLIR22", "MLIR bytecode"),
        (b"BC\xc0\xde\x35\x14", "LLVM bitcode"),
        (b"; ModuleID = 'a.c'\n", "this is LLVM IR"),
        (b"\ndefine i32 @main() {\n  ret i32 0\n}\n", "this is LLVM IR"),
        (b"%pair = type { i32, i32 }\n", "this is LLVM IR"),
        (gzip.compress(b"module {}", mtime=0), "gzip"),
    ],
)
def test_other_formats_are_named(irtool, content, message):
    result = irtool(content, check=False)
    assert result.status == 1
    assert message in result.stderr


def test_a_folder_or_missing_file_is_named(irtool, tmp_path):
    (tmp_path / "model.mlir").touch()
    assert "it is a folder" in irtool("", tmp_path, check=False).stderr
    result = irtool("", tmp_path / "modle.mlir", check=False)
    assert result.status == 1
    assert "there is no such file; did you mean 'model.mlir'?" in result.stderr


def test_a_file_above_the_limit_is_refused_unread(irtool, tmp_path):
    with open(tmp_path / "huge.mlir", "wb") as file:
        file.truncate((2 << 30) + 1)
    assert "--max-input-size" in irtool("", file.name, check=False).stderr


def test_the_limit_holds_for_a_stream(irtool, monkeypatch):
    monkeypatch.setattr(files, "_PIECE", 4)
    assert irtool(" " * 1024, "--max-input-size=1K").stdout == EMPTY
    assert "1,024 bytes" in irtool(" " * 1025, "--max-input-size=1K", check=False).stderr


def test_output_may_replace_its_input_and_keeps_its_mode(irtool, tmp_path):
    path = tmp_path / "a.mlir"
    path.write_text("// nothing")
    path.chmod(0o640)
    assert irtool("", path, "-o", path) == (0, "", "")
    assert path.read_text() == EMPTY
    assert stat.S_IMODE(path.stat().st_mode) == 0o640
    assert os.listdir(tmp_path) == ["a.mlir"]


def test_a_bad_chunk_leaves_the_output_as_it_was(irtool, tmp_path):
    path = tmp_path / "out.mlir"
    arguments = ("// -----\n?", "--split-input-file", "-o", path)
    assert irtool(*arguments, check=False).status == 1
    assert not path.exists()
    path.write_text("old")
    irtool(*arguments, check=False)
    assert path.read_text() == "old"


def test_ctrl_c_in_mid_write_leaves_the_output_as_it_was(irtool, tmp_path, monkeypatch):
    def interrupted(stream, text):
        stream.write(b"half")
        raise KeyboardInterrupt

    monkeypatch.setattr(writing, "write_stream", interrupted)
    (tmp_path / "out").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        irtool("", "-o", tmp_path / "out")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"out": "old"}


def test_output_goes_through_a_symlink(irtool, tmp_path):
    (tmp_path / "link").symlink_to("real")
    irtool("", "-o", tmp_path / "link")
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "real").read_text() == EMPTY


def test_a_fifo_is_written_and_not_replaced(irtool, tmp_path):
    os.mkfifo(tmp_path / "fifo")
    with open(os.open(tmp_path / "fifo", os.O_RDONLY | os.O_NONBLOCK)) as reader:
        irtool("", "-o", tmp_path / "fifo")
        assert reader.read() == EMPTY
    assert (tmp_path / "fifo").is_fifo()


@pytest.mark.parametrize(
    ("name", "message"), [(".", "it is a folder"), ("no/out", "its folder does not exist")]
)
def test_an_output_that_cannot_be_written_fails_before_the_work(irtool, tmp_path, name, message):
    path = tmp_path / name
    stderr = irtool("not MLIR", "-o", path, check=False).stderr
    assert stderr.startswith(f"error: cannot write '{path}': {message}")


@pytest.mark.parametrize("op", ["cf.assert ", "my.op ", ""])
@pytest.mark.parametrize(
    ("pasted", "cause"),
    [("\xa0%x", "no-break space"), ("\u201ca\u201d", "curly quote"), ("\x1b[0m", "colour code")],
)
def test_what_pasting_leaves_is_named(irtool, op, pasted, cause):
    assert cause in irtool(op + pasted, check=False).stderr
