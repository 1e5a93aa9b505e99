"""Turns the flags that both commands have for running programs into options."""

from __future__ import annotations

from typing import Any

from irtool.cli.terminal import Terminal
from irtool.driver.arrays import load_arrays
from irtool.driver.hooks.equivalence import StrictEquivalenceCheck
from irtool.interp.options import CheckOptions, Limits
from irtool.interp.values.numerics import Array


def limits_from(flags: dict[str, Any], defaults: Limits) -> Limits:
    steps, memory = flags["max_steps"], flags["max_memory"]
    limits = Limits(steps) if steps else defaults
    return limits._replace(memory=defaults.memory if memory is None else memory)


def arrays_from(path: str | None, limits: Limits) -> dict[str, Array] | None:
    return None if path is None else load_arrays(path, limits.memory)


def check_options(flags: dict[str, Any], terminal: Terminal) -> CheckOptions:
    defaults = CheckOptions()
    limits = limits_from(flags, defaults.limits)
    return CheckOptions(
        trials=flags["trials"] or defaults.trials,
        seed=flags["seed"],
        limits=limits,
        inputs=arrays_from(flags["inputs"], limits),
        progress=terminal.progress.show,
        grid=flags["grid"],
        no_alias=flags["no_alias"],
    )


def equivalence_check(flags: dict[str, Any], terminal: Terminal) -> StrictEquivalenceCheck:
    return StrictEquivalenceCheck(check_options(flags, terminal), terminal.log)
