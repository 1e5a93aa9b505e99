"""Random programs that update tensors, in loops, branches, slices and calls, with a `@main`.

Old tensors are read again and destinations are reused, so that most writes could clobber something.
Every element of a result is defined.
"""

from support.generators.tensor_statements import Statements
from support.generators.tensor_writer import tensor
from support.generators.writer import Value


class TensorProgram(Statements):
    def __init__(self, seed):
        super().__init__(seed)
        self.functions = []
        self.statements = [
            *[self.insert, self.extract, self.fill, self.generic, self.tile] * 3,
            *[self.extract_slice, self.insert_slice] * 2,
            *(self.select, self.two_results, self.reshape, self.cast, self.pad, self.concat),
            *(self.any_call, self.any_call, self.look_at_buffer, self.from_memory, self.copy),
            *(self.matrix, self.matrix, self.repeating, self.dynamic_tile, self.other_space),
        ]
        self.nests = [
            *[self.branch, self.for_loop] * 3,
            *(self.while_loop, self.forall, self.forall, self.generate, self.jumps, self.captures),
            *(self.jumps, self.switch),
        ]

    def write(self):
        self.definitions += [f'memref.global "private" @g{n} : memref<{n}xi32>' for n in (2, 4, 8)]
        for number in range(self.one_of(0, 0, 0, 1, 1, 2)):
            self.write_function(f"@f{number}", self.random.randint(1, 2))
        self.write_function("@main", self.random.randint(3, 5))

    def write_function(self, name, length):
        inputs, outputs = self.sizes(3), self.sizes(3)
        first, *_, seed = map(self.argument, [*inputs, "index"])
        if self.chance(0.2):
            self.arguments[0] = Value(first, f"{first.type} {{bufferization.writable = false}}")
        self.emit("i32", f"arith.index_cast {seed} : index to i32")
        self.body(length)
        if name != "@main" and self.chance(0.3):
            self.recur((name, inputs, outputs), seed)
        self.body(length)
        self.function(
            [*self.picks(outputs), self.checksum()], "private " * (name != "@main") + name
        )
        self.functions.append((name, inputs, outputs))

    def checksum(self):
        total, factor = self.pick("i32"), self.constant(31, "i32")
        for value in self.visible("i32"):
            total = self.arith("addi", self.arith("muli", total, factor), value)
        return total

    def any_call(self, callee=None, seed=None):
        if callee or self.functions:
            name, inputs, outputs = callee or self.random.choice(self.functions)
            self.call(name, [*self.picks(inputs), seed or self.pick("index")], [*outputs, "i32"])

    def yielded(self, sizes, most=3):
        self.body(most)
        return self.picks(sizes)

    def recur(self, callee, seed):
        def call():
            self.any_call(callee, fewer)
            return self.yielded(sizes)

        left = self.arith("remui", seed, self.number(3))
        again = self.op(f"arith.cmpi ne, {left}, {self.number(0)} : index")
        fewer, sizes = self.arith("subi", left, self.number(1)), self.sizes()
        self.scf_if(again, sizes, call, lambda: self.yielded(sizes))

    def branch(self):
        sizes = self.sizes()
        self.scf_if(self.pick("i1"), sizes, lambda: self.yielded(sizes))

    def switch(self):
        sizes, choice = self.sizes(), self.below(3)
        with self.results(sizes) as results:
            self.line(f"{results} = scf.index_switch {choice} -> {results.types}")
            for case in ("case 0", "case 1", "default"):
                with self.region(f"{case} {{"):
                    self.line(f"scf.yield {self.yielded(sizes, 2).typed}")

    def starts(self, sizes):
        """What a loop starts with, and whether the first of these is undefined."""
        is_empty = self.chance(0.3)
        return self.picks([("empty", sizes[0]), *sizes[1:]] if is_empty else sizes), is_empty

    def define_at_first(self, counter, value):
        """`value` is carried, and is undefined in the first iteration."""
        size = value.kind
        self.scope.remove(value)
        self.fill(size, self.keep(self.as_kind(value, ("empty", size))))
        is_first = self.op(f"arith.cmpi eq, {counter}, {self.number(0)} : index")
        self.keep(self.arith("select", is_first, self.make(size), value))

    def for_loop(self):
        def body(counter, first, *_):
            if is_empty:
                self.define_at_first(counter, first)
            return self.yielded(sizes)

        inits, is_empty = self.starts(sizes := self.sizes(3))
        bounds = self.number(0), self.number(2) if is_empty else self.below(4), self.number(1)
        self.scf_for(bounds, inits, body, kinds=sizes)

    def counted(self, counter, limit):
        """Whether to go on, and the next count."""
        again = self.op(f"arith.cmpi ult, {counter}, {limit} : index")
        return again, self.arith("addi", counter, self.number(1))

    def while_loop(self):
        def before(*carried):
            self.body(2)
            again, count = self.counted(carried[-1], limit)
            return again, *self.picks(outputs), count

        sizes, outputs = self.sizes(), self.sizes()
        inits, limit = [*self.picks(sizes), self.number(0)], self.below(3)
        self.scf_while(
            inits,
            [*outputs, "index"],
            before,
            lambda *carried: [*self.yielded(sizes, 2), carried[-1]],
        )

    def forall(self):
        whole = self.one_of(4, 8)
        sizes, threads = [whole] * self.random.randint(1, 2), self.random.randint(1, whole // 2)
        inits, thread, shared = self.picks(sizes), self.fresh("index"), self.fresh_values(sizes)
        head = f"scf.forall ({thread}) in ({threads}) shared_outs({shared.starting_as(inits)})"
        visible = [thread, *(each for each in shared if self.one_of(True, False))]
        with (
            self.results(sizes) as results,
            self.region(f"{results} = {head} {results.arrow} {{", visible),
        ):
            offset = self.op(f"affine.apply affine_map<(i) -> (2 * i)>({thread})")
            where, updates = f"[{offset}] [2] [1]", []
            for dest in shared:
                value = self.updated(2, self.extract_slice((2, whole, where), dest))
                update = f"{value} into {dest}{where} : {tensor(2)} into {tensor(whole)}"
                updates.append(f"tensor.parallel_insert_slice {update}")
            self.line("scf.forall.in_parallel {", *updates, "}")

    def block(self, label, sizes):
        with self.results([*sizes, "index"]) as arguments:
            self.line(f"{label}({arguments.declared}):")
        return arguments

    def jumps(self):
        """A loop of blocks, with a diamond in it."""

        def edge(label, values, count):
            return f"{label}({values}, {count} : {values.types}, index)"

        sizes, outputs, limit = self.sizes(), self.sizes(), self.below(3)
        with (
            self.results(outputs) as results,
            self.region(f"{results} = scf.execute_region {results.arrow} {{"),
        ):
            self.body(1)
            inits, is_empty = self.starts(sizes)
            self.line(f"cf.br {edge('^head', inits, self.number(0))}")
            first, *_, counter = self.block("^head", sizes)
            if is_empty:
                self.define_at_first(counter, first)
            again, count = self.counted(counter, limit)
            self.line(f"cf.cond_br {self.pick('i1')}, ^left, ^right")
            for label in ("^left:", "^right:"):
                with self.region(label, tail=""):
                    self.line(f"cf.br {edge('^join', self.yielded(sizes, 2), count)}")
            count = self.block("^join", sizes)[-1]
            back = edge("^head", self.yielded(sizes, 1), count)
            self.line(f"cf.cond_br {again}, {back}, ^exit", "^exit:")
            self.line(f"scf.yield {self.yielded(outputs, 1).typed}")
