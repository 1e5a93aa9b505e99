"""Random Triton kernels whose results do not depend on the order of a reduction."""

from itertools import count
from math import prod

import numpy as np

PROGRAMS = 2
LARGEST = 256
_REGIONS = 24
_SPAN = LARGEST * _REGIONS
_BINARY = {
    "f32": ["addf", "subf", "mulf", "divf", "maximumf", "minimumf", "maxnumf", "minnumf"],
    "i32": ["addi", "subi", "muli", "xori", "maxsi", "minui"],
    "i1": ["andi", "ori", "xori", "addi"],
}
_FOLDS = {
    "f32": ["maximumf", "minimumf", "maxnumf"],
    "i32": ["addi", "xori", "maxsi", "minui"],
    "i1": ["ori", "xori"],
}
_ELEMENTS = list(_BINARY)


def kernel_arguments(rng):
    """For each element type, memory that the kernel reads and writes; then a small count."""
    numbers, size = np.random.default_rng(rng.randrange(1 << 32)), PROGRAMS * _SPAN
    floats = numbers.normal(size=size).astype(np.float32)
    floats[numbers.integers(size, size=size // 64)] = np.resize([np.nan, np.inf, -0.0], size // 64)
    integers = numbers.integers(-50, 50, size, np.int32)
    return [floats, integers, numbers.random(size) < 0.5, np.int32(rng.randrange(1, 4))]


def random_kernel(rng, name, steps=10):
    """`@name`, after the helpers that it calls."""
    rows, columns = rng.choice([(1, 8), (2, 2), (4, 8), (16, 2), (8, 16), (2, 64), (32, 8)])
    writer = _Writer(rng, name, rows, columns, [])
    writer.line("%pid = tt.get_program_id x : i32")
    start = writer.new(f"arith.muli %pid, {writer.constant(_SPAN)} : i32")
    for element in _ELEMENTS:
        writer.line(f"%{element} = tt.addptr %all_{element}, {start} : !tt.ptr<{element}>, i32")
    writer.steps(steps)
    for region, value in enumerate(writer.values[::-1][: _REGIONS - 2], 2):
        writer.store(value, region)
    pointers = ", ".join(f"%all_{element}: !tt.ptr<{element}>" for element in _ELEMENTS)
    head = f"tt.func public @{name}({pointers}, %n: i32) {{"
    return "\n".join([*writer.helpers, head, *writer.lines, "tt.return", "}\n"])


def _type(shape, element):
    return f"tensor<{'x'.join(map(str, shape))}x{element}>" if shape else element


def _names(values):
    return ", ".join(name for name, _, _ in values)


def _types(values):
    return ", ".join(_type(shape, element) for _, shape, element in values)


class _Writer:
    """A value is its name, its shape and its element type."""

    def __init__(self, rng, name, rows, columns, helpers):
        self.rng, self.name, self.rows, self.columns = rng, name, rows, columns
        self.helpers, self.lines, self.values = helpers, [], []
        self.numbers, self.depth = count(), 0

    def line(self, text):
        self.lines.append(text)

    def fresh(self):
        return f"%v{next(self.numbers)}"

    def new(self, text):
        self.line(f"{(name := self.fresh())} = {text}")
        return name

    def keep(self, text, shape, element):
        self.values.append((self.new(text), shape, element))
        return self.values[-1]

    def constant(self, number, shape=()):
        return self.new(
            f"arith.constant {f'dense<{number}>' if shape else number} : {_type(shape, 'i32')}"
        )

    def shape(self):
        m, n = self.rows, self.columns
        return self.rng.choice([(), (m,), (n,), (m * n,), (m, n), (m, n), (n, m)])

    def pick(self, shape=None, element=None):
        fitting = [v for v in self.values if shape in (None, v[1]) and element in (None, v[2])]
        if fitting and self.rng.random() < 0.85:
            return self.rng.choice(fitting[-3:])
        return self.load(self.shape() if shape is None else shape, element)

    def pointers(self, shape, element, region):
        """Each element has an address of its own, in an order that differs between accesses."""
        pointer, size = f"!tt.ptr<{element}>", prod(shape)
        offset = self.constant(region * LARGEST)
        base = self.new(f"tt.addptr %{element}, {offset} : {pointer}, i32")
        if not shape:
            return base
        flat, integers = _type([size], "i32"), _type(shape, "i32")
        index = self.new(f"tt.make_range {{start = 0 : i32, end = {size} : i32}} : {flat}")
        shuffle = self.constant(self.rng.randrange(size), [size])
        index = self.new(f"arith.xori {index}, {shuffle} : {flat}")
        index = self.new(f"tt.reshape {index} : {flat} -> {integers}")
        bases = self.new(f"tt.splat {base} : {pointer} -> {_type(shape, pointer)}")
        return self.new(f"tt.addptr {bases}, {index} : {_type(shape, pointer)}, {integers}")

    def load(self, shape, element=None):
        element = element or self.rng.choice(_ELEMENTS)
        operands = [self.pointers(shape, element, self.rng.randrange(2))]
        if self.rng.random() < 0.3:
            operands += [self.pick(shape, "i1")[0], self.pick(shape, element)[0]]
        type = _type(shape, f"!tt.ptr<{element}>")
        return self.keep(f"tt.load {', '.join(operands)} : {type}", shape, element)

    def store(self, value, region, mask=""):
        name, shape, element = value
        pointers = self.pointers(shape, element, region)
        self.line(f"tt.store {pointers}, {name}{mask} : {_type(shape, f'!tt.ptr<{element}>')}")

    def steps(self, number):
        simple = [self.binary, self.choice, self.spread, self.spread, self.reduce, self.reduce]
        simple += [self.overwrite, self.overwrite, self.transpose, self.find_largest]
        nesting = [self.loop, self.loop, self.branch, self.branch, self.repeat, self.call]
        for _ in range(number):
            self.rng.choice(simple + nesting * (self.depth < 2))()

    def overwrite(self):
        value = self.pick()
        mask = f", {self.pick(value[1], 'i1')[0]}" if self.rng.random() < 0.5 else ""
        self.store(value, self.rng.randrange(2), mask)
        self.load(self.shape(), value[2])

    def binary(self, first=None):
        a, shape, element = first or self.pick()
        op, b = self.rng.choice(_BINARY[element]), self.pick(shape, element)[0]
        return self.keep(f"arith.{op} {a}, {b} : {_type(shape, element)}", shape, element)

    def choice(self):
        a, shape, element = self.pick()
        b, type = self.pick(shape, element)[0], _type(shape, element)
        test = "cmpf ult" if element == "f32" else "cmpi slt"
        condition, _, _ = self.keep(f"arith.{test}, {a}, {b} : {type}", shape, "i1")
        types = f"{_type(shape, 'i1')}, {type}" if shape else type
        self.keep(f"arith.select {condition}, {b}, {a} : {types}", shape, element)

    def spread(self):
        full, axis = (self.rows, self.columns), self.rng.randrange(2)
        name, shape, element = self.pick(self.rng.choice([(), (full[1 - axis],)]))
        source, result = _type(shape, element), _type(full, element)
        if not shape:
            self.binary(self.keep(f"tt.splat {name} : {source} -> {result}", full, element))
            return
        thin = _type((*shape[:axis], 1, *shape[axis:]), element)
        name = self.new(f"tt.expand_dims {name} {{axis = {axis} : i32}} : {source} -> {thin}")
        self.binary(self.keep(f"tt.broadcast {name} : {thin} -> {result}", full, element))

    def transpose(self):
        name, shape, element = self.pick((self.rows, self.columns))
        types = f"{_type(shape, element)} -> {_type(shape[::-1], element)}"
        self.keep(f"tt.trans {name} {{order = array<i32: 1, 0>}} : {types}", shape[::-1], element)

    def results(self, text, models):
        values = [(self.fresh(), shape, element) for _, shape, element in models]
        self.line(f"{_names(values)} = {text}")
        return values

    def reduction(self, sources, body):
        shape = sources[0][1]
        axis = self.rng.randrange(len(shape))
        models = [("", shape[:axis] + shape[axis + 1 :], element) for _, _, element in sources]
        head = f'"tt.reduce"({_names(sources)}) <{{axis = {axis} : i32}}>'
        text = f"{head} ({{\n{body}\n}}) : ({_types(sources)}) -> ({_types(models)})"
        self.values += self.results(text, models)

    def reduce(self):
        source = self.pick(self.shape() or (self.columns,))
        op, e = self.rng.choice(_FOLDS[source[2]]), source[2]
        body = f"^bb0(%a: {e}, %b: {e}):\n%c = arith.{op} %a, %b : {e}\ntt.reduce.return %c : {e}"
        self.reduction([source], body)

    def find_largest(self):
        """The largest pair, by a branch that work-items take differently."""
        shape = self.shape() or (self.rows,)
        body = """^bb0(%a: i32, %x: i32, %b: i32, %y: i32):
            %same = arith.cmpi eq, %a, %b : i32
            %first = scf.if %same -> i1 {
              %by_second = arith.cmpi sgt, %x, %y : i32
              scf.yield %by_second : i1
            } else {
              %by_first = arith.cmpi sgt, %a, %b : i32
              scf.yield %by_first : i1
            }
            %c = arith.select %first, %a, %b : i32
            %z = arith.select %first, %x, %y : i32
            tt.reduce.return %c, %z : i32, i32"""
        self.reduction([self.pick(shape, "i32"), self.load(shape, "i32")], body)

    def body(self, arguments, models, end="scf.yield "):
        outer, self.values, self.depth = self.values, [*self.values, *arguments], self.depth + 1
        self.steps(self.rng.randrange(1, 4))
        given = [self.binary(self.pick(shape, element)) for _, shape, element in models]
        self.line(f"{end}{_names(given)} : {_types(given)}\n}}")
        self.values, self.depth = outer, self.depth - 1

    def carried(self):
        firsts = [self.pick() for _ in range(self.rng.randrange(1, 3))]
        inner = [(self.fresh(), shape, element) for _, shape, element in firsts]
        pairs = ", ".join(f"{a[0]} = {b[0]}" for a, b in zip(inner, firsts, strict=True))
        return inner, pairs

    def loop(self):
        inner, pairs = self.carried()
        start, one = self.rng.choice(["%pid", self.constant(0)]), self.constant(1)
        counter = self.fresh()
        head = f"scf.for {counter} = {start} to %n step {one} iter_args({pairs})"
        results = self.results(f"{head} -> ({_types(inner)}) : i32 {{", inner)
        self.body([(counter, (), "i32"), *inner], inner)
        self.values += results

    def repeat(self):
        value, zero, one = self.pick(), self.constant(0), self.constant(1)
        old, new, before, after = (self.fresh() for _ in range(4))
        type, models = _types([value]), [("", (), "i32"), value]
        head = f"scf.while ({before} = {zero}, {old} = {value[0]}) : (i32, {type}) -> (i32, {type})"
        results = self.results(head + " {", models)
        goes_on = self.new(f"arith.cmpi slt, {before}, %n : i32")
        self.line(f"scf.condition({goes_on}) {before}, {old} : i32, {type}\n}} do {{")
        self.line(f"^bb0({after}: i32, {new}: {type}):")
        counted = self.new(f"arith.addi {after}, {one} : i32")
        self.body([(new, *value[1:])], [value], f"scf.yield {counted}, ")
        self.lines[-1] = self.lines[-1].replace(" : ", " : i32, ")
        self.values += results

    def branch(self):
        condition, models = self.pick((), "i1")[0], [self.pick()]
        results = self.results(f"scf.if {condition} -> ({_types(models)}) {{", models)
        self.body([], models)
        self.line("else {")
        self.body([], models)
        self.values += results

    def call(self):
        given = [self.pick(), self.pick()]
        name = f"{self.name}_{next(self.numbers)}"
        helper = _Writer(self.rng, name, self.rows, self.columns, self.helpers)
        helper.depth, models = self.depth, given[: self.rng.randrange(1, 3)]
        shared = [(f"%{element}", (), f"!tt.ptr<{element}>") for element in _ELEMENTS]
        shared += [("%n", (), "i32"), ("%pid", (), "i32")]
        own = [(helper.fresh(), shape, element) for _, shape, element in given]
        listed = ", ".join(f"{value[0]}: {_types([value])}" for value in own + shared)
        helper.line(f"tt.func private @{name}({listed}) -> ({_types(models)}) {{")
        helper.body(own, models, "tt.return ")
        self.helpers.append("\n".join(helper.lines))
        signature = f"({_types(given + shared)}) -> ({_types(models)})"
        self.values += self.results(
            f"tt.call @{name}({_names(given + shared)}) : {signature}", models
        )
