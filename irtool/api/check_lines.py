"""Prints IR as the FileCheck lines that match it."""

from __future__ import annotations

import re

from irtool.ir.core import Operation
from irtool.syntax import PrintOptions, print_op


def emit(root: Operation, printing: PrintOptions) -> str:
    lines = filter(str.strip, print_op(root, printing).split("\n"))
    return "".join(
        "// CHECK: " + re.sub(r"\[\[|\{\{", r"{{\\\g<0>}}", line) + "\n" for line in lines
    )
