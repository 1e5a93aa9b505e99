"""Loops: unrolled, or matched step for step by induction.

A loop of the original runs once, on symbols for any iteration that it reaches. A loop of the new
version matches if it starts as that one does, and if from those symbols it gets to the same values.
Then its results are the same symbols as the original's.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from irtool.ir.core import Operation
from irtool.ir.interfaces import CountingLoop
from irtool.ir.types import Type, bit_width
from irtool.smt.encoder import Encoder
from irtool.smt.logic import integers
from irtool.smt.logic.terms import (
    BOOL,
    INT,
    TRUE,
    NoProof,
    Term,
    all_equal,
    all_of,
    equal,
    integer,
    maximum,
    symbol,
)
from irtool.smt.memory import HEAP, Alive, Buffer
from irtool.smt.opaque import any_state
from irtool.smt.refinement import all_refine, value_refines
from irtool.smt.values import Scalar, refines

BOUND = 4
"""How many trips are unrolled where their number is not constant."""
MOST_TRIPS = 256


class Range(NamedTuple):
    lower: Term
    upper: Term
    step: Term

    @property
    def trips(self) -> Term:
        return maximum((self.upper - self.lower + self.step - 1) // self.step, integer(0))


class Loop(NamedTuple):
    op: Operation
    range: Range | None
    """None if the first carried value tells whether the loop goes on."""
    inits: list[Any]
    types: Sequence[Type]
    body: Callable[[Encoder, Term, list[Any]], list[Any]]
    """From the counter and the carried values to the next ones."""


@dataclass
class _Summary:
    """Each list has the carried values, and then the entries of the state that change."""

    guard: Term
    depth: int
    range: Range | None
    kinds: list[Hashable]
    inits: list[Any]
    counter: Term
    is_reached: Term
    current: list[Any]
    following: list[Any]
    final: list[Any]
    is_used: bool = False
    is_being_matched: bool = False
    """A loop inside the one that matches it must not get the same counter."""


def trips_to_unroll(e: Encoder, trips: Term) -> int:
    """If they may be more than that, the proof holds only up to a bound."""
    if trips.high > BOUND and trips.known is None:
        if not e.holds(trips <= BOUND):
            e.assume(trips <= BOUND)
            e.proof.bound = BOUND
        return BOUND
    if trips.high > MOST_TRIPS:
        raise NoProof("a loop is too long to unroll")
    return max(trips.high, 0)


def encode_counting_loop(e: Encoder, op: CountingLoop, counts: Range) -> list[Any]:
    e.require(counts.step > 0)
    inits, width = e.all(op.initial_values), bit_width(op.induction_vars[0].type)
    triples = zip(op.initial_values, op.iter_args, op.yielded_values, strict=True)
    varying = [n for n, (init, arg, new) in enumerate(triples) if new not in (init, arg)]

    def completed(carried: list[Any]) -> list[Any]:
        return list((dict(enumerate(inits)) | dict(zip(varying, carried, strict=True))).values())

    def body(e: Encoder, counter: Term, carried: list[Any]) -> list[Any]:
        args = [Scalar(integers.wrap(counter, width)), *completed(carried)]
        following = e.run(op.regions[0], args)
        return [following[n] for n in varying]

    types = [op.results[n].type for n in varying]
    loop = Loop(op, counts, [inits[n] for n in varying], types, body)
    if counts.trips.high > 1:
        e.proof.has_loops = True
        if not e.proof.strategy.unrolls:
            return completed(encode_by_induction(e, loop))
    carried = loop.inits
    for trip in range(trips_to_unroll(e, counts.trips)):
        carried = _trip(e, loop, counts.lower + counts.step * trip, counts.upper, carried)
    return completed(carried)


def _trip(e: Encoder, loop: Loop, counter: Term, upper: Term, carried: list[Any]) -> list[Any]:
    return e.branch(counter < upper, lambda e: loop.body(e, counter, carried), lambda _: carried)


def encode_by_induction(e: Encoder, loop: Loop) -> list[Any]:
    """The carried values in the end; without a range, at the start of the last iteration."""
    keys = _changed_by(e, loop)
    inits = loop.inits + [e.state[key] for key in keys]
    kinds = [*loop.types, *map(_kind, keys)]

    def anything() -> list[Any]:
        values = [e.proof.any_value(type) for type in loop.types]
        return values + [any_state(e.proof, key, e.state[key]) for key in keys]

    if e.mode == "scouting":
        final = anything()
    elif e.is_original:
        counter, is_in_range = _any_counter(e, loop.range)
        is_reached = symbol(e.proof.fresh(), BOOL) & is_in_range
        current, final = anything(), anything()
        following = _iterate(e.fork(is_reached), loop, keys, counter, current)
        e.proof.counterparts.setdefault(_Summary, []).append(
            _Summary(
                e.guard,
                e.proof.depth,
                loop.range,
                kinds,
                inits,
                counter,
                is_reached,
                current,
                following,
                final,
            )
        )
        if HEAP in keys and not any(isinstance(key, Alive) for key in keys):
            e.assume(final[len(loop.inits) + keys.index(HEAP)].term >= e.state[HEAP].term)
    else:
        final = _match(e, loop, keys, kinds, inits, anything)
    e.state = e.state | dict(zip(keys, final[len(loop.inits) :], strict=True))
    return final[: len(loop.inits)]


def _kind(key: Hashable) -> Hashable:
    """Which entries of the two states may correspond."""
    buffer = key.buffer if isinstance(key, Alive) else key
    if isinstance(buffer, Buffer) and not buffer.is_shared:
        return type(key), buffer.type.element, len(buffer.shape)
    return key


def _any_counter(e: Encoder, counts: Range | None) -> tuple[Term, Term]:
    if counts is None:
        return integer(0), TRUE
    lower, upper, step = counts
    counter = symbol(e.proof.fresh(), INT, low=lower.low, high=max(upper.high - 1, lower.low))
    return counter, (counter >= lower) & (counter < upper) & equal((counter - lower) % step, 0)


def _changed_by(e: Encoder, loop: Loop) -> list[Hashable]:
    scout = e.fork()
    scout.mode = "scouting"
    scout.state = {key: any_state(e.proof, key, old) for key, old in e.state.items()}
    before = scout.state
    carried = [e.proof.any_value(type) for type in loop.types]
    loop.body(scout, _any_counter(e, loop.range)[0], carried)
    return [key for key in before if scout.state[key] != before[key]]


def _iterate(
    e: Encoder, loop: Loop, keys: list[Hashable], counter: Term, current: list[Any]
) -> list[Any]:
    count = len(loop.inits)
    e.state = before = e.state | dict(zip(keys, current[count:], strict=True))
    following = loop.body(e, counter, current[:count])
    if any(e.state[key] != old for key, old in before.items() if key not in keys):
        raise NoProof(f"it is not known which memory '{loop.op.name}' changes")
    return following + [e.state[key] for key in keys]


def _match(
    e: Encoder,
    loop: Loop,
    keys: list[Hashable],
    kinds: list[Hashable],
    inits: list[Any],
    anything: Callable[[], list[Any]],
) -> list[Any]:
    proof, failure, suspicions = e.proof, None, []
    summaries: list[_Summary] = proof.counterparts.get(_Summary, [])
    available = [each for each in summaries if not each.is_being_matched]
    for old in sorted(available, key=lambda each: each.is_used):
        if old.depth > proof.depth or not e.holds(
            old.guard & all_equal(loop.range or (), old.range or ())
        ):
            continue
        pairs = _pair_up(e, kinds, inits, old)
        if loop.range is None and pairs.get(0) != 0:
            continue
        current, final = anything(), anything()
        for new, was in pairs.items():
            current[new], final[new] = old.current[was], old.final[was]
        mark, inner = len(proof.obligations), e.fork(old.is_reached)
        old.is_being_matched = True
        try:
            following = _iterate(inner, loop, keys, old.counter, current)
            news, olds = [following[n] for n in pairs], [old.following[n] for n in pairs.values()]
            if inner.holds(claim := all_refine(proof, news, olds)):
                old.is_used = True
                return final
            suspicions.append(partial(_as_at_first, inner.guard & ~claim, old))
        except NoProof as error:
            failure = failure or error
        finally:
            old.is_being_matched = False
        del proof.obligations[mark:]
    if loop.range is None or keys or loop.inits:
        proof.suspicions += suspicions[:1]
        raise failure or NoProof(f"'{loop.op.name}' matches no loop of the original step for step")
    counter, is_in_range = _any_counter(e, loop.range)
    return _iterate(e.fork(is_in_range), loop, keys, counter, [])


def _as_at_first(claim: Term, old: _Summary) -> Term:
    """`claim`, of an iteration that reads what the loop started with. An input can set that."""
    pairs: list[tuple[Scalar, Scalar]] = []
    for now, first in zip(old.current, old.inits, strict=True):
        if isinstance(now, Scalar):
            pairs.append((now, first))
        else:
            pairs += [(element, first.at(point)) for point, element in list(now.known.items())]
    return claim & all_of(refines(*pair) for pair in pairs)


def _pair_up(e: Encoder, kinds: list[Hashable], inits: list[Any], old: _Summary) -> dict[int, int]:
    """For each value that starts as one of the original's does, which. Induction checks this."""
    pairs: dict[int, int] = {}
    for new, kind in enumerate(kinds):
        alike = [n for n, each in enumerate(old.kinds) if each == kind]
        for was in sorted(alike, key=lambda n: n in pairs.values()):
            if e.holds(value_refines(e.proof, inits[new], old.inits[was])):
                pairs[new] = was
                break
    return pairs
