"""What passes are made of: the builder, patterns and their driver, remarks, and `Pass`."""

from irtool.rewrite.builder import Builder, Listener
from irtool.rewrite.options import option
from irtool.rewrite.passes import Pass
from irtool.rewrite.patterns import Outcome, Pattern, pattern
from irtool.rewrite.remarks import Declined, Remarks
from irtool.rewrite.worklist import rewrite

__all__ = [
    "Builder",
    "Declined",
    "Listener",
    "Outcome",
    "Pass",
    "Pattern",
    "Remarks",
    "option",
    "pattern",
    "rewrite",
]
