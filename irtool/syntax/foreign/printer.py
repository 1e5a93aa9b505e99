"""Prints a foreign op: its text, with each hole filled in."""

from __future__ import annotations

from irtool.ir.unknown import ForeignOp, Hole
from irtool.syntax.ops.printer import OpPrinter


def print_foreign(p: OpPrinter, op: ForeignOp) -> str:
    if p.options.generic:
        raise op.error("has no generic form, because irtool does not know its syntax")
    if op.shadows:
        _check_shadows(p, op)
    p.attributes.keep_opaque_aliases()
    if any(isinstance(piece, str) and "resource" in piece for piece in op.text):
        p.attributes.keep_resources()
    return op.name + "".join([t if isinstance(t, str) else _fill(p, op, t) for t in op.text])


def _check_shadows(p: OpPrinter, op: ForeignOp) -> None:
    """An argument that prints under an operand's name needs a plain name of its own."""
    taken = set()
    for (region, index), operand in op.shadows.items():
        name = p.value(op.operands[operand])
        if "#" in name or (region, name) in taken:
            written = op.regions[region].entry.args[index].name
            raise op.error(
                f"may define {written} or use the outer {written}, which has become {name}; "
                "if it defines it, rename it, or else write this op in generic form"
            )
        taken.add((region, name))


def _check_parameter(p: OpPrinter, op: ForeignOp, name: str) -> None:
    """A parameter that has the name of a value would be read back as a use of that value."""
    for inner in (op, *op.ancestors()):
        region = inner.parent.parent if inner.parent else None
        if region is not None and name in p.names_in(region):
            raise op.error(
                f"has a parameter {name}, and a value around it has come to have that name; "
                "rename the parameter, or use --keep-names"
            )


def _fill(p: OpPrinter, op: ForeignOp, hole: Hole) -> str:
    match hole.kind:
        case "operand":
            return p.value(op.operands[hole.number])
        case "successor":
            return p.successor(op.successors[hole.number])
        case "argument":
            return p.value(op.regions[hole.region].entry.args[hole.number])
        case "location":
            return p.argument_location(op.regions[hole.region].entry.args[hole.number])
        case "region":
            needs_label = hole.number == 0
            return p.region(op.regions[hole.region], args=needs_label, empty=needs_label)
        case "alias":
            return p.attributes.alias(hole.name)
        case "newline":
            return p.newline
        case "parameter":
            _check_parameter(p, op, hole.name)
            return hole.name
