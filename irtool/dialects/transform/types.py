"""The types of handles and parameters."""

from __future__ import annotations

from irtool.ir.types import DialectType, Type


class AnyOp(DialectType, name="transform.any_op"):
    lenient = True


class NamedOp(DialectType, name="transform.op"):
    op_name: str

    syntax = "`<` $op_name `>`"
    lenient = True


class AnyParam(DialectType, name="transform.any_param"):
    lenient = True


class Param(DialectType, name="transform.param"):
    element: Type

    syntax = "`<` $element `>`"
    lenient = True
