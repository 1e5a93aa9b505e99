"""A flag as LLVM's tools spell it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import click


class Flag(click.Option):
    """With `bare`, the value is optional, and attaches only with `=`."""

    def __init__(self, names: Sequence[str], bare: str | None = None, **settings: Any) -> None:
        super().__init__(names, **settings)
        self.bare = bare

    def help_row(self) -> tuple[str, str]:
        value = f"[={self.metavar}]" if self.bare else f" {self.metavar}" if self.metavar else ""
        return ", ".join(self.opts) + value, self.help or ""
