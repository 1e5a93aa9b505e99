"""What a job is asked to do."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from irtool.driver.chunks import DEFAULT_MARKER
from irtool.rewrite.manager import Hook, Pipeline
from irtool.syntax import PrintOptions


class Emitter(NamedTuple):
    """A form of output, loaded on first use."""

    module: str
    """Has `emit(root, printing)`, which returns text or bytes, or raises an IRError."""
    is_binary: bool = False
    options: Mapping[str, str] = {}
    """The further keywords that `emit` takes, with their values."""
    separator: str | None = None
    """The line between two chunks, where the split marker will not do."""


_OPENCL = {"opencl_metadata": "short"}
EMITTERS = {
    "checks": Emitter("irtool.export.check_lines", separator=""),
    "llvm": Emitter("irtool.export.llvm_ir", options=_OPENCL),
    "spirv": Emitter("irtool.export.spirv", is_binary=True, options=_OPENCL),
}
"""The choices of `--emit` besides `mlir`."""


class Dumps(NamedTuple):
    """Around which passes, by name, to log the IR."""

    before: Collection[str] = ()
    after: Collection[str] = ()
    only_after_change: bool = False
    only_after_failure: bool = False
    whole_module: bool = False


class Settings(NamedTuple):
    pipeline: Pipeline = Pipeline()
    printing: PrintOptions = PrintOptions()
    emitter: Emitter | None = None
    """None prints MLIR."""
    split_marker: str = ""
    output_marker: str = DEFAULT_MARKER
    allow_unregistered: bool = False
    implicit_module: bool = True
    verify_each: bool = True
    verify_roundtrip: bool = False
    verify_diagnostics: str | None = None
    """`all` or `only-expected`."""
    remarks: bool = False
    dumps: Dumps = Dumps()
    diffs: bool = False
    timing: bool = False
    statistics: bool = False
    processes: int = 1
    """How many forked processes may share the chunks."""
    hooks: Sequence[Hook] = ()
    """More hooks. Each sees a pass's result after it is verified."""
