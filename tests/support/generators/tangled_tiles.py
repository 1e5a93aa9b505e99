"""Random integer programs in which padded axes cross, repeat and escape. Many must be declined."""

import itertools

from support.text import tensor_type

WIDE = 8
_COMBINERS = ["addi", "addi", "muli", "xori", "andi", "ori", "maxsi", "minsi", "maxui", "minui"]


def _type(shape, element="i16"):
    return tensor_type(shape, element)


def _list(numbers):
    return ", ".join(map(str, numbers))


class _Writer:
    def __init__(self, random):
        self.random, self.lines, self.shapes = random, [], {}
        self._names = (f"%v{number}" for number in itertools.count())

    def value(self, text, shape=None):
        name = next(self._names)
        self.lines.append(f"{name} = {text}")
        if shape is not None:
            self.shapes[name] = tuple(shape)
        return name

    def combiner(self):
        return "subi" if self.random.random() < 0.04 else self.random.choice(_COMBINERS)

    def number(self):
        return self.random.choice([0, 1, -1, 3, 32767, -32768])


class _Linalg(_Writer):
    def __init__(self, random):
        super().__init__(random)
        self.arguments = ["%scalar: i16"]

    def argument(self, shape):
        self.arguments.append(f"%in{len(self.arguments)}: {_type(shape)}")
        return f"%in{len(self.arguments) - 1}"

    def scalar(self):
        is_constant = self.random.random() < 0.7
        return self.value(f"arith.constant {self.number()} : i16") if is_constant else "%scalar"

    def other(self, shape):
        """A tensor that no pad made."""
        chance, type = self.random.random(), _type(shape)
        if chance < 0.1 or (WIDE not in shape and chance < 0.7):
            return self.argument(shape)
        if chance < 0.2 and len(shape) == 1:
            return self.value(f"arith.constant dense<{list(range(shape[0]))}> : {type}")
        return self.value(f"tensor.splat {self.scalar()} : {type}")

    def pad(self, source, shape, result):
        low = [
            self.random.choice([0, 0, 1, -1]) * (a != b) for a, b in zip(shape, result, strict=True)
        ]
        high = [b - a - before for a, b, before in zip(shape, result, low, strict=True)]
        block = f"^bb0({_list(f'%i{n}: index' for n in range(len(shape)))}):"
        return self.value(
            f"tensor.pad {source} low{low} high{high} {{\n{block}\n"
            f"tensor.yield {self.scalar()} : i16\n}} : {_type(shape)} to {_type(result)}",
            result,
        )

    def source(self):
        result = self.random.choice([(WIDE,), (2, WIDE), (WIDE, 2), (WIDE, WIDE)])
        shape = [self.random.choice([1, 2, 3, 5]) if size == WIDE else size for size in result]
        return self.pad(self.argument(shape), shape, result)

    def nest(self, tiles, reduces_all=False):
        random, sizes, maps = self.random, [], []
        for tile in tiles:
            maps.append([])
            for size in self.shapes[tile]:
                shared = [n for n, each in enumerate(sizes) if each == size]
                shared = [n for n in shared if n not in maps[-1] or random.random() < 0.1]
                if not shared or (len(sizes) < 3 and random.random() < 0.15):
                    shared = [len(sizes)]
                    sizes.append(size)
                maps[-1].append(random.choice(shared))
        loops = range(len(sizes))
        kept = [
            n
            for n in loops
            if random.random() < (0.7 if sizes[n] != WIDE else 0.7 * (not reduces_all))
        ]
        random.shuffle(kept)
        kinds = _list('"parallel"' if n in kept else '"reduction"' for n in loops)
        folds = len(kept) < len(sizes) or random.random() < 0.2
        kept = kept[:1] * (random.random() < 0.1) + kept
        shape = [sizes[n] for n in kept]
        body, term = [], "%x0"
        if sizes and random.random() < 0.15:
            body += [
                f"%at = linalg.index {random.choice(loops)} : index",
                "%place = arith.index_cast %at : index to i16",
                "%placed = arith.addi %x0, %place : i16",
            ]
            term = "%placed"
        body.append(f"%term = arith.{self.combiner()} {term}, %x{len(tiles) - 1} : i16")
        body += [f"%next = arith.{self.combiner()} %total, %term : i16"] * folds
        dims = _list(f"d{n}" for n in loops)
        maps = _list(
            f"affine_map<({dims}) -> ({_list(f'd{n}' for n in m)})>" for m in [*maps, kept]
        )
        return self.value(
            f"linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}}"
            f" ins({_list(tiles)} : {_list(_type(self.shapes[tile]) for tile in tiles)})"
            f" outs({self.other(shape)} : {_type(shape)}) {{\n"
            f"^bb0({_list(f'%x{n}: i16' for n in range(len(tiles)))}, %total: i16):\n"
            + "\n".join(body)
            + f"\nlinalg.yield {'%next' if folds else '%term'} : i16\n}} -> {_type(shape)}",
            shape,
        )

    def slice(self, tile, whole):
        shape, windows = self.shapes[tile], []
        for size in shape:
            is_whole = size < WIDE or self.random.random() < whole
            cut = self.random.choice([(0, 1, 1), (0, 3, 1), (1, 2, 3), (5, 2, -2), (4, 3, 1)])
            windows.append((0, size, 1) if is_whole else cut)
        offsets, sizes, strides = ([window[n] for window in windows] for n in range(3))
        result = [size for size in sizes if size != 1 or self.random.random() < 0.5]
        window = f"{offsets} {sizes} {strides}"
        return self.value(
            f"tensor.extract_slice {tile}{window} : {_type(shape)} to {_type(result)}", result
        )

    def step(self):
        random = self.random
        tile = random.choice(list(self.shapes)[-3:])
        shape, kind = (
            self.shapes[tile],
            random.choice(["nest"] * 4 + ["slice", "pad", "arith", "unit"]),
        )
        if kind == "nest" or not 0 < len(shape) < 3:
            self.nest([tile, random.choice(list(self.shapes))][: random.randint(1, 2)])
        elif kind == "slice":
            self.slice(tile, 0.6)
        elif kind == "pad":
            self.pad(tile, shape, [random.choice([size, max(size, WIDE)]) for size in shape])
        elif kind == "arith":
            self.value(
                f"arith.{self.combiner()} {tile}, {self.other(shape)} : {_type(shape)}", shape
            )
        else:
            result, groups = [1, *shape], [[0, 1], [2]][: len(shape)]
            types = f"{_type(shape)} into {_type(result)}"
            self.value(
                f"tensor.expand_shape {tile} {groups} output_shape {result} : {types}", result
            )


def tangled_linalg(random):
    writer = _Linalg(random)
    for _ in range(random.randint(1, 2)):
        writer.source()
    for _ in range(random.randint(0, 4)):
        writer.step()
    results = [
        writer.nest([tile], reduces_all=True) if random.random() < 0.7 else writer.slice(tile, 0.03)
        for tile in list(writer.shapes)[-2:]
    ]
    types = _list(_type(writer.shapes[result]) for result in results)
    head = f"func.func @main({_list(writer.arguments)}) -> ({types}) {{"
    return "\n".join([head, *writer.lines, f"return {_list(results)} : {types}", "}", ""])


_SQUARE, _POINTER = (WIDE, WIDE), "!tt.ptr<i32>"
_TILE, _MASK, _POINTERS = (_type(_SQUARE, element) for element in ("i32", "i1", _POINTER))
_LINE = _type([WIDE], "i32")


class _Triton(_Writer):
    """All tiles are square, so either axis of one can meet either axis of another."""

    def __init__(self, random):
        super().__init__(random)
        self.value("arith.constant 3 : i32")
        self.limits = [self.value(f"arith.{op} %n, %v0 : i32") for op in ("minsi", "andi", "remsi")]
        self.ranges = {
            start: self.value(
                f"tt.make_range {{start = {start} : i32, end = {start + WIDE} : i32}} : {_LINE}"
            )
            for start in (0, 2, -2)
        }
        self.masks = []
        rows = self.value(
            f"arith.muli {self.spread(self.ranges[0], 1)}, {self.constant(WIDE)} : {_TILE}"
        )
        self.offsets = self.value(f"arith.addi {rows}, {self.spread(self.ranges[0], 0)} : {_TILE}")

    def constant(self, number):
        return self.value(f"arith.constant dense<{number}> : {_TILE}")

    def spread(self, line, axis):
        thin = _type([WIDE, 1] if axis else [1, WIDE], "i32")
        wider = self.value(f"tt.expand_dims {line} {{axis = {axis} : i32}} : {_LINE} -> {thin}")
        return self.value(f"tt.broadcast {wider} : {thin} -> {_TILE}")

    def mask(self, depth=0):
        random = self.random
        if self.masks and random.random() < 0.4:
            return random.choice(self.masks)
        if depth < 2 and random.random() < 0.3:
            op = random.choice(["andi", "andi", "ori", "xori"])
            return self.value(
                f"arith.{op} {self.mask(depth + 1)}, {self.mask(depth + 1)} : {_MASK}"
            )
        counter = self.spread(
            self.ranges[random.choice([0, 0, 0, 2, -2])], int(random.random() < 0.25)
        )
        limit = (
            self.constant(random.randint(-1, 4))
            if random.random() < 0.6
            else self.value(f"tt.splat {random.choice([*self.limits, '%n'])} : i32 -> {_TILE}")
        )
        is_mirrored = random.random() < 0.3
        relation = "lg"[is_mirrored != (random.random() < 0.15)] + random.choice("te")
        operands = _list([limit, counter] if is_mirrored else [counter, limit])
        self.masks.append(
            self.value(f"arith.cmpi {random.choice('ssu')}{relation}, {operands} : {_TILE}")
        )
        return self.masks[-1]

    def pointers(self, base):
        start = self.value(f"tt.splat {base} : {_POINTER} -> {_POINTERS}")
        return self.value(f"tt.addptr {start}, {self.offsets} : {_POINTERS}, {_TILE}")

    def load(self):
        is_constant = not self.shapes or self.random.random() < 0.7
        other = self.constant(self.number()) if is_constant else self.tile()
        self.value(
            f"tt.load {self.pointers('%memory')}, {self.mask()}, {other} : {_POINTERS}", _SQUARE
        )

    def tile(self):
        return self.random.choice(list(self.shapes)[-3:])

    def reduce(self, tile, axis):
        return self.value(
            f'"tt.reduce"({tile}) <{{axis = {axis} : i32}}> ({{\n^bb0(%a: i32, %b: i32):\n'
            f"%c = arith.{self.combiner()} %a, %b : i32\ntt.reduce.return %c : i32\n"
            f"}}) : ({_TILE}) -> {_LINE}"
        )

    def step(self):
        random, tile = self.random, self.tile()
        kind = random.choice(
            ["load", "arith", "arith", "select", "trans", "reduce", "reduce", "store"]
        )
        if kind == "load":
            self.load()
        elif kind == "arith":
            self.value(f"arith.{self.combiner()} {tile}, {self.tile()} : {_TILE}", _SQUARE)
        elif kind == "select":
            other = random.choice([self.tile(), self.offsets, self.constant(self.number())])
            self.value(f"arith.select {self.mask()}, {other}, {tile} : {_MASK}, {_TILE}", _SQUARE)
        elif kind == "trans":
            self.value(
                f"tt.trans {tile} {{order = array<i32: 1, 0>}} : {_TILE} -> {_TILE}", _SQUARE
            )
        elif kind == "reduce":
            axis = int(random.random() < 0.7)
            line = self.reduce(tile, axis)
            self.shapes[self.spread(line, axis ^ (random.random() < 0.2))] = _SQUARE
        else:
            self.lines.append(
                f"tt.store {self.pointers('%memory')}, {tile}, {self.mask()} : {_POINTERS}"
            )


def tangled_triton(random):
    writer = _Triton(random)
    writer.load()
    for _ in range(random.randint(0, 5)):
        writer.step()
    for number, tile in enumerate(list(writer.shapes)[-2:]):
        rows = writer.spread(writer.reduce(tile, int(random.random() < 0.9)), 1)
        writer.lines.append(f"tt.store {writer.pointers(f'%out{number}')}, {rows} : {_POINTERS}")
    pointers = _list(f"%{name}: {_POINTER}" for name in ("memory", "out0", "out1"))
    return "\n".join(
        [f"tt.func public @kernel({pointers}, %n: i32) {{", *writer.lines, "tt.return", "}", ""]
    )
