"""Random nests of scf and affine ops on indices, as text with a `@main`. Every loop is short."""

from support.generators.writer import Values, Writer

NONE, DIMENSION, SYMBOL = range(3)
CELLS = "memref<8xindex>"
TENSOR = "tensor<8xindex>"


class Nest(Writer):
    """`kinds` are the dialects to draw from."""

    def __init__(self, seed, kinds=("scf", "affine"), length=6):
        super().__init__(seed)
        self.length, self.roles = length, {}
        self.statements = [self.effect, self.arithmetic, self.flag]
        if "scf" in kinds:
            self.nests += [self.branches, self.branches, self.loop, self.loop, self.count_down]
            self.nests += [self.switch, self.execute, self.scf_parallel, self.forall]
        if "affine" in kinds:
            self.statements += [self.apply] * 3 + [self.extreme, self.access, self.coordinates]
            self.nests += [self.affine_for, self.affine_for, self.affine_if, self.affine_parallel]

    def write(self):
        first, *_ = map(self.argument, ["index"] * 3 + ["i1"] * 2)
        self.argument(CELLS, "%m")
        self.argument(TENSOR, "%t")
        self.steps(self.length)
        self.function([value for value in self.visible("index") if self.chance(0.5)] or [first])

    def role(self, value):
        """What an affine op may take a value for. All that is outside of regions is a symbol."""
        return SYMBOL if value in self.outermost else self.roles.get(value, NONE)

    def index(self, text, role=NONE):
        self.roles[value := self.emit("index", text)] = role
        return value

    def literal(self, *choices):
        number = self.random.choice(choices or (-3, -1, 0, 0, 1, 2, 4))
        return self.index(f"arith.constant {number} : index", SYMBOL)

    def value(self, *roles):
        fitting = [each for each in self.visible("index") if not roles or self.role(each) in roles]
        return self.literal() if self.chance(0.15) else self.recent(fitting, 1, 2, 4, 99)

    def values(self, count):
        return Values(self.value() for _ in range(count))

    def small(self):
        if self.chance(0.7):
            return self.literal(-1, 0, 0, 1, 2, 3)
        return self.index(f"arith.andi {self.value()}, {self.literal(3)} : index")

    def steps(self, number):
        for _ in range(number):
            nests = self.chance(0.5 / (1 + self.depth)) and self.depth < 3
            self.random.choice(self.nests if nests else self.statements)()

    def effect(self):
        """The order of these shows in the result."""
        cell, value = f"%m[{self.literal(0, 1)}] : {CELLS}", self.value()
        old = self.op(f"memref.load {cell}")
        new = self.op(f"arith.subi {value}, {old} : index")
        self.line(f"memref.store {new}, {cell}")

    def arithmetic(self):
        name = self.one_of("addi", "subi", "xori")
        self.index(f"arith.{name} {self.value()}, {self.value()} : index")

    def flag(self):
        old = self.random.choice(self.visible("i1"))
        options = [
            lambda: f"arith.constant {self.one_of('true', 'false')}",
            lambda: f"arith.xori {old}, {self.op('arith.constant true')} : i1",
            lambda: f"arith.cmpi slt, {self.value()}, {self.value()} : index",
        ]
        self.index(f"arith.select {old}, {self.value()}, {self.value()} : index")
        self.emit("i1", self.random.choice(options)())

    def yielded(self, count):
        """Writes the ops of a region."""
        self.steps(self.one_of(0, 0, 1, 2, 4))
        return self.values(count)

    def body(self, head, end, count, arguments=()):
        with self.region(head, arguments):
            self.line(f"{end} {self.yielded(count).typed}")

    def indices(self):
        return ["index"] * self.one_of(0, 1, 2, 3)

    def choice(self, head, end):
        with self.results(self.indices()) as results:
            self.body(f"{results.assigned}{head} {results.arrow} {{", end, len(results))
            if results or self.chance(0.5):
                self.body("else {", end, len(results))

    def branches(self):
        for _ in range(self.one_of(1, 1, 3)):
            self.choice(f"scf.if {self.random.choice(self.visible('i1')[-3:])}", "scf.yield")

    def switch(self):
        with self.results(self.indices()) as results:
            types = f"-> {results.types}" * bool(results)
            self.line(f"{results.assigned}scf.index_switch {self.small()} {types}")
            for label in ("case 0", "case 2", "default"):
                self.body(f"{label} {{", "scf.yield", len(results))

    def execute(self):
        with (
            self.results(self.indices()) as results,
            self.region(f"{results.assigned}scf.execute_region {results.arrow} {{"),
        ):
            first, second = self.yielded(len(results)), self.values(len(results))
            if self.chance(0.5):
                self.line(f"cf.cond_br {self.visible('i1')[-1]}, ^yes, ^no")
                self.line("^yes:", f"scf.yield {first.typed}", "^no:")
                self.effect()
            self.line(f"scf.yield {second.typed}")

    def range(self):
        lower, upper = self.small(), self.small()
        if self.chance(0.3):
            lower = self.value()
            upper = self.op(f"arith.addi {lower}, {self.small()} overflow<nsw> : index")
        return lower, upper, self.literal(1, 1, 2)

    def loop(self):
        bounds, inits = self.range(), self.values(len(self.indices()))
        self.scf_for(bounds, inits, lambda *_: self.yielded(len(inits)))

    def count_down(self):
        def before(left, *_):
            values = self.yielded(3)
            test = self.op(f"arith.cmpi sgt, {left}, {self.literal(0)} : index")
            return self.op("arith.constant false") if self.chance(0.2) else test, left, *values

        def after(left, *_):
            values = self.yielded(2)
            return self.arith("subi", left, self.literal(1)), *values

        self.scf_while([self.small(), *self.values(2)], ["index"] * 4, before, after)

    def grid(self):
        counters = self.fresh_values(["index"] * self.one_of(1, 2))
        columns = zip(*[self.range() for _ in counters], strict=True)
        return counters, "({}) = ({}) to ({}) step ({})".format(
            *map(", ".join, (counters, *columns))
        )

    def scf_parallel(self):
        (counters, grid), pair = self.grid(), self.fresh_values(["index"] * 2)
        head = f"scf.parallel {grid} init ({self.value()}) -> index {{"
        with (
            self.results(["index"]) as result,
            self.region(f"{result} = {head}", counters),
            self.region(f"scf.reduce({self.yielded(1).typed}) {{ ^both({pair.declared}):"),
        ):
            self.line(f"scf.reduce.return {self.arith('addi', *pair)} : index")

    def forall(self):
        (counters, grid), names, shared = (
            self.grid(),
            *(self.fresh_values([TENSOR] * 2) for _ in range(2)),
        )
        outs = f"shared_outs({shared[0]} = %t, {shared[1]} = %t) -> ({TENSOR}, {TENSOR})"
        with self.region(f"{', '.join(names)} = scf.forall {grid} {outs} {{", counters):
            self.yielded(0)
            at = self.index(f"arith.andi {counters[0]}, {self.literal(7)} : index")
            self.index(f"tensor.extract {shared[0]}[{at}] : {TENSOR}")
            part = self.op(f"tensor.from_elements {self.value()} : tensor<1xindex>")
            self.line("scf.forall.in_parallel {")
            for dest in self.random.choices(shared, k=self.random.randint(0, 2)):
                update = f"{part} into {dest}[{at}] [1] [1] : tensor<1xindex> into {TENSOR}"
                self.line(f"tensor.parallel_insert_slice {update}")
            self.line("}")
        for name in self.random.sample(names, self.random.randint(1, 2)):
            self.index(f"tensor.extract {name}[{self.literal(0, 1, 2)}] : {TENSOR}")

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
        role = min(map(self.role, dims + symbols))
        return f"({', '.join(dims)})[{', '.join(symbols)}]", role

    def map(self, *results):
        return f"affine_map<(d0, d1)[s0, s1] -> ({', '.join(results)})>"

    def apply(self):
        inputs, role = self.inputs(strict=self.chance(0.5))
        self.index(f"affine.apply {self.map(self.expression())}{inputs}", role)

    def extreme(self):
        results = [
            self.expression(self.random.randint(0, 1)) for _ in range(self.random.randint(1, 3))
        ]
        name, (inputs, role) = self.one_of("min", "max"), self.inputs(strict=False)
        self.index(f"affine.{name} {self.map(*results)}{inputs}", role if role == SYMBOL else NONE)

    def subscript(self):
        dim, symbol = self.value(DIMENSION, SYMBOL), self.value(SYMBOL)
        # One name cannot be both within a subscript.
        leaves = (f"symbol({dim})" if self.role(dim) == SYMBOL else dim, f"symbol({symbol})")
        return self.expression(1, leaves)

    def access(self):
        cell = f"%m[{self.subscript()} mod 8] : {CELLS}"
        if self.chance(0.5):
            self.index(f"affine.load {cell}")
        else:
            self.line(f"affine.store {self.value()}, {cell}")

    def coordinates(self):
        """An index is taken apart and put together, with sizes that mostly agree."""
        sizes = [self.random.choice(["1", "2", "3", self.literal(2)]) for _ in range(3)]
        index = self.value()
        for _ in range(self.random.randint(1, 2)):
            digits = self.fresh_values(["index"] * 3)
            self.line(
                f"{digits} = affine.delinearize_index {index}"
                f" into ({', '.join(sizes[1:])}) : {digits.types}"
            )
            self.scope += digits
            self.roles |= dict.fromkeys(digits, self.role(index))
            if self.chance(0.5):
                digits[0] = self.index(f"arith.andi {digits[0]}, {self.literal(0, 1)} : index")
            elif self.chance(0.3):
                digits[self.random.randrange(3)] = self.literal(0)
            fits = self.chance(0.7)
            sizes[1] = sizes[1] if fits else "4"
            word = "disjoint" * self.chance(0.6)
            text = (
                f"affine.linearize_index {word} [{', '.join(digits)}] by ({', '.join(sizes[1:])})"
            )
            index = self.index(f"{text} : index", min(map(self.role, digits)))

    def bound(self, word, *numbers):
        number = str(self.random.choice(numbers))
        if self.chance(0.6):
            return number
        return f"{word} {self.map(self.expression(1), number)}{self.inputs()[0]}"

    def affine_for(self):
        bounds = f"{self.bound('max', -2, 0, 0, 2)} to {self.bound('min', 0, 1, 3, 5)}"
        step = self.one_of(1, 1, 2, 4)
        with self.results(self.indices()) as results:
            counter, carried = self.counter(), self.fresh_values(results.kinds)
            pairs = carried.starting_as(self.values(len(results)))
            head = f"{results.assigned}affine.for {counter} = {bounds} step {step}"
            head += f" iter_args({pairs}) {results.arrow}" * bool(results)
            self.body(f"{head} {{", "affine.yield", len(results), [counter, *carried])

    def counter(self):
        self.roles[value := self.fresh("index")] = DIMENSION
        return value

    def affine_if(self):
        relations = self.random.choices([">=", ">=", "=="], k=self.random.randint(1, 2))
        constraints = ", ".join(f"{self.expression(1)} {each} 0" for each in relations)
        condition = f"affine_set<(d0, d1)[s0, s1] : ({constraints})>{self.inputs()[0]}"
        self.choice(f"affine.if {condition}", "affine.yield")

    def affine_parallel(self):
        counter = self.counter()
        bounds = f"(max({self.subscript()}, -1)) to (min({self.subscript()}, 2))"
        self.body(f"affine.parallel ({counter}) = {bounds} {{", "affine.yield", 0, [counter])
