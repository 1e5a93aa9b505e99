"""`transform.structured.pad`."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.analysis.constants.evaluation import evaluate_body
from irtool.analysis.constants.scalars import Scalar, uniform_element, uniform_scalar
from irtool.dialects import arith, bufferization, linalg, tensor
from irtool.dialects.transform.structured import Pad
from irtool.ir.affine import Dim
from irtool.ir.algebra import Algebraic, Element
from irtool.ir.attributes import Attribute, FloatAttr
from irtool.ir.core import Operation, Value
from irtool.ir.types import element_of
from irtool.passes.transform_interpreter.operands import INEXACT, number_rows, structured_targets
from irtool.passes.transform_interpreter.script import (
    TRANSFORMS,
    Payload,
    Script,
    failure,
    joined,
    require,
)
from irtool.rewrite import Builder, Declined
from irtool.transforms.indexing_maps import reduced_loops
from irtool.transforms.remainders import pad
from irtool.transforms.vectorization import combiners_of

_COPIES = (bufferization.MaterializeInDestination.name, linalg.Copy.name, "none")


@TRANSFORMS.register(Pad)
def _pad(script: Script, op: Pad) -> Sequence[Payload]:
    if op.copy_back_op not in _COPIES:
        raise op.error(f"needs a copy_back_op among {', '.join(_COPIES)}")
    if op.use_prescribed_tensor_shapes:
        raise op.error("has a clause that irtool cannot run: use_prescribed_tensor_shapes")
    rows = number_rows(script, op, op.size_lists[0])
    pairs = zip(structured_targets(script, op), rows, strict=True)
    return joined([_pad_one(script, op, each, row) for each, row in pairs], 3)


def _pad_one(
    script: Script, op: Pad, target: linalg.Structured, multiples: Sequence[int]
) -> Sequence[Payload]:
    sizes = target.loop_sizes
    loops = op.padding_dimensions or range(len(sizes))
    multiples = multiples or [1] * len(loops)
    if len(set(loops) & set(range(len(sizes)))) != len(loops):
        raise failure(op, f"needs padding_dimensions among the {len(sizes)} loops", target)
    if len(multiples) != len(loops) or not all(0 < each < 1 << 24 for each in multiples):
        raise failure(op, "needs a multiple from 1 to below 2^24 for each padded loop")
    numbers = _padding_values(op, target)
    steps = zip(loops, multiples, strict=True)
    growing = {loop: by for loop, by in steps if (size := sizes[loop]) is None or size % by}
    if reduced := set(growing) & set(reduced_loops(target)):
        require(op, target, _reduction_obstacle(target, reduced, numbers, script.allows_inexact))
    build, operands, inits = script.builder(target), target.operands, target.inits
    values = [build.insert(arith.Constant.of(number)).result for number in numbers]
    kept = [number for number, flag in enumerate(op.nofold_flags) if flag]
    outcome = pad(target, list(growing), build, list(growing.values()), values, kept)
    padded = require(op, target, outcome)
    for value in values:
        if not value.users and value.producer:
            build.erase(value.producer)
    pads = [new.producer for new in padded.operands if new not in operands and new.producer]
    copies = [
        _copy_back(op.copy_back_op, crop.result, init, build.after(crop))
        for result, init in zip(padded.results, inits, strict=True)
        for crop in list(result.users)
        if op.copy_back_op != "none" and isinstance(crop, tensor.ExtractSlice)
    ]
    return [[padded], pads, copies]


def _padding_values(op: Pad, target: linalg.Structured) -> list[Attribute]:
    """One for each operand: as given, or else 0."""
    numbers: list[Attribute] = []
    for position, operand in enumerate(target.operands):
        element = element_of(operand.type)
        zero = Element(0).of(element) or Element(0.0).of(element)
        number = op.padding_values[position] if position < len(op.padding_values) else zero
        has_sign = bool(getattr(element, "sign", ""))
        if not isinstance(number, Scalar) or number.type is not element or has_sign:
            raise failure(
                op, f"needs a number of type {element} to pad operand #{position}", target
            )
        numbers.append(number)
    return numbers


def _reduction_obstacle(
    op: linalg.Structured, loops: set[int], numbers: Sequence[Attribute], allows_inexact: bool
) -> Declined | None:
    """Why the new points of the reduced `loops` could change a result."""
    if isinstance(found := combiners_of(op, reorders=True), Declined):
        return Declined(f"a reduced loop is padded, and {found.reason}")
    block, first = op.body.entry, len(op.inputs)
    for loop in loops:
        maps = op.indexing_maps[:first]
        args = [
            n if Dim(loop) in map.results else None for n, map in zip(numbers, maps, strict=False)
        ]
        for total, combiner, init in zip(block.args[first:], found, op.inits, strict=True):
            assert isinstance(combiner, Algebraic)
            terms = [value for value in combiner.operands if value is not total]
            (term,) = evaluate_body(block, [*args, *[None] * len(found)], terms)
            law = term and combiner.find(combiner.identity, 1, term)
            if not law:
                return Declined(f"the padding of loop {loop} would change its reduction", combiner)
            # Only -0.0 tells the zeros apart, and a sum that starts elsewhere never reaches it.
            start = uniform_scalar(uniform_element(init))
            is_safe = isinstance(start, FloatAttr) and not Element(-0.0).matches(start)
            lacks = set(combiner.missing_flags(law))
            if lacks - {"nsz"}:
                return Declined(f"the padding of loop {loop} could change its reduction", combiner)
            if lacks and not (is_safe or allows_inexact):
                return Declined(
                    f"adding +0.0 would turn a sum of -0.0 into +0.0; {INEXACT}", combiner
                )
    return None


def _copy_back(name: str, value: Value, init: Value, build: Builder) -> Operation:
    copy: Operation
    if name == linalg.Copy.name:
        copy = linalg.Copy.build(inputs=[value], inits=[init])
    else:
        copy = bufferization.MaterializeInDestination([value, init], [init.type])
    build.replace_uses(value, build.insert(copy).results[0], lambda user: user is not copy)
    return copy
