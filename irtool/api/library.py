"""The functions that `irtool` exports to read, print, transform and run IR."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from math import isnan
from typing import TYPE_CHECKING, Any, TypeVar

from irtool import syntax
from irtool.analysis.constants.scalars import uniform_element, uniform_scalar
from irtool.driver.decoding import decode_source
from irtool.driver.hooks.measuring import Timing
from irtool.driver.hooks.verifying import VerifyEach
from irtool.ir import verifier
from irtool.ir.attributes import Attribute, FloatAttr, IntegerAttr
from irtool.ir.core import Operation, Value
from irtool.ir.diagnostics import Diagnostic, IRError
from irtool.ir.field_rules import counted
from irtool.ir.runtime import room_for_ir
from irtool.ir.source import Source
from irtool.ir.types import Type
from irtool.ir.unknown import UNKNOWN_TYPE, CapturedValue, fallback_remarks
from irtool.rewrite import Builder, Declined, Outcome, Pass, Pattern, Remarks, rewrite
from irtool.rewrite.manager import PassManager, Pipeline
from irtool.syntax.attrs.reader import AttributeReader, TextError
from irtool.syntax.versions import NEWEST, OLDEST

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

    from irtool.check.reports import Report

T = TypeVar("T")


def parse(text: str | bytes, name: str = "<text>") -> Operation:
    """Read and verify MLIR from a `str` or `bytes`, and return its module.

    Diagnostics call the text `name`.
    """
    if not isinstance(text, str | bytes):
        raise TypeError("parse takes the text itself, as in parse(path.read_bytes(), path.name)")
    with room_for_ir():
        module = syntax.parse(decode_source(name, text))
        verifier.verify(module)
    return module


def parse_type(text: str) -> Type:
    """The type that `text` spells, such as `tensor<4xf32>`."""
    return _read(AttributeReader().type, decode_source("<type>", text.strip()))


def parse_attribute(text: str) -> Attribute:
    """The attribute that `text` spells, such as `array<i64: 1, 2>`."""
    return _read(AttributeReader().attribute, decode_source("<attribute>", text.strip()))


def _read(read: Callable[[str], T], source: Source) -> T:
    try:
        with room_for_ir():
            return read(source.text)
    except TextError as error:
        raise IRError(error.message, (source, error.offset)) from None


def to_text(
    op: Operation,
    *,
    generic: bool = False,
    keep_names: bool = False,
    mlir_version: int | None = None,
) -> str:
    """What the `irtool` command would print for `op`. `mlir_version` may be 22 or 24."""
    if mlir_version not in (None, OLDEST, NEWEST):
        raise ValueError(f"mlir_version is {OLDEST} or {NEWEST}, not {mlir_version!r}")
    with room_for_ir():
        return syntax.print_op(
            op, syntax.PrintOptions(generic=generic, keep_names=keep_names, version=mlir_version)
        )


def verify(op: Operation) -> None:
    """Raise an IRError at the first fault in `op`."""
    with room_for_ir():
        verifier.verify(op)


def constant_value(value: Value) -> int | float | None:
    """The number that a constant is, or has in every element.

    A broadcast, splat or fill of a constant counts too, which is how JAX and Triton write theirs.
    It is None for any other value, and for a float that a Python float cannot hold exactly. Note
    that `-0.0 == 0` in Python.
    """
    element = uniform_element(_outer(value))
    attr = uniform_scalar(_outer(element)) if isinstance(element, Value) else element
    if isinstance(attr, FloatAttr):
        number = attr.value
        return number if isnan(number) or FloatAttr.of(number, attr.type) is attr else None
    return attr.value if isinstance(attr, IntegerAttr) else None


def _outer(value: Value) -> Value:
    # An outer value is what it seems, unless the unknown op's own text has its name.
    while isinstance(value, CapturedValue) and not value.is_named_by_op:
        value = value.capture.operands[0]
    return value


def apply_patterns(
    root: Operation, patterns: Iterable[Pattern[Any]], remarks: Remarks | None = None
) -> None:
    """Try the patterns on each op inside `root`, until none applies.

    Ops without effects that this leaves unused are erased. Patterns that never settle are an error.
    """
    patterns = [_watched(each) for each in patterns]
    with room_for_ir():
        if not rewrite(root, patterns, remarks or Remarks(), erase_unused=False):
            names = ", ".join(f"'{each.name}'" for each in patterns)
            raise IRError(f"the patterns never stop changing the IR: {names}", root.origin)


def _watched(rule: Pattern[Any]) -> Pattern[Any]:
    """The same pattern, with an error for a bad replacement, and a remark for each good one."""
    if not isinstance(rule, Pattern):
        raise TypeError(f"{getattr(rule, '__name__', rule)} needs the decorator @pattern")

    @wraps(rule.function)
    def watch(op: Operation, build: Builder) -> Outcome:
        outcome = rule.function(op, build)
        if outcome is None or outcome is False or isinstance(outcome, Declined):
            return outcome
        if outcome is not True and (fault := _misfit(op, outcome)):
            raise op.error(f"cannot be replaced with what '{rule.name}' returned: {fault}")
        build.remark(f"applied '{rule.name}'")
        return outcome

    return Pattern(watch, rule.kind)


def _misfit(op: Operation, outcome: object) -> str | None:
    values = outcome.results if isinstance(outcome, Operation) else outcome
    values = [values] if isinstance(values, Value) else values
    if not isinstance(values, Sequence) or not all(isinstance(v, Value) for v in values):
        return f"{outcome!r} is not a value, a list of values or an op"
    if op.parent is None:
        return "the op is gone already; a pattern that replaces it itself returns True"
    if len(values) != len(op.results):
        return f"it has {counted(len(op.results), 'result')}, not {len(values)}"
    for old, new in zip(op.results, values, strict=True):
        if old.type is not new.type and UNKNOWN_TYPE not in (old.type, new.type):
            return f"its result has the type {old.type}, not {new.type}"
    return None


def run_passes(module: Operation, *passes: str | Pass) -> list[Diagnostic]:
    """Transform `module` in place, and verify it after each pass.

    Each of `passes` is an instance, such as `Mine(limit=3)`, or a pipeline as for
    `--pass-pipeline`, with or without its outer `builtin.module(...)`. The result lists the remarks
    and warnings, starting with those on declared ops that stay foreign.
    """
    if not isinstance(module, Operation):
        raise TypeError("run_passes takes a module, as parse returns it")
    pipeline = Pipeline([step for each in passes for step in _steps(each, module)], module.name)
    said = fallback_remarks(module)
    manager = PassManager(said.append, [VerifyEach(Timing())], remarks=True)
    with room_for_ir():
        manager.run(pipeline, module)
    manager.warn_of_idle_passes(pipeline)
    return said


def _steps(given: str | Pass, module: Operation) -> Sequence[Pass | Pipeline]:
    from irtool.rewrite.pipeline_text import parse_pipeline

    if isinstance(given, Pass):
        return [given]
    if not isinstance(given, str):
        raise TypeError(f"a pass is given as a text or as an instance, not as {given!r}")
    is_whole = given.partition("(")[0].strip() == module.name and "(" in given
    text = given if is_whole else f"{module.name}({given})"
    return parse_pipeline(Source("<pipeline>", text)).steps


def evaluate(
    module: Operation | str,
    *arguments: ArrayLike,
    entry: str | None = None,
    grid: Sequence[int] | None = None,
) -> list[NDArray[Any]]:
    """Run a function of a module or of its text, and return a NumPy array for each result.

    A result with undefined elements is a masked array. An array given for a memref or a pointer
    gets what the function wrote there. `entry` names the function, and `grid` is for a Triton
    kernel.
    """
    import numpy as np

    from irtool.driver.running import run

    x, y, z, *more = *(grid or ()), 1, 1, 1
    if len(more) > 3 or min(x, y, z) < 1:
        raise ValueError("a grid is up to three positive integers")
    done = run(module, [np.asarray(each) for each in arguments], entry=entry, grid=(x, y, z))
    for position, contents in done.memory.items():
        array = arguments[position]
        if isinstance(array, np.ndarray) and array.flags.writeable:
            array[...] = np.reshape(contents.array, array.shape)
    return [
        each.array if each.undefined is None else np.ma.array(each.array, mask=each.undefined)
        for each in done.results
    ]


def compare(
    before: Operation | str,
    after: Operation | str,
    *,
    entry: str | None = None,
    no_alias: bool = False,
    trials: int = 64,
    prove: bool = False,
    proof_budget: int | None = None,
) -> Report:
    """Run each function of both, or just `entry`, on the same inputs.

    The report is true if all were checked and found equal. `no_alias` promises that no memref or
    pointer arguments overlap. With `prove`, the report is true only if all were proved. A
    `proof_budget` of 0 turns proving off, and `trials=0` turns testing off.

    Both versions may be modules or their texts.
    """
    from irtool.driver import comparing
    from irtool.interp import options

    if min(trials, proof_budget or 0) < 0:
        raise ValueError("trials and proof_budget cannot be negative")
    budget = options.proof_budget(proof_budget, prove)
    chosen = options.CheckOptions(trials, no_alias=no_alias, proof_budget=budget, needs_proof=prove)
    return comparing.compare(before, after, chosen, entry)
