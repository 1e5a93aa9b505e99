"""Random programs of ops that rearrange tensors. Each is defined for all inputs.

The generator knows every size. Types and index lists hide some, behind constants or behind calls.
"""

from math import prod
from typing import NamedTuple

from support.generators.writer import Value, Writer
from support.text import listed

FILLS = ("%zero", "%minus_zero", "%scalar")


class Shaped(NamedTuple):
    name: str
    shape: tuple
    shown: tuple
    """The shape in the type, with None for `?`."""
    strides: tuple = ()
    offset: int | None = 0


def shown_by(entries):
    return tuple(entry if isinstance(entry, int) else None for entry in entries)


def spelled(numbers):
    return ["?" if number is None else str(number) for number in numbers]


def times(*factors):
    return 0 if 0 in factors else None if None in factors else prod(factors)


class Program(Writer):
    """`moves` are the names of the methods that take the latest value to the next."""

    moves = ()

    def write(self):
        self.helpers, self.returned = {}, []
        self.line("%zero = arith.constant 0.0 : f32", "%minus_zero = arith.constant -0.0 : f32")
        shape = tuple(self.one_of(1, 2, 3, 4, 6) for _ in range(self.random.randint(1, 3)))
        argument = Shaped("%in", shape, shape)
        self.argument(Tensors.type(argument), "%in")
        self.argument("f32", "%scalar")
        self.values = [value := self.start(argument)]
        for _ in range(self.random.randint(2, 7)):
            step = self.random.choice(self.moves)
            for _ in range(self.one_of(1, 1, 2)):
                value = getattr(self, step)(value) or value
                self.values.append(value)
        for each in (value, self.random.choice(self.values))[: self.random.randint(1, 2)]:
            self.observe(each)
        self.function(Value(*each) for each in self.returned)

    def opaque(self, name, type):
        if type not in self.helpers:
            self.helpers[type] = f"@same{len(self.helpers)}"
            with self.aside():
                self.function([self.argument(type)], f"private {self.helpers[type]}")
        return self.call(self.helpers[type], [Value(name, type)], [type])[0]

    def index(self, number):
        if self.chance(0.3):
            sources = [(v, d) for v in self.values for d, n in enumerate(v.shape) if n == number]
            if sources:
                return self.dim(*self.random.choice(sources))
        name = self.constant(number)
        return self.opaque(name, "index") if self.chance(0.3) else name

    def entries(self, numbers):
        return [self.index(number) if self.chance(0.3) else number for number in numbers]

    def dim(self, value, dim):
        index = self.constant(dim)
        return self.op(f"{self.dialect}.dim {value.name}, {index} : {self.type(value)}")

    def convert(self, op, source, middle, result, word="to"):
        types = f"{self.type(source)} {word} {self.type(result)}"
        return result._replace(name=self.op(f"{self.dialect}.{op} {source.name}{middle} : {types}"))

    def hide(self, shape):
        return tuple(None if self.chance(0.5) else size for size in shape)

    def cast(self, value):
        result = self.convert("cast", value, "", value._replace(shown=self.hide(value.shape)))
        if self.chance(0.3):
            return result._replace(name=self.opaque(result.name, self.type(result)))
        return result

    def box(self, shape):
        """The index lists of a slice, and for each dimension that it keeps, its place and size."""
        rows = []
        for extent in shape:
            stride = self.one_of(1, 1, 1, 2)
            size = self.random.randint(1, (extent - 1) // stride + 1)
            offset = self.random.randint(0, extent - 1 - (size - 1) * stride)
            rows.append((0, extent, 1) if self.chance(0.4) else (offset, size, stride))
        lists = [self.entries(row[column] for row in rows) for column in range(3)]
        kept = {d: row[1] for d, row in enumerate(rows) if lists[1][d] != 1 or self.chance(0.6)}
        part = Shaped("", tuple(kept.values()), shown_by(lists[1][dim] for dim in kept))
        return lists, kept, part

    def groups(self, rank):
        groups = []
        for dim in range(rank):
            if groups and self.chance(0.5):
                groups[-1].append(dim)
            else:
                groups.append([dim])
        return groups

    def collapse(self, value):
        groups = self.groups(len(value.shape))
        shape, shown = (
            tuple(times(*(sizes[dim] for dim in group)) for group in groups)
            for sizes in (value.shape, value.shown)
        )
        return self.convert("collapse_shape", value, f" {groups}", Shaped("", shape, shown), "into")

    def expand(self, value):
        groups, shape, sizes = [], [], []
        for size, shown in zip(value.shape, value.shown, strict=True):
            factor = self.random.choice([each for each in range(1, size + 1) if size % each == 0])
            parts = [factor, size // factor] if len(shape) < 4 and self.chance(0.6) else [size]
            groups.append(list(range(len(shape), len(shape) + len(parts))))
            shape += parts
            for dim in [] if shown else {self.random.randrange(len(parts)) for _ in parts}:
                parts[dim] = self.index(parts[dim])
            sizes += parts
        middle = f" {groups} output_shape [{listed(sizes)}]"
        result = Shaped("", tuple(shape), shown_by(sizes))
        return self.convert("expand_shape", value, middle, result, "into")

    def regroup(self, value):
        first, second = self.random.sample([self.collapse, self.expand], 2)
        return first(value) if self.chance(0.3) else second(first(value))

    def query(self, value):
        if value.shape:
            self.returned.append(
                (self.dim(value, self.random.randrange(len(value.shape))), "index")
            )

    def place(self, value):
        return listed(self.index(self.random.randrange(size)) for size in value.shape)


def brackets(lists):
    return " ".join(f"[{listed(entries)}]" for entries in lists)


class Tensors(Program):
    dialect = "tensor"
    moves = (
        *("cast", "cast", "slice", "insert_slice", "regroup", "regroup", "reshape", "pad"),
        *("concat", "query", "element", "known", "transpose", "broadcast", "repack"),
    )

    @staticmethod
    def type(value):
        return f"tensor<{'x'.join([*spelled(value.shown), 'f32'])}>"

    def start(self, argument):
        return argument

    def observe(self, value):
        self.returned.append((value.name, self.type(value)))

    def made(self, op, value):
        return value._replace(name=self.op(f"{op} {self.type(value)}"))

    def sizes(self, value):
        pairs = zip(value.shape, value.shown, strict=True)
        return listed(self.index(size) for size, shown in pairs if shown is None)

    def empty(self, value):
        return self.made(f"tensor.empty({self.sizes(value)}) :", value)

    def typed(self, value):
        return f"{value.name} : {self.type(value)}"

    def known(self, value):
        fill, kind = self.random.choice(FILLS), self.random.randrange(4)
        if kind == 0:
            init = self.typed(self.empty(value) if not value.name or self.chance(0.5) else value)
            return self.made(f"linalg.fill ins({fill} : f32) outs({init}) ->", value)
        if kind == 1:
            sizes = self.sizes(value)
            return self.made(f"tensor.splat {fill}{sizes and f'[{sizes}]'} :", value)
        exact = value._replace(shown=value.shape)
        if kind == 2:
            made = self.made(f"arith.constant dense<{self.one_of('0.0', '-0.0')}> :", exact)
        else:
            choices = FILLS[: self.random.randint(2, 3)]
            elements = listed(self.random.choices(choices, k=prod(value.shape)))
            made = self.made(f"tensor.from_elements {elements} :", exact)
        return self.convert("cast", made, "", value)

    def slice(self, value):
        lists, _, part = self.box(value.shape)
        return self.convert("extract_slice", value, brackets(lists), part)

    def insert_slice(self, value):
        lists, _, part = self.box(value.shape)
        box = brackets(lists)
        for _ in range(self.random.randint(1, 2)):
            if self.chance(0.4):
                like = [each for each in self.values if each.shape == value.shape]
                source = self.convert("extract_slice", self.one_of(value, *like), box, part)
            else:
                source = self.known(part)
            text = f"{source.name} into {value.name}{box} : {self.type(source)} into"
            value = self.made(f"tensor.insert_slice {text}", value)
        return self.convert("extract_slice", value, box, part) if self.chance(0.3) else value

    def reshape(self, value):
        if not value.shape:
            return None
        shape = tuple(self.random.sample(value.shape, len(value.shape)))
        type = f"tensor<{len(shape)}xindex>"
        sizes = self.op(f"tensor.from_elements {listed(map(self.index, shape))} : {type}")
        text = f"tensor.reshape {value.name}({sizes}) : ({self.type(value)}, {type}) ->"
        return self.made(text, Shaped("", shape, self.hide(shape)))

    def pad(self, value):
        if not value.shape or prod(value.shape) > 100:
            return None
        pairs = [self.random.choices([-1, 0, 0, 0, 1, 2], k=2) for _ in value.shape]
        pairs = [p if sum(p) + n > 0 else [0, 0] for p, n in zip(pairs, value.shape, strict=True)]
        low, high = (self.entries(pair[side] for pair in pairs) for side in (0, 1))
        shape = tuple(size + sum(pair) for size, pair in zip(value.shape, pairs, strict=True))
        terms = zip(shape, value.shown, shown_by(low), shown_by(high), strict=True)
        shown = tuple(None if None in row and self.chance(0.6) else row[0] for row in terms)
        args = listed(f"%i{dim}: index" for dim in range(len(shape)))
        body = f"{{ ^bb0({args}): tensor.yield {self.random.choice(FILLS)} : f32 }}"
        middle = f" low[{listed(low)}] high[{listed(high)}] {body}"
        return self.convert("pad", value, middle, Shaped("", shape, shown))

    def concat(self, value):
        if not value.shape or prod(value.shape) > 100:
            return None
        makers = self.random.choices([self.cast, self.known], k=self.random.randint(1, 3))
        pieces = [make(value) for make in makers]
        dim = self.random.randrange(len(value.shape))
        shape = tuple(n * len(pieces) if d == dim else n for d, n in enumerate(value.shape))
        names, types = listed(each.name for each in pieces), listed(map(self.type, pieces))
        text = f"tensor.concat dim({dim}) {names} : ({types}) ->"
        return self.made(text, Shaped("", shape, self.hide(shape)))

    def element(self, value):
        place, element = self.place(value), self.random.choice(FILLS)
        if self.chance(0.5):
            value = self.made(f"tensor.insert {element} into {value.name}[{place}] :", value)
        place = place if self.chance(0.5) else self.place(value)
        read = self.op(f"tensor.extract {value.name}[{place}] : {self.type(value)}")
        self.returned.append((read, "f32"))
        return value

    def move(self, op, value, result, attribute):
        init = self.known(result) if self.chance(0.3) else self.empty(result)
        text = f"linalg.{op} ins({self.typed(value)}) outs({self.typed(init)}) {attribute}"
        return result._replace(name=self.op(text))

    def transpose(self, value):
        order = self.random.sample(range(len(value.shape)), len(value.shape))
        shape, shown = (tuple(sizes[dim] for dim in order) for sizes in (value.shape, value.shown))
        return self.move("transpose", value, Shaped("", shape, shown), f"permutation = {order}")

    def broadcast(self, value):
        if len(value.shape) > 3:
            return None
        at = self.random.randint(0, len(value.shape))
        shape, shown = ((*sizes[:at], 2, *sizes[at:]) for sizes in (value.shape, value.shown))
        return self.move("broadcast", value, Shaped("", shape, shown), f"dimensions = [{at}]")

    def repack(self, value):
        """Packs the last dimension, and unpacks all of it or a little less."""
        if not value.shape:
            return None
        size, tile = value.shape[-1], self.random.randint(1, 3)
        count = -(-size // tile)
        shape = (*value.shape[:-1], count, tile)
        packed = Shaped("", shape, (*self.hide(shape[:-1]), tile))
        tiling = f"inner_dims_pos = [{len(value.shape) - 1}] inner_tiles = [{tile}]"

        def relayout(op, source, result, padding=""):
            dest = self.empty(result)
            text = f"{source.name} {padding} {tiling} into {dest.name} : {self.type(source)} ->"
            return self.made(f"linalg.{op} {text}", result)

        needs_padding = size % tile or self.chance(0.5)
        padding = f"padding_value({self.random.choice(FILLS)} : f32)" if needs_padding else ""
        shape = (*value.shape[:-1], self.random.choice([size, (count - 1) * tile + 1]))
        plain = Shaped("", shape, self.hide(shape))
        plain = relayout("unpack", relayout("pack", value, packed, padding), plain)
        if self.chance(0.5):
            return plain
        return relayout("pack", plain, packed, f"padding_value({self.random.choice(FILLS)} : f32)")
