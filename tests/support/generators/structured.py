"""Chains of structured ops on tensors: maps, broadcasts, contractions, windows and reductions."""

from support.generators.writer import Writer


class StructuredOps(Writer):
    """Each op has `loops` loops, whose sizes are drawn from `sizes`.

    With `dynamic`, the program hides some sizes behind casts.
    """

    def __init__(self, seed, loops=3, sizes=(1, 2, 3, 4, 5, 7), dynamic=0.3):
        super().__init__(seed)
        self.sizes = [self.one_of(*sizes) for _ in range(loops)]
        self.element = self.one_of("f32", "f32", "i32")
        self.hidden = {size for size in self.sizes if self.chance(dynamic)}
        self.shapes = {}

    def write(self):
        results = [self.structured() for _ in range(self.one_of(1, 2, 3))]
        self.function([each for each in results[:-1] if self.chance(0.2)] + results[-1:])

    def type(self, shape, hidden=()):
        sizes = "".join("?x" if size in hidden else f"{size}x" for size in shape)
        return f"tensor<{sizes}{self.element}>"

    def tensor(self, shape):
        made = [value for value, own in self.shapes.items() if own == shape]
        if made and self.chance(0.8):
            return made[-1]
        value, type = self.argument(self.type(shape)), self.type(shape, self.hidden)
        return self.op(f"tensor.cast {value} : {value.type} to {type}", type)

    def filled(self, shape):
        value, init = self.literal(), self.tensor(shape)
        text = f"linalg.fill ins({value} : {self.element}) outs({init} : {init.type})"
        return self.op(f"{text} -> {init.type}", init.type)

    def literal(self):
        number = self.one_of(0, 1, -3)
        text = float(number) if self.element == "f32" else number
        return self.op(f"arith.constant {text} : {self.element}", self.element)

    def some(self, loops):
        """Most of `loops`, mostly in their order."""
        loops = [loop for loop in loops if self.chance(0.75)]
        return self.random.sample(loops, len(loops)) if self.chance(0.3) else loops

    def kept_loops(self, every):
        return self.some(every) if self.chance(0.6) else every

    def structured(self):
        every = list(range(len(self.sizes)))
        kept = self.kept_loops(every)
        indices = [[[loop] for loop in self.some(every)] for _ in range(self.one_of(1, 2))]
        covered = {index[0] for each in indices for index in each} | set(kept)
        indices[0] += [[loop] for loop in every if loop not in covered]
        if self.chance(0.2):
            window = [self.random.choice(every)] * self.one_of(1, 2) + [self.random.choice(every)]
            indices.append([[loop] for loop in self.some(every) if loop not in window] + [window])
        indices.append([[loop] for loop in kept])
        shapes = [[sum(self.sizes[n] - 1 for n in i) + 1 for i in each] for each in indices]
        maps = [", ".join(" + ".join(f"d{n}" for n in i) for i in each) for each in indices]
        inputs = [self.tensor(shape) for shape in shapes[:-1]]
        init = self.one_of(self.filled, self.tensor)(shapes[-1])
        kinds = ["parallel" if loop in kept else "reduction" for loop in every]

        def body(*args):
            *terms, total = args
            if self.chance(0.2):
                terms.append(self.position(self.random.choice(every)))
            if len(kept) < len(every) or self.chance(0.3):
                terms.append(total)
            value = terms[0]
            for term in terms[1:]:
                value = self.arith(self.combiner(), value, term)
            return [value]

        elements = [self.element] * len(shapes)
        (result,) = self.linalg_generic(inputs, [init], maps, kinds, elements, body)
        self.shapes[result] = shapes[-1]
        return result

    def combiner(self):
        if self.element == "f32":
            return self.one_of("addf", "addf", "mulf", "subf", "maximumf")
        return self.one_of("addi", "addi", "muli", "subi", "maxsi", "xori")

    def position(self, loop):
        index = self.op(f"linalg.index {loop} : index", "index")
        value = self.op(f"arith.index_cast {index} : index to i32", "i32")
        return (
            self.op(f"arith.sitofp {value} : i32 to f32", "f32") if "f" in self.element else value
        )
