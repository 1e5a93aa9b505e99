"""Hooks that show the IR around each pass, whole or as a diff."""

from __future__ import annotations

from irtool.driver.hooks.diffs import unified_diff
from irtool.driver.observer import Observer
from irtool.driver.settings import Dumps
from irtool.ir.core import Operation
from irtool.ir.symbols import symbol_name
from irtool.ir.unknown import ForeignOp
from irtool.rewrite.manager import Hook
from irtool.rewrite.passes import Pass
from irtool.rewrite.remarks import Remarks
from irtool.syntax import PrintOptions, print_op


class Dumper(Hook):
    def __init__(self, dumps: Dumps, printing: PrintOptions, observer: Observer) -> None:
        self._dumps = dumps
        self._printing = printing
        self._observer = observer
        self._before = ""

    def before(self, step: Pass, op: Operation) -> None:
        if step.name in self._dumps.before:
            self._dump(f"Before {type(step).__name__} ({step.name})", op, self._printing)
        if self._dumps.only_after_change and step.name in self._dumps.after:
            self._before = _text(op, PrintOptions())

    def after(self, step: Pass, op: Operation, remarks: Remarks) -> None:
        if step.name not in self._dumps.after or self._dumps.only_after_failure:
            return
        if not self._dumps.only_after_change or _text(op, PrintOptions()) != self._before:
            self._dump(f"After {type(step).__name__} ({step.name})", op, self._printing)

    def failed(self, step: Pass, op: Operation) -> None:
        if step.name in self._dumps.after:
            # Only the generic form is sure to print invalid IR.
            generic = not any(isinstance(inner, ForeignOp) for inner in self._scope(op).walk())
            printing = self._printing._replace(generic=generic)
            self._dump(f"After {type(step).__name__} Failed ({step.name})", op, printing)

    def _scope(self, op: Operation) -> Operation:
        return op.outermost() if self._dumps.whole_module else op

    def _dump(self, title: str, op: Operation, printing: PrintOptions) -> None:
        if self._dumps.whole_module:
            title += f" ('{op.name}' operation{': ' + name if (name := _symbol(op)) else ''})"
        scope = self._scope(op)
        ending = "\n\n" if scope.parent is None else "\n"
        self._observer.log(
            f"// -----// IR Dump {title} //----- //\n{_text(scope, printing)}{ending}"
        )


class Differ(Hook):
    """Keeps the input's value names, or one erased op would change every line after it."""

    def __init__(self, printing: PrintOptions, observer: Observer) -> None:
        self._printing = printing._replace(keep_names=True)
        self._observer = observer
        self._before = ""

    def before(self, step: Pass, op: Operation) -> None:
        self._before = _text(op, self._printing)

    def after(self, step: Pass, op: Operation, remarks: Remarks) -> None:
        after = _text(op, self._printing)
        if after != self._before:
            title = f"{step.name} {_symbol(op)}".rstrip()
            hunks = unified_diff(self._before.split("\n")[:-1], after.split("\n")[:-1])
            self._observer.diff([f"--- before {title}", f"+++ after {title}", *hunks])


def _text(op: Operation, printing: PrintOptions) -> str:
    return print_op(op, printing if op.parent is None else printing._replace(local_scope=True))


def _symbol(op: Operation) -> str:
    name = symbol_name(op)
    return "" if name is None else f"@{name}"
