"""Runs the ops of a script, and keeps track of what their handles stand for."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from irtool.dialects.transform import control, rewrites, types
from irtool.ir.attributes import Attribute
from irtool.ir.core import Block, Operation, Value
from irtool.ir.diagnostics import IRError
from irtool.ir.field_rules import counted
from irtool.ir.op_table import OpTable
from irtool.ir.unknown import UnknownOp
from irtool.rewrite import Builder, Declined, Listener, Remarks
from irtool.rewrite.analyses import sharing_analyses
from irtool.transforms.editing import before_cast

T = TypeVar("T")
Payload = Sequence[Operation | Attribute]
"""What a handle or a parameter stands for."""

TRANSFORMS: OpTable[Callable[[Script, Any], Sequence[Payload]]] = OpTable("transform")
"""Each function applies one op of a script, and returns a payload for each of its results."""

_MAX_INCLUDES = 50


class Failure(IRError):
    """A transform does not apply. The program is still right, so a script may suppress this."""


def failure(op: Operation, message: str, see: Operation | Value | None = None) -> Failure:
    error = Failure(f"'{op.name}' op {message}", op.origin)
    other = see.producer if isinstance(see, Value) else see
    return error.note(f"see this '{other.name}'", other.origin) if other else error


def require(op: Operation, target: Operation, outcome: T | Declined) -> T:
    """What applying `op` to `target` gave, unless that was declined."""
    if isinstance(outcome, Declined):
        message = f"cannot be applied to '{target.name}': {outcome.reason}"
        raise failure(op, message, outcome.see or target)
    return outcome


def unsupported(op: Operation) -> IRError:
    if isinstance(op, UnknownOp) and op.fallback_reason:
        return op.error(f"has a form that irtool cannot run: {op.fallback_reason}")
    return op.error("is not among the transforms that irtool can run")


class Script(Listener):
    """The state of a running script. It listens to rewrites, so that handles follow their ops."""

    def __init__(self, root: Operation, remarks: Remarks, allows_inexact: bool) -> None:
        self.remarks = remarks
        self.allows_inexact = allows_inexact
        self._top = root.outermost()
        self._payloads: dict[Value, Payload] = {}
        self._consumers: dict[Value, Operation] = {}
        self._successors: dict[Operation, Operation] = {}
        self._active: list[Operation] = []

    def builder(self, target: Operation) -> Builder:
        return Builder(target, self.remarks, self)

    def replaced(self, op: Operation, values: Sequence[Value]) -> None:
        """A handle follows an op to the one op of its kind that gives its new results."""
        makers = {before_cast(value).producer for value in values}
        if len(makers) == 1 and (new := makers.pop()) and new.name == op.name:
            self.follow(op, new)

    def follow(self, op: Operation, new: Operation) -> None:
        if new is not op:
            self._successors[op] = new

    def payload(self, user: Operation, handle: Value) -> Payload:
        if consumer := self._consumers.get(handle):
            error = user.error("uses a handle whose ops an earlier transform has consumed")
            raise error.note(f"consumed by this '{consumer.name}'", consumer.origin)
        if handle not in self._payloads:
            raise user.error("uses a handle that the running script does not define")
        return [
            self.current(user, each) if isinstance(each, Operation) else each
            for each in self._payloads[handle]
        ]

    def current(self, user: Operation, op: Operation) -> Operation:
        """`op`, or what has taken its place."""
        if (op := self._latest(op)).outermost() is not self._top:
            error = user.error(f"uses a stale handle: a transform has erased its '{op.name}'")
            raise error.note("the erased op", op.origin)
        return op

    def _latest(self, op: Operation) -> Operation:
        while op.parent is None and op in self._successors:
            op = self._successors[op]
        return op

    def ops(self, user: Operation, handle: Value) -> list[Operation]:
        if isinstance(handle.type, types.AnyParam | types.Param):
            raise user.error("needs a handle to ops, but is given a parameter")
        return [each for each in self.payload(user, handle) if isinstance(each, Operation)]

    def targets(self, op: rewrites.Consumes) -> Iterator[Operation]:
        """The ops that `op` consumes. It is an error if rewriting one erases a later one."""
        targets = self.ops(op, op.target)
        if len(set(targets)) < len(targets):
            raise op.error("cannot consume a handle that holds an op twice")
        return (self.current(op, each) for each in targets)

    def call(
        self, user: Operation, callee: control.NamedSequence, args: Sequence[Payload]
    ) -> Sequence[Payload]:
        if not callee.body.blocks:
            raise user.error(f"cannot run @{callee.sym_name}, which has no body")
        if callee in self._active or len(self._active) >= _MAX_INCLUDES:
            raise user.error(f"includes @{callee.sym_name} in itself, or nests too deeply")
        for op in callee.body.walk():
            if isinstance(op, UnknownOp):
                raise unsupported(op)
        self._active.append(callee)
        try:
            suppress = isinstance(user, control.Include) and user.failures == "suppress"
            return self.run(user, callee.body.entry, args, suppress)
        finally:
            self._active.pop()

    def run(
        self, user: Operation, block: Block, args: Sequence[Payload], suppress: bool = False
    ) -> Sequence[Payload]:
        """Apply the ops of `block`, and return what it yields."""
        self._bind(user, block.args, args)
        for op in block:
            if isinstance(op, control.Yield):
                return [self.payload(op, value) for value in op.operands]
            try:
                self._apply(op)
            except Failure as error:
                if not suppress:
                    raise
                self.remarks.remark(op, f"suppressed: {error.diagnostic.message}")
                self._bind(op, op.results, [()] * len(op.results))
        raise user.error("runs a block that does not end in 'transform.yield'")

    def _apply(self, op: Operation) -> None:
        if (transform := TRANSFORMS.get(op)) is None:
            raise unsupported(op)
        spent = self._handles_into(op) if isinstance(op, rewrites.Consumes) else []
        is_rewrite = isinstance(op, rewrites.Consumes | rewrites.CleansUp)
        count = len(self.ops(op, op.operands[0])) if is_rewrite else 0
        try:
            with sharing_analyses():  # Entering drops what was known of the program before.
                results = transform(self, op)
        finally:
            self._consumers.update(dict.fromkeys(spent, op))
        if is_rewrite:
            self.remarks.remark(op, f"applied to {counted(count, 'op')}")
            self.remarks.count("transforms applied", count)
        self._bind(op, op.results, results)

    def _handles_into(self, op: rewrites.Consumes) -> list[Value]:
        inside = {inner for target in self.ops(op, op.target) for inner in target.walk()}
        return [
            handle
            for handle, payload in self._payloads.items()
            if handle not in self._consumers
            if handle is op.target
            or any(isinstance(each, Operation) and self._latest(each) in inside for each in payload)
        ]

    def _bind(self, op: Operation, handles: Sequence[Value], payloads: Sequence[Payload]) -> None:
        if len(handles) != len(payloads):
            given = counted(len(payloads), "handle")
            raise op.error(f"has {given} to pass on, but the script expects {len(handles)}")
        for handle, payload in zip(handles, payloads, strict=True):
            for each in payload:
                if not _fits(each, handle):
                    what = f"'{each.name}'" if isinstance(each, Operation) else "this attribute"
                    see = each if isinstance(each, Operation) else None
                    raise failure(op, f"cannot put {what} in a {handle.type}", see)
            self._payloads[handle] = payload
            self._consumers.pop(handle, None)


def _fits(item: Operation | Attribute, handle: Value) -> bool:
    match handle.type:
        case types.AnyOp():
            return isinstance(item, Operation)
        case types.NamedOp(name):
            return isinstance(item, Operation) and item.name == name
        case types.Param(element):
            return getattr(item, "type", None) is element
    return isinstance(handle.type, types.AnyParam) and isinstance(item, Attribute)


def joined(rows: Sequence[Sequence[Payload]], count: int) -> Sequence[Payload]:
    """The `count` results of a transform, from a row of results for each of its targets."""
    columns = zip(*rows, strict=True) if rows else [()] * count
    return [[each for payload in column for each in payload] for column in columns]
