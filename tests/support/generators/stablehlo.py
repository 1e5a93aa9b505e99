"""StableHLO programs whose results are exact: their float sums are of small whole numbers."""

from math import prod
from typing import NamedTuple

from support.generators.writer import Values, Writer
from support.text import listed


class Tensor(NamedTuple):
    shape: tuple
    element: str

    def __str__(self):
        return f"tensor<{''.join(f'{size}x' for size in self.shape)}{self.element}>"


INDEX, FLAG = Tensor((), "i32"), Tensor((), "i1")


def array(numbers):
    return f"array<i64: {listed(numbers)}>" if numbers else "array<i64>"


class StableHlo(Writer):
    elements = ("i32", "ui8", "ui32", "f32")

    def spell(self, kind):
        return str(kind)

    def write(self):
        self.element = self.one_of(*self.elements)
        self.argument(INDEX)
        self.argument(self.of([]))
        for _ in range(2):
            self.argument(self.of(self.random.randint(1, 4) for _ in range(self.one_of(1, 2, 3))))
        self.choose_statements()
        self.steps(8)
        made = [value for value in self.scope if value not in self.arguments]
        self.function(dict.fromkeys([*made[-1:], *(v for v in made if self.chance(0.3))]))

    def choose_statements(self):
        self.statements = [
            *(self.pad, self.slice, self.concatenate, self.binary, self.wrapped_pad, self.literal),
            *(self.transpose, self.broadcast, self.reshape, self.reverse, self.select, self.iota),
            *(self.dynamic_slice, self.update, self.gather, self.scatter, self.sort, self.convert),
            *(self.reduce, self.window, self.pick_and_scatter, self.dot, self.convolution),
        ]
        self.nests = [self.loop, self.case]

    def of(self, shape):
        return Tensor(tuple(shape), self.element)

    def source(self):
        fits = [v for v in self.scope if v.kind.element == self.element and v.kind.shape]
        return self.recent([v for v in fits if prod(v.kind.shape) < 200], 1, 1, 2, 9)

    def make(self, kind):
        def numbers(shape):
            if shape:
                return f"[{listed(numbers(shape[1:]) for _ in range(shape[0]))}]"
            return f"{self.one_of(0, 0, 1, 2, 5)}{'.0' * (kind.element == 'f32')}"

        text = numbers(kind.shape if self.chance(0.5) else ())
        return self.emit(kind, f"stablehlo.constant dense<{text}> : {kind}")

    def literal(self):
        self.make(self.source().kind)

    def apply(self, kind, name, operands, rest=""):
        operands = Values(operands)
        return self.emit(kind, f"stablehlo.{name} {operands}{rest} : ({operands.types}) -> {kind}")

    def generic(self, name, operands, attrs, kind, *bodies):
        """A body is the name of a binary op, or the direction of a comparison."""
        scalar, regions, operands = self.of([]), [], Values(operands)
        for body in bodies:
            a, b, c = self.fresh_values([scalar] * 3)
            op, gives = (f"compare {body},", FLAG) if body.isupper() else (body, scalar)
            regions.append(
                f"{{ ^bb0({a}: {scalar}, {b}: {scalar}):\n"
                f"{c} = stablehlo.{op} {a}, {b} : ({scalar}, {scalar}) -> {gives}\n"
                f"stablehlo.return {c} : {gives} }}"
            )
        text = (
            f'"stablehlo.{name}"({operands}) <{{{attrs}}}> {f"({listed(regions)})" * bool(bodies)}'
        )
        return self.emit(kind, f"{text} : ({operands.types}) -> {kind}")

    def combiner(self):
        return "maximum" if self.element == "f32" else self.one_of("add", "maximum", "xor")

    def amounts(self, shape):
        gaps = [self.one_of(0, 1, 2) * self.chance(0.1) for _ in shape]
        low, high, sizes = [], [], []
        for size, gap in zip(shape, gaps, strict=True):
            size += (size - 1) * gap
            low.append(max(self.one_of(-1, 0, 0, 1, 2), 1 - size))
            high.append(max(self.one_of(-2, 0, 0, 1, 2), 1 - size - low[-1]))
            sizes.append(size + low[-1] + high[-1])
        return self.of(sizes), f", low = {low}, high = {high}, interior = {gaps}"

    def pad(self):
        x = self.source()
        kind, amounts = self.amounts(x.kind.shape)
        self.apply(kind, "pad", [x, self.pick(self.of([]))], amounts)

    def wrapped_pad(self):
        x, fill, name = self.source(), self.pick(INDEX), f"@pad{next(self._names)}"
        kind, amounts = self.amounts(x.kind.shape)
        with self.aside():
            source, number = self.argument(x.kind), self.argument(INDEX)
            value = self.apply(self.of([]), "convert", [number])
            self.function([self.apply(kind, "pad", [source, value], amounts)], f"private {name}")
        self.call(name, [x, fill], [kind])

    def slice(self):
        x, ranges = self.source(), []
        for size in x.kind.shape:
            start = self.random.randrange(size) * self.chance(0.5)
            stop = self.one_of(size, self.random.randint(start + 1, size))
            ranges.append(range(start, stop, 1 + self.chance(0.1)))
        text = listed(f"{each.start}:{each.stop}:{each.step}" for each in ranges)
        self.apply(self.of(map(len, ranges)), "slice", [x], f" [{text}]")

    def concatenate(self):
        x = self.source()
        dim, parts = (
            self.random.randrange(len(x.kind.shape)),
            [x, self.one_of(self.pick, self.make)(x.kind)],
        )
        self.random.shuffle(parts)
        kind = self.of(size * (1 + (d == dim)) for d, size in enumerate(x.kind.shape))
        self.apply(kind, "concatenate", parts, f", dim = {dim}")

    def binary(self):
        x, name = self.source(), self.one_of("add", "multiply", "subtract", "maximum", "divide")
        self.apply(x.kind, name, [x, self.one_of(self.pick, self.make)(x.kind)])

    def convert(self):
        x = self.source()
        other = x.kind._replace(element=self.one_of(*self.elements, "i64", "i8"))
        self.apply(x.kind, "convert", [self.apply(other, "convert", [x])])

    def compare(self, a, b):
        kind = a.kind._replace(element="i1")
        return self.apply(kind, f"compare {self.one_of('LT', 'GE', 'EQ')},", [a, b])

    def select(self):
        x = self.source()
        flags = self.compare(*self.picks([self.one_of(x.kind, INDEX)] * 2))
        self.apply(x.kind, "select", [flags, x, self.pick(x.kind)])

    def iota(self):
        kind = self.source().kind
        self.emit(kind, f"stablehlo.iota dim = {self.random.randrange(len(kind.shape))} : {kind}")

    def shuffled(self, count):
        return self.random.sample(range(count), count)

    def transpose(self):
        x = self.source()
        order = self.shuffled(len(x.kind.shape))
        self.apply(self.of(x.kind.shape[d] for d in order), "transpose", [x], f", dims = {order}")

    def broadcast(self):
        x = self.one_of(self.source(), self.source(), self.pick(self.of([])))
        rank = len(x.kind.shape)
        shape = [self.one_of(1, 2) for _ in range(max(rank + self.chance(0.5 * (rank < 4)), 1))]
        dims = self.shuffled(len(shape))[:rank]
        for dim, size in zip(dims, x.kind.shape, strict=True):
            shape[dim] = shape[dim] if size == 1 else size
        self.apply(self.of(shape), "broadcast_in_dim", [x], f", dims = {dims}")

    def reshape(self):
        shape = (x := self.source()).kind.shape
        self.apply(self.of(self.one_of([prod(shape)], shape[::-1], [1, *shape])), "reshape", [x])

    def some_dims(self, x):
        return [dim for dim in self.shuffled(len(x.kind.shape)) if self.chance(0.5)]

    def reverse(self):
        x = self.source()
        self.apply(x.kind, "reverse", [x], f", dims = {self.some_dims(x)}")

    def box_in(self, x):
        return [self.random.randint(1, size) for size in x.kind.shape]

    def dynamic_slice(self):
        sizes = self.box_in(x := self.source())
        starts = self.picks([INDEX] * len(sizes))
        self.apply(self.of(sizes), "dynamic_slice", [x, *starts], f", sizes = {sizes}")

    def update(self):
        sizes = self.box_in(x := self.source())
        operands = [x, self.pick(self.of(sizes)), *self.picks([INDEX] * len(sizes))]
        self.apply(x.kind, "dynamic_update_slice", operands)

    def gather(self):
        sizes = self.box_in(x := self.source())
        dims = self.some_dims(x) or [0]
        numbers = f"offset_dims = {list(range(1, len(sizes) + 1))}, start_index_map = {dims}"
        attrs = f"dimension_numbers = #stablehlo.gather<{numbers}, index_vector_dim = 1>"
        indices = self.pick(Tensor((2, len(dims)), "i32"))
        attrs += f", slice_sizes = {array(sizes)}"
        self.generic("gather", [x, indices], attrs, self.of([2, *sizes]))

    def scatter(self):
        x = self.source()
        sizes = list(x.kind.shape[1:])
        numbers = (
            f"update_window_dims = {list(range(1, len(sizes) + 1))}, inserted_window_dims = [0], "
            "scatter_dims_to_operand_dims = [0], index_vector_dim = 1"
        )
        operands = [x, self.pick(Tensor((3,), "i32")), self.pick(self.of([3, *sizes]))]
        attrs = f"scatter_dimension_numbers = #stablehlo.scatter<{numbers}>"
        self.generic("scatter", operands, attrs, x.kind, self.combiner())

    def sort(self):
        if self.element != "f32":
            x = self.source()
            attrs = f"dimension = {self.random.randrange(len(x.kind.shape))} : i64"
            self.generic("sort", [x], attrs, x.kind, self.one_of("LT", "GT"))

    def neutral(self):
        value = "0xFF800000" if self.element == "f32" else "0"
        return self.op(f"stablehlo.constant dense<{value}> : {self.of([])}", self.of([]))

    def reducer(self):
        return "add" if self.element == "i32" else self.combiner()

    def reduce(self):
        dims = self.some_dims(x := self.source())
        kind = self.of(size for dim, size in enumerate(x.kind.shape) if dim not in dims)
        attrs = f"dimensions = {array(dims)}"
        self.generic("reduce", [x, self.neutral()], attrs, kind, self.reducer())

    def windows(self, shape, widths, may_dilate=True):
        """The strides, edges, dilations of the input and of the window, and the counts."""
        axes = []
        for size, width in zip(shape, widths, strict=True):
            base, by = (1 + (may_dilate and self.chance(0.2)) for _ in range(2))
            stride, low, high = self.one_of(1, 2), self.one_of(0, 1), self.one_of(0, 1)
            room = (size - 1) * base + low + high - (width - 1) * by
            axes.append((stride, [low, high - min(room, 0)], base, by, max(room, 0) // stride + 1))
        return map(list, zip(*axes, strict=True))

    def pooling(self, x, may_dilate):
        widths = [self.one_of(1, 1, 2, 3) for _ in x.kind.shape]
        strides, edges, base, by, counts = self.windows(x.kind.shape, widths, may_dilate)
        attrs = f"window_dimensions = {array(widths)}, window_strides = {array(strides)}"
        attrs += f", padding = dense<{edges}> : tensor<{len(edges)}x2xi64>"
        attrs += f", base_dilations = {array(base)}, window_dilations = {array(by)}" * may_dilate
        return attrs, self.of(counts)

    def window(self):
        attrs, kind = self.pooling(x := self.source(), True)
        self.generic("reduce_window", [x, self.neutral()], attrs, kind, self.reducer())

    def pick_and_scatter(self):
        attrs, kind = self.pooling(x := self.source(), False)
        operands = [x, self.pick(kind), self.neutral()]
        self.generic("select_and_scatter", operands, attrs, x.kind, "GE", self.reducer())

    def dot(self):
        if self.element != "f32":
            shape = (x := self.source()).kind.shape
            summed, *rest = self.shuffled(len(shape))
            batch = rest[: self.chance(0.5)]
            y = self.pick(self.of([*(shape[d] for d in batch), shape[summed], 2]))
            kind = self.of([*(shape[d] for d in batch + sorted(rest[len(batch) :])), 2])
            dims = f", batching_dims = {batch} x [0]" * len(batch)
            dims += f", contracting_dims = [{summed}] x [{len(batch)}]"
            self.apply(kind, "dot_general", [x, y], dims)

    def convolution(self):
        if self.element == "f32" or len((x := self.source()).kind.shape) != 3:
            return
        layouts = [self.one_of(each, self.random.sample(each, 3)) for each in ("b0f", "0io", "b0f")]
        sizes = dict(zip(layouts[0], x.kind.shape, strict=True))
        features, batches = self.one_of((1, 1), (1, 1), (sizes["f"], 1), (1, sizes["b"]))
        kernel = {"0": self.one_of(1, 2), "i": sizes["f"] // features, "o": 2 * features * batches}
        strides, edges, base, by, [count] = self.windows([sizes["0"]], [kernel["0"]])
        output = {"b": sizes["b"] // batches, "0": count, "f": kernel["o"]}
        y, kind = (
            self.pick(self.of(map(kernel.get, layouts[1]))),
            self.of(map(output.get, layouts[2])),
        )
        self.emit(
            kind,
            f"stablehlo.convolution({x}, {y}) dim_numbers = "
            + "[{}]x[{}]->[{}]".format(*map(listed, layouts))
            + f", window = {{stride = {strides}, pad = {edges}, lhs_dilate = {base}, "
            f"rhs_dilate = {by}, reverse = [{self.one_of('true', 'false')}]}} "
            f"{{batch_group_count = {batches} : i64, feature_group_count = {features} : i64}}"
            f" : ({x.type}, {y.type}) -> {kind}",
        )

    def finish(self, values):
        self.line(f"stablehlo.return {Values(values).typed}")

    def loop(self):
        zero, one, limit = (
            self.op(f"stablehlo.constant dense<{n}> : {INDEX}", INDEX) for n in (0, 1, 2)
        )
        inits = Values([zero, self.source(), self.source()])
        carried = self.fresh_values(inits.kinds)
        with self.results(inits.kinds) as results:
            head = f"stablehlo.while({carried.starting_as(inits)}) : {inits.types} cond {{"
            with self.region(results.assigned + head):
                self.finish([self.apply(FLAG, "compare LT,", [carried[0], limit])])
            with self.region("do {", carried):
                self.steps(3)
                rest = self.picks(inits.kinds[1:])
                self.finish([self.apply(INDEX, "add", [carried[0], one]), *rest])

    def case(self):
        kinds, selector = [self.source().kind, self.source().kind], self.pick(INDEX)
        with self.results(kinds) as results:
            self.line(f'{results.assigned}"stablehlo.case"({selector}) (')
            for tail in [*["},"] * self.one_of(0, 1, 2), "}"]:
                with self.region("{", tail=tail):
                    self.steps(2)
                    self.finish(self.picks(kinds))
            self.line(f") : ({INDEX}) -> ({results.types})")


class StableHloPads(StableHlo):
    def choose_statements(self):
        self.statements = [self.pad, self.wrapped_pad] * 2
        self.statements += [self.slice, self.concatenate, self.binary, self.convolution]


class StableHloShapes(StableHlo):
    def choose_statements(self):
        self.statements = [self.transpose, self.broadcast, self.reshape, self.reverse, self.slice]
        self.statements += [self.concatenate, self.literal, self.dynamic_slice]


class StableHloLoops(StableHlo):
    def choose_statements(self):
        self.statements = [self.binary, self.transpose, self.reduce, self.gather]
        self.nests = [self.loop]
