"""Packs, unpacks, gathers and scatters keep their results on buffers."""

from itertools import product

import pytest
from support.equivalence import checked_passes
from support.generators.writer import Writer
from support.random_programs import assert_mlir_opt_accepts, check_programs, same_results
from support.text import listed


def _type(shape, element="i32"):
    return f"tensor<{''.join(f'{size}x' for size in shape)}{element}>"


class Relayouts(Writer):
    def write(self):
        shape = [self.random.randint(1, 5) for _ in range(self.random.randint(1, 3))]
        dims = self.random.sample(range(len(shape)), self.random.randint(1, len(shape)))
        self.function(self.one_of(self.packs, self.gathers)(shape, dims))

    def tensor(self, shape, hidden):
        """An argument, under a type that hides the sizes of some dimensions."""
        type = _type("?" if dim in hidden else size for dim, size in enumerate(shape))
        argument = self.argument(_type(shape))
        return self.op(f"tensor.cast {argument} : {argument.type} to {type}", type)

    def some(self, dims):
        return [dim for dim in dims if self.chance(0.3)]

    def packs(self, shape, dims):
        rank, tiles = len(shape), {dim: self.random.randint(1, 3) for dim in dims}
        order, open_tiles = self.random.sample(range(rank), rank), self.some(dims)
        outer = [-(-shape[dim] // tiles.get(dim, 1)) for dim in order]
        hidden = self.some(range(rank)) + [rank + dims.index(dim) for dim in open_tiles]
        plain = self.tensor(shape, self.some(range(rank)))
        packed = self.tensor([*outer, *tiles.values()], hidden)
        sizes = listed(self.number(n) if dim in open_tiles else n for dim, n in tiles.items())
        tiling = f"outer_dims_perm = {order} inner_dims_pos = {dims} inner_tiles = [{sizes}]"
        is_ragged = any(shape[dim] % tile for dim, tile in tiles.items())
        padding = f"padding_value({self.argument('i32')} : i32)" * is_ragged
        return [
            self.op(f"linalg.{name} {a} {extra} {tiling} into {b} : {a.type} -> {b.type}", b.type)
            for name, a, b, extra in [
                ("pack", plain, packed, padding),
                ("unpack", packed, plain, ""),
            ]
        ]

    def gathers(self, shape, dims):
        dims, keeps_rank = sorted(dims), self.chance(0.5)
        places = [list(each) for each in product(*(range(shape[dim]) for dim in dims))]
        rows = self.random.sample(places, min(len(places), 3))
        indices = self.constant(rows, _type([len(rows), len(dims)], self.one_of("i8", "index")))
        hidden = self.some(range(len(shape)))
        whole, dest = self.tensor(shape, hidden), self.tensor(shape, hidden)
        sizes = [
            1 if dim in dims else "?" if dim in hidden else size
            for dim, size in enumerate(shape)
            if keeps_rank or dim not in dims
        ]
        type = _type([len(rows), *sizes])
        text = f"{whole}[{indices}] gather_dims({dims}) : ({whole.type}, {indices.type}) -> {type}"
        parts = self.op(f"tensor.gather {text}", type)
        text = f"{parts} into {dest}[{indices}] scatter_dims({dims}) unique"
        types = f"({type}, {dest.type}, {indices.type}) -> {dest.type}"
        return [parts, self.op(f"tensor.scatter {text} : {types}", dest.type)]


def test_results_are_kept():
    def check(program):
        outcome = same_results(program, "one-shot-bufferize{bufferize-function-boundaries}", 1)
        assert "tensor" not in outcome.after
        return outcome

    assert_mlir_opt_accepts(check_programs(Relayouts, check, count=30, changed=1, checked=1))


@pytest.mark.parametrize("element", ["i1", "i128"])
def test_indices_of_any_width(element):
    source, indices = _type([4]), _type([2, 1], element)
    text = f"""func.func @f(%a: {source}, %i: {indices}) -> {_type([2])} {{
        %r = tensor.gather %a[%i] gather_dims([0]) : ({source}, {indices}) -> {_type([2])}
        return %r : {_type([2])} }}"""
    checked_passes(text, "builtin.module(one-shot-bufferize{bufferize-function-boundaries})")
