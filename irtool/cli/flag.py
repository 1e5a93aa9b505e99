"""Flags as LLVM's tools spell them, and the flags that several commands have."""

from __future__ import annotations

import re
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


def flag(names: str, help: str, metavar: str | None = None, **settings: Any) -> Flag:
    """Without a `metavar`, a switch."""
    if metavar is None:
        settings["is_flag"] = True
    return Flag(names.split(), help=help, metavar=metavar, **settings)


def byte_count(text: str) -> int:
    match = re.fullmatch(r"(\d+) ?([kmgt]?)(?:i?b)?", text.lower())
    if match is None:
        raise ValueError(f"'{text}' is not a size such as 500M or 8G")
    return int(match[1]) << 10 * " kmgt".index(match[2] or " ")


def grid_size(text: str) -> tuple[int, ...]:
    if not re.fullmatch(r"[1-9]\d{0,8}([,x][1-9]\d{0,8}){0,2}", text):
        raise ValueError(f"'{text}' is not a grid such as 8 or 4,2,1")
    return (*map(int, re.split("[,x]", text)), 1, 1)[:3]


_COUNT = click.IntRange(1)
_ANY_COUNT = click.IntRange(0)

RUN_FLAGS = [
    flag("--inputs", "Run on the arrays in0, in1..., not on random ones.", "FILE.npz"),
    flag("--grid", "Run this many programs of a Triton kernel.", "X[,Y[,Z]]", type=grid_size),
    flag("--seed", "Choose other random inputs.", "N", type=_ANY_COUNT, default=0),
    flag("--trials", "Compare on up to N inputs (default: 64), or 0.", "N", type=_ANY_COUNT),
    flag("--no-alias", "Compare as if no memref or pointer arguments overlap."),
    flag("--max-steps", "Stop a run after N steps.", "N", type=_COUNT),
    flag("--max-memory", "Stop a run that needs more than this.", "SIZE", type=byte_count),
]

PROOF_FLAGS = [
    flag("--prove", "Try harder to prove, and exit with 3 unless all is proved."),
    flag("--proof-budget", "The solver's work for a function; 0 is none.", "N", type=_ANY_COUNT),
]

PLUGIN_FLAGS = [
    flag(
        "--load-pass-plugin", "Add the passes of a Python file or module.", "PLUGIN", multiple=True
    ),
    flag(
        "--load-dialect-plugin", "Add the ops of a Python file or module.", "PLUGIN", multiple=True
    ),
]

ALLOW_UNCHECKED = flag("--allow-unchecked", "Exit with 0, not 3, if something was not checked.")
MAX_INPUT_SIZE = flag(
    "--max-input-size",
    "Raise the limit of 2G.",
    "SIZE",
    type=byte_count,
    default="2G",
    details="Larger input is refused. A pipe is read that far first.",
)
VERSION = flag("--version", "Show the version.")
HELP = flag("-h --help", "Show this help.")
