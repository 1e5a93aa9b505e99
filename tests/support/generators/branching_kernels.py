"""Small random Triton kernels, in which programs take different ways around masks and barriers."""

from itertools import count
from random import Random

import numpy as np

PROGRAMS = 8
_SPAN = 128
_SUM = "%s = arith.addi %p, %q : i32"
# The same sum, by a branch that no optimizer can turn into a choice between two values.
_BRANCHING_SUM = """%is_zero = arith.cmpi eq, %p, %zero : i32
    %s = scf.if %is_zero -> i32 { scf.yield %q : i32 } else {
      %whole = arith.divui %q, %p : i32
      %rest = arith.remui %q, %p : i32
      %most = arith.muli %whole, %p : i32
      %again = arith.addi %most, %rest : i32
      %sum = arith.addi %again, %p : i32
      scf.yield %sum : i32
    }"""


def branching_kernel(seed):
    """The text of `@k<seed>` and its helpers, and its one argument."""
    rng, functions = Random(seed), []
    writer = _Writer(rng, f"k{seed}", rng.choice([8, 16, 32]), functions)
    writer.function(f"tt.func public @k{seed}(%x: !tt.ptr<i32>)", "%lanes", rng.randint(2, 4))
    memory = np.random.default_rng(seed).integers(0, 99, PROGRAMS * _SPAN, np.int32)
    return "".join(functions), memory


class _Writer:
    """Each step takes the name of a tile, and gives that of the tile to go on with."""

    def __init__(self, rng, name, size, functions, is_helper=False):
        self.rng, self.name, self.size, self.functions = rng, name, size, functions
        self.tile, self.pointers = f"tensor<{size}xi32>", f"tensor<{size}x!tt.ptr<i32>>"
        self.lines, self.numbers, self.depth, self.is_helper = [], count(), 0, is_helper

    def fresh(self):
        return f"%v{next(self.numbers)}"

    def new(self, text):
        self.lines.append(f"{(name := self.fresh())} = {text}")
        return name

    def scalar(self, number):
        return self.new(f"arith.constant {number} : i32")

    def splat(self, number):
        return self.new(f"arith.constant dense<{number}> : {self.tile}")

    def function(self, head, x, steps):
        self.lines.append(f"""{head} {{
            %zero = arith.constant 0 : i32
            %span = arith.constant {_SPAN} : i32
            %pid = tt.get_program_id x : i32
            %lanes = tt.make_range {{start = 0 : i32, end = {self.size} : i32}} : {self.tile}
            %start = arith.muli %pid, %span : i32
            %base = tt.addptr %x, %start : !tt.ptr<i32>, i32
            %bases = tt.splat %base : !tt.ptr<i32> -> {self.pointers}""")
        self.leave(self.steps(x, steps))
        self.functions.append("\n".join([*self.lines, "}\n"]))

    def leave(self, x):
        if not self.is_helper and self.rng.random() < 0.8:
            self.store(x)
        self.lines.append(f"tt.return {x} : {self.tile}" if self.is_helper else "tt.return")

    def steps(self, x, number):
        kinds = [self.load, self.load, self.store, self.store, self.store_scalar, self.add_sum]
        kinds += [self.branch, self.branch, self.loop, self.repeat] * (self.depth < 2)
        kinds += [self.return_early] * (self.depth == 0) * 2
        kinds += [self.call] * (self.depth < 2 and not self.is_helper)
        for _ in range(number):
            x = self.rng.choice(kinds)(x)
        return x

    def inner(self, x, fewest):
        self.depth += 1
        x = self.steps(x, self.rng.randint(fewest, fewest + 1))
        self.depth -= 1
        return x

    def addresses(self):
        shuffle = self.splat(self.rng.randrange(self.size) + 32 * self.rng.randrange(3))
        offsets = self.new(f"arith.xori %lanes, {shuffle} : {self.tile}")
        return self.new(f"tt.addptr %bases, {offsets} : {self.pointers}, {self.tile}")

    def has_bit(self, value, constant, type):
        bit = self.new(f"arith.andi {value}, {constant(1 << self.rng.randrange(3))} : {type}")
        return self.new(f"arith.cmpi ne, {bit}, {constant(0)} : {type}")

    def mask(self, x):
        return self.has_bit(self.rng.choice([x, "%lanes"]), self.splat, self.tile)

    def condition(self, x):
        kind, value = self.rng.randrange(5), "%pid"
        if kind < 2:
            value = self.sum(x) if kind else self.new("tt.load %base : !tt.ptr<i32>")
        return self.has_bit(value, self.scalar, "i32")

    def sum(self, x):
        step = self.rng.choice([_SUM, _BRANCHING_SUM])
        body = f"^bb0(%p: i32, %q: i32):\n{step}\ntt.reduce.return %s : i32"
        return self.new(
            f'"tt.reduce"({x}) <{{axis = 0 : i32}}> ({{{body}}}) : ({self.tile}) -> i32'
        )

    def add(self, x, y):
        return self.new(f"arith.addi {x}, {y} : {self.tile}")

    def add_sum(self, x):
        return self.add(x, self.new(f"tt.splat {self.sum(x)} : i32 -> {self.tile}"))

    def load(self, x):
        masked = f", {self.mask(x)}, {self.splat(3)}" if self.rng.random() < 0.7 else ""
        return self.add(x, self.new(f"tt.load {self.addresses()}{masked} : {self.pointers}"))

    def store(self, x):
        masked = f", {self.mask(x)}" if self.rng.random() < 0.7 else ""
        self.lines.append(f"tt.store {self.addresses()}, {x}{masked} : {self.pointers}")
        return x

    def store_scalar(self, x):
        self.lines.append(f"tt.store %base, {self.scalar(self.rng.randrange(99))} : !tt.ptr<i32>")
        return x

    def branch(self, x):
        result = self.new(f"scf.if {self.condition(x)} -> {self.tile} {{")
        self.lines.append(f"scf.yield {self.inner(x, 1)} : {self.tile} }} else {{")
        self.lines.append(f"scf.yield {self.inner(x, 0)} : {self.tile} }}")
        return result

    def loop(self, x):
        carried, first, step = self.fresh(), self.scalar(self.rng.randrange(4)), self.scalar(2)
        head = f"scf.for {self.fresh()} = {first} to %pid step {step} iter_args({carried} = {x})"
        result = self.new(f"{head} -> {self.tile} : i32 {{")
        self.lines.append(f"scf.yield {self.inner(carried, 1)} : {self.tile} }}")
        return result

    def repeat(self, x):
        result, before, after, old, new = (self.fresh() for _ in range(5))
        types = f"i32, {self.tile}"
        head = f"scf.while ({before} = %zero, {old} = {x}) : ({types}) -> ({types})"
        self.lines.append(f"{result}:2 = {head} {{")
        x, goes_on = self.inner(old, 0), self.new(f"arith.cmpi slt, {before}, %pid : i32")
        self.lines.append(f"scf.condition({goes_on}) {before}, {x} : {types} }} do {{")
        self.lines.append(f"^bb0({after}: i32, {new}: {self.tile}):")
        x, counted = self.inner(new, 1), self.new(f"arith.addi {after}, {self.scalar(3)} : i32")
        self.lines.append(f"scf.yield {counted}, {x} : {types} }}")
        return f"{result}#1"

    def return_early(self, x):
        n = next(self.numbers)
        self.lines.append(f"cf.cond_br {self.condition(x)}, ^leave{n}, ^stay{n}\n^leave{n}:")
        self.leave(self.inner(x, 0))
        self.lines.append(f"^stay{n}:")
        return x

    def call(self, x):
        name = f"{self.name}_{next(self.numbers)}"
        head = f"tt.func private @{name}(%x: !tt.ptr<i32>, %given: {self.tile}) -> {self.tile}"
        _Writer(self.rng, name, self.size, self.functions, True).function(head, "%given", 2)
        return self.new(f"tt.call @{name}(%x, {x}) : (!tt.ptr<i32>, {self.tile}) -> {self.tile}")
