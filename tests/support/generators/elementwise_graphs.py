"""Graphs of linalg ops on tensors of i32, with broadcasts, reshapes and dimensions of size 1."""

from math import prod

from support.generators.writer import Value, Writer
from support.text import listed


def _indices(loops):
    return listed(f"d{loop}" for loop in loops)


class ElementwiseGraphs(Writer):
    """A tensor's kind is its shape. In some programs the types hide each size of 3."""

    def spell(self, kind):
        if not isinstance(kind, tuple):
            return kind
        sizes = ("?" if size == 3 and self.is_dynamic else size for size in kind)
        return f"tensor<{''.join(f'{size}x' for size in sizes)}i32>"

    def write(self):
        self.is_dynamic = self.chance(0.3)
        self.argument("i32")
        self.make(self.shape())
        self.statements = [self.elementwise] * 6 + [self.copy, self.reshape] * 2
        self.statements += [self.reduce, self.named, self.slice, self.pad]
        self.nests = [self.loop]
        self.steps(self.random.randint(3, 9))
        results = [self.tensors()[-1], self.tensor()]
        self.function([*results, *(self.size(each) for each in results if each.kind)])

    def shape(self):
        return tuple(self.one_of(1, 2, 2, 3, 4) for _ in range(self.one_of(1, 2, 2, 3)))

    def tensors(self):
        return [value for value in self.scope if isinstance(value.kind, tuple)]

    def tensor(self):
        return self.recent(self.tensors(), 1, 1, 2, 4)

    def size(self, value):
        dim = self.number(self.random.randrange(len(value.kind)))
        return self.op(f"tensor.dim {value}, {dim} : {value.type}", "index")

    def empty(self, shape):
        sizes = [self.number(3)] * shape.count(3) * self.is_dynamic
        return self.op(f"tensor.empty({listed(sizes)}) : {self.spell(shape)}", shape)

    def fill(self, shape):
        type = self.spell(shape)
        text = f"ins({self.arguments[0]} : i32) outs({self.empty(shape)} : {type}) -> {type}"
        return self.op(f"linalg.fill {text}", shape)

    def make(self, shape):
        type = f"tensor<{''.join(f'{size}x' for size in shape)}i32>"
        if self.chance(0.15):
            return self.keep(self.fill(shape))
        if self.chance(0.15):
            value = self.op(f"arith.constant dense<7> : {type}")
        else:
            self.arguments.append(value := Value(self.fresh(), type))
        return self.emit(shape, f"tensor.cast {value} : {type} to {self.spell(shape)}")

    def shuffled(self, items):
        return self.random.sample(items, len(items)) if self.chance(0.3) else list(items)

    def generic(self, sizes, first, written, compute=True):
        """`first` is an operand and its loops. The loops that are not `written` reduce."""
        loops, reads = range(len(sizes)), [first]
        for _ in range(self.one_of(0, 1, 1, 2) * compute):
            used = self.shuffled([loop for loop in loops if self.chance(0.85)])
            reads.append((self.pick(tuple(sizes[loop] for loop in used)), used))
        shape = tuple(sizes[loop] for loop in written)
        reads_init = compute and (len(written) < len(sizes) or self.chance(0.15))
        init = self.pick(shape) if reads_init or self.chance(0.2) else self.empty(shape)

        def body(*elements):
            total, *others = elements[: len(reads) + reads_init]
            if compute and sizes and self.chance(0.3):
                index = self.op(f"linalg.index {self.random.choice(loops)} : index")
                others.append(self.op(f"arith.index_cast {index} : index to i32", "i32"))
            for other in [*others, self.arguments[0]] * compute:
                total = self.arith(self.one_of("subi", "xori", "addi"), total, other)
            return [total]

        maps = [*(_indices(used) for _, used in reads), _indices(written)]
        kinds = ["parallel" if loop in written else "reduction" for loop in loops]
        inputs = [value for value, _ in reads]
        [result] = self.linalg_generic(inputs, [init], maps, kinds, ["i32"] * len(maps), body)
        return self.keep(result)

    def elementwise(self, compute=True):
        source = self.tensor()
        loops = range(len(source.kind))
        sizes = [*source.kind, *[self.one_of(1, 2, 3)] * (len(loops) < 3 and self.chance(0.25))]
        self.generic(sizes, (source, loops), self.shuffled(range(len(sizes))), compute)

    def copy(self):
        self.elementwise(compute=False)

    def reduce(self):
        source = self.tensor()
        loops = range(len(source.kind))
        self.generic(source.kind, (source, loops), [loop for loop in loops if self.chance(0.6)])

    def named(self):
        a = self.tensor()
        if len(a.kind) == 2:
            name, b, init = "matmul", self.pick((a.kind[1], 2)), self.fill((a.kind[0], 2))
        else:
            name, b, init = "sub", self.pick(a.kind), self.empty(a.kind)
        operands = f"ins({a}, {b} : {a.type}, {b.type}) outs({init} : {init.type})"
        self.emit(init.kind, f"linalg.{name} {operands} -> {init.type}")

    def reshape(self):
        source = self.tensor()
        old = source.kind
        if not old:
            return
        at = self.random.randrange(len(old))
        groups = [[dim + (dim > at)] + [dim + 1] * (dim == at) for dim in range(len(old))]
        if at + 1 < len(old) and not (self.is_dynamic and 3 in old[at : at + 2]):
            new = (*old[:at], prod(old[at : at + 2]), *old[at + 2 :])
            text = f"collapse_shape {source} {groups[:-1]}"
        else:
            factor = 2 if old[at] % 2 == 0 and old[at] != 6 else 1
            new = (*old[:at], factor, old[at] // factor, *old[at + 1 :])
            sizes = [self.number(3) if size == 3 and self.is_dynamic else size for size in new]
            text = f"expand_shape {source} {groups} output_shape [{listed(sizes)}]"
        self.emit(new, f"tensor.{text} : {source.type} into {self.spell(new)}")

    def slice(self):
        source = self.tensor()
        new = tuple(1 if size == 3 else self.one_of(1, size) for size in source.kind)
        offsets = [size - part for size, part in zip(source.kind, new, strict=True)]
        box, type = f"{offsets} {list(new)} {[1] * len(new)}", self.spell(new)
        if self.chance(0.5):
            self.emit(new, f"tensor.extract_slice {source}{box} : {source.type} to {type}")
        else:
            text = f"{self.pick(new)} into {source}{box} : {type} into {source.type}"
            self.emit(source.kind, f"tensor.insert_slice {text}")

    def pad(self):
        source = self.tensor()
        low = [2 * (size == 2) for size in source.kind]
        new = tuple(map(sum, zip(source.kind, low, strict=True)))
        if new:
            indices = self.fresh_values(["index"] * len(new)).declared
            body = f"{{ ^bb0({indices}): tensor.yield {self.arguments[0]} : i32 }}"
            text = f"{source} low{low} high{[0] * len(new)} {body}"
            self.emit(new, f"tensor.pad {text} : {source.type} to {self.spell(new)}")

    def loop(self):
        def body(_, carried):
            loops = range(len(carried.kind))
            return [self.generic(carried.kind, (carried, loops), loops)]

        self.scf_for([self.number(n) for n in (0, 2, 1)], [self.tensor()], body)
