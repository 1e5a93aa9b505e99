"""The `to_buffer` of a `to_tensor` may be a copy or the first memref, and a check cannot choose."""

import pytest
from support.command import run_command

from irtool.cli.run_command import command

PROGRAM = """
func.func @f(%m: memref<i32>, %v: i32, %other: memref<i32>) -> i32 {
  %t = bufferization.to_tensor %m restrict writable : memref<i32> to tensor<i32>
  %b = bufferization.to_buffer %t : tensor<i32> to memref<i32>
  ACCESS
  %r = memref.load %m[] : memref<i32>
  return %r : i32
}"""


@pytest.mark.parametrize(
    ("access", "status", "verdict"),
    [
        ("memref.store %v, %b[] : memref<i32>", 3, "not checked"),
        ("memref.copy %other, %b : memref<i32> to memref<i32>", 3, "not checked"),
        ("linalg.fill ins(%v : i32) outs(%b : memref<i32>)", 3, "not checked"),
        ("%x = memref.load %b[] : memref<i32>", 0, "equal"),
    ],
)
def test_a_lost_write_is_not_called_equal(tmp_path, access, status, verdict):
    other = tmp_path / "other.mlir"
    other.write_text(PROGRAM.replace("ACCESS", ""))
    done = run_command(command, PROGRAM.replace("ACCESS", access), "-", "--compare", other)
    assert done.status == status
    assert f"@f: {verdict}" in done.stdout
