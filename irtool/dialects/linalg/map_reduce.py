"""linalg.map and linalg.reduce, whose body may be written as just the name of its one op."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from irtool.dialects.linalg.attributes import PARALLEL
from irtool.dialects.linalg.indexing import iterators_writing, projection, scalar_types, shape_of
from irtool.dialects.linalg.operand_syntax import (
    infer_results,
    parse_integers,
    parse_operands,
    print_integers,
    print_operands,
)
from irtool.dialects.linalg.structured import TENSOR_OR_MEMREF, Structured, Yield
from irtool.dialects.scalars import Scalars
from irtool.ir.affine import AffineMap
from irtool.ir.attributes import Attribute, EnumAttr
from irtool.ir.constraints import RANKED_TENSOR
from irtool.ir.core import Block, Operation, Region, Value
from irtool.ir.fields import Attr, Operand, Operands, Results
from irtool.ir.kinds import I64_ARRAY
from irtool.ir.registry import lookup_op
from irtool.ir.unknown import ForeignOp, UnregisteredOp
from irtool.syntax.ops.custom import CustomSyntax
from irtool.syntax.ops.names import check_unknown_name
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState

Payload = tuple[str, Mapping[str, Attribute]]


class _Abbreviable(Structured, CustomSyntax):
    """`{ arith.addf }` before the operands stands for a body that yields that op's result."""

    @staticmethod
    def payload_operands(args: Sequence[Value]) -> Sequence[Value]:
        """What the one op of an abbreviated body takes."""
        raise NotImplementedError

    def argument_hints(self, block: Block) -> Sequence[str]:
        inits = len(self.inits)
        return ["in"] * (len(block.args) - inits) + ["init"] * inits

    @staticmethod
    def parse_payload(p: OpParser) -> Payload | None:
        if not p.accept("{"):
            return None
        position = p.pos
        name = p.string() if p.peek()[:1] == '"' else p.keyword()
        if lookup_op(name) is None:
            check_unknown_name(name, (p.document, position), allow_unregistered=True)
        attrs = p.attr_dict()
        p.expect("}")
        return name, attrs

    @classmethod
    def parse_body(
        cls, p: OpParser, state: OperationState, payload: Payload | None, inits: str
    ) -> None:
        infer_results(state, inits)
        if payload is None:
            arguments = p.listed("()", lambda: p.argument(with_attrs=True))
            state.regions["body"] = [p.region(arguments)]
            return
        if not state.types[inits]:
            raise state.error("needs an init")
        types = scalar_types([*state.types["inputs"], *state.types[inits]])
        body = Scalars(types, state.origin)
        name, attrs = payload
        body.insert(Yield([body.op(name, cls.payload_operands(body.args), types[-1], attrs)]))
        state.regions["body"] = [Region([body.block])]

    @property
    def payload(self) -> Operation | None:
        """The one op that the body can be abbreviated to, if there is one."""
        block = self.body.entry
        op, end = block.first, block.terminator
        if op is None or op.next is not end or op.regions or isinstance(op, ForeignOp):
            return None
        if isinstance(op, UnregisteredOp) and op.properties is not None:
            return None
        takes_args = op.operands and op.operands == tuple(self.payload_operands(block.args))
        return op if takes_args and len(op.results) == 1 and end.operands == op.results else None

    def print_around(self, p: OpPrinter, middle: Callable[[], str]) -> str:
        """The body, which goes before or after the `middle` of the op."""
        if op := self.payload:
            attrs = {key: attr for key, attr in sorted(op.attrs.items()) if not _is_strict(attr)}
            return f" {{ {op.name}{p.dictionary(attrs)} }}{middle()}"
        text = middle()
        outer = p.newline
        p.newline += "  "
        text += f"{p.newline}({', '.join(map(p.argument, self.body.entry.args))}) "
        text += p.region(self.body, args=False)
        p.newline = outer
        return text

    def require_one_shape(self, what: str, values: Sequence[Value]) -> None:
        for value in values[1:]:
            if shape_of(value.type) != shape_of(values[0].type):
                raise self.error(
                    f"needs {what} of one shape, but has {values[0].type} and {value.type}"
                )


def _is_strict(attr: Attribute) -> bool:
    return isinstance(attr, EnumAttr) and attr.name == "arith.fastmath" and not attr.cases


class Map(_Abbreviable, name="linalg.map"):
    """Computes each element of `init` from the elements of `inputs` at the same position."""

    inputs = Operands(TENSOR_OR_MEMREF)
    init = Operand(TENSOR_OR_MEMREF)
    tensors = Results(RANKED_TENSOR, hint="mapped")

    @property
    def inits(self) -> Sequence[Value]:
        return self.operands[-1:]

    @property
    def indexing_maps(self) -> Sequence[AffineMap]:
        return (AffineMap.identity(self.init.type.rank),) * len(self.operands)

    @property
    def iterator_types(self) -> Sequence[str]:
        return (PARALLEL,) * self.init.type.rank

    @staticmethod
    def payload_operands(args: Sequence[Value]) -> Sequence[Value]:
        return args[:-1]

    def check_own_shapes(self) -> None:
        self.require_one_shape("operands", self.operands)

    @classmethod
    def parse(cls, p: OpParser, state: OperationState) -> None:
        payload = cls.parse_payload(p)
        parse_operands(p, state, inits="init")
        state.add_attrs(p.attr_dict())
        cls.parse_body(p, state, payload, "init")

    def print(self, p: OpPrinter) -> str:
        return self.print_around(p, lambda: print_operands(p, self) + p.attr_dict(self))


class Reduce(_Abbreviable, name="linalg.reduce"):
    """Combines the elements of `inputs` along `dimensions` into `inits`."""

    inputs = Operands(TENSOR_OR_MEMREF)
    inits = Operands(TENSOR_OR_MEMREF)
    dimensions = Attr(I64_ARRAY)
    tensors = Results(RANKED_TENSOR, hint="reduced")

    equal_segments = True

    @property
    def indexing_maps(self) -> Sequence[AffineMap]:
        rank, dropped = self.inputs[0].type.rank, self.dimensions
        kept = projection(rank, [loop for loop in range(rank) if loop not in dropped])
        return (AffineMap.identity(rank),) * len(self.inputs) + (kept,) * len(self.inits)

    @property
    def iterator_types(self) -> Sequence[str]:
        return iterators_writing(self.indexing_maps[-1])

    @staticmethod
    def payload_operands(args: Sequence[Value]) -> Sequence[Value]:
        return [*args[-1:], *args[:-1]]

    def check_own_shapes(self) -> None:
        if not self.inputs:
            raise self.error("needs an input")
        self.require_one_shape("inputs", self.inputs)
        self.require_one_shape("inits", self.inits)
        source, dimensions = self.inputs[0].type, list(self.dimensions)
        if dimensions != [each for each in range(source.rank) if each in dimensions]:
            raise self.error(f"needs 'dimensions' to be dimensions of {source}, in rising order")
        kept = [size for each, size in enumerate(source.shape) if each not in dimensions]
        if (init := self.inits[0].type).shape != tuple(kept):
            raise self.error(f"needs its init to be {init.with_shape(kept)}, but it is {init}")

    @classmethod
    def parse(cls, p: OpParser, state: OperationState) -> None:
        payload = cls.parse_payload(p)
        parse_operands(p, state)
        parse_integers(p, state, "dimensions")
        cls.parse_body(p, state, payload, "inits")

    def print(self, p: OpPrinter) -> str:
        return self.print_around(
            p, lambda: print_operands(p, self) + print_integers(p, self, "dimensions")
        )
