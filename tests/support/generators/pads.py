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

    def __init__(self, seed, *, is_straight=False, has_fixed_sizes=False):
        """With `has_fixed_sizes`, any inputs will do: run-time sizes are constants in disguise."""
        self.has_fixed_sizes = has_fixed_sizes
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
        if not self.has_fixed_sizes:
            return self.parameter(type, value)
        if type == "index":
            name = self.constant(value)
        else:
            static = Tensor("", value.shape, value).type
            name = self.emit(f"tensor.cast {self.parameter(static, value)} : {static} to {type}")
        return self.emit(f"scf.execute_region -> {type} {{ scf.yield {name} : {type} }}")

    def parameter(self, type, value):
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


class Mixed(Chain):
    """A chain that also holds concats, filled tensors and elementwise ops."""

    # Each is exact, and gives no NaN on these inputs.
    BODIES = (
        ("%r = arith.negf %x : f32", np.negative),
        ("%r = math.absf %x : f32", np.abs),
        ("%r = arith.mulf %x, %x : f32", np.square),
        ("%k = arith.constant 1.0 : f32\n%r = arith.addf %x, %k : f32", lambda x: x + 1),
        (
            "%k = arith.constant 0.0 : f32\n%b = arith.cmpf ugt, %x, %k : f32\n"
            "%r = arith.select %b, %x, %k : f32",
            lambda x: np.where(x > 0, x, 0),
        ),
        (
            "%i = linalg.index 0 : index\n%j = arith.index_cast %i : index to i32\n"
            "%k = arith.sitofp %j : i32 to f32\n%r = arith.addf %x, %k : f32",
            lambda x: x + np.indices(x.shape)[0],
        ),
    )

    def step(self, source):
        own = [self.concat] * 3 + [self.unary] * 3 + [self.binary] * 2 + [self.transpose]
        return self.random.choice([*own, *[super().step] * 11])(source)

    def empty(self, shape):
        stated = self.blurred(shape)
        pairs = zip(shape, stated, strict=True)
        sizes = [self.given("index", size) for size, known in pairs if known is None]
        return self.derive(f"tensor.empty({', '.join(sizes)}) : ", stated, np.empty(shape))

    def filled(self, shape):
        fill = self.random.choice(self.FILLS)
        data = np.full(shape, fill, np.float32)
        if self.chance(0.4):
            return self.derive(f"arith.constant dense<{fill}> : ", shape, data)
        empty = self.empty(shape)
        value = self.emit(f"arith.constant {fill} : f32")
        text = f"linalg.fill ins({value} : f32) outs({empty.name} : {empty.type}) -> "
        return self.derive(text, empty.shape, data)

    def partner(self, shape):
        shape = tuple(shape)
        fitting = [tensor for tensor in self.tensors if tensor.data.shape == shape]
        if fitting and self.chance(0.5):
            return self.random.choice(fitting)
        made = self.filled(shape) if self.chance(0.35) else self.argument(shape)
        return self.unary(made) if self.chance(0.3) else made

    def concat(self, source):
        dim, parts = self.random.randrange(source.data.ndim), [source]
        for _ in range(self.random.choice([0, 1, 1, 1, 2, 2, 3])):
            shape = list(source.data.shape)
            shape[dim] = self.random.choice([shape[dim], self.random.randint(0, 3)])
            parts.insert(self.random.randint(0, len(parts)), self.partner(shape))
        if self.chance(0.15):
            amounts = [(self.random.randint(0, 1), 1) for _ in source.shape]
            parts = [self.pad(part, amounts) for part in parts]
        data = np.concatenate([part.data for part in parts], dim)
        names, types = (", ".join(getattr(p, key) for p in parts) for key in ("name", "type"))
        text = f"tensor.concat dim({dim}) {names} : ({types}) -> "
        return self.derive(text, self.blurred(data.shape), data, *parts)

    def generic(self, inputs, body, data):
        """`inputs` has each operand with the loops that it reads."""
        init = self.empty(data.shape)
        loops = ", ".join(f"d{loop}" for loop in range(data.ndim))
        maps = [
            f"affine_map<({loops}) -> ({read})>"
            for read in (*(r or loops for _, r in inputs), loops)
        ]
        names, types = (", ".join(getattr(t, key) for t, _ in inputs) for key in ("name", "type"))
        args = "".join(f"%{name}: f32, " for name in "xy"[: len(inputs)])
        kinds = _listed(['"parallel"'] * data.ndim)
        text = (
            f"linalg.generic {{indexing_maps = {_listed(maps)}, iterator_types = {kinds}}} "
            f"ins({names} : {types}) outs({init.name} : {init.type}) {{\n"
            f"^bb0({args}%o: f32):\n{body}\nlinalg.yield %r : f32\n}} -> "
        )
        return self.derive(text, init.shape, np.float32(data), *(tensor for tensor, _ in inputs))

    def unary(self, source):
        if self.chance(0.25):
            return self.derive(f"arith.negf {source.name} : ", source.shape, -source.data, source)
        body, function = self.random.choice(self.BODIES)
        return self.generic([(source, None)], body, function(source.data))

    def binary(self, source):
        name, function = self.random.choice(
            [("add", np.add), ("sub", np.subtract), ("mul", np.multiply)]
        )
        body, shape = f"%r = arith.{name}f %x, %y : f32", source.data.shape
        if self.chance(0.25):
            keeps = [self.chance(0.5) for _ in shape]
            other = self.partner(
                [size if kept else 1 for size, kept in zip(shape, keeps, strict=True)]
            )
            read = ", ".join(f"d{loop}" if kept else "0" for loop, kept in enumerate(keeps))
            return self.generic(
                [(source, None), (other, read)], body, function(source.data, other.data)
            )
        other = self.partner(shape)
        if self.chance(0.5):
            amounts = [self.margins(size) for size in shape]
            source, other = self.pad(source, amounts), self.pad(other, amounts)
            other = self.unary(other) if self.chance(0.3) else other
        data = function(source.data, other.data)
        if self.chance(0.4):
            return self.generic([(source, None), (other, None)], body, data)
        if source.shape == other.shape:
            return self.derive(
                f"arith.{name}f {source.name}, {other.name} : ", source.shape, data, source, other
            )
        init = self.empty(data.shape)
        text = (
            f"linalg.{name} ins({source.name}, {other.name} : {source.type}, {other.type}) "
            f"outs({init.name} : {init.type}) -> "
        )
        return self.derive(text, init.shape, data, source, other)

    def transpose(self, source):
        order = self.random.sample(range(source.data.ndim), source.data.ndim)
        sizes = [self.dim(source, dim) for dim in order if source.shape[dim] is None]
        shape, data = [source.shape[dim] for dim in order], source.data.transpose(order)
        init = self.derive(f"tensor.empty({', '.join(sizes)}) : ", shape, data)
        self.unused.pop(source.name, None)
        text = f"ins({source.name} : {source.type}) outs({init.name} : {init.type})"
        return init._replace(name=self.emit(f"linalg.transpose {text} permutation = {order}"))


def _listed(entries):
    return f"[{', '.join(map(str, entries))}]"
