"""Operations, the values they use and define, and the blocks and regions that hold them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from operator import attrgetter
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self

from irtool.ir.definition import Definition, LazyDefinition
from irtool.ir.diagnostics import IRError
from irtool.ir.registry import lookup_op, register_op
from irtool.ir.types import Type

if TYPE_CHECKING:
    from typing_extensions import TypeVar

    from irtool.ir.attributes import Attribute
    from irtool.ir.locations import Location
    from irtool.ir.source import Origin
    from irtool.ir.unknown import Capture

    T_co = TypeVar("T_co", bound=Type, default=Type, covariant=True)
else:
    from typing import TypeVar

    T_co = TypeVar("T_co", covariant=True)

OpT = TypeVar("OpT", bound="Operation")

_ORDER_GAP = 1 << 20
_WIDE = 256  # operands
_NO_ATTRS: Mapping[str, Attribute] = {}
_type_of: Callable[[Value], Type] = attrgetter("type")
_users_of = attrgetter("users")


class Value(Generic[T_co]):
    """An SSA value of some `type`: the result of an op, or the argument of a block.

    Its `producer` is that op, or None for a block argument. Its `users` can be iterated and
    counted.
    """

    __slots__ = ("index", "name", "producer", "type", "users")

    def __init__(self, type: T_co, producer: Operation | None = None, index: int = 0) -> None:
        self.type = type
        self.producer = producer
        self.index = index
        self.users: dict[Operation, None] = {}
        """The ops that use this value, each once, as an ordered set."""
        self.name: str | None = None
        """As the input spelled it: `%x`, or `%x#1` in a group of results."""

    @property
    def block(self) -> Block | None:
        return self.producer.parent if self.producer else None

    def uses(self) -> list[tuple[Operation, int]]:
        """Each user, with the index of the operand."""
        return [
            (user, index)
            for user in self.users
            for index, operand in enumerate(user.operands)
            if operand is self
        ]

    def replace_uses(self, new: Value, where: Callable[[Operation], bool] | None = None) -> None:
        if new is self:
            return
        for user in [user for user in self.users if where is None or where(user)]:
            if len(user.operands) > _WIDE:
                from irtool.ir.wide_operands import replace_later

                replace_later(user, self, new)
            else:
                user.operands = tuple([new if old is self else old for old in user.operands])
            del self.users[user]
            new.users[user] = None

    def __repr__(self) -> str:
        return f"<{self.name or 'value'}: {self.type}>"


class BlockArgument(Value):
    __slots__ = ("loc", "origin", "owner")

    def __init__(self, type: Type, owner: Block, index: int) -> None:
        Value.__init__(self, type, None, index)
        self.owner = owner
        self.origin: Origin | None = None
        self.loc: Location | None = None

    @property
    def block(self) -> Block:
        return self.owner


class Operation:
    """An op. `str(op)` gives its text with the input's names, for a quick look.

    It has a `name`, and `attrs` by their names. Its `operands`, `operand_types`, `results`,
    `result_types`, `regions` and `successors` are tuples. It stands in the block `parent`, inside
    the op `parent_op`. A foreign op in its own syntax has no `attrs`, and the type of its result is
    unknown until a declared op uses that.

    A subclass with a `name` declares an op: its fields, traits, `syntax` and rules. Traits and
    interfaces are base classes. Every class in an op's hierarchy may define `verify_signature` and
    `verify`; the verifier calls them all, bases first.
    """

    __slots__ = (
        "_order",
        "attrs",
        "loc",
        "next",
        "operands",
        "origin",
        "parent",
        "prev",
        "regions",
        "results",
        "successors",
    )

    _order: int
    name: str
    definition: ClassVar[Definition]
    syntax: ClassVar[str | None] = None
    """The assembly format. An irregular op derives from `CustomSyntax` instead."""
    older_syntax: ClassVar[Sequence[str]] = ()
    """Its formats in other versions of a partial dialect. An op prints as it was read."""
    bare_types: ClassVar[Mapping[str, str]] = {}
    """For each field whose type is spelled `<...>`, the name that is left out before that."""
    default_dialect: ClassVar[str] = ""
    """The dialect whose ops may drop their prefix directly inside this op."""
    is_terminator: ClassVar[bool] = False
    equal_segments: ClassVar[bool] = False
    """Several variadic operands have one length, so `operandSegmentSizes` is not stored."""
    render: ClassVar[Callable[[Operation], str]] = repr
    """What `str` shows. The syntax layer makes that the op's text."""
    captured: Sequence[Capture] = ()
    """While a pass runs, the uses that this op's regions make of values beyond its border."""

    def __init_subclass__(cls, name: str | None = None) -> None:
        cls.definition = LazyDefinition()  # type: ignore[assignment]
        if name is not None:
            cls.name = name
            register_op(cls)

    def __init__(
        self,
        operands: Iterable[Value] = (),
        result_types: Iterable[Type] = (),
        attrs: Mapping[str, Attribute] = _NO_ATTRS,
        regions: Iterable[Region] = (),
        successors: Iterable[Block] = (),
    ) -> None:
        self.operands = operands = tuple(operands)
        for operand in operands:
            operand.users[self] = None
        results: list[Value] = []
        for type in result_types:  # A comprehension is slower, for the usual one result.
            results.append(Value(type, self, len(results)))
        self.results: tuple[Value, ...] = tuple(results)
        self.attrs = attrs
        """Properties and discardable attributes. Ops share these: write through `set_attr`."""
        self.regions = regions = tuple(regions)
        for region in regions:
            region.parent = self
        self.successors = tuple(successors)
        self.parent: Block | None = None
        self.prev: Operation | None = None
        self.next: Operation | None = None
        self.origin: Origin | None = None
        self.loc: Location | None = None
        """The `loc(...)` that the input gave, if any."""

    @classmethod
    def build(cls, **fields: Any) -> Self:
        """A new op from its declared fields; result types that follow from others are optional."""
        op = cls(*cls.definition.arrange(fields))
        op.complete()
        return op

    def complete(self) -> None:
        """Add what the custom syntax and `build` leave out, such as implicit terminators."""
        for field in self.definition.regions.fields:
            if not (field.implicit and field.terminator and (end := lookup_op(field.terminator))):
                continue
            for region in field.regions(self):
                if not region.blocks and field.blocks == "one":
                    region.append(Block())
                for block in region.blocks:
                    if block.last is None or not block.last.is_terminator:
                        block.insert(end.build().copy_location(self))

    def verify_signature(self) -> None:
        """Check rules on the attributes and the operand and result types, and on nothing else.

        Runs once for all ops that agree in those, before the op's regions are verified.
        """

    def verify(self) -> None:
        """Check rules that involve regions, successors, the parent or the operands' producers."""

    def result_hints(self) -> Sequence[str | None] | None:
        """A name for each result; None continues the group before it."""
        return self.definition.result_hints(self)

    def argument_hints(self, block: Block) -> Sequence[str] | None:
        """A name for each argument of one of this op's entry blocks."""
        return None

    def error(self, message: str) -> IRError:
        """An exception to raise, which reports `message` at this op."""
        return IRError(f"'{self.name}' op {message}", self.origin)

    def __repr__(self) -> str:
        return f"<{self.name}>"

    def __str__(self) -> str:
        return Operation.render(self)

    @property
    def operand_types(self) -> tuple[Type, ...]:
        return tuple(map(_type_of, self.operands))

    @property
    def result_types(self) -> tuple[Type, ...]:
        return tuple(map(_type_of, self.results))

    @property
    def is_used(self) -> bool:
        return any(map(_users_of, self.results))

    def set_operands(self, operands: Iterable[Value]) -> None:
        self._drop_uses()
        self.operands = tuple(operands)
        for operand in self.operands:
            operand.users[self] = None

    def set_operand(self, index: int, value: Value) -> None:
        self.set_operands((*self.operands[:index], value, *self.operands[index + 1 :]))

    def _drop_uses(self) -> None:
        for operand in self.operands:
            operand.users.pop(self, None)

    def set_attr(self, name: str, value: Attribute | None) -> None:
        """Set an attribute, or remove it with None."""
        attrs = {key: old for key, old in self.attrs.items() if key != name}
        if value is not None:
            attrs[name] = value
        self.attrs = attrs

    @property
    def parent_op(self) -> Operation | None:
        block = self.parent
        return block.parent.parent if block and block.parent else None

    def ancestors(self) -> Iterator[Operation]:
        """The ops around this one, innermost first."""
        op = self.parent_op
        while op is not None:
            yield op
            op = op.parent_op

    def outermost(self) -> Operation:
        """The outermost op around this one, or else itself."""
        return [self, *self.ancestors()][-1]

    def enclosing(self, kind: type[OpT]) -> OpT | None:
        return next((op for op in self.ancestors() if isinstance(op, kind)), None)

    def child_ops(self) -> list[Operation]:
        """The ops directly inside this one, in the order of the text. The list is a snapshot."""
        return [op for region in self.regions for block in region.blocks for op in block]

    def walk(self) -> list[Operation]:
        """This op and all inside it, in the order of the text. The list is a snapshot."""
        found: list[Operation] = [self]
        for region in self.regions:
            region.collect(found)
        return found

    def ops_with_regions(self) -> list[Operation]:
        """The ops of `walk` that have regions. Finding only those is quicker."""
        found: list[Operation] = []
        if self.regions:
            _collect_ops_with_regions(self, found)
        return found

    def all_operands(self) -> list[Value]:
        """Those of this op and of all inside it."""
        return _operands_of(self.walk())

    def is_before(self, other: Operation) -> bool:
        """Whether this op precedes `other`, which must be in the same block."""
        assert self.parent is not None and self.parent is other.parent
        self.parent.number_ops()
        return self._order < other._order

    def _take_order(self) -> None:
        # Spreading the next n ops once they span more than n * n keeps inserts cheap on average.
        base = self.prev._order if self.prev else 0
        crowded, fence = [self], self.next
        while fence is not None and fence._order - base <= (len(crowded) + 1) ** 2:
            crowded.append(fence)
            fence = fence.next
        step = (fence._order - base) // (len(crowded) + 1) if fence else _ORDER_GAP
        for place, op in enumerate(crowded, 1):
            op._order = base + place * step

    def detach(self) -> Self:
        """Take this op out of its block; it keeps its operands and users."""
        block = self.parent
        if block is not None:
            if self.prev is None:
                block.first = self.next
            else:
                self.prev.next = self.next
            if self.next is None:
                block.last = self.prev
            else:
                self.next.prev = self.prev
            self.parent = self.prev = self.next = None
        return self

    def move_before(self, anchor: Operation) -> None:
        assert anchor.parent is not None
        if anchor is not self:
            anchor.parent.insert(self.detach(), before=anchor)

    def move_after(self, anchor: Operation) -> None:
        assert anchor.parent is not None
        if anchor is not self:
            self.detach()
            anchor.parent.insert(self, before=anchor.next)

    def erase(self) -> list[Operation]:
        """Remove this op and all inside it, and return them. Each is left without a parent."""
        gone = self.walk() if self.regions else [self]
        for op in gone:
            if op.captured:
                op.release_captures()
        for op in gone:
            op._drop_uses()
            op.detach()
        return gone

    def release_captures(self) -> None:
        """Let this op's regions use the outer values themselves again."""
        for capture in vars(self).pop("captured", ()):
            capture.stand_in.replace_uses(capture.operands[0])
            capture.erase()

    def copy_location(self, other: Operation) -> Self:
        self.origin, self.loc = other.origin, other.loc
        return self

    def remake(
        self,
        operands: Iterable[Value],
        result_types: Iterable[Type],
        regions: Iterable[Region] = (),
        successors: Iterable[Block] = (),
    ) -> Self:
        """A new op of this kind, with these attributes and this location."""
        op = type(self)(operands, result_types, self.attrs, regions, successors)
        return op.copy_location(self)


def _collect_ops_with_regions(parent: Operation, found: list[Operation]) -> None:
    found.append(parent)
    for region in parent.regions:
        for block in region.blocks:
            op = block.first
            while op is not None:
                if op.regions:
                    _collect_ops_with_regions(op, found)
                op = op.next


def _operands_of(ops: Iterable[Operation]) -> list[Value]:
    return [value for op in ops for user in (op, *op.captured) for value in user.operands]


def signature_of(op: Operation) -> tuple[object, ...]:
    """Equal for ops of one class with the same attributes, types and numbers of parts."""
    attrs, results = op.attrs, op.results
    parts: list[object] = [type(op), len(results), len(op.regions), len(op.successors)]
    for value in op.operands + results:
        parts.append(value.type)
    if attrs:
        parts += attrs
        parts += attrs.values()
    return tuple(parts)


class Block:
    """A list of ops, which iterating over it gives.

    Its arguments are `args`, of the types `arg_types`. Its last op is its `terminator`, and
    `parent_op` is the op that holds it.
    """

    __slots__ = ("_is_numbered", "args", "first", "last", "name", "parent")

    def __init__(self, arg_types: Iterable[Type] = ()) -> None:
        self.args: list[BlockArgument] = []
        for type in arg_types:
            self.add_arg(type)
        self.first: Operation | None = None
        self.last: Operation | None = None
        self.parent: Region | None = None
        self.name: str | None = None
        self._is_numbered = False

    def __iter__(self) -> Iterator[Operation]:
        """The ops in order. The one in hand may be moved or erased."""
        op = self.first
        while op is not None:
            following = op.next
            yield op
            op = following

    @property
    def arg_types(self) -> tuple[Type, ...]:
        return tuple(map(_type_of, self.args))

    @property
    def parent_op(self) -> Operation | None:
        return self.parent.parent if self.parent else None

    @property
    def terminator(self) -> Operation:
        assert self.last is not None, "a verified block that needs a terminator has one"
        return self.last

    @property
    def successors(self) -> tuple[Block, ...]:
        return self.last.successors if self.last else ()

    def own_values(self) -> list[Value]:
        """The arguments, and the results of the ops directly inside."""
        return [*self.args, *(result for op in self for result in op.results)]

    def add_arg(self, type: Type) -> BlockArgument:
        arg = BlockArgument(type, self, len(self.args))
        self.args.append(arg)
        return arg

    def erase_args(self, indices: Iterable[int]) -> None:
        dropped = set(indices)
        self.args = [arg for arg in self.args if arg.index not in dropped]
        for index, arg in enumerate(self.args):
            arg.index = index

    def insert(self, op: OpT, before: Operation | None = None) -> OpT:
        """Put a detached op before `before`, or at the end."""
        prev = self.last if before is None else before.prev
        op.parent, op.prev, op.next = self, prev, before
        if prev is None:
            self.first = op
        else:
            prev.next = op
        if before is None:
            self.last = op
        else:
            before.prev = op
        if self._is_numbered:
            op._take_order()
        return op

    def number_ops(self) -> None:
        """From now on, keep the ops numbered in order, for `Operation.is_before`."""
        if not self._is_numbered:
            for place, op in enumerate(self, 1):
                op._order = place * _ORDER_GAP
            self._is_numbered = True


class Region:
    """The `blocks` nested in an op. The first is the `entry`."""

    __slots__ = ("blocks", "parent")

    def __init__(self, blocks: Iterable[Block] = ()) -> None:
        self.blocks = list(blocks)
        self.parent: Operation | None = None
        for block in self.blocks:
            block.parent = self

    @property
    def entry(self) -> Block:
        return self.blocks[0]

    def append(self, block: Block) -> Block:
        block.parent = self
        self.blocks.append(block)
        return block

    def take_blocks(self) -> Region:
        """Move the blocks into a new region, leaving this one empty."""
        blocks, self.blocks = self.blocks, []
        return Region(blocks)

    def defines(self, value: Value) -> bool:
        """Whether `value` is defined in this region, at any depth."""
        block = value.block
        while block is not None and block.parent is not self:
            op = block.parent_op
            block = op.parent if op else None
        return block is not None

    def walk(self) -> list[Operation]:
        found: list[Operation] = []
        self.collect(found)
        return found

    def collect(self, found: list[Operation]) -> None:
        for block in self.blocks:
            op = block.first
            while op is not None:
                found.append(op)
                if op.regions:
                    for region in op.regions:
                        region.collect(found)
                op = op.next

    def captures(self) -> list[Value]:
        """The outer values that ops in this region use, each once."""
        ops = self.walk()
        blocks = {op.parent for op in ops}
        used = dict.fromkeys(_operands_of(ops))
        return [value for value in used if value.block not in blocks]
