"""The files that rows run on. Each function writes one, a piece at a time, to the path given."""

from __future__ import annotations

import lzma
import random
import re
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TextIO

from benchmarks.tools import IRTOOL, execute

Source = Callable[[Path], None]

_INPUTS = Path(__file__).parent / "inputs"
_LAYERS, _SIDE = 50, 1000
_WEIGHT = f"tensor<{_SIDE}x{_SIDE}xf32>"
_CHUNKS = 2000


def small(path: Path) -> None:
    shutil.copyfile(_INPUTS / "small.mlir", path)


def _unpack(name: str, path: Path) -> None:
    with lzma.open(_INPUTS / f"{name}.mlir.xz") as packed, path.open("wb") as file:
        shutil.copyfileobj(packed, file)


def llama(path: Path) -> None:
    _unpack("llama_large", path)


def llama_generic(path: Path) -> None:
    custom = path.with_suffix(".custom.mlir")
    llama(custom)
    execute(IRTOOL, [str(custom), "--mlir-print-op-generic"], output=path)


def pads(path: Path) -> None:
    _unpack("pads_large_raw", path)


def ten_llamas(path: Path) -> None:
    _write_tenfold("llama_large", path)


def ten_pads(path: Path) -> None:
    _write_tenfold("pads_large_raw", path)


def _write_tenfold(name: str, path: Path) -> None:
    """One function with ten copies of the model's arguments, body and results."""
    text = lzma.decompress((_INPUTS / f"{name}.mlir.xz").read_bytes()).decode()
    before, arguments, rest = re.split(r"func\.func @main\((.*)\) -> .*\n", text)
    body, results, types, after = re.split(r"(?m)^ *return (.*) : (.*)\n", rest)

    def copies(piece: str) -> Iterator[str]:
        return (piece.replace("%", f"%copy{number}_") for number in range(10))

    all_types = ", ".join([types] * 10)
    with path.open("w") as file:
        file.write(f"{before}func.func @main({', '.join(copies(arguments))}) -> ({all_types}) {{\n")
        file.writelines(copies(body))
        file.write(f"    return {', '.join(copies(results))} : {all_types}\n{after}")


def chunks(path: Path) -> None:
    """The small file many times over; shapes and names differ, as they do in a test file."""
    text = (_INPUTS / "small.mlir").read_text()
    with path.open("w") as file:
        for number in range(_CHUNKS):
            chunk = text.replace("@main", f"@case{number}").replace("<1x", f"<{number % 50 + 1}x")
            file.write(f"// -----\n{chunk}" if number else chunk)


def long_chain(path: Path) -> None:
    _write_chain(path, 5000)


def short_chain(path: Path) -> None:
    _write_chain(path, 500)


def _write_chain(path: Path, length: int) -> None:
    """Each `insert_slice` goes into the result of the one before."""
    whole, part = f"tensor<{4 * length}xf32>", "tensor<4xf32>"
    with path.open("w") as file:
        file.write(f"func.func @main(%t0: {whole}, %part: {part}) -> {whole} {{\n")
        for step in range(length):
            file.write(
                f"  %t{step + 1} = tensor.insert_slice %part into %t{step}[{4 * step}] [4] [1]"
                f" : {part} into {whole}\n"
            )
        file.write(f"  return %t{length} : {whole}\n}}\n")


def many_loops(path: Path) -> None:
    _write_loops(path, 2000)


def few_loops(path: Path) -> None:
    _write_loops(path, 200)


def _write_loops(path: Path, count: int) -> None:
    """Each loop starts from the result of the one before, and has work for every clean-up."""
    with path.open("w") as file:
        file.write(
            "func.func private @twice(%x: index) -> index {\n"
            "  %y = affine.apply affine_map<(d0) -> (d0 * 2)>(%x)\n"
            "  return %y : index\n}\n"
            "func.func @main(%r0: index, %n: index) -> index {\n"
        )
        for step in range(count):
            file.write(
                f"  %r{step + 1}, %idle{step} = affine.for %i = 0 to %n"
                f" iter_args(%x = %r{step}, %same = %n) -> (index, index) {{\n"
                "    %even = func.call @twice(%i) : (index) -> index\n"
                "    %square = arith.muli %same, %n : index\n"
                "    %sum = arith.addi %even, %square : index\n"
                "    %next = arith.xori %x, %sum : index\n"
                "    affine.yield %next, %same : index, index\n  }\n"
            )
        file.write(f"  return %r{count} : index\n}}\n")


def hex_weights(path: Path) -> None:
    """200 MB of weights, and so twice that of text, inside the constants."""

    def write_constant(file: TextIO, layer: int) -> None:
        file.write('dense<"0x')
        _write_weights(file, layer)
        file.write('">')

    with path.open("w") as file:
        _write_model(file, write_constant)


def resource_weights(path: Path) -> None:
    """The same weights in the file's trailer."""
    with path.open("w") as file:
        _write_model(file, lambda file, layer: file.write(f"dense_resource<weight{layer}>"))
        file.write("{-#\n  dialect_resources: {\n    builtin: {")
        for layer in range(_LAYERS):
            file.write(f'{"," if layer else ""}\n      weight{layer}: "0x04000000')
            _write_weights(file, layer)
            file.write('"')
        file.write("\n    }\n  }\n#-}\n")


def _write_weights(file: TextIO, layer: int) -> None:
    generator = random.Random(layer)
    for _ in range(_SIDE):
        file.write(generator.randbytes(4 * _SIDE).hex().upper())


def _write_model(file: TextIO, write_constant: Callable[[TextIO, int], object]) -> None:
    """Two pads that can merge, then layers that each use their weights."""
    shapes = [f"tensor<{side}x{side}xf32>" for side in (_SIDE - 4, _SIDE - 2, _SIDE)]
    file.write(f"func.func @main(%x0: {shapes[0]}) -> {_WEIGHT} {{\n")
    file.write("  %zero = arith.constant 0.0 : f32\n")
    for step in range(2):
        file.write(
            f"  %x{step + 1} = tensor.pad %x{step} low[1, 1] high[1, 1] {{\n"
            "  ^bb0(%i: index, %j: index):\n    tensor.yield %zero : f32\n"
            f"  }} : {shapes[step]} to {shapes[step + 1]}\n"
        )
    for layer in range(_LAYERS):
        file.write(f"  %w{layer} = arith.constant ")
        write_constant(file, layer)
        file.write(f" : {_WEIGHT}\n")
        file.write(f"  %x{layer + 3} = arith.mulf %x{layer + 2}, %w{layer} : {_WEIGHT}\n")
    file.write(f"  return %x{_LAYERS + 2} : {_WEIGHT}\n}}\n")
