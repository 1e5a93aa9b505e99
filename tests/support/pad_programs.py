"""Random programs of pads and their kin, each with inputs and the results that NumPy gives."""

import random
from typing import NamedTuple

import numpy as np


def signed_pad(array, low, high, fill):
    """Element i is element i - low of `array` where that exists: a negative amount crops."""
    grown = np.pad(
        array,
        [(max(a, 0), max(b, 0)) for a, b in zip(low, high, strict=True)],
        constant_values=fill,
    )
    edges = zip(array.shape, low, high, strict=True)
    return grown[tuple(slice(max(-a, 0), max(-a, 0) + n + a + b) for n, a, b in edges)]


class Tensor(NamedTuple):
    name: str
    shape: tuple
    """As the type has it: None for `?`."""
    data: np.ndarray

    @property
    def type(self):
        return f"tensor<{''.join(f'{size}x' for size in self.shape).replace('None', '?')}f32>"


class Chain:
    """Pads, slices and casts of one tensor, which now and then fork."""

    FILLS = (0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, -0.0, 1.0)

    def __init__(self, seed, *, is_straight=False):
        self.random = random.Random(seed)
        self.is_straight = is_straight
        self.dynamism = self.random.choice([0, 0, 0.3, 0.8])
        self.lines, self.arguments, self.inputs, self.outputs = [], [], [], []
        shape = [self.random.choice([0, *[1, 2, 3, 4, 5] * 5]) for _ in range(1 + seed % 4)]
        self.tensors = [self.argument(shape)]
        self.unused = {}
        for _ in range(self.random.randint(2, 7)):
            forks = not is_straight and self.chance(0.2)
            source = self.random.choice(self.tensors) if forks else self.tensors[-1]
            if source.shape:
                self.tensors.append(made := self.step(source))
                self.unused[made.name] = made
        for tensor in self.tensors:
            if tensor.name in self.unused or (not is_straight and self.chance(0.1)):
                self.outputs.append((tensor.name, tensor.type, tensor.data))
            elif tensor.shape and self.chance(0.3):
                dim = self.random.randrange(len(tensor.shape))
                self.outputs.append((self.dim(tensor, dim), "index", tensor.data.shape[dim]))

    @property
    def text(self):
        names, types, _ = (", ".join(map(str, part)) for part in zip(*self.outputs, strict=True))
        head = f"func.func @main({', '.join(self.arguments)}) -> ({types}) {{"
        return "\n".join([head, *self.lines, f"return {names} : {types}", "}", ""])

    @property
    def expected(self):
        return [np.asarray(data) for _, _, data in self.outputs]

    def step(self, source):
        return self.random.choice([self.pad] * 4 + [self.slice] * 2 + [self.cast])(source)

    def chance(self, odds):
        return self.random.random() < odds

    def emit(self, text):
        self.lines.append(f"%v{len(self.lines)} = {text}")
        return f"%v{len(self.lines) - 1}"

    def derive(self, text, shape, data, *sources):
        """Emit an op whose text ends where its result's type belongs."""
        for source in sources:
            self.unused.pop(source.name, None)
        made = Tensor("", tuple(shape), data)
        return made._replace(name=self.emit(text + made.type))

    def given(self, type, value):
        self.arguments.append(f"%a{len(self.inputs)}: {type}")
        self.inputs.append(value)
        return f"%a{len(self.inputs) - 1}"

    def argument(self, shape):
        count = int(np.prod(shape))
        data = np.float32([self.random.randint(2, 99) for _ in range(count)]).reshape(shape)
        tensor = Tensor("", self.blurred(shape), data)
        return tensor._replace(name=self.given(tensor.type, data))

    def blurred(self, shape):
        return tuple(None if self.chance(self.dynamism) else size for size in shape)

    def constant(self, value):
        return self.emit(f"arith.constant {value} : index")

    def dim(self, tensor, dim):
        return self.emit(f"tensor.dim {tensor.name}, {self.constant(dim)} : {tensor.type}")

    def amount(self, value, tensor, dim):
        """`value`, as a literal or in one of the ways that hide more or less about it."""
        if not self.chance(self.dynamism):
            return self.constant(value) if self.chance(0.15) else value
        way = self.random.randrange(4)
        if way == 0:
            rest = self.constant(value - tensor.data.shape[dim])
            return self.emit(f"arith.addi {self.dim(tensor, dim)}, {rest} : index")
        hidden = self.given("index", value)
        if way == 1:
            clamp = "maxsi" if value >= 0 else "minsi"
            return self.emit(f"arith.{clamp} {hidden}, {self.constant(0)} : index")
        return hidden

    def pad(self, source, amounts=None):
        low, high = zip(*(amounts or map(self.margins, source.data.shape)), strict=True)
        fill = 0.0 if self.is_straight else self.random.choice(self.FILLS)
        data = signed_pad(source.data, low, high, fill)
        lows, highs = ([self.amount(a, source, d) for d, a in enumerate(s)] for s in (low, high))
        parts = zip(source.shape, lows, highs, strict=True)
        shape = [
            size if all(isinstance(part, int) for part in terms) else blurred
            for terms, size, blurred in zip(
                parts, data.shape, self.blurred(data.shape), strict=True
            )
        ]
        constant = f"arith.constant {fill} : f32"
        inside, name = (
            (f"%in = {constant}", "%in") if self.chance(0.3) else ("", self.emit(constant))
        )
        position = ", ".join(f"%i{dim}: index" for dim in range(data.ndim))
        text = (
            f"tensor.pad {source.name} low{_listed(lows)} high{_listed(highs)} {{\n"
            f"^bb0({position}): {inside}\ntensor.yield {name} : f32\n}} : {source.type} to "
        )
        return self.derive(text, shape, data, source)

    def margins(self, size):
        if self.chance(0.35):
            return 0, 0
        reach = 7 if self.chance(0.1) else 2
        low = self.random.randint(-reach, reach + 1)
        least = -size - low + (not self.chance(0.1))
        return low, max(self.random.randint(-reach, reach + 1), least)

    def slice(self, source):
        offsets, sizes, shape, picks = [], [], [], []
        for dim, extent in enumerate(source.data.shape):
            size = self.random.choice([extent, self.random.randint(min(extent, 1), extent)])
            size *= not self.chance(0.03)
            offset = self.random.randint(0, extent - size)
            is_edge = offset == extent
            offsets.append(self.constant(offset) if is_edge else self.amount(offset, source, dim))
            sizes.append(self.amount(size, source, dim))
            if sizes[-1] == 1 and self.chance(0.4):
                picks.append(offset)
            else:
                picks.append(slice(offset, offset + size))
                shape.append(size if isinstance(sizes[-1], int) else None)
        strides = [self.constant(1) if self.chance(0.1) else 1 for _ in sizes]
        lists = " ".join(map(_listed, (offsets, sizes, strides)))
        text = f"tensor.extract_slice {source.name}{lists} : {source.type} to "
        return self.derive(text, shape, np.asarray(source.data[tuple(picks)]), source)

    def cast(self, source):
        shape = [self.random.choice([size, None]) for size in source.data.shape]
        text = f"tensor.cast {source.name} : {source.type} to "
        return self.derive(text, shape, source.data, source)


def _listed(entries):
    return f"[{', '.join(map(str, entries))}]"
