"""Loads and stores."""

from __future__ import annotations

from irtool.dialects import memref
from irtool.interp.compiled.source import RULES, Source
from irtool.interp.compiled.structures import element_access


@RULES.register(memref.Load)
def _load(source: Source, op: memref.Load, result: str, _: str, *indices: str) -> list[str] | None:
    return element_access(source, op.operands[0], indices, result, writes=False)


@RULES.register(memref.Store)
def _store(source: Source, op: memref.Store, value: str, _: str, *indices: str) -> list[str] | None:
    return element_access(source, op.operands[1], indices, value, writes=True)
