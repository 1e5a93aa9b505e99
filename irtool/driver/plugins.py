"""Loads a file or a module that defines passes and ops."""

from __future__ import annotations

import os
import sys
from importlib import import_module
from importlib.machinery import SourceFileLoader
from importlib.util import find_spec, module_from_spec, spec_from_loader
from types import ModuleType

import irtool.dialects
import irtool.passes  # noqa: F401
from irtool.ir import registry
from irtool.ir.diagnostics import IRError, reason_of, suggestion
from irtool.rewrite.passes import Pass
from irtool.syntax.formats.compiler import syntax_of


def load_plugin(target: str) -> None:
    """`target` is the path of a Python file, or the name of a module that can be imported."""
    is_name = all(part.isidentifier() for part in target.split("."))
    if target.endswith((".so", ".dylib", ".dll")):
        raise IRError(f"'{target}' is compiled code; a plugin of irtool is a Python file")
    if is_name and not target.endswith(".py") and not os.path.isfile(target):
        module = _import(target)
    else:
        module = _run_file(target)
    for kind in vars(module).values():
        is_pass = isinstance(kind, type) and issubclass(kind, Pass) and kind is not Pass
        if is_pass and not hasattr(kind, "name") and not kind.__subclasses__():
            example = f'class {kind.__name__}(Pass, name="my-pass")'
            raise IRError(f"a pass in '{target}' needs a name, as in `{example}`")
    _adopt_ops()


def _import(name: str) -> ModuleType:
    registry.plugins[name.partition(".")[0]] = name
    try:
        return import_module(name)
    except ModuleNotFoundError as error:
        if not f"{name}.".startswith(f"{error.name}."):
            raise
        raise IRError(f"cannot load the plugin '{name}': no file or module has that name") from None


def _run_file(path: str) -> ModuleType:
    real_path = os.path.realpath(path)
    folder, file_name = os.path.split(real_path)
    for loaded in list(sys.modules.values()):
        if getattr(loaded, "__dict__", {}).get("__file__") == real_path:
            registry.plugins[loaded.__name__.partition(".")[0]] = real_path
            return loaded
    source = _read(path)
    if folder not in sys.path:
        sys.path.append(folder)  # for the files beside it, which must not hide a library
    name = os.path.splitext(file_name)[0].replace(".", "_")
    while name in sys.modules or ((spec := find_spec(name)) and spec.origin != real_path):
        name += "_"
    spec = spec_from_loader(name, SourceFileLoader(name, real_path))
    assert spec is not None
    module = sys.modules[name] = module_from_spec(spec)
    registry.plugins[name] = real_path
    try:
        # Cached bytecode would miss an edit that keeps the file's size and its second.
        exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    except BaseException:
        del sys.modules[name]
        raise
    return module


def _read(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError as error:
        folder, name = os.path.split(path)
        is_typo = isinstance(error, FileNotFoundError) and os.path.isdir(folder or ".")
        hint = suggestion(name, os.listdir(folder or ".")) if is_typo else ""
        raise IRError(f"cannot load the plugin '{path}': {reason_of(error)}{hint}") from None


def _adopt_ops() -> None:
    """Name the dialects of the plugins' ops, and report a bad declaration before any input."""
    for op in registry.loaded_ops():
        if op.__module__.startswith("irtool."):
            continue
        dialect, dot, _ = op.name.partition(".")
        if not dot:
            raise IRError(f"the op '{op.name}' needs a dialect, as in 'my.{op.name}'")
        if registry.is_complete(op.name):
            raise IRError(f"a plugin cannot add '{op.name}': the {dialect} dialect is complete")
        if dialect not in registry.dialects:
            registry.register_dialect(dialect, op.__module__)
        try:
            syntax_of(op)
        except Exception as error:
            fault = f"it has no field {error}" if isinstance(error, KeyError) else str(error)
            first_line = fault.partition("\n")[0]
            raise IRError(f"the syntax of '{op.name}' is not valid: {first_line}") from None
