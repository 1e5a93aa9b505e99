"""A CR ends a line, and so a comment, by whichever way the text comes in."""

import pytest

import irtool as api

STORE = """func.func @main(%m: memref<i32>, %v: i32) -> i32 {
  // save it\r  memref.store %v, %m[] : memref<i32>
  %r = memref.load %m[] : memref<i32>
  return %r : i32
}
"""


def test_a_lone_cr_ends_a_comment(irtool, mlir_opt):
    assert irtool(STORE).stdout == mlir_opt(STORE).stdout


@pytest.mark.parametrize("text", [STORE, STORE.encode(), "\ufeff" + STORE])
def test_parse_reads_what_the_command_reads(irtool, text):
    assert api.to_text(api.parse(text)) + "\n" == irtool(STORE.replace("\r", "\n")).stdout


def test_a_text_that_is_run_keeps_the_op_after_the_comment():
    assert api.evaluate(STORE, 1, 7) == [7]
    assert not api.compare(STORE, STORE.replace("\r", " "))


def test_a_cr_ends_a_comment_in_a_type_or_attribute():
    assert api.parse_type("tuple<i1 // a\r, i8\n>") == api.parse_type("tuple<i1, i8>")
    assert api.parse_attribute("[1 // a\r, 2\n]") == api.parse_attribute("[1, 2]")


def test_each_kind_of_line_end_counts_once(irtool):
    assert irtool("// a\r// b\r\n// c\n }", check=False).stderr.startswith("<stdin>:4:2: error:")


def test_wide_text_that_is_cut_short_is_refused(irtool):
    result = irtool("module {}\n".encode("utf-16")[:-1], check=False)
    assert result.status == 1
    assert "<stdin> starts as utf-16-le text, but is not: truncated data" in result.stderr
