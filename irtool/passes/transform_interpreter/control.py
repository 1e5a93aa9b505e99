"""The transforms that run other transforms."""

from __future__ import annotations

from collections.abc import Sequence

from irtool.dialects.transform import control
from irtool.ir.symbols import Symbols
from irtool.passes.transform_interpreter.script import TRANSFORMS, Payload, Script, failure, joined


@TRANSFORMS.register(control.Include)
def _include(script: Script, op: control.Include) -> Sequence[Payload]:
    callee = Symbols().lookup(op, op.target)
    if not isinstance(callee, control.NamedSequence):
        raise op.error(f"refers to @{op.target}, but there is no such named sequence")
    return script.call(op, callee, [script.payload(op, each) for each in op.operands])


@TRANSFORMS.register(control.Sequence)
def _sequence(script: Script, op: control.Sequence) -> Sequence[Payload]:
    args = [script.payload(op, each) for each in op.operands]
    return script.run(op, op.body.entry, args, suppress=op.failures == "suppress")


@TRANSFORMS.register(control.Foreach)
def _foreach(script: Script, op: control.Foreach) -> Sequence[Payload]:
    lists = [script.payload(op, each) for each in op.targets]
    if len(set(map(len, lists))) > 1 and not op.with_zip_shortest:
        raise failure(op, "needs handles of one length, or 'with_zip_shortest'")
    runs = [
        script.run(op, op.body.entry, [[each] for each in row]) for row in zip(*lists, strict=False)
    ]
    return joined(runs, len(op.results))
