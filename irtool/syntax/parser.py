"""Text to IR: a file's sections, each op's results, and the choice of how to read the rest."""

from __future__ import annotations

from irtool.ir import registry
from irtool.ir.core import Block, Operation, Region
from irtool.ir.diagnostics import IRError
from irtool.ir.field_rules import counted
from irtool.ir.locations import FileLoc
from irtool.ir.source import Source
from irtool.ir.variants import VARIANTS, class_for
from irtool.syntax.attrs.reader import TextError
from irtool.syntax.foreign.guesses import Guess, settle_guesses
from irtool.syntax.formats.compiler import spellings_of, syntax_of
from irtool.syntax.ops.generic_reader import GenericReader
from irtool.syntax.ops.names import check_unknown_name, unknown_short_name
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.repeats import Repeats
from irtool.syntax.ops.scopes import Contradiction
from irtool.syntax.ops.state import OperationState
from irtool.syntax.scanner import Document
from irtool.syntax.versions import OLDEST

_MODULE = "builtin.module"
# The default dialect directly inside a foreign op: there, `return` may be any dialect's.
_UNKNOWN_DIALECT = "?"
_MAY_BE_YIELDED = "it ends the region of a foreign op, whose unwritten terminator may use it"

# The position of `%name`, and how many results it names.
ResultGroup = tuple[int, int]


def parse(
    source: Source, *, allow_unregistered: bool = False, implicit_module: bool = True
) -> Operation:
    """Read `source`, without verifying it. Several top-level ops get a module around them."""
    reader = _Reader(Document(source), allow_unregistered)
    root = _root_of(reader.file(), reader.p.document, implicit_module)
    settle_guesses(reader.p.document, reader.guesses)
    _check_booleans(reader.p.document)
    return root


def _check_booleans(document: Document) -> None:
    evidence = document.attributes.evidence
    if (text := evidence.ambiguous_constant) and evidence.version > OLDEST:
        raise IRError(
            f"{text} is packed bits in MLIR 22, but all true in the newer MLIR of this file; "
            "write its elements as true and false",
            (document.characters, max(document.text.find(text), 0)),
        )


def _root_of(top: Block, document: Document, implicit_module: bool) -> Operation:
    first = top.first
    if first is not None and first is top.last and (first.name == _MODULE or not implicit_module):
        return first.detach()
    if not implicit_module:
        message = "without an implicit module, the input must be exactly one top-level op"
        raise IRError(message, first.next.origin if first and first.next else (document, 0))
    module_class = registry.lookup_op(_MODULE)
    assert module_class is not None, "irtool.dialects registers the builtin dialect"
    module = module_class(regions=[Region([top])])
    module.origin = (document, 0)
    line = document.first_line if document.cut_column else 0
    module.loc = FileLoc(document.name, line, document.cut_column)
    return module


class _Reader:
    def __init__(self, document: Document, allow_unregistered: bool) -> None:
        self.p = OpParser(document, self._op)
        self._allow_unregistered = allow_unregistered
        self._default_dialect = "builtin"
        self._generic = GenericReader(self.p, allow_unregistered)
        self._repeats = Repeats(self.p)
        self.guesses: list[Guess] = []
        self._tentative_ops: list[Operation] | None = None
        self._fallback_reasons: dict[int, str] = {}
        self._foreign_end = -1
        self._foreign_names: set[str] = set()

    def file(self) -> Block:
        p = self.p
        top = Block()
        for section in p.outline.sections:
            self._top_level_ops(top, section)
            if p.peek().startswith("{-#"):
                self._resources()
            else:
                self._alias_definition()
        self._top_level_ops(top, p.document.end)
        p.finish()
        p.document.check_alias_uses()
        del self._repeats  # The reader is part of a cycle, and so outlives its work.
        return top

    def _top_level_ops(self, top: Block, end: int) -> None:
        p = self.p
        if top.first is None and p.peek().strip('"') in ("module", _MODULE):
            # The printer adds this level, and what it prints must be readable again.
            p.depth = -1
            top.insert(self._op(end))
            p.depth = 0
        p.read_ops(top, end)

    def _resources(self) -> None:
        p, document = self.p, self.p.document
        if document.trailer and p.pos == document.end - 1:
            try:
                p.reader.read_resources(document.text, document.trailer)
            except TextError as error:
                raise IRError(error.message, (document.characters, error.offset)) from None
        else:
            p.read_span(p.reader.read_resources, p.pos, p.pos + 1)
        p.pos += 1

    def _alias_definition(self) -> None:
        p = self.p
        name = p.peek()
        if "." in name or "<" in name or len(name) == 1:
            raise p.expected("the name of an alias, which has no '.'")
        p.pos = start = p.pos + 2
        if name[0] == "!":
            p.type()
        else:
            p.skip_attribute()
        p.read_span(lambda text: p.reader.define_alias(name, text), start, p.pos)

    def _op(self, block_end: int) -> Operation:
        p = self.p
        tokens, start = p.tokens, p.pos
        follows_foreign_op = start == self._foreign_end
        name = tokens[start]
        # Nearly every op has one result or none, and that is worth a short cut.
        has_one_name = tokens[start + 1] == "=" and name[0] == "%" != name and "#" not in name
        if has_one_name:
            p.pos += 2
            groups = [(start, 1)]
        else:
            groups = self._result_groups() if p.at_operand() else []
        op = self._repeats.read(self._default_dialect)
        if op is None:
            op = self._new_op(block_end, groups)
        elif self._tentative_ops is not None:
            self._tentative_ops += op.walk()
        if tokens[p.pos] == "loc" and (span := p.loc_span()):
            p.locate_later(op, span)
        if has_one_name and len(results := op.results) == 1:
            results[0].name = name
            p.scopes.define(name, results[0], start)
        elif groups:
            self._define_results(op, groups)
        elif follows_foreign_op and op.results:
            self._check_stands_alone(op)
        return op

    def _check_stands_alone(self, op: Operation) -> None:
        """In `%0 = my.wrap arith.addf ...`, the unnamed result may well be the foreign op's."""
        if op.origin and not self.p.document.starts_line(op.origin[1]):
            raise IRError(
                f"cannot tell whether '{op.name}' is part of the op before it; "
                "give it a line of its own, or write that op in generic form",
                op.origin,
            )

    def _new_op(self, block_end: int, groups: list[ResultGroup]) -> Operation:
        p = self.p
        start, context_reads = p.pos, p.document.context_reads
        if p.peek()[:1] == '"':
            op = self._generic.read()
        else:
            op = self._custom_op(block_end) or self._foreign_op(block_end, groups)
        p.evidence.note_op(op)
        if self._tentative_ops is not None:
            self._tentative_ops.append(op)
        if p.document.context_reads == context_reads:
            self._repeats.remember(op, start, self._default_dialect)
        return op

    def _result_groups(self) -> list[ResultGroup]:
        p = self.p

        def group() -> ResultGroup:
            position = p.new_name()
            count = p.integer() if p.accept(":") else 1
            if count < 1:
                raise p.error("a group needs at least one result", p.pos - 1)
            return position, count

        groups = p.separated(group)
        p.expect("=")
        return groups

    def _define_results(self, op: Operation, groups: list[ResultGroup]) -> None:
        p = self.p
        named = sum([count for _, count in groups])
        if named != len(op.results):
            given = counted(len(op.results), "result")
            raise p.error(f"'{op.name}' has {given}, but names are given for {named}", groups[0][0])
        results = iter(op.results)
        for position, count in groups:
            for number in range(count):
                result = next(results)
                result.name = f"{p.tokens[position]}#{number}" if number else p.tokens[position]
                p.scopes.define(result.name, result, position)

    def _custom_op(self, block_end: int) -> Operation | None:
        """A known op in its own syntax; None, with nothing read, if the op in hand is foreign."""
        p = self.p
        name = p.peek()
        if not (name[:1].isalpha() or name[:1] == "_"):
            raise p.expected("an op")
        full_name = name if "." in name else f"{self._default_dialect}.{name}"
        op_class = registry.lookup_op(full_name)
        if op_class is None:
            self._check_foreign_name(name.partition("<")[0])
            return None
        if p.pos in self._fallback_reasons:
            return None
        must_fit = registry.is_complete(full_name)
        if must_fit and self._default_dialect != _UNKNOWN_DIALECT:
            return self._declared_op(op_class)
        position, reasons = p.pos, []
        for spelling in spellings_of(op_class):
            if (op := self._tentative_op(spelling, block_end, must_fit)) is not None:
                return op
            reasons.append(self._fallback_reasons.pop(position))
        self._fallback_reasons[position] = reasons[0]
        return None

    def _check_foreign_name(self, name: str) -> None:
        p = self.p
        if name in self._foreign_names:
            return
        if "." in name:
            if registry.is_complete(name) and registry.lookup_op(name):
                raise p.error(f"'{name}' cannot be followed directly by '<'")
            check_unknown_name(name, (p.document, p.pos), self._allow_unregistered)
            self._foreign_names.add(name)
        elif self._default_dialect != _UNKNOWN_DIALECT:
            raise unknown_short_name(name, self._default_dialect, (p.document, p.pos))

    def _declared_op(self, op_class: type[Operation]) -> Operation:
        p = self.p
        widest = VARIANTS.get(op_class, op_class)
        syntax = syntax_of(widest)
        if syntax is None:
            raise p.error(f"'{op_class.name}' has only the generic form")
        state = OperationState(widest, (p.document, p.pos))
        p.pos += 1
        outer_dialect, self._default_dialect = self._default_dialect, op_class.default_dialect
        syntax.parse(p, state)
        self._default_dialect = outer_dialect
        if widest is not op_class:
            types = (type for types in state.types.values() for type in types)
            state.op_class = class_for(op_class, state.attrs, types)
        try:
            return state.finish(p.scopes)
        except IRError as error:
            if (dialect := registry.dialect_of(op_class.name)) and dialect.has_fixed_types:
                raise Contradiction(error.diagnostic.message, error.diagnostic.origin) from None
            raise

    def _tentative_op(
        self, op_class: type[Operation], block_end: int, must_fit: bool
    ) -> Operation | None:
        """Read a known op, or take all of that back where it must stay foreign after all."""
        from irtool.syntax.foreign.extent import ends_op

        p = self.p
        before = p.pos, p.depth, self._default_dialect
        is_in_foreign_op = self._default_dialect == _UNKNOWN_DIALECT
        scopes_mark = p.scopes.mark()
        outer_ops = self._tentative_ops
        ops = self._tentative_ops = [] if outer_ops is None else outer_ops
        first_op, first_guess = len(ops), len(self.guesses)
        try:
            op = self._declared_op(op_class)
            after = p.pos
            if p.loc_span() or not must_fit:
                p.document.context_reads += 1
            # As in `vector.mask %m { arith.addi ... }`, an unwritten terminator may use it.
            is_yielded = is_in_foreign_op and op.results and p.pos == block_end
            p.pos = after
            if not is_yielded and (must_fit or ends_op(p, before[0], block_end)):
                return op
            ops.append(op)
            reason = _MAY_BE_YIELDED if is_yielded else f"'{p.peek()[:40]}' follows its syntax"
        except IRError as error:
            if must_fit or isinstance(error, Contradiction):
                raise
            reason = error.diagnostic.message
        finally:
            self._tentative_ops = outer_ops
        for dropped in ops[first_op:]:
            dropped.set_operands(())
        del ops[first_op:], self.guesses[first_guess:]
        p.scopes.roll_back(scopes_mark)
        self._repeats.forget()
        p.pos, p.depth, self._default_dialect = before
        self._fallback_reasons[p.pos] = reason
        return None

    def _foreign_op(self, block_end: int, groups: list[ResultGroup]) -> Operation:
        from irtool.syntax.foreign.reader import ForeignOpReader

        outer_dialect, self._default_dialect = self._default_dialect, _UNKNOWN_DIALECT
        reader = ForeignOpReader(self.p, block_end, self.guesses)
        reason = self._fallback_reasons.get(self.p.pos)
        op = reader.read(sum([count for _, count in groups]))
        if reason:
            op.fallback_reason = reason
        self._default_dialect, self._foreign_end = outer_dialect, self.p.pos
        return op
