"""A stand-in for the functions and globals that a module only declares.

# Functions without a body

Both versions must call such functions in the same order, and with the same arguments. Each call
overwrites the memrefs that it is given and returns seeded values, which is one of the things that
the real function could do. Two versions that make the same calls get the same answers.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple
from zlib import crc32

from irtool.check.compare.sampling import Sampler, Style
from irtool.dialects.llvm.types import Pointer
from irtool.dialects.tt import is_pointer
from irtool.interp.faults import Unsupported
from irtool.interp.layouts import holding
from irtool.interp.machine import Machine
from irtool.interp.parameters import MEMREFS, Parameter
from irtool.interp.values.data import Data
from irtool.interp.values.memory import Buffer
from irtool.interp.values.numerics import dtype_of
from irtool.interp.values.vector_memory import require_numbers
from irtool.ir.symbols import FunctionLike
from irtool.ir.types import Type, element_of

_STYLES: Sequence[Style] = ("positive", "small", "plain", "small")
_STEPS_PER_CALL = 40
_DYNAMIC_SIZE = 4


class Call(NamedTuple):
    function: FunctionLike
    arguments: list[Data]


class SeededStubs:
    def __init__(
        self, seed: int, styles: Sequence[Style] | None = None, hints: Sequence[float] = ()
    ) -> None:
        self.calls: list[Call] = []
        self.has_answered = False
        self._seed = seed
        choices = styles or _STYLES
        self._style = choices[seed % len(choices)]
        self._hints = hints

    def call(self, m: Machine, function: FunctionLike, args: Sequence[Any]) -> list[Any]:
        if not all(isinstance(arg, Data | Buffer) for arg in args):
            raise Unsupported(f"gives @{function.sym_name} a value that cannot be recorded")
        if len(args) != len(function.signature.inputs):
            raise Unsupported(f"gives further arguments to @{function.sym_name}, which has no body")
        types = (*function.signature.inputs, *function.signature.results)
        if any(is_pointer(each) or isinstance(each, Pointer) for each in map(element_of, types)):
            raise Unsupported(f"shares a pointer with @{function.sym_name}, which has no body")
        m.spend(_STEPS_PER_CALL)
        require_numbers(args)
        seen = [arg.read() if isinstance(arg, Buffer) else arg for arg in args]
        self.calls.append(Call(function, seen))
        sampler = Sampler([self._seed, len(self.calls)], self._hints)
        results = []
        for type in function.signature.results:
            data = self._draw(m, sampler, Parameter.of(type))
            results.append(holding(m, type, data, "heap") if isinstance(type, MEMREFS) else data)
        for arg, type in zip(args, function.signature.inputs, strict=True):
            if isinstance(arg, Buffer) and arg.allocation.may_be_overwritten:
                arg.write(self._draw(m, sampler, Parameter.of(type)._replace(shape=arg.shape)))
        return results

    def contents(self, m: Machine, name: str, type: Type) -> Data:
        sampler = Sampler([self._seed, 0, crc32(name.encode(errors="surrogateescape"))])
        return self._draw(m, sampler, Parameter.of(type))

    def _draw(self, m: Machine, sampler: Sampler, parameter: Parameter) -> Data:
        self.has_answered = True
        sizes = (None,) if parameter.shape is None else parameter.shape
        shape = [_DYNAMIC_SIZE if size is None else size for size in sizes]
        m.reserve([*shape, 8], dtype_of(parameter.element))
        return Data(sampler.array(self._style, shape, parameter.element))
