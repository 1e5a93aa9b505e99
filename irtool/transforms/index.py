"""Sizes and amounts as symbols: they are compared by proof, and become ops only when needed.

Sums are exact here, which is right because amounts are kept near the sizes of tensors in memory.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from irtool.analysis.integers.arithmetic import Known, index_range, size_range
from irtool.analysis.integers.linear import Atom, Form, Interval, Linear, interval_of
from irtool.analysis.sizes import size_of
from irtool.dialects import arith, tensor
from irtool.ir.attributes import IntegerAttr
from irtool.ir.core import Operation, Value
from irtool.ir.sizes import Extent
from irtool.ir.types import INDEX, TensorType
from irtool.rewrite import Builder
from irtool.transforms.analyses import Analyses

Facts = Sequence[Form]
"""Sizes that no defined program lets be negative."""

_MAX_TERMS = 6
_MAX_CASE_SPLITS = 3


class _Recipe(NamedTuple):
    """How to compute a term: `op` of its `parts` (without one, its only part), before `anchor`."""

    op: type[Operation] | None
    parts: tuple[Form, ...]
    anchor: Operation


class _Term(Atom):
    """A run-time number. `twin` is what the range analysis knows it as."""

    __slots__ = ("age", "recipe", "twin", "value")

    def __init__(self, interval: Interval, age: int) -> None:
        super().__init__(interval)
        self.age = age
        self.twin: Form | None = None
        self.value: Value | None = None
        self.recipe: _Recipe | None = None


class IndexBuilder:
    """The symbols of one rewrite. `first` dominates all ops that are asked about."""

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

    def index_lists(self, op: tensor.Pad | tensor.ExtractSlice) -> list[list[Form]]:
        return [
            [entry if isinstance(entry, int) else self.of(entry) for entry in entries]
            for entries in self.known.index_lists(op)
        ]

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
            return [size or 0 for size in value.type.shape]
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
        recipe = _Recipe(tensor.Dim, (self._term(size_range(), None, value), dim), user)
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

    def _term(self, interval: Interval, known: Known | None, origin: Value | _Recipe) -> Linear:
        self._count += 1
        term = _Term(interval, self._count)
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
        return self._term(bounds(form), None, _Recipe(None, (form,), at))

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
        return self._term(interval, None, _Recipe(op, (a, b), at))

    def entry(self, form: Form, at: Operation) -> int | Value:
        """`form` for an index list of an op that goes before `at`."""
        number = form if isinstance(form, int) else bounds(form).point
        return self.value(form, at) if number is None else number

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
            self.known.lengths.add(total)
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


def _terms(form: Form) -> list[_Term]:
    return [] if isinstance(form, int) else [t for t in form.terms if isinstance(t, _Term)]


def _unmade(forms: Sequence[Form]) -> list[_Term]:
    return [term for form in forms for term in _terms(form) if term.value is None][::-1]


def _made(term: Atom) -> Value:
    assert isinstance(term, _Term) and term.value is not None
    return term.value


def bounds(form: Form) -> Interval:
    interval = interval_of(form)
    if isinstance(form, int) or len(form.terms) == 1:
        return interval
    # Amounts may be related in ways that only the range analysis sees, as in `n + (4 - n)`.
    related = interval_of(form.substitute(_twin))
    return interval.meet(related) if related.within(index_range()) else interval


def _twin(term: Atom, factor: int) -> Form | None:
    return term.twin * factor if isinstance(term, _Term) and term.twin is not None else None


def never_negative(form: Form, facts: Facts = (), splits: int = _MAX_CASE_SPLITS) -> bool:
    if isinstance(form, int):
        return form >= 0
    low, high = bounds(form)
    if low >= 0 or high < 0:
        return low >= 0
    for fact in facts:
        is_related = isinstance(fact, Linear) and not form.terms.keys().isdisjoint(fact.terms)
        if is_related and bounds(form - fact).low >= 0:
            return True
    clamps = [t for t in _terms(form) if t.recipe and t.recipe.op in (arith.MaxSI, arith.MinSI)]
    if not splits or not clamps:
        return False
    clamp = max(clamps, key=lambda term: term.age)
    assert clamp.recipe is not None
    factor = form.terms[clamp]
    rest = form - Linear({clamp: factor})
    # rest + max(a, b) is at least each of its cases; rest - max(a, b) is one of them.
    enough = any if (factor > 0) == (clamp.recipe.op is arith.MaxSI) else all
    return enough(never_negative(rest + p * factor, facts, splits - 1) for p in clamp.recipe.parts)
