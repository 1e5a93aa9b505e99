"""Random programs of the vector dialect, on integers so that each has exactly one result."""

from math import prod

from support.generators.writer import Values, Writer
from support.text import listed

KINDS = ["add", "mul", "minui", "minsi", "maxui", "maxsi", "and", "or", "xor"]
SIZES = (4, 6)


def vector(shape, element="i32"):
    return f"vector<{''.join(f'{size}x' for size in shape)}{element}>"


def part(shape):
    return vector(shape) if shape else "i32"


class Vectors(Writer):
    """The kind of a vector is its shape. `@main` takes arguments, and returns some values."""

    def spell(self, kind):
        return vector(kind) if isinstance(kind, tuple) else kind

    def write(self):
        self.start()
        self.statements = [
            *[self.extract, self.insert, self.broadcast, self.shape_cast, self.transpose] * 2,
            *[self.shuffle, self.interleave, self.deinterleave, self.elements, self.bitcast],
            *[self.extract_slice, self.insert_slice, self.select, self.select],
            *[self.reduction, self.multi_reduction, self.scan, self.outer_product, self.contract],
            *[self.read, self.write_box] * 3,
            *[self.load_or_store, self.gather_or_scatter, self.index_arithmetic],
        ]
        self.steps(self.random.randint(4, 12))
        self.finish()

    def start(self):
        self.containers = [self.argument(f"{each}<4x6xi32>") for each in ("memref", "tensor")]
        self.argument("tensor<4x6xi32>")
        self.unknown = self.argument("index")
        for kind in ("i32", self.shape(), self.shape()):
            self.argument(kind)

    def finish(self):
        self.function([value for value in self.scope[-5:] if "memref" not in value.type])

    def shape(self, least=0):
        return tuple(self.one_of(1, 2, 2, 3, 4) for _ in range(self.random.randint(least, 3)))

    def numbers_of(self, shape, low=-9, high=99):
        if not shape:
            return self.random.randint(low, high)
        return [self.numbers_of(shape[1:], low, high) for _ in range(shape[0])]

    def make(self, kind):
        if isinstance(kind, tuple) and self.chance(0.3):
            return self.emit(kind, f"vector.broadcast {self.pick('i32')} : i32 to {vector(kind)}")
        is_full = isinstance(kind, tuple) and self.chance(0.8)
        return self.keep(self.constant(self.numbers_of(kind if is_full else ()), kind))

    def any(self, ranks=range(4)):
        known = [v for v in self.scope if isinstance(v.kind, tuple) and len(v.kind) in ranks]
        if known and self.chance(0.9):
            return self.recent(known, 1, 1, 2, 9)
        return self.make(tuple(self.one_of(1, 2, 3, 4) for _ in range(self.one_of(*ranks))))

    def index(self, size):
        """A value below `size`."""
        if self.chance(0.7):
            return self.number(self.one_of(0, self.random.randrange(size)))
        return self.op(f"index.remu {self.unknown}, {self.number(size)}", "index")

    def position(self, shape):
        # MLIR lowers a run-time index only in the last dimension.
        count = self.random.randint(0, len(shape))
        entries = [self.random.randrange(size) for size in shape[:count]]
        if count == len(shape) > 0 and self.chance(0.3):
            entries[-1] = self.index(shape[-1])
        return listed(entries), shape[count:]

    def mask(self, shape):
        type, choice = vector(shape, "i1"), self.random.random()
        if choice < 0.3:
            sizes = [self.one_of(size, self.random.randint(1, size)) for size in shape]
            return self.op(f"vector.constant_mask {sizes} : {type}", type)
        if choice < 0.8:
            sizes = [self.one_of(self.number(size), self.index(size + 2)) for size in shape]
            return self.op(f"vector.create_mask {listed(sizes)} : {type}", type)
        pair = self.picks([shape, shape])
        return self.op(f"arith.cmpi slt, {pair} : {vector(shape)}", type)

    def maybe_masked(self, kind, shape, text):
        if self.chance(0.3):
            mask, arrow = self.mask(shape), f"-> {self.spell(kind)}" if kind is not None else ""
            text = f"vector.mask {mask} {{ {text} }} : {mask.type} {arrow}"
        return self.line(text) if kind is None else self.emit(kind, text)

    def extract(self):
        source = self.any()
        at, rest = self.position(source.kind)
        self.emit(rest or "i32", f"vector.extract {source}[{at}] : {part(rest)} from {source.type}")

    def insert(self):
        dest = self.any()
        at, rest = self.position(dest.kind)
        value = self.pick(rest or "i32")
        self.emit(dest.kind, f"vector.insert {value}, {dest}[{at}] : {value.type} into {dest.type}")

    def convert(self, name, source, shape, middle=""):
        shape = tuple(shape)
        return self.emit(
            shape, f"vector.{name} {source}{middle} : {source.type} to {vector(shape)}"
        )

    def broadcast(self):
        source = self.any()
        shape = [self.one_of(1, 3) if size == 1 else size for size in source.kind]
        self.convert("broadcast", source, [self.one_of(1, 2), *shape][-3:])

    def shape_cast(self):
        source = self.any()
        count = prod(source.kind)
        rows = self.one_of(*[n for n in range(1, count + 1) if count % n == 0])
        shape = self.one_of([rows, count // rows], [count], [rows, 1, count // rows])
        self.convert("shape_cast", source, shape)

    def order(self, count):
        return self.random.sample(range(count), count)

    def transpose(self):
        source = self.any([1, 2, 3])
        order = self.order(len(source.kind))
        self.convert("transpose", source, [source.kind[dim] for dim in order], f", {order}")

    def shuffle(self):
        first = self.any([1, 2, 3])
        rows, *rest = first.kind
        second = self.pick((self.one_of(rows, 2), *rest))
        mask = self.numbers_of([self.one_of(rows, 3)], 0, rows + second.kind[0] - 1)
        pair = Values([first, second])
        self.emit((len(mask), *rest), f"vector.shuffle {pair} {mask} : {pair.types}")

    def interleave(self):
        first = self.any([1, 2])
        shape = (*first.kind[:-1], 2 * first.kind[-1])
        text = f"{first}, {self.pick(first.kind)} : {first.type} -> {vector(shape)}"
        self.emit(shape, f"vector.interleave {text}")

    def deinterleave(self):
        source = self.any([1, 2])
        if source.kind[-1] % 2 == 0:
            shape = (*source.kind[:-1], source.kind[-1] // 2)
            with self.results([shape] * 2) as results:
                self.line(
                    f"{results} = vector.deinterleave {source} : {source.type} -> {vector(shape)}"
                )

    def elements(self):
        source = self.any([1, 2])
        elements = self.fresh_values(["i32"] * prod(source.kind))
        self.line(f"{elements} = vector.to_elements {source} : {source.type}")
        if self.chance(0.5):
            elements[self.random.randrange(len(elements))] = self.pick("i32")
        shape = self.one_of(source.kind, source.kind[::-1])
        self.emit(shape, f"vector.from_elements {elements} : {vector(shape)}")

    def bitcast(self):
        source = self.any([1, 2])
        type = vector((*source.kind[:-1], 4 * source.kind[-1]), "i8")
        narrow = self.op(f"vector.bitcast {source} : {source.type} to {type}", type)
        self.convert(
            "bitcast", self.one_of(narrow, self.arith("addi", narrow, narrow)), source.kind
        )

    def box_in(self, shape):
        sizes = [self.random.randint(1, size) for size in shape]
        return [self.random.randint(0, a - b) for a, b in zip(shape, sizes, strict=True)], sizes

    def extract_slice(self):
        source = self.any([1, 2, 3])
        count = self.random.randint(1, len(source.kind))
        offsets, sizes = self.box_in(source.kind[:count])
        box = f" {{offsets = {offsets}, sizes = {sizes}, strides = {[1] * count}}}"
        self.convert("extract_strided_slice", source, [*sizes, *source.kind[count:]], box)

    def insert_slice(self):
        dest = self.any([1, 2, 3])
        offsets, sizes = self.box_in(dest.kind)
        value = self.pick(tuple(sizes[self.random.randrange(len(sizes)) :]))
        box = f"{{offsets = {offsets}, strides = {[1] * len(value.kind)}}}"
        text = f"{value}, {dest} {box} : {value.type} into {dest.type}"
        self.emit(dest.kind, f"vector.insert_strided_slice {text}")

    def select(self):
        """Shows a mask, which may be a part or a rearrangement of another."""
        shape = self.shape(1)
        mask, order = self.mask(shape), self.order(len(shape))
        offsets, sizes = self.box_in(shape)
        box = f"{{offsets = {offsets}, sizes = {sizes}, strides = {[1] * len(shape)}}}"
        shape, text = self.one_of(
            (sizes, f"extract_strided_slice {mask} {box} : FROM to TO"),
            ([shape[dim] for dim in order], f"transpose {mask}, {order} : FROM to TO"),
            ([1, *(size for size in shape if size > 1)], f"shape_cast {mask} : FROM to TO"),
            (shape[1:], f"extract {mask}[{offsets[0]}] : TO from FROM"),
        )
        type = vector(shape, "i1") if shape else "i1"
        bits = self.op("vector." + text.replace("FROM", mask.type).replace("TO", type), type)
        kind = tuple(shape) or "i32"
        self.emit(kind, f"arith.extui {bits} : {type} to {part(shape)}")

    def reduction(self):
        source, acc = self.any([1]), f", {self.pick('i32')}" * self.chance(0.5)
        text = f"vector.reduction <{self.one_of(*KINDS)}>, {source}{acc} : {source.type} into i32"
        self.maybe_masked("i32", source.kind, text)

    def multi_reduction(self):
        source = self.any([1, 2, 3])
        dims = sorted(self.order(len(source.kind))[: self.random.randint(1, 3)])
        kept = tuple(size for dim, size in enumerate(source.kind) if dim not in dims)
        acc, kind = self.pick(kept or "i32"), self.one_of(*KINDS)
        text = f"<{kind}>, {source}, {acc} {dims} : {source.type} to {acc.type}"
        self.maybe_masked(acc.kind, source.kind, f"vector.multi_reduction {text}")

    def scan(self):
        source = self.any([1, 2, 3])
        dim = self.random.randrange(len(source.kind))
        pair = Values([source, self.pick(source.kind[:dim] + source.kind[dim + 1 :])])
        how = f"{{inclusive = {self.one_of('true', 'false')}, reduction_dim = {dim}}}"
        with self.results(pair.kinds) as results:
            self.line(
                f"{results} = vector.scan <{self.one_of(*KINDS)}>, {pair} {how} : {pair.types}"
            )

    def outer_product(self):
        pair = Values([self.any([1]), self.any([1])])
        shape = pair[0].kind + pair[1].kind
        how = f"{self.pick(shape)} {{kind = #vector.kind<{self.one_of(*KINDS)}>}}"
        self.maybe_masked(shape, shape, f"vector.outerproduct {pair}, {how} : {pair.types}")

    def contract(self):
        sizes = dict(zip("ijk", [self.one_of(1, 2, 3) for _ in range(3)], strict=True))
        loops = [self.one_of(each, each[::-1]) for each in ("ik", "kj", "ij")]
        lhs, rhs, acc = self.picks([tuple(sizes[loop] for loop in each) for each in loops])
        start = self.one_of(acc, self.constant(0, acc.kind))
        maps = listed(f"affine_map<(i, j, k) -> ({listed(each)})>" for each in loops)
        how = (
            f'{{indexing_maps = [{maps}], iterator_types = ["parallel", "parallel", "reduction"]}}'
        )
        text = f"{how} {lhs}, {rhs}, {start} : {lhs.type}, {rhs.type} into {acc.type}"
        result = self.maybe_masked(acc.kind, tuple(sizes.values()), f"vector.contract {text}")
        if start is not acc:
            self.scope[-1] = self.arith("addi", result, acc)

    def container(self):
        return self.recent(self.visible(self.one_of(*self.containers).kind), 1, 1, 3)

    def transfer(self, may_repeat):
        """A shape, its mask's shape, indices and attributes. Often they are those of the last."""
        if hasattr(self, "last_transfer") and self.chance(0.5):
            return self.last_transfer
        dims = self.one_of([0, 1], [0, 1], [1, 0], [1], [0])
        shape = [self.one_of(1, 2, SIZES[dim]) for dim in dims]
        mask = tuple(size for _, size in sorted(zip(dims, shape, strict=True)))
        is_inside = self.chance(0.5)
        reach = dict(zip(dims, shape, strict=True)) if is_inside else {}
        at = listed(self.index(size - reach.get(dim, 1) + 1) for dim, size in enumerate(SIZES))
        results, flags = [f"d{dim}" for dim in dims], [str(is_inside).lower()] * len(dims)
        if is_repeated := may_repeat and self.chance(0.2):
            shape, results, flags = [2, *shape], ["0", *results], ["true", *flags]
        map = f"affine_map<(d0, d1) -> ({listed(results)})>"
        found = (
            tuple(shape),
            mask,
            at,
            f"{{in_bounds = [{listed(flags)}], permutation_map = {map}}}",
        )
        if not is_repeated:
            self.last_transfer = found
        return found

    def transfer_op(self, kind, mask_shape, head, tail):
        if self.chance(0.2):
            text = f"{head}, {self.mask(mask_shape)} {tail}"
            return self.line(text) if kind is None else self.emit(kind, text)
        return self.maybe_masked(kind, mask_shape, f"{head} {tail}")

    def read(self):
        base, (shape, mask, at, how) = self.container(), self.transfer(may_repeat=True)
        head = f"vector.transfer_read {base}[{at}], {self.pick('i32')}"
        self.transfer_op(shape, mask, head, f"{how} : {base.type}, {vector(shape)}")

    def write_box(self):
        base, (shape, mask, at, how) = self.container(), self.transfer(may_repeat=False)
        head = f"vector.transfer_write {self.pick(shape)}, {base}[{at}]"
        kind = base.kind if "tensor" in base.kind else None
        self.transfer_op(kind, mask, head, f"{how} : {vector(shape)}, {base.type}")

    def load_or_store(self):
        base, count = self.containers[0], self.random.randint(1, 4)
        place = f"{base}[{self.index(4)}, {self.index(7 - count)}]"
        value, mask = self.pick((count,)), self.mask((count,))
        masked = f"{place}, {mask}, {value} : {base.type}, {mask.type}, {value.type}"
        if self.chance(0.5):
            reads = [f"{name} {masked} into {value.type}" for name in ("maskedload", "expandload")]
            text = self.one_of(f"load {place} : {base.type}, {value.type}", *reads)
            self.emit(value.kind, f"vector.{text}")
        else:
            writes = [f"{name} {masked}" for name in ("maskedstore", "compressstore")]
            text = self.one_of(f"store {value}, {place} : {base.type}, {value.type}", *writes)
            self.line(f"vector.{text}")

    def gather_or_scatter(self):
        base, shape = self.container(), (self.random.randint(1, 4),)
        numbers = self.one_of(list(range(shape[0])), self.numbers_of(shape, 0, 11))
        rest = Values([self.constant(numbers, shape), self.mask(shape), self.pick(shape)])
        place = f"{base}[{self.index(2)}, {self.index(6)}] [{rest[0]}]"
        text = f"{place}, {rest[1]}, {rest[2]} : {base.type}, {rest.types}"
        if self.chance(0.5):
            self.emit(shape, f"vector.gather {text} into {vector(shape)}")
        elif "tensor" in base.kind:
            self.emit(base.kind, f"vector.scatter {text} -> {base.type}")
        else:
            self.line(f"vector.scatter {text}")

    def index_arithmetic(self):
        names = "add sub mul and or xor maxs maxu mins minu shl shrs shru divs divu rems remu"
        value = self.op(f"index.casts {self.pick('i32')} : i32 to index", "index")
        name = self.one_of(*names.split(), "ceildivs", "floordivs")
        for _ in range(2):
            value = self.op(f"index.{name} {value}, {self.number(self.random.randint(1, 9))}")
        self.emit("i32", f"index.castu {value} : index to i32")


class PrintedVectors(Vectors):
    """`@main` takes nothing, works on a memref, and prints all that it computes."""

    def start(self):
        memory, type = self.emit("memref<4x6xi32>", "memref.alloca() : memref<4x6xi32>"), (4, 6)
        self.number(0)
        value = self.constant(self.numbers_of(type), type)
        self.line(
            f"vector.transfer_write {value}, {memory}[%c0, %c0] : {value.type}, {memory.type}"
        )
        self.containers, self.unknown = [memory], self.number(self.random.randrange(99))

    def finish(self):
        memory, padding = self.containers[0], self.constant(0, "i32")
        whole = f"{memory}[%c0, %c0], {padding} : {memory.type}, {vector(SIZES)}"
        self.emit(SIZES, f"vector.transfer_read {whole}")
        for value in self.scope[1:]:
            self.line(f"vector.print {value} : {value.type}")
        self.function(name=f"@main{self.seed}")
