"""Bufferized programs leave a microkernel's buffers alone until its fence."""

import pytest
from support.equivalence import checked_passes

from irtool.driver.comparing import compare
from irtool.syntax import print_op

BUFFERIZE = (
    "builtin.module(one-shot-bufferize{bufferize-function-boundaries"
    " allow-return-allocs-from-loops})"
)
T = "tensor<4xi32>"
FENCE = "quidditch_snitch.microkernel_fence"


def add(result, source, dest):
    return f"{result} = linalg.add ins({source}, %w : {T}, {T}) outs({dest} : {T}) -> {T}\n"


def kernel(result, source, dest):
    return f"""{result} = quidditch_snitch.tensor.microkernel -> {T} {{
        {add("%inner", source, dest)} quidditch_snitch.microkernel_yield %inner : {T} }}\n"""


def program(body):
    return f"""func.func @main(%t: {T}, %u: {T}, %v: {T}, %w: {T}) -> ({T}, {T}) {{
        {body}
        %synced = quidditch_snitch.sync_tensor %raw : {T}
        return %synced, %other : {T}, {T} }}"""


RACES = {
    "copies its destination": kernel("%raw", "%t", "%t") + add("%other", "%t", "%t"),
    "is read too early": kernel("%raw", "%u", "%t") + add("%other", "%raw", "%v"),
    "is synced through another": (
        kernel("%first", "%u", "%t") + kernel("%raw", "%first", "%v") + add("%other", "%u", "%u")
    ),
    "is never synced": (
        kernel("%dead", "%w", "%t") + add("%other", "%u", "%t") + kernel("%raw", "%u", "%v")
    ),
    "is synced after its loop": f"""%raw = affine.for %i = 0 to 2 iter_args(%a = %t) -> {T} {{
        {kernel("%next", "%u", "%a")} affine.yield %next : {T} }} {add("%other", "%u", "%u")}""",
}


@pytest.mark.parametrize("name", RACES)
def test_a_kernel_ends_before_its_buffers_change(name):
    checked_passes(program(RACES[name]), BUFFERIZE, trials=3)


def test_kernels_that_only_follow_each_other_share_a_fence():
    body = kernel("%a", "%u", "%t") + kernel("%raw", "%a", "%a") + add("%other", "%v", "%v")
    assert print_op(checked_passes(program(body), BUFFERIZE, trials=3)).count("_fence") == 1


def test_a_missing_fence_shows():
    text = program(kernel("%raw", "%u", "%t") + add("%other", "%v", "%v"))
    unfenced = print_op(checked_passes(text, BUFFERIZE, trials=3)).replace(FENCE, "")
    assert "before its microkernel was waited for" in compare(text, unfenced).different[0].detail


@pytest.mark.parametrize("result", ["%raw", "%v"])
def test_a_kernel_ends_before_its_function(result):
    text = program(kernel("%raw", "%u", "%t"))
    text = text[: text.index("%synced")] + f"return {result}, %w : {T}, {T} }}"
    checked_passes(text, BUFFERIZE, trials=3)


M = "memref<4xi32>"
STORE = f"""quidditch_snitch.memref.microkernel(%m, %i, %v) : {M}, index, i32 {{
    ^bb0(%km: {M}, %ki: index, %kv: i32): memref.store %kv, %km[%ki] : {M} }}\n"""


@pytest.mark.parametrize(
    ("body", "added"),
    [
        (STORE, 1),
        (f"func.call @store(%m, %i, %v) : ({M}, index, i32) -> ()", 1),
        (STORE + FENCE, 0),
    ],
)
def test_cores_wait_for_their_kernels_before_they_meet(body, added):
    text = f"""func.func private @store(%m: {M}, %i: index, %v: i32) {{ {STORE} return }}
    func.func @main(%m: {M}, %out: {M}, %v: i32) {{
      scf.forall (%i) in (4) {{ {body} }}
      {FENCE}
      memref.copy %m, %out : {M} to {M}
      return }}"""
    module = checked_passes(text, "builtin.module(quidditch-lower-forall-op)", trials=3)
    assert print_op(module).count(FENCE) == text.count(FENCE) + added
