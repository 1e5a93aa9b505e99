"""A random script either fails with a reason, or keeps every bit of a random program."""

from random import Random

from support.generators.structured import StructuredOps
from support.random_programs import Outcome, assert_mlir_opt_accepts, check_programs, same_results

from irtool.ir.diagnostics import IRError

OP = "!transform.any_op"
FOR = '!transform.op<"scf.for">'
PREFIX = "transform.structured"


def signature(results, operands=1):
    return f": ({', '.join([OP] * operands)}) -> ({', '.join([OP] * results)})"


class Scripted(StructuredOps):
    """Each step acts on each op of one kind, and is passed over where it does not apply."""

    def write(self):
        super().write()
        self.choices = Random(self.seed)
        on_ops = [self.tile, self.tile, self.forall, self.fuse, self.pad, self.interchange]
        steps = [self.choices.choice(on_ops)]
        steps += self.choices.choices(
            [*on_ops, *[self.on_loop, self.tidy, self.vectorize] * 2], k=3
        )
        self.definitions += [
            "module attributes {transform.with_named_sequence} {",
            f"transform.named_sequence @__transform_main(%root: {OP}) {{",
            *(self.for_each(*step()) for step in steps),
            "transform.yield }}",
        ]

    def for_each(self, name, text):
        found = self.fresh()
        return f"""{found} = {PREFIX}.match ops{{["{name}"]}} in %root {signature(1)}
            transform.sequence {found} : {OP} failures(suppress) {{ ^bb0(%all: {OP}):
            %rest, %x = transform.split_handle %all
              {{overflow_result = {self.choices.randrange(2)}, fail_on_payload_too_small = false}}
              {signature(2)}
            {text.replace("%x", self.choices.choice(["%rest", "%rest", "%all"]))}
            }}"""

    def tile_sizes(self):
        sizes = [self.choices.choice([0, 1, 2, 3]) for _ in range(2)] + [
            self.choices.choice([1, 2])
        ]
        return self.choices.sample(sizes, 3), sum(map(bool, sizes))

    def order(self):
        return self.choices.sample(range(3), 3)

    def tile(self):
        sizes, loops = self.tile_sizes()
        text = f"tile_sizes {sizes} interchange = {self.order()} {signature(loops + 1)}"
        return "linalg.generic", f"{PREFIX}.tile_using_for %x {text}"

    def fuse(self):
        sizes, loops = self.tile_sizes()
        text = f"tile_sizes {sizes} interchange {self.order()} {signature(loops + 1)}"
        return "linalg.generic", f"{PREFIX}.fuse %x {text}"

    def forall(self):
        operand = self.choices.randrange(2)
        clause = f"{self.choices.choice(['tile_sizes', 'num_threads'])} {self.tile_sizes()[0]}"
        return (
            "linalg.generic",
            f"""transform.foreach %x : {OP} {{ ^bb0(%op: {OP}):
            %source = transform.get_producer_of_operand %op[{operand}] {signature(1)}
            %tile, %loop = {PREFIX}.tile_using_forall %op {clause} {signature(2)}
            {PREFIX}.fuse_into_containing_op %source into %loop {signature(2, 2)} }}""",
        )

    def pad(self):
        multiples = self.choices.choices([1, 2, 4], k=3)
        numbers = self.choices.choices([0.0, -0.0, 1.0] if "f" in self.element else [0, 1], k=3)
        values = ", ".join(f"{number} : {self.element}" for number in numbers)
        attrs = f"padding_dimensions = [0, 1, 2], padding_values = [{values}]"
        attrs = f"{{{attrs}, nofold_flags = [{self.choices.randrange(2)}]}}"
        text = f"pad_to_multiple_of {multiples} {attrs} {signature(3)}"
        return "linalg.generic", f"{PREFIX}.pad %x {text}"

    def interchange(self):
        text = f"iterator_interchange = {self.order()} {signature(1)}"
        return "linalg.generic", f"{PREFIX}.interchange %x {text}"

    def vectorize(self):
        sizes = self.choices.choice(["", f"vector_sizes {self.choices.choices([2, 8], k=3)}"])
        return "linalg.generic", f"{PREFIX}.vectorize %x {sizes} : {OP}"

    def on_loop(self):
        cast, peeled = f"%for = transform.cast %x : {OP} to {FOR}\n", f": ({FOR}) -> ({OP}, {OP})"
        return "scf.for", self.choices.choice(
            [
                f"{cast} transform.loop.peel %for {peeled}",
                f"{cast} transform.loop.peel %for {{peel_front = true}} {peeled}",
                f"transform.loop.unroll %x {{factor = {self.choices.choice([2, 3])}}} : {OP}",
                f"transform.apply_licm to %x : {OP}",
                self.canonicalize(),
            ]
        )

    def canonicalize(self):
        patterns = "transform.apply_patterns.canonicalization"
        return f"transform.apply_patterns to %x {{ {patterns} }} {{apply_cse}} : {OP}"

    def tidy(self):
        hoist = f"{PREFIX}.hoist_redundant_vector_transfers %x {signature(1)}"
        return "func.func", f"{self.canonicalize()}\n{hoist}"


def check(program):
    try:
        return same_results(program, "transform-interpreter", trials=2)
    except IRError as error:
        # A step may take with it a later op of its own handle.
        if "stale handle" not in str(error):
            raise
        return Outcome("", is_changed=False, is_checked=False)


def test_random_scripts():
    assert_mlir_opt_accepts(check_programs(Scripted, check, count=20, changed=0.6, checked=0.9))
