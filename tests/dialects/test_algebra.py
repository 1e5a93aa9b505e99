"""Each law that an op states is held against the interpreter, with no pass in between."""

import math
import random
from itertools import product

import pytest
from support.equivalence import assert_equivalent

from irtool.dialects import arith
from irtool.ir.algebra import Algebraic, Associative, Element, Idempotent
from irtool.ir.attributes import FloatAttr, IntegerAttr
from irtool.ir.elements import DenseElementsAttr
from irtool.ir.registry import ops_of
from irtool.ir.traits import Commutative
from irtool.ir.types import F32, INDEX, FloatType, IntegerType, TensorType, bit_width

OPS = [kind for kind in ops_of("arith").values() if issubclass(kind, Algebraic)]
INTEGERS = [*map(IntegerType, (1, 3, 8, 64, 70)), INDEX]
FLOATS = list(map(FloatType, ("f8E5M2", "f8E4M3FN", "f16", "bf16", "f32", "f64")))
SPECIALS = (0.0, -0.0, 1.0, -1.0, math.inf, -math.inf, math.nan)


def each(kinds):
    return pytest.mark.parametrize("kind", list(kinds), ids=lambda kind: kind.name)


def types_of(kind):
    return FLOATS if issubclass(kind, arith.FloatBinary) else INTEGERS


def samples(type, count=24):
    width, draw = bit_width(type), random.Random(0)
    patterns = [1, (1 << width - 1) - 1, *(draw.getrandbits(width) for _ in range(count))]
    if isinstance(type, FloatType):
        return [FloatAttr.of(x, type) for x in SPECIALS] + [FloatAttr(x, type) for x in patterns]
    return [IntegerAttr(x, type) for x in (0, -1, 1 << width - 1, *patterns)]


class Claims:
    """Two functions that return the left and the right sides of some equations."""

    def __init__(self, kind):
        self.kind, self.lines, self.types, self.equations = kind, [], {}, []

    def define(self, text, type):
        name = f"%{len(self.lines)}"
        self.lines.append(f"{name} = {text}")
        self.types[name] = type
        return name

    def constant(self, scalars):
        type = TensorType([len(scalars)], scalars[0].type)
        return self.define(f"arith.constant {DenseElementsAttr.of(type, scalars)}", type)

    def apply(self, a, b, flags=()):
        liberties = f"fastmath<{','.join(flags)}>" if flags else ""
        return self.define(
            f"{self.kind.name} {a}, {b} {liberties} : {self.types[a]}", self.types[a]
        )

    def function(self, values):
        types = ", ".join(str(self.types[value]) for value in values)
        body = "\n".join([*self.lines, f"return {', '.join(values)} : {types}"])
        return f"func.func @main() -> ({types}) {{\n{body}\n}}"

    def check(self):
        assert_equivalent(*map(self.function, zip(*self.equations, strict=True)), trials=2)


def check_element(kind, element, is_identity, types):
    claims = Claims(kind)
    for type in types:
        if (special := element.of(type)) is None:
            continue
        others = samples(type)
        if issubclass(kind, arith.Division):
            # One undefined lane would leave all unchecked. In i1, the divisor 1 is also -1.
            undefined = 0 if element.side == "left" else -1 if special.signed == -1 else None
            others = [x for x in others if x.signed != undefined]
        x, c = claims.constant(others), claims.constant([special] * len(others))
        for side in ("left", "right") if issubclass(kind, Commutative) else [element.side]:
            result = claims.apply(*((c, x) if side == "left" else (x, c)), element.needs)
            wanted = x if is_identity else c
            claims.equations.append((result, wanted))
            if not element.needs and not element.is_partial:
                claims.equations.append((wanted, result))  # So the op gives no poison.
    claims.check()


@each(kind for kind in OPS if kind.identity)
def test_identities(kind):
    for element in kind.identity:
        check_element(kind, element, True, types_of(kind))


@each(kind for kind in OPS if kind.absorbing)
def test_absorbing_elements(kind):
    for element in kind.absorbing:
        check_element(kind, element, False, types_of(kind))


@each(kind for kind in OPS if issubclass(kind, Associative))
def test_associativity(kind):
    claims = Claims(kind)
    for type in types_of(kind):
        # These floats combine without rounding.
        values = samples(type)[:7] if isinstance(type, FloatType) else samples(type, 2)
        a, b, c = map(claims.constant, zip(*product(values, repeat=3), strict=True))
        claims.equations.append(
            (claims.apply(claims.apply(a, b), c), claims.apply(a, claims.apply(b, c)))
        )
    claims.check()


@each(kind for kind in OPS if issubclass(kind, Idempotent))
def test_idempotence(kind):
    claims = Claims(kind)
    for type in types_of(kind):
        x = claims.constant(samples(type))
        claims.equations.append((claims.apply(x, x), x))
    claims.check()


@pytest.mark.parametrize(
    ("kind", "element", "is_identity"),
    [
        (arith.AddF, Element(0.0), True),
        (arith.MaxNumF, Element(-math.inf), True),
        (arith.MulF, Element(0.0, needs=["nnan"]), False),
        (arith.MulF, Element(0.0, needs=["nsz"]), False),
        (arith.SubI, Element(0, "left"), True),
        (arith.ShLI, Element(0, "left"), False),
    ],
)
def test_a_false_law_is_found(kind, element, is_identity):
    type = F32 if issubclass(kind, arith.FloatBinary) else IntegerType(8)
    with pytest.raises(AssertionError, match="before:"):
        check_element(kind, element, is_identity, [type])


def test_a_type_has_only_the_elements_that_it_holds_exactly():
    assert Element(math.inf).of(FloatType("f8E4M3FN")) is None
    assert Element(math.nan).of(FloatType("f4E2M1FN")) is None
    assert Element(0.0).of(FloatType("f8E8M0FNU")) is None
    assert Element(0).of(F32) is None and Element(0.0).of(INDEX) is None
