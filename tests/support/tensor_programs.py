"""Random programs that update tensors, in loops, branches, slices and calls, with a `@main`.

Old tensors are read again and destinations are reused, so that most writes could clobber something.
Every element of a result is defined.
"""

import random
from contextlib import contextmanager

_SAME = "affine_map<(i) -> (i)>"


def tensor(size):
    return f"tensor<{size}xi32>"


def _types(sizes):
    return ", ".join(map(tensor, sizes))


class TensorProgram:
    """A value's kind is its size for a tensor, or "i32", "i1", "index" or ("empty", size)."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.lines, self.scope, self.count, self.depth = [], [], 0, 0
        self.functions = []
        self.statements = [
            *[self.insert, self.extract, self.fill, self.generic, self.tile] * 3,
            *[self.extract_slice, self.insert_slice] * 2,
            *(self.select, self.two_results, self.reshape, self.cast, self.pad, self.concat),
            *(self.call, self.call, self.look_at_buffer, self.from_memory, self.copy),
            *(self.matrix, self.matrix, self.repeating, self.dynamic_tile, self.other_space),
        ]
        self.nests = [
            *[self.branch, self.for_loop] * 3,
            *(self.while_loop, self.forall, self.forall, self.generate, self.jumps, self.captures),
            *(self.jumps, self.switch),
        ]

    def text(self):
        for size in (2, 4, 8):
            self.lines.append(f'memref.global "private" @g{size} : memref<{size}xi32>')
        for number in range(self.random.choice((0, 0, 0, 1, 1, 2))):
            self.function(f"f{number}", self.random.randint(1, 2))
        self.function("main", self.random.randint(3, 5))
        return "\n".join(self.lines) + "\n"

    def name(self, kind=None):
        self.count += 1
        if kind is not None:
            self.scope.append((f"%v{self.count}", kind))
        return f"%v{self.count}"

    def emit(self, kind, text):
        name = self.name(kind)
        self.lines.append(f"{name} = {text}")
        return name

    def size(self):
        return self.random.choice((2, 4, 4, 4, 8))

    def sizes(self, most=2):
        return [self.size() for _ in range(self.random.randint(1, most))]

    def pick(self, kind):
        known = [name for name, each in self.scope if each == kind]
        if not known or self.random.random() < 0.05:
            return self.make(kind)
        return self.random.choice(known[-self.random.choice((1, 2, 9)) :])

    def picks(self, sizes):
        return ", ".join([self.pick(size) for size in sizes])

    def make(self, kind):
        number = self.random.randint(1, 99)
        if kind in ("i32", "index"):
            return self.emit(kind, f"arith.constant {number} : {kind}")
        if kind == "i1":
            return self.emit(kind, f"arith.trunci {self.pick('i32')} : i32 to i1")
        if isinstance(kind, tuple):
            return self.emit(kind, f"tensor.empty() : {tensor(kind[1])}")
        if number % 3 == 0:
            return self.emit(kind, f"tensor.splat {self.pick('i32')} : {tensor(kind)}")
        elements = [self.random.randint(1, 99) for _ in range(kind)]
        if number % 3 == 1 or kind == 8:
            return self.emit(kind, f"arith.constant dense<{elements}> : {tensor(kind)}")
        scalars = [self.emit(None, f"arith.constant {each} : i32") for each in elements]
        return self.emit(kind, f"tensor.from_elements {', '.join(scalars)} : {tensor(kind)}")

    def number(self, value):
        self.numbers.add(value)
        return f"%c{value}"

    def below(self, limit):
        if self.random.random() < 0.5:
            return self.number(self.random.randrange(limit))
        return self.emit(None, f"arith.remui {self.pick('index')}, {self.number(limit)} : index")

    def destination(self, size):
        return self.pick(("empty", size) if self.random.random() < 0.4 else size)

    def body(self, most=3):
        for _ in range(self.random.randint(most // 3, most)):
            nests = self.random.random() < 0.3 - 0.1 * self.depth
            self.random.choice(self.nests if nests else self.statements)()

    @contextmanager
    def nested(self):
        visible = len(self.scope)
        self.depth += 1
        yield
        self.depth -= 1
        del self.scope[visible:]

    @contextmanager
    def results(self, sizes):
        """Gives the names of an op's results, which come into scope after its regions."""
        names = [self.name() for _ in sizes]
        yield ", ".join(names)
        self.scope += zip(names, sizes, strict=True)

    def function(self, name, length):
        inputs, outputs = self.sizes(3), self.sizes(3)
        self.scope = []
        arguments = [f"{self.name(size)}: {tensor(size)}" for size in inputs]
        if self.random.random() < 0.2:
            arguments[0] += " {bufferization.writable = false}"
        seed = self.name("index")
        head = f"{', '.join(arguments)}, {seed}: index) -> ({_types(outputs)}, i32)"
        self.lines.append(f"func.func {'' if name == 'main' else 'private '}@{name}({head} {{")
        self.numbers, start = set(), len(self.lines)
        self.emit("i32", f"arith.index_cast {seed} : index to i32")
        self.body(length)
        if name != "main" and self.random.random() < 0.3:
            self.recur((name, inputs, outputs), seed)
        self.body(length)
        values = f"{self.picks(outputs)}, {self.checksum()}"
        self.lines += [f"func.return {values} : {_types(outputs)}, i32", "}"]
        self.lines[start:start] = [f"%c{n} = arith.constant {n} : index" for n in self.numbers]
        self.functions.append((name, inputs, outputs))

    def checksum(self):
        total, factor = self.pick("i32"), self.emit(None, "arith.constant 31 : i32")
        for name in [name for name, kind in self.scope if kind == "i32"]:
            scaled = self.emit(None, f"arith.muli {total}, {factor} : i32")
            total = self.emit(None, f"arith.addi {scaled}, {name} : i32")
        return total

    def call(self, callee=None, seed=None):
        if not (callee or self.functions):
            return
        name, inputs, outputs = callee or self.random.choice(self.functions)
        operands = f"{self.picks(inputs)}, {seed or self.pick('index')}"
        with self.results([*outputs, "i32"]) as names:
            types = f"({_types(inputs)}, index) -> ({_types(outputs)}, i32)"
            self.lines.append(f"{names} = func.call @{name}({operands}) : {types}")

    def recur(self, callee, seed):
        left = self.emit(None, f"arith.remui {seed}, {self.number(3)} : index")
        again = self.emit(None, f"arith.cmpi ne, {left}, {self.number(0)} : index")
        fewer = self.emit(None, f"arith.subi {left}, {self.number(1)} : index")
        self.branch(again, lambda: self.call(callee, fewer))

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
            types = _types([size] * len(inits))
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
        types = f"({_types(sizes)}) -> {tensor(sum(sizes))}"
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

    def branch(self, condition=None, first=None):
        sizes, condition = self.sizes(), condition or self.pick("i1")
        with self.results(sizes) as names:
            for opener in (f"{names} = scf.if {condition} -> ({_types(sizes)}) {{", "} else {"):
                self.lines.append(opener)
                with self.nested():
                    if first and "else" not in opener:
                        first()
                    self.body()
                    self.lines.append(f"scf.yield {self.picks(sizes)} : {_types(sizes)}")
            self.lines.append("}")

    def switch(self):
        sizes, choice = self.sizes(), self.below(3)
        with self.results(sizes) as names:
            self.lines.append(f"{names} = scf.index_switch {choice} -> {_types(sizes)}")
            for case in ("case 0", "case 1", "default"):
                self.lines.append(f"{case} {{")
                with self.nested():
                    self.body(2)
                    self.lines += [f"scf.yield {self.picks(sizes)} : {_types(sizes)}", "}"]

    def starts(self, sizes):
        """What a loop starts with, and the sizes of the leading ones that are undefined."""
        empty = sizes[: self.random.random() < 0.3]
        kinds = [*(("empty", size) for size in empty), *sizes[len(empty) :]]
        return self.picks(kinds), empty

    def define_at_first(self, counter, sizes, empty):
        """The latest tensors in scope are carried. Those in `empty` are undefined at first."""
        for size in empty:
            position = max(n for n, (_, kind) in enumerate(self.scope) if kind in sizes)
            value, _ = self.scope.pop(position + 1 - len(sizes))
            self.scope.append((value, ("empty", size)))
            self.fill(size, value)
            is_first = self.emit(None, f"arith.cmpi eq, {counter}, {self.number(0)} : index")
            choices = f"{self.make(size)}, {value}"
            self.emit(size, f"arith.select {is_first}, {choices} : {tensor(size)}")

    def carried(self, sizes, inits):
        pairs = zip(sizes, inits.split(", "), strict=True)
        return ", ".join(f"{self.name(size)} = {init}" for size, init in pairs)

    def for_loop(self):
        sizes = self.sizes(3)
        inits, empty = self.starts(sizes)
        bounds = f"{self.number(0)} to {self.number(2) if empty else self.below(4)}"
        bounds += f" step {self.number(1)}"
        with self.results(sizes) as names, self.nested():
            carried = f"iter_args({self.carried(sizes, inits)}) -> ({_types(sizes)})"
            counter = self.name("index")
            self.lines.append(f"{names} = scf.for {counter} = {bounds} {carried} {{")
            self.define_at_first(counter, sizes, empty)
            self.body()
            self.lines += [f"scf.yield {self.picks(sizes)} : {_types(sizes)}", "}"]

    def counted(self, counter, limit):
        """Whether to go on, and the next count."""
        return (
            self.emit(None, f"arith.cmpi ult, {counter}, {limit} : index"),
            self.emit(None, f"arith.addi {counter}, {self.number(1)} : index"),
        )

    def declared(self, sizes):
        counter = self.name("index")
        return counter, ", ".join(
            [*(f"{self.name(n)}: {tensor(n)}" for n in sizes), f"{counter}: index"]
        )

    def while_loop(self):
        sizes, outputs = self.sizes(), self.sizes()
        inits, zero, limit = self.picks(sizes), self.number(0), self.below(3)
        before, after = (f"{_types(each)}, index" for each in (sizes, outputs))
        with self.results([*outputs, "index"]) as names:
            with self.nested():
                counter = self.name("index")
                carried = f"{self.carried(sizes, inits)}, {counter} = {zero}"
                self.lines.append(f"{names} = scf.while ({carried}) : ({before}) -> ({after}) {{")
                self.body(2)
                again, count = self.counted(counter, limit)
                self.lines.append(
                    f"scf.condition({again}) {self.picks(outputs)}, {count} : {after}"
                )
            with self.nested():
                counter, arguments = self.declared(outputs)
                self.lines += ["} do {", f"^bb0({arguments}):"]
                self.body(2)
                self.lines += [f"scf.yield {self.picks(sizes)}, {counter} : {before}", "}"]

    def forall(self):
        whole = self.random.choice((4, 8))
        sizes, threads = [whole] * self.random.randint(1, 2), self.random.randint(1, whole // 2)
        inits = self.picks(sizes).split(", ")
        with self.results(sizes) as names, self.nested():
            thread = self.name("index")
            shared = [self.name(self.random.choice((whole, None))) for _ in sizes]
            outs = ", ".join(map(" = ".join, zip(shared, inits, strict=True)))
            head = f"({thread}) in ({threads}) shared_outs({outs}) -> ({_types(sizes)})"
            self.lines.append(f"{names} = scf.forall {head} {{")
            offset = self.emit(None, f"affine.apply affine_map<(i) -> (2 * i)>({thread})")
            where, updates = f"[{offset}] [2] [1]", []
            for dest in shared:
                value = self.updated(2, self.extract_slice((2, whole, where), dest))
                update = f"{value} into {dest}{where} : {tensor(2)} into {tensor(whole)}"
                updates.append(f"tensor.parallel_insert_slice {update}")
            self.lines += ["scf.forall.in_parallel {", *updates, "}}"]

    def jumps(self):
        """A loop of blocks, with a diamond in it."""
        sizes, outputs, limit = self.sizes(), self.sizes(), self.below(3)
        types = f"{_types(sizes)}, index"
        with self.results(outputs) as names, self.nested():
            self.lines.append(f"{names} = scf.execute_region -> ({_types(outputs)}) {{")
            self.body(1)
            inits, empty = self.starts(sizes)
            self.lines.append(f"cf.br ^head({inits}, {self.number(0)} : {types})")
            counter, arguments = self.declared(sizes)
            self.lines.append(f"^head({arguments}):")
            self.define_at_first(counter, sizes, empty)
            again, count = self.counted(counter, limit)
            self.lines.append(f"cf.cond_br {self.pick('i1')}, ^left, ^right")
            for label in ("^left", "^right"):
                self.lines.append(f"{label}:")
                with self.nested():
                    self.body(2)
                    self.lines.append(f"cf.br ^join({self.picks(sizes)}, {count} : {types})")
            count, arguments = self.declared(sizes)
            self.lines.append(f"^join({arguments}):")
            self.body(1)
            self.lines.append(
                f"cf.cond_br {again}, ^head({self.picks(sizes)}, {count} : {types}), ^exit"
            )
            self.lines.append("^exit:")
            self.body(1)
            self.lines += [f"scf.yield {self.picks(outputs)} : {_types(outputs)}", "}"]


def tensor_program(seed):
    return TensorProgram(seed).text()
