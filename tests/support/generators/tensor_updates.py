"""Random programs that update tensors, in loops, branches, slices and calls, with a `@main`.

Old tensors are read again and destinations are reused, so that most writes could clobber something.
Every element of a result is defined.
"""

from support.generators.tensor_statements import Statements
from support.generators.tensor_writer import tensor, tensors


class TensorProgram(Statements):
    def __init__(self, seed):
        super().__init__(seed)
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

    def function(self, name, length):
        inputs, outputs = self.sizes(3), self.sizes(3)
        self.scope = []
        arguments = [f"{self.name(size)}: {tensor(size)}" for size in inputs]
        if self.random.random() < 0.2:
            arguments[0] += " {bufferization.writable = false}"
        seed = self.name("index")
        head = f"{', '.join(arguments)}, {seed}: index) -> ({tensors(outputs)}, i32)"
        self.lines.append(f"func.func {'' if name == 'main' else 'private '}@{name}({head} {{")
        self.numbers, start = set(), len(self.lines)
        self.emit("i32", f"arith.index_cast {seed} : index to i32")
        self.body(length)
        if name != "main" and self.random.random() < 0.3:
            self.recur((name, inputs, outputs), seed)
        self.body(length)
        values = f"{self.picks(outputs)}, {self.checksum()}"
        self.lines += [f"func.return {values} : {tensors(outputs)}, i32", "}"]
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
            types = f"({tensors(inputs)}, index) -> ({tensors(outputs)}, i32)"
            self.lines.append(f"{names} = func.call @{name}({operands}) : {types}")

    def recur(self, callee, seed):
        left = self.emit(None, f"arith.remui {seed}, {self.number(3)} : index")
        again = self.emit(None, f"arith.cmpi ne, {left}, {self.number(0)} : index")
        fewer = self.emit(None, f"arith.subi {left}, {self.number(1)} : index")
        self.branch(again, lambda: self.call(callee, fewer))

    def branch(self, condition=None, first=None):
        sizes, condition = self.sizes(), condition or self.pick("i1")
        with self.results(sizes) as names:
            for opener in (f"{names} = scf.if {condition} -> ({tensors(sizes)}) {{", "} else {"):
                self.lines.append(opener)
                with self.nested():
                    if first and "else" not in opener:
                        first()
                    self.body()
                    self.lines.append(f"scf.yield {self.picks(sizes)} : {tensors(sizes)}")
            self.lines.append("}")

    def switch(self):
        sizes, choice = self.sizes(), self.below(3)
        with self.results(sizes) as names:
            self.lines.append(f"{names} = scf.index_switch {choice} -> {tensors(sizes)}")
            for case in ("case 0", "case 1", "default"):
                self.lines.append(f"{case} {{")
                with self.nested():
                    self.body(2)
                    self.lines += [f"scf.yield {self.picks(sizes)} : {tensors(sizes)}", "}"]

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
            carried = f"iter_args({self.carried(sizes, inits)}) -> ({tensors(sizes)})"
            counter = self.name("index")
            self.lines.append(f"{names} = scf.for {counter} = {bounds} {carried} {{")
            self.define_at_first(counter, sizes, empty)
            self.body()
            self.lines += [f"scf.yield {self.picks(sizes)} : {tensors(sizes)}", "}"]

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
        before, after = (f"{tensors(each)}, index" for each in (sizes, outputs))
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
            head = f"({thread}) in ({threads}) shared_outs({outs}) -> ({tensors(sizes)})"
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
        types = f"{tensors(sizes)}, index"
        with self.results(outputs) as names, self.nested():
            self.lines.append(f"{names} = scf.execute_region -> ({tensors(outputs)}) {{")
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
            self.lines += [f"scf.yield {self.picks(outputs)} : {tensors(outputs)}", "}"]


def tensor_program(seed):
    return TensorProgram(seed).text()
