"""`irtool-run --bisect` names the pass that broke a program, and claims no more than it ran."""

import shlex
import tempfile
import tracemalloc
from textwrap import indent

import pytest
from support import run_irtool
from support.command import run_command

from irtool.check.bisect.dumps import Banner, dumps_in
from irtool.check.bisect.history import History
from irtool.check.bisect.search import Search
from irtool.cli.run_command import command


def function(factor, name="main", op="arith.muli", head="func.func", tag=0):
    return (
        f"{head} @{name}(%x: i32) -> i32 attributes {{my.tag = {tag}}} {{\n"
        f"  %c = arith.constant {factor} : i32\n  %y = {op} %x, %c : i32\n  return %y : i32\n}}\n"
    )


def module(*functions):
    return f"module {{\n{indent(''.join(functions), '  ')}}}\n"


def log(when, *dumps):
    banner = "// -----// IR Dump {} SomePass ({}) //----- //\n{}\n"
    return "".join(banner.format(when, flag, text) for flag, text in dumps)


CALLER = """func.func @main(%x: i32) -> i32 {
  %y = call @helper(%x) : (i32) -> i32
  return %y : i32
}
"""
RIGHT, WRONG, OPAQUE = module(function(3)), module(function(4)), module(function(3, op="my.op"))


@pytest.fixture
def bisect(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))

    def run(text, *flags, original=None):
        if original:
            (tmp_path / "in.mlir").write_text(original)
            flags = (*flags, "--original", tmp_path / "in.mlir")
        result = run_command(command, text, "--bisect", "-", "--trials", 4, *flags)
        assert "internal error" not in result.stderr, result.stderr
        return result.status, (result.stdout or result.stderr).splitlines()

    return run


@pytest.mark.parametrize(
    ("title", "flag"),
    [
        ("After CSE (cse) //----- //", "cse"),
        ("After CSE (cse) ('func.func' operation: @main) //----- //", "cse"),
        ("After Canonicalizer Failed (canonicalize) //----- //", "canonicalize"),
        ("After a::b::Fix: iree-fix{p=module(cse{a: b}) n=1} //----- //", "iree-fix"),
        ("Before CSEPass: cse ('builtin.module' operation) //----- //", "cse"),
        ("After: LowerLoops", None),
    ],
)
def test_the_flag_in_each_compilers_banner(title, flag):
    assert Banner.read(f"// -----// IR Dump {title}\n", 1).flag == flag


def test_a_difference_comes_with_its_size_its_diff_and_a_replay(bisect):
    status, lines = bisect(log("After", ("a", RIGHT), ("b", RIGHT), ("c", WRONG), ("d", WRONG)))
    assert (status, lines[0]) == (1, "first difference: dump 3, after c")
    assert "1 of 1 elements of out0 differ, by up to" in lines[2]
    assert any(line.startswith("+") and "constant 4" in line for line in lines)
    replay = shlex.split(lines[-1].removeprefix("to replay: "))[1:]
    assert ": different" in run_command(command, "", *replay).stdout


def chain(*ops):
    """Each op takes the value before it, and its number comes from its place."""
    text = "func.func @main(%arg0: i32) -> i32 {\n  %0 = arith.muli %arg0, %arg0 : i32\n"
    for n, op in enumerate(ops):
        text += f"  %{n + 1} = arith.{op.format(f'%{n}')} : i32\n"
    return module(f"{text}  return %{len(ops)} : i32\n}}\n")


def test_the_diff_shows_changed_ops_and_operands_but_no_renumbering(bisect):
    rest = ["addi {}, %arg0", "muli {}, %arg0"] * 10
    before = chain("xori {}, %arg0", *rest, "subi {}, %arg0", *rest)
    _, lines = bisect(log("After", ("a", chain(*rest, "subi %arg0, {}", *rest))), original=before)
    assert [" ".join(line.split()) for line in lines if line[:2] in ("- ", "+ ")] == [
        "- %1 = arith.xori %0, %arg0 : i32",
        "- %2 = arith.addi %1, %arg0 : i32",
        "+ %2 = arith.addi %0, %arg0 : i32",
        "- %22 = arith.subi %21, %arg0 : i32",
        "+ %22 = arith.subi %arg0, %21 : i32",
    ]


def test_the_first_pass_is_checked_against_the_original(bisect):
    text = log("After", ("a", WRONG), ("b", WRONG))
    assert bisect(text, original=RIGHT)[1][0] == "first difference: dump 1, after a"
    status, lines = bisect(text)
    assert status == 0 and "--original" in lines[1]


def test_a_dump_before_a_pass_blames_the_last_pass_on_that_function(bisect):
    f, g = function(3, "f"), function(5, "g")
    dumps = ("a", module(f, g)), ("b", f), ("c", g), ("d", function(4, "f"))
    assert bisect(log("Before", *dumps))[1][0] == "first difference: dump 4, after b"


def test_a_function_runs_in_its_module_and_may_be_specialized(bisect):
    private = {"name": "helper", "head": "func.func private"}
    whole = module(function(3, **private), CALLER)
    text = log("After", ("a", whole), ("b", CALLER), ("c", function(4, **private)))
    assert bisect(text)[1][0] == "first difference: dump 3, after c"
    unused = [module(function(n, **private), function(3)) for n in (1, 2)]
    assert bisect(log("After", *zip("ab", unused, strict=True)))[0] == 0


def test_a_log_of_functions_alone(bisect):
    dumps = [("a", function(3, "f")), ("b", function(3, "f", tag=1)), ("a", function(5, "g"))]
    text = log("After", *dumps, ("b", function(6, "g")))
    assert bisect(text)[1][0] == "first difference: dump 4, after b"


def test_dumps_that_cannot_run_give_a_span_or_an_end(bisect):
    status, lines = bisect(log("After", ("a", RIGHT), ("b", OPAQUE), ("c", WRONG)))
    assert (status, lines[0]) == (1, "first difference: in dumps 2 to 3, after one of: b, c")
    ending = log("After", ("a", RIGHT), ("b", RIGHT), ("c", OPAQUE), ("d", RIGHT[:40]))
    status, lines = bisect(ending)
    assert (status, lines[0]) == (3, "checked up to dump 2 of 4") and "my.op" in lines[1]
    assert bisect(ending, "--allow-unchecked")[0] == 0
    assert bisect(log("After", ("a", OPAQUE)))[0] == 3
    assert bisect(log("After", ("a", OPAQUE), ("b", RIGHT), ("c", WRONG)))[0] == 1


def test_a_function_that_never_runs_hides_nothing_but_is_no_success(bisect):
    opaque = function(3, "other", "my.op")
    right, wrong = (module(function(n), opaque) for n in (3, 4))
    assert bisect(log("After", ("a", right), ("b", wrong)))[0] == 1
    assert bisect(log("After", ("a", right), ("b", right)))[0] == 3


def test_another_programs_dumps_are_skipped(bisect):
    inner = [("x", module(function(1, "jit_eval"))), ("y", function(2, "jit_eval"))]
    text = log("After", ("a", RIGHT), *inner, ("b", RIGHT), ("c", WRONG))
    assert bisect(text)[1][0] == "first difference: dump 5, after c"
    assert bisect(log("After", ("a", RIGHT), *inner))[1][0] == "checked up to dump 1 of 3"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_stray_text_and_files_as_people_save_them(bisect, encoding):
    stray = "in.mlir:1:2: warning: odd\n  %y = arith.muli %x {\n  ^\n"
    text = stray + log("After", ("a", stray + RIGHT + stray), ("b", WRONG + stray))
    content = text.replace("\n", "\r\n").encode(encoding)
    assert bisect(content)[1][0] == "first difference: dump 2, after b"


def test_a_function_finds_the_resources_of_its_module(bisect):
    def weighted(op):
        return (
            "func.func @main(%x: tensor<1xi32>) -> tensor<1xi32> {\n"
            "  %w = arith.constant dense_resource<w> : tensor<1xi32>\n"
            f"  %y = arith.{op} %x, %w : tensor<1xi32>\n  return %y : tensor<1xi32>\n}}\n"
        )

    blob = '\n{-#\n  dialect_resources: {\n    builtin: {\n      w: "0x0400000007000000"\n}}\n#-}\n'
    text = log("After", ("a", module(weighted("addi")) + blob), ("b", weighted("subi")))
    assert bisect(text)[1][0] == "first difference: dump 2, after b"


@pytest.mark.parametrize("flags", [(), ("--mlir-print-op-generic",), ("--mlir-print-debuginfo",)])
def test_irtools_own_logs(bisect, flags):
    program = module(function(1, "helper", head="func.func private"), CALLER)
    pipeline = "builtin.module(func.func(canonicalize,cse),inline)"
    text = run_irtool(program, "-p", pipeline, "--mlir-print-ir-after-all", *flags).stderr
    status, lines = bisect(text, original=program)
    assert (status, lines) == (
        0,
        ["no difference: the last of 5 dumps does what the original does"],
    )


def test_it_searches_and_holds_few_dumps(bisect, monkeypatch):
    probes, probe = [], Search._probe
    monkeypatch.setattr(Search, "_probe", lambda *args: probes.append(0) or probe(*args))
    dumps = [(f"p{n}", module(function(3 + (n >= 200), tag=n))) for n in range(1, 257)]
    assert bisect(log("After", *dumps))[1][0] == "first difference: dump 200, after p200"
    assert len(probes) <= 9


def test_memory_does_not_grow_with_the_log():
    texts = (log("After", ("a", module(function(3, tag=f'"{n:50000}"')))) for n in range(200))
    with tempfile.TemporaryFile() as store:
        tracemalloc.start()
        history = History(dumps_in(x for text in texts for x in text.splitlines(True)), None, store)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert len(history.versions) == 200 and peak < store.tell() / 10


def test_a_log_is_no_program_and_a_program_is_no_log(bisect, irtool, tmp_path):
    (path := tmp_path / "passes.log").write_text(text := log("After", ("a", RIGHT), ("b", RIGHT)))
    for result in irtool(text, check=False), run_command(command, RIGHT, "--compare", path):
        assert result.status == 1 and "1:1: error: this is a log" in result.stderr
        assert "--bisect" in result.stderr
    assert irtool(text, "--split-input-file").stdout.count("@main") == 2
    assert "@main" in irtool(log("After", ("a", RIGHT))).stdout
    status, lines = bisect(RIGHT)
    assert status == 1 and "it is not a log" in lines[0]


def scaled(factor, zero):
    """Adding 0.0, unlike -0.0, loses the sign of a zero."""
    return module(
        f"func.func @main(%x: f32) -> f32 {{\n  %z = arith.constant {zero} : f32\n"
        f"  %c = arith.constant {factor} : f32\n  %s = arith.addf %x, %z : f32\n"
        "  %y = arith.mulf %s, %c : f32\n  return %y : f32\n}\n"
    )


@pytest.mark.parametrize("culprit", ["b", "iree-stablehlo-canonicalize"])
def test_a_difference_on_special_inputs_is_a_difference(bisect, culprit):
    dumps = ("a", scaled(2.0, -0.0)), (culprit, scaled(2.0, 0.0)), ("c", scaled(2.0, 0.0))
    status, lines = bisect(log("After", *dumps), "--trials", 16)
    assert (status, lines[0]) == (1, f"first difference: dump 2, after {culprit}")
    assert any("it takes special inputs" in line for line in lines)


def test_a_difference_on_special_inputs_hides_no_worse_one(bisect):
    dumps = ("a", scaled(2.0, -0.0)), ("b", scaled(2.0, 0.0)), ("c", scaled(3.0, 0.0))
    status, lines = bisect(log("After", *dumps), "--trials", 16)
    assert (status, lines[0]) == (1, "first difference: dump 3, after c")
    assert lines[-2] == "  another difference, on special inputs: dump 2, after b"
