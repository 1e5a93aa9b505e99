"""Chains of pads with other ops between them."""

from functools import partial

import numpy as np

from support.generators.pads import Chain, Tensor


class Mixed(Chain):
    """A chain that also holds concats, filled tensors and elementwise ops."""

    def unary_bodies(self):
        """Each with what it computes, which is exact and gives no NaN on these inputs."""

        def relu(x):
            zero = self.constant(0.0, "f32")
            return self.arith("select", self.op(f"arith.cmpf ugt, {x}, {zero} : f32"), x, zero)

        def add_row(x):
            row = self.op(f"arith.index_cast {self.op('linalg.index 0 : index')} : index to i32")
            return self.arith("addf", x, self.op(f"arith.sitofp {row} : i32 to f32", "f32"))

        return (
            (lambda x: self.arith("negf", x), np.negative),
            (lambda x: self.op(f"math.absf {x} : f32", "f32"), np.abs),
            (lambda x: self.arith("mulf", x, x), np.square),
            (lambda x: self.arith("addf", x, self.constant(1.0, "f32")), lambda x: x + 1),
            (relu, lambda x: np.where(x > 0, x, 0)),
            (add_row, lambda x: x + np.indices(x.shape)[0]),
        )

    def step(self, source):
        own = [self.concat] * 3 + [self.unary] * 3 + [self.binary] * 2 + [self.transpose]
        return self.random.choice([*own, *[super().step] * 11])(source)

    def empty(self, shape):
        stated = self.blurred(shape)
        pairs = zip(shape, stated, strict=True)
        sizes = [self.given("index", size) for size, known in pairs if known is None]
        return self.derive(f"tensor.empty({', '.join(sizes)}) : ", stated, np.empty(shape))

    def filled(self, shape):
        fill = self.random.choice(self.FILLS)
        data = np.full(shape, fill, np.float32)
        if self.chance(0.4):
            return self.derive(f"arith.constant dense<{fill}> : ", shape, data)
        empty = self.empty(shape)
        value = self.op(f"arith.constant {fill} : f32")
        text = f"linalg.fill ins({value} : f32) outs({empty.name} : {empty.type}) -> "
        return self.derive(text, empty.shape, data)

    def partner(self, shape):
        shape = tuple(shape)
        fitting = [tensor for tensor in self.tensors if tensor.data.shape == shape]
        if fitting and self.chance(0.5):
            return self.random.choice(fitting)
        made = self.filled(shape) if self.chance(0.35) else self.input(shape)
        return self.unary(made) if self.chance(0.3) else made

    def concat(self, source):
        dim, parts = self.random.randrange(source.data.ndim), [source]
        for _ in range(self.one_of(0, 1, 1, 1, 2, 2, 3)):
            shape = list(source.data.shape)
            shape[dim] = self.random.choice([shape[dim], self.random.randint(0, 3)])
            parts.insert(self.random.randint(0, len(parts)), self.partner(shape))
        if self.chance(0.15):
            amounts = [(self.random.randint(0, 1), 1) for _ in source.shape]
            parts = [self.pad(part, amounts) for part in parts]
        data = np.concatenate([part.data for part in parts], dim)
        names, types = (", ".join(getattr(p, key) for p in parts) for key in ("name", "type"))
        text = f"tensor.concat dim({dim}) {names} : ({types}) -> "
        return self.derive(text, self.blurred(data.shape), data, *parts)

    def generic(self, inputs, body, data):
        """`inputs` has each operand with the loops that it reads."""
        init = self.empty(data.shape)
        (result,) = self.linalg_generic(
            [tensor.value for tensor, _ in inputs],
            [init.value],
            [*(read or None for _, read in inputs), None],
            ["parallel"] * data.ndim,
            ["f32"] * (len(inputs) + 1),
            lambda *scalars: [body(*scalars[:-1])],
        )
        for tensor, _ in inputs:
            self.unused.pop(tensor.name, None)
        return Tensor(result, init.shape, np.float32(data))

    def unary(self, source):
        if self.chance(0.25):
            return self.derive(f"arith.negf {source.name} : ", source.shape, -source.data, source)
        body, function = self.random.choice(self.unary_bodies())
        return self.generic([(source, None)], body, function(source.data))

    def binary(self, source):
        name, function = self.random.choice(
            [("add", np.add), ("sub", np.subtract), ("mul", np.multiply)]
        )
        body, shape = partial(self.arith, f"{name}f"), source.data.shape
        if self.chance(0.25):
            keeps = [self.chance(0.5) for _ in shape]
            other = self.partner(
                [size if kept else 1 for size, kept in zip(shape, keeps, strict=True)]
            )
            read = ", ".join(f"d{loop}" if kept else "0" for loop, kept in enumerate(keeps))
            return self.generic(
                [(source, None), (other, read)], body, function(source.data, other.data)
            )
        other = self.partner(shape)
        if self.chance(0.5):
            amounts = [self.margins(size) for size in shape]
            source, other = self.pad(source, amounts), self.pad(other, amounts)
            other = self.unary(other) if self.chance(0.3) else other
        data = function(source.data, other.data)
        if self.chance(0.4):
            return self.generic([(source, None), (other, None)], body, data)
        if source.shape == other.shape:
            return self.derive(
                f"arith.{name}f {source.name}, {other.name} : ", source.shape, data, source, other
            )
        init = self.empty(data.shape)
        text = (
            f"linalg.{name} ins({source.name}, {other.name} : {source.type}, {other.type}) "
            f"outs({init.name} : {init.type}) -> "
        )
        return self.derive(text, init.shape, data, source, other)

    def transpose(self, source):
        order = self.random.sample(range(source.data.ndim), source.data.ndim)
        sizes = [self.dim(source, dim) for dim in order if source.shape[dim] is None]
        shape, data = [source.shape[dim] for dim in order], source.data.transpose(order)
        init = self.derive(f"tensor.empty({', '.join(sizes)}) : ", shape, data)
        self.unused.pop(source.name, None)
        text = f"ins({source.name} : {source.type}) outs({init.name} : {init.type})"
        return init._replace(name=self.op(f"linalg.transpose {text} permutation = {order}"))
