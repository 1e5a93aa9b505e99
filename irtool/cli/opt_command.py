"""The `irtool` command: turns flags into the settings of a job, and runs it."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Collection, Iterable
from typing import Any

import click

from irtool.cli.command import FAILED, UNCHECKED, BadText, Command
from irtool.cli.files import is_terminal, read_source, refuse_to_overwrite, write_output
from irtool.cli.opt_flags import SECTIONS
from irtool.cli.process import usable_cores
from irtool.cli.terminal import wants_colour
from irtool.driver.job import JobOutcome, run_job
from irtool.driver.settings import EMITTERS, Dumps, Emitter, Settings
from irtool.ir.diagnostics import IRError, suggestion
from irtool.ir.registry import dialects, installed_plugins, plugins
from irtool.ir.source import Source
from irtool.rewrite.manager import Pipeline
from irtool.rewrite.passes import Pass, is_pass_name, lookup_pass, pass_names
from irtool.syntax import PrintOptions

_PASS_FLAGS = "irtool.pass_flags"
_LEVELS = ("O2", "Ofast")


class OptCommand(Command):
    def extra_flags(self) -> Iterable[str]:
        return pass_names()

    def take_extra_flag(self, context: click.Context, name: str, value: str) -> bool:
        context.meta.setdefault(_PASS_FLAGS, []).append((name, value))
        return name in _LEVELS or is_pass_name(name)

    def advice_on(self, name: str) -> str:
        if name.startswith("O"):
            return f"; the levels are {' and '.join(f'-{level}' for level in _LEVELS)}"
        kinds = [_pass_class(each) for each in pass_names(installed=False)]
        owner = next((kind.name for kind in kinds if name in kind.options), None)
        return f"; it is an option, as in --{owner}={name}=..." if owner else ""

    def answer(self, ctx: click.Context) -> str | None:
        flags = ctx.params
        if flags["help"] or flags["list_passes"]:
            from irtool.cli import help

            topics = [name for name, _ in ctx.meta.get(_PASS_FLAGS, [])]
            if not (topics or flags["file"] == "-" or os.path.isfile(flags["file"])):
                topics = [flags["file"]]
            if not flags["help"]:
                return help.pass_listing()
            return "\n".join(map(help.explain, topics)) or help.overview()
        if flags["show_dialects"]:
            names = {*dialects, *installed_plugins("dialects")}
            return f"Available Dialects: {','.join(sorted(names))}\n"
        if flags["completion"]:
            from irtool.cli.completion import SCRIPTS

            return SCRIPTS[flags["completion"]]
        return super().answer(ctx)

    def run(self, ctx: click.Context) -> int:
        flags = ctx.params
        try:
            pipeline = _pipeline(flags["pass_pipeline"], ctx.meta.get(_PASS_FLAGS, []))
        except IRError as error:
            raise BadText(error) from None
        if flags["dump_pass_pipeline"]:
            from irtool.rewrite.pipeline_text import spell_pipeline

            click.echo(spell_pipeline(pipeline), err=True)
        settings = _settings(flags, pipeline)
        check = None
        if flags["check_equivalence"] or flags["prove"]:
            from irtool.cli.run_options import equivalence_check

            check = equivalence_check(flags, ctx.obj)
            settings = settings._replace(hooks=[*settings.hooks, check])
        if flags["show_distributions"]:
            from irtool.cli.distributions import ShowDistributions

            settings = settings._replace(hooks=[*settings.hooks, ShowDistributions(ctx.obj)])
        source = read_source(flags["file"], flags["max_input_size"])
        if flags["output"] != "-":
            refuse_to_overwrite(flags["output"], {"--inputs": flags["inputs"]})
        is_shown = flags["output"] == "-" and settings.emitter is None
        outcome = JobOutcome.FAILED

        def produce(write: Callable[[str], object]) -> bool:
            nonlocal outcome
            if is_shown and wants_colour(sys.stdout):
                from irtool.cli.highlighting import highlighted

                outcome = run_job(source, settings, lambda text: write(highlighted(text)), ctx.obj)
            else:
                outcome = run_job(source, settings, write, ctx.obj)
            return outcome is not JobOutcome.FAILED

        if not write_output(flags["output"], produce):
            return FAILED
        is_checked = (check is None or check.conclude()) and outcome is JobOutcome.SUCCEEDED
        return 0 if is_checked or flags["allow_unchecked"] else UNCHECKED


def _pass_class(name: str) -> type[Pass]:
    kind = lookup_pass(name)
    if kind is None:
        raise click.UsageError(f"there is no pass '{name}'{suggestion(name, pass_names())}")
    return kind


def _pipeline(text: str | None, pass_flags: list[tuple[str, str]]) -> Pipeline:
    if text is None:
        return Pipeline([step for name, options in pass_flags for step in _passes(name, options)])
    if pass_flags:
        flag = _spelled(pass_flags[0][0])
        raise click.UsageError(
            f"give either --pass-pipeline or pass flags such as {flag}, not both"
        )
    from irtool.rewrite.pipeline_text import parse_pipeline

    return parse_pipeline(Source("--pass-pipeline", text))


def _spelled(name: str) -> str:
    return f"-{name}" if name in _LEVELS else f"--{name}"


def _passes(name: str, options: str) -> list[Pass]:
    if name not in _LEVELS:
        return [_pass(name, options, name)]
    from irtool.passes.pipelines import optimizing_steps

    return [_pass(*step, name) for step in optimizing_steps(options, is_exact=name == "O2")]


def _pass(name: str, options: str, flag: str) -> Pass:
    if not options:
        return _pass_class(name)()
    from irtool.rewrite.pipeline_text import parse_pass

    return parse_pass(_pass_class(name), Source(_spelled(flag), options))


def _settings(flags: dict[str, Any], pipeline: Pipeline) -> Settings:
    emitter = _emitter(flags)
    separator = emitter and emitter.separator
    return Settings(
        pipeline=pipeline,
        printing=PrintOptions(
            generic=flags["mlir_print_op_generic"],
            local_scope=flags["mlir_print_local_scope"],
            debug_info=flags["mlir_print_debuginfo"],
            name_loc_as_prefix=flags["mlir_use_nameloc_as_prefix"],
            keep_names=flags["keep_names"],
            version=flags["mlir_version"] and int(flags["mlir_version"]),
            elide_elements_above=flags["mlir_elide_elementsattrs_if_larger"],
            elide_resources_above=flags["mlir_elide_resource_strings_if_larger"],
        ),
        emitter=emitter,
        split_marker=flags["split_input_file"] or "",
        output_marker=flags["output_split_marker"] if separator is None else separator,
        allow_unregistered=flags["allow_unregistered_dialect"],
        implicit_module=not flags["no_implicit_module"],
        verify_each=flags["verify_each"],
        verify_roundtrip=flags["verify_roundtrip"],
        verify_diagnostics=flags["verify_diagnostics"],
        remarks=flags["remarks"],
        dumps=_dumps(flags),
        diffs=flags["print_diff"],
        timing=flags["mlir_timing"],
        statistics=flags["mlir_pass_statistics"],
        processes=1 if flags["mlir_disable_threading"] or plugins else usable_cores(),
    )


def _emitter(flags: dict[str, Any]) -> Emitter | None:
    emitter = EMITTERS.get(flags["emit"])
    if emitter and emitter.is_binary:
        flag = f"--emit={flags['emit']}"
        if flags["split_input_file"]:
            raise click.UsageError(f"{flag} writes one binary file, so the input cannot be split")
        if flags["output"] == "-" and is_terminal(sys.stdout):
            raise click.UsageError(f"{flag} writes a binary file; name it with -o")
    if form := flags["opencl_metadata"]:
        if emitter is None or "opencl_metadata" not in emitter.options:
            raise click.UsageError("--opencl-metadata needs --emit=llvm or --emit=spirv")
        emitter = emitter._replace(options={"opencl_metadata": form})
    return emitter


def _dumps(flags: dict[str, Any]) -> Dumps:
    def chosen(when: str) -> Collection[str]:
        names = [name for text in flags[f"mlir_print_ir_{when}"] for name in text.split(",")]
        kinds = [_pass_class(name.strip()) for name in names]
        return pass_names() if flags[f"mlir_print_ir_{when}_all"] else {k.name for k in kinds}

    change, failure = flags["mlir_print_ir_after_change"], flags["mlir_print_ir_after_failure"]
    after = chosen("after") or (pass_names() if change or failure else ())
    return Dumps(chosen("before"), after, change, failure, flags["mlir_print_ir_module_scope"])


command = OptCommand("irtool", [click.Argument(["file"], default="-")], SECTIONS)
