"""A map with its operands, and the simplest one that gives the same."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from irtool.analysis.integers.arithmetic import index_range
from irtool.analysis.integers.forms import Facts, Forms
from irtool.analysis.integers.linear import Form
from irtool.analysis.integers.ranges import Ranges
from irtool.dialects import affine
from irtool.ir.affine import AffineExpr, AffineMap, Binary, Constant, Dim, Symbol
from irtool.ir.core import Value
from irtool.ir.traits import constant_int
from irtool.passes.canonicalize.affine.expressions import (
    MAX_SIZE,
    Extreme,
    Leaves,
    in_order,
    is_affine,
    simplified,
    size_of,
)
from irtool.passes.canonicalize.affine.operands import (
    is_surely_symbol,
    may_be_dimension,
)
from irtool.rewrite import Declined

# The results of a min or max are compared in pairs, so nested ones merge only up to this many.
_MAX_RESULTS = 8

_TOO_LARGE = Declined("its affine map would grow too large")
_NOT_AFFINE = Declined("with its operands composed, its map would not be affine")
_OVERFLOWS = Declined("with its operands composed, its map could overflow an index sooner")


class Applied(NamedTuple):
    map: AffineMap
    inputs: tuple[Value, ...]

    @property
    def symbols(self) -> Sequence[Value]:
        return self.inputs[self.map.dims :]

    @property
    def size(self) -> int:
        return sum(map(size_of, self.map.results))

    def operand(self, expr: AffineExpr) -> Value | None:
        """The input that `expr` is, if it is no more than that."""
        if isinstance(expr, Dim):
            return self.inputs[expr.position]
        return self.symbols[expr.position] if isinstance(expr, Symbol) else None


def simplest(
    given: Applied, extreme: Extreme | None = None, *, nests: bool = False
) -> Applied | Declined | None:
    """Compose `given` with the constants and the `affine.apply` ops that feed it, and simplify it.

    With `nests`, a minimum or maximum also takes in others of its kind. The result is None if
    nothing changes.
    """
    if given.size > MAX_SIZE:
        return None
    nested = {"min": affine.Min, "max": affine.Max}[extreme] if extreme and nests else ()
    whole_results = set(map(given.operand, given.map.results))
    inner = {
        value: Applied(op.map, op.operands)
        for value in given.inputs
        if isinstance(op := value.producer, affine.Apply)
        or (isinstance(op, nested) and value in whole_results and _occurs_once(value, given))
    }
    best = _composed(given, inner, extreme)
    if isinstance(best, Declined) and inner:
        plain = _composed(given, {}, extreme)
        best = plain if isinstance(plain, Applied) and plain != given else best
    return None if best == given else best


def _occurs_once(value: Value, given: Applied) -> bool:
    nodes = [node for expr in given.map.results for node in expr.walk()]
    return sum(given.operand(node) is value for node in nodes) == 1


def _composed(
    given: Applied, inner: dict[Value, Applied], extreme: Extreme | None
) -> Applied | Declined:
    if any(each.size > MAX_SIZE for each in inner.values()):
        return _TOO_LARGE
    most_results = max(len(given.map.results), _MAX_RESULTS)
    for demotes in (True, False):
        leaves = _leaves(given, inner, demotes=demotes)
        exprs = _expanded(given, inner, leaves)
        if sum(map(size_of, exprs)) > MAX_SIZE or len(exprs) > most_results:
            return _TOO_LARGE
        if all(map(is_affine, exprs)):
            results = simplified(exprs, _facts(leaves), extreme, index_range())
            if results is None:
                return _OVERFLOWS
            best = _without_unused(results, leaves)
            return best._replace(map=in_order(best.map)) if extreme else best
    return _NOT_AFFINE


def _leaves(
    given: Applied, inner: dict[Value, Applied], *, demotes: bool
) -> dict[Value, AffineExpr]:
    """A constant, dimension or symbol for each operand. What was valid as a symbol may stay one."""
    uses = [
        (value, at >= each.map.dims)
        for each in (given, *inner.values())
        for at, value in enumerate(each.inputs)
        if each is not given or value not in inner
    ]
    # As in MLIR, own operands come before those taken in, and old symbols before new ones.
    was_symbol = {value: True for value, is_symbol in uses if is_symbol}
    for value, _ in uses:
        was_symbol.setdefault(value, False)
    leaves: dict[Value, AffineExpr] = {}
    for at, (value, stays) in enumerate(was_symbol.items()):
        # The text of a map cannot spell the most negative index.
        if (number := constant_int(value)) is not None and number != index_range().low:
            leaves[value] = Constant(number)
        elif is_surely_symbol(value) or (stays and not (demotes and may_be_dimension(value))):
            leaves[value] = Symbol(at)
        else:
            leaves[value] = Dim(at)
    return leaves


def _facts(leaves: dict[Value, AffineExpr]) -> Leaves:
    ranges = Ranges.shared()
    return tuple(
        (leaf, Facts(ranges.of(value).interval, ranges.divisor(value)))
        for value, leaf in leaves.items()
        if not isinstance(leaf, Constant)
    )


def _expanded(
    given: Applied, inner: dict[Value, Applied], leaves: dict[Value, AffineExpr]
) -> tuple[AffineExpr, ...]:
    """The results over `leaves`, computed step for step as they are now."""
    parts = {value: _expanded(source, {}, leaves) for value, source in inner.items()}

    def replace(leaf: AffineExpr) -> AffineExpr:
        value = given.operand(leaf)
        return leaf if value is None else parts[value][0] if value in parts else leaves[value]

    results: list[AffineExpr] = []
    for expr in given.map.results:
        value = given.operand(expr)
        results += parts[value] if value and value in parts else [expr.reduce(replace, Binary)]
    return tuple(results)


def _without_unused(results: Sequence[AffineExpr], leaves: dict[Value, AffineExpr]) -> Applied:
    used = {node for expr in results for node in expr.walk()}
    dims, symbols = (
        [value for value, leaf in leaves.items() if isinstance(leaf, kind) and leaf in used]
        for kind in (Dim, Symbol)
    )
    names: dict[AffineExpr, AffineExpr] = {leaves[v]: Dim(at) for at, v in enumerate(dims)}
    names |= {leaves[v]: Symbol(at) for at, v in enumerate(symbols)}
    renamed = [expr.reduce(lambda leaf: names.get(leaf, leaf), Binary) for expr in results]
    return Applied(AffineMap(len(dims), len(symbols), renamed), (*dims, *symbols))


def forms_of(*applied: Applied) -> list[list[Form]] | None:
    """The results of each, as forms that can be compared. None if one is too large."""
    if any(each.size > MAX_SIZE for each in applied):
        return None
    values = dict.fromkeys(value for each in applied for value in each.inputs)
    leaves: dict[Value, AffineExpr] = {
        value: Symbol(at) if (number := constant_int(value)) is None else Constant(number)
        for at, value in enumerate(values)
    }
    forms = Forms(dict(_facts(leaves)))
    return [list(map(forms.of, _expanded(each, {}, leaves))) for each in applied]
