"""Runs one function of a program on NumPy."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from typing import NamedTuple

import numpy as np

import irtool.dialects  # noqa: F401
from irtool.check.compare.agreement import disagreements, scale_of
from irtool.check.compare.kernel_search import KernelSearch
from irtool.check.compare.search import Search, hints_in
from irtool.check.functions import functions_in
from irtool.dialects.tt import TensorDesc, is_pointer
from irtool.driver.decoding import decode_source, refuse_log
from irtool.interp.buffer_views import array_signature
from irtool.interp.faults import SizeMismatch, Undefined
from irtool.interp.kernels import ONE_PROGRAM, is_kernel
from irtool.interp.machine import Machine
from irtool.interp.options import Grid, Limits, Progress
from irtool.interp.outcomes import Outcome, observe
from irtool.interp.parameters import Inputs, Parameter, portable, read_array
from irtool.interp.program import Program, indices_as_in
from irtool.interp.values.data import Data
from irtool.interp.values.numerics import Array, is_integer
from irtool.interp.values.printing import first_difference, spell
from irtool.interp.values.vector_memory import as_numbers
from irtool.ir.core import Operation
from irtool.ir.diagnostics import IRError, suggestion
from irtool.ir.runtime import room_for_ir
from irtool.ir.source import Source
from irtool.ir.symbols import FunctionLike
from irtool.ir.types import I1, Type, UnrankedTensorType, element_of
from irtool.ir.verifier import verify
from irtool.syntax import parse

_DEFAULT_LIMITS = Limits()
_RANDOM_ATTEMPTS = 24


class Result(NamedTuple):
    """A value that a run left behind. A memref appears as its contents."""

    type: Type
    data: Data

    @property
    def array(self) -> Array:
        """The elements; bf16 and f8 come as f32, and an undefined one means nothing."""
        return portable(self.data.array, element_of(self.type))

    @property
    def undefined(self) -> Array | None:
        """Which elements are poison or uninitialized, if any is."""
        return self.data.undefined

    def __str__(self) -> str:
        return spell(self.data, self.type)


class Run(NamedTuple):
    results: list[Result]
    memory: dict[int, Result]
    """What the memref and pointer arguments hold at the end, by position."""
    printed: str = ""
    """What the program printed."""
    grid: Grid | None = None
    """The programs that ran, if the function is a Triton kernel."""

    def named(self) -> dict[str, Result]:
        """The results as `out0`..., and the memory as `arg0`..."""
        named = {f"out{number}": result for number, result in enumerate(self.results)}
        return named | {f"arg{number}": contents for number, contents in self.memory.items()}

    def arrays(self) -> dict[str, Array]:
        """The arrays of `named`, each with a mask `NAME_undefined` if it needs one."""
        named = self.named()
        masks = {f"{n}_undefined": r.undefined for n, r in named.items() if r.undefined is not None}
        return {name: result.array for name, result in named.items()} | masks

    def mismatch(self, expected: Mapping[str, Array], tolerance: float) -> str | None:
        """Describe the first difference from `expected`. It need not have the `arg` arrays."""
        named = {n: each for n, each in self.named().items() if n in expected or n[:3] == "out"}
        for name in expected:
            if re.fullmatch(r"out\d+", name) and name not in named:
                return f"there is an array '{name}', but no result for it"
            if re.fullmatch(r"arg\d+", name) and name not in named:
                return f"there is an array '{name}', but no memory behind that argument"
        if not named:
            return "the function has no results, and there is no array 'argN' for its memory"
        compared = left_open = 0
        for name, (type, found) in named.items():
            parameter = Parameter.of(type)._replace(shape=found.shape)
            wanted = Data(read_array(expected, name, parameter))
            if f"{name}_undefined" in expected:
                mask = read_array(expected, f"{name}_undefined", parameter._replace(element=I1))
                wanted = Data.marked(wanted.array, mask)
            compared += int(np.sum(~wanted.mask))
            left_open += int(np.sum(wanted.mask))
            wrong = disagreements(wanted, found, tolerance, scale=scale_of(wanted))
            if np.any(wrong):
                where, right, actual = first_difference(wanted, found, wrong, parameter.element)
                count = f"{np.sum(wrong):,} of {np.size(wrong):,} elements differ"
                return f"{name}{where} is {actual}, not {right} ({count})"
        if left_open and not compared:
            return "every expected element is marked undefined, so nothing was compared"
        return None


def as_module(program: Operation | Source | str, name: str = "<text>") -> Operation:
    """Parse and verify a text. An op is returned as it is."""
    if isinstance(program, Operation):
        return program
    with room_for_ir():
        source = decode_source(name, program) if isinstance(program, str) else program
        refuse_log(source)
        module = parse(source, allow_unregistered=True)
        verify(module)
    return module


def entry_label(module: Operation, entry: str | None) -> str:
    """The function named `entry`; without one `@main`, else the only public function."""
    functions = functions_in(module)
    names = [label[1:] for label in functions]
    if entry is not None:
        entry = entry.removeprefix("@")
        if label := _label_named(functions, entry):
            return label
        raise IRError(f"there is no function @{entry} with a body{suggestion(entry, names)}")
    public = [label for label, function in functions.items() if function.is_public]
    if label := _label_named(functions, "main") or (public[0] if len(public) == 1 else None):
        return label
    if not functions:
        raise IRError("there is no function with a body to run")
    raise IRError(f"there is no @main; name the function to run, as in --entry {names[0]}")


def _label_named(functions: Mapping[str, FunctionLike], name: str) -> str | None:
    """A function inside an inner module goes by its own name too, if no other has that."""
    if f"@{name}" in functions:
        return f"@{name}"
    labels = [label for label, function in functions.items() if function.sym_name == name]
    return labels[0] if len(labels) == 1 else None


def run(
    program: Operation | str,
    inputs: Sequence[Array] | Mapping[str, Array] | None = None,
    *,
    entry: str | None = None,
    seed: int = 0,
    limits: Limits = _DEFAULT_LIMITS,
    progress: Progress | None = None,
    grid: Grid | None = None,
    native: bool = False,
) -> Run:
    """Run a function on arrays, given in order or as `in0`..., or else on seeded random ones.

    A Triton kernel runs once for each program of `grid`; the array for a pointer is its memory.
    Undefined behaviour, an op without a known meaning and a limit each raise an IRError at the op.
    With `native`, the function is compiled with LLVM and runs in a child process.
    """
    module = as_module(program)
    function = functions_in(module)[entry_label(module, entry)]
    shared = Program()

    def machine() -> Machine:
        return Machine(shared, limits, progress=progress)

    def interpret(inputs: Inputs) -> Outcome:
        return observe(machine(), function, inputs)

    once: Callable[[Inputs], Outcome] = interpret
    with room_for_ir(), machine().running(function), indices_as_in(function), ExitStack() as stack:
        if native:
            from irtool.check.native.running import NativeFunction  # It loads the lowering.

            compiled = NativeFunction(shared, function, limits, array_signature(function))
            once = stack.enter_context(compiled).observe
        parameters = [Parameter.of(type) for type in array_signature(function).inputs]
        if inputs is not None:
            if not isinstance(inputs, Mapping):
                inputs = {f"in{n}": array for n, array in enumerate(inputs)}
            return _gather(function, Inputs.read(inputs, parameters, grid), once)
        common = hints_in(function.walk()), seed, limits
        search = (
            KernelSearch(function, *common, [grid or ONE_PROGRAM], styles=("plain",))
            if is_kernel(function)
            else Search(parameters, *common, styles=("plain",))
        )
        may_hold_indices = any(is_integer(p.element) and not p.is_scalar for p in parameters)
        errors = []
        for _ in range(_RANDOM_ATTEMPTS):
            try:
                return _gather(function, search.propose(), once)
            except Undefined as fault:
                # Random sizes and indices that do not fit are no fault of the program.
                if not (
                    search.has_choices if isinstance(fault, SizeMismatch) else may_hold_indices
                ):
                    raise
                search.hear(False, fault.sizes)
                errors.append(IRError(fault.diagnostic.message))
                errors[-1].diagnostic = fault.diagnostic
        raise errors[0]


def _gather(function: FunctionLike, inputs: Inputs, once: Callable[[Inputs], Outcome]) -> Run:
    outcome = once(inputs)
    results = []
    for number, (type, data) in enumerate(
        zip(array_signature(function).results, outcome.results, strict=True)
    ):
        if data is None:
            raise function.error(f"returns, as result {number}, memory that is no longer there")
        results.append(Result(as_numbers(type), data))
    types = [
        UnrankedTensorType(Parameter.of(type).element)
        if is_pointer(type) or isinstance(type, TensorDesc)
        else as_numbers(type)
        for type in function.signature.inputs
    ]
    memory = {n: Result(types[n], data) for n, data in outcome.arguments.items() if data}
    return Run(results, memory, str(outcome.printed), inputs.grid if is_kernel(function) else None)
