"""Random programs of pads and their kin, each with inputs and the results that NumPy gives."""

from typing import NamedTuple

import numpy as np

from support.generators.writer import Value, Writer
from support.text import tensor_type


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

    @property
    def value(self):
        return Value(self.name, self.type)


class Chain(Writer):
    """Pads, slices and casts of one tensor, which now and then fork."""

    FILLS = (0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, -0.0, 1.0)

    def __init__(self, seed, *, is_straight=False, has_fixed_sizes=False):
        """With `has_fixed_sizes`, any inputs will do: run-time sizes are constants in disguise."""
        self.has_fixed_sizes = has_fixed_sizes
        super().__init__(seed)
        self.is_straight = is_straight
        self.dynamism = self.one_of(0, 0, 0.3, 0.8)
        self.inputs, self.outputs = [], []

    def write(self):
        shape = [self.random.choice([0, *[1, 2, 3, 4, 5] * 5]) for _ in range(1 + self.seed % 4)]
        self.tensors = [self.input(shape)]
        self.unused = {}
        for _ in range(self.random.randint(2, 7)):
            forks = not self.is_straight and self.chance(0.2)
            source = self.random.choice(self.tensors) if forks else self.tensors[-1]
            if source.shape:
                self.tensors.append(made := self.step(source))
                self.unused[made.name] = made
        for tensor in self.tensors:
            if tensor.name in self.unused or (not self.is_straight and self.chance(0.1)):
                self.outputs.append((tensor.value, tensor.data))
            elif tensor.shape and self.chance(0.3):
                dim = self.random.randrange(len(tensor.shape))
                self.outputs.append((self.dim(tensor, dim), tensor.data.shape[dim]))
        self.function(value for value, _ in self.outputs)

    @property
    def expected(self):
        return [np.asarray(data) for _, data in self.outputs]

    def step(self, source):
        return self.random.choice([self.pad] * 4 + [self.slice] * 2 + [self.cast])(source)

    def derive(self, text, shape, data, *sources):
        """Emit an op whose text ends where its result's type belongs."""
        for source in sources:
            self.unused.pop(source.name, None)
        made = Tensor("", tuple(shape), data)
        return made._replace(name=self.op(text + made.type))

    def given(self, type, value):
        if not self.has_fixed_sizes:
            return self.parameter(type, value)
        if type == "index":
            name = self.constant(value)
        else:
            static = Tensor("", value.shape, value).type
            name = self.op(f"tensor.cast {self.parameter(static, value)} : {static} to {type}")
        return self.op(f"scf.execute_region -> {type} {{ scf.yield {name} : {type} }}")

    def parameter(self, type, value):
        self.inputs.append(value)
        return self.argument(type)

    def input(self, shape):
        count = int(np.prod(shape))
        data = np.float32([self.random.randint(2, 99) for _ in range(count)]).reshape(shape)
        tensor = Tensor("", self.blurred(shape), data)
        return tensor._replace(name=self.given(tensor.type, data))

    def blurred(self, shape):
        return tuple(None if self.chance(self.dynamism) else size for size in shape)

    def dim(self, tensor, dim):
        return self.op(f"tensor.dim {tensor.name}, {self.constant(dim)} : {tensor.type}", "index")

    def amount(self, value, tensor, dim):
        """`value`, as a literal or in one of the ways that hide more or less about it."""
        if not self.chance(self.dynamism):
            return self.constant(value) if self.chance(0.15) else value
        way = self.random.randrange(4)
        if way == 0:
            rest = self.constant(value - tensor.data.shape[dim])
            return self.op(f"arith.addi {self.dim(tensor, dim)}, {rest} : index")
        hidden = self.given("index", value)
        if way == 1:
            clamp = "maxsi" if value >= 0 else "minsi"
            return self.op(f"arith.{clamp} {hidden}, {self.constant(0)} : index")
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
        inside, name = (f"%in = {constant}", "%in") if self.chance(0.3) else ("", self.op(constant))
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
        shape = [self.one_of(size, None) for size in source.data.shape]
        text = f"tensor.cast {source.name} : {source.type} to "
        return self.derive(text, shape, source.data, source)


class StableHloChain(Writer):
    def write(self):
        data = np.arange(1, 13, dtype=np.float32).reshape(3, 4)
        self.inputs, fills = [data], self.one_of([0.0], [0.0, 0.0, -0.0])
        value = self.argument(tensor_type(data.shape, "f32"))
        for _ in range(self.random.randint(2, 6)):
            low = [self.random.randint(-2, 3) for _ in range(2)]
            high = [
                max(self.random.randint(-2, 3), -a - b)
                for a, b in zip(low, data.shape, strict=True)
            ]
            data = signed_pad(data, low, high, fill := self.random.choice(fills))
            fill, type = (
                self.op(f"stablehlo.constant dense<{fill}> : tensor<f32>"),
                tensor_type(data.shape, "f32"),
            )
            pad = f"stablehlo.pad {value}, {fill}, low = {low}, high = {high}, interior = [0, 0]"
            value = self.op(f"{pad} : ({value.type}, tensor<f32>) -> {type}", type)
        self.expected = [data]
        self.function([value])


def _listed(entries):
    return f"[{', '.join(map(str, entries))}]"
