"""More dimensions than NumPy has are a limit like any other."""

import pytest
from support.command import run_command

import irtool
from irtool.cli.run_command import command


def programs(rank):
    ones = "1x" * rank
    tensor, memref = f"tensor<{ones}f32>", f"memref<{ones}f32>"
    groups = ", ".join(map(str, range(rank)))
    sizes = ", ".join(["1"] * rank)
    loops = [f"d{n}" for n in range(rank)]
    parts = [loops[start::3] for start in range(3)]
    maps = ", ".join(f"affine_map<({', '.join(loops)}) -> ({', '.join(p)})>" for p in parts)
    a, b, c = (f"tensor<{'1x' * len(part)}f32>" for part in parts)
    kinds = ", ".join(['"reduction"'] * rank)
    bodies = {
        "loops": f"""%a = tensor.empty() : {a}  %b = tensor.empty() : {b}  %c = tensor.empty() : {c}
            %r = linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}}
            ins(%a, %b : {a}, {b}) outs(%c : {c}) {{
              ^bb0(%x: f32, %y: f32, %z: f32): linalg.yield %x : f32 }} -> {c}""",
        "constant": f"%r = arith.constant dense<1.0> : {tensor}",
        "empty": f"%r = tensor.empty() : {tensor}",
        "poison": f"%r = ub.poison : vector<{ones}f32>",
        "expand": f"""%r = tensor.expand_shape %t [[{groups}]] output_shape [{sizes}]
            : tensor<1xf32> into {tensor}""",
        "tensor reshape": f"""%s = arith.constant dense<1> : tensor<{rank}xindex>
            %d = tensor.cast %s : tensor<{rank}xindex> to tensor<?xindex>
            %r = tensor.reshape %t(%d) : (tensor<1xf32>, tensor<?xindex>) -> tensor<*xf32>""",
        "memref reshape": f"""%s = arith.constant dense<1> : tensor<{rank}xindex>
            %b = bufferization.to_buffer %s : tensor<{rank}xindex> to memref<{rank}xindex>
            %d = memref.cast %b : memref<{rank}xindex> to memref<?xindex>
            %r = memref.reshape %m(%d) : (memref<1xf32>, memref<?xindex>) -> memref<*xf32>""",
        "view": f"""%r = memref.reinterpret_cast %m to offset: [0], sizes: [{sizes}],
            strides: [{sizes}] : memref<1xf32> to {memref}""",
        "call": f"%r = call @outside() : () -> {tensor}",
        "global": f"%r = memref.get_global @g : {memref}",
    }
    symbols = {
        "call": f"func.func private @outside() -> {tensor}",
        "global": f"memref.global @g : {memref} = dense<1.0>",
    }
    head = "func.func @main(%t: tensor<1xf32>, %m: memref<1xf32>)"
    for name, body in bodies.items():
        yield name, f"{symbols.get(name, '')} {head} {{ {body}\n return }}"
    yield "argument", f"func.func @main(%a: {tensor}) {{ return }}"
    yield "memref argument", f"func.func @main(%a: {memref}) {{ return }}"


CASES = {f"{name} {rank}": text for rank in (33, 70) for name, text in programs(rank)}


@pytest.mark.parametrize("text", CASES.values(), ids=CASES)
def test_a_run_stops_and_a_check_says_so(text):
    done = run_command(command, text)
    assert done.status == 1 and "op needs more than 32 dimensions" in done.stderr
    changed = text.replace("return", "%dead = arith.constant 1 : i32 return")
    (finding,) = irtool.compare(text, changed).findings
    assert finding.verdict == "not checked" and "more than 32 dimensions" in finding.detail
