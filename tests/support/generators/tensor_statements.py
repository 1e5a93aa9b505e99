"""The ops of a random program on tensors, other than control flow."""

from support.generators.tensor_writer import TensorWriter, tensor


class Statements(TensorWriter):
    def insert(self):
        size = self.size()
        operands = f"{self.pick('i32')} into {self.pick(size)}[{self.below(size)}]"
        self.emit(size, f"tensor.insert {operands} : {tensor(size)}")

    def extract(self):
        size = self.size()
        return self.emit(
            "i32", f"tensor.extract {self.pick(size)}[{self.below(size)}] : {tensor(size)}"
        )

    def read_latest(self):
        latest = self.scope[-1]
        self.emit("i32", f"tensor.extract {latest}[{self.below(latest.kind)}] : {latest.type}")

    def fill(self, size=None, init=None):
        size = size or self.size()
        operands = (
            f"ins({self.pick('i32')} : i32) outs({init or self.destination(size)} : {tensor(size)})"
        )
        return self.emit(size, f"linalg.fill {operands} -> {tensor(size)}")

    def copy(self):
        size = self.size()
        self.emit(size, f"bufferization.alloc_tensor() copy({self.pick(size)}) : {tensor(size)}")

    def structured(self, size, inits, maps, compute):
        def body(*scalars):
            return [self.arith("subi", a, b) for a, b in compute(*scalars)]

        inits, elements = [self.as_kind(init, size) for init in inits], ["i32"] * len(maps)
        results = self.linalg_generic(
            self.picks([size] * 2), inits, maps, ["parallel"], elements, body
        )
        self.scope += results
        return results[0]

    def generic(self, size=None, init=None):
        size, accumulates = size or self.size(), self.chance(0.4)
        init = init or (self.pick(size) if accumulates else self.destination(size))
        first = self.random.choice((None, None, f"{size - 1} - d0"))
        return self.structured(
            size, [init], [first, None, None], lambda a, b, out: [(a, out if accumulates else b)]
        )

    def two_results(self):
        size = self.size()
        inits = [self.destination(size), self.pick(size)]
        self.structured(size, inits, [None] * 4, lambda a, b, _, out: [(a, b), (out, a)])

    def captures(self):
        def compute(a, b, out):
            self.keep(a)
            self.body(2)
            return [(self.extract(), b)]

        size = self.size()
        self.structured(size, [self.destination(size)], [None] * 3, compute)

    def box(self):
        part, whole = self.random.choice(((2, 4), (4, 8), (2, 8), (4, 4)))
        stride = 2 if part < whole and self.chance(0.2) else 1
        room = whole - (part - 1) * stride
        offset = self.random.choice((0, room - 1, self.below(room)))
        return part, whole, f"[{offset}] [{part}] [{stride}]"

    def extract_slice(self, box=None, source=None):
        part, whole, where = box or self.box()
        operand = f"{source or self.pick(whole)}{where}"
        return self.emit(
            part, f"tensor.extract_slice {operand} : {tensor(whole)} to {tensor(part)}"
        )

    def insert_slice(self, box=None, source=None, dest=None):
        part, whole, where = box or self.box()
        operands = f"{source or self.pick(part)} into {dest or self.pick(whole)}{where}"
        self.emit(whole, f"tensor.insert_slice {operands} : {tensor(part)} into {tensor(whole)}")

    def updated(self, size, value):
        value = self.one_of(self.fill, self.generic)(size, value)
        if self.chance(0.4):
            with self.deeper():
                self.body(2 if self.depth < 4 else 0)
        return value if self.chance(0.7) else self.pick(size)

    def tile(self):
        box = part, whole, _ = self.box()
        source = self.pick(whole)
        value = self.updated(part, self.extract_slice(box, source))
        self.insert_slice(box, value, source if self.chance(0.8) else None)

    def select(self):
        size = self.size()
        self.emit(
            size, f"arith.select {self.pick('i1')}, {self.picks([size] * 2)} : {tensor(size)}"
        )

    def reshape(self):
        size = self.one_of(4, 8)
        flat, folded = tensor(size), tensor(f"2x{size // 2}")
        shape = f"[[0, 1]] output_shape [2, {size // 2}]"
        value = self.op(f"tensor.expand_shape {self.pick(size)} {shape} : {flat} into {folded}")
        if self.chance(0.7):
            where = f"[{self.below(2)}, {self.below(2)}]"
            value = self.op(f"tensor.insert {self.pick('i32')} into {value}{where} : {folded}")
        self.emit(size, f"tensor.collapse_shape {value} [[0, 1]] : {folded} into {flat}")

    def matrix(self):
        """Rows, columns and corners of a 2 by 4 view, written to one another."""
        whole, square, groups = tensor("2x4"), tensor("2x2"), "[[0, 1]]"
        source = f"{self.pick(8)} {groups} output_shape [2, 4] : {tensor(8)} into {whole}"
        versions = [self.op(f"tensor.expand_shape {source}")]
        for _ in range(self.random.randint(1, 3)):
            size = self.one_of(2, 4, "2x2")
            where = self.random.choice(self.boxes_of_matrix(size))
            old, type = self.random.choice(versions), tensor(size)
            part = self.emit(size, f"tensor.extract_slice {old}{where} : {whole} to {type}")
            if type == square:
                self.emit(4, f"tensor.collapse_shape {part} {groups} : {square} into {tensor(4)}")
                init = self.random.choice(self.visible(size))
                operands = f"ins({part} : {square}) outs({init} : {square})"
                part = self.op(f"linalg.transpose {operands} permutation = [1, 0]")
            elif self.chance(0.7):
                part = self.one_of(self.fill, self.generic)(size, part)
            where = self.random.choice((where, where, *self.boxes_of_matrix(size)))
            update = f"{part} into {versions[-1]}{where} : {type} into {whole}"
            versions.append(self.op(f"tensor.insert_slice {update}"))
        self.emit(8, f"tensor.collapse_shape {versions[-1]} {groups} : {whole} into {tensor(8)}")

    def boxes_of_matrix(self, size):
        if size == 4:
            return [f"[{row}, 0] [1, 4] [1, 1]" for row in (0, self.below(2))]
        if size == 2:
            return [f"[0, {self.below(4)}] [2, 1] [1, 1]", f"[1, {self.below(2)}] [1, 2] [1, 2]"]
        return [f"[0, {self.below(3)}] [2, 2] [1, 1]", "[0, 1] [2, 2] [1, 2]"]

    def repeating(self):
        """A slice whose stride may be 0."""
        size = self.size()
        self.extract_slice((size, 8, f"[0] [{size}] [{self.below(2)}]"))

    def dynamic_tile(self):
        whole, loose, source = tensor(8), tensor("?"), self.pick(8)
        where = f"[{self.below(4)}] [{self.below(5)}] [1]"
        part = self.op(f"tensor.extract_slice {source}{where} : {whole} to {loose}")
        self.insert()
        operands = f"ins({part}, {part} : {loose}, {loose}) outs({part} : {loose})"
        part = self.op(f"linalg.add {operands} -> {loose}")
        dest = self.random.choice((source, self.pick(8)))
        self.emit(8, f"tensor.insert_slice {part} into {dest}{where} : {loose} into {whole}")

    def other_space(self):
        size = self.size()
        move = f"bufferization.alloc_tensor() copy(%s) {{memory_space = %d}} : {tensor(size)}"
        near = self.op(move % (self.pick(size), 1))
        operands = f"{self.pick('i32')} into {near}[{self.below(size)}]"
        changed = self.op(f"tensor.insert {operands} : {tensor(size)}")
        for value in (near, changed)[self.random.randint(0, 1) :]:
            self.emit(size, move % (value, 0))

    def cast(self):
        size, loose = self.size(), tensor("?")
        value = self.op(f"tensor.cast {self.pick(size)} : {tensor(size)} to {loose}")
        if self.chance(0.5):
            operands = f"{self.pick('i32')} into {value}[{self.below(size)}]"
            value = self.op(f"tensor.insert {operands} : {loose}")
        self.emit(size, f"tensor.cast {value} : {loose} to {tensor(size)}")

    def elementwise(self, size, head, types, is_uniform=False):
        """An op whose region gives each element."""
        position, fill = self.fresh("index"), self.pick("i32") if is_uniform else None
        with (
            self.results([size]) as result,
            self.region(
                f"{result} = {head} {{ ^bb0({position}: index):", [position], f"}} : {types}"
            ),
        ):
            if not is_uniform:
                self.body(2)
            self.line(f"tensor.yield {fill or self.extract()} : i32")

    def pad(self):
        before, after = self.size(), self.size()
        low = self.random.randint(-1, max(after - before, 1))
        amounts = [low, after - before - low]
        if self.chance(0.25):
            amounts = [self.number(amount) for amount in amounts]
        head = f"tensor.pad {self.pick(before)} low[{amounts[0]}] high[{amounts[1]}]"
        self.elementwise(
            after, head, f"{tensor(before)} to {tensor(after)}", self.depth > 2 or self.chance(0.7)
        )

    def generate(self):
        self.elementwise(size := self.size(), "tensor.generate", tensor(size))

    def concat(self):
        parts = self.picks(self.one_of((2, 2), (4, 4), (2, 4, 2)))
        size = sum(parts.kinds)
        self.emit(size, f"tensor.concat dim(0) {parts} : ({parts.types}) -> {tensor(size)}")

    def look_at_buffer(self):
        size = self.size()
        type = f"memref<{size}xi32, strided<[?], offset: ?>>"
        source = f"{self.pick(size)} read_only : {tensor(size)}"
        buffer = self.op(f"bufferization.to_buffer {source} to {type}")
        self.insert()
        self.emit("i32", f"memref.load {buffer}[{self.below(size)}] : {type}")

    def from_memory(self):
        size = self.size()
        type = f"memref<{size}xi32>"
        is_global = self.chance(0.3)
        make = f"memref.get_global @g{size} : {type}" if is_global else f"memref.alloc() : {type}"
        memory = self.op(make)
        self.line(f"linalg.fill ins({self.pick('i32')} : i32) outs({memory} : {type})")
        flags = self.random.choice(
            ("", "restrict", "restrict" if is_global else "restrict writable")
        )
        self.emit(size, f"bufferization.to_tensor {memory} {flags} : {type} to {tensor(size)}")
        if self.chance(0.3):
            other = self.op(make)
            memory = self.op(f"arith.select {self.pick('i1')}, {memory}, {other} : {type}")
        if self.chance(0.5):
            self.line(f"memref.store {self.pick('i32')}, {memory}[{self.below(size)}] : {type}")
