"""IR to text."""

from __future__ import annotations

from irtool.ir.core import Operation
from irtool.ir.diagnostics import IRError
from irtool.ir.traits import IsolatedFromAbove
from irtool.ir.unknown import ForeignOp, UnknownOp, UnregisteredOp
from irtool.syntax.attrs.printer import AttributePrinter
from irtool.syntax.formats.compiler import syntax_of
from irtool.syntax.naming import AutomaticNames, KeptNames, Names
from irtool.syntax.ops.custom import NeedsGenericForm
from irtool.syntax.ops.printer import OpPrinter, PrintOptions, location_of
from irtool.syntax.ops.templates import Print, Templates
from irtool.syntax.scanner import Document
from irtool.syntax.strings import quote
from irtool.syntax.versions import (
    NEWEST,
    OLDEST,
    Difference,
    Unspellable,
    as_spelled,
    difference_of,
)

_DEFAULTS = PrintOptions()


def print_op(op: Operation, options: PrintOptions = _DEFAULTS) -> str:
    """The text of `op`, with the aliases and resources that it needs."""
    return "".join(print_pieces(op, options))


def print_pieces(op: Operation, options: PrintOptions = _DEFAULTS) -> list[str]:
    """Like `print_op`, without the cost of copying large constants into one string."""
    source = op.origin[0] if op.origin else None
    version = options.version or _version_of_input(op)
    attributes = AttributePrinter(
        source.attributes if isinstance(source, Document) else None,
        local_scope=options.local_scope,
        elide_elements_above=options.elide_elements_above,
        elide_resources_above=options.elide_resources_above,
        version=version,
        refuses_new_types=options.version == OLDEST,
    )
    printer = _Printer(options, _choose_names(op, options, version), attributes, version)
    text = printer.op(op) + "\n"
    try:
        return attributes.finish(text)
    except Unspellable as lack:
        raise _refusal(op, version, lack) from None


def _version_of_input(op: Operation) -> int:
    sources = [each.origin[0] for each in (op, *op.ancestors()) if each.origin]
    versions = [each.attributes.evidence.version for each in sources if isinstance(each, Document)]
    return versions[-1] if versions else OLDEST


def _refusal(op: Operation, version: int, lack: Unspellable) -> IRError:
    advice = f"use --mlir-version={OLDEST if version == NEWEST else NEWEST}"
    return op.error(f"cannot be printed for MLIR {version}, which does not have {lack}; {advice}")


def _render(op: Operation) -> str:
    # An op that was erased, or is not inserted yet, has operands without names.
    if op.parent is None and (op.operands or any(region.captures() for region in op.regions)):
        return repr(op)
    return print_op(op, PrintOptions(keep_names=True, local_scope=op.parent is not None))[:-1]


Operation.render = _render


def _choose_names(op: Operation, options: PrintOptions, version: int) -> Names:
    # An op inside another may use outer values, and those need names too.
    scopes = [op, *op.ancestors()]
    root = next((scope for scope in scopes if isinstance(scope, IsolatedFromAbove)), scopes[-1])
    if root.operands:
        root = scopes[-1]
    if options.keep_names:
        return KeptNames(root)
    return AutomaticNames(
        root, generic=options.generic, from_locations=options.name_loc_as_prefix, version=version
    )


class _Printer:
    def __init__(
        self, options: PrintOptions, names: Names, attributes: AttributePrinter, version: int
    ) -> None:
        self._options = options
        self._definitions = names.definitions
        self._p = OpPrinter(options, names, attributes, self.op, version)
        self._templates = Templates(self._p)
        self._default_dialect = "builtin"
        self._differences: dict[type[Operation], Difference | None] = {}
        self._styles: dict[tuple[type[Operation], str], tuple[str, Print, bool]] = {}

    def op(self, op: Operation) -> str:
        p = self._p
        location = " " + p.attributes.location(location_of(op)) if self._options.debug_info else ""
        definitions, kind = self._definitions.get(op, ""), type(op)
        if kind not in self._differences:
            self._differences[kind] = None if isinstance(op, UnknownOp) else difference_of(op)
        try:
            difference, strict = self._differences[kind], self._options.version is not None
            shown = as_spelled(op, difference, p.version, strict) if difference else op
            return f"{definitions}{self._text(shown)}{location}"
        except Unspellable as lack:
            raise _refusal(op, p.version, lack) from None

    def _text(self, op: Operation) -> str:
        p = self._p
        outer_dialect = self._default_dialect
        self._default_dialect = op.default_dialect
        style = self._styles.get((type(op), outer_dialect))
        if style is None:
            style = self._styles[type(op), outer_dialect] = self._style(type(op), outer_dialect)
        name, print, by_signature = style
        try:
            is_template = by_signature and not op.successors
            text = self._templates.fill(op, print) if is_template else print(p, op)
        except NeedsGenericForm:
            name, text = "", _generic(p, op)
        self._default_dialect = outer_dialect
        return name + text

    def _style(self, kind: type[Operation], outer_dialect: str) -> tuple[str, Print, bool]:
        """The name to print, what prints the rest, and whether that can be a template."""
        if issubclass(kind, ForeignOp):
            from irtool.syntax.foreign.printer import print_foreign

            return "", print_foreign, False
        syntax = None if self._options.generic else syntax_of(kind, self._p.version)
        if syntax is None:
            return "", _generic, not issubclass(kind, UnregisteredOp)
        dialect, _, short = kind.name.partition(".")
        name = short if dialect == outer_dialect and "." not in short else kind.name
        return name, syntax.print, syntax.prints_by_signature


def _generic(p: OpPrinter, op: Operation) -> str:
    # The order of these steps is the one in which mlir-opt hands out aliases.
    regions = ", ".join([p.region(region, empty=True) for region in op.regions])
    signature = p.signature(op.operand_types, op.result_types)
    properties: list[str] = []
    discardable: list[str] = []
    keys = op.definition.property_keys
    if p.version == NEWEST and (difference := difference_of(op)):
        keys = keys.union(difference.promoted)
    for key in sorted(op.attrs):
        group = properties if key in keys else discardable
        group.append(p.attributes.dict_entry(key, op.attrs[key]))
    text = f"{quote(op.name)}({p.values(op.operands)})"
    if op.successors:
        text += f"[{', '.join(map(p.successor, op.successors))}]"
    if properties:
        text += f" <{{{', '.join(properties)}}}>"
    elif isinstance(op, UnregisteredOp) and op.properties is not None:
        text += f" <{p.attributes.unvisited(op.properties)}>"
    if op.regions:
        text += f" ({regions})"
    if discardable:
        text += f" {{{', '.join(discardable)}}}"
    return f"{text} : {signature}"
