"""`vector.print`, as MLIR's runner shows it."""

from __future__ import annotations

from collections.abc import Callable

from irtool.dialects import vector
from irtool.dialects.vector.printing import MARKS
from irtool.interp.machine import Machine
from irtool.interp.printed import print_number, print_text, runner_spelling
from irtool.interp.registry import semantics
from irtool.interp.values.data import Data
from irtool.interp.values.numerics import Array
from irtool.ir.types import VectorType, element_of


@semantics(vector.Print)
def _print(m: Machine, op: vector.Print) -> None:
    if op.source is not None:
        data, type = m[op.source], op.source.type
        spell = runner_spelling(element_of(type))
        is_wrapped = isinstance(type, VectorType) and not type.rank
        _print_rows(m, data.reshaped([1]) if is_wrapped else data, spell)
    print_text(m, MARKS[op.punctuation.case] if op.text is None else op.text)


def _print_rows(m: Machine, data: Data, spell: Callable[[Array], str]) -> None:
    if not data.shape:
        print_number(m, data, spell)
        return
    for row in range(data.shape[0]):
        print_text(m, MARKS["comma" if row else "open"])
        _print_rows(m, data[row], spell)
    print_text(m, MARKS["close"])
