"""Random integer programs in which padded axes cross, repeat and escape. Many must be declined."""

from support.generators.triton_writer import I32, Tile, TritonWriter, pointer
from support.generators.writer import Value, Writer
from support.text import listed, tensor_type

WIDE = 8
_COMBINERS = ["addi", "addi", "muli", "xori", "andi", "ori", "maxsi", "minsi", "maxui", "minui"]


def _type(shape):
    return tensor_type(shape, "i16")


class _Tangle(Writer):
    def combiner(self):
        return "subi" if self.chance(0.04) else self.random.choice(_COMBINERS)

    def literal(self):
        return self.one_of(0, 1, -1, 3, 32767, -32768)


class TangledLinalg(_Tangle):
    """The kind of a tensor is its shape. Only what comes of pads is in scope."""

    def write(self):
        self.arguments.append(Value("%scalar", "i16"))
        for _ in range(self.random.randint(1, 2)):
            self.source()
        for _ in range(self.random.randint(0, 4)):
            self.step()
        self.function(
            [
                self.nest([tile], reduces_all=True) if self.chance(0.7) else self.slice(tile, 0.03)
                for tile in self.scope[-2:]
            ]
        )

    def spell(self, kind):
        return _type(kind) if isinstance(kind, list | tuple) else kind

    def given(self, shape):
        self.arguments.append(self.fresh(shape))
        return self.arguments[-1]

    def scalar(self):
        return self.constant(self.literal(), "i16") if self.chance(0.7) else "%scalar"

    def other(self, shape):
        """A tensor that no pad made."""
        chance = self.random.random()
        if chance < 0.1 or (WIDE not in shape and chance < 0.7):
            return self.given(shape)
        if chance < 0.2 and len(shape) == 1:
            return self.constant(list(range(shape[0])), shape)
        return self.op(f"tensor.splat {self.scalar()} : {_type(shape)}", shape)

    def pad(self, source, shape, result):
        low = [self.one_of(0, 0, 1, -1) * (a != b) for a, b in zip(shape, result, strict=True)]
        high = [b - a - before for a, b, before in zip(shape, result, low, strict=True)]
        block = f"^bb0({listed(f'%i{n}: index' for n in range(len(shape)))}):"
        return self.emit(
            result,
            f"tensor.pad {source} low{low} high{high} {{\n{block}\n"
            f"tensor.yield {self.scalar()} : i16\n}} : {_type(shape)} to {_type(result)}",
        )

    def source(self):
        result = self.random.choice([(WIDE,), (2, WIDE), (WIDE, 2), (WIDE, WIDE)])
        shape = [self.one_of(1, 2, 3, 5) if size == WIDE else size for size in result]
        return self.pad(self.given(shape), shape, result)

    def nest(self, tiles, reduces_all=False):
        random, sizes, maps = self.random, [], []
        for tile in tiles:
            maps.append([])
            for size in tile.kind:
                shared = [n for n, each in enumerate(sizes) if each == size]
                shared = [n for n in shared if n not in maps[-1] or self.chance(0.1)]
                if not shared or (len(sizes) < 3 and self.chance(0.15)):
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
        kinds = ["parallel" if n in kept else "reduction" for n in loops]
        folds = len(kept) < len(sizes) or self.chance(0.2)
        kept = kept[:1] * (self.chance(0.1)) + kept
        shape = [sizes[n] for n in kept]
        index = random.choice(loops) if sizes and self.chance(0.15) else None
        names = [self.combiner(), self.combiner()]

        def body(*scalars):
            term, *_, total = scalars
            if index is not None:
                at = self.op(f"linalg.index {index} : index")
                term = self.arith(
                    "addi", term, self.op(f"arith.index_cast {at} : index to i16", "i16")
                )
            term = self.arith(names[0], term, scalars[-2])
            return [self.arith(names[1], total, term) if folds else term]

        maps, elements = (
            [listed(f"d{n}" for n in each) for each in [*maps, kept]],
            ["i16"] * (len(tiles) + 1),
        )
        return self.keep(
            *self.linalg_generic(tiles, [self.other(shape)], maps, kinds, elements, body)
        )

    def slice(self, tile, whole):
        shape, windows = tile.kind, []
        for size in shape:
            is_whole = size < WIDE or self.chance(whole)
            cut = self.random.choice([(0, 1, 1), (0, 3, 1), (1, 2, 3), (5, 2, -2), (4, 3, 1)])
            windows.append((0, size, 1) if is_whole else cut)
        offsets, sizes, strides = ([window[n] for window in windows] for n in range(3))
        result = [size for size in sizes if size != 1 or self.chance(0.5)]
        window = f"{offsets} {sizes} {strides}"
        return self.emit(
            result, f"tensor.extract_slice {tile}{window} : {_type(shape)} to {_type(result)}"
        )

    def step(self):
        random = self.random
        tile = random.choice(self.scope[-3:])
        shape, kind = (
            tile.kind,
            random.choice(["nest"] * 4 + ["slice", "pad", "arith", "unit"]),
        )
        if kind == "nest" or not 0 < len(shape) < 3:
            self.nest([tile, random.choice(self.scope)][: random.randint(1, 2)])
        elif kind == "slice":
            self.slice(tile, 0.6)
        elif kind == "pad":
            self.pad(tile, shape, [random.choice([size, max(size, WIDE)]) for size in shape])
        elif kind == "arith":
            self.emit(
                shape, f"arith.{self.combiner()} {tile}, {self.other(shape)} : {_type(shape)}"
            )
        else:
            result, groups = [1, *shape], [[0, 1], [2]][: len(shape)]
            types = f"{_type(shape)} into {_type(result)}"
            self.emit(
                result, f"tensor.expand_shape {tile} {groups} output_shape {result} : {types}"
            )


_TILE = Tile((WIDE, WIDE), "i32")


class TangledTriton(_Tangle, TritonWriter):
    """All tiles are square, so either axis of one can meet either axis of another."""

    def write(self):
        self.memory, *outputs = (self.argument(pointer("i32")) for _ in range(3))
        n, three = self.argument(I32), self.integer(3)
        self.limits = [*(self.arith(name, n, three) for name in ("minsi", "andi", "remsi")), n]
        self.ranges = {start: self.make_range(_TILE.without(0), start) for start in (0, 2, -2)}
        rows = self.arith("muli", self.spread(self.ranges[0], 1), self.constant(WIDE, _TILE))
        self.offsets = self.arith("addi", rows, self.spread(self.ranges[0], 0))
        self.load()
        for _ in range(self.random.randint(0, 5)):
            self.step()
        for output, tile in zip(outputs, self.visible(_TILE)[-2:], strict=False):
            rows = self.spread(self.fold(tile, int(self.chance(0.9)), self.combiner()), 1)
            self.tt_store(self.addptr(output, self.offsets), rows)
        self.function([], "public @kernel", "tt")

    def spread(self, line, axis):
        return self.broadcast(line, axis, _TILE)

    def mask(self, depth=0):
        if (masks := self.visible(_TILE.of("i1"))) and self.chance(0.4):
            return self.random.choice(masks)
        if depth < 2 and self.chance(0.3):
            name = self.one_of("andi", "andi", "ori", "xori")
            return self.arith(name, self.mask(depth + 1), self.mask(depth + 1))
        counter = self.spread(self.ranges[self.one_of(0, 0, 0, 2, -2)], int(self.chance(0.25)))
        if self.chance(0.6):
            limit = self.constant(self.random.randint(-1, 4), _TILE)
        else:
            limit = self.splat(self.random.choice(self.limits), _TILE)
        is_mirrored = self.chance(0.3)
        relation = "lg"[is_mirrored != self.chance(0.15)] + self.one_of(*"te")
        operands = (limit, counter) if is_mirrored else (counter, limit)
        return self.keep(self.compare(self.one_of(*"ssu") + relation, *operands))

    def load(self):
        is_constant = not self.visible(_TILE) or self.chance(0.7)
        other = self.constant(self.literal(), _TILE) if is_constant else self.tile()
        self.keep(self.tt_load(self.addptr(self.memory, self.offsets), self.mask(), other))

    def tile(self):
        return self.random.choice(self.visible(_TILE)[-3:])

    def step(self):
        tile = self.tile()
        kind = self.one_of("load", "arith", "arith", "select", "trans", "reduce", "reduce", "store")
        if kind == "load":
            self.load()
        elif kind == "arith":
            self.keep(self.arith(self.combiner(), tile, self.tile()))
        elif kind == "select":
            other = self.one_of(self.tile(), self.offsets, self.constant(self.literal(), _TILE))
            self.keep(self.select(self.mask(), other, tile))
        elif kind == "trans":
            self.keep(self.trans(tile))
        elif kind == "reduce":
            line = self.fold(tile, axis := int(self.chance(0.7)), self.combiner())
            self.keep(self.spread(line, axis ^ self.chance(0.2)))
        else:
            self.tt_store(self.addptr(self.memory, self.offsets), tile, self.mask())
