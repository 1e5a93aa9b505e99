"""Ops that have no encoding, but do the same in both versions if they are given the same.

The results of such an op in the original are symbols. The new version gets those symbols if it has
the same op on operands that refine the original's. Ops with effects must also come in the same
order, and find the same in memory.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from irtool.ir.attributes import Attribute, SymbolRefAttr
from irtool.ir.core import Block, Operation, Value
from irtool.ir.effects import Effect, effects_of
from irtool.ir.interning import Interned
from irtool.ir.traits import ConstantLike, constant_of
from irtool.ir.unknown import UnknownOp
from irtool.smt.encoder import Encoder
from irtool.smt.logic.terms import BOOL, TRUE, NoProof, Term, all_of, implies, symbol
from irtool.smt.memory import WORLD, Alive, Buffer, Memref
from irtool.smt.proof import Proof
from irtool.smt.refinement import all_refine
from irtool.smt.values import Scalar, Tensor


@dataclass
class _Occurrence:
    guard: Term
    depth: int
    inputs: list[Any]
    outputs: list[Any]
    uses: int = 1
    """How often the new version may still run it: two runs may give different results."""


def encode_opaque(e: Encoder, op: Operation, why: str) -> list[Any]:
    """`why` says why the op has no encoding."""
    for inner in op.walk():
        if isinstance(inner, UnknownOp):
            raise NoProof(f"'{inner.name}' is an unknown op")
        if any(map(_names_a_symbol, inner.attrs.values())):
            raise NoProof(why)
    key, operands = _structure(op)
    return encode_as(e, key, e.all(operands), op, effects_of(op), why)


def encode_as(
    e: Encoder,
    key: Hashable,
    operands: list[Any],
    op: Operation,
    effects: Sequence[Effect] | None,
    why: str,
) -> list[Any]:
    """`key` says all that the meaning of `op` depends on, besides its operands and the state."""
    buffers = [each.buffer for each in operands if isinstance(each, Memref)]
    kinds = {"read", "write", "free"} if effects is None else {each.kind for each in effects}
    writes = bool(kinds - {"read"})
    if writes and any(buffer.owner == "tensor" for buffer in buffers):
        raise NoProof(why)
    seen: list[Hashable] = []
    if kinds or buffers:
        for buffer in buffers:
            if not effects and buffer.escaped_at is None:
                e.proof.steps += 1
                buffer.escaped_at = e.proof.steps
        there = [each for each in e.state if isinstance(each, Buffer)]
        # Their order tells them apart, even if they hold the same.
        escaped = sorted((b for b in there if b.escaped_at), key=lambda b: b.escaped_at or 0)
        visible = list(dict.fromkeys([b for b in there if b.is_shared] + escaped + buffers))
        owners = [(b.owner, b.type.element) for b in visible]
        views = [
            each.is_view and bool(effects) and "free" in kinds
            for each in operands
            if isinstance(each, Memref)
        ]
        key = key, tuple(map(visible.index, buffers)), tuple(owners), tuple(views)
        seen = [WORLD, *visible, *map(Alive, visible)]
    changed = [each for each in seen if ("free" in kinds if isinstance(each, Alive) else writes)]
    inputs = operands + [e.state[each] for each in seen]
    if e.mode == "scouting" or e.is_original:
        try:
            outputs = [e.proof.any_value(type) for type in op.result_types]
        except NoProof:
            raise NoProof(why) from None
        outputs += [any_state(e.proof, each, e.state[each]) for each in changed]
        if e.mode != "scouting":
            outputs = _record(e, key, _Occurrence(e.guard, e.proof.depth, inputs, outputs))
            if kinds == {"read"} and op.results:
                e.proof.loads.append((op, outputs[0]))
    elif (found := _counterpart(e, key, inputs)) is None:
        raise NoProof(why)
    else:
        outputs = found
    e.state = e.state | dict(zip(changed, outputs[len(op.results) :], strict=True))
    return outputs[: len(op.results)]


def any_state(proof: Proof, key: Hashable, old: Any) -> Scalar | Tensor:
    """Any value of one entry of the state."""
    if isinstance(key, Buffer):
        return proof.any_tensor(key.shape, key.type.element)
    sort = BOOL if isinstance(key, Alive) else old.term.sort
    bound = 1 << 256 if sort.kind == "Int" else 0
    return Scalar(symbol(proof.fresh(), sort, low=-bound, high=bound))


def _record(e: Encoder, key: Hashable, new: _Occurrence) -> list[Any]:
    earlier: list[_Occurrence] = e.proof.counterparts.setdefault(key, [])
    for each in earlier:
        if implies(new.guard, each.guard) is TRUE and each.inputs == new.inputs:
            each.uses += 1
            return each.outputs
    earlier.append(new)
    return new.outputs


def _counterpart(e: Encoder, key: Hashable, inputs: list[Any]) -> list[Any] | None:
    candidates: list[_Occurrence] = e.proof.counterparts.get(key, [])
    is_checked, suspicions = e.mode == "checking", []
    for each in sorted(candidates, key=lambda each: each.inputs != inputs):
        if each.depth > e.proof.depth or (is_checked and not each.uses):
            continue
        if e.holds(claim := each.guard & all_refine(e.proof, inputs, each.inputs)):
            each.uses -= is_checked
            return each.outputs
        suspicions.append(partial(all_of, [e.guard, ~claim]))
    e.proof.suspicions += suspicions[:1]
    return None


def _names_a_symbol(value: object) -> bool:
    if isinstance(value, tuple):
        return any(map(_names_a_symbol, value))
    if isinstance(value, Interned) and not isinstance(value, SymbolRefAttr):
        return any(_names_a_symbol(getattr(value, name)) for name in value.__match_args__)
    return isinstance(value, SymbolRefAttr)


def _structure(op: Operation) -> tuple[Hashable, list[Value]]:
    """The op without the outer values that it uses, and those. Constants may be anywhere."""
    ops = [inner for inner in op.walk() if inner is op or not isinstance(inner, ConstantLike)]
    blocks = [block for inner in ops for region in inner.regions for block in region.blocks]
    own: list[Value | Block] = [*blocks, *[arg for block in blocks for arg in block.args]]
    own += [result for inner in ops for result in inner.results]
    numbers = {each: number for number, each in enumerate(own)}
    outer = list(op.operands)

    def use(value: Value) -> Attribute | int | None:
        if value in numbers:
            return numbers[value]
        if (constant := constant_of(value)) is None:
            outer.append(value)
        return constant

    def describe(inner: Operation) -> tuple[Any, ...]:
        uses = () if inner is op else tuple(map(use, inner.operands))
        place = None if inner is op or inner.parent is None else numbers[inner.parent]
        regions = tuple(tuple(tuple(b.arg_types) for b in each.blocks) for each in inner.regions)
        types = tuple(inner.operand_types), tuple(inner.result_types)
        jumps = tuple(numbers.get(block) for block in inner.successors)
        return type(inner), frozenset(inner.attrs.items()), uses, place, regions, types, jumps

    return tuple(map(describe, ops)), outer
