"""The entry point of `irtool`."""

from typing import NoReturn

from irtool.cli.process import run_as_process


def main() -> NoReturn:
    run_as_process("irtool.cli.opt_command")
