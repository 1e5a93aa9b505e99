"""How versions of MLIR differ, and which one a file is in. `dialects/versions.py` has the facts.

# Versions of MLIR

Without `--mlir-version`, the output is for MLIR 24 if the input has something that 22 lacks, or has
IREE's ops in their own syntax. Otherwise it is for 22. A file that mixes new ops or constants with
the older syntax, as MLIR 23 does, keeps both.

What the chosen version lacks is an error, such as a rounding mode on `arith.addf` in 22. For 24,
`linalg.add` and its like are printed as `linalg.elementwise`. The text of a foreign op is never
respelled.

A hex constant of `i1` has a bit for each element in 22, and a byte since 23. Its length tells which
is meant, unless it has one byte for two to eight elements. Such a constant is read as bits, and is
an error in a file of a newer version.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from importlib import import_module
from math import prod
from typing import Any, NamedTuple

from irtool.ir import registry
from irtool.ir.core import Operation
from irtool.ir.unknown import ForeignOp
from irtool.ir.variants import Variant

OLDEST, NEWEST = 22, 24
BETWEEN = 23
"""Has the newer ops, types and constants, in the older syntax."""
NEW_TYPES = ("f8E5M3FNU", "token")

_HEX_BOOLEANS = r'dense<"0x(\w++)">\s*:\s*\w+<((?:\d{1,18}x){1,64})i1\b'


class Successor(NamedTuple):
    """The op that does the work of a removed one, given the values of more properties."""

    name: str
    attrs: Callable[[Any], Mapping[str, object]]


class Difference(NamedTuple):
    """How an op changed after MLIR 22. Attributes go by their names in the IR."""

    is_new: bool = False
    new_properties: Sequence[str] = ()
    new_variant: str = ""
    """What sets the op's `Variant` apart, if MLIR 22 lacks that."""
    new_use: Callable[[Any], str | None] | None = None
    """Says what else an op has that MLIR 22 lacks."""
    clause: str = ""
    """A piece of format that MLIR 24 has before `attr-dict`, for what 22 writes in there."""
    promoted: Sequence[str] = ()
    """Plain attributes that are properties in MLIR 24."""
    result_names: Sequence[str] = ()
    """What MLIR 24 calls its results."""
    has_stray_sizes: bool = False
    """The generic form of MLIR 24 has an `operandSegmentSizes` that means nothing."""
    successor: Successor | None = None
    """MLIR 24 no longer has the op."""
    old_use: Callable[[Any], str | None] | None = None
    """Says what an op has that MLIR 24 refuses."""

    def novelty(self, op: Operation) -> str | None:
        """What MLIR 22 lacks of `op`."""
        if self.is_new:
            return "this op"
        if self.new_variant and isinstance(op, Variant):
            return self.new_variant
        for key in self.new_properties:
            if op.attrs.get(key) not in (None, op.definition.defaults.get(key)):
                return f"its '{key}'"
        return self.new_use(op) if self.new_use else None


@cache
def _facts() -> Any:
    return import_module("irtool.dialects.versions")


def difference_of(op: Operation | type[Operation]) -> Difference | None:
    found: Difference | None = _facts().DIFFERENCES.get(getattr(op, "name", ""))
    return found


class Evidence:
    """What the spellings of one input say about the MLIR that it was written for."""

    def __init__(self) -> None:
        self.since = OLDEST
        """The oldest version that can read it."""
        self.has_old_spelling = False
        self.suggests_newest = False
        self.ambiguous_constant: str | None = None
        """A hex text that MLIR 22 and later ones read as different booleans."""

    @property
    def version(self) -> int:
        if self.has_old_spelling or (self.since == OLDEST and not self.suggests_newest):
            return self.since
        return NEWEST

    def needs(self, version: int) -> None:
        self.since = max(self.since, version)

    def note_booleans(self, size: int, count: int) -> None:
        """A hex constant has `size` bytes for `count` values of `i1`."""
        if size > 1 and size == count:
            self.needs(BETWEEN)
        elif size > 1:
            self.has_old_spelling = True

    def note_op(self, op: Operation) -> None:
        if isinstance(op, ForeignOp):
            self._note_text(op.name + "".join([t if isinstance(t, str) else "%" for t in op.text]))
        elif difference := difference_of(op):
            if difference.novelty(op):
                self.needs(BETWEEN)
            self.has_old_spelling |= difference.successor is not None
        elif _follows_newest(op.name):
            self.suggests_newest = True

    def _note_text(self, text: str) -> None:
        facts = _facts()
        self.suggests_newest |= bool(re.match(facts.NEWEST_FOREIGN, text))
        self.has_old_spelling |= bool(re.match(facts.OLDER_FOREIGN, text))
        for digits, shape in re.findall(_HEX_BOOLEANS, text) if "xi1" in text else ():
            self.note_booleans(len(digits) // 2, prod(map(int, shape.split("x")[:-1])))


@cache
def _follows_newest(name: str) -> bool:
    return bool(re.match(_facts().NEWEST_FOREIGN, name))


class Unspellable(Exception):
    """The chosen version lacks what the message names."""


def as_spelled(op: Operation, difference: Difference, version: int, strict: bool) -> Operation:
    """The op to print for `op`. If `strict`, raise where `version` cannot say what it means."""
    if version < NEWEST:
        if strict and (novelty := difference.novelty(op)):
            raise Unspellable(novelty)
        return op
    if strict and difference.old_use and (refused := difference.old_use(op)):
        raise Unspellable(refused)
    if difference.successor is None:
        return op
    kind = registry.lookup_op(difference.successor.name)
    assert kind is not None
    given = difference.successor.attrs(op)
    added = {f.key: f.kind.encode(given[f.key]) for f in kind.definition.attrs if f.key in given}
    # The stand-in borrows the op's values, and so is no user of them.
    stand_in = kind(attrs={**op.attrs, **added})
    stand_in.operands, stand_in.results, stand_in.regions = op.operands, op.results, op.regions
    return stand_in
