"""The base of ops whose syntax is too irregular for a format string."""

from __future__ import annotations

from typing import ClassVar

from irtool.ir.core import Operation
from irtool.syntax.ops.parser import OpParser
from irtool.syntax.ops.printer import OpPrinter
from irtool.syntax.ops.state import OperationState


class NeedsGenericForm(Exception):
    """Raised by a `print`, before it prints anything, for an op that its syntax cannot spell."""


class CustomSyntax(Operation):
    """The base of an op that has no `syntax` string, and reads and prints itself.

    `parse` is a class method.
    """

    prints_by_signature: ClassVar[bool] = False
    """`print` uses only the op's signature, its operands' names and `p.region`, so its text can
    serve as a template."""

    @classmethod
    def parse(cls, p: OpParser, state: OperationState) -> None:
        """Read all that follows the op's name into `state`."""
        raise NotImplementedError

    def print(self, p: OpPrinter) -> str:
        """All that follows the op's name, with its leading space."""
        raise NotImplementedError
