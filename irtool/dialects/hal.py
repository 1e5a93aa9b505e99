"""The attribute of IREE's `hal` dialect that describes a target."""

from __future__ import annotations

from irtool.ir.attributes import DialectAttr, DictAttr


class ExecutableTarget(DialectAttr, name="hal.executable.target"):
    backend: str
    format: str
    configuration: DictAttr | None = None

    syntax = "`<` $backend `,` $format (`,` $configuration^)? `>`"
    lenient = True
