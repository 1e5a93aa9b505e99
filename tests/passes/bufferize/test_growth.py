"""The work of bufferizing, counted in Python calls, grows in step with the program."""

import pytest
from support.work import calls_to_run

from irtool.driver.running import as_module
from irtool.passes.bufferize.build_in_place import BuildInPlace
from irtool.passes.bufferize.drop_results import DropEquivalentBufferResults
from irtool.passes.bufferize.one_shot import OneShotBufferize

T = "tensor<4xf32>"
INSERT = f"tensor.insert %x into %t{{0}}[%i] : {T}"
FILL = f"linalg.fill ins(%x : f32) outs(%empty : {T}) -> {T}"
SLICE = f"[%i] [2] [1] : {T} to tensor<2xf32>"
STEPS = {
    "inserts": f"%t{{1}} = tensor.insert_slice %t0 into %t{{0}}[0] [4] [1] : {T} into {T}",
    "tiles": f"""%s{{0}} = tensor.extract_slice %t{{0}}{SLICE}
        %u{{0}} = tensor.insert %x into %s{{0}}[%i] : tensor<2xf32>
        %t{{1}} = tensor.insert_slice %u{{0}} into %t{{0}}[%i] [2] [1] : tensor<2xf32> into {T}""",
    "one-empty": f"""%f{{0}} = {FILL}
        %t{{1}} = linalg.add ins(%t{{0}}, %f{{0}} : {T}, {T}) outs(%empty : {T}) -> {T}""",
    "branches": f"""%t{{1}} = scf.if %c -> {T} {{{{
        %u = {INSERT}
        scf.yield %u : {T} }}}} else {{{{ scf.yield %t{{0}} : {T} }}}}""",
    "blocks": f"""%u{{0}} = {INSERT}
        %e{{0}} = tensor.extract %other[%i] : {T}
        cf.br ^b{{0}}(%u{{0}} : {T})
        ^b{{0}}(%t{{1}}: {T}):""",
    "views": f"%t{{1}} = tensor.extract_slice %t{{0}}[0] [4] [1] : {T} to {T}",
    "concats": f"%t{{1}} = tensor.concat dim(0) %t{{0}} : ({T}) -> {T}",
}


def calls_for(step, length):
    body = "\n".join(step.format(number, number + 1) for number in range(length))
    module = as_module(
        f"""func.func @main(%t0: {T}, %other: {T}, %x: f32, %i: index, %c: i1) -> {T} {{
          %empty = tensor.empty() : {T}
          {body}
          return %t{length} : {T}
        }}"""
    )
    passes = BuildInPlace(), OneShotBufferize(bufferize_function_boundaries=True)
    return calls_to_run(module, *passes)


@pytest.mark.parametrize("kind", STEPS)
def test_four_times_the_ops_take_about_four_times_the_work(kind):
    calls_for(STEPS[kind], 2)
    assert calls_for(STEPS[kind], 400) < 4.6 * calls_for(STEPS[kind], 100)


def test_a_result_may_come_through_a_long_chain_of_loops():
    M, length = "memref<4xf32>", 6000
    loops = "\n".join(
        f"%r{n + 1} = scf.for %i = %n to %n step %n iter_args(%each = %r0) -> {M}"
        f" {{ scf.yield %r{n} : {M} }}"
        for n in range(length)
    )
    module = as_module(
        f"func.func private @f(%r0: {M}, %n: index) -> {M} {{ {loops} return %r{length} : {M} }}"
    )
    assert calls_to_run(module, DropEquivalentBufferResults()) < 300 * length
