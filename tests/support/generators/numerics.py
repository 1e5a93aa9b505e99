"""Random programs over many element types, which LLVM can compile and which avoid undefined
behaviour. Poison may arise, from a shift or a conversion."""

from random import Random

from irtool.check.compare.sampling import Sampler
from irtool.ir.types import FloatType, IntegerType
from support.text import tensor_type

ROWS, COLUMNS = 4, 6
INTEGERS, FLOATS = ("i1", "i8", "i16", "i32", "i64"), ("f32", "f64")

_INTEGER_OPS = "addi subi muli andi ori xori maxsi maxui minsi minui shli shrsi shrui"
_DIVISIONS = "divsi divui remsi remui ceildivsi ceildivui floordivsi"
_FLOAT_OPS = "addf subf mulf divf remf maximumf minimumf"
_FLOAT_FUNCTIONS = "absf ceil floor trunc round roundeven sqrt"
_INTEGER_PREDICATES = "eq ne slt sle sgt sge ult ule ugt uge"
_FLOAT_PREDICATES = "oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno"
_IDENTITY = "affine_map<(i, j) -> (i, j)>"


def _matrix(element, shape=(ROWS, COLUMNS)):
    return tensor_type(shape, element)


class _Scalars:
    """Writes scalar ops over the values that it has so far."""

    def __init__(self, random, prefix, values):
        self.random, self.prefix, self.values, self.lines = random, prefix, list(values), []

    def pick(self, words):
        return self.random.choice(words.split())

    def emit(self, text, type):
        name = f"%{self.prefix}{len(self.lines)}"
        self.lines.append(f"{name} = {text}")
        self.values.append((name, type))
        return name

    def of(self, type):
        known = [name for name, each in self.values if each == type]
        if known and self.random.random() < 0.85:
            return self.random.choice(known)
        number = self.random.randint(0, 1) if type == "i1" else self.random.randint(-3, 7)
        return self.emit(
            f"arith.constant {number / 2 if type in FLOATS else number} : {type}", type
        )

    def grow(self):
        a, type = self.random.choice(self.values[-3:])
        b, kind = self.of(type), self.random.random()
        if kind < 0.2:
            self._convert(a, type)
        elif kind < 0.35:
            op, words = ("f", _FLOAT_PREDICATES) if type in FLOATS else ("i", _INTEGER_PREDICATES)
            flag = self.emit(f"arith.cmp{op} {self.pick(words)}, {a}, {b} : {type}", "i1")
            self.emit(f"arith.select {flag}, {self.of(type)}, {b} : {type}", type)
        elif type in FLOATS and kind < 0.5:
            self.emit(f"math.{self.pick(_FLOAT_FUNCTIONS)} {a} : {type}", type)
        elif type in FLOATS:
            self.emit(f"arith.{self.pick(_FLOAT_OPS)} {a}, {b} : {type}", type)
        elif kind < 0.45:
            self.emit(f"math.{self.pick('absi ctlz cttz ctpop')} {a} : {type}", type)
        elif kind < 0.6 and type != "i1":
            divisor = self.random.choice((-7, -2, 2, 3, 5))
            b = self.emit(f"arith.constant {divisor} : {type}", type)
            self.emit(f"arith.{self.pick(_DIVISIONS)} {a}, {b} : {type}", type)
        else:
            op = self.pick(_INTEGER_OPS)
            if op.startswith("sh") and type != "i1":
                b = self.emit(f"arith.constant {self.random.randrange(8)} : {type}", type)
            self.emit(f"arith.{op} {a}, {b} : {type}", type)

    def _convert(self, a, source):
        target = self.random.choice([type for type in INTEGERS + FLOATS if type != source])
        widens = int(target[1:]) > int(source[1:])
        ops = {
            "ii": "extsi extui" if widens else "trunci",
            "ff": "extf" if widens else "truncf",
            "if": "sitofp uitofp",
            "fi": "fptosi fptoui",
        }
        op = self.pick(ops[source[0] + target[0]])
        self.emit(f"arith.{op} {a} : {source} to {target}", target)


class NumericProgram:
    """`text` has a @main of matrices that returns every matrix it computes."""

    def __init__(self, seed, steps=6):
        self._random = random = Random(seed)
        self._seed = seed
        self._elements = [random.choice(INTEGERS[1:]), random.choice(FLOATS)] * 2
        self._values = [(f"%in{n}", each, (ROWS, COLUMNS)) for n, each in enumerate(self._elements)]
        arguments = ", ".join(f"{name}: {_matrix(each)}" for name, each, _ in self._values)
        self._lines = []
        makers = (self._map, self._map, self._map, self._reduce, self._product, self._loop)
        for _ in range(steps):
            random.choice(makers)(f"%v{len(self._values)}")
        results = self._values[len(self._elements) :]
        types = ", ".join(_matrix(element, shape) for _, element, shape in results)
        self._lines.append(f"return {', '.join(name for name, _, _ in results)} : {types}")
        body = "\n  ".join(self._lines)
        self.text = f"func.func @main({arguments}) -> ({types}) {{\n  {body}\n}}\n"

    def inputs(self, style):
        sampler = Sampler(self._seed)
        types = [FloatType(e) if e in FLOATS else IntegerType(int(e[1:])) for e in self._elements]
        return [sampler.array(style, (ROWS, COLUMNS), type) for type in types]

    def _operands(self):
        """Two whole matrices of one element type, from among the inputs."""
        first = self._random.randrange(2)
        return f"%in{first}", f"%in{first + 2}", self._elements[first]

    def _filled(self, name, element, shape):
        type, number = _matrix(element, shape), "1.5" if element in FLOATS else "1"
        self._lines.append(f"{name}_init = arith.constant dense<{number}> : {type}")
        self._values.append((name, element, shape))
        return f"{name}_init : {type}"

    def _map(self, name):
        whole = [value for value in self._values if value[2] == (ROWS, COLUMNS)]
        inputs = [self._random.choice(whole) for _ in range(3)]
        arguments = [(f"%a{n}", element) for n, (_, element, _) in enumerate(inputs)]
        body = _Scalars(self._random, "s", arguments)
        for _ in range(self._random.randint(1, 4)):
            body.grow()
        result, element = body.values[-1]
        names, types = (
            ", ".join(each) for each in zip(*[(n, _matrix(e)) for n, e, _ in inputs], strict=True)
        )
        init = self._filled(name, element, (ROWS, COLUMNS))
        self._lines += [
            f"{name} = linalg.generic {{indexing_maps = [{', '.join([_IDENTITY] * 4)}],",
            f'  iterator_types = ["parallel", "parallel"]}} ins({names} : {types}) outs({init}) {{',
            f"^bb0({', '.join(f'{a}: {e}' for a, e in arguments)}, %out: {element}):",
            *body.lines,
            f"linalg.yield {result} : {element}",
            f"}} -> {_matrix(element)}",
        ]

    def _reduce(self, name):
        source, _, element = self._operands()
        axis = self._random.randrange(2)
        init = self._filled(name, element, (ROWS if axis else COLUMNS,))
        ops = "addf mulf maximumf minimumf" if element in FLOATS else "addi muli xori maxsi minui"
        self._lines.append(
            f"{name} = linalg.reduce {{ arith.{self._random.choice(ops.split())} }} "
            f"ins({source} : {_matrix(element)}) outs({init}) dimensions = [{axis}]"
        )

    def _product(self, name):
        a, b, element = self._operands()
        whole, window = _matrix(element), _matrix(element, (2, 3))
        if self._random.random() < 0.5:
            init = self._filled(name, element, (ROWS, ROWS))
            maps = ", ".join(f"affine_map<(m, n, k) -> ({e})>" for e in ("m, k", "n, k", "m, n"))
            call = f"matmul indexing_maps = [{maps}] ins({a}, {b} : {whole}, {whole})"
        else:
            init = self._filled(name, element, (ROWS - 1, COLUMNS - 2))
            self._lines.append(
                f"{name}_w = tensor.extract_slice {b}[1, 0] [2, 3] [1, 2] : {whole} to {window}"
            )
            call = f"conv_2d ins({a}, {name}_w : {whole}, {window})"
        self._lines.append(f"{name} = linalg.{call} outs({init}) -> {init.partition(' : ')[2]}")

    def _loop(self, name):
        a, b, element = self._operands()
        type, random = _matrix(element), self._random
        op = random.choice(
            ("addf", "subf", "mulf") if element in FLOATS else ("addi", "subi", "xori")
        )
        bounds = (random.randint(0, 2), random.randint(5, 20), random.randint(1, 3))
        self._values.append((name, element, (ROWS, COLUMNS)))
        self._lines += [
            *[f"{name}_{n} = arith.constant {bound} : index" for n, bound in enumerate(bounds)],
            f"{name} = scf.for %i = {name}_0 to {name}_1 step {name}_2",
            f"  iter_args(%t = {a}) -> ({type}) {{",
            f"%row = affine.apply affine_map<(i) -> ((i floordiv 2) mod {ROWS})>(%i)",
            f"%column = affine.apply affine_map<(i) -> ((i * 5 - 7) mod {COLUMNS})>(%i)",
            f"%x = tensor.extract %t[%row, %column] : {type}",
            f"%y = tensor.extract {b}[%row, %column] : {type}",
            f"%z = arith.{op} %x, %y : {element}",
            f"%next = tensor.insert %z into %t[%row, {name}_0] : {type}",
            f"scf.yield %next : {type}",
            "}",
        ]
