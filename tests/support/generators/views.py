"""Random programs of ops that view memrefs. Each is defined for all inputs."""

from support.generators.shapes import (
    FILLS,
    Program,
    Shaped,
    Tensors,
    brackets,
    shown_by,
    spelled,
    times,
)
from support.text import listed


class MemRefs(Program):
    """A value without strides has the identity layout."""

    dialect = "memref"
    moves = ("cast", "cast", "subview", "subview", "regroup", "transpose", "store", "query")

    @staticmethod
    def type(value):
        shape = "x".join([*spelled(value.shown), "f32"])
        if not value.strides and value.offset == 0:
            return f"memref<{shape}>"
        (offset,) = spelled([value.offset])
        return f"memref<{shape}, strided<[{listed(spelled(value.strides))}], offset: {offset}>>"

    def start(self, argument):
        type = self.type(argument)
        memory = self.op(f"memref.alloc() : {type}")
        self.line(
            f"bufferization.materialize_in_destination %in in writable {memory}"
            f" : ({Tensors.type(argument)}, {type}) -> ()"
        )
        return argument._replace(name=memory)

    def observe(self, value):
        for each in (value, self.values[0]):
            type = Tensors.type(each)
            text = f"bufferization.to_tensor {each.name} : {self.type(each)} to {type}"
            self.returned.append((self.op(text), type))

    @staticmethod
    def steps_of(value):
        return value.strides or [times(*value.shown[d + 1 :]) for d in range(len(value.shape))]

    def regroup(self, value):
        return None if value.strides or value.offset != 0 else super().regroup(value)

    def subview(self, value):
        lists, kept, part = self.box(value.shape)
        if not kept:
            return None
        steps = self.steps_of(value)
        offsets, strides = (list(map(times, shown_by(lists[k]), steps)) for k in (0, 2))
        terms = [value.offset, *offsets]
        offset = None if None in terms else sum(terms)
        part = part._replace(strides=tuple(strides[dim] for dim in kept), offset=offset)
        return self.convert("subview", value, brackets(lists), part)

    def transpose(self, value):
        order = self.random.sample(range(len(value.shape)), len(value.shape))
        columns = (value.shape, value.shown, self.steps_of(value))
        result = Shaped("", *(tuple(each[d] for d in order) for each in columns), value.offset)
        before, after = (listed(f"d{dim}" for dim in dims) for dims in (sorted(order), order))
        return self.convert("transpose", value, f" ({before}) -> ({after})", result)

    def store(self, value):
        place, type = self.place(value), self.type(value)
        self.line(f"memref.store {self.random.choice(FILLS)}, {value.name}[{place}] : {type}")
        read = self.op(f"memref.load {value.name}[{self.place(value)}] : {type}")
        self.returned.append((read, "f32"))
