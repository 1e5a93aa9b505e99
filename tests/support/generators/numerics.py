"""Random programs over many element types, which LLVM can compile and which avoid undefined
behaviour. Poison may arise, from a shift or a conversion."""

from irtool.check.compare.sampling import Sampler
from irtool.ir.types import FloatType, IntegerType
from support.generators.writer import Writer
from support.text import tensor_type

ROWS, COLUMNS = 4, 6
INTEGERS, FLOATS = ("i1", "i8", "i16", "i32", "i64"), ("f32", "f64")

_INTEGER_OPS = "addi subi muli andi ori xori maxsi maxui minsi minui shli shrsi shrui"
_DIVISIONS = "divsi divui remsi remui ceildivsi ceildivui floordivsi"
_FLOAT_OPS = "addf subf mulf divf remf maximumf minimumf"
_FLOAT_FUNCTIONS = "absf ceil floor trunc round roundeven sqrt"
_INTEGER_PREDICATES = "eq ne slt sle sgt sge ult ule ugt uge"
_FLOAT_PREDICATES = "oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno"


class NumericProgram(Writer):
    """Its @main takes matrices and returns all it computes. Their kind is (element, shape)."""

    def __init__(self, seed, steps=6):
        super().__init__(seed)
        self.length = steps
        self.elements = [self.random.choice(INTEGERS[1:]), self.random.choice(FLOATS)] * 2
        self.statements = [self.map, self.map, self.map, self.reduce, self.product, self.loop]

    def spell(self, kind):
        return tensor_type(kind[1], kind[0]) if isinstance(kind, tuple) else kind

    def write(self):
        for element in self.elements:
            self.argument((element, (ROWS, COLUMNS)))
        self.steps(self.length)
        self.function(self.scope[len(self.elements) :])

    def inputs(self, style):
        sampler = Sampler(self.seed)
        types = [FloatType(e) if e in FLOATS else IntegerType(int(e[1:])) for e in self.elements]
        return [sampler.array(style, (ROWS, COLUMNS), type) for type in types]

    def word(self, words):
        return self.random.choice(words.split())

    def of(self, type):
        if (known := self.visible(type)) and self.chance(0.85):
            return self.random.choice(known)
        number = self.random.randint(0, 1) if type == "i1" else self.random.randint(-3, 7)
        return self.keep(self.constant(number / 2 if type in FLOATS else number, type))

    def grow(self):
        a = self.random.choice(self.scope[-3:])
        type = a.type
        b, kind = self.of(type), self.random.random()
        if kind < 0.2:
            self.convert(a, type)
        elif kind < 0.35:
            op, words = ("f", _FLOAT_PREDICATES) if type in FLOATS else ("i", _INTEGER_PREDICATES)
            flag = self.emit("i1", f"arith.cmp{op} {self.word(words)}, {a}, {b} : {type}")
            self.emit(type, f"arith.select {flag}, {self.of(type)}, {b} : {type}")
        elif type in FLOATS and kind < 0.5:
            self.emit(type, f"math.{self.word(_FLOAT_FUNCTIONS)} {a} : {type}")
        elif type in FLOATS:
            self.emit(type, f"arith.{self.word(_FLOAT_OPS)} {a}, {b} : {type}")
        elif kind < 0.45:
            self.emit(type, f"math.{self.word('absi ctlz cttz ctpop')} {a} : {type}")
        elif kind < 0.6 and type != "i1":
            divisor = self.random.choice((-7, -2, 2, 3, 5))
            b = self.emit(type, f"arith.constant {divisor} : {type}")
            self.emit(type, f"arith.{self.word(_DIVISIONS)} {a}, {b} : {type}")
        else:
            op = self.word(_INTEGER_OPS)
            if op.startswith("sh") and type != "i1":
                b = self.emit(type, f"arith.constant {self.random.randrange(8)} : {type}")
            self.emit(type, f"arith.{op} {a}, {b} : {type}")

    def convert(self, a, source, target=None):
        target = target or self.random.choice(
            [type for type in INTEGERS + FLOATS if type != source]
        )
        widens = int(target[1:]) > int(source[1:])
        ops = {
            "ii": "extsi extui" if widens else "trunci",
            "ff": "extf" if widens else "truncf",
            "if": "sitofp uitofp",
            "fi": "fptosi fptoui",
        }
        op = self.word(ops[source[0] + target[0]])
        self.emit(target, f"arith.{op} {a} : {source} to {target}")

    def operands(self):
        """Two whole matrices of one element type, from among the inputs."""
        first = self.random.randrange(2)
        return self.arguments[first], self.arguments[first + 2], self.elements[first]

    def filled(self, element, *shape):
        return self.constant("1.5" if element in FLOATS else "1", (element, shape))

    def map(self):
        def body(*scalars):
            self.scope += scalars[:3]
            for _ in range(self.random.randint(1, 4)):
                self.grow()
            if self.scope[-1].type != element:
                self.convert(self.scope[-1], self.scope[-1].type, element)
            return self.scope[-1:]

        whole = [value for value in self.scope if value.kind[1] == (ROWS, COLUMNS)]
        inputs = self.random.choices(whole, k=3)
        elements = [value.kind[0] for value in inputs]
        element = self.one_of(*elements * 4, *INTEGERS, *FLOATS)
        init = self.filled(element, ROWS, COLUMNS)
        self.scope += self.linalg_generic(
            inputs, [init], [None] * 4, ["parallel"] * 2, [*elements, element], body
        )

    def reduce(self):
        (source, _, element), axis = self.operands(), self.random.randrange(2)
        init = self.filled(element, ROWS if axis else COLUMNS)
        ops = "addf mulf maximumf minimumf" if element in FLOATS else "addi muli xori maxsi minui"
        operands = f"ins({source} : {source.type}) outs({init} : {init.type})"
        self.emit(
            init.kind,
            f"linalg.reduce {{ arith.{self.word(ops)} }} {operands} dimensions = [{axis}]",
        )

    def product(self):
        a, b, element = self.operands()
        if self.chance(0.5):
            init = self.filled(element, ROWS, ROWS)
            maps = ", ".join(f"affine_map<(m, n, k) -> ({e})>" for e in ("m, k", "n, k", "m, n"))
            name = f"matmul indexing_maps = [{maps}]"
        else:
            name, init = "conv_2d", self.filled(element, ROWS - 1, COLUMNS - 2)
            window = tensor_type((2, 3), element)
            b = self.op(
                f"tensor.extract_slice {b}[1, 0] [2, 3] [1, 2] : {b.type} to {window}", window
            )
        operands = f"ins({a}, {b} : {a.type}, {b.type}) outs({init} : {init.type})"
        self.emit(init.kind, f"linalg.{name} {operands} -> {init.type}")

    def loop(self):
        def body(i, t):
            row = self.op(f"affine.apply affine_map<(i) -> ((i floordiv 2) mod {ROWS})>({i})")
            column = self.op(f"affine.apply affine_map<(i) -> ((i * 5 - 7) mod {COLUMNS})>({i})")
            x, y = (
                self.op(f"tensor.extract {m}[{row}, {column}] : {t.type}", element) for m in (t, b)
            )
            update = f"{self.arith(name, x, y)} into {t}[{row}, {bounds[0]}]"
            return [self.op(f"tensor.insert {update} : {t.type}", t.kind)]

        a, b, element = self.operands()
        name = self.word("addf subf mulf" if element in FLOATS else "addi subi xori")
        bounds = [self.constant(self.random.randint(*ends)) for ends in ((0, 2), (5, 20), (1, 3))]
        self.scf_for(bounds, [a], body)
