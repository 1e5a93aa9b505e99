"""What the interpreter makes of transfers and cores."""

import numpy as np
import pytest

from irtool.driver.running import run
from irtool.ir.diagnostics import IRError

HALF = "memref<2xi32, strided<[1]>>"
WAIT = "dma.wait_for_transfer %token"


def after_transfer(*lines):
    """Runs `lines` while the first half of %b is being fetched from %a."""
    text = f"""
    func.func @main(%a: memref<2xi32>, %b: memref<4xi32>, %other: memref<2xi32>) {{
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %x = arith.constant 9 : i32
      %half = memref.subview %b[0] [2] [1] : memref<4xi32> to {HALF}
      %token = dma.start_transfer from %a : memref<2xi32> to %half : {HALF}
      {" ".join(lines)}
      return
    }}"""
    return run(text, [np.int32([1, 2]), np.int32([5] * 4), np.int32([7, 7])]).arrays()


@pytest.mark.parametrize(
    ("access", "what"),
    [
        ("%y = memref.load %b[%c1] : memref<4xi32>", "'memref.load' op reads a buffer"),
        ("memref.store %x, %b[%c1] : memref<4xi32>", "writes a buffer"),
        ("memref.store %x, %a[%c1] : memref<2xi32>", "writes a source buffer"),
        (f"memref.copy %half, %other : {HALF} to memref<2xi32>", "reads a buffer"),
        (f"linalg.copy ins(%half : {HALF}) outs(%other : memref<2xi32>)", "reads a buffer"),
    ],
)
def test_an_access_before_the_wait_is_reported(access, what):
    message = f"{what} before its transfer was waited for\n.*:7:16: note: the transfer starts here"
    with pytest.raises(IRError, match=message):
        after_transfer(access, WAIT)
    after_transfer(WAIT, access)


def test_the_source_may_be_read_and_other_elements_written():
    load, store = "%y = memref.load %a[%c1] : memref<2xi32>", "memref.store %y, %b[%c2]"
    assert after_transfer(load, f"{store} : memref<4xi32>", WAIT)["arg1"].tolist() == [1, 2, 2, 5]


def test_a_wait_ends_earlier_transfers_but_not_later_ones():
    later = "%later = dma.start_zero_mem_transfer %other : memref<2xi32>"
    arrays = after_transfer(later, "dma.wait_for_transfer %later")
    assert (arrays["arg1"].tolist(), arrays["arg2"].tolist()) == ([1, 2, 5, 5], [0, 0])
    with pytest.raises(IRError, match="reads a buffer before its transfer was waited for"):
        after_transfer(later, WAIT)


def test_a_tensor_has_only_a_shape_before_the_wait():
    text = """
    func.func @main(%t: tensor<?xi32>) -> (index, i32) {
      %c0 = arith.constant 0 : index
      %c2 = arith.constant 2 : index
      %early, %token = dma.start_tensor_copy of %t to 1 : i64 pad with zero by [1] -> tensor<?xi32>
      %size = tensor.dim %early, %c0 : tensor<?xi32>
      %late = dma.wait_for_tensor_copy of %t : tensor<?xi32> to %early using %token -> tensor<?xi32>
      %x = tensor.extract %late[%c2] : tensor<?xi32>
      return %size, %x : index, i32
    }"""
    assert [each.array for each in run(text, [np.int32([4, 5])]).results] == [3, 0]
    with pytest.raises(IRError, match="reads a tensor before its transfer was waited for"):
        run(text.replace("extract %late", "extract %early"), [np.int32([4, 5])])


COUNTING = """
func.func @main(%log: memref<i64>) -> index attributes {
    hal.executable.target = #hal.executable.target<"", "", {compute_cores = 3 : i32}>} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %core = quidditch_snitch.compute_core_index
  scf.for %i = %c0 to %c2 step %c1 {
    func.call @append(%log, %c1) : (memref<i64>, index) -> ()
    func.call @append(%log, %core) : (memref<i64>, index) -> ()
  }
  return %c0 : index
}
func.func private @append(%log: memref<i64>, %digit: index) {
  %c10 = arith.constant 10 : i64
  %last = arith.index_cast %digit : index to i64
  %before = memref.generic_atomic_rmw %log[] : memref<i64> {
  ^bb0(%old: i64):
    %shifted = arith.muli %old, %c10 : i64
    %new = arith.addi %shifted, %last : i64
    memref.atomic_yield %new : i64
  }
  return
}"""


def test_only_ops_that_take_the_core_index_run_for_each_core():
    assert run(COUNTING, [np.int64(0)]).arrays()["arg0"] == 1_012_1_012


def test_a_result_that_differs_between_cores_is_refused():
    with pytest.raises(IRError, match="returns a value"):
        run(COUNTING.replace("return %c0", "return %core"), [np.int64(0)])
