"""What a kernel's arithmetic, atomics, library calls and descriptors mean."""

import math

import numpy as np
import pytest
from support import run_irtool

import irtool
from irtool.driver.running import run

TILE, POINTERS = "tensor<4xi32>", "tensor<4x!tt.ptr<i32>>"


def kernel(body):
    """Its body has `%x` from memory, `%at`, which points there, and `%low`, the first two lanes."""
    return f"""tt.func public @k(%p: !tt.ptr<i32>) {{
      %i = tt.make_range {{start = 0 : i32, end = 4 : i32}} : {TILE}
      %two = arith.constant dense<2> : {TILE}
      %low = arith.cmpi slt, %i, %two : {TILE}
      %first = tt.splat %p : !tt.ptr<i32> -> {POINTERS}
      %at = tt.addptr %first, %i : {POINTERS}, {TILE}
      {body}
      tt.return
    }}"""


def memory(body, numbers, programs=1):
    result = run(kernel(body), [np.int32(numbers)], grid=(programs, 1, 1)).memory[0]
    return np.ma.array(result.array, mask=result.undefined).tolist()


def test_a_division_that_a_mask_discards_is_no_error():
    body = f"""%x = tt.load %at, %low : {POINTERS}
      %q = arith.divsi %two, %x : {TILE}
      %big = arith.cmpi sge, %x, %i : {TILE}
      %both = arith.andi %low, %big : tensor<4xi1>
      tt.store %at, %q, %both : {POINTERS}"""
    assert memory(body, [1, 2, 7, 7]) == [2, 1, 7, 7]
    assert memory(body, [0, 2, 7, 7]) == [None, 1, 7, 7]


def test_a_division_of_scalars_by_zero_is_an_error():
    with pytest.raises(irtool.IRError, match="divides by zero"):
        memory("%x = tt.load %p : !tt.ptr<i32>\n%q = arith.divsi %x, %x : i32", [0])


def test_atomics_of_lanes_and_programs_all_count_and_race_only_with_plain_accesses():
    add = f"%o = tt.atomic_rmw add, relaxed, gpu, %first, %i : ({POINTERS}, {TILE}) -> {TILE}"
    assert memory(add, [1], programs=3) == [19]
    with pytest.raises(irtool.IRError, match="data race"):
        memory(f"{add}\n%x = tt.load %p : !tt.ptr<i32>", [1], programs=3)


def test_a_failed_assertion_stops_the_run():
    with pytest.raises(irtool.IRError, match="failed: too far"):
        memory('tt.assert %low, "too far" : tensor<4xi1>', [0])


def test_constant_pointers_are_global_in_opencl():
    text = 'tt.func public @k(%p: !tt.ptr<f32, "constant">, %q: !tt.ptr<f32, 4>) { tt.return }'
    assert run_irtool(text, "--convert-triton-to-llvm").stdout.count("!llvm.ptr<1>") == 2


def test_a_descriptor_argument_pads_reads_and_clips_writes():
    type = "!tt.tensordesc<2x2xf32>"
    text = f"""tt.func public @k(%d: {type}, %i: i32, %j: i32) {{
      %x = tt.descriptor_load %d[%i, %i] : {type} -> tensor<2x2xf32>
      tt.descriptor_store %d[%j, %i], %x : {type}, tensor<2x2xf32>
      tt.return
    }}"""
    done = run(text, [np.float32([[1, 2], [3, 4]]), np.int32(1), np.int32(0)])
    assert done.memory[0].array.tolist() == [[1, 4], [3, 0]]


@pytest.mark.parametrize(
    ("symbol", "arguments", "wanted"),
    [
        ("__nv_erff", [0.5], math.erf(0.5)),
        ("__nv_erfcf", [0.5], math.erfc(0.5)),
        ("__nv_fast_exp10f", [2.0], 100.0),
        ("__nv_normcdff", [1.0], 0.8413447),
        ("__nv_saturatef", [math.nan], 0.0),
        ("__nv_hypotf", [3e30, 4e30], 5e30),
        ("__nv_rnorm3df", [1.0, 2.0, 2.0], 1 / 3),
        ("__nv_ldexpf", [3.0, -2], 0.75),
        ("__nv_powif", [-2.0, 3], -8.0),
        ("__nv_fdimf", [1.0, 2.0], 0.0),
        ("__nv_fast_fdividef", [1.0, 4.0], 0.25),
        ("__nv_float2int_rd", [-1.5], -2),
        ("__nv_float2int_rn", [1e20], 2**31 - 1),
        ("__nv_signbitf", [-0.0], 1),
        ("__nv_finitef", [math.inf], 0),
        ("__nv_ffs", [8], 4),
        ("__nv_mulhi", [-1, 5], -1),
        ("__ocml_log1p_f32", [1.0], math.log(2)),
    ],
)
def test_libdevice(symbol, arguments, wanted):
    *types, result = ("f32" if isinstance(x, float) else "i32" for x in (*arguments, wanted))
    names = [f"%x{n}" for n in range(len(types))]
    declared = ", ".join(map(": ".join, zip(names, types, strict=True)))
    text = f"""tt.func @k({declared}) -> {result} {{
      %r = tt.extern_elementwise {", ".join(names)} {{pure = true, symbol = "{symbol}"}}
        : ({", ".join(types)}) -> {result}
      tt.return %r : {result}
    }}"""
    assert run(text, list(map(np.asarray, arguments))).results[0].array == pytest.approx(wanted)
