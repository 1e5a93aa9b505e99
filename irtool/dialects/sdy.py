"""Shardy's meshes, and its notes on how tensors lie on them. The attributes stay opaque."""

from __future__ import annotations

from irtool.ir.attributes import OpaqueAttr
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.core import Operation
from irtool.ir.fields import Attr, Operand, Result
from irtool.ir.kinds import Kind, attribute_of, numbered
from irtool.ir.symbols import Advisory
from irtool.ir.types import I32


def _opaque(name: str) -> Kind[OpaqueAttr]:
    kind = attribute_of(f"a #{name}", OpaqueAttr, lambda attr: attr.text.startswith(f"#{name}<"))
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
