"""A click command that reads flags as LLVM's tools do, and turns each failure into a message."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

import click

from irtool import __version__
from irtool.cli.files import write_stdout
from irtool.cli.flag import Flag
from irtool.cli.terminal import Terminal
from irtool.ir.diagnostics import Diagnostic, IRError, suggestion

FAILED = 1
BAD_USAGE = 2
UNCHECKED = 3
_CLOSED_PIPE = 141


class BadText(click.UsageError):
    """A fault at a place within an argument."""

    def __init__(self, error: IRError) -> None:
        super().__init__(error.diagnostic.message)
        self.diagnostic = error.diagnostic


class Command(click.Command):
    """Each flag takes one dash or two, is never abbreviated, and a switch takes `=0` or `=1`."""

    def __init__(
        self,
        name: str,
        arguments: Sequence[click.Argument],
        sections: Mapping[str, Sequence[Flag]],
        **settings: Any,
    ) -> None:
        flags = [flag for section in sections.values() for flag in section]
        super().__init__(name, params=[*arguments, *flags], add_help_option=False, **settings)
        self.sections = sections

    def execute(self, args: Sequence[str]) -> int:
        """Run on the standard streams, and return the exit status."""
        try:
            return self._execute(args, Terminal())
        except BrokenPipeError:
            return _CLOSED_PIPE
        except OSError:
            return FAILED

    def _execute(self, args: Sequence[str], terminal: Terminal) -> int:
        try:
            if not args and (line := os.environ.get("_IRTOOL_COMPLETE")):
                from irtool.cli.completion import completions

                words = completions(self, list(self.extra_flags()), line)
                write_stdout("".join(word + "\n" for word in words))
                return 0
            with self.make_context(self.name, list(args), obj=terminal) as context:
                return self.invoke(context)
        except click.exceptions.Exit as exit:
            return exit.exit_code
        except BadText as error:
            terminal.diagnostic(error.diagnostic)
            return BAD_USAGE
        except click.ClickException as error:
            terminal.diagnostic(Diagnostic("error", error.format_message()))
            return error.exit_code
        except IRError as error:
            terminal.diagnostic(error.diagnostic)
        except BrokenPipeError:
            raise
        except MemoryError:
            with suppress(MemoryError):
                terminal.diagnostic(Diagnostic("error", "out of memory"))
        except (Exception, SystemExit) as error:  # A plugin may call `sys.exit`.
            terminal.crashed(error, self.name or "")
        return FAILED

    def invoke(self, ctx: click.Context) -> int:
        if (answer := self.answer(ctx)) is None:
            return self.run(ctx)
        write_stdout(answer)
        return 0

    def answer(self, ctx: click.Context) -> str | None:
        """The reply to a flag that asks about the command itself."""
        if ctx.params["help"]:
            return ctx.get_help() + "\n"
        return f"irtool {__version__}\n" if ctx.params["version"] else None

    def run(self, ctx: click.Context) -> int:
        """Do the command's work, and return the exit status."""
        raise NotImplementedError

    def extra_flags(self) -> Iterable[str]:
        """The names of flags that click does not know, and that `take_extra_flag` gets in order."""
        return ()

    def take_extra_flag(self, context: click.Context, name: str, value: str) -> bool:
        """Returns whether `name` is one."""
        return False

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        flags = {n.lstrip("-"): p for p in self.params if isinstance(p, Flag) for n in p.opts}
        options: list[str] = []
        operands: list[str] = []
        others: list[str] = []
        plugin_targets: list[str] = []
        rest = iter(args)
        for arg in rest:
            name, equals, value = _split(arg)
            if arg == "--":
                operands += rest
            elif arg == "-" or not arg.startswith("-"):
                operands.append(arg)
            elif name == "help" and value:
                options.append("--help")
                operands.append(value)
            elif name in flags and not flags[name].is_ordered:
                _add_option(options, flags[name], value if equals else None, rest)
                if flags[name].metavar == "PLUGIN":
                    plugin_targets.append(options[-1])
            else:
                others.append(arg)
        if plugin_targets:
            _load_plugins(plugin_targets, flags)
        for arg in others:
            name, _, value = _split(arg)
            if not self.take_extra_flag(ctx, name, value):
                known = [f"--{each}" for each in (*flags, *self.extra_flags()) if len(each) > 1]
                hint = self.advice_on(name) or suggestion(f"--{name}", known)
                hint = hint or f"; see `{self.name} --help`"
                raise click.UsageError(f"there is no flag '{arg.partition('=')[0]}'{hint}")
        return super().parse_args(ctx, [*options, "--", *operands])

    def advice_on(self, name: str) -> str:
        """What follows the message that there is no such flag, if not a suggestion."""
        return ""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, flags in self.sections.items():
            with formatter.section(title):
                formatter.write_dl([flag.help_row() for flag in flags], col_max=31)


def _split(arg: str) -> tuple[str, str, str]:
    return arg.removeprefix("-").removeprefix("-").partition("=")


def _load_plugins(targets: Sequence[str], flags: Collection[str]) -> None:
    from irtool.driver.plugins import load_plugin
    from irtool.rewrite.passes import is_pass_name

    for target in targets:
        load_plugin(target)
        if hidden := next(filter(is_pass_name, flags), None):
            raise IRError(f"a pass in '{target}' needs another name: --{hidden} is a flag")


def _add_option(options: list[str], flag: Flag, value: str | None, rest: Iterator[str]) -> None:
    """Spell one flag as click wants it."""
    name = max(flag.opts, key=len)
    if flag.is_flag:
        if value is None or click.BOOL.convert(value, flag, None):
            options.append(name)
        else:
            options[:] = [each for each in options if each != name]
        return
    if flag.bare:
        value = value or flag.bare
    elif value is None:
        value = next(rest, None)
    if value is None:
        raise click.UsageError(f"'{name}' needs a value, as in `{name} {flag.metavar}`")
    options += [name, value]
