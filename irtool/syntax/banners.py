"""The line that compilers put ahead of each dump in a log of their passes."""

import re

BANNER = re.compile(r"^// -----//.*IR Dump", re.MULTILINE)
