"""Text to IR and back, and the assembly formats that ops declare."""

from irtool.syntax.ops.printer import PrintOptions
from irtool.syntax.parser import parse
from irtool.syntax.printer import print_op, print_pieces

__all__ = ["PrintOptions", "parse", "print_op", "print_pieces"]
