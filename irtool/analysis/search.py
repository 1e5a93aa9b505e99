"""Asks one question of many nodes of a graph, in linear time for all of them together."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from typing import Generic, TypeVar

Node = TypeVar("Node", bound=Hashable)
T = TypeVar("T")


class Search(Generic[Node, T]):
    """Finds something at a node or at one that it leads to. Each is looked at only once."""

    def __init__(
        self,
        own: Callable[[Node], T | None],
        neighbours: Callable[[Node], Iterable[Node]],
    ) -> None:
        self._own, self._neighbours = own, neighbours
        self._found: dict[Node, T | None] = {}

    def __call__(self, start: Node) -> T | None:
        found, reached = self._found, [start]
        reached_from: dict[Node, list[Node]] = {start: []}
        for node in reached:
            if node in found:
                continue
            found[node] = self._own(node)
            for each in () if found[node] else self._neighbours(node):
                if each not in reached_from:
                    reached.append(each)
                reached_from.setdefault(each, []).append(node)
        hits = [node for node in reached if found[node]]
        for node in hits:
            for each in reached_from[node]:
                if not found[each]:
                    found[each] = found[node]
                    hits.append(each)
        return found[start]
