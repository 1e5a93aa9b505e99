"""Random reductions over a padded axis: in linalg, in TTIR and in TTGIR."""

import numpy as np

from support.generators.triton_writer import Tile, TritonWriter, pointer
from support.generators.writer import Value, Writer

FILLS = ["0xFF800000", "0xFF800000", "0x7F800000", "0x7FC00000", "0.0", "-0.0", "1.0", "-0.5"]
COMBINERS = ["maxnumf", "maximumf", "minnumf", "minimumf", "addf", "addf", "mulf"]
_BINARY = ["addf", "subf", "mulf", "divf", "maximumf", "minnumf"]
_UNARY = ["math.exp", "math.absf", "arith.negf"]
PADDED = 32


class _Reductions(Writer):
    """Tiles have `rows` rows and are padded along their columns."""

    def extreme_rows(self, rows):
        """Its rows are all -inf, all NaN, and then ordinary."""
        array = np.random.default_rng(self.random.getrandbits(32)).standard_normal(
            (rows, self.live)
        )
        array[0], array[1] = -np.inf, np.nan
        return array.astype(np.float32)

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


class LinalgReductions(_Reductions):
    def write(self):
        self.rows, self.live = self.one_of(3, 3, "?"), self.random.randint(1, 12)
        self.tile, self.row = f"tensor<{self.rows}x{PADDED}xf32>", f"tensor<{self.rows}xf32>"
        self.part = f"tensor<{self.rows}x{self.live}xf32>"
        for type, name in ((self.part, "%in0"), (self.part, "%in1"), ("f32", "%scalar")):
            self.argument(type, name)
        self.line(f"%rows = tensor.dim %in0, {self.number(0)} : {self.part}")
        tiles, rows = self.body()
        window = f"[0, 0] [{'%rows' if self.rows == '?' else 3}, {self.live}] [1, 1]"
        types = f"{self.tile} to {self.part}"
        parts = [
            self.op(f"tensor.extract_slice {tile}{window} : {types}", self.part) for tile in tiles
        ]
        self.function([*parts, *(Value(row, self.row) for row in rows)])

    def inputs(self):
        return {
            "in0": self.extreme_rows(3),
            "in1": self.extreme_rows(3),
            "in2": np.float32(-np.inf),
        }

    def empty(self, type):
        return self.op(f"tensor.empty({'%rows' * ('?' in type)}) : {type}")

    def source(self, number, fill):
        fill = "%scalar" if self.chance(0.15) else self.constant(fill, "f32")
        low = self.one_of(0, 0, 0, 2)
        return self.op(
            f"tensor.pad %in{number} low[0, {low}] high[0, {PADDED - self.live - low}] {{\n"
            f"^bb0(%i: index, %j: index):\ntensor.yield {fill} : f32\n"
            f"}} : {self.part} to {self.tile}"
        )

    def elementwise(self, name, *tiles):
        operands, types = ", ".join(tiles), ", ".join([self.tile] * len(tiles))
        if self.chance(0.3):
            return self.op(f"{name} {operands} : {self.tile}")
        outs = f"outs({self.empty(self.tile)} : {self.tile})"
        return self.op(f"linalg.map {{ {name} }} ins({operands} : {types}) {outs}")

    def _along(self, op, tile, type, result, init, suffix):
        return self.op(f"linalg.{op} ins({tile} : {type}) outs({init} : {result}) {suffix}")

    def _reduced(self, tile, type, combiner, result, dim):
        start = self.constant(self.random.choice(FILLS), "f32")
        init = self._along("fill", start, "f32", result, self.empty(result), f"-> {result}")
        op = f"reduce {{ arith.{combiner} }}"
        return self._along(op, tile, type, result, init, f"dimensions = [{dim}]")

    def reduce(self, tile, combiner):
        if self.chance(0.7):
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
        if self.chance(0.3):
            return super().softmax(tile)
        op, init = f"softmax dimension({self.one_of(1, 1, 0)})", self.empty(self.tile)
        return self._along(op, tile, self.tile, self.tile, init, f"-> {self.tile}")


def _blocked(runs, lanes, warps, order):
    return (
        f"#ttg.blocked<{{sizePerThread = {runs}, threadsPerWarp = {lanes},"
        f" warpsPerCTA = {warps}, order = {order}}}>"
    )


class TritonReductions(_Reductions, TritonWriter):
    def __init__(self, seed, has_layouts=False):
        super().__init__(seed)
        self.has_layouts = has_layouts

    def write(self):
        self.rows, self.live = self.one_of(4, 16, 64), self.random.randint(1, 12)
        self.tile = Tile((self.rows, PADDED), "i32", "#tile" * self.has_layouts)
        self.bases = [self.argument(pointer("f32")) for _ in range(6)]
        self.columns, numbers = (self.make_range(self.tile.without(axis)) for axis in (0, 1))
        starts = self.spread(self.arith("muli", numbers, self.constant(self.live, numbers.type)))
        self.offsets = self.arith("addi", starts, self.spread(self.columns, 0))
        for number, (tile, row) in enumerate(zip(*self.body(), strict=True)):
            self.tt_store(self.addptr(self.bases[2 + number], self.offsets), tile, self.mask())
            self.tt_store(self.addptr(self.bases[4 + number], numbers), row)
        self.definitions += self.layouts() if self.has_layouts else ["module {"]
        self.function([], "public @kernel", "tt")
        self.definitions.append("}")

    def layouts(self):
        lanes, warps = self.one_of(1, 4, 8, 32, 32), self.one_of(1, 1, 2, 4)
        runs = [self.one_of(1, 2), self.one_of(1, 4, 8)]
        lists = runs, [32 // lanes, lanes], [4 // warps, warps], self.random.sample([0, 1], 2)
        return [
            f"#tile = {_blocked(*lists)}",
            f"#turned = {_blocked(*[each[::-1] for each in lists])}",
            'module attributes {"ttg.num-ctas" = 1 : i32, "ttg.num-warps" = 4 : i32,'
            ' ttg.target = "cuda:90", "ttg.threads-per-warp" = 32 : i32} {',
        ]

    def inputs(self):
        return {f"in{n}": self.extreme_rows(self.rows) for n in range(6)}

    def spread(self, vector, axis=1):
        return self.broadcast(vector, axis, self.tile)

    def mask(self):
        predicate = self.one_of("slt", "ult", "sle", "sgt")
        limit = self.constant(self.live - (predicate == "sle"), self.columns.type)
        operands = (limit, self.columns) if predicate == "sgt" else (self.columns, limit)
        return self.spread(self.compare(predicate, *operands), 0)

    def source(self, number, fill):
        other, mask = self.constant(fill, self.tile.of("f32")), self.mask()
        pointers = self.addptr(self.bases[number], self.offsets)
        if self.chance(0.7):
            return self.tt_load(pointers, mask, other)
        return self.select(mask, self.tt_load(pointers, mask), other)

    def elementwise(self, name, *tiles):
        return self.op(f"{name} {', '.join(tiles)} : {tiles[0].type}", tiles[0].type)

    def reduce(self, tile, combiner):
        if self.chance(0.85):
            return self.fold(tile, 1, combiner)
        row = self.fold(self.trans(tile, "#turned" * self.has_layouts), 0, combiner)
        return (
            self.convert("ttg.convert_layout", row, tile.type.without(1))
            if self.has_layouts
            else row
        )

    def across(self, tile, combiner):
        return self.spread(self.fold(tile, 0, combiner), 0)
