"""Triton's ops, with their types worked out from their operands. Nothing picks their results."""

from typing import NamedTuple

from support.generators.writer import Values, Writer


class Tile(NamedTuple):
    """The type of a tensor, or with no shape that of a scalar."""

    shape: tuple
    element: str
    layout: str = ""

    def __str__(self):
        layout = self.layout and f", {self.layout}"
        return (
            f"tensor<{'x'.join(map(str, self.shape))}x{self.element}{layout}>"
            if self.shape
            else self.element
        )

    def of(self, element):
        return self._replace(element=element)

    def without(self, axis):
        layout = self.layout and f"#ttg.slice<{{dim = {axis}, parent = {self.layout}}}>"
        return Tile(self.shape[:axis] + self.shape[axis + 1 :], self.element, layout)


def pointer(element):
    return Tile((), f"!tt.ptr<{element}>")


I32 = Tile((), "i32")


class TritonWriter(Writer):
    def integer(self, number):
        return self.constant(number, I32)

    def program_id(self):
        return self.op("tt.get_program_id x : i32", I32)

    def make_range(self, type, start=0):
        ends = f"start = {start} : i32, end = {start + type.shape[0]} : i32"
        return self.op(f"tt.make_range {{{ends}}} : {type}", type)

    def convert(self, name, value, type, attributes=""):
        return self.op(f"{name} {value} {attributes} : {value.type} -> {type}", type)

    def splat(self, scalar, like):
        return self.convert("tt.splat", scalar, like.of(scalar.type.element))

    def broadcast(self, line, axis, like):
        """Repeats `line` along `axis`."""
        type, shape = like.of(line.type.element), line.type.shape
        thin = type._replace(shape=(*shape[:axis], 1, *shape[axis:]))
        wider = self.convert("tt.expand_dims", line, thin, f"{{axis = {axis} : i32}}")
        return self.convert("tt.broadcast", wider, type)

    def trans(self, tile, layout=""):
        type = Tile(tile.type.shape[::-1], tile.type.element, layout)
        return self.convert("tt.trans", tile, type, "{order = array<i32: 1, 0>}")

    def addptr(self, base, offsets):
        if base.type.shape != offsets.type.shape:
            base = self.splat(base, offsets.type)
        return self.op(f"tt.addptr {Values([base, offsets]).typed}", base.type)

    def tt_load(self, pointers, *mask_and_other):
        type = pointers.type.of(pointers.type.element[len("!tt.ptr<") : -1])
        return self.op(f"tt.load {Values([pointers, *mask_and_other])} : {pointers.type}", type)

    def tt_store(self, pointers, value, *mask):
        self.line(f"tt.store {Values([pointers, value, *mask])} : {pointers.type}")

    def compare(self, predicate, a, b):
        name = "cmpf" if "f" in a.type.element else "cmpi"
        return self.op(f"arith.{name} {predicate}, {a}, {b} : {a.type}", a.type.of("i1"))

    def select(self, mask, a, b):
        types = Values([mask, a]).types if a.type.shape else a.type
        return self.op(f"arith.select {mask}, {a}, {b} : {types}", a.type)

    def tt_reduce(self, sources, axis, body, *, reverse=None):
        """`body` takes a scalar of each source, twice over, and gives their combination.

        With `reverse` it is a scan.
        """
        sources = Values(sources)
        name, more = ("reduce", "") if reverse is None else ("scan", f", reverse = {reverse}")
        results = self.fresh_values(v.type if more else v.type.without(axis) for v in sources)
        scalars = self.fresh_values([Tile((), each.type.element) for each in sources] * 2)
        head = f'{results} = "tt.{name}"({sources}) <{{axis = {axis} : i32{more}}}>'
        tail = f"}}) : ({sources.types}) {results.arrow}"
        with self.region(f"{head} ({{ ^bb0({scalars.declared}):", tail=tail):
            self.line(f"tt.{name}.return {Values(body(*scalars)).typed}")
        return results

    def fold(self, source, axis, name):
        return self.tt_reduce([source], axis, lambda a, b: [self.arith(name, a, b)])[0]
