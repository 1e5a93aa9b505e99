"""Index arithmetic, on the entries of index lists: numbers, or values of type `index`.

`compute` and `apply` insert one op at once, unless they can fold it. An `IndexBuilder` keeps sizes
as symbols, which are compared by proof and become ops only when they are needed.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import Any, cast

from irtool.analysis.integers.arithmetic import Known, size_range
from irtool.analysis.integers.linear import Atom, Form, Interval, Linear, interval_of
from irtool.analysis.sizes import size_of
from irtool.dialects import arith, tensor
from irtool.ir.affine import AffineExpr, AffineMap, Constant, Dim, Symbol
from irtool.ir.attributes import IntegerAttr
from irtool.ir.core import Operation, Value
from irtool.ir.fields import DYNAMIC
from irtool.ir.sizes import Extent
from irtool.ir.traits import constant_int
from irtool.ir.types import INDEX, TensorType
from irtool.rewrite import Builder
from irtool.transforms.analyses import Analyses
from irtool.transforms.bounds import Facts, Recipe, Term, bounds, never_negative, terms_of

Entry = int | Value
Entries = Sequence[Entry]

_MAX_TERMS = 6
_ONLY_INT = frozenset([int])
_FOLDS: dict[type[Operation], Callable[[int, int], int]] = {
    arith.AddI: operator.add,
    arith.SubI: operator.sub,
    arith.MulI: operator.mul,
    arith.MaxSI: max,
    arith.MinSI: min,
}


def are_numbers(entries: Iterable[Entry | Form]) -> bool:
    return _ONLY_INT.issuperset(map(type, entries))


def with_constants(entries: Iterable[Entry], least: int = DYNAMIC + 1) -> Entries:
    """An index list, with a number for each constant that is at least `least`."""
    return tuple(
        entry if (number := constant_int(entry)) is None or number < least else number
        for entry in entries
    )


def fold(kind: type[Operation], a: Entry, b: Entry) -> Entry | None:
    """The `arith` op `kind` of both, if that is one of them or a number that a list can hold."""
    if isinstance(a, int) and isinstance(b, int) and kind in _FOLDS:
        return number if abs(number := _FOLDS[kind](a, b)) < -DYNAMIC else None
    if kind is arith.MulI:
        return 0 if 0 in (a, b) else b if a == 1 else a if b == 1 else None
    if kind is arith.AddI and a == 0:
        return b
    return a if b == 0 and kind in (arith.AddI, arith.SubI) else None


def compute(build: Builder, kind: type[Operation], a: Entry, b: Entry) -> Entry:
    """The binary `arith` op `kind` of both, inserted unless it folds. It wraps as that op does."""
    folded = fold(kind, a, b)
    return _binary(build, kind, a, b) if folded is None else folded


def compare(build: Builder, predicate: str, a: Entry, b: Entry) -> Value:
    """Insert an `arith.cmpi`."""
    return _binary(build, arith.CmpI, a, b, predicate=predicate)


def _binary(build: Builder, kind: type[Operation], a: Entry, b: Entry, **fields: str) -> Value:
    lhs, rhs = arith.index_value(build, a), arith.index_value(build, b)
    return build.insert(kind.build(lhs=lhs, rhs=rhs, **fields)).results[0]


def apply(build: Builder, expr: AffineExpr, inputs: Entries, *, as_symbols: bool = False) -> Entry:
    """`expr`, where dimension n is `inputs[n]`: a number, an input, or a new `affine.apply`.

    The values become dimensions of its map, or with `as_symbols`, symbols.
    """
    values: list[Value] = []
    leaves: list[AffineExpr] = []
    used = set(expr.walk())
    for position, entry in enumerate(inputs):
        if isinstance(entry, Value) and Dim(position) in used:
            leaves.append((Symbol if as_symbols else Dim)(len(values)))
            values.append(entry)
        else:
            leaves.append(Constant(entry if isinstance(entry, int) else 0))
    expr = expr.substitute(leaves)
    if isinstance(expr, Constant):
        return expr.value
    if isinstance(expr, Dim):
        return values[expr.position]
    from irtool.dialects import affine  # Most users of this module never need the dialect.

    map = AffineMap(0, len(values), [expr]) if as_symbols else AffineMap(len(values), 0, [expr])
    return build.insert(affine.Apply.build(map=map, inputs=values)).result


def size_along(build: Builder, value: Value[Any], dim: int) -> Entry:
    """A size of a ranked tensor or memref, from a new `dim` op if its type leaves that open."""
    size: int | None = value.type.shape[dim]
    if size is not None:
        return size
    kind: type[Operation] = tensor.Dim
    if not isinstance(value.type, TensorType):
        from irtool.dialects import memref  # Most users of this module never need the dialect.

        kind = memref.Dim
    return build.insert(kind.build(source=value, index=arith.index_value(build, dim))).results[0]


def sizes_of(build: Builder, value: Value[Any]) -> list[Entry]:
    return [size_along(build, value, dim) for dim in range(value.type.rank)]


class IndexBuilder:
    """The symbols of one rewrite. `first` dominates all ops that are asked about.

    `of` and `shape` give forms, which take `+`, `-` and `*` by a number; `entry` and `value` turn
    one into ops. Sums are exact, so they must stay near the sizes of tensors in memory.
    """

    def __init__(self, known: Analyses, first: Operation, build: Builder) -> None:
        self.known = known
        self.first = first
        self._build = build
        self._count = 0
        self._given: dict[Value, Form] = {}
        self._shapes: dict[Value, Sequence[Form]] = {}
        self._constants: dict[int, Value] = {}
        self._computed: dict[object, Value] = {}

    def of(self, entry: int | Value) -> Form:
        """An entry of an index list."""
        if isinstance(entry, int):
            return entry
        if (number := self.known.constant(entry)) is not None:
            return number
        if entry not in self._given:
            size = self._asked_size(entry)
            known = self.known.ranges.of(entry)
            self._given[entry] = self._term(known.interval, known, entry) if size is None else size
        return self._given[entry]

    def never_negative(self, entry: Entry) -> bool:
        return entry >= 0 if isinstance(entry, int) else never_negative(self.of(entry))

    def index_lists(self, op: tensor.Pad | tensor.ExtractSlice) -> Sequence[Sequence[Form]]:
        lists = self.known.index_lists(op)
        if are_numbers(chain(*lists)):
            return cast("Sequence[Sequence[int]]", lists)
        return [[*map(self.of, entries)] for entries in lists]

    def _asked_size(self, value: Value) -> Form | None:
        query = value.producer
        if (dim := self.known.asked_dim(query)) is None:
            return None
        assert query is not None
        shape = self._shapes.get(self.known.uncast(query.operands[0]))
        return None if shape is None else shape[dim]

    def shape(self, user: Operation, value: Value[TensorType]) -> Sequence[Form]:
        """The sizes of an operand of `user`. They are available from `user` on."""
        if value.type.is_static:
            return cast("Sequence[int]", value.type.shape)
        key = self.known.uncast(value)
        if key not in self._shapes:
            self._shapes[key] = [self._extent(user, value, dim) for dim in range(value.type.rank)]
        return self._shapes[key]

    def set_shape(self, value: Value, shape: Sequence[Form]) -> None:
        self._shapes[value] = shape

    def _extent(self, user: Operation, value: Value[TensorType], dim: int) -> Form:
        if (size := value.type.shape[dim]) is not None:
            return size
        known = self.known.ranges.size(value, dim)
        if isinstance(known.form, int):
            return known.form
        if (stated := self._stated_size(value, dim)) is not None:
            return stated
        recipe = Recipe(tensor.Dim, (self._term(size_range(), None, value), dim), user)
        return self._term(known.interval, known, recipe)

    def _stated_size(self, value: Value, dim: int) -> Form | None:
        """The size that a new tensor was made with. Asking for it would keep the tensor alive."""
        size = size_of(value, dim)
        if isinstance(size, Extent):
            return None
        if isinstance(size, int):
            return size
        known = self.known.ranges.of(size)
        return self._term(size_range().meet(known.interval), known, size)

    def _term(self, interval: Interval, known: Known | None, origin: Value | Recipe) -> Linear:
        self._count += 1
        term = Term(interval, self._count)
        term.twin = known and known.form
        if isinstance(origin, Value):
            term.value = origin
        else:
            term.recipe = origin
        return Linear({term: 1})

    def short(self, form: Form, at: Operation) -> Form:
        """`form`, as one term if it has many, so that a long run takes linear time."""
        if isinstance(form, int) or len(form.terms) <= _MAX_TERMS:
            return form
        return self._term(bounds(form), None, Recipe(None, (form,), at))

    def maximum(self, a: Form, b: Form, at: Operation, facts: Facts = ()) -> Form:
        if isinstance(a, int) and isinstance(b, int):
            return max(a, b)
        return self._extreme(arith.MaxSI, a, b, at, facts)

    def minimum(self, a: Form, b: Form, at: Operation, facts: Facts = ()) -> Form:
        if isinstance(a, int) and isinstance(b, int):
            return min(a, b)
        return self._extreme(arith.MinSI, a, b, at, facts)

    def _extreme(self, op: type[Operation], a: Form, b: Form, at: Operation, facts: Facts) -> Form:
        is_max = op is arith.MaxSI
        if never_negative(b - a, facts):
            if isinstance(b, int) and never_negative(a - b, facts):
                return b
            return b if is_max else a
        if never_negative(a - b, facts):
            return a if is_max else b
        interval = Interval(*map(max if is_max else min, bounds(a), bounds(b)))
        return self._term(interval, None, Recipe(op, (a, b), at))

    def entry(self, form: Form, at: Operation) -> int | Value:
        """`form` for an index list of an op that goes before `at`."""
        number = form if isinstance(form, int) else bounds(form).point
        return self.value(form, at) if number is None else number

    def entries(self, forms: Iterable[Form], at: Operation) -> list[Entry]:
        return [form if isinstance(form, int) else self.entry(form, at) for form in forms]

    def value(self, form: Form, at: Operation) -> Value:
        pending = _unmade([form])
        while pending:
            term = pending[-1]
            assert term.recipe is not None
            op, parts, anchor = term.recipe
            if term.value is not None:
                pending.pop()
            elif missing := _unmade(parts):
                pending += missing
            else:
                values = [self._sum(part, anchor) for part in parts]
                term.value = self._insert(anchor, op, *values) if op else values[0]
        return self._sum(form, at)

    def _sum(self, form: Form, at: Operation) -> Value:
        if isinstance(form, int):
            return self._constant(form)
        parts = [(_made(term), factor) for term, factor in form.terms.items()]
        if form.constant or all(factor < 0 for _, factor in parts):
            adds = form.constant > 0 or all(factor < 0 for _, factor in parts)
            parts.append((self._constant(form.constant if adds else -form.constant), adds or -1))
        total = None
        for value, factor in sorted(parts, key=lambda part: part[1] < 0):
            if abs(factor) != 1:
                value = self._insert(at, arith.MulI, value, self._constant(abs(factor)))
            op = arith.AddI if factor > 0 else arith.SubI
            total = value if total is None else self._insert(at, op, total, value)
        assert total is not None
        if len(parts) > 1 and interval_of(form).low >= 0:
            self.known.ranges.lengths.add(total)
        return total

    def _constant(self, number: int) -> Value:
        if number not in self._constants:
            constant = arith.Constant.of(IntegerAttr(number, INDEX))
            self._constants[number] = self._build.before(self.first).insert(constant).result
        return self._constants[number]

    def _insert(self, at: Operation, kind: type[Operation], lhs: Value, rhs: Value) -> Value:
        key = (at, kind, lhs, rhs)
        if key not in self._computed:
            op = kind((lhs, rhs), (INDEX,), kind.definition.stored_defaults)
            self._computed[key] = self._build.before(at).insert(op).results[0]
        return self._computed[key]


def _unmade(forms: Sequence[Form]) -> list[Term]:
    return [term for form in forms for term in terms_of(form) if term.value is None][::-1]


def _made(term: Atom) -> Value:
    assert isinstance(term, Term) and term.value is not None
    return term.value
