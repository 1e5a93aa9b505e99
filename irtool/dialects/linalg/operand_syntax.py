"""The `ins(...) outs(...)` lists that all structured ops are written with."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.dialects.linalg.structured import Structured
from irtool.ir.attributes import DictAttr
from irtool.ir.kinds import I64_ARRAY
from irtool.ir.types import TensorType, Type
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState, Use


def parse_operands(
    p: OpParser, state: OperationState, inputs: str = "inputs", inits: str = "inits"
) -> None:
    """Optional properties and attributes, then the two lists, into the fields named."""
    if p.peek()[:1] == "<":
        properties = p.properties()
        if not isinstance(properties, DictAttr):
            raise state.error("needs its properties to be a dictionary")
        state.add_attrs(properties.entries)
    if p.at_dict():
        state.add_attrs(p.attr_dict())
    state.operands[inputs], state.types[inputs] = _parse_list(p, "ins")
    state.operands[inits], state.types[inits] = _parse_list(p, "outs")


def _parse_list(p: OpParser, keyword: str) -> tuple[Sequence[Use], Sequence[Type]]:
    if not p.accept(keyword):
        return (), ()
    p.expect("(")
    uses = p.operands()
    p.expect(":")
    types = p.types()
    p.expect(")")
    return uses, types


def infer_results(state: OperationState, inits: str) -> None:
    state.types["tensors"] = [type for type in state.types[inits] if isinstance(type, TensorType)]


def print_operands(p: OpPrinter, op: Structured) -> str:
    inits = op.inits
    inputs = op.operands[: len(op.operands) - len(inits)]
    text = f" ins({p.values_and_types(inputs)})" if inputs else ""
    return f"{text} outs({p.values_and_types(inits)})" if inits else text


def parse_integers(p: OpParser, state: OperationState, key: str) -> None:
    """`key = [1, 2]`, and the attributes that may follow it."""
    p.expect(key, "=")
    state.add_attrs({key: I64_ARRAY.encode(p.listed("[]", p.integer))})
    state.add_attrs(p.attr_dict())


def print_integers(p: OpPrinter, op: Structured, key: str) -> str:
    return f" {key} = {p.mixed(I64_ARRAY.decode(op.attrs[key]))} {p.attr_dict(op, [key])}"
