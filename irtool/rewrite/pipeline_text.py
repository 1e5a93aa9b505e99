"""Reads a pipeline, or the options of one pass, from text, and writes it."""

from __future__ import annotations

import re
from functools import cache
from typing import Any

from lark import Lark, Token, Tree, UnexpectedInput, UnexpectedToken

from irtool.ir.diagnostics import IRError, suggestion
from irtool.ir.source import Source
from irtool.rewrite.manager import Pipeline
from irtool.rewrite.options import spell
from irtool.rewrite.passes import Pass, lookup_pass, pass_names
from irtool.syntax.grammars import load_grammar

_MAX_DEPTH = 256
_SPELLINGS = {"NAME": "a name", "LPAR": "'('", "RPAR": "')'", "RBRACE": "'}'", "COMMA": "','"}


def parse_pipeline(source: Source) -> Pipeline:
    """Read `builtin.module(cse, func.func(...))`. An IRError points into `source`."""
    (top,) = _parse(source, "pipeline").children
    if top.data != "nest":
        example = f"builtin.module({source.text.strip()})"
        raise IRError(f"a pipeline names the op that it runs on, as in '{example}'", (source, 0))
    return _pipeline(top, source)


def parse_pass(kind: type[Pass], options: Source) -> Pass:
    """A pass with the options `a=1 b`. An IRError points into `options`."""
    return _configure(kind, _parse(options, "flag_options").children, options)


def spell_pipeline(pipeline: Pipeline) -> str:
    """The text that `parse_pipeline` reads back. It has the options that were given."""
    steps = [
        spell_pipeline(step) if isinstance(step, Pipeline) else _spell_pass(step)
        for step in pipeline.steps
    ]
    return f"{pipeline.anchor}({','.join(steps)})"


def _spell_pass(step: Pass) -> str:
    given = [option for option in step.options.values() if option.field in vars(step)]
    settings = [f"{option.name}={_spell_value(vars(step)[option.field])}" for option in given]
    return f"{step.name}{{{' '.join(settings)}}}" if settings else step.name


def _spell_value(value: object) -> str:
    if isinstance(value, tuple | list):
        return ",".join(map(_spell_value, value)) or "{}"
    if re.fullmatch(r"[\w.+-]+", text := spell(value)):
        return text
    return f"'{text}'" if '"' in text else f'"{text}"'


@cache
def _parser() -> Lark:
    return load_grammar("pipeline", start=["pipeline", "flag_options"])


def _parse(source: Source, start: str) -> Tree[Any]:
    depth = 0
    for bracket in re.finditer(r"[(){}]", source.text):
        depth += 1 if bracket[0] in "({" else -1
        if depth > _MAX_DEPTH:
            raise IRError(f"nested more than {_MAX_DEPTH} deep", (source, bracket.start()))
    try:
        return _parser().parse(source.text, start=start)
    except UnexpectedInput as error:
        at_end = isinstance(error, UnexpectedToken) and error.token.type == "$END"
        offset = len(source.text) if at_end else error.pos_in_stream or 0
        found = "end of text" if at_end else f"'{source.text[offset]}'"
        accepted = error.accepts if isinstance(error, UnexpectedToken) else ()
        wanted = " or ".join(text for name, text in _SPELLINGS.items() if name in accepted)
        hint = f"; expected {wanted}" if wanted else ""
        raise IRError(f"unexpected {found}{hint}", (source, offset)) from None


def _pipeline(nest: Tree[Any], source: Source) -> Pipeline:
    anchor: Any = nest.children[0]
    children: list[Any] = nest.children[1:]
    steps = [(_pipeline if step.data == "nest" else _pass)(step, source) for step in children]
    return Pipeline(steps, str(anchor))


def _pass(step: Tree[Any], source: Source) -> Pass:
    name: Any = step.children[0]
    kind = lookup_pass(str(name))
    if kind is None:
        hint = suggestion(name, pass_names())
        raise IRError(f"there is no pass '{name}'{hint}", (source, name.start_pos))
    return _configure(kind, step.children[1:], source)


def _configure(kind: type[Pass], settings: list[Any], source: Source) -> Pass:
    values = {}
    for setting in settings:
        key, *value = setting.children
        name = key.removesuffix("=")
        option = kind.options.get(name)
        if option is None:
            listing = f"; it has {', '.join(kind.options) or 'none'}"
            hint = suggestion(name, kind.options) or listing
            raise IRError(f"'{kind.name}' has no option '{name}'{hint}", (source, key.start_pos))
        items = [_text(item, source) for item in value[0].children] if value else []
        if option.is_list and len(items) == 1 and isinstance(value[0].children[0], Tree):
            items = [item.strip() for item in items[0].split(",") if item]
        try:
            if setting.data == "switch" and option.kind is not bool:
                raise ValueError(name)
            values[option.field] = option.read(items)
        except ValueError:
            message = f"the option '{name}' of '{kind.name}' is written {name}={option.placeholder}"
            raise IRError(message, (source, key.end_pos)) from None
    return kind(**values)


def _text(item: Any, source: Source) -> str:
    """An item of a value, without its quotes or braces."""
    if isinstance(item, Token):
        return item[1:-1] if item.type == "STRING" else str(item)
    return source.text[item.children[0].end_pos : item.children[-1].start_pos].strip()
