"""Shell completion. The shell's script runs the command with its line in a variable."""

from __future__ import annotations

import re
from collections.abc import Iterable

import click

from irtool.cli.flag import Flag
from irtool.rewrite.passes import lookup_pass

# With no candidate, each falls back on file names.
SCRIPTS = {
    "bash": r"""_irtool() {
  local line=${COMP_LINE:0:COMP_POINT} IFS=$'\n'
  local word=${line##* }
  COMPREPLY=($(_IRTOOL_COMPLETE=$line "${1/#\~/$HOME}" 2>/dev/null))
  [[ ${COMPREPLY[0]} == *= ]] && compopt -o nospace 2>/dev/null
  COMPREPLY=("${COMPREPLY[@]#"${word%"$2"}"}")
}
complete -o default -F _irtool irtool irtool-run irtool-reduce
""",
    "zsh": r"""_irtool() {
  local line="${words[1,CURRENT-1]} $PREFIX"
  local -a found=(${(f)"$(_IRTOOL_COMPLETE=$line ${~words[1]} 2>/dev/null)"})
  if (( $#found )); then
    compadd -S '' -- ${(M)found:#*=}
    compadd -- ${found:#*=}
  else
    compset -P '-*='
    _files
  fi
}
compdef _irtool irtool irtool-run irtool-reduce
""",
    "fish": r"""for name in irtool irtool-run irtool-reduce
  complete -c $name -a "(_IRTOOL_COMPLETE=(commandline -cp) $name 2>/dev/null)"
end
""",
}


def completions(command: click.Command, passes: list[str], line: str) -> list[str]:
    """What the last word of `line` may become. No plugin file is run to find out."""
    *earlier, word = re.split(r"\s+", line)
    flags = {name: p for p in command.params if isinstance(p, Flag) for name in p.opts}
    name, equals, value = word.partition("=")
    previous = flags.get(earlier[-1]) if earlier else None
    found: Iterable[str]
    if not word.startswith("-"):
        found = _values(previous, passes, word) if previous and not previous.bare else ()
    elif not equals:
        found = [*(each for each in flags if each[0] == "-"), *(f"--{each}" for each in passes)]
    elif name in flags:
        found = [f"{name}={each}" for each in _values(flags[name], passes, value)]
    else:
        found = [f"{name}={each}" for each in _options(name.lstrip("-"), value)]
    return sorted(each for each in found if each.startswith(word))


def _values(flag: Flag, passes: list[str], typed: str) -> Iterable[str]:
    if isinstance(flag.type, click.Choice):
        return map(str, flag.type.choices)
    if flag.metavar == "PASSES" or flag.name == "help":
        return [typed[: typed.rfind(",") + 1] + name for name in passes]
    return ()


def _options(pass_name: str, typed: str) -> list[str]:
    kind = lookup_pass(pass_name)
    options = kind.options if kind else {}
    name, equals, _ = typed.partition("=")
    if not equals:
        return [each.name + ("" if each.kind is bool else "=") for each in options.values()]
    choices = options[name].placeholder.split("|") if name in options else []
    return [f"{name}={choice}" for choice in choices if len(choices) > 1]
