"""Random Triton kernels whose results do not depend on the order of a reduction."""

from math import prod

import numpy as np

from support.generators.triton_writer import I32, Tile, TritonWriter, pointer
from support.generators.writer import Values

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


class Kernel(TritonWriter):
    """Writes `@k<seed>`, after the helpers that it calls."""

    PROGRAMS = 2

    def __init__(self, seed, length=6):
        super().__init__(seed)
        self.length = length
        self.statements = [self.binary, self.choice, self.spread, self.spread, self.reduce]
        self.statements += [self.reduce, self.overwrite, self.overwrite, self.transpose]
        self.statements += [self.find_largest]
        self.nests = [self.loop, self.loop, self.branch, self.branch, self.repeat, self.helper]

    def inputs(self):
        """For each element type, memory that the kernel reads and writes; then a small count."""
        numbers, size = np.random.default_rng(self.seed), self.PROGRAMS * _SPAN
        floats = numbers.normal(size=size).astype(np.float32)
        floats[numbers.integers(size, size=size // 64)] = np.resize(
            [np.nan, np.inf, -0.0], size // 64
        )
        integers = numbers.integers(-50, 50, size, np.int32)
        return [floats, integers, numbers.random(size) < 0.5, np.int32(numbers.integers(1, 4))]

    def write(self):
        self.full = self.one_of((1, 8), (2, 2), (4, 8), (16, 2), (8, 16), (2, 64), (32, 8))
        memories = [self.argument(pointer(element)) for element in _ELEMENTS]
        self.n, self.pid = self.argument(I32), self.program_id()
        start = self.arith("muli", self.pid, self.integer(_SPAN))
        self.bases = [self.addptr(memory, start) for memory in memories]
        self.scope.clear()
        self.steps(self.length)
        for region, value in enumerate(self.scope[::-1][: _REGIONS - 2], 2):
            self.tt_store(self.pointers(value.type, region), value)
        self.function([], f"public @k{self.seed}", "tt")

    def shape(self):
        m, n = self.full
        return self.one_of((), (m,), (n,), (m * n,), (m, n), (m, n), (n, m))

    def tile(self, shape=None, element=None):
        fitting = [
            v
            for v in self.scope
            if shape in (None, v.type.shape) and element in (None, v.type.element)
        ]
        if fitting and self.chance(0.85):
            return self.random.choice(fitting[-3:])
        return self.load(self.shape() if shape is None else shape, element)

    def pick(self, kind):
        return self.tile(kind.shape, kind.element)

    def pointers(self, type, region):
        """Each element has an address of its own, in an order that differs between accesses."""
        base = self.addptr(
            self.bases[_ELEMENTS.index(type.element)], self.integer(region * LARGEST)
        )
        if not type.shape:
            return base
        flat = Tile((size := prod(type.shape),), "i32")
        index = self.arith(
            "xori", self.make_range(flat), self.constant(self.random.randrange(size), flat)
        )
        return self.addptr(base, self.convert("tt.reshape", index, type.of("i32")))

    def load(self, shape, element=None):
        type = Tile(shape, element or self.random.choice(_ELEMENTS))
        pointers = self.pointers(type, self.random.randrange(2))
        masked = self.picks([type.of("i1"), type]) if self.chance(0.3) else []
        return self.keep(self.tt_load(pointers, *masked))

    def overwrite(self):
        value = self.tile()
        mask = [self.pick(value.type.of("i1"))] if self.chance(0.5) else []
        self.tt_store(self.pointers(value.type, self.random.randrange(2)), value, *mask)
        self.load(self.shape(), value.type.element)

    def binary(self, first=None):
        a = first or self.tile()
        return self.keep(
            self.arith(self.random.choice(_BINARY[a.type.element]), a, self.pick(a.type))
        )

    def choice(self):
        b = self.pick((a := self.tile()).type)
        condition = self.keep(self.compare("ult" if a.type.element == "f32" else "slt", a, b))
        self.keep(self.select(condition, b, a))

    def spread(self):
        axis, like = self.random.randrange(2), Tile(self.full, "")
        x = self.tile(self.one_of((), (self.full[1 - axis],)))
        self.binary(
            self.keep(self.broadcast(x, axis, like) if x.type.shape else self.splat(x, like))
        )

    def transpose(self):
        self.keep(self.trans(self.tile(self.full)))

    def reduce(self):
        source = self.tile(self.shape() or self.full[1:])
        name = self.random.choice(_FOLDS[source.type.element])
        self.keep(self.fold(source, self.random.randrange(len(source.type.shape)), name))

    def find_largest(self):
        """The largest pair, by a branch that work-items take differently."""

        def body(a, x, b, y):
            sides = lambda: [self.compare("sgt", x, y)], lambda: [self.compare("sgt", a, b)]
            (first,) = self.scf_if(self.compare("eq", a, b), [I32.of("i1")], *sides)
            return self.select(first, a, b), self.select(first, x, y)

        shape = self.shape() or self.full[:1]
        sources = [self.tile(shape, "i32"), self.load(shape, "i32")]
        self.scope += self.tt_reduce(sources, self.random.randrange(len(shape)), body)

    def body(self, *like):
        self.steps(self.random.randrange(1, 4))
        return [self.binary(self.pick(value.type)) for value in like]

    def loop(self):
        inits = [self.tile() for _ in range(self.random.randrange(1, 3))]
        bounds = self.one_of(self.pid, self.integer(0)), self.n, self.integer(1)
        self.scf_for(bounds, inits, lambda *_: self.body(*inits), I32)

    def repeat(self):
        def after(count, x):
            self.scope.remove(count)
            return self.arith("addi", count, one), *self.body(x)

        value, zero, one = self.tile(), self.integer(0), self.integer(1)
        self.scf_while(
            [zero, value],
            [I32, value.type],
            lambda n, x: (self.compare("slt", n, self.n), n, x),
            after,
        )

    def branch(self):
        condition, like = self.tile((), "i1"), self.tile()
        self.scf_if(condition, [like.type], lambda: self.body(like))

    def helper(self):
        """The callee has the caller's names for what both use."""
        given, shared = [self.tile(), self.tile()], [*self.bases, self.n, self.pid]
        name, like = f"@k{self.seed}_{self.fresh()[1:]}", given[: self.random.randrange(1, 3)]
        with self.aside(), self.deeper():
            for value in given:
                self.argument(value.type)
            self.arguments += shared
            self.function(self.body(*like), f"private {name}", "tt")
        self.call(name, given + shared, [value.type for value in like], "tt")


class WideKernel(Kernel):
    """Also has scans, dots, atomics, block pointers, and the other ops that move elements."""

    def __init__(self, seed, length=8):
        super().__init__(seed, length)
        self.statements = [self.binary, self.choice, self.spread, self.transpose, self.overwrite]
        self.statements += [self.scan, self.dot, self.atomic, self.block, self.interleave]
        self.statements += [self.gather, self.histogram, self.clamp, self.high_product]

    def scan(self):
        """Of affine maps, whose order matters."""

        def body(a, x, b, y):
            return self.arith("muli", a, b), self.arith("addi", self.arith("muli", x, b), y)

        shape, reverse = self.shape() or self.full, self.one_of("true", "false")
        sources, axis = (
            [self.tile(shape, "i32"), self.load(shape, "i32")],
            self.random.randrange(len(shape)),
        )
        self.scope += self.tt_reduce(sources, axis, body, reverse=reverse)

    def dot(self):
        m, n = self.one_of(self.full, self.full[::-1])
        k = self.one_of(1, 2, 4)
        a, b = (self.tile(shape, "i32") for shape in ((m, k), (k, n)))
        a, b = (
            self.op(f"arith.trunci {x} : {x.type} to {x.type.of('i8')}", x.type.of("i8"))
            for x in (a, b)
        )
        c = self.tile((m, n), "i32")
        self.keep(self.op(f"tt.dot {a}, {b}, {c} : {a.type} * {b.type} -> {c.type}", c.type))

    def atomic(self):
        value = self.tile(element=self.one_of("i32", "i32", "f32"))
        kinds = ["and", "or", "xor", "add", "max", "min", "umax", "umin", "exch", "cas"]
        kind = self.random.choice(kinds if value.type.element == "i32" else ["fadd", "exch"])
        operands = [self.pointers(value.type, self.random.randrange(2)), value]
        if kind == "cas":
            operands.insert(
                1, self.select(self.pick(value.type.of("i1")), self.tt_load(operands[0]), value)
            )
        elif self.chance(0.3):
            operands.append(self.pick(value.type.of("i1")))
        name, operands = "cas" if kind == "cas" else f"rmw {kind},", Values(operands)
        text = f"tt.atomic_{name} {self.one_of('relaxed', 'acq_rel')}, gpu, {operands}"
        old = self.op(f"{text} : ({operands.types}) -> {value.type}", value.type)
        if operands[-1].type.element != "i1":
            self.keep(old)

    def block(self):
        value, wide = self.tile(self.full, self.one_of("i32", "f32")), Tile((), "i64")
        type, (m, n) = f"!tt.ptr<{value.type}>", self.full
        lists = [[self.constant(x, wide) for x in pair] for pair in ((m, n), (n, 1))]
        start, step = (Values(self.integer(self.one_of(-1, 0, 0, 1)) for _ in "mn") for _ in "ab")
        text = ", ".join(f"[{Values(each)}]" for each in (*lists, start))
        base = self.bases[_ELEMENTS.index(value.type.element)]
        first = self.op(
            f"tt.make_tensor_ptr {base}, {text} {{order = array<i32: 1, 0>}} : {type}", type
        )
        second = self.op(f"tt.advance {first}, [{step}] : {type}", type)
        checked = "boundaryCheck = array<i32: 0, 1>"
        self.line(f"tt.store {first}, {value} {{{checked}}} : {type}")
        self.keep(
            self.op(f"tt.load {second} {{{checked}, padding = 1 : i32}} : {type}", value.type)
        )

    def interleave(self):
        m, n = self.full
        b = self.pick((a := self.tile(self.one_of((m,), (n,)))).type)
        (size,), element = a.type.shape, a.type.element
        pairs = self.op(
            f"tt.join {a}, {b} : {a.type} -> {(type := Tile((size, 2), element))}", type
        )
        if self.chance(0.6):
            pairs = self.trans(self.convert("tt.reshape", pairs, Tile((2, size), element)))
        halves = self.fresh_values([a.type] * 2)
        self.line(f"{halves} = tt.split {pairs} : {type} -> {a.type}")
        self.scope += halves

    def gather(self):
        source, axis = self.tile(self.full), self.random.randrange(2)
        places = self.tile(self.full if axis else self.one_of(self.full, (2, self.full[1])), "i32")
        places = self.arith("andi", places, self.constant(self.full[axis] - 1, places.type))
        type = places.type.of(source.type.element)
        text = f"tt.gather {source}[{places}] {{axis = {axis} : i32}}"
        self.keep(self.op(f"{text} : ({source.type}, {places.type}) -> {type}", type))

    def histogram(self):
        x, type = self.tile((prod(self.full),), "i32"), Tile(self.full[1:], "i32")
        operands = Values([x, self.pick(x.type.of("i1"))] if self.chance(0.5) else [x])
        self.keep(self.op(f"tt.histogram {operands} : {x.type} -> {type}", type))

    def clamp(self):
        x = self.tile(element="f32")
        bounds = Values(self.constant(number, x.type) for number in (-0.5, 1.0))
        rule = self.one_of("none", "all")
        self.keep(self.op(f"tt.clampf {x}, {bounds}, propagateNan = {rule} : {x.type}", x.type))

    def high_product(self):
        b = self.pick((a := self.tile(element="i32")).type)
        self.keep(self.op(f"tt.mulhiui {a}, {b} : {a.type}", a.type))
