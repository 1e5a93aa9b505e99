"""A flag as LLVM's tools spell it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import click


class Flag(click.Option):
    """With `bare`, the value is optional, and attaches only with `=`.

    One that `is_ordered` is kept from click, because its place among the pass flags matters.
    `details` follow the one line of help in `--help NAME` and in the reference page.
    """

    def __init__(
        self,
        names: Sequence[str],
        bare: str | None = None,
        is_ordered: bool = False,
        details: str = "",
        **settings: Any,
    ) -> None:
        super().__init__(names, **settings)
        self.bare = bare
        self.details = details
        self.is_ordered = is_ordered

    def help_row(self) -> tuple[str, str]:
        value = f"[={self.metavar}]" if self.bare else f" {self.metavar}" if self.metavar else ""
        return ", ".join(self.opts) + value, self.help or ""
