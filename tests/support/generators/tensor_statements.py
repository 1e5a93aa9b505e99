"""The ops of a random program on tensors, other than control flow."""

from support.generators.tensor_writer import Writer, tensor, tensors

_SAME = "affine_map<(i) -> (i)>"


class Statements(Writer):
    def insert(self):
        size = self.size()
        operands = f"{self.pick('i32')} into {self.pick(size)}[{self.below(size)}]"
        self.emit(size, f"tensor.insert {operands} : {tensor(size)}")

    def extract(self):
        size = self.size()
        return self.emit(
            "i32", f"tensor.extract {self.pick(size)}[{self.below(size)}] : {tensor(size)}"
        )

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
        inputs, type = self.picks([size] * 2), tensor(size)
        with self.results([size] * len(inits)) as names, self.nested():
            args = [self.name() for _ in range(2 + len(inits))]
            types = tensors([size] * len(inits))
            self.lines += [
                f"{names} = linalg.generic {{indexing_maps = [{', '.join(maps)}], "
                f'iterator_types = ["parallel"]}} ins({inputs} : {type}, {type}) '
                f"outs({', '.join(inits)} : {types}) {{",
                f"^bb0({', '.join(f'{arg}: i32' for arg in args)}):",
            ]
            values = [self.emit(None, f"arith.subi {a}, {b} : i32") for a, b in compute(*args)]
            self.lines.append(
                f"linalg.yield {', '.join(values)} : {', '.join(['i32'] * len(inits))}"
            )
            self.lines.append(f"}} -> ({types})")
        return names

    def generic(self, size=None, init=None):
        size, accumulates = size or self.size(), self.random.random() < 0.4
        init = init or (self.pick(size) if accumulates else self.destination(size))
        first = self.random.choice((_SAME, _SAME, f"affine_map<(i) -> ({size - 1} - i)>"))
        return self.structured(
            size, [init], [first, _SAME, _SAME], lambda a, b, out: [(a, out if accumulates else b)]
        )

    def two_results(self):
        size = self.size()
        inits = [self.destination(size), self.pick(size)]
        self.structured(size, inits, [_SAME] * 4, lambda a, b, _, out: [(a, b), (out, a)])

    def captures(self):
        def compute(a, b, out):
            self.scope.append((a, "i32"))
            self.body(2)
            return [(self.extract(), b)]

        size = self.size()
        self.structured(size, [self.destination(size)], [_SAME] * 3, compute)

    def box(self):
        part, whole = self.random.choice(((2, 4), (4, 8), (2, 8), (4, 4)))
        stride = 2 if part < whole and self.random.random() < 0.2 else 1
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
        value = self.random.choice((self.fill, self.generic))(size, value)
        if self.random.random() < 0.4:
            self.depth += 1
            self.body(2 if self.depth < 4 else 0)
            self.depth -= 1
        return value if self.random.random() < 0.7 else self.pick(size)

    def tile(self):
        box = part, whole, _ = self.box()
        source = self.pick(whole)
        value = self.updated(part, self.extract_slice(box, source))
        self.insert_slice(box, value, source if self.random.random() < 0.8 else None)

    def select(self):
        size = self.size()
        self.emit(
            size, f"arith.select {self.pick('i1')}, {self.picks([size] * 2)} : {tensor(size)}"
        )

    def reshape(self):
        size = self.random.choice((4, 8))
        flat, folded = tensor(size), tensor(f"2x{size // 2}")
        shape = f"[[0, 1]] output_shape [2, {size // 2}]"
        value = self.emit(
            None, f"tensor.expand_shape {self.pick(size)} {shape} : {flat} into {folded}"
        )
        if self.random.random() < 0.7:
            where = f"[{self.below(2)}, {self.below(2)}]"
            value = self.emit(
                None, f"tensor.insert {self.pick('i32')} into {value}{where} : {folded}"
            )
        self.emit(size, f"tensor.collapse_shape {value} [[0, 1]] : {folded} into {flat}")

    def matrix(self):
        """Rows, columns and corners of a 2 by 4 view, written to one another."""
        whole, square, groups = tensor("2x4"), tensor("2x2"), "[[0, 1]]"
        source = f"{self.pick(8)} {groups} output_shape [2, 4] : {tensor(8)} into {whole}"
        versions = [self.emit(None, f"tensor.expand_shape {source}")]
        for _ in range(self.random.randint(1, 3)):
            size = self.random.choice((2, 4, "2x2"))
            where = self.random.choice(self.boxes_of_matrix(size))
            old, type = self.random.choice(versions), tensor(size)
            part = self.emit(size, f"tensor.extract_slice {old}{where} : {whole} to {type}")
            if type == square:
                self.emit(4, f"tensor.collapse_shape {part} {groups} : {square} into {tensor(4)}")
                init = self.random.choice([name for name, kind in self.scope if kind == size])
                operands = f"ins({part} : {square}) outs({init} : {square})"
                part = self.emit(None, f"linalg.transpose {operands} permutation = [1, 0]")
            elif self.random.random() < 0.7:
                part = self.random.choice((self.fill, self.generic))(size, part)
            where = self.random.choice((where, where, *self.boxes_of_matrix(size)))
            update = f"{part} into {versions[-1]}{where} : {type} into {whole}"
            versions.append(self.emit(None, f"tensor.insert_slice {update}"))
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
        part = self.emit(None, f"tensor.extract_slice {source}{where} : {whole} to {loose}")
        self.insert()
        operands = f"ins({part}, {part} : {loose}, {loose}) outs({part} : {loose})"
        part = self.emit(None, f"linalg.add {operands} -> {loose}")
        dest = self.random.choice((source, self.pick(8)))
        self.emit(8, f"tensor.insert_slice {part} into {dest}{where} : {loose} into {whole}")

    def other_space(self):
        size = self.size()
        move = f"bufferization.alloc_tensor() copy(%s) {{memory_space = %d}} : {tensor(size)}"
        near = self.emit(None, move % (self.pick(size), 1))
        operands = f"{self.pick('i32')} into {near}[{self.below(size)}]"
        changed = self.emit(None, f"tensor.insert {operands} : {tensor(size)}")
        for value in (near, changed)[self.random.randint(0, 1) :]:
            self.emit(size, move % (value, 0))

    def cast(self):
        size, loose = self.size(), tensor("?")
        value = self.emit(None, f"tensor.cast {self.pick(size)} : {tensor(size)} to {loose}")
        if self.random.random() < 0.5:
            operands = f"{self.pick('i32')} into {value}[{self.below(size)}]"
            value = self.emit(None, f"tensor.insert {operands} : {loose}")
        self.emit(size, f"tensor.cast {value} : {loose} to {tensor(size)}")

    def element_body(self, is_uniform=False):
        with self.nested():
            fill = self.pick("i32") if is_uniform else None
            yield_at = len(self.lines)
            self.lines.append(f"^bb0({self.name('index')}: index):")
            if not is_uniform:
                self.body(2)
            self.lines.append(f"tensor.yield {fill or self.extract()} : i32")
        return yield_at

    def pad(self):
        before, after = self.size(), self.size()
        low = self.random.randint(-1, max(after - before, 1))
        amounts = [low, after - before - low]
        if self.random.random() < 0.25:
            amounts = [self.number(amount) for amount in amounts]
        source = self.pick(before)
        with self.results([after]) as name:
            start = self.element_body(self.depth > 2 or self.random.random() < 0.7)
            self.lines.insert(
                start, f"{name} = tensor.pad {source} low[{amounts[0]}] high[{amounts[1]}] {{"
            )
            self.lines.append(f"}} : {tensor(before)} to {tensor(after)}")

    def generate(self):
        size = self.size()
        with self.results([size]) as name:
            self.lines.insert(self.element_body(), f"{name} = tensor.generate {{")
            self.lines.append(f"}} : {tensor(size)}")

    def concat(self):
        sizes = self.random.choice(((2, 2), (4, 4), (2, 4, 2)))
        types = f"({tensors(sizes)}) -> {tensor(sum(sizes))}"
        self.emit(sum(sizes), f"tensor.concat dim(0) {self.picks(sizes)} : {types}")

    def look_at_buffer(self):
        size = self.size()
        type = f"memref<{size}xi32, strided<[?], offset: ?>>"
        source = f"{self.pick(size)} read_only : {tensor(size)}"
        buffer = self.emit(None, f"bufferization.to_buffer {source} to {type}")
        self.insert()
        self.emit("i32", f"memref.load {buffer}[{self.below(size)}] : {type}")

    def from_memory(self):
        size = self.size()
        type = f"memref<{size}xi32>"
        is_global = self.random.random() < 0.3
        make = f"memref.get_global @g{size} : {type}" if is_global else f"memref.alloc() : {type}"
        memory = self.emit(None, make)
        self.lines.append(f"linalg.fill ins({self.pick('i32')} : i32) outs({memory} : {type})")
        flags = self.random.choice(
            ("", "restrict", "restrict" if is_global else "restrict writable")
        )
        self.emit(size, f"bufferization.to_tensor {memory} {flags} : {type} to {tensor(size)}")
        if self.random.random() < 0.3:
            other = self.emit(None, make)
            memory = self.emit(None, f"arith.select {self.pick('i1')}, {memory}, {other} : {type}")
        if self.random.random() < 0.5:
            self.lines.append(
                f"memref.store {self.pick('i32')}, {memory}[{self.below(size)}] : {type}"
            )
