"""Compares many functions without running a long chain of calls once for each of its links.

# Long chains of calls

A function runs with its callees down to a depth of 8. Deeper calls return seeded values, as if the
callee had no body, and the verdict says so. That verdict holds only if those callees are found
equal too. A difference is always confirmed by running everything.

Everything also runs if the first 8 levels use a mutable global, or if a deeper callee returns a
memref, changed its signature or needed a tolerance.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cached_property, partial

from irtool.check.changes import with_users
from irtool.check.compare.comparison import compare_functions
from irtool.check.compare.trials import Version
from irtool.check.functions import is_definition, symbols_used
from irtool.check.reports import Finding
from irtool.interp.faults import STEP_LIMIT
from irtool.interp.options import CheckOptions
from irtool.interp.program import Program
from irtool.interp.variables import Variable
from irtool.ir.core import Operation, Region
from irtool.ir.symbols import FunctionLike
from irtool.ir.types import AnyMemRef

CALL_DEPTH = 8

Functions = Mapping[str, FunctionLike]


class Comparer:
    """Call `compare` for each function, and then `findings`.

    A function that is never compared is taken to be unchanged.
    """

    def __init__(
        self,
        programs: tuple[Program, Program],
        functions: tuple[Functions, Functions],
        options: CheckOptions,
    ) -> None:
        self._programs = programs
        self._functions = functions
        self._options = options
        self._used = [partial(_used_by, program) for program in programs]
        self._labels = list(map(_labels_of, functions))
        self._findings: dict[str, Finding] = {}
        self._left_out: dict[str, list[str]] = {}
        """For each finding that is not final, the deep callees that did not run."""

    def include(self, siblings: Functions) -> None:
        """Add functions that both versions share. This comes before any use of `callers`."""
        old, new = ({**siblings, **side} for side in self._functions)
        self._functions = old, new
        self._labels = list(map(_labels_of, self._functions))

    @cached_property
    def callers(self) -> dict[str, list[str]]:
        """Of each function of the original."""
        callers: dict[str, list[str]] = {}
        for name, function in self._functions[0].items():
            for callee in self._programs[0].once(self._used[0], function):
                if callee in self._labels[0]:
                    callers.setdefault(self._labels[0][callee], []).append(name)
        return callers

    def compare(self, name: str, *, in_full: bool = False) -> Finding:
        old, new = self._functions[0][name], self._functions[1].get(name)
        deep = [] if in_full or self._options.inputs is not None else self._deep_callees(name)
        self._left_out.pop(name, None)
        if new is None:
            finding = Finding(name, "not checked", "the new version does not define it", old.origin)
        else:
            before, after = (self._version(side, name, deep) for side in (0, 1))
            finding = compare_functions(name, before, after, self._options, has_stubs=bool(deep))
            if finding.verdict == "not checked" and STEP_LIMIT in finding.detail and not deep:
                from irtool.check.native.comparison import (
                    compare_natively,  # It loads the lowering.
                )

                finding = compare_natively(finding, before, after, self._options)
                if finding.verdict == "equal" and self._options.proof_budget:
                    why = "no proof: it is too long for the interpreter"
                    finding = finding._replace(detail=f"{finding.detail}; {why}")
        if deep and finding.verdict == "different":
            return self.compare(name, in_full=True)
        if deep:
            self._left_out[name] = deep
        self._findings[name] = finding
        return finding

    def findings(self) -> dict[str, Finding]:
        findings, left_out = self._findings, self._left_out
        doubtful = self._reaching(
            n for n, each in findings.items() if each.verdict != "equal" and n not in left_out
        )
        for name, deep in list(left_out.items()):
            if findings[name].verdict != "equal" and doubtful.isdisjoint(deep):
                self.compare(name, in_full=True)
        doubtful = self._reaching(n for n, each in findings.items() if each.verdict != "equal")
        inexact = self._reaching(n for n, each in findings.items() if not each.is_exact)
        for name, deep in list(left_out.items()):
            finding = findings[name]
            if finding.verdict != "equal":
                continue
            if culprit := next((callee for callee in deep if callee in doubtful), None):
                why = f"it calls {culprit}, which is not known to be equal"
                findings[name] = finding._replace(verdict="not checked", detail=why)
            elif inexact.isdisjoint(deep):
                how = f"with seeded results for calls more than {CALL_DEPTH} deep"
                findings[name] = finding._replace(detail=f"{finding.detail}, {how}")
            else:
                self.compare(name, in_full=True)
        return findings

    def _reaching(self, names: Iterable[str]) -> set[str]:
        start = list(names)
        return with_users(start, self.callers) if start and self._left_out else set()

    def _deep_callees(self, name: str) -> list[str]:
        """Those just beyond the depth, if both versions have the same, and can do without them."""
        old, new = self._functions
        if name not in new:
            return []
        deep = self._beyond(0, old[name])
        if deep != self._beyond(1, new[name]):
            return []
        for callee in deep:
            signature = old[callee].signature
            # A memref that a call returns may be one that the caller already has.
            may_alias = any(isinstance(type, AnyMemRef) for type in signature.results)
            if may_alias or signature is not new[callee].signature:
                return []
        return deep

    def _beyond(self, side: int, function: Operation) -> list[str]:
        """Nothing where the code above has a mutable global, which a callee may see or change."""
        program, labels = self._programs[side], self._labels[side]
        level, seen = [function], {function}
        for _ in range(CALL_DEPTH + 1):
            used = {each for op in level for each in program.once(self._used[side], op)} - seen
            if any(isinstance(op, Variable) and not op.constant for op in used):
                return []
            seen |= used
            level = list(filter(is_definition, used))
        return sorted(labels[op] for op in level) if all(op in labels for op in level) else []

    def _version(self, side: int, name: str, deep: list[str]) -> Version:
        program, functions = self._programs[side], self._functions[side]
        if deep:
            stubs: dict[Operation, Operation] = {
                functions[callee]: functions[callee].remake((), (), [Region()]) for callee in deep
            }
            symbols, program = program.symbols, Program({**program.stand_ins, **stubs})
            program.symbols = symbols
        return Version(program, functions[name])


def _labels_of(functions: Functions) -> dict[Operation, str]:
    return {op: label for label, op in functions.items()}


def _used_by(program: Program, op: Operation) -> list[Operation]:
    return list(dict.fromkeys(symbols_used(op, program.lookup)))
