"""Decides when a loop has run for long enough to repay compiling it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any

from irtool.interp.compiled.loops import compile_blocks, compile_loop, cycles_of
from irtool.interp.machine import CompiledLoop, Jump, LoopObserver, Machine
from irtool.ir.core import Block, Operation, Region

HOT = 8
"""Compiling an op takes about as long as interpreting it this many times."""


class _Compiler:
    """What the runs of one program have compiled."""

    def __init__(self, is_exact: bool) -> None:
        self.is_exact = is_exact
        """Whether the code counts exactly the steps that the machine would."""
        self.heat: Counter[Operation | Block] = Counter()
        self.code: dict[Operation | Block, CompiledLoop | None] = {}
        self.cycles: dict[Region, dict[Block, Sequence[Block]]] = {}


def _compiler(m: Machine) -> _Compiler | None:
    """None while the machine is in a mode that compiled code does not know."""
    if m.in_lanes or m.in_free_order or m.dispatch:
        return None
    if m.observer and not isinstance(m.observer, LoopObserver):
        return None
    is_exact, state = m.limits.compiled_ops_per_step == 1, m.program.state
    key = _Compiler, is_exact
    compiler: _Compiler = state.get(key) or state.setdefault(key, _Compiler(is_exact))
    return compiler


def _size(op: Operation) -> int:
    return sum(1 for _ in op.walk())


def compiled_loop(m: Machine, op: Operation, steps: int | None = None) -> CompiledLoop | None:
    """The code of a loop that is about to take at least `steps`, or else one trip, if it is hot."""
    if (compiler := _compiler(m)) is None:
        return None
    if op not in compiler.code:
        size = m.program.once(_size, op)
        compiler.heat[op] += size if steps is None else steps
        if compiler.heat[op] >= HOT * size:
            compiler.code[op] = compile_loop(m.program, op, compiler.is_exact)
    return compiler.code.get(op)


def jump(m: Machine, block: Block, args: list[Any]) -> Jump:
    """What a branch returns. It leads into compiled code if `block` lies in a hot cycle."""
    if (compiler := _compiler(m)) is None:
        return Jump(block, args)
    if block not in compiler.code:
        compiler.heat[block] += 1
        if compiler.heat[block] >= HOT and (region := block.parent):
            if region not in compiler.cycles:
                compiler.cycles[region] = cycles_of(region)
            compiler.code[block] = None
            if blocks := compiler.cycles[region].get(block):
                compiler.code |= dict.fromkeys(blocks)
                compiler.code.update(compile_blocks(m.program, blocks, compiler.is_exact).items())
    return Jump(block, args, compiler.code.get(block))
