"""Compiles a program on tensors with LLVM's own tools and runs it. irtool has no part in this."""

import math
import re
import subprocess
from pathlib import Path

import numpy as np

from support.programs import find_program, run_mlir_opt
from support.text import tensor_type

LOWERING = (
    "--convert-elementwise-to-linalg",
    "--one-shot-bufferize=bufferize-function-boundaries",
    "--convert-bufferization-to-memref",
    "--convert-linalg-to-loops",
    "--expand-strided-metadata",
    "--lower-affine",
    "--convert-scf-to-cf",
    "--arith-expand",
    "--convert-math-to-llvm",
    "--convert-math-to-libm",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
)
_DTYPES = {
    "i1": np.bool_,
    "i8": np.int8,
    "i16": np.int16,
    "i32": np.int32,
    "i64": np.int64,
    "index": np.int64,
    "f16": np.float16,
    "f32": np.float32,
    "f64": np.float64,
}
_TYPE = re.compile(r"tensor<[^>]*>|\w+")
_ARGUMENT_NOISE = re.compile(r"%\w+: |\{[^}]*\}")


def run_with_llvm(text, inputs=(), entry="main"):
    """The results of `@entry(*inputs)`, bit for bit, as arrays; a scalar has rank 0."""
    module = run_mlir_opt(text).stdout
    signature = re.search(rf"func\.func (?:\w+ )?@{entry}\((.*?)\)(?: -> (.*?))? \{{\n", module)
    assert signature, f"there is no function @{entry}"
    arguments, results = (
        _TYPE.findall(_ARGUMENT_NOISE.sub("", part.split(" attributes ")[0]))
        for part in signature.groups("")
    )
    driver = _driver(entry, arguments, results, inputs)
    printed = _run_lowered(run_mlir_opt(module.replace("\n}\n", driver + "\n}\n", 1), *LOWERING))
    dumps = re.findall(r"sizes = \[(.*?)\].*?data = \n(.*?)(?=Unranked|\Z)", printed, re.DOTALL)
    return [_decode(*dump, type) for dump, type in zip(dumps, results, strict=True)]


def _run_lowered(lowered):
    """What `@llvm_driver` prints, given mlir-opt's result."""
    runner = find_program("mlir-runner")
    folder = Path(runner).resolve().parents[1] / "lib"
    libraries = [min(folder.glob(f"libmlir_{c}runner_utils.so*")) for c in ("", "c_")]
    command = [runner, "-e", "llvm_driver", "--entry-point-result=void"]
    command += [f"--shared-libs={library}" for library in libraries]
    done = subprocess.run(
        command, input=lowered.stdout, capture_output=True, text=True, timeout=300
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def _element(type):
    return type.removeprefix("tensor<").rstrip(">").lstrip("0123456789?x")


def _driver(entry, arguments, results, inputs):
    lines = [
        "",
        "func.func private @printMemrefI64(tensor<*xi64>)",
        "func.func @llvm_driver() {",
    ]
    for n, (type, value) in enumerate(zip(arguments, inputs, strict=True)):
        lines += _argument(n, type, value)
    operands = ", ".join(f"%in{n}" for n in range(len(arguments)))
    call = f"call @{entry}({operands}) : ({', '.join(arguments)}) -> ({', '.join(results)})"
    lines.append(f"%out:{len(results)} = {call}" if results else call)
    for n, type in enumerate(results):
        lines += _print_bits(n, type)
    return "\n".join([*lines, "return", "}"])


def _argument(n, type, value):
    element = _element(type)
    array = np.asarray(value, _DTYPES[element])
    static = tensor_type(array.shape, element)
    if not array.size:
        made = f"tensor.empty() : {static}"
    elif element == "i1":
        made = f"arith.constant dense<{str(array.tolist()).lower()}> : {static}"
    else:
        made = f'arith.constant dense<"0x{array.tobytes().hex()}"> : {static}'
    if type == element:
        return [f"%data{n} = {made}", f"%in{n} = tensor.extract %data{n}[] : {static}"]
    # A copy, because the function may write into its argument.
    return [
        f"%data{n} = {made}",
        f"%copy{n} = bufferization.alloc_tensor() copy(%data{n}) : {static}",
        f"%in{n} = tensor.cast %copy{n} : {static} to {type}",
    ]


def _print_bits(n, type):
    element = _element(type)
    value, lines = f"%out#{n}", []
    if type == element:
        type = tensor_type((), element)
        lines.append(f"%boxed{n} = tensor.from_elements {value} : {type}")
        value = f"%boxed{n}"
    shape = type.removesuffix(f"{element}>")
    steps = [("index_cast", "i64")] if element == "index" else []
    if element.startswith("f"):
        steps.append(("bitcast", f"i{element[1:]}"))
    if element not in ("index", "i64", "f64"):
        steps.append(("extui", "i64"))
    for cast, target in steps:
        lines.append(f"%{cast}{n} = arith.{cast} {value} : {type} to {shape}{target}>")
        value, type = f"%{cast}{n}", f"{shape}{target}>"
    return [
        *lines,
        f"%unranked{n} = tensor.cast {value} : {type} to tensor<*xi64>",
        f"call @printMemrefI64(%unranked{n}) : (tensor<*xi64>) -> ()",
    ]


def _decode(sizes, data, type):
    dtype = np.dtype(_DTYPES[_element(type)])
    bits = np.array([int(word) for word in re.findall(r"-?\d+", data)], np.int64)
    shape = [int(size) for size in re.findall(r"\d+", sizes)]
    # An empty memref is printed with a row that it does not have.
    return bits[: math.prod(shape)].astype(f"i{dtype.itemsize}").view(dtype).reshape(shape)
