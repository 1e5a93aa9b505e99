"""What several transforms ask of their targets, and of their lists of sizes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from irtool.dialects import linalg
from irtool.dialects.transform import types
from irtool.dialects.transform.rewrites import Consumes
from irtool.dialects.transform.structured import HasSizeLists, SizeList
from irtool.ir.attributes import Attribute, IntegerAttr
from irtool.ir.core import Operation, Value
from irtool.ir.effects import is_effect_free
from irtool.ir.field_rules import counted
from irtool.ir.traits import constant_int
from irtool.ir.types import INDEX, FloatType
from irtool.passes.transform_interpreter.script import Script, failure
from irtool.rewrite import Declined
from irtool.transforms.index import Entry
from irtool.transforms.vectorization import combiners_of

INEXACT = "the option allow-inexact permits that"


def structured_targets(script: Script, op: Consumes) -> Iterator[linalg.Structured]:
    for target in script.targets(op):
        if not isinstance(target, linalg.Structured):
            raise failure(op, f"needs a structured op, but is given '{target.name}'", target)
        yield target


def order_obstacle(script: Script, op: linalg.Structured, keeps_order: bool) -> Declined | None:
    """Why the points of `op` cannot run in a new order.

    `keeps_order` says whether each element is still updated in the old one.
    """
    if not all(is_effect_free(inner) for inner in op.body.entry):
        return Declined("its body has effects, whose order would change")
    if keeps_order:
        return None
    if isinstance(found := combiners_of(op, reorders=True), Declined):
        return Declined(f"it would reduce in another order, and {found.reason}")
    for combiner in found:
        has_flags = combiner.attrs != combiner.definition.stored_defaults
        if has_flags and not isinstance(combiner.results[0].type, FloatType):
            return Declined("in another order, its reduction could overflow", combiner)
    if isinstance(miss := combiners_of(op, script.allows_inexact), Declined):
        return Declined(f"{miss.reason}; {INEXACT}", miss.see)
    return None


def size_rows(script: Script, op: HasSizeLists, sizes: SizeList) -> list[list[Entry]]:
    """The list `sizes` for each target. A handle holds one size for all, or one for each."""
    count = len(script.ops(op, op.target))
    if packed := op.packed(sizes):
        return [[_size(op, each) for each in script.payload(op, packed)]] * count
    columns: list[Sequence[Entry]] = []
    for entry in sizes.entries(op):
        if isinstance(entry, int):
            columns.append([entry] * count)
            continue
        column = [_size(op, each) for each in script.payload(op, entry)]
        if len(column) == 1 and isinstance(entry.type, types.AnyParam | types.Param):
            column *= count
        if len(column) != count:
            raise failure(op, f"has {counted(len(column), 'size')} in a handle for {count} targets")
        columns.append(column)
    return [[column[number] for column in columns] for number in range(count)]


def number_rows(script: Script, op: HasSizeLists, sizes: SizeList) -> list[list[int]]:
    rows = size_rows(script, op, sizes)
    if any(isinstance(each, Value) for row in rows for each in row) or any(sizes.scalable(op)):
        raise failure(op, f"needs constants in '{sizes.keyword}'")
    return [[each for each in row if isinstance(each, int)] for row in rows]


def _size(op: Operation, item: Operation | Attribute) -> Entry:
    if isinstance(item, IntegerAttr) and abs(item.signed) < 1 << 63:
        return item.signed
    if isinstance(item, Operation) and item.result_types == (INDEX,):
        return item.results[0] if (number := constant_int(item.results[0])) is None else number
    raise failure(op, "needs each size to be an integer, or an op with one index as its result")
