"""Pieces of Markdown that the generated pages share."""

import re
from importlib import import_module

NOTICE = "<!-- `make docs` writes this page from the declarations. -->"


def table(header, rows):
    def line(cells):
        return "| " + " | ".join(" ".join(c.split()).replace("|", r"\|") for c in cells) + " |"

    return "\n".join([line(header), "|---" * len(header) + "|", *map(line, rows)])


def prose(text):
    """Markdown would take `<...>` outside backticks for a tag."""
    return re.sub(r"(``.*?``|`[^`]*`)|<", lambda match: match[1] or r"\<", text)


def module_sections(name):
    """The docstring of a module of irtool, from its first heading on."""
    text = import_module(f"irtool.{name}").__doc__
    return re.sub(r"(?m)^# ", "## ", prose(text[text.index("\n# ") :].strip()))
