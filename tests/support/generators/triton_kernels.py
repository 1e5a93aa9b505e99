"""Random Triton kernels whose results do not depend on the order of a reduction."""

from math import prod

import numpy as np

from support.generators.triton_writer import I32, Tile, TritonWriter, pointer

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
