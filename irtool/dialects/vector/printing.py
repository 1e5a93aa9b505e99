"""`vector.print`."""

from __future__ import annotations

from irtool.dialects.vector.rules import in_angles
from irtool.ir.attributes import Enumeration
from irtool.ir.constraints import ANY_TYPE
from irtool.ir.core import Operation
from irtool.ir.fields import Attr, OptionalAttr, OptionalOperand
from irtool.ir.kinds import STRING

MARKS = {"no_punctuation": "", "newline": "\n", "comma": ", ", "open": "( ", "close": " )"}
PUNCTUATION = Enumeration("vector.punctuation", MARKS)


class Print(Operation, name="vector.print"):
    """Prints a number or a vector and then `punctuation`, or else a string as it is."""

    source = OptionalOperand(ANY_TYPE)
    punctuation = Attr(in_angles(PUNCTUATION), default=PUNCTUATION("newline"))
    text = OptionalAttr(STRING, key="stringLiteral")

    syntax = (
        "($source^ `:` type($source))? oilist(`str` $text | `punctuation` $punctuation) attr-dict"
    )
