"""Seeded random text for types and attributes. Most of it is valid, and some of it is not."""

from math import prod

from irtool.ir.floats import FORMATS
from irtool.syntax.versions import NEW_TYPES
from support.generators.writer import Writer

INTEGERS = [
    "i1",
    "i3",
    "i8",
    "i16",
    "i32",
    "i64",
    "i65",
    "i128",
    "si1",
    "si8",
    "ui1",
    "ui8",
    "index",
]
STRINGS = ['""', '"a"', '"b c"', r'"\00\n\t\"\\"', r'"\FF\c3\a9"', '"é→"', '"// <"']


class Samples(Writer):
    def __init__(self, seed, *, beyond_f64=False):
        """`beyond_f64` allows the f80 and f128 values that mlir-opt cannot print faithfully."""
        self.beyond_f64 = beyond_f64
        super().__init__(seed)
        self.choose = self.random.choice

    def some(self, make, most=3, least=0):
        return ", ".join(make() for _ in range(self.random.randint(least, most)))

    def maybe(self, text, chance=0.5):
        return text if self.chance(chance) else ""

    def integer(self, type):
        width = 64 if type == "index" else int(type.lstrip("sui"))
        value = self.random.getrandbits(self.choose([width, width - 1, min(width, 2)]))
        sign = self.maybe("-", 0.3) if value and type[0] != "u" else ""
        return sign + self.choose([str, str, hex])(value)

    def float(self, type):
        if self.chance(0.5) and (self.beyond_f64 or FORMATS[type].width <= 64):
            bits = self.random.getrandbits(FORMATS[type].width)
            # x87 wants the leading bit of a normal number set.
            return hex(bits | 1 << 63 | 1 << 64 if type == "f80" else bits)
        sign = "" if type == "f8E8M0FNU" else self.maybe("-")
        digits = self.random.randrange(10 ** self.random.randint(1, 9))
        exponent = self.maybe(f"e{self.random.randint(-45, 40)}", 0.3)
        return (
            f"{sign}{digits / 10 ** self.random.randint(0, 9):.{self.choose([1, 3, 9])}f}{exponent}"
        )

    def scalar_type(self):
        return self.choose(
            self.choose([INTEGERS, [name for name in FORMATS if name not in NEW_TYPES]])
        )

    def scalar(self, type):
        return self.float(type) if type in FORMATS else self.integer(type)

    def typed_number(self):
        type = self.scalar_type()
        return f"{self.scalar(type)} : {type}"

    def dense(self):
        scalar = self.scalar_type()
        is_complex = scalar not in ("index", "i1", "si1", "ui1") and self.chance(0.2)
        shape = [self.choose([1, 2, 3, 3, 11]) for _ in range(self.random.randint(0, 2))]

        def element():
            real, imaginary = self.scalar(scalar), self.scalar(scalar)
            return f"({real}, {imaginary})" if is_complex else real

        pool = [element() for _ in range(self.choose([1, 2, min(prod(shape), 4)]))]

        def rows(sizes):
            if not sizes:
                return self.choose(pool)
            return "[" + ", ".join(rows(sizes[1:]) for _ in range(sizes[0])) + "]"

        type = f"complex<{scalar}>" if is_complex else scalar
        sizes = "".join(f"{size}x" for size in shape)
        return f"dense<{rows(self.choose([shape, shape, []]))}> : tensor<{sizes}{type}>"

    def affine_expr(self, depth=3, names=("i", "j", "m", "n")):
        if depth == 0 or self.chance(0.15):
            return self.choose([*names, *names, "0", "1", "2", "3", "4", "6", "-1", "-2", "-4"])
        left = self.affine_expr(depth - 1, names)
        operator = self.choose(["+", "+", "-", "-", "*", "*", "floordiv", "ceildiv", "mod", "near"])
        if operator in "+-":
            return f"{self.maybe('-', 0.1)}({left} {operator} {self.affine_expr(depth - 1, names)})"
        right = self.affine_expr(self.choose([0, 0, 0, 1]), ("m", "n", "2", "4"))
        if operator == "near":
            factor = self.choose([right, right, "2"])
            return f"{left} - (({left}) floordiv ({right})) * ({factor})"
        return self.choose(["({} {} {})", "{} {} ({})"]).format(f"({left})", operator, right)

    def affine_map(self):
        return f"affine_map<(i, j)[m, n] -> ({self.some(self.affine_expr, 2)})>"

    def affine_set(self):
        def constraint():
            return f"{self.affine_expr(2)} {self.choose(['>=', '<=', '=='])} {self.affine_expr(1)}"

        return f"affine_set<(i, j)[m, n] : ({self.some(constraint)})>"

    def location(self, depth=2):
        flat = ["unknown", '"f":1', '"f":1:2', '"f":1:2 to :7', '"g":1:2 to 3:4', *STRINGS]
        if depth == 0 or self.chance(0.3):
            return self.choose(flat)

        def inner():
            return self.location(depth - 1)

        metadata = self.maybe(f"<{self.attribute(0)}>", 0.3)
        return self.choose(
            [
                f'"n"({inner()})',
                f"callsite({inner()} at {inner()})",
                f"fused{metadata}[{self.some(inner)}]",
            ]
        )

    def type(self, depth=2):
        if depth == 0:
            return self.scalar_type()

        def inner():
            return self.type(self.random.randrange(depth))

        element = self.scalar_type()
        sizes = "".join(self.choose(["?x", "0x", "4 x ", "17x"]) for _ in range(2))
        layout = self.choose(["", ", strided<[?, -1], offset: 3>", ", " + self.affine_map()])
        space = self.choose(["", ", 0", ", 1", ", 2 : i32", ', "shared"'])
        return self.choose(
            [
                lambda: f"tensor<{sizes}{element}{self.maybe(f', [{self.attribute(depth - 1)}]')}>",
                lambda: f"memref<{sizes}{element}{layout}{space}>",
                lambda: self.choose([f"tensor<*x{element}>", f"memref<*x{element}{space}>"]),
                lambda: f"vector<{self.choose(['', '2x', '2x[4]x'])}{element}>",
                lambda: f"tuple<{self.some(inner, self.choose([3, 20]))}>",
                lambda: f"({self.some(inner)}) -> ({self.some(inner)})",
                lambda: self.choose(
                    ["none", "complex<f32>", "!x.y", "!x<y<[1], (z) -> w>>", '!x<"y">']
                ),
            ]
        )()

    def attribute(self, depth=2):
        leaves = [
            self.typed_number,
            self.dense,
            self.affine_map,
            self.affine_set,
            lambda: self.choose(STRINGS) + self.maybe(" : i32", 0.2),
            lambda: self.choose(
                ["unit", "true", "7", "2.5", '@a::@"b c"', "#x.y<1> : i8", "#x<a b>"]
            ),
            lambda: f"array<f32: {self.some(lambda: self.float('f32'), least=1)}>",
            lambda: f"array<i8: {self.some(lambda: self.integer('i8'), least=1)}>",
            lambda: f"sparse<[[0, 1], [1, 1]], [{self.float('f16')}, 1.0]> : tensor<2x2xf16>",
        ]

        def inner():
            return self.attribute(depth - 1)

        def dictionary():
            keys = self.random.sample(["a", "B", "dense", '"c d"', r'"\FF"', '"é"'], 3)
            return "{" + ", ".join(key + self.maybe(" = " + inner(), 0.8) for key in keys) + "}"

        nests = [
            dictionary,
            lambda: f"[{self.some(inner, 4)}]",
            lambda: self.type(depth),
            lambda: f"loc({self.location(depth)})",
        ]
        return self.choose(nests if depth and self.chance(0.7) else leaves)()
