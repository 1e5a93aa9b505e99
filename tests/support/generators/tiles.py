"""Random reductions over a padded axis: in linalg, in TTIR and in TTGIR."""

import itertools

import numpy as np

FILLS = ["0xFF800000", "0xFF800000", "0x7F800000", "0x7FC00000", "0.0", "-0.0", "1.0", "-0.5"]
COMBINERS = ["maxnumf", "maximumf", "minnumf", "minimumf", "addf", "addf", "mulf"]
_BINARY = ["addf", "subf", "mulf", "divf", "maximumf", "minnumf"]
_UNARY = ["math.exp", "math.absf", "arith.negf"]
PADDED = 32


class _Writer:
    """Tiles have `rows` rows and are padded along their columns."""

    def __init__(self, random, rows):
        self.random, self.rows = random, rows
        self.live = random.randint(1, 12)
        self.lines = []
        self._names = (f"%v{number}" for number in itertools.count())

    def value(self, text):
        name = next(self._names)
        self.lines.append(f"{name} = {text}")
        return name

    def softmax(self, tile):
        top = self.spread(self.reduce(tile, self.random.choice(COMBINERS[:2])))
        powers = self.elementwise("math.exp", self.elementwise("arith.subf", tile, top))
        return self.elementwise("arith.divf", powers, self.spread(self.reduce(powers, "addf")))

    def body(self):
        """Two tiles and two rows that are computed from two padded sources."""
        random, choose = self.random, self.random.choice
        tiles = [self.source(number, choose(FILLS)) for number in range(2)]
        for _ in range(random.randint(0, 4)):
            tile, kind = choose(tiles[-2:]), choose(["unary", "binary", "row", "softmax", "across"])
            if kind == "unary":
                tiles.append(self.elementwise(choose(_UNARY), tile))
            elif kind == "softmax":
                tiles.append(self.softmax(tile))
            else:
                other = choose(tiles)
                if kind == "row":
                    other = self.spread(self.reduce(other, choose(COMBINERS)))
                elif kind == "across":
                    other = self.across(other, choose(COMBINERS))
                tiles.append(self.elementwise(f"arith.{choose(_BINARY)}", tile, other))
        rows = [self.reduce(tile, choose(COMBINERS)) for tile in (tiles[-1], tiles[0])]
        return [choose(tiles[1:]), tiles[1]], rows


class _Linalg(_Writer):
    def __init__(self, random):
        super().__init__(random, random.choice([3, 3, "?"]))
        self.tile, self.row = f"tensor<{self.rows}x{PADDED}xf32>", f"tensor<{self.rows}xf32>"
        self.part = f"tensor<{self.rows}x{self.live}xf32>"

    def empty(self, type):
        return self.value(f"tensor.empty({'%rows' * ('?' in type)}) : {type}")

    def constant(self, text):
        return self.value(f"arith.constant {text} : f32")

    def source(self, number, fill):
        fill = "%scalar" if self.random.random() < 0.15 else self.constant(fill)
        low = self.random.choice([0, 0, 0, 2])
        return self.value(
            f"tensor.pad %in{number} low[0, {low}] high[0, {PADDED - self.live - low}] {{\n"
            f"^bb0(%i: index, %j: index):\ntensor.yield {fill} : f32\n"
            f"}} : {self.part} to {self.tile}"
        )

    def elementwise(self, name, *tiles):
        operands, types = ", ".join(tiles), ", ".join([self.tile] * len(tiles))
        if self.random.random() < 0.3:
            return self.value(f"{name} {operands} : {self.tile}")
        outs = f"outs({self.empty(self.tile)} : {self.tile})"
        return self.value(f"linalg.map {{ {name} }} ins({operands} : {types}) {outs}")

    def _along(self, op, tile, type, result, init, suffix):
        return self.value(f"linalg.{op} ins({tile} : {type}) outs({init} : {result}) {suffix}")

    def _reduced(self, tile, type, combiner, result, dim):
        start = self.constant(self.random.choice(FILLS))
        init = self._along("fill", start, "f32", result, self.empty(result), f"-> {result}")
        op = f"reduce {{ arith.{combiner} }}"
        return self._along(op, tile, type, result, init, f"dimensions = [{dim}]")

    def reduce(self, tile, combiner):
        if self.random.random() < 0.7:
            return self._reduced(tile, self.tile, combiner, self.row, 1)
        type = f"tensor<{PADDED}x{self.rows}xf32>"
        turned = self._along(
            "transpose", tile, self.tile, type, self.empty(type), "permutation = [1, 0]"
        )
        return self._reduced(turned, type, combiner, self.row, 0)

    def spread(self, row, type=None, dim=1):
        init = self.empty(self.tile)
        return self._along(
            "broadcast", row, type or self.row, self.tile, init, f"dimensions = [{dim}]"
        )

    def across(self, tile, combiner):
        line = f"tensor<{PADDED}xf32>"
        return self.spread(self._reduced(tile, self.tile, combiner, line, 0), line, 0)

    def softmax(self, tile):
        if self.random.random() < 0.3:
            return super().softmax(tile)
        op, init = f"softmax dimension({self.random.choice([1, 1, 0])})", self.empty(self.tile)
        return self._along(op, tile, self.tile, self.tile, init, f"-> {self.tile}")


def linalg_program(random):
    """The text, and inputs whose rows are all -inf, all NaN, and ordinary."""
    writer = _Linalg(random)
    tiles, rows = writer.body()
    window = f"[0, 0] [{'%rows' if writer.rows == '?' else 3}, {writer.live}] [1, 1]"
    parts = [
        writer.value(f"tensor.extract_slice {tile}{window} : {writer.tile} to {writer.part}")
        for tile in tiles
    ]
    types = ", ".join([writer.part] * 2 + [writer.row] * 2)
    lines = [
        f"func.func @main(%in0: {writer.part}, %in1: {writer.part}, %scalar: f32) -> ({types}) {{",
        "%c0 = arith.constant 0 : index",
        f"%rows = tensor.dim %in0, %c0 : {writer.part}",
        *writer.lines,
        f"return {', '.join(parts + rows)} : {types}",
        "}",
    ]
    arrays = [extreme_rows(random, 3, writer.live) for _ in range(2)]
    return "\n".join(lines), {"in0": arrays[0], "in1": arrays[1], "in2": np.float32(-np.inf)}


def extreme_rows(random, rows, columns):
    array = np.random.default_rng(random.getrandbits(32)).standard_normal((rows, columns))
    array[0], array[1] = -np.inf, np.nan
    return array.astype(np.float32)


def _blocked(runs, lanes, warps, order):
    return (
        f"#ttg.blocked<{{sizePerThread = {runs}, threadsPerWarp = {lanes},"
        f" warpsPerCTA = {warps}, order = {order}}}>"
    )


class _Triton(_Writer):
    def __init__(self, random, has_layouts):
        super().__init__(random, random.choice([4, 16, 64]))
        self.has_layouts = has_layouts
        self.columns = self.value(
            f"tt.make_range {{start = 0 : i32, end = {PADDED} : i32}} : {self.line('i32')}"
        )
        starts = self.value(
            f"tt.make_range {{start = 0 : i32, end = {self.rows} : i32}} : {self.row('i32')}"
        )
        self.row_numbers = starts
        stride = self.value(f"arith.constant dense<{self.live}> : {self.row('i32')}")
        starts = self.spread(
            self.value(f"arith.muli {starts}, {stride} : {self.row('i32')}"), "i32"
        )
        places = self.spread(self.columns, "i32", 0)
        self.offsets = self.value(f"arith.addi {starts}, {places} : {self.tile('i32')}")

    def _type(self, shape, element, layout):
        return f"tensor<{shape}x{element}{f', {layout}' * self.has_layouts}>"

    def tile(self, element="f32"):
        return self._type(f"{self.rows}x{PADDED}", element, "#tile")

    def row(self, element="f32", parent="dim = 1, parent = #tile"):
        return self._type(self.rows, element, f"#ttg.slice<{{{parent}}}>")

    def line(self, element="f32"):
        return self._type(PADDED, element, "#ttg.slice<{dim = 0, parent = #tile}>")

    def spread(self, vector, element="f32", axis=1):
        shape, type = (f"{self.rows}x1", self.row) if axis else (f"1x{PADDED}", self.line)
        thin = self._type(shape, element, "#tile")
        wider = self.value(
            f"tt.expand_dims {vector} {{axis = {axis} : i32}} : {type(element)} -> {thin}"
        )
        return self.value(f"tt.broadcast {wider} : {thin} -> {self.tile(element)}")

    def pointers(self, base, offsets, type):
        start = self.value(f"tt.splat {base} : !tt.ptr<f32> -> {type('!tt.ptr<f32>')}")
        return self.value(f"tt.addptr {start}, {offsets} : {type('!tt.ptr<f32>')}, {type('i32')}")

    def mask(self):
        predicate = self.random.choice(["slt", "ult", "sle", "sgt"])
        limit = self.value(
            f"arith.constant dense<{self.live - (predicate == 'sle')}> : {self.line('i32')}"
        )
        operands = f"{limit}, {self.columns}" if predicate == "sgt" else f"{self.columns}, {limit}"
        test = self.value(f"arith.cmpi {predicate}, {operands} : {self.line('i32')}")
        return self.spread(test, "i1", 0)

    def source(self, number, fill):
        other, mask = self.value(f"arith.constant dense<{fill}> : {self.tile()}"), self.mask()
        load = f"tt.load {self.pointers(f'%in{number}', self.offsets, self.tile)}, {mask}"
        if self.random.random() < 0.7:
            return self.value(f"{load}, {other} : {self.tile('!tt.ptr<f32>')}")
        loaded = self.value(f"{load} : {self.tile('!tt.ptr<f32>')}")
        return self.value(
            f"arith.select {mask}, {loaded}, {other} : {self.tile('i1')}, {self.tile()}"
        )

    def elementwise(self, name, *tiles):
        return self.value(f"{name} {', '.join(tiles)} : {self.tile()}")

    def _reduced(self, tile, type, combiner, result, axis):
        return self.value(
            f'"tt.reduce"({tile}) <{{axis = {axis} : i32}}> ({{\n^bb0(%a: f32, %b: f32):\n'
            f"%c = arith.{combiner} %a, %b : f32\ntt.reduce.return %c : f32\n"
            f"}}) : ({type}) -> {result}"
        )

    def reduce(self, tile, combiner):
        if self.random.random() < 0.85:
            return self._reduced(tile, self.tile(), combiner, self.row(), 1)
        type = self._type(f"{PADDED}x{self.rows}", "f32", "#turned")
        turned = self.value(
            f"tt.trans {tile} {{order = array<i32: 1, 0>}} : {self.tile()} -> {type}"
        )
        result = self.row(parent="dim = 0, parent = #turned")
        row = self._reduced(turned, type, combiner, result, 0)
        if not self.has_layouts:
            return row
        return self.value(f"ttg.convert_layout {row} : {result} -> {self.row()}")

    def across(self, tile, combiner):
        return self.spread(self._reduced(tile, self.tile(), combiner, self.line(), 0), axis=0)


def triton_program(random, has_layouts=False):
    """The text, and inputs as `linalg_program` gives them."""
    writer = _Triton(random, has_layouts)
    tiles, rows = writer.body()
    for number, (tile, row) in enumerate(zip(tiles, rows, strict=True)):
        to = writer.pointers(f"%tile{number}", writer.offsets, writer.tile)
        writer.lines.append(
            f"tt.store {to}, {tile}, {writer.mask()} : {writer.tile('!tt.ptr<f32>')}"
        )
        to = writer.pointers(f"%row{number}", writer.row_numbers, writer.row)
        writer.lines.append(f"tt.store {to}, {row} : {writer.row('!tt.ptr<f32>')}")
    names = [f"%{kind}{number}" for kind in ("in", "tile", "row") for number in range(2)]
    head = ["module {"]
    if has_layouts:
        lanes, warps = random.choice([1, 4, 8, 32, 32]), random.choice([1, 1, 2, 4])
        runs = [random.choice([1, 2]), random.choice([1, 4, 8])]
        lists = runs, [32 // lanes, lanes], [4 // warps, warps], random.sample([0, 1], 2)
        head = [
            f"#tile = {_blocked(*lists)}",
            f"#turned = {_blocked(*[each[::-1] for each in lists])}",
            'module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32,'
            ' ttg.target = "cuda:90", "ttg.threads-per-warp" = 32 : i32} {',
        ]
    signature = f"tt.func public @kernel({', '.join(f'{name}: !tt.ptr<f32>' for name in names)}) {{"
    text = "\n".join([*head, signature, *writer.lines, "tt.return", "}", "}", ""])
    return text, {f"in{n}": extreme_rows(random, writer.rows, writer.live) for n in range(6)}
