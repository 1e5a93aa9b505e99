"""A comparison succeeds only if all that differs was checked, and runs nothing that is the same."""

import pytest
from support import run_command
from support.equivalence import check_passes
from support.work import calls_in

from irtool.cli.run_command import command
from irtool.driver.comparing import compare
from irtool.driver.running import as_module
from irtool.interp.options import CheckOptions
from irtool.rewrite.manager import Pipeline
from irtool.rewrite.passes import Pass, lookup_pass

F = "func.func @f(%x: i32) -> i32 { %r = arith.addi %x, %x : i32 return %r : i32 }\n"
GLOBAL = "memref.global @g : memref<i32> = dense<1>\n"
PRIVATE = GLOBAL.replace("@g", '"private" @g')
FOREIGN = "vm.func public @u() {\n  vm.print 1\n  vm.return\n}\n"
ENDLESS = "func.func @f(%x: i32) -> i32 { cf.br ^l ^l: cf.br ^l }\n"
POISON = "func.func @f(%x: i32) -> i32 { %r = ub.poison : i32 return %r : i32 }\n"
OTHER = F.replace("@f", "@other")
UNCHECKED = {
    "one function of two": (OTHER + F, OTHER + ENDLESS),
    "a function became foreign": (F + OTHER.replace("@other", "@u"), F + FOREIGN),
    "a function moved": (F + OTHER, f"{F} module @inner {{ {OTHER} }}"),
    "a function is new": (F, F + OTHER),
    "foreign code changed": (F + FOREIGN, F + FOREIGN.replace("1", "2")),
    "foreign code is new": (F, F + FOREIGN),
    "a global changed": (F + GLOBAL, F + GLOBAL.replace("<1>", "<2>")),
    "a private global changed": (F + PRIVATE, F + PRIVATE.replace("<1>", "<2>")),
    "a global is gone": (F + GLOBAL, F),
    "a global is new": (F, F + GLOBAL),
    "a module changed": (F, f'module attributes {{llvm.data_layout = "E"}} {{ {F} }}'),
    "no code": ("", ""),
    "only declarations": (GLOBAL, GLOBAL),
    "only poison": (POISON, F),
    "only poison, beside memory that is left alone": tuple(
        text.replace("%x: i32", "%x: i32, %m: memref<2xi32>") for text in (POISON, F)
    ),
}


@pytest.fixture
def status(tmp_path):
    def status(before, after, *flags):
        (tmp_path / "b.mlir").write_text(after)
        arguments = "--compare", tmp_path / "b.mlir", "--max-steps=1000", *flags
        return run_command(command, before, *arguments).status

    return status


@pytest.mark.parametrize("name", UNCHECKED)
def test_what_was_not_checked_is_no_success(status, name):
    assert status(*UNCHECKED[name]) == 3
    assert status(*UNCHECKED[name], "--allow-unchecked") == 0


def make_cse_give(monkeypatch, after):
    def replace(self, root, remarks):
        new = as_module(after)
        for op in list(root.regions[0].entry):
            op.erase()
        for op in list(new.regions[0].entry):
            op.detach()
            root.regions[0].entry.insert(op)
        for key, attr in new.attrs.items():
            root.set_attr(key, attr)

    monkeypatch.setattr(lookup_pass("cse"), "run", replace)


@pytest.mark.parametrize("name", UNCHECKED)
def test_a_pass_that_does_the_same_is_no_success(irtool, monkeypatch, name):
    before, after = UNCHECKED[name]
    make_cse_give(monkeypatch, after)
    flags = "--cse", "--check-equivalence", "--max-steps=1000"
    done = irtool(before, *flags, check=False)
    assert done.status == 3 and ": not checked: " in done.stderr
    assert done.stdout == irtool(after).stdout
    assert irtool(before, *flags, "--allow-unchecked") == done._replace(status=0)


@pytest.mark.parametrize("rest", ["", "func.func private @other(i32) -> i32"])
def test_a_public_function_that_is_gone_is_a_difference(irtool, status, monkeypatch, rest):
    assert status(F + OTHER, F + rest) == status(F + OTHER, F + rest, "--entry=other") == 1
    assert status(F + OTHER.replace("@", "private @"), F + rest) == 3
    make_cse_give(monkeypatch, F + rest)
    done = irtool(F + OTHER, "--cse", "--check-equivalence", check=False)
    assert done.status == 1 and "it is public" in done.stderr and "--entry=other" in done.stderr


def test_what_needs_no_check_is_a_success(irtool, status):
    assert status(F + PRIVATE + "func.func private @unused()", F) == 0
    assert status(F + OTHER, F, "--entry=f") == 0
    assert status(FOREIGN, FOREIGN) == 0
    unused = OTHER.replace("@", "private @")
    assert irtool(unused + PRIVATE, "--symbol-dce", "--check-equivalence").status == 0
    chunks = f"// A comment.\n// -----\n{FOREIGN}"
    assert irtool(chunks, "--split-input-file", "--cse", "--check-equivalence").status == 0


def test_a_difference_outweighs_what_was_not_checked(status, monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    assert status(F + OTHER, F.replace("addi", "muli"), "--allow-unchecked") == 1


def around(body, rest="", before=""):
    """A function that cannot run, so that only being the same makes it equal."""
    return (
        f'{before}\nfunc.func @f(%x: i32, %y: i32) {{\n"a.b"() : () -> ()\n{body}\nreturn }}{rest}'
    )


CALLEE = "func.func private @h() -> i32 { %r = arith.constant $ : i32 return %r : i32 }"
BLOB = '\n{-# dialect_resources: { builtin: { blob: "0x040000000$000000" } } #-}'
HIDDEN_CHANGES = {
    "foreign text": around("my.op $"),
    "an operand": around("my.op %v$").replace("%x", "%v1").replace("%y", "%v2"),
    "properties": around('"my.op"() <{n = $}> : () -> ()'),
    "an alias in foreign text": around("my.op #it", before="#it = affine_map<(i) -> (i + $)>"),
    "a callee": around("%r = call @h() : () -> i32", CALLEE),
    "a callee's callee": around(
        "call @g() : () -> ()",
        CALLEE + "func.func private @g() { %r = call @h() : () -> i32 return }",
    ),
    "a callee in foreign text": around("my.call @h()", CALLEE),
    "a quoted callee": around('my.call @"h"()', CALLEE),
    "a callee in a list": around('"my.call"() {to = [{f = @h}]} : () -> ()', CALLEE),
    "a callee in an attribute": around('"my.call"() {to = #my.ref<@h>} : () -> ()', CALLEE),
    "a callee in a string": around('"my.call"() {to = "h"} : () -> ()', CALLEE),
    "a foreign callee": around("vm.call @u()", "\n" + FOREIGN.replace("1", "$")),
    "a global": around("%g = memref.get_global @g : memref<i32>", PRIVATE.replace("<1>", "<$>")),
    "a resource": around("%c = arith.constant dense_resource<blob> : tensor<1xi32>", BLOB),
    "a resource in foreign text": around("my.constant dense_resource<blob>", BLOB),
    "a dialect's resource": around("my.constant #my.blob<blob>", BLOB.replace("builtin", "my")),
    "distinct attributes": around('"my.op"() {a = distinct[1]<>, b = distinct[$]<>} : () -> ()'),
    "the data layout": f'module attributes {{llvm.data_layout = "S$6"}} {{ {around("")} }}',
}


@pytest.mark.parametrize("name", HIDDEN_CHANGES)
def test_a_function_is_the_same_only_with_all_that_it_depends_on(name):
    one, two = (HIDDEN_CHANGES[name].replace("$", n) for n in "12")
    assert compare(one, one.replace("%x", "%renamed"))
    for before, after in ((one, two), (two, one)):
        assert "@f" in [each.function for each in compare(before, after).not_checked]


def chain(length, bottom="%v = arith.addi %x, %x : f", link="%r = arith.addi %v, %x : f"):
    """`@f0` calls `@f1`, and so on. Each has a dead constant."""
    calls = [f"%v = call @f{n + 1}(%x) : (f) -> f" for n in range(length - 1)]
    text = "".join(
        f"func.func @f{n}(%x: f) -> f {{ %dead = arith.constant 0 : i1\n"
        f"{first}\n{link}\nreturn %r : f }}\n"
        for n, first in enumerate([*calls, bottom])
    )
    return text.replace(": f", ": i32").replace("(f)", "(i32)").replace("> f", "> i32")


FEW = CheckOptions(trials=2)
UNKNOWN = '%v = "my.op"() : () -> i32'
LONG_CHECKS = {
    "unchanged": (lambda n: compare(chain(n), chain(n), FEW), {"equal"}),
    "all changed": (lambda n: compare(chain(n), chain(n).replace("t 0", "t 1"), FEW), {"equal"}),
    "the last is wrong": (
        lambda n: compare(chain(n), chain(n, "%v = arith.muli %x, %x : f"), FEW),
        {"different", "not checked"},
    ),
    "a pass": (lambda n: cleaned(chain(n)), {"equal"}),
    "a nested pass": (lambda n: cleaned(chain(n), "func.func"), {"equal"}),
    "the last cannot run": (lambda n: cleaned(chain(n, UNKNOWN)), {"not checked"}),
}


class EraseConstants(Pass):
    name = "erase-constants"

    def run(self, root, remarks):
        for op in root.walk():
            if op.name == "arith.constant":
                op.erase()


def cleaned(text, anchor=None):
    step = Pipeline([EraseConstants()], anchor) if anchor else EraseConstants()
    return check_passes(as_module(text), Pipeline([step]), FEW)


@pytest.mark.parametrize("name", LONG_CHECKS)
def test_the_work_grows_in_step_with_a_chain_of_calls(name):
    check, verdicts = LONG_CHECKS[name]
    check(2)
    (short, _), (long, report) = calls_in(check, 25), calls_in(check, 100)
    assert len(report.findings) == 100 and {each.verdict for each in report.findings} == verdicts
    assert long < 5.5 * short


def test_a_fault_at_the_top_of_a_long_chain_shows():
    text = chain(20, "%v = arith.negf %x : f", "%r = arith.negf %v : f").replace("i32", "f32")
    plus_zero = "%z = arith.constant 0.0 : f32 %w = arith.addf %v, %z : f32 %r = arith.negf %w"
    report = compare(text.replace("%r = arith.negf %v", plus_zero, 1), text)
    assert [each.function for each in report.different] == ["@f0"]


def test_seeded_results_raise_no_alarm():
    text = chain(20, "%v = arith.constant 0 : f", "%r = arith.andi %v, %x : f")
    assert compare(text, text.replace("andi %v, %x", "xori %x, %x", 1))
