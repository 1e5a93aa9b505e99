"""`--transform-interpreter`. What each op of a script does is in a module of this package."""

from __future__ import annotations

from irtool.dialects.transform.control import NamedSequence
from irtool.ir.attributes import StringAttr
from irtool.ir.core import Operation
from irtool.ir.diagnostics import IRError, suggestion
from irtool.ir.unknown import UnknownOp
from irtool.passes.transform_interpreter import (  # noqa: F401 (registers transforms)
    control,
    handles,
    padding,
    rewrites,
    structured,
    tiling,
)
from irtool.passes.transform_interpreter.script import Script, unsupported
from irtool.rewrite import Pass, Remarks, option


class TransformInterpreter(Pass, name="transform-interpreter"):
    """Run the script of `transform` ops that the input holds on the rest of the input.

    The pass fails on a transform that irtool does not know, or that could change a result.

    # Rules for scripts

    Each value of a script is a *handle* to some of the program's ops. A transform that replaces
    its ops *consumes* their handles, and it is an error to use one afterwards. The table of
    dialects lists the transforms that irtool knows.

    Tiling and padding need structured ops on tensors. `vectorize` pads where `mlir-opt` would use
    a mask.
    """

    entry_point: str = option("__transform_main", "The name of the sequence to run.")
    debug_payload_root_tag: str = option(
        "", "Give the sequence the op with this transform.target_tag, and not the top op."
    )
    allow_inexact: bool = option(
        False, "Let transforms reduce floats in another order, and pad a sum with +0.0."
    )

    def run(self, root: Operation, remarks: Remarks) -> None:
        ops = root.walk()
        entry = self._entry(root, ops)
        script = Script(root, remarks, self.allow_inexact)
        script.call(entry, entry, [[self._payload(root, ops)]])

    def _entry(self, root: Operation, ops: list[Operation]) -> NamedSequence:
        sequences = {op.sym_name: op for op in reversed(ops) if isinstance(op, NamedSequence)}
        if self.entry_point in sequences:
            return sequences[self.entry_point]
        for op in ops:
            if isinstance(op, UnknownOp) and op.name == NamedSequence.name:
                raise unsupported(op)
        hint = suggestion(self.entry_point, sequences)
        raise IRError(f"there is no '{NamedSequence.name}' @{self.entry_point}{hint}", root.origin)

    def _payload(self, root: Operation, ops: list[Operation]) -> Operation:
        if not (tag := self.debug_payload_root_tag):
            return root
        tagged = [op for op in ops if op.attrs.get("transform.target_tag") is StringAttr(tag)]
        if len(tagged) != 1:
            message = f'one op must have transform.target_tag = "{tag}", but {len(tagged)} have it'
            raise IRError(message, (tagged[1] if tagged else root).origin)
        return tagged[0]
