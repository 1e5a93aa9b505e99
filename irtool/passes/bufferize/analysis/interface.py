"""The one interface through which an op takes part in bufferization.

An implementation says what the op does with its tensors (`describe`, by calls of `Flow`), and
then puts the op on buffers (`rewrite`). It never decides what is copied: the analysis does, and
the op is handed the copy in place of its operand.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from typing import Generic, Literal, NamedTuple, TypeVar

from irtool.ir.attributes import Attribute
from irtool.ir.core import Operation, OpT, Region, Value
from irtool.ir.types import AnyTensor, Type
from irtool.transforms.slices import Box

RewriterT = TypeVar("RewriterT")
Space = Attribute | None


def is_tensor(value: Value) -> bool:
    return isinstance(value.type, AnyTensor)


class Bufferizable(Generic[OpT, RewriterT]):
    """How ops of some class are bufferized. One instance serves them all.

    An op with regions says how they run by being a `RegionBranch`.
    """

    is_always_rewritten = False
    """The op changes even where only the ops inside it have tensors."""

    def covers(self, op: OpT) -> bool:
        """A model for a whole trait may decline some of the ops that have the trait."""
        return True

    def prepare(self, op: OpT) -> None:
        """Change the inside of the op, keeping its meaning, before it is described."""

    def describe(self, op: OpT, flow: Flow) -> None:
        """Tell `flow` about the op's tensors, and about the operands of its terminators.

        A tensor operand that goes unmentioned is read. A tensor result that goes unmentioned is a
        new buffer that the op fills. Ops are described in order, each before those inside it.
        """

    def enter(self, op: OpT, region: Region, rewriter: RewriterT) -> None:
        """Runs before the ops in `region` are rewritten, and after those in earlier regions.

        Block arguments that `describe` gave a source get their buffer types without help.
        """

    def rewrite(
        self, op: OpT, operands: Sequence[Value], rewriter: RewriterT
    ) -> Sequence[Value] | None:
        """Put the op on buffers. Runs after all the ops inside it have been rewritten.

        `operands` are the op's own, with a buffer (a copy, where one is needed) for each tensor.
        Return what replaces each result, a buffer for a tensor, and the op is erased. Or return
        None, and it stays: it gets `operands`, and each tensor result becomes a buffer of a type
        that fits its sources. That is all that a branch, a loop or a select needs.
        """
        return None


class Use:
    """What an op does with one tensor, if that is not copied first. `Flow` makes these."""

    reads = False
    writes = False
    is_forced = False
    """Copying the operand is not an option."""
    pins = False
    """The buffer may be read at any later time, so it must never change again."""
    kind: Literal["plain", "view", "forward", "borrow"] = "plain"
    aliases: Sequence[Value] = ()
    """The values that may lie in the operand's buffer."""
    same: Sequence[Value] = ()
    """Those of `aliases` that are exactly that buffer."""
    feeds: Sequence[Value] = ()
    """Those of `aliases` that show the operand's elements."""
    part: Box | None = None
    """What is viewed or written, if not everything."""
    part_key: Hashable = None
    """The key of `part`, taken before rewriting changes the ops that make its indices."""
    spared: Sequence[Box] = ()
    """What is not read."""
    source: Value | None = None
    in_step: Collection[int] = ()
    """`Flow.update` explains these two."""

    def __init__(self, op: Operation, index: int, value: Value) -> None:
        self.op = op
        self.index = index
        self.value = value


class Definition(NamedTuple):
    space: Space
    is_undefined: bool = False
    is_read_only: bool = False
    is_external: bool = False


class Carried(NamedTuple):
    """One tensor that a loop carries, as `Flow.carry` was told."""

    init: Use
    argument: Value
    result: Value | None
    yielded: Use | None


class ArgumentSummary(NamedTuple):
    reads: bool
    writes: bool
    pins: bool
    aliases: Sequence[int]
    """The results that may lie in the argument's buffer."""
    same: Sequence[int]


class Summary(NamedTuple):
    """What a function does with its tensors, each by its position."""

    arguments: Mapping[int, ArgumentSummary]
    results: Mapping[int, Definition]
    together: Sequence[Sequence[int]]
    """Sets of results that may share a buffer."""


class Flow:
    """Records what ops do with their tensors. An operand is given as an op and its index."""

    def __init__(
        self,
        default_space: Callable[[Type], Space],
        summaries: Mapping[Operation, Summary],
        keeps_arguments: bool = False,
    ) -> None:
        self.keeps_arguments = keeps_arguments
        """No function may write to the buffer of an argument."""
        self.default_space = default_space
        self.summaries = summaries
        """For each call, what its callee does."""
        self.uses: dict[Operation, dict[int, Use]] = {}
        self.sources: dict[Value, list[Use]] = {}
        self.definitions: dict[Value, Definition] = {}
        self.carried: dict[Operation, list[Carried]] = {}
        self.forwarded: dict[Operation, dict[Value, None]] = {}
        self.sharing: list[Sequence[Value]] = []
        self.spaces: dict[Value, Space] = {}

    def space(self, value: Value) -> Space:
        """The memory space of a tensor that is defined before the op in hand. Copies keep it."""
        return self.spaces[value]

    def use(self, op: Operation, index: int, aliases: Sequence[Value] = ()) -> Use:
        """The operand is neither read nor written, unless the caller goes on to say so."""
        use = self.uses.setdefault(op, {})[index] = Use(op, index, op.operands[index])
        use.aliases = aliases
        for alias in aliases:
            self.sources.setdefault(alias, []).append(use)
        return use

    def inspect(self, op: Operation, index: int) -> None:
        """Only the operand's shape matters."""
        self.use(op, index)

    def read(self, op: Operation, index: int, *, pins: bool = False) -> Use:
        """The operand is read while the op runs; with `pins`, also at any time after it."""
        use = self.use(op, index)
        use.reads, use.pins = True, pins
        return use

    def update(
        self,
        op: Operation,
        index: int,
        result: Value | None,
        *,
        reads: bool = True,
        part: Box | None = None,
        source: Value | None = None,
        in_step: Collection[int] = (),
        forced: bool = False,
    ) -> None:
        """The op writes to the operand's buffer, which then holds `result`.

        Without `reads`, no old element matters or survives. `part` is replaced without being
        read, and nothing else is written. What is written may be a plain copy of `source`. An
        operand in `in_step` may be this very buffer: each of its elements is read before the
        element at that position is written. With `forced`, a conflict is an error and no copy.
        """
        use = self.use(op, index, () if result is None else (result,))
        use.same, use.reads, use.writes, use.is_forced = use.aliases, reads, True, forced
        use.part, use.source, use.in_step = part, source, in_step
        if part is not None:
            use.spared, use.part_key = (part,), part.key

    def view(
        self,
        op: Operation,
        index: int,
        result: Value,
        *,
        part: Box | None = None,
        same: bool = False,
    ) -> None:
        """`result` shows the operand's buffer: a `part`, the `same` as it is, or else reshaped.

        Only a reshaping op may be rewritten to a copy instead.
        """
        use = self.use(op, index, (result,))
        use.kind, use.feeds, use.part = "view", use.aliases, part
        use.same = use.aliases if same else ()
        use.part_key = part and part.key
        # A write to one element of such a view would change others.
        use.reads = use.pins = part is not None and part.may_repeat

    def forward(self, op: Operation, index: int, *targets: Value) -> None:
        """The operand's buffer becomes each of `targets`, which may have other sources too.

        This is a yield to its parent's result, a branch to a block argument, or a select.
        """
        use = self.use(op, index, targets)
        use.kind, use.feeds = "forward", targets
        for target in targets:
            block = target.block
            if target.producer is not None:
                self.forwarded.setdefault(target.producer, {})[target] = None
            elif block and block.parent and block.parent.parent and block is block.parent.entry:
                self.forwarded.setdefault(block.parent.parent, {})[target] = None

    def carry(
        self,
        loop: Operation,
        index: int,
        argument: Value,
        result: Value | None,
        yielded: tuple[Operation, int] | None,
        *,
        may_skip: bool = True,
    ) -> None:
        """The loop's operand is `argument` at first, and `yielded` in each later iteration.

        `result` is the last of those. `may_skip` says that there may be no iteration. Without
        `yielded`, all iterations share the one buffer.
        """
        use = self.use(loop, index, (argument,) if result is None else (argument, result))
        use.same = use.aliases
        use.feeds = use.aliases if may_skip else (argument,)
        end = None if yielded is None else self.read(*yielded)
        self.carried.setdefault(loop, []).append(Carried(use, argument, result, end))

    def keep(self, value: Value, until: Operation, spared: Sequence[Box] = ()) -> None:
        """`value` must be intact, except in `spared`, when `until` starts."""
        uses = self.uses.setdefault(until, {})
        use = uses[-1 - len(uses)] = Use(until, -1, value)
        use.feeds, use.spared = (value,), spared

    def define(
        self,
        value: Value,
        space: Space,
        *,
        undefined: bool = False,
        read_only: bool = False,
        external: bool = False,
    ) -> None:
        """`value` has a buffer in `space`: a new one, unless it is `read_only` or `external`."""
        self.definitions[value] = Definition(space, undefined, read_only, external)

    def borrow(
        self, op: Operation, index: int, result: Value, space: Space, writable: bool
    ) -> None:
        """`result` lies in the memref operand, unless that is overwritten too early."""
        self.use(op, index, (result,)).kind = "borrow"
        self.define(result, space, read_only=not writable, external=True)

    def share(self, values: Sequence[Value]) -> None:
        """These results may lie in one buffer."""
        self.sharing.append(values)
