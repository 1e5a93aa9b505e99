"""Ops that find the program's ops, or regroup handles. None changes the program."""

from __future__ import annotations

from irtool.ir.attributes import DictAttr
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.core import Operation
from irtool.ir.fields import (
    Attr,
    Flag,
    Operand,
    Operands,
    OptionalAttr,
    OptionalOperand,
    Result,
    Results,
)
from irtool.ir.kinds import ANY_ATTR, BOOL, STRING, TYPE, array_of, integer, numbered
from irtool.ir.types import I32
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState

SIGNATURE = "attr-dict `:` functional-type(operands, results)"


class OnTarget(Operation):
    target = Operand(ANY_TYPE)


class Finds(OnTarget):
    found = Result(ANY_TYPE)


class Match(Finds, name="transform.structured.match"):
    """The ops in `target` that meet every clause, inner ones first."""

    names = OptionalAttr(array_of(STRING), key="ops")
    interface = OptionalAttr(numbered(["LinalgOp", "TilingInterface", "LoopLikeInterface"], I32))
    op_attrs = OptionalAttr(DictAttr)
    filter_result_type = OptionalAttr(TYPE)
    filter_operand_types = OptionalAttr(array_of(TYPE))

    syntax = f"""`` custom<braced>($names, $interface) (`attributes` $op_attrs^)?
        (`filter_result_type` `=` $filter_result_type^)?
        (`filter_operand_types` `=` $filter_operand_types^)? `in` $target {SIGNATURE}"""

    @classmethod
    def parse_braced(cls, p: OpParser, state: OperationState) -> None:
        if p.accept("ops"):
            p.expect("{")
            state.attrs["ops"] = p.attribute()
            p.expect("}")
        if p.accept("interface"):
            start, kind = p.pos, cls.definition.attrs[1].kind
            match list(p.attr_dict()):
                case [name] if name in kind.keywords:
                    state.attrs["interface"] = kind.encode(name)
                case _:
                    raise p.error(f"expected {kind.summary}", start)

    def print_braced(self, p: OpPrinter) -> str:
        text = "" if self.names is None else f" ops{{{p.attribute(self.attrs['ops'])}}}"
        return f"{text} interface{{{self.interface}}}" if self.interface else text


class Select(Finds, name="transform.select"):
    """Those ops of `target` that have the name `op_name`."""

    op_name = Attr(STRING)

    syntax = f"$op_name `in` $target {SIGNATURE}"


class GetParentOp(Finds, name="transform.get_parent_op"):
    """For each op of `target`, the `nth_parent` among those around it that fit."""

    isolated_from_above = Flag()
    allow_empty_results = Flag()
    op_name = OptionalAttr(STRING)
    deduplicate = Flag()
    nth_parent = Attr(integer(minimum=1), default=1)

    syntax = f"$target {SIGNATURE}"


class GetProducerOfOperand(Finds, name="transform.get_producer_of_operand"):
    """For each op of `target`, the op that defines one of its operands."""

    operand_number = Attr(int)

    syntax = f"$target `[` $operand_number `]` {SIGNATURE}"


class GetConsumersOfResult(Finds, name="transform.get_consumers_of_result"):
    """The ops that use one result of `target`."""

    result_number = Attr(int)

    syntax = f"$target `[` $result_number `]` {SIGNATURE}"


class Cast(Finds, name="transform.cast"):
    """The same ops, in a handle of another type."""

    syntax = "$target attr-dict `:` type($target) `to` type($found)"


class SplitHandle(OnTarget, name="transform.split_handle"):
    """A handle for each op of `target`."""

    pass_through_empty_handle = Attr(BOOL, default=True)
    fail_on_payload_too_small = Attr(BOOL, default=True)
    overflow_result = OptionalAttr(int)
    parts = Results(ANY_TYPE)

    syntax = f"$target {SIGNATURE}"


class MergeHandles(Operation, name="transform.merge_handles"):
    """One handle for the ops of all `handles`, in order."""

    handles = Operands(ANY_TYPE, like="merged")
    deduplicate = Flag()
    merged = Result(ANY_TYPE)

    syntax = "(`deduplicate` $deduplicate^)? $handles attr-dict `:` type($merged)"


class ParamConstant(Operation, name="transform.param.constant"):
    """A parameter that holds `value`."""

    value = Attr(ANY_ATTR)
    param = Result(ANY_TYPE)

    syntax = "$value attr-dict `->` type($param)"


class NumAssociations(Finds, name="transform.num_associations"):
    """A parameter that holds the number of ops in `target`."""

    syntax = f"$target {SIGNATURE}"


class EmitRemarkAt(OnTarget, name="transform.debug.emit_remark_at"):
    """Shows `message` at each op of `target`."""

    message = Attr(STRING)

    syntax = "$target `,` $message attr-dict `:` type($target)"


class EmitParamAsRemark(Operation, name="transform.debug.emit_param_as_remark"):
    """Shows what `param` holds, at each op of `anchor` or else here."""

    param = Operand(ANY_TYPE)
    anchor = OptionalOperand(ANY_TYPE)
    message = OptionalAttr(STRING)

    syntax = """$param (`,` $message^)? (`at` $anchor^)? attr-dict
        `:` type($param) (`,` type($anchor)^)?"""
