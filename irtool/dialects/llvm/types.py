"""Makes and reads `!llvm.ptr` and its kin, which stay opaque types so that all pass through."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from irtool.ir.floats import FORMATS
from irtool.ir.types import FloatType, FunctionType, IntegerType, OpaqueType, Type, VectorType

_PREFIX = "!llvm."
_DEEPEST = 64
_POINTER = re.compile(r"ptr(?:<(\d{1,7})>)?")
_STRUCT = re.compile(r"struct<\((.*)\)>")
_ARRAY = re.compile(r"array<(\d{1,18}) ?x ?(.+)>")
_OWN = re.compile(r"ptr|(?:ptr|struct|array|target)<.*>")
_VECTOR = re.compile(r"vector<([1-9]\d{0,8})x(\w+)>")


def _inner_text(type: Type) -> str:
    """How `type` is spelled inside another of LLVM's types."""
    return (type.text if isinstance(type, OpaqueType) else str(type)).removeprefix(_PREFIX)


def _match(pattern: re.Pattern[str], type: Type) -> re.Match[str] | None:
    if isinstance(type, OpaqueType) and type.text.startswith(_PREFIX) and not type.references:
        return pattern.fullmatch(type.text, len(_PREFIX))
    return None


def _read(text: str) -> Type | None:
    text = text.strip().removeprefix(_PREFIX)
    if re.fullmatch(r"i[1-9]\d{0,5}", text):
        return IntegerType(int(text[1:]))
    if text in FORMATS:
        return FloatType(text)
    if (vector := _VECTOR.fullmatch(text)) and (element := _read(vector[2])):
        return VectorType([int(vector[1])], element)
    return OpaqueType(_PREFIX + text) if _OWN.fullmatch(text) else None


def _split(text: str, mark: str) -> list[str]:
    """The parts between each `mark` outside all brackets; none if those nest too deeply."""
    parts, start, depth = [], 0, 0
    for found in re.finditer(r'"(?:[^"\\]|\\.)*"|[<>(),]', text):
        if found[0] == mark and not depth:
            parts.append(text[start : found.start()])
            start = found.end()
        depth += (found[0] in "<(") - (found[0] in ">)")
        if depth > _DEEPEST:
            return [""]
    return [*parts, text[start:]]


def _read_list(text: str) -> tuple[Type, ...] | None:
    types = [_read(part) for part in _split(text, ",")] if text else []
    return None if None in types else tuple(filter(None, types))


def same_type(first: Type, second: Type) -> bool:
    """Whether the two are spellings of one type."""

    def plain(type: OpaqueType) -> str:
        return type.text.replace(_PREFIX, "").replace("ptr<0>", "ptr").replace(" ", "")

    if isinstance(first, OpaqueType) and isinstance(second, OpaqueType):
        return first is second or plain(first) == plain(second)
    return first is second


def pointer(space: int = 0) -> Type:
    return OpaqueType(f"{_PREFIX}ptr<{space}>" if space else f"{_PREFIX}ptr")


def address_space(type: Type) -> int | None:
    """None unless `type` is a pointer."""
    found = _match(_POINTER, type)
    return int(found[1] or 0) if found else None


def struct(members: Iterable[Type]) -> Type:
    return OpaqueType(f"{_PREFIX}struct<({', '.join(map(_inner_text, members))})>")


@lru_cache(maxsize=256)
def struct_members(type: Type) -> Sequence[Type] | None:
    """None unless `type` is a struct that is neither named nor packed."""
    found = _match(_STRUCT, type)
    return _read_list(found[1]) if found else None


def array_parts(type: Type) -> tuple[int, Type] | None:
    """The length and the element type, if `type` is an array."""
    found = _match(_ARRAY, type)
    element = _read_list(found[2]) if found else None
    return (int(found[1]), element[0]) if found and element and len(element) == 1 else None


def member_type(type: Type, position: Iterable[int]) -> Type | None:
    """The type at `position` in nested structs and arrays, if there is one."""
    for index in position:
        members, array = struct_members(type), array_parts(type)
        if members and 0 <= index < len(members):
            type = members[index]
        elif array and 0 <= index < array[0]:
            type = array[1]
        else:
            return None
    return type


def function(inputs: Iterable[Type], results: Sequence[Type]) -> Type:
    result = _inner_text(results[0]) if results else "void"
    return OpaqueType(f"{_PREFIX}func<{result} ({', '.join(map(_inner_text, inputs))})>")


@lru_cache(maxsize=256)
def signature_of(type: Type) -> FunctionType | None:
    """None unless `type` is a function type with a fixed number of arguments."""
    found = _match(re.compile(r"func<(.*)\)>"), type)
    parts = _split(found[1], "(") if found else []
    if len(parts) != 2:
        return None
    returns_nothing = parts[0].strip().removeprefix(_PREFIX) == "void"
    inputs, results = _read_list(parts[1]), () if returns_nothing else _read_list(parts[0])
    if inputs is None or results is None or len(results) > 1:
        return None
    return FunctionType(inputs, results)
