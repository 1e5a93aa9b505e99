"""Shardy's meshes, its notes on how tensors lie on them, and code for each device.

The attributes stay opaque.
"""

from __future__ import annotations

from irtool.ir.attributes import OpaqueAttr
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.core import Operation
from irtool.ir.fields import Attr, Body, Operand, Operands, Result, Results
from irtool.ir.kinds import Kind, attribute_of, numbered
from irtool.ir.symbols import Advisory
from irtool.ir.traits import IsolatedFromAbove, Terminator
from irtool.ir.types import I32
from irtool.syntax.ops.custom import CustomSyntax
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState

_PER_VALUE = "#sdy.sharding_per_value<"
_MANUAL_AXES = "#sdy<manual_axes"


def _starting(start: str, summary: str) -> Kind[OpaqueAttr]:
    return attribute_of(summary, OpaqueAttr, lambda attr: attr.text.startswith(start))


def _opaque(name: str) -> Kind[OpaqueAttr]:
    kind = _starting(f"#{name}<", f"a #{name}")
    kind.declared_name = name
    return kind


class Mesh(Advisory, name="sdy.mesh"):
    """Names an arrangement of devices."""

    mesh = Attr(_opaque("sdy.mesh"))

    syntax = "$sym_name `=` $mesh attr-dict"


class Annotation(Operation):
    """Its result is its operand. It tells a partitioner something even if unused, so it stays."""

    input = Operand(ANY_TYPE)
    result = Result(ANY_TYPE, like="input")


class Shards(Annotation):
    sharding = Attr(_opaque("sdy.sharding"))

    syntax = "$input $sharding attr-dict `:` type($result)"


class ShardingConstraint(Shards, name="sdy.sharding_constraint"):
    """Its operand, which is to lie on the devices as `sharding` says."""


class Reshard(Shards, name="sdy.reshard"):
    """Its operand, moved among the devices as `sharding` says."""


class PropagationBarrier(Annotation, name="sdy.propagation_barrier"):
    """Its operand. Shardings spread through it in at most one direction."""

    allowed_direction = Attr(numbered(("NONE", "FORWARD", "BACKWARD", "BOTH"), I32))

    syntax = "$input `allowed_direction` `` `=` `` $allowed_direction attr-dict `:` type($input)"


class ShardingGroup(Operation, name="sdy.sharding_group"):
    """Asks that the tensors of one group lie on the devices alike."""

    input = Operand(ANY_TYPE)
    group_id = Attr(int)

    syntax = "$input `group_id` `` `=` `` $group_id attr-dict `:` type($input)"


class Return(Terminator, name="sdy.return"):
    """Ends a manual computation with one device's parts of the results."""

    values = Operands(ANY_TYPE)

    syntax = "attr-dict $values (`:` type($values)^)?"


class ManualComputation(IsolatedFromAbove, CustomSyntax, name="sdy.manual_computation"):
    """Runs `body` on each device of a mesh, with that device's parts of the inputs."""

    inputs = Operands(ANY_TYPE)
    in_shardings = Attr(_opaque("sdy.sharding_per_value"))
    out_shardings = Attr(_opaque("sdy.sharding_per_value"))
    manual_axes = Attr(_starting(_MANUAL_AXES, "a list of manual axes"))
    outputs = Results(ANY_TYPE)
    body = Body("one")

    _CLAUSES = (
        ("in_shardings", _PER_VALUE, "["),
        ("out_shardings", _PER_VALUE, "["),
        ("manual_axes", _MANUAL_AXES, "{"),
    )

    @classmethod
    def parse(cls, p: OpParser, state: OperationState) -> None:
        state.operands["inputs"] = p.listed("()", p.operand)
        for key, prefix, bracket in cls._CLAUSES:
            p.expect(key, "=")
            if p.peek()[:1] != bracket:
                raise p.expected(f"'{bracket}'")
            start = p.pos
            p.skip_attribute()
            state.add_attrs({key: OpaqueAttr(f"{prefix}{p.document.text_between(start, p.pos)}>")})
        state.regions["body"] = [p.region(p.listed("()", p.argument), may_shadow=True)]
        state.add_attrs(p.attr_dict())
        p.expect(":")
        inputs, outputs = p.signature()
        state.types.update(inputs=inputs, outputs=outputs)

    def print(self, p: OpPrinter) -> str:
        clauses = {k: getattr(self, k).text[len(prefix) : -1] for k, prefix, _ in self._CLAUSES}
        return (
            f"({p.values(self.inputs)}){''.join(f' {k}={text}' for k, text in clauses.items())}"
            f" ({', '.join(map(p.argument, self.body.entry.args))})"
            f" {p.region(self.body, args=False)}{p.attr_dict(self, clauses)}"
            f" : {p.signature(self.operand_types, self.result_types)}"
        )

    def verify(self) -> None:
        block = self.body.entry
        if len(block.args) != len(self.inputs):
            raise self.error("needs a region with an argument for each operand")
        if not isinstance(block.last, Return) or len(block.last.values) != len(self.outputs):
            raise self.error("needs a region whose 'sdy.return' has a value for each result")
