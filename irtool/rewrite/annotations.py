"""Reads one annotation at a time, since its neighbours may name what only a type checker sees."""

from typing import Any


def resolve(annotation: object, namespace: dict[str, Any]) -> Any:
    return eval(annotation, namespace) if isinstance(annotation, str) else annotation
