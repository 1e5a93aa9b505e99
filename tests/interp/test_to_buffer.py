"""The `to_buffer` of a `to_tensor` may be a copy or the first memref, and a check cannot choose."""

import pytest
from support.command import run_command

from irtool.cli.run_command import command
from irtool.driver.comparing import compare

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


T, M = "tensor<2xi32>", "memref<2xi32>"
INDIRECT = f"""
func.func private @pass(%t: {T}) -> {T} {{ return %t : {T} }}
func.func private @buffer(%t: {T}) -> {M} {{
  %b = bufferization.to_buffer %t : {T} to {M}
  return %b : {M}
}}
func.func @f(%m: {M}, %v: i32, %other: {T}) -> i32 {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %t = bufferization.to_tensor %m : {M} to {T}
  ROUTE
  ACCESS
  return %x : i32
}}"""
TO_BUFFER = f"%b = bufferization.to_buffer %u : {T} to {M}"
ROUTES = {
    "a slice": f"%u = tensor.extract_slice %t[0] [2] [1] : {T} to {T} {TO_BUFFER}",
    "a loop": f"""%u = scf.for %i = %c0 to %c1 step %c1 iter_args(%a = %other) -> {T} {{
        scf.yield %t : {T} }} {TO_BUFFER}""",
    "a result": f"%u = func.call @pass(%t) : ({T}) -> {T} {TO_BUFFER}",
    "an argument": f"%b = func.call @buffer(%t) : ({T}) -> {M}",
}


def report_on(route, written, read):
    """Whether it matters that the load moves before the store."""
    store = f"memref.store %v, {written}[%c0] : {M}\n"
    load = f"%x = memref.load {read}[%c0] : {M}\n"
    text = INDIRECT.replace("ROUTE", route)
    return compare(
        *[text.replace("ACCESS", each) for each in (store + load, load + store)], entry="f"
    )


@pytest.mark.parametrize("name", ROUTES)
@pytest.mark.parametrize(("written", "read"), [("%b", "%m"), ("%m", "%b")])
def test_neither_is_known_after_a_write_to_the_other(name, written, read):
    assert "may or may not" in report_on(ROUTES[name], written, read).not_checked[0].detail


@pytest.mark.parametrize(
    "tensor", [f"tensor.cast %other : {T} to {T}", f"bufferization.alloc_tensor() copy(%t) : {T}"]
)
def test_the_buffer_of_another_tensor_is_its_own(tensor):
    assert report_on(f"%u = {tensor} {TO_BUFFER}", "%b", "%m")
