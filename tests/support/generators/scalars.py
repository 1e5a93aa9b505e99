"""Random programs over scalars, buffers, loops, branches and calls, as text with a `@main`.

Operands and whole ops repeat often and constants are edge values, so that rewrites apply.
"""

from support.generators.writer import Writer

EXTREMES = ("maxsi", "maxui", "minsi", "minui")
INT_OPS = ("addi", "addi", "subi", "subi", "muli", "andi", "ori", "xori", *EXTREMES)
SHIFTS = ("shli", "shrsi", "shrui")
DIVISIONS = ("divsi", "divui", "remsi", "remui", "ceildivsi", "ceildivui", "floordivsi")
FLOAT_OPS = ("addf", "subf", "mulf", "divf", "remf", "maximumf", "minimumf", "maxnumf", "minnumf")
FLOAT_UNARY = ("arith.negf", "arith.negf", "math.absf", "math.floor", "math.roundeven")
RELATIONS = ("eq", "ne", "lt", "le", "gt", "ge")
INT_PREDICATES = ("eq", "ne", *(sign + name for sign in "su" for name in RELATIONS[2:]))
FLOAT_PREDICATES = ("true", "false", "ord", "uno", *(k + r for k in "ou" for r in RELATIONS))
SPECIAL_FLOATS = {
    "f16": ("0x7C00", "0xFC00", "0x7E00"),
    "bf16": ("0x7F80", "0xFF80", "0x7FC0"),
    "f32": ("0x7F800000", "0xFF800000", "0x7FC00000"),
    "f64": ("0x7FF0000000000000", "0xFFF0000000000000", "0x7FF8000000000000"),
}
INTEGER_TYPES = ("i3", "i8", "i16", "i32", "i64", "index")


def is_float(type):
    return type in SPECIAL_FLOATS


def width(type):
    return 64 if type == "index" else int(type.lstrip("ibf"))


class Expressions(Writer):
    """Straight-line arithmetic, on tensors of `lanes` elements if that is given.

    Only a `risky` program may give poison or be undefined.
    """

    def __init__(self, seed, *, lanes=None, risky=False, types=None):
        super().__init__(seed)
        self.lanes, self.risky = lanes, risky
        self.types = types or [
            "i1",
            *self.random.sample(INTEGER_TYPES, self.random.randint(1, 3)),
            *self.random.sample(sorted(SPECIAL_FLOATS), self.random.randint(0, 2)),
        ]
        self.constants, self.last_choices = set(), {}
        self.definition_of = {}
        """The text and the operands of the op that gave a value."""

    def spell(self, type):
        return f"tensor<{self.lanes}x{type}>" if self.lanes else type

    def compute(self, type, text, *operands):
        self.definition_of[value := self.emit(type, text)] = text, operands
        return value

    def literal(self, type, literal=None):
        if literal is None and is_float(type):
            plain = ("0.0", "-0.0", "1.0", "-1.0", "2.5", "3.0", "127.0", "4096.0")
            literal = self.random.choice([*plain, *SPECIAL_FLOATS[type]])
        elif literal is None:
            half = 1 << width(type) - 1
            number = self.one_of(0, 0, 1, 1, -1, -1, 2, 3, 8, half, half - 1, half // 2)
            literal = (number + half) % (2 * half) - half
        value = f"dense<{literal}>" if self.lanes else literal
        name = self.compute(type, f"arith.constant {value} : {self.spell(type)}")
        self.constants.add(name)
        return name

    def sticky(self, what, choices):
        """Often the same choice as last time."""
        if self.last_choices.get(what) not in choices or self.chance(0.6):
            self.last_choices[what] = self.random.choice(choices)
        return self.last_choices[what]

    def value(self, type, near=None):
        """Often a recent value, or one that the value `near` was computed from."""
        fitting = self.visible(type)
        varying = [name for name in fitting if name not in self.constants]
        related = self.definition_of.get(near, ("", ()))[1]
        related = [name for name in (*related, near) if name in fitting]
        roll = self.random.random()
        if roll < 0.3 and related:
            return self.random.choice(related)
        if roll > (0.6 if near else 0.97) or not varying:
            if self.risky and roll > 0.99:
                return self.compute(type, f"ub.poison : {self.spell(type)}")
            return self.literal(type)
        return self.recent(varying, 1, 1, 2, 99)

    def pair(self, type):
        first = self.value(type)
        return self.random.sample([first, self.value(type, near=first)], 2)

    def expression(self):
        kinds = [self.arithmetic] * 5 + [self.cast] * 3 + [self.compare, self.select, self.repeat]
        self.sticky("kind", kinds)(self.sticky("type", self.types))

    def arithmetic(self, type):
        a, b = self.pair(type)
        spelled, flags = self.spell(type), ""
        if is_float(type):
            if self.risky and self.chance(0.3):
                flags = f" fastmath<{self.one_of('nsz', 'nnan', 'nnan,nsz')}>"
            if self.chance(0.35):
                self.compute(type, f"{self.sticky('unary', FLOAT_UNARY)} {a}{flags} : {spelled}", a)
                return
            name = self.random.choice(FLOAT_OPS)
        elif self.chance(0.1):
            self.extended(type, a, b)
            return
        else:
            risks = (
                [*SHIFTS, *(() if self.lanes or type == "i1" else DIVISIONS)] if self.risky else []
            )
            name = self.sticky("integer", [*INT_OPS, *INT_OPS, *risks])
            if name in DIVISIONS and self.chance(0.9):
                # Most other divisors are 0 or poison on every input, and then nothing is checked.
                b = self.literal(type, self.one_of(1, 1, 2, 3, -2))
            if self.risky and name in ("addi", "subi", "muli") and self.chance(0.4):
                flags = f" overflow<{self.one_of('nsw', 'nuw', 'nsw, nuw')}>"
        self.compute(type, f"arith.{name} {a}, {b}{flags} : {spelled}", a, b)

    def extended(self, type, a, b):
        name = self.one_of("addui", "mulsi", "mului")
        types = [type, "i1" if name == "addui" else type]
        spelled = ", ".join(map(self.spell, types if name == "addui" else [type]))
        with self.results(types) as results:
            self.line(f"{results} = arith.{name}_extended {a}, {b} : {spelled}")

    def cast(self, target):
        source = self.random.choice(self.types)
        if self.scope[-1].kind in self.types and self.chance(0.5):
            source = self.scope[-1].kind
        growth, pair = width(target) - width(source), (source, target)
        if "index" in pair:
            is_possible = source != target and not any(map(is_float, pair))
            names = ["index_cast", "index_castui"] * is_possible
        elif is_float(source) != is_float(target):
            to_integer = ["fptosi", "fptoui"] * self.risky
            names = ["sitofp", "uitofp"] if is_float(target) else to_integer
        elif growth == 0:
            names = ["bitcast"] * (source != target)
        elif is_float(source):
            names = ["extf" if growth > 0 else "truncf"]
        else:
            names = ["extsi", "extui"] if growth > 0 else ["trunci"]
        if names:
            a, types = self.value(source), " to ".join(map(self.spell, pair))
            self.compute(target, f"arith.{self.random.choice(names)} {a} : {types}", a)

    def compare(self, type):
        a, b = self.pair(type)
        name, predicates = (
            ("cmpf", FLOAT_PREDICATES) if is_float(type) else ("cmpi", INT_PREDICATES)
        )
        predicate = self.random.choice(predicates)
        self.compute("i1", f"arith.{name} {predicate}, {a}, {b} : {self.spell(type)}", a, b)

    def select(self, type):
        condition = self.value("i1")
        a, b = self.value(type, near=condition), self.value(type, near=condition)
        types = f"{self.spell('i1')}, {self.spell(type)}"
        self.compute(type, f"arith.select {condition}, {a}, {b} : {types}", condition, a, b)

    def repeat(self, type):
        if earlier := [each for each in self.visible(type) if each in self.definition_of]:
            text, operands = self.definition_of[self.random.choice(earlier)]
            name = self.compute(type, text, *operands)
            if text.startswith("arith.constant"):
                self.constants.add(name)

    def write(self):
        for type in self.types * 2:
            self.argument(type)
        for _ in range(40):
            self.expression()
        self.function([value for value in self.scope if self.chance(0.7)] or self.scope)


class Program(Expressions):
    """Functions with buffers, loops, branches and calls. Each ends, and is defined, on any input.

    A function takes two buffers, which may be one, and returns an i8.
    """

    BUFFER = "memref<2xi8>"

    def __init__(self, seed):
        super().__init__(seed, types=["i1", "i8", "i8"])
        self.callees = []

    def some_ops(self, count, depth):
        kinds = [self.expression] * 5 + [self.load, self.load, self.store, self.guarded_division]
        nested = [self.choice, self.loop] * (depth > 0)
        for _ in range(count):
            kind = self.one_of(*kinds, *nested, self.any_call, self.allocate)
            kind(depth - 1) if kind in nested else kind()

    def element(self):
        index = self.literal("index", self.one_of(0, 0, 1))
        return f"{self.buffer()}[{index}] : {self.BUFFER}"

    def buffer(self):
        return self.random.choice(self.visible(self.BUFFER))

    def load(self):
        self.compute("i8", f"memref.load {self.element()}")

    def store(self):
        self.line(f"memref.store {self.value('i8')}, {self.element()}")

    def allocate(self):
        source = self.buffer()
        name = self.emit(self.BUFFER, f"memref.alloca() : {self.BUFFER}")
        self.line(f"memref.copy {source}, {name} : {self.BUFFER} to {self.BUFFER}")

    def any_call(self):
        if self.callees:
            arguments = [self.buffer(), self.buffer(), *map(self.value, ("i1", "i8", "i8"))]
            self.call(self.random.choice(self.callees), arguments, ["i8"])

    def body(self, depth, first=None):
        if first:
            self.compute("i8", first)
        self.some_ops(self.random.randint(1, 5), depth)
        return [self.value("i8")]

    def choice(self, depth):
        self.scf_if(self.value("i1"), ["i8"], lambda: self.body(depth))

    def loop(self, depth, bound=None, first=None):
        """Up to three iterations. `first` is the text of an op that starts each."""
        zero, one, start = self.literal("i8", 0), self.literal("i8", 1), self.value("i8")
        bounds = zero, bound or self.small_number(), one
        self.scf_for(bounds, [start], lambda *_: self.body(depth, first), "i8")

    def small_number(self):
        return self.compute("i8", f"arith.andi {self.value('i8')}, {self.literal('i8', 3)} : i8")

    def guarded_division(self):
        """Defined only because the loop does not run when the divisor is 0."""
        divisor = self.small_number()
        self.loop(0, divisor, f"arith.divui {self.value('i8')}, {divisor} : i8")

    def edge(self, block, blocks):
        target = self.random.randint(block + 1, min(block + 3, blocks - 1))
        return f"^b{target}({self.value('i8')}, {self.value('i8')} : i8, i8)"

    def terminator(self, block, blocks, fuel):
        roll = self.random.random()
        if block and roll < 0.15:
            return f"return {self.value('i8')} : i8"
        edges = [self.edge(block, blocks) for _ in range(3)]
        if roll < 0.4:
            return f"cf.br {edges[0]}"
        if roll < 0.55:
            cases = f"default: {edges[0]}, 0: {edges[1]}, 1: {edges[2]}"
            return f"cf.switch {self.value('i8')} : i8, [{cases}]"
        if roll < 0.7 and block:
            left = self.compute("i8", f"memref.load {fuel}[] : memref<i8>")
            less = self.compute("i8", f"arith.shrui {left}, {self.literal('i8', 1)} : i8")
            self.line(f"memref.store {less}, {fuel}[] : memref<i8>")
            again = self.compute("i1", f"arith.trunci {left} : i8 to i1")
            back = self.edge(self.random.randrange(block), block + 1)
            return f"cf.cond_br {again}, {back}, {edges[0]}"
        return f"cf.cond_br {self.value('i1')}, {edges[0]}, {edges[1]}"

    def write_function(self, name):
        for type in (self.BUFFER, self.BUFFER, "i1", "i8", "i8"):
            self.argument(type)
        blocks = self.one_of(1, 1, 3, 5, 8)
        if blocks > 1:
            fuel = self.op("memref.alloca() : memref<i8>")
            self.line(f"memref.store {self.literal('i8', 7)}, {fuel}[] : memref<i8>")
        self.some_ops(self.random.randint(2, 8), 2)
        if name == "@main":
            self.any_call()
        entry = list(self.scope)
        for block in range(1, blocks):
            self.line(self.terminator(block - 1, blocks, fuel))
            arguments = self.fresh_values(["i8", "i8"])
            self.scope[:] = entry + arguments
            self.line(f"^b{block}({arguments.declared}):")
            self.some_ops(self.one_of(0, 0, 1, 4), 1)
        self.function([self.value("i8")], "private " * (name != "@main") + name)
        self.callees.append(name)

    def write(self):
        for name in ("@helper0", "@helper1", "@main"):
            self.write_function(name)
