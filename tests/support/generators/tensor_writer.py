"""The values of a random program on tensors of i32."""

from support.generators.writer import Value, Writer


def tensor(size):
    return f"tensor<{size}xi32>"


class TensorWriter(Writer):
    """A value's kind is its size for a tensor, or "i32", "i1", "index" or ("empty", size)."""

    def spell(self, kind):
        if isinstance(kind, tuple):
            return tensor(kind[1])
        return tensor(kind) if isinstance(kind, int) else kind

    def as_kind(self, value, kind):
        return Value(value, self.spell(kind), kind)

    def size(self):
        return self.one_of(2, 4, 4, 4, 8)

    def sizes(self, most=2):
        return [self.size() for _ in range(self.random.randint(1, most))]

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
        scalars = [self.constant(each, "i32") for each in elements]
        return self.emit(kind, f"tensor.from_elements {', '.join(scalars)} : {tensor(kind)}")

    def below(self, limit):
        if self.chance(0.5):
            return self.number(self.random.randrange(limit))
        return self.arith("remui", self.pick("index"), self.number(limit))

    def destination(self, size):
        return self.pick(("empty", size) if self.chance(0.4) else size)

    def body(self, most=3):
        for _ in range(self.random.randint(most // 3, most)):
            nests = self.chance(0.3 - 0.1 * self.depth)
            self.random.choice(self.nests if nests else self.statements)()
