"""Small random Triton kernels, in which programs take different ways around masks and barriers."""

import numpy as np

from support.generators.triton_writer import I32, Tile, TritonWriter, pointer

_SPAN = 128


class BranchingKernel(TritonWriter):
    """Writes `@k<seed>`. Each step takes a tile, and gives the tile to go on with."""

    PROGRAMS = 8
    is_helper = False

    def inputs(self):
        return [np.random.default_rng(self.seed).integers(0, 99, self.PROGRAMS * _SPAN, np.int32)]

    def write(self):
        self.tile = Tile((self.one_of(8, 16, 32),), "i32")
        self.start()
        self.observe(self.chain(self.lanes, self.random.randint(2, 4)))
        self.function([], f"public @k{self.seed}", "tt")

    def start(self):
        self.memory = self.argument(pointer("i32"))
        self.zero, span, self.pid = self.integer(0), self.integer(_SPAN), self.program_id()
        self.lanes = self.make_range(self.tile)
        self.base = self.addptr(self.memory, self.arith("muli", self.pid, span))
        self.bases = self.splat(self.base, self.tile)

    def observe(self, x):
        if self.chance(0.8):
            self.store(x)

    def chain(self, x, number):
        kinds = [self.load, self.load, self.store, self.store, self.store_scalar, self.add_sum]
        kinds += [self.branch, self.branch, self.loop, self.repeat] * (self.level < 2)
        kinds += [self.return_early] * (self.level == 0) * 2
        kinds += [self.helper] * (self.level < 2 and not self.is_helper)
        for _ in range(number):
            x = self.random.choice(kinds)(x)
        return x

    outside = 0
    """The depth of the call, for a helper."""

    @property
    def level(self):
        return self.depth - self.outside

    def inner(self, x, fewest):
        return self.chain(x, self.random.randint(fewest, fewest + 1))

    def addresses(self):
        shuffle = self.random.randrange(self.tile.shape[0]) + 32 * self.random.randrange(3)
        return self.addptr(
            self.bases, self.arith("xori", self.lanes, self.constant(shuffle, self.tile))
        )

    def has_bit(self, x):
        bit = self.arith("andi", x, self.constant(1 << self.random.randrange(3), x.type))
        return self.compare("ne", bit, self.constant(0, x.type))

    def mask(self, x):
        return self.has_bit(self.one_of(x, self.lanes))

    def condition(self, x):
        kind, value = self.random.randrange(5), self.pid
        if kind < 2:
            value = self.sum(x) if kind else self.tt_load(self.base)
        return self.has_bit(value)

    def sum(self, x):
        if self.one_of(True, False):
            return self.fold(x, 0, "addi")
        return self.tt_reduce([x], 0, self.branching_sum)[0]

    def branching_sum(self, p, q):
        """A sum, by a branch that no optimizer can turn into a choice between two values."""

        def by_division():
            whole, rest = self.arith("divui", q, p), self.arith("remui", q, p)
            return [self.arith("addi", self.arith("addi", self.arith("muli", whole, p), rest), p)]

        return self.scf_if(self.compare("eq", p, self.zero), [I32], lambda: [q], by_division)

    def add_sum(self, x):
        return self.arith("addi", x, self.splat(self.sum(x), self.tile))

    def load(self, x):
        masked = [self.mask(x), self.constant(3, self.tile)] if self.chance(0.7) else []
        return self.arith("addi", x, self.tt_load(self.addresses(), *masked))

    def store(self, x):
        masked = [self.mask(x)] if self.chance(0.7) else []
        self.tt_store(self.addresses(), x, *masked)
        return x

    def store_scalar(self, x):
        self.tt_store(self.base, self.integer(self.random.randrange(99)))
        return x

    def branch(self, x):
        sides = lambda: [self.inner(x, 1)], lambda: [self.inner(x, 0)]
        return self.scf_if(self.condition(x), [self.tile], *sides)[0]

    def loop(self, x):
        bounds = self.integer(self.random.randrange(4)), self.pid, self.integer(2)
        return self.scf_for(bounds, [x], lambda _, x: [self.inner(x, 1)], I32)[0]

    def repeat(self, x):
        def before(count, x):
            x = self.inner(x, 0)
            return self.compare("slt", count, self.pid), count, x

        def after(count, x):
            x = self.inner(x, 1)
            return self.arith("addi", count, self.integer(3)), x

        return self.scf_while([self.zero, x], [I32, self.tile], before, after)[1]

    def return_early(self, x):
        n = self.fresh()[1:]
        self.line(f"cf.cond_br {self.condition(x)}, ^leave_{n}, ^stay_{n}")
        with self.region(f"^leave_{n}:", tail=f"^stay_{n}:"):
            left = self.inner(x, 0)
            if not self.is_helper:
                self.observe(left)
            self.line(f"tt.return {left} : {self.tile}" if self.is_helper else "tt.return")
        return x

    def helper(self, x):
        name, callee = f"@k{self.seed}_{self.fresh()[1:]}", BranchingKernel(self)
        callee.tile, callee.is_helper, callee.outside = self.tile, True, self.depth
        with self.aside():
            callee.start()
            self.function([callee.chain(self.argument(self.tile), 2)], f"private {name}", "tt")
        return self.call(name, [self.memory, x], [self.tile], "tt")[0]
