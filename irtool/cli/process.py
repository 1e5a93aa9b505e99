"""A command's life as a process: a quick start, a quiet Ctrl-C, and no teardown."""

import gc
import os
import sys
from contextlib import suppress
from importlib import import_module
from typing import Any, NoReturn

_INTERRUPTED = 130
# Importing Lark brings these in, but only its cache, `%import` and tracebacks use them.
_UNUSED_BY_LARK = (
    "getpass",
    "hashlib",
    "linecache",
    "pkgutil",
    "tempfile",
    "tokenize",
    "traceback",
)


class _LazyModule:
    """Imports on first use. With `importlib.util.LazyLoader`, `import` itself would be a use."""

    __spec__ = None

    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, attribute: str) -> Any:
        if isinstance(sys.modules.get(self._name), _LazyModule):
            del sys.modules[self._name]
        return getattr(import_module(self._name), attribute)


def _import_lark() -> None:
    lazy: dict[str, Any] = {n: _LazyModule(n) for n in _UNUSED_BY_LARK if n not in sys.modules}
    sys.modules.update(lazy)
    try:
        import_module("lark")
    finally:
        for name, module in lazy.items():
            if sys.modules.get(name) is module:
                del sys.modules[name]


def run_as_process(module: str) -> NoReturn:
    """Run the `command` of `module`, which is imported here so that Ctrl-C is quiet there too."""
    gc.disable()
    try:
        _import_lark()
        # Under a long chain of other imports, Python would resize its stack some 200 times here.
        import_module("irtool.syntax")
        status = import_module(module).command.execute(sys.argv[1:])
    except KeyboardInterrupt:
        import signal

        # Dying of the signal, and not just exiting, is what stops the shell loop around us.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.raise_signal(signal.SIGINT)
        status = _INTERRUPTED
    # A profiler, or a plugin with open files, has work to do at exit.
    registry = sys.modules.get("irtool.ir.registry")
    if sys.getprofile() or sys.gettrace() or getattr(registry, "plugins", None):
        sys.exit(status)
    for stream in filter(None, (sys.stdout, sys.stderr)):
        with suppress(OSError):
            stream.flush()
    # Freeing a large module op by op takes a good part of the time that reading it did.
    os._exit(status)


def usable_cores() -> int:
    """How many processes are worth forking; one where forking is not safe."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1
