"""Random programs for the Quidditch passes, on tensors or on buffers. Each has a `@main`."""

from support.generators.tensor_updates import TensorProgram, tensor
from support.generators.writer import Values, Writer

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
        fill = self.op(f"arith.constant {self.one_of(0, 0, 0, 1)} : i32")
        body = f"{{ ^bb0({self.fresh()}: index): tensor.yield {fill} : i32 }}"
        types = f"{tensor(before)} to {tensor(after)}"
        self.emit(after, f"tensor.pad {source} low[0] high[{high}] {body} : {types}")

    def checksum(self):
        """Each function reads a new allocation, and what some pads added."""
        self.fill(4, self.op(f"bufferization.alloc_tensor() : {tensor(4)}"))
        self.read_latest()
        for _ in range(2):
            self.high_pad()
            self.read_latest()
        return super().checksum()

    def make(self, kind):
        if isinstance(kind, tuple) and self.chance(0.7):
            return self.emit(kind, f"bufferization.alloc_tensor() : {tensor(kind[1])}")
        return super().make(kind)


class KernelProgram(TensorProgram):
    """Has microkernels and pipelines with any body, and copies that are waited for late."""

    def __init__(self, seed):
        super().__init__(seed)
        self.statements += [self.transfer] * 5
        self.nests += [self.kernel] * 10 + [self.pipeline] * 4

    def checksum(self):
        """Each function reads the result of a microkernel."""
        with self.deeper():
            self.kernel()
        self.read_latest()
        return super().checksum()

    def meanwhile(self):
        if self.depth < 3 and self.chance(0.5):
            with self.deeper():
                self.body(2)

    def kernel(self):
        raw = self.fresh_values(self.sizes())
        with self.region(f"{raw} = quidditch_snitch.tensor.microkernel -> {raw.types} {{"):
            self.line(f"quidditch_snitch.microkernel_yield {self.yielded(raw.kinds, 4).typed}")
        self.meanwhile()
        for value in raw:
            self.emit(value.kind, f"quidditch_snitch.sync_tensor {value} : {value.type}")

    def start(self, source, before, after, space):
        pending, token = self.fresh(after), self.fresh("!dma.token")
        amount = self.random.choice((after - before, self.number(after - before)))
        padding = f"pad with zero by [{amount}]" * (after > before or self.chance(0.2))
        self.line(
            f"{pending}, {token} = dma.start_tensor_copy of {source} to {space} {padding}"
            f" : {tensor(before)} -> {tensor(after)}"
        )
        return pending, token

    def wait(self, source, before, after, pending, token):
        operands = f"{source} : {tensor(before)} to {pending} using {token}"
        return self.op(f"dma.wait_for_tensor_copy of {operands} -> {tensor(after)}")

    def transfer(self):
        """To L1, maybe twice, and back, so that all tensors in scope have one memory space."""
        size = self.size()
        value = self.pick(size)
        for space in (*[L1] * self.random.randint(0, 2), "0 : i64"):
            grown = min(size * self.one_of(1, 1, 2), 8)
            started = self.start(value, size, grown, space)
            self.meanwhile()
            value, size = self.wait(value, size, grown, *started), grown
            if self.chance(0.3):
                update = f"{self.pick('i32')} into {value}[{self.below(size)}]"
                value = self.op(f"tensor.insert {update} : {tensor(size)}")
        self.keep(self.as_kind(value, size))

    def pipeline(self):
        """One stage starts to fetch a tile, and the next puts it into the carried tensor."""
        init, other, end = self.pick(8), self.pick(8), "quidditch_snitch.pipeline_yield"
        bounds = f"{self.number(0)} to {self.below(8)} step {self.number(2)}"
        with self.results([8]) as result:
            self.line(f"{result} = quidditch_snitch.pipeline {bounds} inits({init}) -> {init.type}")
            counter, carried = arguments = self.fresh_values(["index", 8])
            with self.region(f"{{ ^bb0({arguments.declared}):", [counter]):
                self.body(2)
                part = self.extract_slice((2, 8, f"[{counter}] [2] [1]"), other)
                handed = Values([carried, part, *self.start(part, 2, 2, L1), self.pick(4)])
                self.line(f"{end} {handed.typed}")
            arguments = self.fresh_values(["index", *handed.kinds])
            counter, carried, part, pending, token, extra = arguments
            with self.region(f", {{ ^bb0({arguments.declared}):", [counter, extra]):
                self.body(2)
                value = self.generic(2, self.wait(part, 2, 2, pending, token))
                update = f"{value} into {carried}[{counter}] [2] [1] : {part.type} into {init.type}"
                self.line(f"{end} {self.op(f'tensor.insert_slice {update}')} : {init.type}")


class BufferProgram(Writer):
    """Allocates in L1, in loops, threads and callees, and lets some of that memory escape."""

    TILE = f"memref<4xi32, {L1}>"
    GRID = "memref<12x12xi32>"

    def write(self):
        self.statements = [self.allocate, self.allocate, self.mix]
        self.nests = [self.loop, self.forall, self.forall, self.call_callee]
        for name in ("private @callee", "@main"):
            self.grid, self.n = self.argument(self.GRID, "%grid"), self.argument("index", "%n")
            self.allocate()
            self.body()
            result = self.op(f"memref.alloc() : {self.TILE}", self.TILE)
            self.line(f"memref.copy {self.scope[-1]}, {result} : {self.TILE} to {self.TILE}")
            self.function([result], name)

    def allocate(self, kinds=("alloc", "alloca")):
        alignment = self.one_of("", "{alignment = 64}")
        tile = self.emit(
            self.TILE, f"memref.{self.random.choice(kinds)}() {alignment} : {self.TILE}"
        )
        row = "memref<4xi32, strided<[1], offset: ?>>"
        where = f"[{self.constant(self.random.randrange(12))}, 0] [1, 4] [1, 1]"
        source = self.op(f"memref.subview %grid{where} : {self.GRID} to {row}")
        token = self.op(f"dma.start_transfer from {source} : {row} to {tile} : {self.TILE}")
        self.line(f"dma.wait_for_transfer {token}")
        return tile

    def body(self):
        self.steps(self.random.randint(2, 4))
        self.mix()

    def add_to_grid(self, value, where):
        old = self.op(f"memref.load %grid[{where}] : {self.GRID}")
        scaled = self.op(f"arith.muli {old}, {self.op('arith.constant 3 : i32')} : i32")
        new = self.op(f"arith.addi {scaled}, {value} : i32")
        self.line(f"memref.store {new}, %grid[{where}] : {self.GRID}")
        return new

    def mix(self):
        for tile in self.visible(self.TILE):
            element = f"{tile}[{self.constant(self.random.randrange(4))}] : {self.TILE}"
            where = ", ".join(self.constant(self.random.randrange(12)) for _ in range(2))
            new = self.add_to_grid(self.op(f"memref.load {element}"), where)
            self.line(f"memref.store {new}, {element}")

    def call_callee(self):
        if self.definitions:
            self.call("@callee", [self.grid, self.n], [self.TILE])

    def loop(self):
        def body(_, carried):
            handed = self.one_of(carried, self.allocate(["alloc"]))
            self.body()
            return [handed]

        self.scf_for([self.constant(n) for n in (0, 2, 1)], self.scope[-1:], body)

    def bound(self, low, high):
        if self.chance(0.7):
            return str(self.random.randint(low, high))
        rest = self.op(f"arith.remui %n, {self.constant(high - low + 1)} : index")
        return self.op(f"arith.addi {rest}, {self.constant(low)} : index")

    def forall(self):
        """Each thread updates its own element, so a point that is lost or run twice shows."""
        rank = self.random.randint(1, 2)
        limits = ((0, 3), (2, 12 if rank == 1 else 5), (1, 3))
        lists = [", ".join(self.bound(*each) for _ in range(rank)) for each in limits]
        source = self.op(f"memref.load {self.scope[-1]}[{self.constant(0)}] : {self.TILE}")
        counters = [f"{source}i{dim}" for dim in range(rank)]
        self.line("scf.forall ({}) = ({}) to ({}) step ({}) {{".format(", ".join(counters), *lists))
        scratch = self.op(f"memref.alloca() : {self.TILE}")
        element = f"{scratch}[{self.constant(1)}] : {self.TILE}"
        self.line(f"memref.store {source}, {element}")
        is_nested = rank == 1 and self.chance(0.5)
        if is_nested:
            self.line(f"scf.forall ({source}j) in (3) {{")
        column = f"{source}j" if is_nested else counters[-1]
        self.add_to_grid(self.op(f"memref.load {element}"), f"{counters[0]}, {column}")
        self.lines += ["}"] * (1 + is_nested)
