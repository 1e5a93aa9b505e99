"""One walk over a function, which has each op describe itself and gives each tensor its place."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from irtool.ir.core import Operation, Value
from irtool.ir.interfaces import runs_of
from irtool.ir.symbols import FunctionLike
from irtool.ir.types import AnyTensor
from irtool.passes.bufferize.analysis.interface import Bufferizable, Flow, Use, is_tensor
from irtool.passes.bufferize.analysis.places import Place
from irtool.passes.bufferize.analysis.timeline import Timeline, blocks_in_order

ModelOf = Callable[[Operation], Bufferizable[Any, Any] | None]


class Survey:
    """Covers all inside `root`, except other functions. Only `prepares` lets it change the IR."""

    def __init__(
        self, root: Operation, flow: Flow, model_of: ModelOf, *, prepares: bool = True
    ) -> None:
        self.flow = flow
        self.timeline = Timeline()
        self.places: dict[Value, Place] = {}
        self.undefined: set[Value] = set()
        self.ops: list[Operation] = []
        """The ops that have to do with tensors, each before those inside it."""
        self.unknown: list[Operation] = []
        """Those of `ops` that nothing describes."""
        self.scalar_inside: set[Operation] = set()
        """The ops in whose regions nothing has to do with tensors."""
        self.foreign: set[Value] = set()
        """The tensors that an `unknown` op defines. They stay tensors."""
        self._model_of = model_of
        self._prepares = prepares
        self._memref_places: dict[Value, Place] = {}
        if model := model_of(root):
            model.describe(root, flow)
        self.timeline.runs[root] = "once"
        self._visit_regions(root)

    def place_of_memref(self, memref: Value) -> Place:
        return self._memref_places.setdefault(memref, Place())

    def _visit_regions(self, op: Operation) -> None:
        timeline, flow = self.timeline, self.flow
        for region in op.regions:
            for block in blocks_in_order(region):
                timeline.open(block)
                for arg in block.args:
                    if isinstance(arg.type, AnyTensor):
                        is_known = arg in flow.sources or arg in flow.definitions
                        self._define(arg, is_known, is_merge_point=block is not region.entry)
                for inner in block:
                    self._visit(inner)
                timeline.close(block)

    def _visit(self, op: Operation) -> None:
        self.timeline.open(op)
        if not (op.regions or op in self.flow.uses or _touches_tensors(op)):
            self.timeline.close(op)
            return
        tensors = [result for result in op.results if isinstance(result.type, AnyTensor)]
        indices = [n for n, value in enumerate(op.operands) if isinstance(value.type, AnyTensor)]
        has_body = bool(op.regions) and not isinstance(op, FunctionLike)
        model = self._model_of(op) if tensors or indices or has_body else None
        if tensors or indices or op in self.flow.uses:
            self._describe(op, model, indices, bool(tensors))
        elif model and (model.is_always_rewritten or any(map(is_tensor, _entry_arguments(op)))):
            self._describe(op, model, indices, False)
        if has_body:
            self.timeline.runs[op] = runs_of(op) if model else "concurrently"
            known = len(self.ops) + len(self.places)
            self._visit_regions(op)
            if len(self.ops) + len(self.places) == known:
                self.scalar_inside.add(op)
        self.timeline.close(op)
        for result in tensors:
            self._define(result, model is not None)

    def _describe(
        self, op: Operation, model: Bufferizable[Any, Any] | None, indices: list[int], defines: bool
    ) -> None:
        flow = self.flow
        if any(op.operands[index] not in self.places for index in indices):
            raise op.error("cannot be bufferized: it uses a tensor ahead of its definition")
        self.ops.append(op)
        if model:
            if self._prepares:
                model.prepare(op)
            model.describe(op, flow)
        elif op not in flow.uses:
            self.unknown.append(op)
        described = flow.uses.get(op, ())
        for index in indices:
            if index not in described:
                # What an unknown op gives may come to be a view of its operand.
                flow.read(op, index, pins=model is None and defines)

    def _define(self, value: Value, is_known: bool, is_merge_point: bool = False) -> None:
        flow = self.flow
        if not is_known:
            self.foreign.add(value)
            flow.define(value, flow.default_space(value.type), read_only=True)
        sources, definition = flow.sources.get(value, ()), flow.definitions.get(value)
        if definition:
            flow.spaces[value] = definition.space
        else:
            known = [flow.spaces[use.value] for use in sources if use.value in flow.spaces]
            flow.spaces[value] = known[0] if known else flow.default_space(value.type)
        places = {self._place_through(use, value) for use in sources}
        self.places[value] = places.pop() if len(places) == 1 and not is_merge_point else Place()
        inherits = (use.kind != "plain" and use.value in self.undefined for use in sources)
        # A branch back to a merge point is not among its sources yet.
        is_inherited = bool(sources) and not is_merge_point and all(inherits)
        if definition.is_undefined if definition else is_inherited:
            self.undefined.add(value)

    def _place_through(self, use: Use, alias: Value) -> Place:
        if use.kind == "borrow":
            return self.place_of_memref(use.value)
        place = self.places.get(use.value)
        if place is None:
            return Place()
        if use.kind == "forward" or alias in use.same:
            return place
        return place.part(use.part) if use.kind == "view" else Place()


def _touches_tensors(op: Operation) -> bool:
    for value in op.operands + op.results:  # noqa: SIM110 (runs for every op; `any` is slower)
        if isinstance(value.type, AnyTensor):
            return True
    return False


def _entry_arguments(op: Operation) -> list[Value]:
    return [arg for region in op.regions if region.blocks for arg in region.entry.args]
