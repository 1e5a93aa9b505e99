"""A simplified affine expression has the same value, and overflows no sooner."""

from itertools import product
from random import Random

from irtool.analysis.integers.arithmetic import index_range
from irtool.analysis.integers.forms import Facts
from irtool.analysis.integers.linear import Interval
from irtool.interp.arrays.affine_maps import evaluate
from irtool.interp.faults import Undefined
from irtool.ir.affine import Binary, Constant, Dim, Symbol
from irtool.passes.canonicalize.affine.expressions import simplified

LEAVES = (Dim(0), Dim(1), Symbol(0))
ANY = Facts(index_range()), [-(2**63), -(2**62), -5, -1, 0, 1, 6, 2**62, 2**63 - 1]
RANGES = [
    ANY,
    ANY,
    (Facts(Interval(0, 2**63 - 2)), [0, 1, 7, 2**62, 2**63 - 2]),
    (Facts(Interval(0, 3)), [0, 1, 2, 3]),
    (Facts(Interval(-4, 8), 4), [-4, 0, 4, 8]),
]


def tree(random, depth):
    if not depth or random.random() < 0.1:
        return random.choice([*LEAVES, *LEAVES, Constant(random.choice([-3, 1, 4, 2**62]))])
    kind = random.choice(["+", "+", "+", "*", "*", "floordiv", "ceildiv", "mod"])
    if kind == "+":
        return Binary(kind, tree(random, depth - 1), tree(random, depth - 1))
    right = random.choice([Symbol(0), *map(Constant, (-2, -1, 2, 2, 3, 4, 4, 8))])
    return Binary(kind, tree(random, depth - 1), right)


def test_values_and_overflow():
    changed = 0
    for seed in range(600):
        random = Random(seed)
        given = tuple(tree(random, random.randint(1, 3)) for _ in range(random.choice([1, 1, 3])))
        facts, samples = zip(*random.choices(RANGES, k=3), strict=True)
        pick = random.choice([min, max])
        simpler = simplified(
            given, tuple(zip(LEAVES, facts, strict=True)), pick.__name__, index_range()
        )
        if simpler in (None, given):
            continue
        changed += 1
        for point in product(*samples):
            try:
                wanted = pick(evaluate(expr, point, 2) for expr in given)
            except Undefined:
                continue
            assert pick(evaluate(expr, point, 2) for expr in simpler) == wanted, (seed, point)
    assert changed > 300
