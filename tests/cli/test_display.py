import re

from hypothesis import given
from hypothesis import strategies as st

from irtool.cli.excerpts import excerpt, printable
from irtool.driver.hooks.diffs import unified_diff
from irtool.ir.source import Place

LINES = st.lists(st.sampled_from("abcdefghijklmnop}}}"), max_size=40)


@given(st.text(max_size=60), st.integers(0, 400), st.integers(0, 400))
def test_the_caret_stays_under_its_character_in_a_short_excerpt(noise, before, after):
    head = noise.encode("ascii", "ignore").decode() + "a" * before
    line, indent = excerpt(Place("f", 1, len(head) + 1, head + "?" + "b" * after))
    assert line[indent] == "?"
    assert line.isprintable()
    assert len(line) <= 166 + 3 * len(noise)


def test_wide_characters_take_two_cells():
    assert excerpt(Place("f", 1, 4, "日本\tx")) == ("日本 x", 5)


def test_stray_bytes_and_direction_marks_are_escaped():
    assert printable("\udce9\u202e\x00é") == r"\xe9\u202e\x00é"


@given(LINES, LINES)
def test_a_diff_patches_old_into_new(old, new):
    patched, done = [], 0
    for line in unified_diff(old, new):
        if header := re.fullmatch(r"@@ -(\d+),\d+ \+(\d+),\d+ @@", line):
            patched += old[done : int(header[1]) - 1]
            done = int(header[1]) - 1
            assert len(patched) == int(header[2]) - 1
            continue
        if line[0] != "+":
            assert old[done] == line[1:]
            done += 1
        if line[0] != "-":
            patched.append(line[1:])
    assert patched + old[done:] == new


def test_a_diff_holds_only_what_changed():
    old = [line for number in range(1000) for line in (f"op {number} {{", "yield", "}")]
    new = old[:30] + old[33:2000] + ["new"] + old[2000:]
    changes = [line for line in unified_diff(old, new) if line[0] in "+-"]
    assert changes == ["-op 10 {", "-yield", "-}", "+new"]
