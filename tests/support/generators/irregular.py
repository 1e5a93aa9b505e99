"""Structured ops at the edges of what linalg allows.

Indices have strides, offsets, constants and repeated loops, and an operand may be longer than they
reach. Loops may be empty, each type hides other sizes, and the results of an op feed each other.
"""

from support.generators.structured import StructuredOps


class IrregularOps(StructuredOps):
    def __init__(self, seed, sizes=(1, 1, 2, 3, 4, 5, 7), dynamic=0.3):
        super().__init__(seed, sizes=sizes, dynamic=0)
        self.element = "i32"  # A check allows for the rounding of floats, and so for their order.
        self.dynamic = dynamic * self.one_of(0, 1, 2)
        if self.chance(0.1):
            self.sizes[self.random.randrange(3)] = 0

    def write(self):
        results = [value for _ in range(self.one_of(1, 2, 3)) for value in self.structured()]
        self.function([each for each in results[:-1] if self.chance(0.2)] + results[-1:])

    def tensor(self, shape):
        self.hidden = {size for size in shape if self.chance(self.dynamic)}
        return super().tensor(shape)

    def index(self, loop):
        """The text of an index that `loop` may move, and a size that it fits in."""
        other = self.random.randrange(len(self.sizes))
        factors = self.one_of([1, 0], [2, 0], [3, 0], [1, 1], [2, 1], [1, 2], [0, 0])
        offset, pairs = self.one_of(0, 0, 1), list(zip(factors, (loop, other), strict=True))
        if factors == [1, 0] and not offset:
            return f"d{loop}", self.sizes[loop]
        text = " + ".join([*(f"d{n} * {by}" for by, n in pairs if by), str(offset)])
        reach = sum(by * (self.sizes[n] - 1) for by, n in pairs) + offset + 1
        is_empty = any(by and not self.sizes[n] for by, n in pairs)
        return text, 0 if is_empty else reach + self.one_of(0, 1)

    def plain(self, loops):
        return [(f"d{loop}", self.sizes[loop]) for loop in loops]

    def windows(self, every):
        """Now and then they read an earlier result, which has to be large enough."""
        indices = [self.index(loop) for loop in self.some(every)]
        for shape in reversed(self.shapes.values()):
            if len(shape) == len(indices) and all(
                size == reach or (size > reach > 0 and len(text) > 2)
                for size, (text, reach) in zip(shape, indices, strict=True)
            ):
                return [(text, size) for (text, _), size in zip(indices, shape, strict=True)]
        return indices

    def structured(self):
        every = list(range(len(self.sizes)))
        written = [self.kept_loops(every)]
        written += [self.one_of(written[0], self.kept_loops(every))] * self.chance(0.3)
        read = [self.one_of(every, self.some(every)) for _ in range(self.one_of(1, 2))]
        read[0] = read[0] + [n for n in every if not any(n in each for each in read + written)]
        read[-1] = read[-1] + read[-1][:1] * self.chance(0.1)
        operands = [self.plain(loops) for loops in read]
        if self.chance(0.5):
            operands.insert(self.random.randrange(2), self.windows(every))
        count = len(operands)
        operands += [self.plain(loops) for loops in written]
        shapes = [[size for _, size in each] for each in operands]
        inputs = [self.tensor(shape) for shape in shapes[:count]]
        inits = [self.one_of(self.filled, self.tensor)(shape) for shape in shapes[count:]]
        maps = [", ".join(text for text, _ in each) for each in operands]
        kinds = ["parallel" if all(n in each for each in written) else "reduction" for n in every]

        def body(*args):
            if self.chance(0.2):
                return [self.random.choice(args) for _ in inits]
            terms = [each for each in args[1:count] if self.chance(0.9)]
            terms += [self.position(self.random.choice(every))] if self.chance(0.2) else []
            value, results = args[0], []
            for term in terms:
                value = self.arith(self.combiner(), value, term)
            for total, loops in zip(args[count:], written, strict=True):
                if len(loops) < len(every) or self.chance(0.3):
                    value = self.arith(self.combiner(), value, total)
                results.append(value)
            return results

        results = self.linalg_generic(inputs, inits, maps, kinds, ["i32"] * len(shapes), body)
        self.shapes.update(zip(results, shapes[count:], strict=True))
        return results
