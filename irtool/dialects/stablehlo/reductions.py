"""Ops that apply a body to single elements: `reduce`, `map` and `sort`."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.dialects.scalar_bodies import is_number
from irtool.dialects.stablehlo.inference import (
    SCALAR,
    InfersShapes,
    Sizes,
    matched,
    other_dims,
    require,
    require_dims,
    require_one_element,
    same_elements,
)
from irtool.ir import registry
from irtool.ir.constraints import RANKED_TENSOR
from irtool.ir.core import Block, Operation, Region, Value
from irtool.ir.fields import Attr, Body, Operands, Result, Results
from irtool.ir.kinds import BOOL, I64_ARRAY, integer
from irtool.ir.traits import RecursiveEffects, require_types
from irtool.ir.types import I1, ComplexType, FloatType, TensorType, Type, bit_width
from irtool.rewrite.regions import picked
from irtool.syntax.ops.custom import CustomSyntax
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import Argument, OperationState, Use

RETURN = "stablehlo.return"
_COMMUTATIVE = [
    f"stablehlo.{name}" for name in ["add", "and", "maximum", "minimum", "multiply", "or", "xor"]
]


class AppliesBody(InfersShapes, RecursiveEffects):
    """Its regions take and give single elements, as tensors of rank 0."""

    @property
    def is_speculatable(self) -> bool:
        return self.has_static_shapes


def scalars(values: Sequence[Value[TensorType]]) -> list[Type]:
    return [TensorType((), value.type.element) for value in values]


def require_body(op: Operation, body: Region, takes: Sequence[Type], gives: Sequence[Type]) -> None:
    require_types(op, "the arguments of its body", body.entry.arg_types, takes)
    require_types(op, "the results of its body", body.entry.terminator.operand_types, gives)


def require_predicate(op: Operation, body: Region, takes: Sequence[Type]) -> None:
    require_body(op, body, takes, [TensorType((), I1)])


def require_combiner(
    op: Operation,
    body: Region,
    inputs: Sequence[Value[TensorType]],
    results: Sequence[Value[TensorType]],
) -> None:
    """`body` makes one element of each result from two. Those may be wider than the inputs'."""
    require_body(op, body, scalars(results) * 2, scalars(results))
    for source, result in zip(inputs, results, strict=True):
        if not _promotes(source.type.element, result.type.element):
            raise op.error(f"cannot combine elements of {source.type} as {result.type.element}")


def _promotes(narrow: Type, wide: Type) -> bool:
    if isinstance(narrow, ComplexType) and isinstance(wide, ComplexType):
        return _promotes(narrow.element, wide.element)
    if not (is_number(narrow) and type(narrow) is type(wide)):
        return same_elements(narrow, wide)
    # Like jaxlib, this lets a body work in any float type.
    return isinstance(wide, FloatType) or bit_width(narrow) <= bit_width(wide)


def sole_combiner(body: Region) -> Operation | None:
    """The associative and commutative op that is all that `body` does to its two arguments."""
    ops = list(body.entry)
    if len(ops) != 2 or ops[0].name not in _COMMUTATIVE:
        return None
    takes_args = tuple(ops[0].operands) == tuple(body.entry.args)
    return ops[0] if takes_args and tuple(ops[1].operands) == tuple(ops[0].results) else None


def body_applying(name: str, element: Type) -> Region:
    """A body that is one binary op."""
    scalar, region = TensorType((), element), Region()
    block = region.append(Block())
    combiner, end = map(registry.lookup_op, (name, RETURN))
    assert combiner and end
    block.insert(step := combiner([block.add_arg(scalar), block.add_arg(scalar)], [scalar]))
    block.insert(end(step.results, []))
    return region


class Folds(AppliesBody):
    equal_segments = True

    inputs = Operands(RANKED_TENSOR)
    inits = Operands(SCALAR)
    body = Body("one", terminator=RETURN)
    folded = Results(RANKED_TENSOR)

    def input_shape(self, shapes: Sequence[Sizes]) -> Sizes:
        require(shapes, "needs at least 1 input")
        return matched("the shapes of its inputs", *shapes[: len(shapes) // 2])

    def verify_signature(self) -> None:
        for pair in zip(self.inputs, self.inits, strict=True):
            if not _promotes(*[value.type.element for value in pair]):
                require_one_element(self, *pair)

    def verify(self) -> None:
        require_combiner(self, self.body, self.inputs, self.folded)


class Reduce(Folds, CustomSyntax, name="stablehlo.reduce"):
    """Folds `dimensions` of the inputs with `body`, in any grouping, starting from `inits`.

    The body takes one element of each input, then another of each.
    """

    dimensions = Attr(I64_ARRAY)

    def infer_shapes(self, *shapes: Sizes) -> list[Sizes]:
        shape = self.input_shape(shapes)
        require_dims("dimension", self.dimensions, len(shape))
        return [picked(shape, other_dims(len(shape), self.dimensions))] * len(self.inputs)

    @classmethod
    def parse(cls, p: OpParser, state: OperationState) -> None:
        def pair() -> tuple[Use, Use]:
            p.expect("(")
            source = p.operand()
            p.expect("init", ":")
            init = p.operand()
            p.expect(")")
            return source, init

        pairs = p.separated(pair)
        combiner = p.keyword(_COMMUTATIVE) if p.accept("applies") else None
        p.expect("across", "dimensions", "=")
        state.add_attrs({"dimensions": I64_ARRAY.encode(p.listed("[]", p.integer))})
        state.add_attrs(p.attr_dict())
        p.expect(":")
        types, results = p.signature()
        state.operands["inputs"], state.operands["inits"] = zip(*pairs, strict=True)
        state.types.update(inputs=types[: len(pairs)], inits=types[len(pairs) :], folded=results)
        if combiner is None:
            state.regions["body"] = [_parse_reducer(p)]
        elif types and isinstance(types[0], TensorType):
            state.regions["body"] = [body := body_applying(combiner, types[0].element)]
            for made in (*body.entry.args, *body.entry):
                made.origin = state.origin
        else:
            raise state.error("needs a ranked tensor as its input")

    def print(self, p: OpPrinter) -> str:
        pairs = zip(self.inputs, self.inits, strict=True)
        text = ", ".join(f"({p.value(source)} init: {p.value(init)})" for source, init in pairs)
        combiner, args = sole_combiner(self.body), self.body.entry.args
        is_short = (
            combiner is not None and not combiner.attrs and [args[0].type] == scalars(self.inputs)
        )
        if combiner and is_short:
            text += f" applies {combiner.name}"
        text += f" across dimensions = {p.mixed(self.dimensions)}"
        text += p.attr_dict(self, ["dimensions"])
        text += f" : {p.signature(self.operand_types, self.result_types)}"
        if is_short:
            return text
        text += f"{p.newline} reducer"
        for total, term in zip(args, args[len(self.inputs) :], strict=False):
            text += f"({p.argument(total)}, {p.argument(term)}) "
        return f"{text} {p.region(self.body, args=False)}"


def _parse_reducer(p: OpParser) -> Region:
    p.expect("reducer")
    pairs: list[list[Argument]] = []
    while p.peek() == "(":
        pairs.append(p.listed("()", p.argument))
        if len(pairs[-1]) != 2:
            raise p.error("a reducer has its arguments in pairs", p.pos - 1)
    return p.region([pair[side] for side in (0, 1) for pair in pairs])


class Map(AppliesBody, name="stablehlo.map"):
    """Applies `body` to the elements of the inputs at each position."""

    inputs = Operands(RANKED_TENSOR)
    dimensions = Attr(I64_ARRAY)
    body = Body("one", terminator=RETURN)
    result = Result(RANKED_TENSOR)

    def infer_shapes(self, *inputs: Sizes) -> list[Sizes]:
        require(inputs, "needs at least 1 input")
        shape = matched("the shapes of its inputs", *inputs)
        require(list(self.dimensions) == list(range(len(shape))), "needs all dimensions, in order")
        return [shape]

    def verify(self) -> None:
        require_body(self, self.body, scalars(self.inputs), scalars([self.result]))


class Sort(AppliesBody, name="stablehlo.sort"):
    """Sorts the inputs together along `dimension`.

    The body takes two elements of each input in turn, and says whether the first comes first.
    """

    inputs = Operands(RANKED_TENSOR)
    dimension = Attr(integer(), default=-1, stored=False)
    is_stable = Attr(BOOL, default=False, stored=False)
    body = Body("one", terminator=RETURN)
    sorted = Results(RANKED_TENSOR)

    def infer_shapes(self, *inputs: Sizes) -> list[Sizes]:
        require(inputs, "needs at least 1 input")
        shape = matched("the shapes of its inputs", *inputs)
        rank, dim = len(shape), self.dimension
        require(-rank <= dim < rank, f"cannot sort dimension {dim} of a tensor of rank {rank}")
        return [shape] * len(inputs)

    def verify(self) -> None:
        for pair in zip(self.inputs, self.sorted, strict=True):
            require_one_element(self, *pair)
        require_predicate(self, self.body, [t for t in scalars(self.inputs) for _ in range(2)])
