"""Runs a function as machine code, in the child process of `child.py`."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from importlib.util import find_spec
from typing import Any, Self

import numpy as np

from irtool.check.native import child
from irtool.check.native.compiling import compile_function
from irtool.check.native.library import PRINTERS
from irtool.check.native.marshalling import Arguments, Memory, as_buffer, require_passable
from irtool.check.native.sandbox import scalars_in
from irtool.dialects import bufferization, memref
from irtool.interp.faults import Fault, LimitReached, Undefined, Unsupported
from irtool.interp.kernels import is_kernel
from irtool.interp.machine import Machine
from irtool.interp.options import Limits
from irtool.interp.outcomes import Outcome
from irtool.interp.parameters import MEMREFS, Inputs
from irtool.interp.printed import Number, Printed, runner_spelling
from irtool.interp.program import Program
from irtool.interp.values.data import Data
from irtool.interp.values.memory import row_major
from irtool.interp.values.numerics import dtype_of
from irtool.ir.symbols import FunctionLike
from irtool.ir.types import FunctionType, element_of
from irtool.passes.to_llvm.code import Refused
from irtool.passes.to_llvm.cpu.types import converted_signature

FILLS = (0x55, 0xEA)
"""New memory holds one of these bytes, which read as a large positive and a large negative number.

With only one, a minimum or a maximum could lose its initial value and still give the right result.
"""

_STEPS_PER_SECOND = 100_000
_SECONDS_TO_COMPILE = 120
_MOST_MEMORY = 1 << child.OFFSET_BITS - 1
_UNLIMITED_STEPS = 1 << 62


def seconds_of(limits: Limits) -> float:
    """The processor time of one run: about what the interpreter would take for its steps."""
    return min(max(limits.steps / _STEPS_PER_SECOND, 0.5), 1e8)


class NativeFunction:
    """Use it in a `with` block. It is called as a function of the type `signature`.

    With `keeps_unset`, each element of a tensor that was never set holds the fill of new memory.
    That can take more copies.
    """

    def __init__(
        self,
        program: Program,
        function: FunctionLike,
        limits: Limits,
        signature: FunctionType,
        *,
        keeps_unset: bool = False,
    ) -> None:
        if is_kernel(function) or os.name != "posix":
            raise Unsupported("cannot run natively: that takes a POSIX system, and no kernel")
        if find_spec("llvmlite") is None:
            advice = "in a clone of irtool, run pip install '.[native]'"
            raise Unsupported(f"needs llvmlite to run natively; {advice}")
        self._program, self._function, self._limits = program, function, limits
        self._stated = signature
        self._inputs, self._results = (
            [*map(as_buffer, t)] for t in (signature.inputs, signature.results)
        )
        for type in (*self._inputs, *self._results):
            require_passable(type)
        # It starts first, so that it loads LLVM while the function is lowered.
        self._child = subprocess.Popen(
            [sys.executable, "-P", child.__file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        try:
            self._compiled = compile_function(function, program.lookup, limits, keeps_unset)
            self._require_signature()
            seconds = max(seconds_of(limits), _SECONDS_TO_COMPILE)
            self._send({"seconds": seconds}, [self._compiled.text.encode()])
        except BaseException:
            self.__exit__()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError), self._child:
            if self._child.returncode is None:
                os.killpg(self._child.pid, signal.SIGKILL)

    def _require_signature(self) -> None:
        with suppress(Refused):
            wanted = converted_signature(FunctionType(self._inputs, self._results))
            if wanted is self._compiled.signature:
                return
        raise Unsupported(f"cannot be called natively as {self._stated}")

    def _send(self, request: dict[str, Any], blocks: Sequence[bytes]) -> None:
        assert self._child.stdin
        memory = min(self._limits.memory, _MOST_MEMORY)
        # If the child has ended, its answer says why.
        with suppress(BrokenPipeError):
            child.send(self._child.stdin, {**request, "memory": memory}, blocks)

    def _receive(self) -> tuple[dict[str, Any], list[bytes]]:
        assert self._child.stdout
        try:
            answer, blocks = child.receive(self._child.stdout)
        except (EOFError, ValueError):
            answer, blocks = {"error": "it ran out of time or memory, or crashed"}, []
        if "error" in answer:
            raise Unsupported(f"could not be compiled by LLVM: {answer['error']}")
        return answer, blocks

    def observe(
        self,
        inputs: Inputs,
        watched: Sequence[memref.Global] = (),
        *,
        contents: Mapping[memref.Global, Data] = {},
        fill: int = FILLS[0],
        rounding: int | None = None,
    ) -> Outcome:
        """One run. With `rounding`, floats are rounded down (0) or up (1).

        `contents` replaces the initial values of some of the `watched` globals.
        """
        m = Machine(self._program, self._limits._replace(steps=_UNLIMITED_STEPS))
        compiled, variables = self._compiled, self._compiled.variables
        with m.running(self._function):
            first, room = len(variables) + 1, sum(map(scalars_in, compiled.signature.results))
            given = Arguments(first, self._inputs, inputs.bind(m, self._inputs), room)
            shown = {
                number: descriptor
                for number, descriptor in given.descriptors.items()
                if isinstance(self._stated.inputs[number], MEMREFS)
            }
            wanted = [descriptor[0] >> child.OFFSET_BITS for descriptor in shown.values()]
            if unused := [op for op in watched if op.sym_name not in variables]:
                raise Unsupported(f"does not use @{unused[0].sym_name} in both versions")
            wanted += [variables[op.sym_name] for op in watched]
            for op in watched:
                require_passable(op.type)
            request = {
                "seconds": seconds_of(self._limits),
                "fill": fill,
                "rounding": rounding,
                "wanted": wanted,
                "overwritten": [variables[op.sym_name] for op in contents],
            }
            self._send(request, [*(d.array.tobytes() for d in contents.values()), *given.blocks])
            answer, blocks = self._receive()
            printed = _printed(answer.get("printed", ()))
            if "numbers" not in answer:
                fault = self._fault(answer)
                fault.printed = str(printed)
                raise fault
            memory = Memory(m, dict(zip(answer["numbers"], blocks, strict=True)))
            return Outcome(
                memory.results(first + 1, self._results),
                {n: memory.contents(d, element_of(self._inputs[n])) for n, d in shown.items()},
                {op.sym_name: _variable(memory, variables[op.sym_name], op) for op in watched},
                self._scratch(),
                frozenset(shown),
                printed,
            )

    def _scratch(self) -> frozenset[int]:
        """The arguments that are lent to a writable tensor."""
        return frozenset(
            arg.index
            for arg in self._function.body.entry.args
            if any(isinstance(op, bufferization.ToTensor) and op.writable for op in arg.users)
        )

    def _fault(self, answer: dict[str, Any]) -> Fault:
        if answer.get("status") == -signal.SIGPROF:
            seconds = seconds_of(self._limits)
            return LimitReached(f"goes past the limit of {seconds:g} s natively (--max-steps)")
        if "status" in answer:
            return LimitReached("ran out of room for nested calls, or of memory, natively")
        op, complaint = self._compiled.sites[answer["site"]]
        fault: Fault = Undefined(complaint)
        if answer.get("is_limit"):
            fault = LimitReached(
                f"goes past the limit of {self._limits.memory_text} (--max-memory)"
            )
        elif answer.get("is_wordy"):
            fault = LimitReached("prints more than a native run keeps")
        fault.blame(op)
        return fault


def _variable(memory: Memory, number: int, op: memref.Global) -> Data | None:
    shape, start = [size or 0 for size in op.type.shape], number << child.OFFSET_BITS
    return memory.contents([start, start, 0, *shape, *row_major(shape)], op.type.element)


def _printed(pieces: Sequence[Any]) -> Printed:
    printed, kinds = Printed(), list(PRINTERS.values())
    for piece in pieces:
        what = piece if isinstance(piece, str) else kinds[piece[0]]
        if isinstance(what, str):
            printed.add(what)
        else:
            number = np.frombuffer(piece[1].to_bytes(8, "little"), dtype_of(what), 1)[0]
            printed.add(Number(Data(number), runner_spelling(what)(number)))
    return printed
