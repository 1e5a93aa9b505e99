"""The entry point of `irtool-run`."""

from typing import NoReturn

from irtool.cli.process import run_as_process


def main() -> NoReturn:
    run_as_process("irtool.cli.run_command")
