"""Random nests of scf and affine ops on indices, as text with a `@main`. Every loop is short."""

import random
from contextlib import contextmanager

NONE, DIMENSION, SYMBOL = range(3)
CELLS = "memref<8xindex>"
TENSOR = "tensor<8xindex>"


def indices(count):
    return ", ".join(["index"] * count)


def handed_on(values):
    return f"{', '.join(values)} : {indices(len(values))}" if values else ""


class Nest:
    """`kinds` are the dialects to draw from."""

    def __init__(self, seed, kinds=("scf", "affine"), length=6):
        self.random = random.Random(seed)
        self.lines, self.count, self.depth = [], 0, 0
        self.roles = dict.fromkeys(["%a", "%b", "%c"], SYMBOL)
        self.flags = ["%p", "%q"]
        self.simple = [self.effect, self.arithmetic, self.flag]
        self.nested = []
        if "scf" in kinds:
            self.nested += [self.scf_if, self.scf_if, self.scf_for, self.scf_for, self.scf_while]
            self.nested += [self.switch, self.execute, self.scf_parallel, self.forall]
        if "affine" in kinds:
            self.simple += [self.apply] * 3 + [self.extreme, self.access, self.coordinates]
            self.nested += [self.affine_for, self.affine_for, self.affine_if, self.affine_parallel]
        self.statements(length)
        results = [name for name in self.roles if self.chance(0.5)] or ["%a"]
        arguments = f"%a: index, %b: index, %c: index, %p: i1, %q: i1, %m: {CELLS}, %t: {TENSOR}"
        head = f"func.func @main({arguments}) -> ({indices(len(results))}) {{"
        self.text = "\n".join([head, *self.lines, f"return {handed_on(results)}", "}\n"])

    def chance(self, probability):
        return self.random.random() < probability

    def names(self, count):
        self.count += count
        return [f"%v{self.count - back}" for back in range(count)]

    def define(self, names, role=NONE):
        self.roles |= dict.fromkeys(names, role if self.depth else SYMBOL)

    def raw(self, text):
        (name,) = self.names(1)
        self.lines.append(f"{name} = {text}")
        return name

    def emit(self, text, role=NONE):
        self.define([name := self.raw(text)], role)
        return name

    def constant(self, *choices):
        number = self.random.choice(choices or (-3, -1, 0, 0, 1, 2, 4))
        return self.emit(f"arith.constant {number} : index", SYMBOL)

    def value(self, *roles):
        fitting = [name for name, role in self.roles.items() if role in roles or not roles]
        if self.chance(0.15):
            return self.constant()
        return self.random.choice(fitting[-self.random.choice([1, 2, 4, 99]) :])

    def values(self, count):
        return [self.value() for _ in range(count)]

    def small(self):
        if self.chance(0.7):
            return self.constant(-1, 0, 0, 1, 2, 3)
        return self.emit(f"arith.andi {self.value()}, {self.constant(3)} : index")

    def statements(self, count):
        for _ in range(count):
            nests = self.chance(0.5 / (1 + self.depth)) and self.depth < 3
            self.random.choice(self.nested if nests else self.simple)()

    def effect(self):
        """The order of these shows in the result."""
        cell, value = f"%m[{self.constant(0, 1)}] : {CELLS}", self.value()
        old = self.raw(f"memref.load {cell}")
        new = self.raw(f"arith.subi {value}, {old} : index")
        self.lines.append(f"memref.store {new}, {cell}")

    def arithmetic(self):
        name = self.random.choice(["addi", "subi", "xori"])
        self.emit(f"arith.{name} {self.value()}, {self.value()} : index")

    def flag(self):
        old = self.random.choice(self.flags)
        options = [
            lambda: f"arith.constant {self.random.choice(['true', 'false'])}",
            lambda: f"arith.xori {old}, {self.raw('arith.constant true')} : i1",
            lambda: f"arith.cmpi slt, {self.value()}, {self.value()} : index",
        ]
        self.emit(f"arith.select {old}, {self.value()}, {self.value()} : index")
        self.flags.append(self.raw(self.random.choice(options)()))

    @contextmanager
    def region(self, head, args=(), counters=(), tail="}"):
        outer = dict(self.roles), list(self.flags)
        self.lines.append(head)
        self.depth += 1
        self.define(args)
        self.define(counters, DIMENSION)
        self.statements(self.random.choice([0, 0, 1, 2, 4]))
        yield
        self.lines.append(tail)
        self.depth -= 1
        self.roles, self.flags = outer

    def body(self, head, end, count, args=(), counters=()):
        with self.region(head, args, counters):
            self.lines.append(f"{end} {handed_on(self.values(count))}")

    def results(self):
        """Their names, the text before the op, and their types."""
        names = self.names(self.random.choice([0, 1, 2, 3]))
        if not names:
            return names, "", ""
        return names, f"{', '.join(names)} = ", f"-> ({indices(len(names))})"

    def choice(self, head, end):
        names, start, types = self.results()
        self.body(f"{start}{head} {types} {{", end, len(names))
        if names or self.chance(0.5):
            self.body("else {", end, len(names))
        self.define(names)

    def scf_if(self):
        for _ in range(self.random.choice([1, 1, 3])):
            self.choice(f"scf.if {self.random.choice(self.flags[-3:])}", "scf.yield")

    def switch(self):
        names, start, types = self.results()
        types = types and f"-> {indices(len(names))}"
        self.lines.append(f"{start}scf.index_switch {self.small()} {types}")
        for label in ("case 0", "case 2", "default"):
            self.body(f"{label} {{", "scf.yield", len(names))
        self.define(names)

    def execute(self):
        names, start, types = self.results()
        with self.region(f"{start}scf.execute_region {types} {{"):
            ends = [f"scf.yield {handed_on(self.values(len(names)))}" for _ in range(2)]
            if self.chance(0.5):
                self.lines += [f"cf.cond_br {self.flags[-1]}, ^yes, ^no", "^yes:", ends[0], "^no:"]
                self.effect()
            self.lines.append(ends[1])
        self.define(names)

    def loop(self, head, end, *, is_affine):
        names, start, types = self.results()
        counter, *args = self.names(1 + len(names))
        pairs = ", ".join(f"{arg} = {self.value()}" for arg in args)
        carried = f"iter_args({pairs}) {types}" if args else ""
        text = f"{start}{head.replace('COUNTER', counter)} {carried} {{"
        self.body(text, end, len(args), [counter, *args], [counter] * is_affine)
        self.define(names)

    def range(self):
        lower, upper = self.small(), self.small()
        if self.chance(0.3):
            lower = self.value()
            upper = self.raw(f"arith.addi {lower}, {self.small()} overflow<nsw> : index")
        return lower, upper, self.constant(1, 1, 2)

    def scf_for(self):
        self.loop(
            "scf.for COUNTER = {} to {} step {}".format(*self.range()), "scf.yield", is_affine=False
        )

    def scf_while(self):
        """The first value of each list counts down."""
        before, after, names = (self.names(count) for count in (3, 4, 4))
        inits = zip(before, [self.small(), *self.values(2)], strict=True)
        head = f"{', '.join(names)} = scf.while ({', '.join(map(' = '.join, inits))})"
        with self.region(f"{head} : ({indices(3)}) -> ({indices(4)}) {{", before):
            test = self.raw(f"arith.cmpi sgt, {before[0]}, {self.constant(0)} : index")
            if self.chance(0.2):
                test = self.raw("arith.constant false")
            self.lines.append(f"scf.condition({test}) {handed_on([before[0], *self.values(3)])}")
        with self.region(f"do {{ ^body({': index, '.join(after)}: index):", after):
            less = self.raw(f"arith.subi {after[0]}, {self.constant(1)} : index")
            self.lines.append(f"scf.yield {handed_on([less, *self.values(2)])}")
        self.define(names)

    def grid(self):
        counters = self.names(self.random.choice([1, 2]))
        columns = zip(*[self.range() for _ in counters], strict=True)
        return counters, "({}) = ({}) to ({}) step ({})".format(
            *map(", ".join, (counters, *columns))
        )

    def scf_parallel(self):
        (counters, grid), (name, x, y, total) = self.grid(), self.names(4)
        with self.region(
            f"{name} = scf.parallel {grid} init ({self.value()}) -> index {{", counters
        ):
            self.lines += [
                f"scf.reduce({self.value()} : index) {{ ^both({x}: index, {y}: index):",
                f"{total} = arith.addi {x}, {y} : index",
                f"scf.reduce.return {total} : index }}",
            ]
        self.define([name])

    def forall(self):
        (counters, grid), names, shared = self.grid(), self.names(2), self.names(2)
        outs = f"shared_outs({shared[0]} = %t, {shared[1]} = %t) -> ({TENSOR}, {TENSOR})"
        with self.region(f"{', '.join(names)} = scf.forall {grid} {outs} {{", counters):
            at = self.emit(f"arith.andi {counters[0]}, {self.constant(7)} : index")
            self.emit(f"tensor.extract {shared[0]}[{at}] : {TENSOR}")
            part = self.raw(f"tensor.from_elements {self.value()} : tensor<1xindex>")
            self.lines.append("scf.forall.in_parallel {")
            for dest in self.random.choices(shared, k=self.random.randint(0, 2)):
                update = f"{part} into {dest}[{at}] [1] [1] : tensor<1xindex> into {TENSOR}"
                self.lines.append(f"tensor.parallel_insert_slice {update}")
            self.lines.append("}")
        for name in self.random.sample(names, self.random.randint(1, 2)):
            self.emit(f"tensor.extract {name}[{self.constant(0, 1, 2)}] : {TENSOR}")

    def expression(self, depth=2, leaves=("d0", "d1", "s0", "s1")):
        choose = self.random.choice
        if not depth or self.chance(0.2):
            return choose([*leaves, *leaves, "-3", "1", "8"])
        left, right = (self.expression(depth - 1, leaves) for _ in range(2))
        by = choose([2, 3, 4, 8])
        return choose(
            [
                *[f"({left} + {right})", f"({left} - {right})"] * 2,
                *[f"({left} * {choose([-2, 2, 4])})", f"({left} * {leaves[-1]})"],
                *[f"({left} {kind} {by})" for kind in ("floordiv", "ceildiv", "mod")],
                f"(({left} floordiv {by}) * {by} + {left} mod {choose([by, 2])})",
                f"({left} {choose(['floordiv', 'ceildiv', 'mod'])} ({leaves[-1]} mod 3 + 1))",
            ]
        )

    def inputs(self, *, strict=True):
        """Their text and their lowest role. Unless `strict`, they may have none."""
        loose = () if strict else (NONE,)
        dims = [self.value(DIMENSION, SYMBOL, *loose) for _ in range(2)]
        symbols = [self.value(SYMBOL, *loose) for _ in range(2)]
        role = min(self.roles[name] for name in dims + symbols)
        return f"({', '.join(dims)})[{', '.join(symbols)}]", role

    def map(self, *results):
        return f"affine_map<(d0, d1)[s0, s1] -> ({', '.join(results)})>"

    def apply(self):
        inputs, role = self.inputs(strict=self.chance(0.5))
        self.emit(f"affine.apply {self.map(self.expression())}{inputs}", role)

    def extreme(self):
        results = [
            self.expression(self.random.randint(0, 1)) for _ in range(self.random.randint(1, 3))
        ]
        name, (inputs, role) = self.random.choice(["min", "max"]), self.inputs(strict=False)
        self.emit(f"affine.{name} {self.map(*results)}{inputs}", role if role == SYMBOL else NONE)

    def subscript(self):
        dim, symbol = self.value(DIMENSION, SYMBOL), self.value(SYMBOL)
        # One name cannot be both within a subscript.
        leaves = (f"symbol({dim})" if self.roles[dim] == SYMBOL else dim, f"symbol({symbol})")
        return self.expression(1, leaves)

    def access(self):
        cell = f"%m[{self.subscript()} mod 8] : {CELLS}"
        if self.chance(0.5):
            self.emit(f"affine.load {cell}")
        else:
            self.lines.append(f"affine.store {self.value()}, {cell}")

    def coordinates(self):
        """An index is taken apart and put together, with sizes that mostly agree."""
        sizes = [self.random.choice(["1", "2", "3", self.constant(2)]) for _ in range(3)]
        index = self.value()
        for _ in range(self.random.randint(1, 2)):
            self.lines.append(
                f"{', '.join(digits := self.names(3))} = affine.delinearize_index {index}"
                f" into ({', '.join(sizes[1:])}) : {indices(3)}"
            )
            self.define(digits, self.roles[index])
            if self.chance(0.5):
                digits[0] = self.emit(f"arith.andi {digits[0]}, {self.constant(0, 1)} : index")
            elif self.chance(0.3):
                digits[self.random.randrange(3)] = self.constant(0)
            fits = self.chance(0.7)
            sizes[1] = sizes[1] if fits else "4"
            word = "disjoint" * self.chance(0.6)
            text = (
                f"affine.linearize_index {word} [{', '.join(digits)}] by ({', '.join(sizes[1:])})"
            )
            index = self.emit(f"{text} : index", min(map(self.roles.get, digits)))

    def bound(self, word, *numbers):
        number = str(self.random.choice(numbers))
        if self.chance(0.6):
            return number
        return f"{word} {self.map(self.expression(1), number)}{self.inputs()[0]}"

    def affine_for(self):
        bounds = f"{self.bound('max', -2, 0, 0, 2)} to {self.bound('min', 0, 1, 3, 5)}"
        step = self.random.choice([1, 1, 2, 4])
        self.loop(f"affine.for COUNTER = {bounds} step {step}", "affine.yield", is_affine=True)

    def affine_if(self):
        relations = self.random.choices([">=", ">=", "=="], k=self.random.randint(1, 2))
        constraints = ", ".join(f"{self.expression(1)} {each} 0" for each in relations)
        condition = f"affine_set<(d0, d1)[s0, s1] : ({constraints})>{self.inputs()[0]}"
        self.choice(f"affine.if {condition}", "affine.yield")

    def affine_parallel(self):
        counters = self.names(1)
        bounds = f"(max({self.subscript()}, -1)) to (min({self.subscript()}, 2))"
        self.body(f"affine.parallel ({counters[0]}) = {bounds} {{", "affine.yield", 0, (), counters)
