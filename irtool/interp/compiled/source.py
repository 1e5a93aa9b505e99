"""Writes the Python source of one compiled loop.

Nothing of the program's text gets into it: names are numbered, and all else is a number or an
object that is handed over in `names`.
"""

from __future__ import annotations

import math
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from irtool.dialects.scalar_bodies import HasScalarBody
from irtool.interp.bodies import run_decomposition, run_scalar_body
from irtool.interp.compiled.frame import Frame, Site
from irtool.interp.compiled.scalars import boxer, is_plain, unboxed
from irtool.interp.faults import Fault
from irtool.interp.machine import Jump, Machine
from irtool.interp.program import Program, Step
from irtool.interp.registry import SEMANTICS
from irtool.interp.values.constants import data_of
from irtool.ir.attributes import FloatAttr, IntegerAttr
from irtool.ir.core import Block, Operation, Value
from irtool.ir.op_table import OpTable, is_built_in
from irtool.ir.traits import ConstantLike, NoEffect
from irtool.ir.types import Type, VectorType
from irtool.rewrite.decomposition import Decomposable, decomposition

Rule = Callable[..., "Sequence[str] | None"]
"""Takes the `Source`, the op, and the names of its results and then of its operands. Returns lines
that compute the results or raise, or None to leave the op to the machine."""

RULES: OpTable[Rule] = OpTable("compiled form", "irtool.interp.compiled.dialects")
STRUCTURES: OpTable[Callable[[Source, Any], bool]] = OpTable(
    "compiled control flow", "irtool.interp.compiled.dialects"
)
"""For ops with regions. An entry writes the op and returns True, or does neither."""

UNUSUAL = "raise ValueError"
_OPS_PER_VECTOR_OP = 15
_ELEMENTS_PER_OP = 64
"""An op on vectors, and a copy of this many elements, are weighed against an op on scalars."""
_MOST_LOOPS = 12
_MOST_INDENTS = 80
"""Python nests no more than 20 loops and `try` statements, and indents no more than 100 times."""
_PROLOGUE = """\
def run(frame, start, args):
 m = frame.m; values = m.values; slow = frame.run; observer = frame.observer; told = frame.told
 below = frame.below; above = frame.above; untold = frame.untold; single = array("f", [0])
"""


class Source:
    """A value of a plain type is a local variable. Any other stays in the machine's `values`."""

    def __init__(self, program: Program, is_exact: bool) -> None:
        self.program = program
        self.lines: list[str] = []
        self.names: dict[str, Any] = {"array": array, "math": math, "Jump": Jump}
        self.comparisons = self.branches = 0
        self.is_worthwhile = False
        self.reopen: list[str] = []
        """Lines that the rule in hand wants to run after the machine has run its op."""
        self.locals: dict[Value, str] = {}
        self._is_exact = is_exact
        self._depth = 2
        self._count = self._loops = 0
        self._bodies: list[Block] = []
        self._blocks: list[list[Block]] = []
        self._literals: dict[Value, str | None] = {}
        self._steps: dict[Operation, Step] = {}
        self._windows: dict[Value, list[str]] = {}
        self._resets: list[tuple[int, Value]] = []

    def add(self, *lines: str) -> None:
        self.lines += [" " * self._depth + line for line in lines]

    @contextmanager
    def under(self, head: str) -> Iterator[None]:
        self.add(head)
        is_loop = head.startswith(("for", "while"))
        self._depth, self._loops = self._depth + 1, self._loops + is_loop
        start = len(self.lines)
        yield
        if len(self.lines) == start:
            self.add("pass")
        self._depth, self._loops = self._depth - 1, self._loops - is_loop

    @property
    def has_room(self) -> bool:
        return self._loops < _MOST_LOOPS and self._depth < _MOST_INDENTS

    def fresh(self) -> str:
        self._count += 1
        return f"v{self._count}"

    def refer(self, thing: object) -> str:
        self.names[name := self.fresh()] = thing
        return name

    def name(self, value: Value) -> str:
        if literal := self.literal(value):
            return literal
        if not is_plain(value.type):
            return f"values[{self.refer(value)}]"
        return self.locals.get(value) or self.locals.setdefault(value, self.fresh())

    def all(self, values: Iterable[Value]) -> list[str]:
        return list(map(self.name, values))

    def literal(self, value: Value) -> str | None:
        if value not in self._literals:
            op, text = value.producer, None
            constant = op.constant if isinstance(op, ConstantLike) and is_ours(op) else None
            is_number = isinstance(constant, IntegerAttr | FloatAttr)
            if constant and is_number and is_plain(value.type):
                number = unboxed(data_of(constant))
                is_finite = isinstance(number, int | float) and math.isfinite(number)
                text = f"({number!r})" if is_finite else self.refer(number)
            self._literals[value] = text
        return self._literals[value]

    def box(self, type: Type, name: str) -> str:
        return f"{self.refer(boxer(type))}({name})" if is_plain(type) else name

    def boxed(self, values: Iterable[Value]) -> str:
        return f"[{', '.join(self.box(value.type, self.name(value)) for value in values)}]"

    def assign(self, targets: Sequence[Value], sources: Sequence[str]) -> None:
        if targets:
            self.add(f"{', '.join(self.all(targets))} = {', '.join(sources)}")
        self._defined(targets)

    def take(self, targets: Sequence[Value], boxed: str) -> None:
        """Assign from a list of the machine's values."""
        unbox = self.refer(unboxed)
        parts = [(f"{boxed}[{n}]", is_plain(value.type)) for n, value in enumerate(targets)]
        self.assign(targets, [f"{unbox}({part})" if plain else part for part, plain in parts])

    def _defined(self, values: Iterable[Value]) -> None:
        for value in values:
            if not is_plain(value.type):
                self._resets.append((len(self.lines), value))
                self.add("pass")

    def window_on(self, value: Value) -> str:
        """A variable for one op's view of a memref. It is None whenever `value` is new."""
        self._windows.setdefault(value, []).append(name := self.fresh())
        return name

    def site(self, op: Operation, inputs: Iterable[Value] | None = None, prepaid: int = 0) -> str:
        """The arguments that stand for `op` in a call of the frame."""
        if inputs is None:
            inputs = [*op.operands, *(v for region in op.regions for v in region.captures())]
        plain = [value for value in dict.fromkeys(inputs) if is_plain(value.type)]
        site = Site(
            self._steps[op],
            [(value, boxer(value.type)) for value in plain],
            [value for value in op.results if is_plain(value.type)],
            prepaid,
            not isinstance(op, NoEffect),
        )
        return ", ".join([self.refer(site), *self.all(plain)])

    def by_machine(self, op: Operation, prepaid: int = 0) -> str:
        outputs = self.all(value for value in op.results if is_plain(value.type))
        targets = ", ".join(["outcome"] if op.is_terminator else outputs)
        return f"fuel, {targets} = slow(fuel, {self.site(op, prepaid=prepaid)})"

    def leave_to_machine(self, op: Operation) -> None:
        self.add(self.by_machine(op))
        self._defined(op.results)

    def watch(self, op: Operation, conditions: Sequence[Value]) -> None:
        """Tell the observer of `op` once for each set of `conditions`."""
        varying = self.all(value for value in conditions if not self.literal(value))
        key = ", ".join([self.refer(op), *varying])
        self.add(
            f"if observer and ({key},) not in told:",
            f" told.add(({key},)); frame.tell({self.site(op, conditions)})",
        )

    def compare(self, op: Operation, gap: str) -> list[str]:
        """Lines that set `gap`, and tell the observer of one that is nearer to zero than before."""
        number, self.comparisons = self.comparisons, self.comparisons + 1
        report = f"frame.compared({number}, {self.refer(op)}, gap)"
        return [f"gap = {gap}", f"if below[{number}] < gap < above[{number}]: {report}"]

    def block(self, block: Block) -> None:
        """Count the steps of a block, and write its ops but for the terminator."""
        steps = self.program.plans.get(block) or self.program.plan(block)
        self._steps.update({step.op: step for step in steps})
        self._blocks.append(entered := [block])
        self.add(f"seen[{len(self._blocks) - 1}] = 1; fuel -= ")
        place, cost = len(self.lines) - 1, len(steps)
        self.add(f"if fuel < 0: fuel = frame.refuel(fuel, {self.refer(block.first)})")
        for step in steps[:-1]:
            cost += self._op(step.op, entered)
        self.lines[place] += str(cost)

    def _op(self, op: Operation, entered: list[Block]) -> int:
        """Returns the steps that the machine would take inside it."""
        if op.regions:
            write = STRUCTURES.get(op) if self.has_room and is_ours(op) else None
            if not (write and all(len(r.blocks) < 2 for r in op.regions) and write(self, op)):
                self.leave_to_machine(op)
            return 0
        self._bodies, self.reopen = [], []
        if any(isinstance(type, VectorType) for type in (*op.operand_types, *op.result_types)):
            lines, inside = self._on_vectors(op)
        else:
            lines = self._lines(op, self.all(op.results), self.all(op.operands))
            inside = sum(len(list(body)) for body in self._bodies) * self._is_exact
        if lines is None:
            self.leave_to_machine(op)
            return 0
        entered += self._bodies
        if lines:
            self.is_worthwhile = True
            self._steps[op] = self._steps[op]._replace(last_uses=[])
            self.add("try:", *[f" {line}" for line in lines], "except Exception:")
            self.add(*[f" {line}" for line in (self.by_machine(op, inside), *self.reopen)])
        return inside

    def _on_vectors(self, op: Operation) -> tuple[Sequence[str] | None, int]:
        """The lines, and what they cost beyond one op."""
        from irtool.interp.compiled.vectors import shortcut_for  # It loads the vector dialect.

        if not is_ours(op) or not (shortcut := shortcut_for(op)):
            return None, 0
        call = f"{self.refer(shortcut.run)}({', '.join(['m', *self.all(op.operands)])})"
        cost = _OPS_PER_VECTOR_OP + shortcut.copied // _ELEMENTS_PER_OP
        lines = [" = ".join([*self.all(op.results), call])]
        return lines, shortcut.steps if self._is_exact else cost

    def _lines(
        self, op: Operation, results: list[str], operands: list[str]
    ) -> Sequence[str] | None:
        if not is_ours(op) or not all(map(is_plain, op.result_types)):
            return None
        if op.results and self.literal(op.results[0]) and not _runs_its_body(op):
            return []
        if rule := RULES.get(op):
            try:
                return rule(self, op, *results, *operands)
            except Fault:
                return None
        return self.meaning(op, results, operands) if _runs_its_body(op) else None

    def meaning(
        self, op: Operation, results: Sequence[str], operands: Sequence[str]
    ) -> Sequence[str] | None:
        """The lines for the scalar body or the decomposition of `op`."""
        if not all(map(is_plain, op.operand_types)):
            return None
        if isinstance(op, HasScalarBody):
            region = op.scalar_body and op.scalar_body.region
        else:
            assert isinstance(op, Decomposable)
            region = self.program.once(decomposition, op)
            operands = [operands[op.operands.index(v)] for v in op.decomposed_operands]
        return self._inlined(region.entry, results, operands) if region else None

    def _inlined(
        self, body: Block, results: Sequence[str], operands: Sequence[str]
    ) -> Sequence[str] | None:
        self._bodies.append(body)
        *ops, end = body
        names, lines = dict[Value, str](zip(body.args, operands, strict=True)), list[str]()
        yielded = dict(zip(end.operands, results, strict=True))
        for op in ops:
            names |= {v: self.literal(v) or yielded.get(v) or self.fresh() for v in op.results}
            given = [names[v] for v in op.results], [names[v] for v in op.operands]
            if op.regions or (more := self._lines(op, *given)) is None:
                return None
            lines += more
        pairs = zip(results, end.operands, strict=True)
        return lines + [f"{result} = {names[v]}" for result, v in pairs if result != names[v]]

    def finish(
        self, inputs: Iterable[Value], outputs: Iterable[Value] = ()
    ) -> Callable[[Machine, Any, Sequence[Any]], Any]:
        """The function. It takes `inputs` from the machine, and gives `outputs` back at its end."""
        for place, value in self._resets:
            if windows := self._windows.get(value):
                self.lines[place] += f"; {' = '.join(windows)} = None"
        body, self.lines, self._depth = self.lines, [], 1
        unbox = self.refer(unboxed)
        for value in inputs:
            if value in self.locals:
                self.add(f"{self.locals[value]} = {unbox}(values.get({self.refer(value)}))")
        self.add(f"seen = [0] * {len(self._blocks)}; fuel = frame.enter()", "try:")
        self.lines += body
        self.add("finally:", f" for blocks, is_seen in zip({self.refer(self._blocks)}, seen):")
        self.add("  if is_seen: m.entered.update(blocks)", "frame.pay(fuel)")
        for value in outputs:
            if name := self.locals.get(value):
                saved = f"values[{self.refer(value)}] = {self.box(value.type, name)}"
                self.add(f"if {name} is not None: {saved}")
        self.add("return outcome")
        exec(compile(_PROLOGUE + "\n".join(self.lines), "<compiled loop>", "exec"), self.names)
        run, sizes = self.names["run"], (self.comparisons, self.branches)

        def start(m: Machine, start: Any, args: Sequence[Any]) -> Any:
            return run(m.state.get(run) or m.state.setdefault(run, Frame(m, *sizes)), start, args)

        return start


def is_ours(op: Operation) -> bool:
    """A plugin may have given the op another meaning."""
    meaning = SEMANTICS.get(op)
    return meaning is not None and is_built_in(meaning.run)


def _runs_its_body(op: Operation) -> bool:
    meaning = SEMANTICS.get(op)
    return meaning is not None and meaning.run in (run_scalar_body, run_decomposition)
