"""The `loc(...)` attributes that a front end attaches to ops and block arguments."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Self

from irtool.ir.attributes import Attribute


class Location(Attribute):
    __slots__ = ()


class UnknownLoc(Location):
    __slots__ = ()

    def __new__(cls) -> Self:
        return cls._intern()


UNKNOWN_LOC = UnknownLoc()


class FileLoc(Location):
    """A point in a file, or a range; a point's end is its start."""

    __slots__ = __match_args__ = ("file", "line", "column", "end_line", "end_column")
    file: str
    line: int
    column: int
    end_line: int
    end_column: int

    def __new__(
        cls,
        file: str,
        line: int,
        column: int = 0,
        end_line: int | None = None,
        end_column: int | None = None,
    ) -> Self:
        end_line = line if end_line is None else end_line
        end_column = column if end_column is None else end_column
        return cls._intern(file, line, column, end_line, end_column)


class NameLoc(Location):
    __slots__ = __match_args__ = ("name", "child")
    name: str
    child: Location

    def __new__(cls, name: str, child: Location = UNKNOWN_LOC) -> Self:
        return cls._intern(name, child)


class CallSiteLoc(Location):
    __slots__ = __match_args__ = ("callee", "caller")
    callee: Location
    caller: Location

    def __new__(cls, callee: Location, caller: Location) -> Self:
        return cls._intern(callee, caller)


class FusedLoc(Location):
    __slots__ = __match_args__ = ("locations", "metadata")
    locations: tuple[Location, ...]
    metadata: Attribute | None

    def __new__(cls, locations: Iterable[Location], metadata: Attribute | None = None) -> Self:
        return cls._intern(tuple(locations), metadata)


class DialectLoc(Location):
    """A location that a dialect defines, as in `loc(#dialect.span<...>)`."""

    __slots__ = __match_args__ = ("attribute",)
    attribute: Attribute

    def __new__(cls, attribute: Attribute) -> Self:
        return cls._intern(attribute)


def fuse(locations: Iterable[Location], metadata: Attribute | None = None) -> Location:
    """One location for all of these, without repeats, unknowns or needless nesting."""
    unique: dict[Location, None] = {}
    for location in locations:
        if isinstance(location, FusedLoc) and location.metadata is metadata:
            unique |= dict.fromkeys(location.locations)
        elif location is not UNKNOWN_LOC:
            unique[location] = None
    parts = list(unique) or [UNKNOWN_LOC]
    return parts[0] if len(parts) == 1 and metadata is None else FusedLoc(parts, metadata)


def find_name(location: Location) -> str | None:
    """The name of the first `NameLoc` in `location`, outermost first."""
    pending, seen = [location], set()
    while pending:
        location = pending.pop()
        if location in seen:
            continue
        seen.add(location)
        if isinstance(location, NameLoc):
            return location.name
        if isinstance(location, CallSiteLoc):
            pending += (location.caller, location.callee)
        elif isinstance(location, FusedLoc):
            pending += reversed(location.locations)
    return None
