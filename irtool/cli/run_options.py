"""Turns the flags that the commands have for running programs into options."""

from __future__ import annotations

from typing import Any

import click

from irtool.cli.terminal import Terminal
from irtool.driver.arrays import load_arrays
from irtool.driver.hooks.equivalence import StrictEquivalenceCheck
from irtool.interp.options import CheckOptions, Limits, proof_budget
from irtool.interp.values.numerics import Array


def limits_from(flags: dict[str, Any], defaults: Limits) -> Limits:
    steps, memory = flags["max_steps"], flags["max_memory"]
    limits = Limits(steps) if steps else defaults
    return limits._replace(memory=defaults.memory if memory is None else memory)


def arrays_from(path: str | None, limits: Limits) -> dict[str, Array] | None:
    return None if path is None else load_arrays(path, limits.memory)


def check_options(flags: dict[str, Any], terminal: Terminal) -> CheckOptions:
    """For a command that only tests."""
    if flags["trials"] == 0:
        raise click.UsageError("--trials 0 goes only with --compare or --check-equivalence")
    return _options(flags, terminal)


def _options(flags: dict[str, Any], terminal: Terminal) -> CheckOptions:
    defaults = CheckOptions()
    limits = limits_from(flags, defaults.limits)
    return CheckOptions(
        trials=defaults.trials if flags["trials"] is None else flags["trials"],
        seed=flags["seed"],
        limits=limits,
        inputs=arrays_from(flags["inputs"], limits),
        progress=terminal.progress.show,
        grid=flags["grid"],
        no_alias=flags["no_alias"],
    )


def proving_options(flags: dict[str, Any], terminal: Terminal) -> CheckOptions:
    options, needs_proof = _options(flags, terminal), flags["prove"]
    budget = proof_budget(flags["proof_budget"], needs_proof)
    return options._replace(proof_budget=budget, needs_proof=needs_proof)


def equivalence_check(flags: dict[str, Any], terminal: Terminal) -> StrictEquivalenceCheck:
    return StrictEquivalenceCheck(proving_options(flags, terminal), terminal.log)
