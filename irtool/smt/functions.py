"""The formula which says that one version of a function may stand for another."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from irtool.dialects import memref, tt
from irtool.dialects.arith.families import fastmath_flags
from irtool.dialects.function_syntax import argument_attrs
from irtool.dialects.scalar_bodies import scalar_body
from irtool.ir.core import Operation
from irtool.ir.symbols import FunctionLike
from irtool.ir.types import DEFAULT_INDEX_WIDTH, MemRefType, ShapedType, Type, VectorType
from irtool.smt.bodies import encode_otherwise
from irtool.smt.encoder import Encoder
from irtool.smt.logic.terms import (
    TRUE,
    NoProof,
    Sort,
    Term,
    equal,
    implies,
    integer,
    symbol,
)
from irtool.smt.memory import HEAP, WORLD, Alive, Buffer, Memref, State, contents, is_alive, whole
from irtool.smt.proof import Proof, ranked
from irtool.smt.refinement import same_layout, value_refines
from irtool.smt.values import SIZE_LIMIT, Scalar, Tensor
from irtool.syntax.data_layout import index_width

_INTERFACE = ("sym_name", "sym_visibility")


class Version(NamedTuple):
    function: FunctionLike
    lookup: Callable[[str], Operation | None]
    used: Sequence[Operation]
    """The function, and the functions and globals that it refers to."""


class Call(NamedTuple):
    """Any call of a function."""

    args: list[Any]
    state: State

    @property
    def arguments(self) -> list[Scalar | Tensor]:
        """For a memref, what it holds at the start."""
        return [self.state[arg.buffer] if isinstance(arg, Memref) else arg for arg in self.args]

    @property
    def memrefs(self) -> dict[int, Memref]:
        return {n: arg for n, arg in enumerate(self.args) if isinstance(arg, Memref)}


class Goal(NamedTuple):
    claims: list[Term]
    """These must follow from the assumptions."""
    leaks_no_more: Term


def any_call(proof: Proof, old: Version, new: Version, *, no_alias: bool = False) -> Call:
    _require_same_interface(old.function, new.function)
    state: State = {WORLD: Scalar(symbol(WORLD, Sort("opaque", WORLD))), HEAP: Scalar(integer(0))}
    inputs = old.function.signature.inputs
    call = Call([_any_input(proof, state, type, "caller") for type in inputs], state)
    for number, arg in call.memrefs.items():
        arg.buffer.is_apart = no_alias or "llvm.noalias" in argument_attrs(old.function, number)
    return call


def encode_goal(proof: Proof, old: Version, new: Version, call: Call) -> Goal:
    for op in (inner for each in new.used for inner in each.walk()):
        body = scalar_body(op)
        proof.licences |= {
            (each.name, fastmath_flags(each)) for each in (op, *(body.ops if body else ()))
        }
    args, state = call.args, dict(call.state)
    shared = {
        op.sym_name: _any_input(proof, state, op.type, "global") for op in _variables(old, new)
    }
    ends = []
    for version in (old, new):
        e = Encoder(proof, state, version.lookup, encode_otherwise, is_original=version is old)
        e.globals, e.in_kernel = shared, isinstance(version.function, tt.Func)
        ends.append((e.run(version.function.body, args), e.state))
    (old_results, before), (new_results, after) = ends
    _require_same_sharing(old_results, new_results)
    claims = [equal(before[WORLD].term, after[WORLD].term)]
    views = [whole(key) for key in state if isinstance(key, Buffer)]
    for was, now in zip(old_results + views, new_results + views, strict=True):
        if not isinstance(was, Memref):
            claims.append(value_refines(proof, now, was))
            continue
        same = value_refines(proof, contents(after, now), contents(before, was))
        same &= is_alive(after, now.buffer) & same_layout(now, was)
        if was.buffer.is_shared or sum(_lies_in(each, was.buffer) for each in old_results) > 1:
            same &= value_refines(proof, now, was)
        claims.append(implies(is_alive(before, was.buffer), same))
    return Goal([*proof.obligations, *claims], after[HEAP].term <= before[HEAP].term)


def _require_same_interface(old: FunctionLike, new: FunctionLike) -> None:
    if old.signature is not new.signature:
        raise NoProof("its signature changed")
    if index_width(old) != DEFAULT_INDEX_WIDTH:
        raise NoProof("a data layout sets the width of index")
    heads = [
        [(type(op), {k: v for k, v in op.attrs.items() if k not in _INTERFACE}) for op in ops]
        for function in (old, new)
        for ops in [
            [function, *function.ancestors()] if isinstance(function, tt.Func) else [function]
        ]
    ]
    if heads[0] != heads[1]:
        raise NoProof("its attributes changed")


def _variables(old: Version, new: Version) -> list[memref.Global]:
    """The globals with unknown contents that both versions have."""
    found = {}
    for op in (*old.used, *new.used):
        if isinstance(op, memref.Global) and not (op.constant and op.elements is not None):
            was, now = old.lookup(op.sym_name), new.lookup(op.sym_name)
            if was and now and was.attrs == now.attrs and not op.constant:
                found[op.sym_name] = op
    return list(found.values())


def _any_input(proof: Proof, state: State, type: Type, owner: Any) -> Any:
    """Arguments are never poison, but a global may be uninitialized."""
    if not isinstance(type, ShapedType):
        return proof.any_scalar(proof.fresh(), type, may_be_poison=False)
    if isinstance(type.element, VectorType | MemRefType):
        raise NoProof(f"the type {type} has no encoding")
    shape = proof.any_shape(ranked(type), SIZE_LIMIT)
    held = proof.any_tensor(shape, type.element, may_be_poison=owner == "global")
    if not isinstance(type, MemRefType):
        return held
    buffer = Buffer(proof.fresh(), type, shape, owner)
    state |= {buffer: held, Alive(buffer): Scalar(TRUE)}
    return whole(buffer)


def _lies_in(value: Any, buffer: Buffer) -> bool:
    return isinstance(value, Memref) and value.buffer is buffer


def _require_same_sharing(old: list[Any], new: list[Any]) -> None:
    pairs = {(a.buffer, b.buffer) for a, b in zip(old, new, strict=True) if isinstance(a, Memref)}
    is_alike = all(a is b if a.is_shared else a.owner == b.owner for a, b in pairs)
    if not (is_alike and len(pairs) == len({a for a, _ in pairs}) == len({b for _, b in pairs})):
        raise NoProof("a memref that it returns lies in other memory")
