"""The base of ops whose syntax is too irregular for a format string."""

from __future__ import annotations

from irtool.ir.core import Operation
from irtool.syntax.draft import Draft
from irtool.syntax.op_parser import OpParser
from irtool.syntax.op_printer import OpPrinter


class CustomSyntax(Operation):
    @classmethod
    def parse(cls, p: OpParser, draft: Draft) -> None:
        """Read all that follows the op's name into `draft`."""
        raise NotImplementedError

    def print(self, p: OpPrinter) -> str:
        """All that follows the op's name, with its leading space."""
        raise NotImplementedError
