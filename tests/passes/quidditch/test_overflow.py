"""A distributed loop whose counters would overflow stops, and runs no stray iteration."""

import numpy as np
import pytest

from irtool.driver.running import run
from irtool.ir.diagnostics import IRError

LARGEST = (1 << 63) - 1
COUNTING = """func.func private @count(%from: index, %to: index, %by: index, %m: memref<i32>) {{
  %one = arith.constant 1 : i32
  scf.forall (%i) = (%from) to (%to) step (%by) {{
    memref.store %one, %m[] : memref<i32>
  }}
  return
}}
func.func @main(%m: memref<i32>) -> i32 {{
  %from = arith.constant {} : index
  %to = arith.constant {} : index
  %by = arith.constant {} : index
  call @count(%from, %to, %by, %m) : (index, index, index, memref<i32>) -> ()
  %stored = memref.load %m[] : memref<i32>
  return %stored : i32
}}"""


def lowered(irtool, text):
    return irtool(text, "--quidditch-lower-forall-op").stdout


@pytest.mark.parametrize("bounds", [(0, 0, LARGEST), (0, 0, 1 << 61), (LARGEST, LARGEST, 1)])
def test_overflow_stops_the_program(irtool, bounds):
    with pytest.raises(IRError, match="counter would overflow"):
        run(lowered(irtool, COUNTING.format(*bounds)), [np.zeros((), np.int32)])


@pytest.mark.parametrize("bounds", [(-5, 20, 3), (LARGEST - 9, LARGEST - 8, 1), (0, 1, 1 << 59)])
def test_other_bounds_run(irtool, bounds):
    (stored,) = run(lowered(irtool, COUNTING.format(*bounds)), [np.zeros((), np.int32)]).results
    assert stored.array == 1


def test_a_run_time_upper_bound_needs_no_check(irtool):
    text = lowered(irtool, "func.func @f(%n: index) { scf.forall (%i) in (%n) {} return }")
    assert "scf.for " in text
    assert "cf.assert" not in text
