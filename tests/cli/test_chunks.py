"""--split-input-file and --verify-diagnostics."""

import pytest

GOOD = "func.func private @f()\n"
BAD = "func.func private @f() -> ?\n"


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        (f"{GOOD}// -----\n{BAD}// -----\n{GOOD}", []),
        (f"{BAD}// -----\n// -----\n{GOOD}// -----\n", []),
        (f"{GOOD}  // -----  \n{GOOD}// ----\n", []),
        (f"{GOOD}// -----// IR Dump After CSE (cse) //----- //\n{GOOD}", []),
        (f"{GOOD}// -----\n{GOOD}", ["--split-input-file="]),
        (f"{GOOD}// cut here\n{GOOD}// -----\n", ["--split-input-file=// cut here"]),
        (f"{GOOD}// -----\n{GOOD}", ["--output-split-marker=// next"]),
        (f"{GOOD}// -----\n{GOOD}", ["--output-split-marker="]),
    ],
)
def test_splits_as_mlir_opt_does(irtool, mlir_opt, text, flags):
    flags = ["--split-input-file", *flags]
    assert irtool(text, *flags, check=False)[:2] == mlir_opt(text, *flags, check=False)[:2]


@pytest.mark.usefixtures("toy_passes")
def test_a_log_of_dumps_splits_into_its_dumps(irtool):
    log = irtool(GOOD, "--idle", "--idle", "--mlir-print-ir-after-all").stderr
    assert irtool(log, "--split-input-file").stdout == "// -----\n".join([irtool(GOOD).stdout] * 2)


def test_a_bad_chunk_is_reported_at_its_real_place(irtool):
    text = f"{GOOD}// -----\n\n{BAD}// ----- {BAD}// -----\n{GOOD}"
    status, stdout, stderr = irtool(text, "--split-input-file", check=False)
    assert status == 1
    assert [bool(chunk) for chunk in stdout.split("// -----\n")] == [True, False, False, True]
    assert "<stdin>:4:27: error:" in stderr
    assert "<stdin>:5:36: error:" in stderr


def twice(above="", first="", between="", second="", below=""):
    """An error on the second function, with a note on the first."""
    return f"{above}\n{GOOD[:-1]} {first}\n{between}\n{GOOD[:-1]} {second}\n{below}\n"


ERROR, NOTE = "// expected-error", "// expected-note"
FIRST = NOTE + " {{first}}"


@pytest.mark.parametrize(
    "text",
    [
        twice(first=FIRST, second=ERROR + " {{a second time}}"),
        twice(above=NOTE + "@+1 {{}}", below=ERROR + " @-1{{symbol @f}}"),
        twice(above=NOTE + "@below {{first}}\n" + ERROR + "@+3 {{symbol}}"),
        twice(below=ERROR + "@above {{symbol}}\n" + NOTE + "@-4 {{first}}"),
        twice(first=FIRST, between=ERROR + "-re@below {{symbol @{{[[:alpha:]]+}} a {{s.*d}}}}"),
        GOOD,
    ],
)
def test_expected_diagnostics_pass(irtool, text):
    flags = ["--split-input-file", "--verify-diagnostics"]
    assert irtool(f"{GOOD}// -----\n{text}", *flags).stderr == ""


@pytest.mark.parametrize(
    ("text", "message", "passes_when_only_expected"),
    [
        (twice(first=FIRST), "4:1: error: unexpected error: 'func.func' op defines", True),
        (twice(second=ERROR + " {{symbol}}"), "2:1: error: unexpected note:", True),
        (ERROR + " {{boom}}", '1:4: error: expected error "boom" was not produced', False),
        (twice(first=FIRST, second=ERROR + " {{s.mbol}}"), "was not produced", False),
        (twice(first=FIRST, second=NOTE + " {{symbol}}"), "the comment expects a note", False),
        (ERROR + "@unknown {{x}}", "was not produced", False),
        (ERROR + "@below {{x}}", "was not produced", False),
        (ERROR + "-re {{a {{(}}}}", "bad regular expression", False),
        (ERROR + "-re {{a {{b}}", "is not closed", False),
    ],
)
def test_other_diagnostics_fail(irtool, text, message, passes_when_only_expected):
    result = irtool(text, "--verify-diagnostics", check=False)
    assert result.status == 1
    assert message in result.stderr
    lenient = irtool(text, "--verify-diagnostics=only-expected", check=False)
    assert (lenient.status == 0) == passes_when_only_expected


@pytest.mark.usefixtures("toy_passes")
def test_remarks_can_be_expected(irtool):
    text = "module { // expected-remark {{stamped}}\n}"
    assert irtool(text, "--stamp", "--remarks", "--verify-diagnostics").stderr == ""
