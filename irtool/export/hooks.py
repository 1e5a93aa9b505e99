"""How a dialect takes part in the translation: it has a hook for each of its attributes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping

from irtool.export.attributes import untranslated
from irtool.ir.attributes import Attribute
from irtool.ir.core import Operation
from irtool.ir.op_table import OpTable


class Additions:
    """What a module of LLVM IR holds besides its functions."""

    def __init__(self, options: Mapping[str, str]) -> None:
        self.options = options
        self.header: list[str] = []
        self.declarations: dict[str, None] = {}
        self._attached: dict[Operation, str] = {}
        self._lists: dict[str, list[str]] = {}
        self._nodes: dict[str, str] = {}

    def node(self, items: Iterable[str]) -> str:
        """The name of the metadata node that holds `items`."""
        return self._nodes.setdefault(f"!{{{', '.join(items)}}}", f"!{len(self._nodes)}")

    def attach(self, function: Operation, kind: str, items: Iterable[str]) -> None:
        self._attached[function] = f"{self.attached_to(function)} !{kind} {self.node(items)}"

    def attached_to(self, function: Operation) -> str:
        return self._attached.get(function, "")

    def append(self, list_name: str, items: Iterable[str]) -> None:
        """Add a node to named metadata."""
        self._lists.setdefault(list_name, []).append(self.node(items))

    def metadata(self) -> list[str]:
        lists = [f"!{name} = !{{{', '.join(nodes)}}}" for name, nodes in self._lists.items()]
        return [*lists, *(f"{name} = {node}" for node, name in self._nodes.items())]


Hook = Callable[[Operation, Attribute, Additions], None]
_HOOKS: OpTable[Hook] = OpTable("translation", "irtool.export.dialects")
translates = _HOOKS.register
"""The decorated hook runs for each op with that attribute, in the order of the text."""


def has_hooks(key: str) -> bool:
    """Whether `key` belongs to a dialect that takes part. Other attributes are dropped."""
    return "." in key and _HOOKS.load(key.partition(".")[0])


def run_hooks(op: Operation, additions: Additions) -> None:
    for key in filter(has_hooks, sorted(op.attrs)):
        if (hook := _HOOKS.get(key)) is None:
            raise untranslated(key)
        hook(op, op.attrs[key], additions)
