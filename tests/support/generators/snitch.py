"""Random programs for the Quidditch passes, on tensors or on buffers. Each has a `@main`."""

import random

from support.generators.tensor_updates import TensorProgram, tensor

L1 = "#quidditch_snitch.l1_encoding"


class PromotableProgram(TensorProgram):
    """Has more of what the promotions look for, and of what they must leave."""

    def __init__(self, seed):
        super().__init__(seed)
        self.statements += [self.high_pad] * 12

    def high_pad(self):
        before, after = self.random.choice(((2, 4), (4, 8), (2, 8), (4, 4), (8, 4)))
        source, high = self.pick(before), after - before
        high = self.random.choice((high, self.number(high)))
        fill = self.emit(None, f"arith.constant {self.random.choice((0, 0, 0, 1))} : i32")
        body = f"{{ ^bb0({self.name()}: index): tensor.yield {fill} : i32 }}"
        types = f"{tensor(before)} to {tensor(after)}"
        self.emit(after, f"tensor.pad {source} low[0] high[{high}] {body} : {types}")

    def make(self, kind):
        if isinstance(kind, tuple) and self.random.random() < 0.7:
            return self.emit(kind, f"bufferization.alloc_tensor() : {tensor(kind[1])}")
        return super().make(kind)


class KernelProgram(TensorProgram):
    """Has microkernels and pipelines with any body, and copies that are waited for late."""

    def __init__(self, seed):
        super().__init__(seed)
        self.statements += [self.transfer] * 5
        self.nests += [self.kernel] * 10 + [self.pipeline] * 4

    def meanwhile(self):
        if self.depth < 3 and self.random.random() < 0.5:
            self.depth += 1
            self.body(2)
            self.depth -= 1

    def kernel(self):
        sizes = self.sizes()
        raw = [self.name() for _ in sizes]
        types = ", ".join(map(tensor, sizes))
        self.lines.append(f"{', '.join(raw)} = quidditch_snitch.tensor.microkernel -> {types} {{")
        with self.nested():
            self.body(4)
            self.lines += [f"quidditch_snitch.microkernel_yield {self.picks(sizes)} : {types}", "}"]
        self.meanwhile()
        for name, size in zip(raw, sizes, strict=True):
            self.emit(size, f"quidditch_snitch.sync_tensor {name} : {tensor(size)}")

    def start(self, source, before, after, space):
        pending, token = self.name(), self.name()
        amount = self.random.choice((after - before, self.number(after - before)))
        padding = f"pad with zero by [{amount}]" * (after > before or self.random.random() < 0.2)
        self.lines.append(
            f"{pending}, {token} = dma.start_tensor_copy of {source} to {space} {padding}"
            f" : {tensor(before)} -> {tensor(after)}"
        )
        return pending, token

    def wait(self, source, before, after, pending, token):
        operands = f"{source} : {tensor(before)} to {pending} using {token}"
        return self.emit(None, f"dma.wait_for_tensor_copy of {operands} -> {tensor(after)}")

    def transfer(self):
        """To L1, maybe twice, and back, so that all tensors in scope have one memory space."""
        size = self.size()
        value = self.pick(size)
        for space in (*[L1] * self.random.randint(0, 2), "0 : i64"):
            grown = min(size * self.random.choice((1, 1, 2)), 8)
            started = self.start(value, size, grown, space)
            self.meanwhile()
            value, size = self.wait(value, size, grown, *started), grown
            if self.random.random() < 0.3:
                update = f"{self.pick('i32')} into {value}[{self.below(size)}]"
                value = self.emit(None, f"tensor.insert {update} : {tensor(size)}")
        self.scope.append((value, size))

    def pipeline(self):
        """One stage starts to fetch a tile, and the next puts it into the carried tensor."""
        whole, tile, init, other = tensor(8), tensor(2), self.pick(8), self.pick(8)
        bounds = f"{self.number(0)} to {self.below(8)} step {self.number(2)}"
        handed = [whole, tile, tile, "!dma.token", tensor(4)]
        with self.results([8]) as name:
            self.lines.append(
                f"{name} = quidditch_snitch.pipeline {bounds} inits({init}) -> {whole} {{"
            )
            with self.nested():
                counter, carried = self.name("index"), self.name()
                self.lines.append(f"^bb0({counter}: index, {carried}: {whole}):")
                self.body(2)
                part = self.extract_slice((2, 8, f"[{counter}] [2] [1]"), other)
                values = [carried, part, *self.start(part, 2, 2, L1), self.pick(4)]
                self.end_stage(", ".join(values), ", ".join(handed))
            with self.nested():
                names = [self.name("index"), *(self.name() for _ in handed[1:]), self.name(4)]
                counter, carried, part, pending, token, _ = names
                arguments = map("{}: {}".format, names, ["index", *handed])
                self.lines += [", {", f"^bb0({', '.join(arguments)}):"]
                self.body(2)
                value = self.generic(2, self.wait(part, 2, 2, pending, token))
                update = f"{value} into {carried}[{counter}] [2] [1] : {tile} into {whole}"
                self.end_stage(self.emit(None, f"tensor.insert_slice {update}"), whole)

    def end_stage(self, values, types):
        self.lines += [f"quidditch_snitch.pipeline_yield {values} : {types}", "}"]


class BufferProgram:
    """Allocates in L1, in loops, threads and callees, and lets some of that memory escape."""

    TILE = f"memref<4xi32, {L1}>"
    GRID = "memref<12x12xi32>"

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.lines, self.count = [], 0

    def emit(self, text, suffix=""):
        self.count += 1
        self.lines.append(f"%v{self.count}{suffix} = {text}")
        return f"%v{self.count}"

    def index(self, number):
        return self.emit(f"arith.constant {number} : index")

    def text(self):
        for name in ("private @callee", "@main"):
            self.has_callee = name == "@main"
            self.lines.append(f"func.func {name}(%grid: {self.GRID}, %n: index) -> {self.TILE} {{")
            tiles = [self.tile()]
            self.body(tiles, 0)
            result = self.emit(f"memref.alloc() : {self.TILE}")
            self.lines.append(f"memref.copy {tiles[-1]}, {result} : {self.TILE} to {self.TILE}")
            self.lines += [f"return {result} : {self.TILE}", "}"]
        return "\n".join(self.lines)

    def tile(self, kinds=("alloc", "alloca")):
        alignment = self.random.choice(("", "{alignment = 64}"))
        tile = self.emit(f"memref.{self.random.choice(kinds)}() {alignment} : {self.TILE}")
        row = "memref<4xi32, strided<[1], offset: ?>>"
        where = f"[{self.index(self.random.randrange(12))}, 0] [1, 4] [1, 1]"
        source = self.emit(f"memref.subview %grid{where} : {self.GRID} to {row}")
        token = self.emit(f"dma.start_transfer from {source} : {row} to {tile} : {self.TILE}")
        self.lines.append(f"dma.wait_for_transfer {token}")
        return tile

    def body(self, tiles, depth):
        for _ in range(self.random.randint(2, 4)):
            nests = [self.loop, self.forall, self.forall, self.call] * (depth < 2)
            self.random.choice([self.allocate, self.allocate, self.mix, *nests])(tiles, depth)
        self.mix(tiles, depth)

    def allocate(self, tiles, depth):
        tiles.append(self.tile())

    def add_to_grid(self, value, where):
        old = self.emit(f"memref.load %grid[{where}] : {self.GRID}")
        scaled = self.emit(f"arith.muli {old}, {self.emit('arith.constant 3 : i32')} : i32")
        new = self.emit(f"arith.addi {scaled}, {value} : i32")
        self.lines.append(f"memref.store {new}, %grid[{where}] : {self.GRID}")
        return new

    def mix(self, tiles, depth):
        for tile in tiles:
            element = f"{tile}[{self.index(self.random.randrange(4))}] : {self.TILE}"
            where = ", ".join(self.index(self.random.randrange(12)) for _ in range(2))
            new = self.add_to_grid(self.emit(f"memref.load {element}"), where)
            self.lines.append(f"memref.store {new}, {element}")

    def call(self, tiles, depth):
        if self.has_callee:
            types = f"({self.GRID}, index) -> {self.TILE}"
            tiles.append(self.emit(f"func.call @callee(%grid, %n) : {types}"))

    def loop(self, tiles, depth):
        bounds = f"{self.index(0)} to {self.index(2)} step {self.index(1)}"
        name = f"%v{self.count + 1}"
        self.emit(f"scf.for {name}i = {bounds} iter_args({name}t = {tiles[-1]}) -> {self.TILE} {{")
        inner = [*tiles, f"{name}t", self.tile(["alloc"])]
        handed = self.random.choice(inner[-2:])
        self.body(inner, depth + 1)
        self.lines += [f"scf.yield {handed} : {self.TILE}", "}"]
        tiles.append(name)

    def bound(self, low, high):
        if self.random.random() < 0.7:
            return str(self.random.randint(low, high))
        rest = self.emit(f"arith.remui %n, {self.index(high - low + 1)} : index")
        return self.emit(f"arith.addi {rest}, {self.index(low)} : index")

    def forall(self, tiles, depth):
        """Each thread updates its own element, so a point that is lost or run twice shows."""
        rank = self.random.randint(1, 2)
        limits = ((0, 3), (2, 12 if rank == 1 else 5), (1, 3))
        lists = [", ".join(self.bound(*each) for _ in range(rank)) for each in limits]
        source = self.emit(f"memref.load {tiles[-1]}[{self.index(0)}] : {self.TILE}")
        counters = [f"{source}i{dim}" for dim in range(rank)]
        self.lines.append(
            "scf.forall ({}) = ({}) to ({}) step ({}) {{".format(", ".join(counters), *lists)
        )
        scratch = self.emit(f"memref.alloca() : {self.TILE}")
        element = f"{scratch}[{self.index(1)}] : {self.TILE}"
        self.lines.append(f"memref.store {source}, {element}")
        is_nested = rank == 1 and self.random.random() < 0.5
        if is_nested:
            self.lines.append(f"scf.forall ({source}j) in (3) {{")
        column = f"{source}j" if is_nested else counters[-1]
        self.add_to_grid(self.emit(f"memref.load {element}"), f"{counters[0]}, {column}")
        self.lines += ["}"] * (1 + is_nested)
