"""Ops whose meaning lies in a function or in a backend."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.ir.attributes import ArrayAttr, DictAttr
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.effects import ComputesEffects, Effect
from irtool.ir.fields import Attr, Bodies, Operands, OptionalAttr, Results
from irtool.ir.interfaces import CallLike
from irtool.ir.kinds import ANY_ATTR, BOOL, STRING, SYMBOL_NAME, SYMBOL_REF, integer
from irtool.ir.symbols import FunctionLike, Symbols, SymbolUser
from irtool.ir.traits import require_types
from irtool.ir.types import I32, AnyTensor
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState

_NONE = ArrayAttr(())
ANNOTATIONS = (
    "Sharding",
    "LayoutConstraint",
    "annotate_device_placement",
    "xla.sdy.FuncResultSharding",
)
"""The targets of the custom calls that return their operands."""


class CustomCall(ComputesEffects, name="stablehlo.custom_call"):
    """Calls what a backend knows as `target`. Checks, assertions and annotations can be run."""

    inputs = Operands(ANY_TYPE)
    target = Attr(SYMBOL_NAME, key="call_target_name")
    has_side_effect = Attr(BOOL, default=False, stored=False)
    backend_config = OptionalAttr(ANY_ATTR)
    api_version = Attr(integer(I32), default=1, stored=False)
    called_computations = Attr(ArrayAttr, default=_NONE, stored=False)
    operand_layouts = OptionalAttr(ArrayAttr)
    result_layouts = OptionalAttr(ArrayAttr)
    output_operand_aliases = Attr(ArrayAttr, default=_NONE, stored=False)
    outputs = Results(ANY_TYPE)

    syntax = "$target `(` $inputs `)` attr-dict `:` functional-type(operands, results)"

    def own_effects(self) -> Sequence[Effect] | None:
        """A call without results, such as a check, counts as having effects even if unmarked."""
        types = (*self.operand_types, *self.result_types)
        only_computes = self.results and all(isinstance(type, AnyTensor) for type in types)
        may_act = self.has_side_effect or self.called_computations.items
        return () if only_computes and not may_act else None


class Composite(CallLike, SymbolUser, name="stablehlo.composite"):
    """Means the same as a call of `decomposition`. A backend may know it by its name."""

    inputs = Operands(ANY_TYPE)
    composite_name = Attr(STRING, key="name")
    composite_attributes = Attr(DictAttr, default=DictAttr({}), stored=False)
    decomposition = Attr(SYMBOL_REF)
    version = Attr(integer(I32), default=0, stored=False)
    outputs = Results(ANY_TYPE)
    bodies = Bodies()

    syntax = (
        "$composite_name $inputs `` custom<bodies>($bodies) attr-dict"
        " `:` functional-type(operands, results)"
    )

    @property
    def callee_name(self) -> str:
        return self.decomposition

    @property
    def inlining_obstacle(self) -> str:
        return "is a composite, which a backend may know by its name"

    @classmethod
    def parse_bodies(cls, p: OpParser, state: OperationState) -> None:
        state.regions["bodies"] = p.listed("()", p.region) if p.peek() == "(" else []

    def print_bodies(self, p: OpPrinter) -> str:
        return f" ({', '.join(map(p.region, self.bodies))})" if self.bodies else ""

    def verify_symbols(self, symbols: Symbols) -> None:
        function = symbols.lookup(self, self.decomposition)
        if function is None:
            raise self.error(f"refers to @{self.decomposition}, but there is no such function")
        if isinstance(function, FunctionLike) and not self.bodies:
            require_types(self, "its operands", self.operand_types, function.signature.inputs)
            require_types(self, "its results", self.result_types, function.signature.results)
