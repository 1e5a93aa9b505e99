"""What `%names` and `^names` stand for while a document is being read."""

from __future__ import annotations

from irtool.ir.core import Block, Value
from irtool.ir.diagnostics import IRError
from irtool.ir.types import Type
from irtool.ir.unknown import UNKNOWN_TYPE
from irtool.syntax.scanner import Document


class Contradiction(IRError):
    """A fault that is no matter of spelling, so it makes no op foreign."""


class _RegionScope:
    __slots__ = ("blocks", "may_shadow", "shadowed", "undefined_blocks")

    def __init__(self, may_shadow: bool) -> None:
        self.may_shadow = may_shadow
        self.shadowed: dict[str, Value | None] = {}
        """Each name defined here, with what it meant outside."""
        self.blocks: dict[str, Block] = {}
        self.undefined_blocks: dict[str, int] = {}


class Scopes:
    """Values go by their spelling at a use: `%x`, and `%x#1` for a later one of a group."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._tokens = document.tokens
        self.values: dict[str, Value] = {}
        self.forward: dict[str, tuple[Value, int]] = {}
        """Stand-ins for the values that are used but not yet defined, each with its first use."""
        self._resolved: dict[Value, Value] = {}
        """Stand-ins are replaced at the end, so that an op with many is rewritten once."""
        self._regions = [_RegionScope(may_shadow=False)]

    def _error(self, message: str, position: int) -> IRError:
        return IRError(message, (self._document, position))

    def enter(self, may_shadow: bool = False) -> None:
        """Start a region. With `may_shadow`, it and those inside may reuse outer names."""
        self._regions.append(_RegionScope(may_shadow or self._regions[-1].may_shadow))

    def leave(self) -> None:
        scope = self._regions.pop()
        for name, position in scope.undefined_blocks.items():
            raise self._error(f"no block {name} is defined in this region", position)
        for name, outer in scope.shadowed.items():
            if outer is None:
                del self.values[name]
            else:
                self.values[name] = outer

    def mark(self) -> tuple[int, int]:
        return len(self._regions), len(self.forward)

    def roll_back(self, mark: tuple[int, int]) -> None:
        """Forget the regions entered and the stand-ins made since `mark`."""
        region_count, forward_count = mark
        while len(self._regions) > region_count:
            self._regions[-1].undefined_blocks.clear()
            self.leave()
        while len(self.forward) > forward_count:
            self.forward.popitem()

    def finish(self) -> None:
        for name, (_, position) in self.forward.items():
            raise self._error(f"the value {name} is never defined", position)
        resolved = self._resolved
        for user in dict.fromkeys(user for stand_in in resolved for user in stand_in.users):
            user.set_operands([resolved.get(value, value) for value in user.operands])
        self.leave()

    def use(self, position: int, type: Type) -> Value:
        value = self.values.get(self._tokens[position])
        if value is not None and value.type is type:
            return value
        return self.use_named(self._tokens[position], position, type)

    def use_named(self, name: str, position: int, type: Type) -> Value:
        name = name.removesuffix("#0")
        value = self.values.get(name)
        if value is None:
            group = name.partition("#")[0]
            if group in self.values:
                raise self._error(f"{group} has no result #{name.partition('#')[2]}", position)
            value = self.forward.setdefault(name, (Value(type), position))[0]
        if value.type is UNKNOWN_TYPE:
            value.type = type
        elif value.type is not type and type is not UNKNOWN_TYPE:
            raise self._error(f"{name} is used as {type}, but its type is {value.type}", position)
        return value

    def define(self, name: str, value: Value, position: int) -> None:
        scope = self._regions[-1]
        outer = self.values.get(name)
        if outer is not None and (name in scope.shadowed or not scope.may_shadow):
            raise Contradiction(f"{name} is defined a second time", (self._document, position))
        scope.shadowed[name] = outer
        self.values[name] = value
        if name in self.forward:
            stand_in, first_use = self.forward.pop(name)
            self._resolved[stand_in] = self.use_named(name, first_use, stand_in.type)

    def use_block(self, position: int) -> Block:
        name, scope = self._tokens[position], self._regions[-1]
        if name not in scope.blocks:
            scope.blocks[name] = Block()
            scope.undefined_blocks[name] = position
        return scope.blocks[name]

    def define_block(self, position: int) -> Block:
        block = self.use_block(position)
        block.name = self._tokens[position]
        if self._regions[-1].undefined_blocks.pop(block.name, None) is None:
            raise self._error(f"the block {block.name} is defined a second time", position)
        return block
