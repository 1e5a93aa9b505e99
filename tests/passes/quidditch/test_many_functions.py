"""The passes that look across calls."""

import pytest
from support.equivalence import checked_passes

from irtool import parse, run_passes, to_text
from irtool.ir.core import Operation

FORALL, PLACE = "quidditch-lower-forall-op", "quidditch-lower-l1-allocations"
TILE = "memref<i32, #quidditch_snitch.l1_encoding>"
COUNT_UP = """%x = memref.load %m[%i] : memref<20xi32>
    %y = arith.addi %x, %v : i32
    memref.store %y, %m[%i] : memref<20xi32>"""


def function(name, body, attributes=""):
    return f"func.func {name}(%m: memref<20xi32>, %v: i32) {attributes} {{ {body}\n return }}\n"


def call(name):
    return f"func.call {name}(%m, %v) : (memref<20xi32>, i32) -> ()\n"


def test_inlining_keeps_the_number_of_cores():
    target = 'attributes {target = #hal.executable.target<"", "", {compute_cores = 4 : i32}>}'
    callee = function("private @callee", f"scf.forall (%i) in (20) {{ {COUNT_UP} }}", target)
    text = callee + function("@main", call("@callee"))
    module = checked_passes(text, f"builtin.module({FORALL}, inline)", trials=2)
    assert "@callee" not in to_text(module)


def test_each_function_sees_what_was_done_to_the_ones_before():
    """@first has no loop left when the pass comes to @third, but it still uses all cores."""
    text = "".join(
        function(name, f"scf.forall (%i) in (20) {{ {body} }}")
        for name, body in (("@first", COUNT_UP), ("@second", COUNT_UP), ("@third", call("@first")))
    )
    module = parse(text)
    run_passes(module, f"builtin.module(func.func({FORALL}))")
    loops = [op for op in module.walk() if op.name == "scf.forall"]
    assert [op.parent_op.sym_name for op in loops] == ["third"]


def ops_looked_at(count, pipeline, monkeypatch):
    loop = f"scf.forall (%i) in (20) {{ %a = memref.alloca() : {TILE}\n {call('@leaf')} }}"
    names = [f"@f{number}" for number in range(count)]
    text = function("@leaf", "") + "".join(function(name, loop) for name in names)
    module, sizes = parse(text + function("@main", "".join(map(call, names)))), []
    with monkeypatch.context() as patch:
        walk, ancestors = Operation.walk, Operation.ancestors
        patch.setattr(Operation, "walk", lambda op: sizes.append(len(ops := walk(op))) or ops)
        patch.setattr(Operation, "ancestors", lambda op: sizes.append(1) or ancestors(op))
        run_passes(module, f"builtin.module({pipeline})")
    assert to_text(module).count("l1_memory_view") == count
    return sum(sizes)


@pytest.mark.parametrize("pipeline", [f"{FORALL}, {PLACE}", f"func.func({FORALL}, {PLACE})"])
def test_the_work_grows_in_step_with_the_functions(pipeline, monkeypatch):
    few, many = (ops_looked_at(count, pipeline, monkeypatch) for count in (5, 50))
    assert many <= 12 * few
