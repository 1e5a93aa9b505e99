import os
import shlex
import shutil
import subprocess
import sys
from textwrap import dedent

import pytest
from support import ROOT, run_command, script

from irtool.cli import opt_command
from irtool.cli.run_command import command as irtool_run
from irtool.ir import registry
from irtool.rewrite import passes

PROJECT = ROOT / "examples/plugin"
DOUBLE = (PROJECT / "double.py").read_text()
TWICE = """\
func.func @f(%x: i32) -> i32 {
  %c2 = arith.constant 2 : i32
  %y = arith.muli %x, %c2 : i32
  return %y : i32
}
"""
RULE = """\
from irtool import *
@pattern("arith.muli")
def rule(op, build):
    {}
class Mine(Pass, name="mine"):
    def run(self, root, remarks):
        apply_patterns(root, [rule], remarks)
"""
OP = """\
import numpy as np
from irtool import *
class Flip(Pure, name="my.flip"):
    source = Operand(TensorType)
    result = Result(TensorType, like="source")
    syntax = "$source attr-dict `:` type($source)"
"""
FLIP = """\
func.func @f(%x: tensor<?xi4>) -> (tensor<?xi4>, tensor<?xi4>) {
  %y = my.flip %x : tensor<?xi4>
  return %x, %y : tensor<?xi4>, tensor<?xi4>
}
"""


@pytest.fixture
def plugin(tmp_path, monkeypatch, plugin_entries):
    """`plugin(source)` saves a plugin and gives its flag. What it registers lasts for one test."""
    monkeypatch.setattr(sys, "path", list(sys.path))

    def save(source, name="mine"):
        (tmp_path / f"{name}.py").write_text(dedent(source))
        return f"--load-pass-plugin={tmp_path / name}.py"

    yield save
    ours = {n for n, m in sys.modules.items() if str(tmp_path) in str(vars(m).get("__file__"))}
    ours |= registry.plugins.keys()
    for name in [name for name, kind in passes._classes.items() if kind.__module__ in ours]:
        del passes._classes[name]
    for name in [name for name, dialect in registry.dialects.items() if dialect.module in ours]:
        del registry.dialects[name]
    for name in ours:
        sys.modules.pop(name, None)
    registry.plugins.clear()


@pytest.fixture
def failing(monkeypatch):
    """What irtool says as it fails."""

    monkeypatch.delenv("IRTOOL_TRACEBACK", raising=False)

    def failing(text, *flags):
        status, stdout, stderr = run_command(opt_command.command, text, *flags)
        assert (status, stdout) == (1, "")
        return stderr

    return failing


def test_the_example_project_passes_its_tests_in_a_copy(tmp_path):
    copy = shutil.copytree(PROJECT, tmp_path / "copy")
    done = subprocess.run([script("lit"), "-v", "-j1", copy], capture_output=True, text=True)
    assert "Passed: 3" in done.stdout, done.stdout
    assert done.returncode == 0


def test_a_plugin_pass_gets_all_that_a_built_in_one_gets(irtool, plugin):
    load = plugin(DOUBLE)
    assert "arith.addi %arg0, %arg0" in irtool(TWICE, "--double", load).stdout
    flags = ["--remarks", "--mlir-timing", "--mlir-pass-statistics", "--check-equivalence"]
    said = irtool(TWICE, load, "-p", "builtin.module(func.func(double))", *flags).stderr
    for part in ["3:8: remark: applied", "%)  Double", "(S) 1 double by adding", "1 equal"]:
        assert part in said
    assert "--double" in irtool("", load, "--help").stdout.split()
    assert "%y = arith.addf %x, %x" in irtool("", load, "--help", "double").stdout


def test_a_plugin_pass_has_typed_options(irtool, plugin):
    load = plugin("""
        from __future__ import annotations
        from irtool import Pass, option
        class Say(Pass, name="say"):
            sizes: tuple[int, ...] = option((), "Some sizes.")
            def run(self, root, remarks):
                remarks.warn(root, str(sum(self.sizes)))
    """)
    assert "warning: 3 [say]" in irtool(TWICE, load, "--say=sizes=1,2").stderr
    assert "did you mean 'sizes'?" in irtool(TWICE, load, "--say=size=1", check=False).stderr


def test_the_example_pass_works_on_a_triton_dump(irtool, plugin):
    text = (ROOT / "tests/passes/reduction_tiles/kernels/vector_add.ttir.3.6.0.ttir").read_text()
    tail = text.partition("arith.muli ")[2]
    factor = tail.split()[1]
    line = next(line for line in text.splitlines() if f"{factor} = arith.constant" in line)
    text = text.replace(line, f"{factor} = arith.constant 2 : i32")
    result = irtool(text, plugin(DOUBLE), "--double", "--check-equivalence", "--trials=2")
    assert result.stdout.count("arith.muli") == text.count("arith.muli") - 1
    assert "1 equal" in result.stderr


def test_a_wrong_plugin_pass_is_caught(failing, plugin):
    load = plugin(DOUBLE.replace('"add"', '"sub"'))
    assert "'double' changed what @f does" in failing(
        TWICE, load, "--double", "--check-equivalence"
    )


def test_an_exception_shows_the_op_and_only_the_users_frames(failing, plugin, tmp_path):
    plugin("def look_up(name):\n    return {}[name]\n", "beside")
    load = plugin("from beside import look_up\n" + RULE.format("look_up(op.name)"))
    lines = failing(TWICE, load, "--mine").splitlines()
    assert lines[0].startswith("<stdin>:3:8: error: a plugin raised KeyError: 'arith.muli'")
    assert [line.strip() for line in lines if line.startswith("  File")] == [
        f'File "{tmp_path}/mine.py", line 8, in run',
        f'File "{tmp_path}/mine.py", line 5, in rule',
        f'File "{tmp_path}/beside.py", line 2, in look_up',
    ]
    assert lines[-1] == "KeyError: 'arith.muli'"


def test_the_op_in_hand_is_found_in_a_plain_loop(failing, plugin):
    load = plugin("""
        from irtool import Pass
        class Mine(Pass, name="mine"):
            def run(self, root, remarks):
                for each in root.walk():
                    assert each.name != "func.return"
    """)
    assert failing(TWICE, load, "--mine").startswith("<stdin>:4:3: error: a plugin raised Assert")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (RULE.format("return 5"), "5 is not a value"),
        (RULE.format("return op.operands"), "it has 1 result, not 2"),
        (RULE.format('return build.constant(1, parse_type("i8"))'), "the type i32, not i8"),
        (RULE.format("return build.create(op.name, *op.operands)"), "never stop changing"),
        (RULE.format('build.create("arith.addii")'), "did you mean 'arith.addi'?"),
        (RULE.format('open("absent")'), 'line 4, in rule\n    open("absent")'),
        (RULE.format("op.erase(); return op.operands[0]"), "the op is gone already"),
        (RULE.format("pass").replace('@pattern("arith.muli")', ""), "needs the decorator"),
        (RULE.format("pass").replace('("arith.muli")', ""), "or name its ops"),
        (RULE.format("pass").replace("muli", "mulli"), "did you mean 'arith.muli'?"),
        (RULE.format("pass").replace(', name="mine"', ""), "needs a name"),
        (RULE.format("pass").replace('"mine"', '"cse"'), "is a built-in pass"),
        (RULE.format("pass").replace('"mine"', '"remarks"'), "--remarks is a flag"),
        (RULE.format("pass").replace("def run", "def go"), "has no method `run`"),
        (RULE.format("return ("), "SyntaxError: '(' was never closed"),
        ("import absent_module", "line 1, in <module>"),
        (OP.replace("$source attr", "$sorce attr"), "it has no field 'sorce'"),
        (OP.replace("my.flip", "arith.flip"), "the arith dialect is complete"),
    ],
)
def test_a_slip_in_a_plugin_is_explained(failing, plugin, monkeypatch, source, message):
    monkeypatch.setattr("irtool.rewrite.worklist._SPARE_REWRITES", 10)
    said = failing(TWICE, plugin(source), "--mine")
    assert message in said
    assert "internal error" not in said
    assert f"{ROOT}/irtool" not in said


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("mien.py", "did you mean 'mine.py'?"),
        ("absent.module", "no file or module has that name"),
        ("libPasses.so", "a plugin of irtool is a Python file"),
    ],
)
def test_a_plugin_that_is_not_there(failing, plugin, monkeypatch, tmp_path, target, message):
    plugin("")
    monkeypatch.chdir(tmp_path)
    assert message in failing(TWICE, "--load-pass-plugin", target)


def test_a_plugin_named_like_a_library_does_not_hide_it(irtool, plugin):
    assert "arith.addi" in irtool(TWICE, plugin(DOUBLE, "shlex"), "--double").stdout
    assert sys.modules["shlex"] is shlex


def test_a_plugin_keeps_the_work_in_one_process(irtool, plugin, monkeypatch):
    jobs = []
    monkeypatch.setattr(opt_command, "usable_cores", lambda: 4)
    monkeypatch.setattr(opt_command, "run_job", lambda _, settings, *rest: jobs.append(settings))
    for flags in ([], [plugin("")]):
        irtool(TWICE, *flags, check=False)
    assert [settings.processes for settings in jobs] == [4, 1]


EXITS = {
    "at import": ("sys.exit(0)", []),
    "in a pass": (
        'class Mine(Pass, name="mine"):\n    def run(self, root, remarks): sys.exit()',
        ["--mine"],
    ),
    "in a verifier": ("    def verify(self): sys.exit(0)", []),
    "in a fold": ("@canonical\ndef fold(op: Flip, build): sys.exit(3)", ["--canonicalize"]),
    "in a meaning": (
        "@interprets(Flip)\ndef _(op, source): sys.exit(0)",
        ["--canonicalize", "--check-equivalence"],
    ),
}


@pytest.mark.parametrize("where", EXITS)
def test_a_plugin_that_exits_has_failed(failing, plugin, where):
    source, flags = EXITS[where]
    text = FLIP.replace("return", "%dead = arith.constant 0 : i1 return")
    said = failing(text, plugin(f"import sys\n{OP}{source}"), *flags)
    assert "error: a plugin called sys.exit(" in said and "mine.py:" in said
    assert "Traceback" not in said


def test_a_plugin_that_exits_fails_a_run(plugin):
    load = plugin(f"import sys\n{OP}{EXITS['in a meaning'][0]}")
    done = run_command(irtool_run, FLIP, load)
    assert done.status == 1 and "error: a plugin called sys.exit(0)" in done.stderr


ON_BUFFERS = """
@interprets(Flip)
def _(op, source):
    return ~source.astype(np.int64)
@bufferizes(Flip, {})
def _(op, build, operands, results):
    element = op.source.type.element
    body = Block([element, element])
    build.create("linalg.map", operands[0], results[0], regions=[Region([body])])
    inside = build.at_end(body)
    flipped = inside.create("arith.xori", body.args[0], inside.constant({}, element))
    inside.create("linalg.yield", flipped)
"""
BUFFERIZE = ["--one-shot-bufferize=bufferize-function-boundaries", "--check-equivalence"]


@pytest.mark.parametrize(("how", "copies"), [("sized_like=0", 0), ("updates=0", 1)])
def test_a_plugin_op_is_run_and_bufferized(irtool, plugin, how, copies):
    result = irtool(FLIP, plugin(OP + ON_BUFFERS.format(how, -1)), *BUFFERIZE, "--trials=4")
    assert "1 equal" in result.stderr
    assert (result.stdout.count("memref.alloc"), result.stdout.count("memref.copy")) == (1, copies)


def test_dynamic_sizes_are_never_guessed(failing, plugin):
    said = failing(FLIP, plugin(OP + ON_BUFFERS.format("", -1)), *BUFFERIZE)
    assert "names no operand that has the sizes" in said


def test_a_wrong_bufferization_is_caught_and_replays_with_the_plugin(failing, plugin):
    said = failing(FLIP, plugin(OP + ON_BUFFERS.format("sized_like=0", 1)), *BUFFERIZE)
    _, *arguments = shlex.split(said.partition("to replay: ")[2])
    done = subprocess.run([script("irtool-run"), *arguments], capture_output=True, text=True)
    assert "1 different" in done.stdout


def test_installed_plugins_load_only_when_named(tmp_path):
    shutil.copytree(PROJECT, tmp_path, dirs_exist_ok=True)
    (tmp_path / "broken.py").write_text("raise SystemExit('loaded')")
    (tmp_path / "demo-1.dist-info").mkdir()
    (tmp_path / "demo-1.dist-info/entry_points.txt").write_text(
        "[irtool.passes]\ndouble = double:Double\nbroken = broken\n\n"
        "[irtool.dialects]\ndemo = demo\nbroken = broken\n"
    )
    text = TWICE + (PROJECT / "tests/demo.mlir").read_text()

    def output(*flags):
        environment = os.environ | {"PYTHONPATH": str(tmp_path)}
        command = [script("irtool"), *flags]
        return subprocess.check_output(command, input=text, env=environment, text=True)

    changed = output("--double", "--canonicalize")
    assert (changed.count("demo.scale"), changed.count("arith.addi")) == (1, 1)
    assert "--broken" in output("--list-passes").split()


@pytest.mark.parametrize(
    ("literals", "sign"),
    [
        ("`=` `>`", "=>"),
        ("`=` `` `>`", "= >"),
        ("`=>`", "=>"),
        ("`=` `=`", "=="),
        ("`<` `=`", "<="),
        ("`>=`", ">="),
    ],
)
def test_a_format_may_spell_a_sign_in_one_literal_or_two(irtool, plugin, literals, sign):
    flag = plugin(OP.replace("$source attr-dict", f"{literals} $source attr-dict"))
    printed = irtool(FLIP.replace("my.flip", f"my.flip {sign}"), flag).stdout
    assert f"my.flip {sign.replace(' ', '')} %arg0 :" in printed
    assert '"my.flip"(%arg0)' in irtool(printed, flag, "--mlir-print-op-generic").stdout
