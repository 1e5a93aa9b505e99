"""Which function gives each op its meaning.

- An `@elementwise(OpClass)` function gets the machine, the op and an array for each operand, and
  returns an array. It serves scalars, tensors, vectors and bodies, and need not handle poison or
  `fastmath`.
- A `@semantics(OpClass)` function gets the machine `m` and the op. `m[value]` is a `Data` (an array
  and its mask of undefined elements) or a `Buffer`. It returns one of those, or a list.

Raise `Undefined` or `Unsupported` with the rest of a sentence that starts with the op's name. Call
`m.reserve` before making an array. Pass a result that the op leaves open through
`m.nondeterminism`, and a sum in any order through its `summed`. An op that prints calls
`print_text` and `print_number` of `printed.py`. `parameters.py` says which types may be arguments.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from irtool.ir.op_table import Key, OpTable

Run = Callable[[Any, Any], Any]
"""Takes the machine and the op. Returns the one result, a list of results, or None."""
RunT = TypeVar("RunT", bound=Run)


class Semantics(NamedTuple):
    run: Run
    lanewise: bool


SEMANTICS: OpTable[Semantics] = OpTable("meaning", "irtool.interp.dialects", "irtool.interp.bodies")


def semantics(*keys: Key, lanewise: bool = False) -> Callable[[RunT], RunT]:
    """Registers the meaning of these ops and their subclasses. A name also covers a foreign op.

    A `lanewise` one writes no memory, and works when its scalars are arrays that broadcast.
    """

    def register(run: RunT) -> RunT:
        SEMANTICS.add(keys, Semantics(run, lanewise), run)
        return run

    return register
