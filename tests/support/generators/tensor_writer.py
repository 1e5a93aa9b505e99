"""Keeps the lines and the values in scope of a random program on tensors."""

import random
from contextlib import contextmanager


def tensor(size):
    return f"tensor<{size}xi32>"


def tensors(sizes):
    return ", ".join(map(tensor, sizes))


class Writer:
    """A value's kind is its size for a tensor, or "i32", "i1", "index" or ("empty", size)."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.lines, self.scope, self.count, self.depth = [], [], 0, 0
        self.numbers, self.statements, self.nests = set(), [], []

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

    def body(self, most=3):
        for _ in range(self.random.randint(most // 3, most)):
            nests = self.random.random() < 0.3 - 0.1 * self.depth
            self.random.choice(self.nests if nests else self.statements)()
