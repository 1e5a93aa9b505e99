"""Races in programs: each racy one is told apart from a twin that is in order."""

import re

import numpy as np
import pytest

from irtool.driver.comparing import compare
from irtool.driver.running import run
from irtool.ir.diagnostics import IRError

M = "memref<4xi32>"
LOOPS = {
    "scf.parallel": "scf.parallel (%i) = (%c0) to (%c4) step (%c1)",
    "scf.forall": "scf.forall (%i) in (4)",
    "affine.parallel": "affine.parallel (%i) = (0) to (4)",
    "cores": "%core = quidditch_snitch.compute_core_index\nscf.for %i = %core to %c4 step %c8",
}
OWN = "%own = arith.index_cast %i : index to i32\n"
FENCE, BARRIER = "quidditch_snitch.microkernel_fence\n", "quidditch_snitch.barrier\n"


def program(body):
    constants = "".join(f"%c{n} = arith.constant {n} : index\n" for n in (0, 1, 4, 8))
    return f"func.func @main(%m: {M}, %v: i32) {{\n{constants}{body}\nreturn }}"


def result(body):
    return run(program(body), [np.int32([1, 2, 3, 4]), np.int32(7)]).arrays()["arg0"].tolist()


def store(value, index):
    return f"memref.store {value}, %m[{index}] : {M}\n"


def load(index):
    return f"%x = memref.load %m[{index}] : {M}\n"


ATOMIC = f"%old = memref.atomic_rmw addi %v, %m[%c0] : (i32, {M}) -> i32\n"
IN_ORDER = {
    "own elements": (OWN + load("%i") + store("%own", "%i"), [0, 1, 2, 3]),
    "shared reads": (load("%c0"), [1, 2, 3, 4]),
    "the same value": (store("%v", "%c1"), [1, 7, 3, 4]),
    "the same fill": (f"linalg.fill ins(%v : i32) outs(%m : {M})", [7] * 4),
    "elements that a structured op skips": (
        f"""%t = memref.alloc() : memref<2xi32>
        linalg.generic {{indexing_maps = [affine_map<(i) -> (2 * i)>, affine_map<(i) -> (i)>],
            iterator_types = ["parallel"]}} ins(%m : {M}) outs(%t : memref<2xi32>) {{
          ^bb0(%a: i32, %b: i32): linalg.yield %a : i32 }}
        %two = memref.load %t[%c1] : memref<2xi32>
        %sum = arith.addi %two, %v : i32 {store("%sum", "%c1")}""",
        [1, 10, 3, 4],
    ),
    "atomics": (ATOMIC, [29, 2, 3, 4]),
}
RACY = {
    "other values": OWN + store("%own", "%c0"),
    "a read after a write": load("%c0") + store("%v", "%i"),
    "a write after a read": f"%c3 = arith.constant 3 : index {load('%c3')}{store('%v', '%i')}",
    "the same value, once it was read": load("%c0") + store("%v", "%c0"),
    "a plain read beside atomics": load("%c0") + ATOMIC,
    "a whole-array op": OWN + f"linalg.fill ins(%own : i32) outs(%m : {M})",
    "in an inner loop": f"scf.forall (%j) in (4) {{ {OWN}{store('%own', '%j')} }}",
}


@pytest.mark.parametrize("loop", LOOPS)
@pytest.mark.parametrize("name", IN_ORDER)
def test_these_do_not_race(loop, name):
    body, expected = IN_ORDER[name]
    assert result(f"{LOOPS[loop]} {{ {body} }}") == expected


@pytest.mark.parametrize("loop", LOOPS)
@pytest.mark.parametrize("name", RACY)
def test_a_race_names_both_ops(loop, name):
    with pytest.raises(IRError, match=r"op has a data race: .*\n.*note: '\w+\.\w+' \w+ it here"):
        result(f"{LOOPS[loop]} {{ {RACY[name]} }}")


@pytest.mark.parametrize("name", RACY)
def test_a_loop_that_is_wrongly_made_parallel_is_different(name):
    loops = "scf.for %i = %c0 to %c4 step %c1", LOOPS["scf.parallel"]
    body = RACY[name]
    before, after = (program(f"{loop} {{ {body} }}") for loop in loops)
    assert re.search(r"data race.*:\d+:\d+: note: '", compare(before, after).different[0].detail)
    assert "data race" in compare(after, before).not_checked[0].detail


def test_loops_that_follow_each_other_are_in_order():
    first = f"scf.forall (%i) in (4) {{ {OWN}{store('%own', '%i')} }}"
    second = f"scf.forall (%i) in (4) {{ {load('%c1')} }}"
    assert result(f"scf.forall (%k) in (1) {{ {first} {second} {store('%v', '%c1')} }}")[1] == 7


def test_reductions_take_turns():
    body = f"""%sum = {LOOPS["scf.parallel"]} init (%v) -> i32 {{
        scf.reduce(%v : i32) {{ ^bb0(%a: i32, %b: i32):
          {load("%c0")} %y = arith.addi %x, %b : i32 {store("%y", "%c0")}
          scf.reduce.return %a : i32 }} }}"""
    assert result(body)[0] == 29


@pytest.mark.parametrize(("size", "value", "races"), [(1, "%own", 0), (2, "%v", 0), (2, "%own", 1)])
def test_slices_that_overlap_race_unless_they_agree(size, value, races):
    body = f"""%t = tensor.empty() : tensor<5xi32>
      %r = scf.forall (%i) in (4) shared_outs(%out = %t) -> tensor<5xi32> {{
        {OWN} %part = tensor.splat {value} : tensor<{size}xi32>
        scf.forall.in_parallel {{
          tensor.parallel_insert_slice %part into %out[%i] [{size}] [1]
            : tensor<{size}xi32> into tensor<5xi32> }} }}
      %x = tensor.extract %r[%c1] : tensor<5xi32> {store("%x", "%c0")}"""
    if races:
        with pytest.raises(IRError, match="parallel_insert_slice' op has a data race"):
            result(body)
    else:
        assert result(body)[0] == (1 if value == "%own" else 7)


def kernel(index):
    return f"""quidditch_snitch.memref.microkernel(%m, %v, {index}) : {M}, i32, index {{
      ^bb0(%km: {M}, %kv: i32, %ki: index):
        %y = memref.load %km[%ki] : {M}
        %z = arith.addi %y, %kv : i32
        memref.store %z, %km[%ki] : {M} }}\n"""


def spread(body):
    return f"{LOOPS['cores']} {{ {body} }}\n"


@pytest.mark.parametrize(
    ("work", "waits", "complaint"),
    [
        (spread(store("%v", "%i")), [BARRIER], "data race"),
        (kernel("%c1") * 2, [FENCE], "before its microkernel was waited for"),
        (spread(kernel("%i")), [FENCE, BARRIER], "data race|before its microkernel"),
        (spread(kernel("%i") + FENCE), [BARRIER], "data race"),
    ],
)
def test_each_fence_and_barrier_is_needed(work, waits, complaint):
    result(work + "".join(waits) + load("%c1"))
    wrong = ["".join(waits[:n] + waits[n + 1 :]) for n in range(len(waits))]
    for rest in wrong + ["".join(waits[::-1])] * (len(waits) > 1):
        with pytest.raises(IRError, match=complaint):
            result(work + rest + load("%c1") + FENCE + BARRIER)


def test_a_barrier_inside_a_cores_turn_raises_no_false_alarm():
    with pytest.raises(IRError, match="runs for each core in turn, but needs its barrier"):
        result(spread(store("%v", "%i") + BARRIER + load("%c0")))


def test_a_buffer_outlives_its_transfer():
    body = f"""%near = memref.alloc() : {M}
      %token = dma.start_transfer from %m : {M} to %near : {M}
      memref.dealloc %near : {M}
      dma.wait_for_transfer %token"""
    with pytest.raises(IRError, match="dealloc' op writes a buffer before its transfer"):
        result(body)


def test_triton_programs_race():
    text = """tt.func public @k(%p: !tt.ptr<i32>, %stride: i32) {
      %id = tt.get_program_id x : i32
      %at = arith.muli %id, %stride : i32
      %q = tt.addptr %p, %at : !tt.ptr<i32>, i32
      tt.store %q, %id : !tt.ptr<i32>
      tt.return }"""
    done = run(text, [np.int32([9, 9]), np.int32(1)], grid=(2, 1, 1))
    assert done.arrays()["arg0"].tolist() == [0, 1]
    with pytest.raises(IRError, match=r"program \(1, 0, 0\) writes an element that program \(0, "):
        run(text, [np.int32([9, 9]), np.int32(0)], grid=(2, 1, 1))


@pytest.mark.parametrize(
    ("made", "type", "is_view"),
    [
        ("subview %a[0] [2] [1]", "memref<2xi32, strided<[1]>>", True),
        ("expand_shape %a [[0, 1]] output_shape [2, 2]", "memref<2x2xi32>", True),
        ("cast %a", "memref<?xi32>", False),
        ("reinterpret_cast %a to offset: [0], sizes: [2], strides: [1]", "memref<2xi32>", False),
        (
            "reinterpret_cast %a to offset: [1], sizes: [2], strides: [1]",
            "memref<2xi32, strided<[1], offset: 1>>",
            True,
        ),
    ],
)
def test_freeing_a_view_is_a_difference(made, type, is_view):
    start = f"%a = memref.alloc() : {M}\n"
    view = f"%b = memref.{made} : {M} {'into' if 'expand' in made else 'to'} {type}\n"
    before = program(f"{start}memref.dealloc %a : {M}")
    report = compare(before, program(f"{start}{view}memref.dealloc %b : {type}"))
    assert "frees a view" in report.different[0].detail if is_view else report
