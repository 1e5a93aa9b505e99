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
from irtool.syntax.versions import NEWEST, OLDEST, Unspellable, as_spelled, difference_of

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


class _Style:
    """How the ops of one class print inside an op whose default dialect is `outer_dialect`."""

    __slots__ = ("by_signature", "default_dialect", "difference", "name", "print")

    def __init__(self, kind: type[Operation], outer_dialect: str, p: OpPrinter) -> None:
        self.default_dialect = kind.default_dialect
        self.difference = None if issubclass(kind, UnknownOp) else difference_of(kind)
        self.name = ""
        self.print: Print = _generic
        """Gives all that follows the name."""
        self.by_signature = not issubclass(kind, UnknownOp)
        if issubclass(kind, ForeignOp):
            from irtool.syntax.foreign.printer import print_foreign

            self.print = print_foreign
        elif syntax := None if p.options.generic else syntax_of(kind, p.version):
            dialect, _, short = kind.name.partition(".")
            self.name = short if dialect == outer_dialect and "." not in short else kind.name
            self.print, self.by_signature = syntax.print, syntax.prints_by_signature


class _Printer:
    def __init__(
        self, options: PrintOptions, names: Names, attributes: AttributePrinter, version: int
    ) -> None:
        self._shows_locations = options.debug_info
        self._is_strict = options.version is not None
        self._definitions = names.definitions
        self._p = OpPrinter(options, names, attributes, self.op, version)
        self._templates = Templates(self._p)
        self._default_dialect = "builtin"
        self._styles: dict[tuple[type[Operation], str], _Style] = {}

    def op(self, op: Operation) -> str:
        p, outer_dialect = self._p, self._default_dialect
        location = " " + p.attributes.location(location_of(op)) if self._shows_locations else ""
        shown, style = op, self._styles.get((type(op), outer_dialect)) or self._style(op)
        try:
            if style.difference:
                shown = as_spelled(op, style.difference, p.version, self._is_strict)
                style = self._style(shown)
            self._default_dialect, name = style.default_dialect, style.name
            try:
                if style.by_signature and not shown.successors:
                    text = self._templates.fill(shown, style.print)
                else:
                    text = style.print(p, shown)
            except NeedsGenericForm:
                name, text = "", _generic(p, shown)
        except Unspellable as lack:
            raise _refusal(op, p.version, lack) from None
        self._default_dialect = outer_dialect
        return f"{self._definitions.get(op, '')}{name}{text}{location}"

    def _style(self, op: Operation) -> _Style:
        key = type(op), self._default_dialect
        if key not in self._styles:
            self._styles[key] = _Style(*key, self._p)
        return self._styles[key]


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
