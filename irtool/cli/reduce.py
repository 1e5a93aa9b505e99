"""The entry point of `irtool-reduce`."""

from typing import NoReturn

from irtool.cli.process import run_as_process


def main() -> NoReturn:
    run_as_process("irtool.cli.reduce_command")
