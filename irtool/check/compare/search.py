"""Looks for varied inputs on which a function is defined.

# Random inputs

An input *counts* if the original is defined on it. A Triton kernel gets only inputs that keep the
promises of `tt.divisibility` and `tl.assume`. Unless `--grid` is given, it runs with one, two and
more programs along each axis that it asks about.

MLIR regroups affine expressions at will. So where a part of one overflows in the new version,
testing goes on in whole numbers. There is then no proof.

irtool draws random inputs until `--trials` of them count. That is 64 by default. A costly function
gets 9. It gets 4 if those take more than `--max-steps` in all, and fewer after three times that.

The inputs hold ordinary numbers, the program's own constants, and edge values such as -0.0, NaN and
extreme integers. Dynamic sizes, strides and the contents of mutable globals vary too. A model also
gets weights that are scaled by their fan-in, as trained weights are. Where an op or an assertion
needs two sizes to agree, irtool makes them agree and lets the other sizes differ.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from math import prod
from random import Random
from typing import NamedTuple

import numpy as np

from irtool.check.compare.sampling import Sampler, Style
from irtool.dialects.function_syntax import argument_attrs
from irtool.interp.faults import LimitReached
from irtool.interp.options import Limits
from irtool.interp.parameters import Inputs, Parameter
from irtool.interp.values.numerics import Array, dtype_of, is_integer, wrap
from irtool.ir.affine import Constant
from irtool.ir.attributes import AffineMapAttr, DenseArrayAttr, FloatAttr, IntegerAttr
from irtool.ir.core import Operation
from irtool.ir.elements import DenseElementsAttr
from irtool.ir.fields import DYNAMIC
from irtool.ir.symbols import FunctionLike
from irtool.ir.traits import ConstantLike
from irtool.ir.types import INDEX, RankedType, Type, bit_width

STYLES: Sequence[Style] = (
    *("plain", "edges", "positive", "small", "sparse", "zeros"),
    *("hinted", "wide", "thin", "edges", "small", "hinted", "edges", "tiny"),
)
_WEIGHTS = 64
"""A float array with at least this many elements may hold the weights of a model."""
_COMMON_SIZES = (4, 3, 8, 1, 2, 5, 16, 0)
_LARGEST_SIZE = 4096
LARGEST_DYNAMIC_ARRAY = 1 << 21
_REPAIRS = 12
_FEW_ELEMENTS = 8
_RANKS = (2, 1, 3, 4, 0)
# Drawing an array takes several times the memory of the result.
BYTES_PER_DRAW = 32


def hints_in(ops: Iterable[Operation]) -> list[float]:
    """The numbers that a program names: its constants, static sizes and offsets."""
    found: dict[tuple[type, float], None] = {}
    for op in ops:
        numbers: list[float] = []
        for attr in op.attrs.values():
            if isinstance(attr, DenseElementsAttr) and attr.is_splat:
                attr = attr.element(0)
            if isinstance(attr, DenseElementsAttr) and (attr.type.size or 0) <= _FEW_ELEMENTS:
                scalars = attr.elements()
                numbers += [s.value for s in scalars if isinstance(s, IntegerAttr | FloatAttr)]
            elif isinstance(attr, IntegerAttr | FloatAttr) and isinstance(op, ConstantLike):
                numbers.append(attr.value)
            elif isinstance(attr, DenseArrayAttr):
                numbers += [value for value in attr.values if value != DYNAMIC]
            elif isinstance(attr, AffineMapAttr):
                nodes = (node for expr in attr.value.results for node in expr.walk())
                numbers += [node.value for node in nodes if isinstance(node, Constant)]
        for shaped in op.result_types:
            if isinstance(shaped, RankedType):
                numbers += [size for size in shaped.shape if size]
        found.update(dict.fromkeys((type(n), n) for n in numbers if n == n))
    return [number for _, number in found]


def styles_for(parameters: Sequence[Parameter]) -> Sequence[Style]:
    """A model gets only the first few inputs, so those that suit it come first."""
    shapes = [p.shape or () for p in parameters if not is_integer(p.element)]
    if any(len(s) > 1 and prod(size or _WEIGHTS for size in s) >= _WEIGHTS for s in shapes):
        return ("scaled", *STYLES[:2], "tiny", *STYLES[2:-1])
    return STYLES


def divisors_of(function: FunctionLike) -> dict[int, int]:
    """What the caller promises that integer arguments are multiples of, by position."""
    types = enumerate(function.signature.inputs)
    promised = {
        n: argument_attrs(function, n).get("tt.divisibility") for n, t in types if is_integer(t)
    }
    return {n: a.value for n, a in promised.items() if isinstance(a, IntegerAttr) and a.value > 1}


def multiple_near(number: int, divisor: int, element: Type) -> Array:
    """The next multiple away from zero, or toward it where that does not fit in `element`."""
    width = bit_width(element)
    size = -(-abs(number) // divisor) * divisor
    size -= divisor * (size - (number < 0) >> width - 1 > 0)
    return np.asarray(wrap(-size if number < 0 else size, width))


class _Frame(NamedTuple):
    """The numbers that decide whether a function is defined, rather than what it computes."""

    sizes: list[int]
    scalars: dict[int, int]
    """Integer arguments by position. The others are drawn like array elements."""


class Search:
    """Call `propose`, run the function, and tell `hear` how that went."""

    def __init__(
        self,
        parameters: Sequence[Parameter],
        hints: Sequence[float],
        seed: int,
        limits: Limits,
        styles: Sequence[Style] = STYLES,
        divisors: Mapping[int, int] | None = None,
    ) -> None:
        self._divisors = divisors or {}
        self._styles = styles
        self._parameters = parameters
        self._limits = limits
        self._random = Random(seed)
        self._sampler = Sampler(seed, hints)
        self._hints = [hint for hint in hints if isinstance(hint, int)] or [1]
        self._large = [hint for hint in self._hints if 1 < hint <= _LARGEST_SIZE] or [16]
        self._set_open_ranks(_RANKS[0])
        self._integers = [
            n for n, p in enumerate(parameters) if p.is_scalar and is_integer(p.element)
        ]
        self._indices = [n for n in self._integers if parameters[n].element is INDEX]
        self._attempts = self._fresh_count = self._repairs = 0
        self._frame = _Frame([], {})
        self._repaired: _Frame | None = None
        self._good: list[_Frame] = []
        self._failures_in_a_row = 0

    @property
    def has_choices(self) -> bool:
        """Whether other inputs could make a run shorter or smaller."""
        return bool(self._open_axes or self._integers)

    def propose(self) -> Inputs:
        style = self._styles[(self._attempts - self._repairs) % len(self._styles)]
        if self._repaired:
            self._frame = self._repaired
        elif self._good and (self._failures_in_a_row or self._random.random() < 0.3):
            self._frame = self._varied(self._random.choice(self._good), style)
        else:
            self._frame = self._fresh(style)
        self._attempts += 1
        shapes = self._shapes_for(self._frame.sizes)
        if sum(map(prod, shapes)) * BYTES_PER_DRAW > self._limits.memory:
            limit = self._limits.memory_text
            raise LimitReached(f"has arguments too large for {limit} (--max-memory)")
        arrays = []
        is_mixed = self._attempts > len(STYLES) and self._random.random() < 0.4
        for number, (parameter, shape) in enumerate(zip(self._parameters, shapes, strict=True)):
            element = parameter.element
            if number in self._frame.scalars:
                arrays.append(np.asarray(wrap(self._frame.scalars[number], bit_width(element))))
            elif self._failures_in_a_row % 4 == 3 and is_integer(element):
                # Integers in an array may be indices.
                digits = self._sampler.random.integers(0, self._random.choice((1, 2)), shape)
                arrays.append(np.asarray(digits).astype(dtype_of(element)))
            else:
                own = self._random.choice(self._styles) if is_mixed else style
                arrays.append(self._sampler.array(own, shape, element))
        for number, divisor in self._divisors.items():
            element = self._parameters[number].element
            arrays[number] = multiple_near(int(arrays[number]), divisor, element)
        return Inputs(arrays, self._random.getrandbits(31))

    def hear(self, counted: bool, sizes: tuple[int, int] | None = None) -> None:
        """`sizes` are those of the fault that kept the input from counting, if it had some."""
        self._failures_in_a_row = 0 if counted else self._failures_in_a_row + 1
        self._repaired = None
        if counted:
            self._good.append(self._frame)
        elif sizes and self._failures_in_a_row % _REPAIRS:
            self._repaired = self._repair(*sizes)
            self._repairs += self._repaired is not None

    def _set_open_ranks(self, rank: int) -> None:
        self._shapes = [(None,) * rank if p.shape is None else p.shape for p in self._parameters]
        self._open_axes = [n for s in self._shapes for n, size in enumerate(s) if size is None]

    def _shapes_for(self, sizes: Sequence[int]) -> list[list[int]]:
        rest = iter(sizes)
        return [[next(rest) if size is None else size for size in shape] for shape in self._shapes]

    def _is_modest(self, sizes: Sequence[int]) -> bool:
        pairs = zip(self._shapes, self._shapes_for(sizes), strict=True)
        return all(prod(shape) <= LARGEST_DYNAMIC_ARRAY for open, shape in pairs if None in open)

    def _fresh(self, style: Style) -> _Frame:
        random, turn = self._random, self._fresh_count
        if not self._good:
            self._set_open_ranks(_RANKS[turn % len(_RANKS)])
        count = len(self._open_axes)
        self._fresh_count += 1
        if turn % 3 == 0:
            sizes = [_COMMON_SIZES[turn // 3 % len(_COMMON_SIZES)]] * count
        elif turn % 6 == 5:
            sizes = [random.choice(self._large) * random.choice((1, 1, 2))] * count
        else:
            # Sizes that all differ let a mismatch say which of them to change.
            sizes = random.sample(range(2 - turn % 2, count + 4), count)
        if not self._is_modest(sizes):
            sizes = [random.randint(1, 3) for _ in sizes]
        struggles = not self._good and turn >= 3
        chosen = self._integers if struggles else self._indices
        if style in ("edges", "wide") and turn > 3 and not struggles:
            chosen = [number for number in chosen if random.random() < 0.4]
        if turn < 2 or (struggles and turn % 3 == 0):
            common = random.choice((0, 1, *sizes[:1])) if turn else 1
            return _Frame(sizes, dict.fromkeys(chosen, common))
        return _Frame(sizes, {number: self._index(sizes, style) for number in chosen})

    def _index(self, sizes: Sequence[int], style: Style) -> int:
        random = self._random
        if style == "hinted" or random.random() < 0.15:
            return random.choice(self._hints) + random.choice((-1, 0, 0, 1))
        if sizes and random.random() < 0.25:
            return random.choice(sizes) - random.choice((0, 0, 1))
        if style == "positive" or not self._good:
            return random.choice((0, 1, 1, 2, 2, 3, 4, -1))
        return random.randint(-40, 40) if style == "plain" else random.randint(-4, 6)

    def _varied(self, frame: _Frame, style: Style) -> _Frame:
        """A frame that counted, with at most one change."""
        random, sizes, scalars = self._random, frame.sizes, dict(frame.scalars)
        if self._failures_in_a_row > 1:
            return frame
        if scalars and (not sizes or random.random() < 0.6):
            number = random.choice(list(scalars))
            nearby = scalars[number] + random.choice((-1, 1))
            scalars[number] = random.choice((nearby, self._index(sizes, style)))
        elif sizes:
            places = list(zip(sizes, self._open_axes, strict=True))
            old, axis = random.choice(places)
            new = random.choice((max(old - 1, 0), old + 1, 2 * old, 1))
            # After a refusal that named no sizes, guess that the arguments share them by axis.
            axes = [axis] if self._failures_in_a_row else self._open_axes
            sizes = [new if size == old and at in axes else size for size, at in places]
        return _Frame(sizes, scalars) if self._is_modest(sizes) else frame

    def _repair(self, found: int, wanted: int) -> _Frame | None:
        sizes, scalars = self._frame
        options = []
        for old, new in ((found, wanted), (wanted, found)):
            if old in sizes and 0 <= new <= _LARGEST_SIZE:
                options.append(_Frame([new if size == old else size for size in sizes], scalars))
            if old in scalars.values():
                options.append(
                    _Frame(sizes, {n: new if v == old else v for n, v in scalars.items()})
                )
        options = [frame for frame in options if self._is_modest(frame.sizes)]
        return self._random.choice([*options[:1], *options]) if options else None
