"""TTGIR runs: each racy kernel is told apart from a twin that is in order."""

import re
import threading

import numpy as np
import pytest
from support import ROOT, run_irtool

from irtool.driver.comparing import compare
from irtool.driver.running import run
from irtool.ir.diagnostics import IRError

TYPES = """
!tile = !ttg.memdesc<2x2xf32, #ttg.shared_memory, mutable>
!tiles = !ttg.memdesc<2x2x2xf32, #ttg.shared_memory, mutable>
!bar = !ttg.memdesc<1xi64, #ttg.shared_memory, mutable>
!acc = !ttg.memdesc<2x2xf32, #ttng.tensor_memory, mutable>
!data = tensor<2x2xf32>
!ptrs = tensor<2x2x!tt.ptr<f32>>
!desc = !tt.tensordesc<2x2xf32>
"""
START = """
%c0 = arith.constant 0 : i32
%c1 = arith.constant 1 : i32
%c2 = arith.constant 2 : i32
%c8 = arith.constant 8 : i64
%true = arith.constant true
%false = arith.constant false
%ones = arith.constant dense<1.0> : !data
%offsets = arith.constant dense<[[0, 1], [2, 3]]> : tensor<2x2xi32>
%base = tt.splat %p : !tt.ptr<f32> -> !ptrs
%ptrs = tt.addptr %base, %offsets : !ptrs, tensor<2x2xi32>
%x = tt.load %ptrs : !ptrs
%slots = ttg.local_alloc : () -> !tiles
%slot = ttg.memdesc_index %slots[%c0] : !tiles -> !tile
%next = ttg.memdesc_index %slots[%c1] : !tiles -> !tile
%full = ttg.local_alloc : () -> !bar
%empty = ttg.local_alloc : () -> !bar
ttng.init_barrier %full, 1 : !bar
ttng.init_barrier %empty, 1 : !bar
%acc = ttng.tmem_alloc %ones : (!data) -> !acc
%map = ttg.global_scratch_alloc {alignment = 128 : i32, nbytes = 128 : i32} : !tt.ptr<i8>
ttng.tensormap_create %map, %p, [%c2, %c2], [%c2, %c2], [%c8], [%c1, %c1] {elem_type = 7 : i32,
  fill_mode = 0 : i32, interleave_layout = 0 : i32, swizzle_mode = 0 : i32}
  : (!tt.ptr<i8>, !tt.ptr<f32>, i32, i32, i32, i32, i64, i32, i32) -> ()
%desc = ttng.reinterpret_tensor_descriptor %map : !tt.ptr<i8> to !desc
"""
X, SQUARE_PLUS_ONE = [1, 2, 3, 4], [8, 11, 16, 23]

COPY = "ttg.async_copy_global_to_local %ptrs, %slot : !ptrs -> !tile\nttg.async_commit_group"
EXPECT = "ttng.barrier_expect %full, 16, %true : !bar"
TMA = (
    "ttng.async_tma_copy_global_to_local %desc[%c0, %c0] %slot, %full, %true : !desc, !bar -> !tile"
)
TMA_STORE = "ttng.async_tma_copy_local_to_global %desc[%c0, %c0] %slot : !desc, !tile"
FILL = "ttg.local_store %x, %slot : !data -> !tile"
OVERWRITE = "ttg.local_store %ones, %slot : !data -> !tile"
LOAD = "%y = ttg.local_load %slot : !tile -> !data"
DOT = "%y = ttng.warp_group_dot %x, %slot, %ones {isAsync = true} : !data * !tile -> !data"
MMA = "ttng.tc_gen5_mma %slot, %slot, %acc, %true, %true {is_async} : !tile, !tile, !acc"
LOAD_ACC = "%y = ttng.tmem_load %acc : !acc -> !data"
COMMIT = "ttng.tc_gen5_commit %full : !bar"
OUTPUT = "tt.store %ptrs, %y : !ptrs"


def wait(barrier, parity=0):
    return f"ttng.wait_barrier %{barrier}, %c{parity} : !bar"


def arrive(barrier, count=1):
    return f"ttng.arrive_barrier %{barrier}, {count} : !bar"


def copies_left(count):
    return f"ttg.async_wait {{num = {count} : i32}}"


def dots_left(count):
    return f"ttng.warp_group_dot_wait %y {{pendings = {count} : i32}} : !data"


def beside(default, partition):
    names = {"slot": "!tile", "full": "!bar", "empty": "!bar", "c0": "i32", "c1": "i32"}
    names |= {"x": "!data", "ones": "!data"}
    return "\n".join(
        [
            f"ttg.warp_specialize({', '.join(f'%{name}' for name in names)})",
            *("default {", *default, "ttg.warp_yield }"),
            f"partition0({', '.join(f'%{n}: {t}' for n, t in names.items())}) num_warps(4) {{",
            *partition,
            f"ttg.warp_return }} : ({', '.join(names.values())}) -> ()",
        ]
    )


def kernel(*lines):
    return "\n".join([TYPES, "tt.func @k(%p: !tt.ptr<f32>) {", START, *lines, "tt.return }"])


def result(*lines):
    return run(kernel(*lines), [np.float32(X)]).arrays()["arg0"].tolist()


PRODUCER = [FILL, arrive("full"), wait("empty"), OVERWRITE]
IN_ORDER = {
    "copy": ([COPY, copies_left(0), LOAD, OUTPUT], X),
    "an empty group counts": ([COPY, "ttg.async_commit_group", copies_left(1), LOAD, OUTPUT], X),
    "TMA": ([EXPECT, TMA, wait("full"), LOAD, OUTPUT], X),
    "TMA past the edge": (
        [EXPECT, TMA.replace("%c0]", "%c1]"), wait("full"), LOAD, OUTPUT],
        [2, 0, 4, 0],
    ),
    "TMA store": ([OVERWRITE, TMA_STORE], [1, 1, 1, 1]),
    "transpose": (
        [
            FILL,
            "%t = ttg.memdesc_trans %slot {order = array<i32: 1, 0>} : !tile -> !tile",
            LOAD.replace("%slot", "%t"),
            OUTPUT,
        ],
        [1, 3, 2, 4],
    ),
    "dot": ([FILL, DOT, dots_left(0), OVERWRITE, OUTPUT], SQUARE_PLUS_ONE),
    "another slot": (
        [FILL, DOT, OVERWRITE.replace("%slot", "%next"), dots_left(0), OUTPUT],
        SQUARE_PLUS_ONE,
    ),
    "two MMAs": ([FILL, MMA, MMA, COMMIT, wait("full"), LOAD_ACC, OUTPUT], [15, 21, 31, 45]),
    "an MMA that overwrites": (
        [FILL, MMA.replace("%true,", "%false,"), COMMIT, wait("full"), LOAD_ACC, OUTPUT],
        [7, 10, 15, 22],
    ),
    "partitions": ([beside([wait("full"), LOAD, arrive("empty"), OUTPUT], PRODUCER)], X),
}
EARLY = "a buffer before its (TMA )?(copy|dot|store) was waited for"
UNDEFINED = {
    "no wait": ([COPY, LOAD], f"'ttg.local_load' op reads {EARLY}.*note: the copy starts here"),
    "a group too few": ([COPY, copies_left(1), LOAD], f"reads {EARLY}"),
    "no commit": ([COPY.split("\n")[0], copies_left(0), LOAD], f"reads {EARLY}"),
    "the wrong phase": ([EXPECT, TMA, wait("full", 1), LOAD], f"reads {EARLY}"),
    "a pending dot": (
        [FILL, DOT, dots_left(1), OVERWRITE],
        "'ttg.local_store' op writes a source buffer before its dot.*note: the dot starts here",
    ),
    "a pending store": ([FILL, TMA_STORE, OVERWRITE], "before its TMA store was waited for"),
    "a pending MMA": ([FILL, MMA, COMMIT, LOAD_ACC], f"'ttng.tmem_load' op reads {EARLY}"),
    "a commit before the MMA": ([FILL, COMMIT, MMA, wait("full"), LOAD_ACC], f"reads {EARLY}"),
    "an early release": (
        [beside([wait("full"), arrive("empty"), LOAD], PRODUCER)],
        "'ttg.local_store' op has a data race.*note: 'ttg.local_load' reads it here",
    ),
    "an early release by the partition": (
        [beside(PRODUCER, [wait("full"), arrive("empty"), LOAD])],
        "'ttg.local_store' op has a data race.*note: 'ttg.local_load' reads it here",
    ),
    "two writers": ([beside([FILL], [OVERWRITE])], "data race.*'ttg.local_store' writes it here"),
    "a wait that only this schedule delays": (
        [beside([FILL, arrive("full")], [wait("full", 1), LOAD])],
        "'ttg.local_load' op has a data race",
    ),
    "a phase that has passed": (
        [beside([arrive("full")], [wait("full", 1)])],
        "'ttng.wait_barrier' op may miss its phase.*note: 'ttng.arrive_barrier'",
    ),
    "a phase that can be missed": (
        [
            beside(
                [arrive("full"), wait("empty"), arrive("full")],
                [arrive("empty"), wait("full")],
            )
        ],
        "may end a phase before.*note: 'ttng.wait_barrier' may then wait for ever",
    ),
    "a deadlock": (
        [beside([wait("full"), arrive("empty")], [wait("empty"), arrive("full")])],
        "'ttng.wait_barrier' op deadlocks.*note: .* waits in 'ttng.wait_barrier'",
    ),
    "too few bytes": ([EXPECT.replace("16", "32"), TMA, wait("full")], "op deadlocks"),
    "too many arrivals": ([arrive("full", 2)], "arrives 2 times, but its barrier expects 1"),
    "no barrier": (["ttng.inval_barrier %full : !bar", arrive("full")], "not initialized"),
    "no such slot": (["ttg.memdesc_index %slots[%c2] : !tiles -> !tile"], "out of bounds"),
    "a poison slot": (
        ["%t = ub.poison : !tile", LOAD.replace("%slot", "%t")],
        "needs a buffer, but has poison",
    ),
}


@pytest.mark.parametrize("name", IN_ORDER)
def test_these_are_in_order(name):
    lines, expected = IN_ORDER[name]
    assert result(*lines) == expected


@pytest.mark.parametrize("name", UNDEFINED)
def test_these_are_undefined_and_leave_no_thread(name):
    lines, message = UNDEFINED[name]
    threads = threading.active_count()
    with pytest.raises(IRError, match=re.compile(message, re.DOTALL)):
        result(*lines)
    assert threading.active_count() == threads


def test_how_a_kernel_is_mapped_to_the_gpu_is_no_obstacle_to_a_verdict():
    plain = kernel("%y = arith.addf %x, %x : !data", OUTPUT)
    mapped = plain.replace("tt.func", 'module attributes {"ttg.num-warps" = 4 : i32} { tt.func')
    assert [f.verdict for f in compare(plain, mapped + "}").findings] == ["equal"]


def kernel_text(name):
    return (ROOT / f"tests/passes/consumer_release/kernels/{name}.ttgir").read_text()


def operands():
    return np.random.default_rng(0).integers(-2, 3, (2, 128, 192)).astype(np.float16)


def test_running_finds_the_early_release_that_the_pass_mends():
    a, b = operands()
    arguments = [a, b, np.zeros((128, 128), np.float32), *np.int32([128, 128, 192])]
    text = kernel_text("ws_matmul_reshape.final.3.6.0")
    with pytest.raises(IRError, match=r"data race.*\n.*'ttng.warp_group_dot' reads it here"):
        run(text, arguments)
    placed = run_irtool(text, "--place-consumer-release").stdout
    assert np.array_equal(run(placed, arguments).arrays()["arg2"], np.float32(a) @ b.T)


def test_the_warp_groups_of_older_releases_run_side_by_side():
    # The host makes this kernel's tensor maps, so two ops stand in for it.
    text = kernel_text("ws_matmul_tma_trans.final.3.3.1").replace("!tt.ptr<i8>", "!tt.ptr<f16>")
    maps = "".join(
        f"tt.experimental_tensormap_create {p}, {p}, [%n, %n], [%arg4, %n], [%stride], [%one, %one]"
        " {elem_type = 6 : i32, fill_mode = 0 : i32, interleave_layout = 0 : i32, swizzle_mode = 3"
        " : i32} : (!tt.ptr<f16>, !tt.ptr<f16>, i32, i32, i32, i32, i64, i32, i32) -> ()\n"
        for p in ("%arg0", "%arg1")
    )
    constants = """%n = arith.constant 128 : i32 %one = arith.constant 1 : i32
        %stride = arith.constant 384 : i64\n"""
    text = re.sub(r"tt\.func.*\n", lambda line: line[0] + constants + maps, text)
    a, b = operands()
    arguments = [a, b, np.zeros((192, 128), np.float32), *np.int32([128, 192])]
    with pytest.raises(IRError, match=r"note: .*dot"):
        run(text, arguments)
    mended = run(text.replace("pendings = 1", "pendings = 0"), arguments)
    # Triton gives the second consumer its row offset twice, which leaves a gap of 64 rows.
    rows = np.delete(mended.arrays()["arg2"], np.s_[64:128], axis=0)
    assert np.array_equal(rows, np.float32(a) @ b.T)
